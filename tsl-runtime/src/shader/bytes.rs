//! Buffers as the bytes that a shader reads, for whoever brings their own graphics API.

use crate::lang::features::HeadedBuffer;
use crate::lang::{Buffer, Value, check_tags};
use crate::wgsl::{BufferLayout, Layout, Memory};
use crate::{Error, ErrorKind, Result};

impl<T: Value> Buffer<T> {
    /// The bytes from one element to the next on a GPU. It is often more than `size_of::<T>()`.
    pub fn stride() -> usize {
        Memory::Storage.stride(T::TYPE) as usize
    }

    /// Its elements as a shader reads them: laid out as WGSL's `array<T>`, with zeros for padding.
    ///
    /// It is an error if they are on a GPU alone.
    ///
    /// ```
    /// use tsl_runtime::prelude::*;
    ///
    /// let points = Buffer::new(&[Vec3::X, Vec3::Y]);
    /// let bytes = points.bytes()?;
    /// assert_eq!((size_of::<Vec3>(), Buffer::<Vec3>::stride(), bytes.len()), (12, 16, 32));
    /// assert_eq!(Buffer::<Vec3>::from_bytes(&bytes)?.get()?, [Vec3::X, Vec3::Y]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn bytes(&self) -> Result<Vec<u8>> {
        Ok(Layout::new(T::TYPE, Memory::Storage).encode(&self.host_words()?).into_owned())
    }

    /// Its elements tightly packed, as a [`VertexBuffer`](crate::reflect::VertexBuffer) has them.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let corners = Buffer::new(&[Vec3::X, Vec3::Y]);
    /// assert_eq!((corners.vertex_bytes()?.len(), corners.bytes()?.len()), (24, 32));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn vertex_bytes(&self) -> Result<Vec<u8>> {
        Ok(Layout::new(T::TYPE, Memory::Vertex).encode(&self.host_words()?).into_owned())
    }

    /// A buffer of the elements in `bytes`, which lie as [`bytes`](Self::bytes) gives them.
    #[track_caller]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let count = Self::count_in(bytes.len() as u64)?;
        let mut words = Vec::new();
        Layout::new(T::TYPE, Memory::Storage).decode(bytes, &mut words);
        let at = std::panic::Location::caller();
        check_tags::<T>(&words).map_err(|error| error.at(at))?;
        // By way of `T`, so that each `bool` becomes 0 or 1.
        let mut words = &words[..];
        Ok(Self::new(&Vec::from_iter((0..count).map(|_| T::read(&mut words)))))
    }

    /// The number of elements in `size` bytes, if it is whole.
    #[track_caller]
    pub(crate) fn count_in(size: u64) -> Result<u32> {
        let (ty, stride) = (T::TYPE, Self::stride() as u64);
        let (kind, problem) = match u32::try_from(size / stride) {
            _ if !size.is_multiple_of(stride) => (
                ErrorKind::Usage,
                format!("are not a buffer of `{ty}`, which takes {stride} bytes each: see `Buffer::bytes`"),
            ),
            Ok(count) => return Ok(count),
            Err(_) => (ErrorKind::Limit, format!("hold more of `{ty}` than a `u32` counts")),
        };
        Err(Error::new(kind, format!("{size} bytes {problem}")).here())
    }
}

impl<H: Value, T: Value> HeadedBuffer<H, T> {
    /// Its contents as a shader reads them: laid out as a WGSL struct of an `H` and an `array<T>`, with
    /// zeros for padding.
    ///
    /// It is an error if they are on a GPU alone.
    #[track_caller]
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let (words, length) = self.host_words()?;
        Ok(BufferLayout::of(self.resource()).encode(&words, length).into_owned())
    }
}
