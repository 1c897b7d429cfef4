//! Shaders on wgpu: whole jobs, the app's own passes, resources, caches and errors.

mod blame;
mod caches;
mod compute;
mod draws;
mod errors;
mod features;
mod flip;
mod jobs;
mod layouts;
mod mipmaps;
mod parts;
mod sampling;
mod snapshots;
mod states;
mod textures;
mod threads;
mod views;

use std::fmt::Debug;
use std::sync::LazyLock;

use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::util::DeviceExt;
use tsl_runtime::wgpu::{self, TextureFormat};
use tsl_runtime::{ComputeRecorder, ErrorKind, RenderRecorder, Result};

use crate::support::{adapter, is_opengl, own_gpu, unless_lacking};

const FLOAT: TextureFormat = TextureFormat::Rgba32Float;
/// Unlike `FLOAT`, every device filters it.
const HALF: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The most precise format that the device draws into.
pub fn float() -> TextureFormat {
    static FORMAT: LazyLock<TextureFormat> = LazyLock::new(|| {
        let usages = adapter().get_texture_format_features(FLOAT).allowed_usages;
        if usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) { FLOAT } else { HALF }
    });
    *FORMAT
}

fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device().create_command_encoder(&Default::default())
}

fn wait(gpu: &Gpu) {
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

fn color(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

fn cleared_depth(view: &wgpu::TextureView) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

/// Submits one render pass. wgpu panics here if anything invalid was recorded.
fn render_pass<T>(
    gpu: &Gpu,
    pass: &wgpu::RenderPassDescriptor,
    record: impl FnOnce(&mut RenderRecorder) -> T,
) -> T {
    let mut encoder = encoder(gpu);
    let result = record(&mut gpu.record_render(&mut encoder.begin_render_pass(pass), pass));
    gpu.queue().submit([encoder.finish()]);
    result
}

fn draw_into<T>(gpu: &Gpu, target: &Texture2d, record: impl FnOnce(&mut RenderRecorder) -> T) -> T {
    let view = target.view(gpu).unwrap();
    render_pass(
        gpu,
        &wgpu::RenderPassDescriptor { color_attachments: &[color(&view)], ..Default::default() },
        record,
    )
}

/// The pixels of a fresh target of one row, after `record`.
pub fn row(
    gpu: &Gpu,
    width: u32,
    record: impl FnOnce(&mut RenderRecorder) -> Result<()>,
) -> Result<Vec<Vec4>> {
    let target = Texture2d::blank(gpu, [width, 1], float())?;
    draw_into(gpu, &target, record)?;
    pixels(gpu, &target)
}

fn pixels(gpu: &Gpu, texture: &Texture2d) -> Result<Vec<Vec4>> {
    Ok(texture.read(gpu)?.pixels().collect())
}

pub fn compute_pass<T>(gpu: &Gpu, record: impl FnOnce(&mut ComputeRecorder) -> T) -> T {
    let mut encoder = encoder(gpu);
    let result = record(&mut gpu.record_compute(&mut encoder.begin_compute_pass(&Default::default())));
    gpu.queue().submit([encoder.finish()]);
    result
}

fn own_buffer<T: bytemuck::Pod>(gpu: &Gpu, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn own_texture(gpu: &Gpu, format: TextureFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
    gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// One texel.
fn solid(color: Vec4) -> Texture2d {
    Texture2d::from_linear(&Image::from_pixels(1, 1, vec![color]).unwrap())
}

fn points() -> RenderState {
    RenderState::new(float()).topology(wgpu::PrimitiveTopology::PointList)
}

shader! {
    /// The clip position of the centre of pixel `x`, in a target of one row.
    fn column(x: f32) -> Vec4 {
        vec4((x + 0.5) / screen_size.x * 2.0 - 1.0, 0.0, 0.0, 1.0)
    }
}

/// Checks the kind, the words, and that a line of the calling file is blamed.
#[track_caller]
fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(words), "`{error}` lacks `{words}`");
    assert_eq!(error.kind(), kind, "{error}");
    assert_eq!(error.location().map(|at| at.file()), Some(std::panic::Location::caller().file()), "{error}");
}

#[track_caller]
fn assert_near(actual: &[Vec4], expected: &[Vec4], tolerance: f32) {
    let near = actual.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(*b, tolerance));
    assert!(near && actual.len() == expected.len(), "{actual:?}\nis not\n{expected:?}");
}
