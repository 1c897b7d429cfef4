//! What a closure gets to record a frame.

use std::cell::Cell;
use std::fmt;

use super::orbit::Orbit;
use crate::render::Camera;
use crate::{Gpu, RenderRecorder, Result, Texture2d, Vec3, wgpu};

/// The format of a [`Frame`]'s target. Its colours are linear, and are shown up to 1.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// One frame, for a closure to record. The viewer submits it.
///
/// ```no_run
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::viewer::{self, Frame};
///
/// let level = Uniform::new(0.0_f32);
/// let picture = shader!(|uv: Vec2| vec4(step(uv.x, level)));
/// viewer::show(|frame: Frame| {
///     level.set(frame.seconds.fract());
///     frame.gpu.fill(frame.encoder, frame.target, &picture)
/// })?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct Frame<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// Takes the frame's passes.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The picture. It holds the previous frame, unless the window's size has changed.
    pub target: &'a Texture2d,
    /// The clock, which may stand still or jump.
    pub seconds: f32,
    pub(super) orbit: Option<&'a Cell<Orbit>>,
}

impl<'a> Frame<'a> {
    /// For calling such a closure without a viewer.
    pub fn new(
        gpu: &'a Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &'a Texture2d,
        seconds: f32,
    ) -> Self {
        Self { gpu, encoder, target, seconds, orbit: None }
    }

    /// The target's width over its height.
    pub fn aspect(&self) -> f32 {
        let [width, height] = self.target.extent();
        width as f32 / height as f32
    }

    /// `camera`, turned about `pivot`, moved and zoomed as the mouse has asked. Until then it is unchanged.
    pub fn orbit(&self, camera: Camera, pivot: Vec3) -> Camera {
        let Some(shared) = self.orbit else { return camera };
        let mut orbit = shared.get();
        let moved = orbit.apply(camera, pivot);
        shared.set(orbit);
        moved
    }
}

/// Records a render pass that starts from black and from a depth of 1.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::viewer::{self, FORMAT, Frame};
/// # let program = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy));
/// viewer::show(|Frame { gpu, encoder, target, .. }: Frame| {
///     let (pipeline, view) = (gpu.render_pipeline(&program, &RenderState::new(FORMAT))?, target.view(gpu)?);
///     viewer::render_pass(gpu, encoder, Some(&view), None, |pass| pass.pipeline(&pipeline).draw(0..3, 0..1))
/// })?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub fn render_pass(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: Option<&wgpu::TextureView>,
    record: impl FnOnce(&mut RenderRecorder) -> Result<()>,
) -> Result<()> {
    let color = color.map(|view| cleared(view, wgpu::Color::BLACK));
    let descriptor = wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    };
    record(&mut gpu.record_render(&mut encoder.begin_render_pass(&descriptor), &descriptor))
}

pub(super) fn cleared(view: &wgpu::TextureView, color: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(color), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("size", &self.target.extent()).field("seconds", &self.seconds).finish()
    }
}
