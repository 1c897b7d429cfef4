//! Five things that an engine flips: a background, a mirror, a light map, a view of the shadow map
//! and a layer of an array texture.
//!
//! `cargo run --example flips`, or `cargo run --example flips -- OUT.png` to save a frame.

pub mod stage;

use stage::{Corner, MIRROR, SQUARE, SUN};
use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{FORMAT, Frame, Viewer, render_pass};
use tsl_runtime::wgpu::{CompareFunction, Face, TextureFormat};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Draws the shadow map, and from it the light map.
fn bake(gpu: &Gpu, mesh: &Buffer<Corner>) -> Result<(DepthTexture, Texture2d)> {
    let shadow_map = DepthTexture::blank(gpu, [1024, 1024], DEPTH)?;
    let light_map = Texture2d::blank(gpu, [1020, 1020], FORMAT)?;
    let sun_camera = stage::sun_camera();
    let cast = RenderProgram::depth_only(&shader!(|corner: Corner| sun_camera * vec4(corner.position, 1.0)));

    // A light map is drawn in the space of the second uv set. There y goes down, and in clip space up.
    let unwrap = shader!(|corner: Corner| (vec4(corner.uv2.flipY() * 2.0 - 1.0, 0.0, 1.0), corner));
    let light = shader!(|at: Corner| {
        let from_sun = sun_camera * vec4(at.position + 0.015 * at.normal, 1.0);
        let lit = shadow_map.sample_compare((from_sun.xy * 0.5 + 0.5).flipY(), from_sun.z);
        vec4(vec3(0.2, 0.22, 0.3) + vec3(1.1, 0.95, 0.75) * lit * at.normal.dot(SUN).saturate(), 1.0)
    });

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    for (program, state, color, depth) in [
        (cast, RenderState::default().depth(DEPTH), None, Some(&shadow_map.view(gpu)?)),
        (RenderProgram::new(&unwrap, &light), RenderState::new(FORMAT), Some(&light_map.view(gpu)?), None),
    ] {
        let pipeline = gpu.render_pipeline(&program, &state)?;
        render_pass(gpu, &mut encoder, color, depth, |pass| {
            pass.pipeline(&pipeline).vertex_buffer(0, mesh).draw(0..mesh.len() as u32, 0..1)
        })?;
    }
    gpu.queue().submit([encoder.finish()]);
    // The cells of the light map have no margins, so filtering would blend neighbours.
    Ok((shadow_map, light_map.with_sampler(Sampler::NEAREST)))
}

/// Shows `picture` in a bottom corner of the screen, with uv (0, 0) at its bottom left.
fn inset(side: f32, picture: Shader<fn(Vec2) -> Vec4>) -> RenderProgram {
    let place = shader!(|| {
        let uv = SQUARE[vertex_index];
        let from_corner = (vec2(-0.32 * side, 0.32) + (uv - 0.5) * 0.56) * screen_size.y / screen_size;
        (vec4(vec2(side, -1.0) + from_corner, 0.0, 1.0), uv)
    });
    RenderProgram::new(&place, &picture)
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let mesh = Buffer::new(&stage::mesh());
    let (shadow_map, light_map) = bake(gpu, &mesh)?;
    let sky = Texture2d::from_linear(&stage::sky()?);
    let sunrise = Texture2dArray::from_linear_layers(&stage::sunrise()?)?;
    let (reflection, depth) =
        (Texture2d::blank(gpu, [1, 1], FORMAT)?, DepthTexture::blank(gpu, [1, 1], DEPTH)?);
    let (camera, layer) = (Uniform::new(Mat4::IDENTITY), Uniform::new(0_u32));

    // The sky's rows go up, and the screen's go down.
    let background = RenderProgram::fullscreen(&shader!(|| sky.sample(screen_uv.flipY())));
    let world = RenderProgram::new(
        &shader!(|corner: Corner| (camera * vec4(corner.position, 1.0), corner)),
        &shader!(|at: Corner| vec4(at.color, 1.0) * light_map.sample(at.uv2)),
    );
    // The reflection is drawn with left and right exchanged, so that its triangles keep their winding.
    let mirror = RenderProgram::new(
        &shader!(|| camera * vec4(MIRROR.at(SQUARE[vertex_index]), 1.0)),
        &shader!(|| vec4(MIRROR.color, 1.0) * reflection.sample(screen_uv.flipX())),
    );
    // The insets' uv goes up, and the rows of a texture go down.
    let show_depth = shader!(|uv: Vec2| {
        let depth = shadow_map.load((uv.flipY() * shadow_map.size() as Vec2) as UVec2);
        vec4(vec3(1.0 - depth), 1.0)
    });
    let show_layer = shader!(|uv: Vec2| sunrise.sample(uv.flipY(), layer));

    let solid = RenderState::new(FORMAT).depth(DEPTH).cull(Face::Back);
    let flat =
        RenderState::new(FORMAT).depth(DEPTH).depth_write(false).depth_compare(CompareFunction::Always);
    let (background, world) =
        (gpu.render_pipeline(&background, &flat)?, gpu.render_pipeline(&world, &solid)?);
    let squares = [
        gpu.render_pipeline(&mirror, &solid)?,
        gpu.render_pipeline(&inset(-1.0, show_depth), &flat)?,
        gpu.render_pipeline(&inset(1.0, show_layer), &flat)?,
    ];

    Ok(move |frame: Frame<'_>| {
        let direct = stage::camera(frame.aspect(), frame.seconds);
        let mirrored =
            Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * direct * Mat4::from_scale(vec3(1.0, 1.0, -1.0));
        let Frame { gpu, encoder, target, seconds, .. } = frame;
        if depth.extent() != target.extent() {
            reflection.point_at(&Texture2d::blank(gpu, target.extent(), FORMAT)?);
            depth.point_at(&DepthTexture::blank(gpu, target.extent(), DEPTH)?);
        }
        layer.set(seconds as u32 % 3);
        for (color, view, squares) in [(&reflection, mirrored, &[][..]), (target, direct, &squares)] {
            camera.set(view);
            render_pass(gpu, encoder, Some(&color.view(gpu)?), Some(&depth.view(gpu)?), |pass| {
                pass.pipeline(&background).draw(0..3, 0..1)?;
                pass.pipeline(&world).vertex_buffer(0, &mesh).draw(0..mesh.len() as u32, 0..1)?;
                squares.iter().try_for_each(|square| pass.pipeline(square).draw(0..6, 0..1))
            })?;
        }
        Ok(())
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
