//! The fixed-function part of a render pipeline.

use wgpu::{
    BlendState, ColorTargetState, CompareFunction, DepthBiasState, DepthStencilState, Face, IndexFormat,
    MultisampleState, PrimitiveState, PrimitiveTopology, TextureFormat, VertexBufferLayout,
};

use super::vertex::Stream;

/// What a render pipeline draws into, and how. The fields are wgpu's own, and the methods are short
/// ways to set them. The default has no targets at all.
///
/// ```
/// use tsl_runtime::RenderState;
/// use tsl_runtime::wgpu::{BlendState, Face, TextureFormat};
///
/// let glass = RenderState::new(TextureFormat::Rgba8UnormSrgb)
///     .blend(BlendState::ALPHA_BLENDING)
///     .depth(TextureFormat::Depth32Float)
///     .depth_write(false)
///     .cull(Face::Back)
///     .samples(4);
/// let shadow = RenderState::default().depth(TextureFormat::Depth32Float).depth_bias(2, 2.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct RenderState {
    /// One for each scalar or vector that the fragment shader returns. `None` drops that output.
    pub targets: Vec<Option<ColorTargetState>>,
    /// Topology, winding and culling.
    pub primitive: PrimitiveState,
    /// The depth and stencil tests.
    pub depth_stencil: Option<DepthStencilState>,
    /// The sample count, and alpha to coverage.
    pub multisample: MultisampleState,
    pub(super) vertex_layouts: Vec<(u32, Stream)>,
    pub(super) has_stray_blend: bool,
}

impl RenderState {
    /// Draws triangles into one colour target: a format, or a whole `ColorTargetState`.
    pub fn new(target: impl Into<ColorTargetState>) -> Self {
        Self::default().target(target)
    }

    /// Adds a colour target.
    pub fn target(mut self, target: impl Into<ColorTargetState>) -> Self {
        self.targets.push(Some(target.into()));
        self
    }

    /// Blends into the colour target that was added last, which then holds premultiplied colours.
    ///
    /// `BlendState::ALPHA_BLENDING` takes straight colours from the shader, as textures give them.
    /// `PREMULTIPLIED_ALPHA_BLENDING` takes premultiplied ones, as a target that was blended into does.
    pub fn blend(mut self, blend: BlendState) -> Self {
        match self.targets.last_mut() {
            Some(Some(target)) => target.blend = Some(blend),
            _ => self.has_stray_blend = true,
        }
        self
    }

    /// Whether it hides the colours of fragments whose alpha is zero.
    pub(in crate::gpu) fn blends_by_alpha(&self) -> bool {
        let mut blends = self.targets.iter().flatten().filter_map(|target| target.blend);
        self.multisample.alpha_to_coverage_enabled
            || blends.any(|blend| blend.color.src_factor == wgpu::BlendFactor::SrcAlpha)
    }

    /// Tests and writes depth in a buffer of this format. The lesser depth wins.
    pub fn depth(mut self, format: TextureFormat) -> Self {
        self.depth_state().format = format;
        self
    }

    /// Changes which depth wins.
    pub fn depth_compare(mut self, compare: CompareFunction) -> Self {
        self.depth_state().depth_compare = Some(compare);
        self
    }

    /// Changes whether depth is written.
    pub fn depth_write(mut self, write: bool) -> Self {
        self.depth_state().depth_write_enabled = Some(write);
        self
    }

    /// Adds to each depth `constant` of the format's least steps, and `slope_scale` times its slope.
    pub fn depth_bias(mut self, constant: i32, slope_scale: f32) -> Self {
        self.depth_state().bias = DepthBiasState { constant, slope_scale, clamp: 0.0 };
        self
    }

    fn depth_state(&mut self) -> &mut DepthStencilState {
        self.depth_stencil.get_or_insert_with(|| DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::Less),
            stencil: wgpu::StencilState::default(),
            bias: DepthBiasState::default(),
        })
    }

    /// Draws into targets with this many samples.
    pub fn samples(mut self, count: u32) -> Self {
        self.multisample.count = count;
        self
    }

    /// Draws points, lines or strips. The indices of a strip are `u32`s.
    pub fn topology(mut self, topology: PrimitiveTopology) -> Self {
        self.primitive.topology = topology;
        self.primitive.strip_index_format = topology.is_strip().then_some(IndexFormat::Uint32);
        self
    }

    /// Leaves out the triangles that show this face. The front is counter-clockwise.
    pub fn cull(mut self, face: Face) -> Self {
        self.primitive.cull_mode = Some(face);
        self
    }

    /// Describes the app's own vertex buffers for one parameter, where they are not tightly packed
    /// 32-bit values. The attributes, in the order of their locations, feed the parameter's fields.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::wgpu;
    /// // The app's vertices have three floats and then four bytes, which a shader takes as a `Vec3` and a `Vec4`.
    /// let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4];
    /// let layout = wgpu::VertexBufferLayout { array_stride: 16, step_mode: Default::default(), attributes };
    /// let state = RenderState::new(wgpu::TextureFormat::Rgba8Unorm).vertex_layout(0, &layout);
    /// ```
    pub fn vertex_layout(mut self, parameter: u32, layout: &VertexBufferLayout<'_>) -> Self {
        let mut attributes = layout.attributes.to_vec();
        attributes.sort_by_key(|attribute| attribute.shader_location);
        self.vertex_layouts
            .push((parameter, Stream { stride: layout.array_stride, step: layout.step_mode, attributes }));
        self
    }
}
