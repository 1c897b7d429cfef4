//! A buffer of one header and any number of elements.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::graph::{BufferData, Contents, Location, Place, Resource, ResourceKind, Step};
use crate::lang::recorder::{ResourceView, record_at};
use crate::lang::*;
use crate::{Error, ErrorKind, Result};

/// An `H` and then any number of `T`s in one binding: WGSL's struct that ends in a runtime-sized array.
///
/// To a shader, `header` is an `H` that it can change and `tail` is a [`Buffer<T>`]. Clones refer to the same
/// buffer.
///
/// ```
/// use tsl_runtime::{features::HeadedBuffer, prelude::*};
///
/// let odd = HeadedBuffer::new(Atomic(0_u32), &[0_u32; 4]);
/// let collect = shader!(|| {
///     if local_invocation_index % 2 == 1 {
///         odd.tail[odd.header.fetch_add(1)] = local_invocation_index;
///     }
/// });
/// Cpu::new().dispatch(&ComputeProgram::new(&collect, [6, 1, 1]), [1, 1, 1])?;
/// assert_eq!(odd.get()?, (Atomic(3), vec![1, 3, 5, 0]));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct HeadedBuffer<H, T> {
    /// For shaders: what comes first.
    pub header: Header<H>,
    /// For shaders: the elements.
    pub tail: Tail<T>,
}

/// The first part of a [`HeadedBuffer`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let scaled = tsl_runtime::features::HeadedBuffer::new(2.0_f32, &[3.0_f32]);
/// shader!(|| scaled.header += 1.0).eval(())?;
/// assert_eq!(scaled.get()?.0, 3.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Header<H>(Resource, PhantomData<H>);

/// The elements of a [`HeadedBuffer`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let scaled = tsl_runtime::features::HeadedBuffer::new(2.0_f32, &[3.0_f32, 4.0]);
/// assert_eq!(shader!(|i: u32| scaled.header * scaled.tail[i]).eval(1)?, 8.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Tail<T>(Resource, PhantomData<T>);

/// A shader only tells us the name of the field.
const NAME: &str = "headed";

impl<H: Value, T: Value> HeadedBuffer<H, T> {
    /// A buffer that starts with these contents.
    pub fn new(header: H, tail: &[T]) -> Self {
        let words = [&words_of(&header)[..], &words_of_all(tail)].concat();
        let contents = Contents::Buffer(BufferData::new(tail.len().try_into().unwrap_or(u32::MAX), words));
        let (header, element) = const { (part_type::<H>(), part_type::<T>()) };
        let resource = Resource::with_header(Some(header), ResourceKind::Buffer(element), contents);
        Self { header: Header(resource.clone(), PhantomData), tail: Tail(resource, PhantomData) }
    }

    /// Points it at a new buffer with these contents. Work that is already recorded keeps the old.
    pub fn set(&self, header: H, tail: &[T]) {
        self.resource().point_at(Self::new(header, tail).resource());
    }

    /// Exchanges what two handles point at, in one step.
    pub fn swap(&self, other: &Self) {
        self.resource().swap(other.resource());
    }

    /// Its header and its tail as the host has them, with what shaders have written on the CPU.
    ///
    /// It is an error if they are on a GPU alone: `read` fetches them from there.
    #[track_caller]
    pub fn get(&self) -> Result<(H, Vec<T>)> {
        let ((words, length), at) = (self.host_words()?, Location::caller());
        Self::values(&words, length).map_err(|error| error.at(at))
    }

    pub(crate) fn resource(&self) -> &Resource {
        &self.tail.0
    }

    /// With the length of the tail.
    #[track_caller]
    pub(crate) fn host_words(&self) -> Result<(Arc<Vec<u32>>, u32)> {
        match &*self.resource().contents() {
            Contents::Buffer(data) if let Some(words) = data.copies.host() => Ok((words, data.length)),
            _ => {
                Err(Error::new(ErrorKind::Usage, "this buffer is on a GPU alone: `read` it from there")
                    .here())
            }
        }
    }

    pub(crate) fn values(mut words: &[u32], length: u32) -> Result<(H, Vec<T>)> {
        check_tags::<H>(&words[..H::TYPE.words()]).map_err(|error| error.about("the header"))?;
        check_tags::<T>(&words[H::TYPE.words()..][..length as usize * T::TYPE.words()])?;
        Ok((H::read(&mut words), (0..length).map(|_| T::read(&mut words)).collect()))
    }
}

impl<H: Value, T: Value> fmt::Debug for HeadedBuffer<H, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeadedBuffer<{}, {}>", H::TYPE, T::TYPE)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Value> Capture<AsResource> for Header<H> {
    type Output = H;

    fn capture(&self, _: &'static str, at: Location) -> Node<H> {
        Node::new(record_at(at, &mut |recorder| {
            let buffer = Place::from(recorder.resource(&self.0, NAME));
            Ok(recorder.load(buffer.then(Step::Part(0))))
        }))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Capture<AsResource> for Tail<T> {
    type Output = Buffer<T>;

    fn capture(&self, _: &'static str, at: Location) -> Node<Buffer<T>> {
        refer_to(ResourceView::of(&self.0), NAME, at)
    }
}

#[diagnostic::do_not_recommend]
impl<H> Writable<AsResource> for Header<H> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Tail<T> {}
