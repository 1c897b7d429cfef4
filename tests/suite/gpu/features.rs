//! Optional features: each works on a device that has it, and is an error on one that does not.

use tsl_runtime::texture::Multisampled;
use wgpu::{Features, PolygonMode};

use super::*;
use crate::support::{gpu, gpu_with_features};

/// Checks that `job` is refused in these `words` without `feature`, and works exactly where the adapter has it.
#[track_caller]
fn needs(feature: Features, words: &str, job: impl Fn(&Gpu) -> Result<()>) {
    assert_error(job(gpu()), ErrorKind::Usage, words);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let chosen = gpu_with_features().device().adapter_info();
    let adapter = adapters.iter().find(|adapter| adapter.get_info() == chosen).unwrap();
    if adapter.features().contains(feature) {
        job(gpu_with_features()).unwrap();
    } else {
        assert_error(job(gpu_with_features()), ErrorKind::Usage, words);
    }
}

fn pipeline_in(gpu: &Gpu, state: &RenderState) -> Result<()> {
    gpu.render_pipeline(&RenderProgram::fullscreen(&shader!(|| vec4(1.0))), state).map(drop)
}

#[test]
fn an_indirect_draw_from_a_later_instance() {
    let program = RenderProgram::new(&shader!(|| column(instance_index as f32)), &shader!(|| vec4(1.0)));
    for is_indexed in [false, true] {
        needs(Features::INDIRECT_FIRST_INSTANCE, "INDIRECT_FIRST_INSTANCE", |gpu| {
            let pipeline = gpu.render_pipeline(&program, &points())?;
            let drawn = row(gpu, 3, |recorder| {
                let mut draw = recorder.pipeline(&pipeline);
                if is_indexed {
                    draw.index_buffer(&Buffer::new(&[0]))
                        .draw_indexed_indirect(&Buffer::new(&[1, 1, 0, 0, 2_u32]), 0)
                } else {
                    draw.draw_indirect(&Buffer::new(&[[0; 4], [1, 1, 0, 2_u32]]), 16)
                }
            })?;
            assert_eq!(drawn, [Vec4::ZERO, Vec4::ZERO, Vec4::ONE]);
            Ok(())
        });
    }
}

#[test]
fn storing_to_bgra() {
    needs(Features::BGRA8UNORM_STORAGE, "BGRA8UNORM_STORAGE", |gpu| {
        let texture = Texture2d::blank(gpu, [1, 1], TextureFormat::Bgra8Unorm)?;
        let out = texture.storage()?;
        assert_error(gpu.map(&shader!(|| out.load(uvec2(0))), &[()]), ErrorKind::Usage, "not loaded from");
        gpu.map(&shader!(|| out.store(uvec2(0), vec4(1.0, 0.2, 0.0, 1.0))), &[()])?;
        assert_eq!(texture.read(gpu)?.to_rgba8(), [255, 51, 0, 255]);
        Ok(())
    });
}

#[test]
fn filtering_and_blending_32_bit_floats() {
    let ramp = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::splat(1e6)]).unwrap();
    needs(Features::FLOAT32_FILTERABLE, "FLOAT32_FILTERABLE", |gpu| {
        assert_eq!(gpu.render(&shader!(|uv: Vec2| ramp.sample(uv)), 1, 1)?.pixel(0, 0), Vec4::splat(5e5));
        Ok(())
    });
    let blended = RenderState::new(FLOAT).blend(wgpu::BlendState::ALPHA_BLENDING);
    let words = if float() == FLOAT { "blendable" } else { "not renderable" };
    needs(Features::FLOAT32_BLENDABLE, words, |gpu| pipeline_in(gpu, &blended));
}

#[test]
fn formats() {
    needs(Features::DEPTH32FLOAT_STENCIL8, "DEPTH32FLOAT_STENCIL8", |gpu| {
        DepthTexture::blank(gpu, [1, 1], TextureFormat::Depth32FloatStencil8).map(drop)
    });
    needs(Features::TEXTURE_FORMAT_16BIT_NORM, "TEXTURE_FORMAT_16BIT_NORM", |gpu| {
        Texture2d::blank(gpu, [1, 1], TextureFormat::Rgba16Unorm)?.read(gpu).map(drop)
    });
    needs(Features::RG11B10UFLOAT_RENDERABLE, "RENDER_ATTACHMENT", |gpu| {
        let target = Texture2d::blank(gpu, [1, 1], TextureFormat::Rg11b10Ufloat)?;
        gpu.fill(&mut encoder(gpu), &target, &shader!(|uv: Vec2| uv.xyxy))
    });
}

#[test]
fn ways_to_rasterize() {
    let plain = wgpu::PrimitiveState::default();
    for (name, primitive) in [
        ("POLYGON_MODE_LINE", wgpu::PrimitiveState { polygon_mode: PolygonMode::Line, ..plain }),
        ("POLYGON_MODE_POINT", wgpu::PrimitiveState { polygon_mode: PolygonMode::Point, ..plain }),
        ("DEPTH_CLIP_CONTROL", wgpu::PrimitiveState { unclipped_depth: true, ..plain }),
        ("CONSERVATIVE_RASTERIZATION", wgpu::PrimitiveState { conservative: true, ..plain }),
    ] {
        let mut state = RenderState::new(HALF);
        state.primitive = primitive;
        needs(Features::from_name(name).unwrap(), name, |gpu| pipeline_in(gpu, &state));
    }
}

#[test]
fn what_webgpu_does_not_promise_of_a_format_is_refused_on_a_plain_device() -> Result<()> {
    let both_ways = Texture2d::blank(gpu(), [1, 1], HALF)?.storage()?;
    let double = shader!(|| both_ways.store(uvec2(0), both_ways.load(uvec2(0)) * 2.0));
    // On OpenGL wgpu goes by the adapter alone.
    unless_lacking(!is_opengl(), "Rgba16Float", gpu().map(&double, &[()]));
    let words = if float() == FLOAT { "multisampl" } else { "RENDER_ATTACHMENT" };
    assert_error(Texture::<Multisampled>::blank(gpu(), [1, 1], FLOAT), ErrorKind::Usage, words);
    assert_error(pipeline_in(gpu(), &RenderState::new(HALF).samples(8)), ErrorKind::Usage, "Sample count 8");
    Ok(())
}
