//! Materials, patches and the renderer. Expected pixels are worked out by hand or in plain Rust.

mod alpha;
mod baseline;
mod cameras;
mod composition;
mod contexts;
mod displacement;
mod features;
mod keys;
mod lighting;
mod lights;
mod matrix;
mod meshes;
mod models;
mod outputs;
mod patch_set;
mod renderer;
mod shadows;
mod situations;
mod slots;
mod spaces;
mod transmission;

use std::f32::consts::PI;
use std::fmt::Debug;

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::*;
use tsl_runtime::wgpu::{self, TextureFormat};
use tsl_runtime::{ErrorKind, Result};

use crate::support::gpu;

const SIZE: u32 = 16;

/// Sees x and y from -1 to 1, from +z.
fn facing(objects: impl IntoIterator<Item = Object>) -> Scene {
    let mut scene = Scene::new(Camera::orthographic(2.0, 2.0, 1.0, 20.0).looking(10.0 * Vec3::Z, Vec3::ZERO));
    scene.objects.extend(objects);
    scene
}

/// One that fills the view of [`facing`].
fn wall(material: MaterialBuilder) -> Object {
    Object::new(&Mesh::plane(1).unwrap(), &material.build().unwrap())
}

fn try_draw(scene: &Scene) -> Result<Image> {
    Renderer::new(gpu()).render(scene, SIZE, SIZE)
}

fn draw(scene: &Scene) -> Image {
    try_draw(scene).unwrap()
}

/// What `render_into` leaves in a target of this format.
#[track_caller]
fn draw_into(mut renderer: Renderer, scene: &Scene, format: TextureFormat, size: u32) -> Result<Image> {
    let target = Texture2d::blank(gpu(), [size; 2], format)?;
    let mut encoder = gpu().device().create_command_encoder(&Default::default());
    renderer.render_into(&mut encoder, &target.view(gpu())?, scene)?;
    gpu().queue().submit([encoder.finish()]);
    target.read(gpu())
}

/// What `draw` leaves in a clear pass of the app's own, which has the colour target and samples of `state`.
fn draw_in_own_pass(scene: &Scene, state: &RenderState) -> Result<Image> {
    let (gpu, format) = (gpu(), state.targets[0].as_ref().unwrap().format);
    let target = Texture2d::blank(gpu, [SIZE; 2], format)?;
    let (whole, samples) = match state.multisample.count {
        1 => (target.view(gpu)?, None),
        _ => {
            let samples =
                tsl_runtime::Texture::<tsl_runtime::texture::Multisampled>::blank(gpu, [SIZE; 2], format)?;
            (samples.view(gpu)?, Some(target.view(gpu)?))
        }
    };
    let color = wgpu::RenderPassColorAttachment {
        view: &whole,
        depth_slice: None,
        resolve_target: samples.as_ref(),
        ops: Default::default(),
    };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&descriptor);
    Renderer::new(gpu).draw(&mut gpu.record_render(&mut pass, &descriptor), state, scene)?;
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    target.read(gpu)
}

/// What a depth pass leaves.
fn depth_of(scene: &Scene) -> Result<Image> {
    let (gpu, format) = (gpu(), TextureFormat::Depth32Float);
    let depth = DepthTexture::blank(gpu, [SIZE; 2], format)?;
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    let attachment =
        wgpu::RenderPassDepthStencilAttachment { view: &depth.view(gpu)?, depth_ops, stencil_ops: None };
    let descriptor =
        wgpu::RenderPassDescriptor { depth_stencil_attachment: Some(attachment), ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let state = RenderState::default().depth(format);
    Renderer::new(gpu).draw(
        &mut gpu.record_render(&mut encoder.begin_render_pass(&descriptor), &descriptor),
        &state,
        scene,
    )?;
    gpu.queue().submit([encoder.finish()]);
    depth.read(gpu)
}

/// The pixel of a [`facing`] scene that holds this point.
fn at(image: &Image, x: f32, y: f32) -> Vec3 {
    let [x, y] = [x + 1.0, 1.0 - y].map(|offset| (offset * 0.5 * SIZE as f32) as u32);
    image.pixel(x, y).truncate()
}

/// The colour of a wall that is the same all over.
fn color_of(material: MaterialBuilder) -> Vec3 {
    at(&draw(&facing([wall(material)])), 0.0, 0.0)
}

/// Shows the normal that lighting would use.
fn showing_normals() -> MaterialBuilder {
    Material::lambert().patch(
        Patch::new("show").replace_output(shader!(|_: Vec4, at: Surface| vec4(at.normal.to_vec3(), 1.0))),
    )
}

fn solid(color: Vec4) -> Texture2d {
    Texture2d::from_texels([1, 1], &[color]).unwrap().with_sampler(Sampler::NEAREST)
}

/// Within what a 16-bit float holds.
#[track_caller]
fn close(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 2e-3 * expected.abs().max_element().max(1.0)),
        "{found} is not {expected}"
    );
}

#[track_caller]
fn refused<T: Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(words.iter().all(|word| error.message().contains(word)), "{error}");
    assert!(error.location().is_some_and(|at| at.file().contains("tests")), "{error}");
}
