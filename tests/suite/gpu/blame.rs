//! Each call that can fail blames the user's line, and speaks of no line of the library.

use pollster::block_on;
use tsl_runtime::library::texture_bicubic;
use wgpu::{BufferUsages, TextureUsages};

use super::*;
use crate::support::gpu;

/// Each call must fail, at its own line.
macro_rules! blames {
    ($($call:expr;)*) => {$(
        let error = $call.map(drop).unwrap_err();
        let line = crate::support::blamed_line(&error);
        assert_eq!(line.replace(' ', ""), concat!(stringify!($call), ";").replace([' ', '\n'], ""), "{error}");
        assert!(!error.message().contains("tsl-runtime"), "{error}");
    )*};
}

#[test]
fn calls_on_textures() -> Result<()> {
    let (gpu, other, encoder) = (gpu(), &own_gpu(wgpu::Limits::default()), &mut encoder(gpu()));
    let own = own_texture(gpu, TextureFormat::Rgba8UnormSrgb, TextureUsages::RENDER_ATTACHMENT);
    let hidden = Texture2d::from_wgpu(gpu, &own)?;
    let (plain, smooth) = (shader!(|uv: Vec2| uv.xyxy), shader!(|uv: Vec2| texture_bicubic(&hidden, uv)));
    let stuck = Texture2d::blank_with_levels(gpu, [2, 2], TextureFormat::Rgba8Snorm, 2)?;
    blames! {
        hidden.read(gpu);
        block_on(hidden.read_async(gpu));
        hidden.read(other);
        hidden.view(other);
        hidden.slice(gpu, 1, 0);
        hidden.storage();
        hidden.with_mipmaps();
        stuck.generate_mipmaps(gpu, encoder);
        Texture2d::blank(gpu, [0, 0], HALF);
        Texture2d::blank_with_levels(gpu, [u32::MAX; 2], HALF, 2);
        Texture3d::from_wgpu(gpu, &own);
        Texture2d::from_wgpu(other, &own);
        Texture2d::from_texels([1, 1], &[]);
        Texture3d::from_srgb_layers(&[]);
        Texture3d::from_linear_layers(&[]);
        other.create_view(&own, &Default::default());
        gpu.fill(encoder, &stuck, &plain);
        gpu.render(&smooth, 1, 1);
        block_on(gpu.render_async(&smooth, 1, 1));
        gpu.render(&plain, 0, 1);
    }
    Ok(())
}

#[test]
fn calls_on_buffers_and_pipelines() -> Result<()> {
    let gpu = gpu();
    let own = own_buffer(gpu, BufferUsages::VERTEX, &[0_u32]);
    let hidden = Buffer::<u32>::from_wgpu(gpu, own.slice(..))?;
    let (look, touch) = (shader!(|| hidden[0]), shader!(|| hidden[0] = 1));
    let program = RenderProgram::fullscreen(&shader!(|| vec4(hidden[0] as f32)));
    blames! {
        hidden.get();
        hidden.bytes();
        hidden.read(gpu);
        block_on(hidden.read_async(gpu));
        hidden.write(gpu, 0, &[1]);
        hidden.to_wgpu(&own_gpu(wgpu::Limits::default()));
        Buffer::<Vec2>::from_wgpu(gpu, own.slice(..));
        Buffer::<Vec2>::from_bytes(&[0]);
        gpu.map(&look, &[()]);
        block_on(gpu.map_async(&look, &[()]));
        gpu.render_pipeline(&program, &RenderState::default());
        gpu.render_pipeline(&program, &RenderState::new(HALF).samples(u32::MAX));
        gpu.compute_pipeline(&ComputeProgram::new(&touch, [1; 3]).reserve_groups(9));
    }

    let pipeline = gpu.compute_pipeline(&ComputeProgram::new(&touch, [1; 3]))?;
    compute_pass(gpu, |recorder| {
        let mut dispatch = recorder.pipeline(&pipeline);
        blames! {
            dispatch.dispatch_workgroups(1, 1, 1);
            dispatch.dispatch_invocations(u32::MAX, u32::MAX, u32::MAX);
            dispatch.dispatch_indirect(&own, 0);
        }
    });
    let pipeline = gpu.render_pipeline(&program, &RenderState::new(float()))?;
    row(gpu, 1, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        blames! {
            draw.draw(0..3, 0..1);
            draw.draw_indexed(0..3, 0, 0..1);
            draw.draw_indirect(&own, 0);
            draw.draw_indexed_indirect(&own, 0);
        }
        Ok(())
    })
    .map(drop)
}
