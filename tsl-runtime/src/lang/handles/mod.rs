//! Handles to what lives outside a shader. A shader that captures one refers to it.

mod atomic;
#[allow(missing_docs, reason = "public only through `__private`")]
mod group;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use atomic::*;
pub use group::*;

use super::{Value, check_tags, part_type, words_of, words_of_all};
use crate::graph::{BufferData, Contents, Location, Resource, ResourceKind};
use crate::{Error, ErrorKind, Result};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        ///
        /// Clones refer to the same thing, and compare equal.
        pub struct $name<T> {
            pub(crate) resource: Resource,
            value: PhantomData<T>,
        }

        impl<T> $name<T> {
            pub(crate) fn with(kind: ResourceKind, contents: Contents) -> Self {
                Self { resource: Resource::new(kind, contents), value: PhantomData }
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self { resource: self.resource.clone(), value: PhantomData }
            }
        }

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.resource == other.resource
            }
        }

        impl<T> Eq for $name<T> {}

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}<{}>", stringify!($name), self.resource.kind().ty())
            }
        }
    )*};
}

handles! {
    /// A value that the host can change without rebuilding the shaders that read it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let gain = Uniform::new(2.0_f32);
    /// let amplify = shader!(|x: f32| x * gain);
    /// gain.set(3.0);
    /// assert_eq!(amplify.eval(5.0)?, 15.0);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Uniform

    /// A uniform in a buffer of its own, which may be the app's: its camera, say.
    ///
    /// A [`Uniform`] is copied into a block for each draw. This is bound as it is, like a [`Buffer`].
    ///
    /// ```
    /// use tsl_runtime::{UniformBuffer, prelude::*};
    ///
    /// let camera = UniformBuffer::new(Mat4::from_scale(Vec3::splat(2.0)));
    /// assert_eq!(shader!(|p: Vec4| camera * p).eval(Vec4::ONE)?, vec4(2.0, 2.0, 2.0, 1.0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    UniformBuffer

    /// Any number of elements, which shaders read and write as `buffer[i]` and count with
    /// `buffer.len()`.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let prices = Buffer::new(&[2.0_f32, 3.0]);
    /// let double = shader!(|| for i in 0..prices.len() { prices[i] *= 2.0; });
    /// double.eval(())?;
    /// assert_eq!(prices.get()?, [4.0, 6.0]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Buffer

    /// A value that the invocations of one workgroup share. It starts as zero.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let (sum, total) = (Workgroup::<Atomic<u32>>::new(), Buffer::<u32>::zeroed(1));
    /// let add_up = shader!(|| {
    ///     sum.fetch_add(local_invocation_index);
    ///     workgroup_barrier();
    ///     if local_invocation_index == 0 { total[0] = sum.load(); }
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&add_up, [4, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(total.get()?, [1 + 2 + 3]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Workgroup

    /// A value that the vertex stage assigns and the fragment stage reads, interpolated unless it
    /// holds integers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let height = Varying::<f32>::new();
    /// let vertex = shader!(|position: Vec3| {
    ///     height = position.y;
    ///     vec4(position, 1.0)
    /// });
    /// let program = RenderProgram::new(&vertex, &shader!(|| vec4(height)));
    /// # program.wgsl()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Varying

    /// A value that the vertex stage reads for each vertex or instance, from a buffer of its own.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let offset = Attribute::<Vec3>::per_instance();
    /// let moved = shader!(|position: Vec3| vec4(position + offset, 1.0));
    /// let on_cpu = Cpu::new().attribute(&offset, Vec3::X);
    /// assert_eq!(on_cpu.eval(&moved, Vec3::Y)?, vec4(1.0, 1.0, 0.0, 1.0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Attribute
}

impl<T: Value> Uniform<T> {
    /// A uniform that holds `value` until it is set.
    pub fn new(value: T) -> Self {
        Self::with(ResourceKind::Uniform(const { part_type::<T>() }), Contents::Value(words_of(&value)))
    }

    /// Changes the value for everything that is evaluated or recorded from now on.
    pub fn set(&self, value: T) {
        if let Contents::Value(words) = &mut *self.resource.contents() {
            words.clear();
            value.write(words);
        }
    }

    /// The value that it holds now.
    pub fn get(&self) -> T {
        match &*self.resource.contents() {
            Contents::Value(words) => T::read(&mut &words[..]),
            _ => T::read(&mut &[][..]),
        }
    }
}

impl<T: Value + Default> Default for Uniform<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Value> UniformBuffer<T> {
    /// A buffer that starts with this value.
    pub fn new(value: T) -> Self {
        Self::from_data(BufferData::new(1, words_of(&value).to_vec()))
    }

    pub(crate) fn from_data(data: Arc<BufferData>) -> Self {
        Self::with(ResourceKind::Uniform(const { part_type::<T>() }), Contents::Buffer(data))
    }

    /// Points it at a new buffer with this value. Work that is already recorded keeps the old.
    pub fn set(&self, value: T) {
        self.point_at(&Self::new(value));
    }

    /// Points it at the buffer that `other` has now. Nothing is copied or rebuilt.
    pub fn point_at(&self, other: &Self) {
        self.resource.point_at(&other.resource);
    }

    /// Its value. It is an error if that is on a GPU alone.
    #[track_caller]
    pub fn get(&self) -> Result<T> {
        let at = Location::caller();
        match &*self.resource.contents() {
            Contents::Buffer(data) if let Some(words) = data.copies.host() => {
                check_tags::<T>(&words).map(|()| T::read(&mut &words[..]))
            }
            _ => Err(Error::new(ErrorKind::Usage, "this uniform buffer is on a GPU alone")),
        }
        .map_err(|error| error.at(at))
    }
}

impl<T: Value> Buffer<T> {
    /// A buffer that starts with these elements.
    pub fn new(elements: &[T]) -> Self {
        Self::from_data(BufferData::new(saturate(elements.len()), words_of_all(elements)))
    }

    /// A buffer that starts with `length` elements of all zeros.
    ///
    /// # Panics
    ///
    /// If the host has no memory for them, as `vec!` does.
    pub fn zeroed(length: usize) -> Self {
        Self::from_data(BufferData::new(saturate(length), vec![0; length.saturating_mul(T::TYPE.words())]))
    }

    pub(crate) fn from_data(data: Arc<BufferData>) -> Self {
        Self::with(ResourceKind::Buffer(const { part_type::<T>() }), Contents::Buffer(data))
    }

    pub(crate) fn data(&self) -> Arc<BufferData> {
        match &*self.resource.contents() {
            Contents::Buffer(data) => data.clone(),
            _ => unreachable!("a buffer handle always points at a buffer"),
        }
    }

    /// Points it at a new buffer with these elements. Work that is already recorded keeps the old.
    pub fn set(&self, elements: &[T]) {
        self.point_at(&Self::new(elements));
    }

    /// Points it at the buffer that `other` has now. Nothing is copied or rebuilt.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let numbers = Buffer::new(&[1_u32]);
    /// let first = shader!(|| numbers[0]);
    /// numbers.point_at(&Buffer::new(&[5, 6]));
    /// assert_eq!(first.eval(())?, 5);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn point_at(&self, other: &Self) {
        self.resource.point_at(&other.resource);
    }

    /// Exchanges what two handles point at, as between the steps of a simulation. Other threads
    /// see it as one step.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let (now, next) = (Buffer::new(&[1_u32]), Buffer::zeroed(1));
    /// let double = shader!(|| next[0] = 2 * now[0]);
    /// for _ in 0..3 {
    ///     double.eval(())?;
    ///     now.swap(&next);
    /// }
    /// assert_eq!(now.get()?, [8]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn swap(&self, other: &Self) {
        self.resource.swap(&other.resource);
    }

    /// The number of its elements.
    pub fn len(&self) -> usize {
        self.data().length as usize
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its elements as the host has them, with what shaders have written on the CPU.
    ///
    /// It is an error if they are on a GPU alone: `read` fetches them from there.
    #[track_caller]
    pub fn get(&self) -> Result<Vec<T>> {
        let (words, at) = (self.host_words()?, Location::caller());
        check_tags::<T>(&words).map_err(|error| error.at(at))?;
        let (count, mut words) = (words.len() / T::TYPE.words(), &words[..]);
        Ok((0..count).map(|_| T::read(&mut words)).collect())
    }

    #[track_caller]
    pub(crate) fn host_words(&self) -> Result<Arc<Vec<u32>>> {
        let message = "this buffer is on a GPU alone: `read` it from there";
        match self.data().copies.host() {
            Some(words) => Ok(words),
            None => Err(Error::new(ErrorKind::Usage, message).here()),
        }
    }
}

/// No device takes a buffer that long, so it meets a limit later.
fn saturate(length: usize) -> u32 {
    length.try_into().unwrap_or(u32::MAX)
}

impl<T: Value> Workgroup<T> {
    /// Workgroup memory that is distinct from all other.
    pub fn new() -> Self {
        Self::with(ResourceKind::Workgroup(const { part_type::<T>() }), Contents::None)
    }
}

impl<T: Value> Default for Workgroup<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Value> Varying<T> {
    /// A varying that is distinct from all others.
    pub fn new() -> Self {
        Self::with(ResourceKind::Varying(const { part_type::<T>() }), Contents::None)
    }
}

impl<T: Value> Default for Varying<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Value> Attribute<T> {
    /// An attribute with one value for each vertex.
    pub fn per_vertex() -> Self {
        Self::stepping(false)
    }

    /// An attribute with one value for each instance.
    pub fn per_instance() -> Self {
        Self::stepping(true)
    }

    /// Points it at the elements that `buffer` has now, for draws that name no others.
    pub fn point_at(&self, buffer: &Buffer<T>) {
        self.resource.point_at(&buffer.resource);
    }

    fn stepping(per_instance: bool) -> Self {
        Self::with(ResourceKind::Attribute { ty: const { part_type::<T>() }, per_instance }, Contents::None)
    }
}
