//! What a WGSL module expects from the pipeline that runs it, as plain data.

use super::callable::CallableRoot;
use super::{Layout, WgslVariable};
use crate::graph::{Feature, Location, Resource, Scalar, TextureType};
use crate::passes::FirstUse;
use crate::passes::opengl::FlatVaryings;

/// The entry points, bindings and layouts of a program.
///
/// Unless a [`Placement`](crate::engine::Placement) says otherwise, the uniform block has the program's first
/// bind group to itself, and buffers, textures and samplers share the next group, or the first if there are no
/// uniforms. Whatever the code does not use is left out.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let (gain, lights) = (Uniform::new(2.0_f32), Buffer::new(&[Vec4::X]));
/// let compiled = shader!(|i: u32| lights[i] * gain).compile()?;
/// let interface = compiled.interface();
/// assert_eq!((interface.uniforms.as_ref().unwrap().group, interface.bindings[0].group), (0, 1));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interface {
    /// The vertex stage of a render program.
    pub vertex: Option<VertexStage>,
    /// The fragment stage of a render program, unless it only draws depth.
    pub fragment: Option<FragmentStage>,
    /// The stage of a compute program.
    pub compute: Option<ComputeStage>,
    /// The one block that holds all uniforms.
    pub uniforms: Option<UniformBlock>,
    /// The uniforms that are immediates, and not in that block.
    pub immediates: Option<ImmediateBlock>,
    /// Buffers, textures and samplers, in one group and in the order of their numbers.
    pub bindings: Vec<Binding>,
    /// Those that a placement has pinned, in any groups.
    pub pinned: Vec<Binding>,
    /// What a device must have beyond WebGPU's core, each once.
    pub features: Vec<Feature>,
    /// The first use of each.
    pub(crate) needs: Vec<FirstUse>,
    /// Something that naga writes invalid SPIR-V for, as the user spells it.
    pub(crate) invalid_spirv: Option<(&'static str, Location)>,
    /// Those that OpenGL may take from the wrong vertex.
    pub(crate) flat: FlatVaryings,
    /// The length of the text's directives.
    pub(crate) directives: usize,
    pub(crate) callables: Vec<CallableRoot>,
    pub(crate) variables: Vec<WgslVariable>,
}

impl Interface {
    pub(crate) fn all_bindings(&self) -> impl Iterator<Item = &Binding> + Clone {
        self.bindings.iter().chain(&self.pinned)
    }

    pub(crate) fn all_members(&self) -> impl Iterator<Item = &UniformMember> {
        let immediates = self.immediates.iter().flat_map(|block| &block.members);
        self.uniforms.iter().flat_map(|block| &block.members).chain(immediates)
    }
}

/// A vertex entry point.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = RenderProgram::depth_only(&shader!(|p: Vec3, scale: f32| vec4(p * scale, 1.0))).compile()?;
/// let stage = compiled.interface().vertex.as_ref().unwrap();
/// assert_eq!((&*stage.entry_point, stage.buffers.len()), ("vs_main", 2));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VertexStage {
    /// Its name in the WGSL.
    pub entry_point: String,
    /// By slot: one for each parameter, then one for each attribute handle that the code reads.
    pub buffers: Vec<VertexBuffer>,
    /// How many locations its varyings take.
    pub varyings: u32,
    /// How many clip distances it gives. Every four count as a varying against a device's limit.
    pub clip_distances: u32,
}

/// A fragment entry point.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| (uv.xyxy, uv))).compile()?;
/// let targets = &compiled.interface().fragment.as_ref().unwrap().targets;
/// assert!(targets.iter().map(|target| target.count).eq([4, 2]));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FragmentStage {
    /// Its name in the WGSL.
    pub entry_point: String,
    /// What it writes to each colour target, by location.
    pub targets: Vec<Components>,
    /// Whether it sets the fragment's depth.
    pub writes_depth: bool,
    /// How many of `front_facing`, `sample_index`, `sample_mask`, `primitive_index`, `subgroup_size` and
    /// `subgroup_invocation_id` it reads. Each counts as a varying against a device's limit.
    pub builtin_varyings: u32,
    /// Whether a varying is interpolated without perspective.
    pub(crate) is_linear: bool,
    /// Whether it runs once for each sample, because it reads `sample_index` or interpolates there.
    pub per_sample: bool,
}

