//! Shaders in someone else's engine: plain data, placements, splices, and the engine's own resources.

mod data;
mod materials;
mod placement;
mod plain_wgpu;
mod shared;
mod splice;
mod stranger;

use std::fmt::Debug;

use tsl_runtime::engine::{Held, HeldBuffer, HeldTexture, Placement, Platform};
use tsl_runtime::prelude::*;
use tsl_runtime::reflect::Binding;
use tsl_runtime::{ErrorKind, Result, wgpu};

use crate::gpu::float;
use crate::support::{is_opengl, unless_lacking};

/// What an engine on the tests' device starts from.
fn for_device() -> Placement {
    Placement::new().platform(if is_opengl() { Platform::OpenGl } else { Platform::Modern })
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(bytes)
}

/// One texel of 8 bits a channel.
fn solid(bytes: [u8; 4]) -> Texture2d {
    Texture2d::from_linear(&Image::from_rgba8(1, 1, bytes.to_vec()).unwrap())
}

/// Black and then white.
fn ramp() -> Texture2d {
    Texture2d::from_linear(&Image::from_rgba8(2, 1, vec![0, 0, 0, 255, 255, 255, 255, 255]).unwrap())
}

fn held_buffer(binding: Option<&Binding>) -> HeldBuffer {
    let Held::Buffer(buffer) = binding.unwrap().held().unwrap() else { panic!("not a buffer") };
    buffer
}

fn held_texture(binding: Option<&Binding>) -> HeldTexture {
    let Held::Texture(texture) = binding.unwrap().held().unwrap() else { panic!("not a texture") };
    texture
}

fn spot(binding: Option<&Binding>) -> (u32, u32) {
    binding.map(|binding| (binding.group, binding.binding)).unwrap()
}

/// Checks the kind, the words, and that a line of the calling file is blamed.
#[track_caller]
fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert!(words.iter().all(|word| error.message().contains(word)), "`{error}` lacks one of {words:?}");
    assert_eq!(error.kind(), kind, "{error}");
    assert_eq!(error.location().map(|at| at.file()), Some(std::panic::Location::caller().file()), "{error}");
}

#[track_caller]
fn assert_near(actual: &[Vec4], expected: &[Vec4], tolerance: f32) {
    let near = actual.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(*b, tolerance));
    assert!(near && actual.len() == expected.len(), "{actual:?}\nis not\n{expected:?}");
}

/// Submits one pass that clears `view`. wgpu panics here if anything invalid was recorded.
fn in_pass<T>(gpu: &Gpu, view: &wgpu::TextureView, record: impl FnOnce(&mut wgpu::RenderPass<'_>) -> T) -> T {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    let result = record(&mut encoder.begin_render_pass(&descriptor));
    gpu.queue().submit([encoder.finish()]);
    result
}
