//! Finds the parts of an interface by the handles behind them.

use std::panic::Location;

use crate::graph::Resource;
use crate::lang::features::HeadedBuffer;
use crate::lang::texture::{StorageTexture, Texture};
use crate::lang::{Attribute, Buffer, Uniform, UniformBuffer, Value, Varying};
use crate::shader::reflect::AnyHandle;
use crate::wgsl::{Binding, BindingKind, Compiled, UniformMember, VertexBuffer, WgslVariable};

/// Any handle that an engine has to do with: a uniform, a buffer, a texture, an attribute or a varying.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::{Compiled, engine::Bindable};
/// fn is_bound(compiled: &Compiled, handle: &impl Bindable) -> bool { compiled.binding_of(handle).is_some() }
///
/// let lights = Buffer::new(&[Vec4::X, Vec4::Y]);
/// let compiled = shader!(|i: u32| lights[i]).compile()?;
/// assert!(is_bound(&compiled, &lights) && !is_bound(&compiled, &Buffer::new(&[0_u32])));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub trait Bindable: sealed::HasResource {
    /// What tells it from all other handles.
    fn id(&self) -> HandleId {
        HandleId(self.resource().clone())
    }
}

pub(super) mod sealed {
    pub trait HasResource {
        fn resource(&self) -> &crate::graph::Resource;
    }
}

/// A handle without its type. It is equal for clones, and keeps the handle alive.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::engine::Bindable;
/// let lights = Buffer::new(&[Vec4::X, Vec4::Y]);
/// let compiled = shader!(|i: u32| lights[i]).compile()?;
/// assert_eq!(compiled.interface().bindings[0].handle(), lights.id());
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HandleId(Resource);

macro_rules! bindable {
    ($([$($generic:tt)*] $handle:ty, |$this:ident| $resource:expr;)*) => {$(
        impl<$($generic)*> Bindable for $handle {}

        impl<$($generic)*> sealed::HasResource for $handle {
            fn resource(&self) -> &Resource {
                let $this = self;
                $resource
            }
        }
    )*};
}

bindable! {
    [] HandleId, |this| &this.0;
    [] AnyHandle, |this| &this.0;
    [T] Uniform<T>, |this| &this.resource;
    [T] UniformBuffer<T>, |this| &this.resource;
    [T] Buffer<T>, |this| &this.resource;
    [T] Attribute<T>, |this| &this.resource;
    [T] Varying<T>, |this| &this.resource;
    [H: Value, T: Value] HeadedBuffer<H, T>, |this| HeadedBuffer::resource(this);
    [S, T] Texture<S, T>, |this| &this.resource;
    [S, T] StorageTexture<S, T>, |this| &this.resource;
}

/// Each gives `None` for what the code does not use.
impl Compiled {
    /// Where a buffer, a texture or a pinned uniform is bound.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let lights = Buffer::new(&[Vec4::X, Vec4::Y]);
    /// let compiled = shader!(|i: u32| lights[i]).compile()?;
    /// let binding = compiled.binding_of(&lights).unwrap();
    /// assert_eq!((binding.group, binding.binding), (0, 0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn binding_of(&self, handle: &impl Bindable) -> Option<&Binding> {
        self.interface().all_bindings().find(|binding| {
            binding.resource == *handle.resource() && !matches!(binding.kind, BindingKind::Sampler { .. })
        })
    }

    /// Where the sampler of a texture is bound.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # let photo = Texture2d::from_srgb(&Image::from_rgba8(1, 1, vec![255, 128, 0, 255])?);
    /// let compiled = shader!(|uv: Vec2| photo.sample_level(uv, 0.0)).compile()?;
    /// assert_eq!(compiled.sampler_of(&photo).map(|sampler| sampler.binding), Some(1));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn sampler_of(&self, texture: &impl Bindable) -> Option<&Binding> {
        self.find_sampler(texture.resource(), false)
    }

    /// Where the comparing sampler of a depth texture is bound.
    pub fn comparison_of(&self, texture: &impl Bindable) -> Option<&Binding> {
        self.find_sampler(texture.resource(), true)
    }

    fn find_sampler(&self, texture: &Resource, comparison: bool) -> Option<&Binding> {
        self.interface().all_bindings().find(|binding| {
            binding.kind == BindingKind::Sampler { comparison }
                && (binding.resource == *texture || binding.sharers.contains(texture))
        })
    }

    /// Where a uniform is in the block, or among the immediates.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let tint = Uniform::new(Vec3::ONE);
    /// let compiled = shader!(|| tint).compile()?;
    /// assert_eq!(compiled.member_of(&tint).map(|member| (member.offset, member.size)), Some((0, 12)));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn member_of(&self, uniform: &impl Bindable) -> Option<&UniformMember> {
        self.interface().all_members().find(|member| member.resource.as_ref() == Some(uniform.resource()))
    }

    /// The position of an attribute among the vertex stage's buffers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let offset = Attribute::<Vec4>::per_instance();
    /// let compiled = RenderProgram::depth_only(&shader!(|position: Vec4| position + offset)).compile()?;
    /// assert_eq!(compiled.slot_of(&offset), Some(1));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn slot_of(&self, attribute: &impl Bindable) -> Option<usize> {
        let mut buffers = self.interface().vertex.as_ref()?.buffers.iter();
        buffers.position(|buffer| buffer.resource.as_ref() == Some(attribute.resource()))
    }

    /// The private variable of a varying or an attribute, in a compiled shader or splice.
    pub fn variable_of(&self, handle: &impl Bindable) -> Option<&WgslVariable> {
        self.variables().iter().find(|variable| variable.resource.as_ref() == Some(handle.resource()))
    }
}

impl Binding {
    /// The handle behind it. For a sampler, that is the first texture that uses it.
    pub fn handle(&self) -> HandleId {
        HandleId(self.resource.clone())
    }

    /// The Rust that first uses it.
    pub fn location(&self) -> &'static Location<'static> {
        self.at.compiled()
    }
}

impl UniformMember {
    /// The uniform behind it, or none for the target's size in pixels, a `Vec2`.
    pub fn handle(&self) -> Option<HandleId> {
        self.resource.clone().map(HandleId)
    }
}

impl VertexBuffer {
    /// The attribute behind it, or none for a parameter of the vertex shader.
    pub fn handle(&self) -> Option<HandleId> {
        self.resource.clone().map(HandleId)
    }
}

impl WgslVariable {
    /// The varying or attribute behind it, or none for a builtin.
    pub fn handle(&self) -> Option<HandleId> {
        self.resource.clone().map(HandleId)
    }
}