/// A compute entry point.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = ComputeProgram::new(&shader!(|| ()), [8, 8, 1]).compile()?;
/// assert_eq!(compiled.interface().compute.as_ref().unwrap().workgroup_size, [8, 8, 1]);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ComputeStage {
    /// Its name in the WGSL.
    pub entry_point: String,
    /// The invocations in a workgroup, along x, y and z.
    pub workgroup_size: [u32; 3],
    /// The bytes of workgroup memory, counted as WebGPU counts them against its limit.
    pub workgroup_memory: u32,
}

/// The type of a scalar or a vector at a stage boundary. A `bool` crosses as a `u32`, and an `f16` as an `f32`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::Scalar;
/// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv as IVec2)).compile()?;
/// let target = compiled.interface().fragment.as_ref().unwrap().targets[0];
/// assert_eq!((target.scalar, target.count), (Scalar::I32, 2));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Components {
    /// The type of each component.
    pub scalar: Scalar,
    /// How many there are, from 1 to 4.
    pub count: u8,
}

/// A buffer of tightly packed vertices or instances.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = RenderProgram::depth_only(&shader!(|corner: (Vec3, f32)| vec4(corner.0, corner.1))).compile()?;
/// let buffer = &compiled.interface().vertex.as_ref().unwrap().buffers[0];
/// assert_eq!((buffer.stride, buffer.attributes[1].offset), (16, 12));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The name of the parameter or the attribute handle in Rust.
    pub name: &'static str,
    /// The bytes from one element to the next.
    pub stride: u32,
    /// Whether it advances with the instance, and not the vertex.
    pub per_instance: bool,
    /// One for each scalar, vector or matrix column in an element.
    pub attributes: Vec<VertexAttribute>,
    /// The attribute handle behind it, or none for a parameter.
    pub(crate) resource: Option<Resource>,
}

/// One location of a [`VertexBuffer`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = RenderProgram::depth_only(&shader!(|model: Mat4| model[3])).compile()?;
/// let columns = &compiled.interface().vertex.as_ref().unwrap().buffers[0].attributes;
/// assert!(columns.iter().map(|column| column.offset).eq([0, 16, 32, 48]));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// Its `@location`.
    pub location: u32,
    /// The bytes before it in an element.
    pub offset: u32,
    /// Its type.
    pub components: Components,
}

/// The stages that use a binding.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let scale = Uniform::new(1.0_f32);
/// let compiled = RenderProgram::new(&shader!(|p: Vec4| p * scale), &shader!(|| Vec4::ONE)).compile()?;
/// let visibility = compiled.interface().uniforms.as_ref().unwrap().visibility;
/// assert!(visibility.vertex && !visibility.fragment);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Visibility {
    /// Whether the vertex stage does.
    pub vertex: bool,
    /// Whether the fragment stage does.
    pub fragment: bool,
    /// Whether the compute stage does.
    pub compute: bool,
}

/// The uniform buffer of a program, meant to be bound at a dynamic offset.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let tint = Uniform::new(Vec3::ONE);
/// let compiled = shader!(|| tint).compile()?;
/// let block = compiled.interface().uniforms.as_ref().unwrap();
/// assert_eq!((block.size, &*block.members[0].name), (16, "tint"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UniformBlock {
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// The stages that read it.
    pub visibility: Visibility,
    /// Its size in bytes, a multiple of 16.
    pub size: u32,
    /// Its members, by offset.
    pub members: Vec<UniformMember>,
}

/// The immediates of a program, which other APIs call push constants.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::engine::Placement;
/// let time = Uniform::new(0.0_f32);
/// let compiled = shader!(|| sin(time)).compile_with(&Placement::new().immediate(&time))?;
/// assert_eq!(compiled.interface().immediates.as_ref().unwrap().size, 4);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImmediateBlock {
    /// The stages that read it.
    pub visibility: Visibility,
    /// Its size in bytes, a multiple of 4.
    pub size: u32,
    /// Its members, by offset.
    pub members: Vec<UniformMember>,
}

/// One uniform in a [`UniformBlock`] or an [`ImmediateBlock`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let view = Uniform::new(Mat3::IDENTITY);
/// let compiled = shader!(|v: Vec3| view * v).compile()?;
/// // Each column is padded to 16 bytes.
/// assert_eq!(compiled.member_of(&view).unwrap().size, 48);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UniformMember {
    /// Its name in the WGSL.
    pub name: String,
    /// The bytes before it in the block.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// The uniform behind it, or none for the target's size in pixels, a `Vec2`.
    pub(crate) resource: Option<Resource>,
    pub(crate) layout: Layout,
    pub(crate) at: Location,
}

/// A buffer, a texture or a sampler.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let lights = Buffer::new(&[Vec4::X]);
/// let compiled = RenderProgram::fullscreen(&shader!(|_uv: Vec2| lights[0])).compile()?;
/// let binding = &compiled.interface().bindings[0];
/// assert!(binding.name == "lights" && binding.visibility.fragment && !binding.visibility.vertex);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in the WGSL.
    pub name: String,
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// The stages that use it.
    pub visibility: Visibility,
    /// What must be bound.
    pub kind: BindingKind,
    /// The bytes before the first element of a buffer, which are its header.
    pub header_size: u32,
    /// The least size in bytes that can be bound, for a buffer.
    pub least_size: u32,
    /// Whether a texture must be bound as filterable, or a sampler as filtering. That is so for sampled
    /// floats, but for 32-bit ones under [`Sampler::NEAREST`](crate::Sampler::NEAREST).
    pub filters: bool,
    /// Whether the program asks for its length or size.
    pub(crate) measured: bool,
    /// Whether the program does nothing to its texels but sample them.
    pub(crate) only_samples: bool,
    /// For a sampler, the texture that brings it.
    pub(crate) resource: Resource,
    /// The other textures that a sampler serves.
    pub(crate) sharers: Vec<Resource>,
    pub(crate) at: Location,
}

/// What a [`Binding`] takes.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::{Access, BindingKind};
/// let points = Buffer::new(&[Vec3::X]);
/// let compiled = shader!(|i: u32| points[i]).compile()?;
/// let kind = compiled.binding_of(&points).unwrap().kind;
/// assert!(matches!(kind, BindingKind::Buffer { access: Access::Read, stride: 16, .. }));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingKind {
    /// A storage buffer in WGSL's natural layout, with each `bool` as a `u32`.
    Buffer {
        /// `Read` or `ReadWrite`.
        access: Access,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// A texture of any kind.
    Texture {
        /// Its type.
        ty: TextureType,
        /// `Read`, unless it is a storage texture.
        access: Access,
        /// Whether a sampler that does not compare is used with it.
        sampled: bool,
    },
    /// The sampler of the texture before it, unless a placement has moved or shared it.
    Sampler {
        /// Whether it is a `sampler_comparison`.
        comparison: bool,
    },
    /// A uniform buffer that holds one value.
    UniformBuffer,
}

/// What a program does with a resource.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::{Access, BindingKind};
/// let count = Buffer::new(&[0_u32]);
/// let kind = shader!(|| count[0] += 1).compile()?.interface().bindings[0].kind;
/// assert!(matches!(kind, BindingKind::Buffer { access: Access::ReadWrite, .. }));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// It only reads.
    Read,
    /// It only writes.
    Write,
    /// It may do both.
    ReadWrite,
    /// It may do both, and change the texels of a texture atomically.
    Atomic,
}
