//! The optional parts of WGSL. Each is right on the CPU, and on a device either right or an error that names it.

/// Checks that a closure gives the same in plain Rust, on the CPU and on a device with `$feature`.
macro_rules! same {
    ($feature:ident, $inputs:expr, |$($param:ident: $ty:ty),*| $($body:tt)*) => {{
        let (inputs, shader) = ($inputs, shader!(|$($param: $ty),*| $($body)*));
        #[allow(unused_parens)]
        let expected = Vec::from_iter(inputs.iter().map(|&($($param),*): &($($ty),*)| $($body)*));
        assert_eq!(Cpu::new().map(&shader, &inputs).unwrap(), expected, "on the CPU");
        with(Feature::$feature, |gpu| {
            assert_eq!(gpu.map(&shader, &inputs)?, expected, "on the GPU");
            Ok(())
        });
    }};
}

mod halves;
mod headed;
mod longs;
mod raster;
mod subgroups;
mod texture_atomics;

use std::fmt::Debug;

use tsl_runtime::features::*;
use tsl_runtime::prelude::*;
use tsl_runtime::reflect::Feature;
use tsl_runtime::{ErrorKind, Result, wgpu};

use crate::support::{blamed_line, gpu, gpu_with_features};

/// Runs `job` on a device without `feature`, where it must be refused, and on one with all that the adapter has.
#[track_caller]
fn with(feature: Feature, job: impl Fn(&Gpu) -> Result<()>) {
    let words = format!("needs a device with the feature `{}`", feature.name());
    assert_eq!(refusal(job(gpu()), &words).kind(), ErrorKind::Usage);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let chosen = gpu_with_features().device().adapter_info();
    let adapter = adapters.iter().find(|adapter| adapter.get_info() == chosen).unwrap();
    if adapter.features().contains(wgpu::Features::from_name(feature.name()).unwrap()) {
        job(gpu_with_features()).unwrap();
    } else {
        refusal(job(gpu_with_features()), &words);
    }
}

/// Checks the words of an error, and that it blames a line of these tests.
#[track_caller]
fn refusal<T: Debug>(result: Result<T>, words: &str) -> tsl_runtime::Error {
    let error = result.unwrap_err();
    assert!(error.message().contains(words), "`{error}` lacks `{words}`");
    assert!(error.location().is_some_and(|at| at.file().contains("features")), "{error}");
    error
}

/// Runs one workgroup.
fn dispatch(gpu: &Gpu, program: &ComputeProgram) -> Result<()> {
    let pipeline = gpu.compute_pipeline(program)?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    gpu.record_compute(&mut pass).pipeline(&pipeline).dispatch_workgroups(1, 1, 1)?;
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    Ok(())
}

/// A row of four pixels that start as (1, 1, 1, 1), after `vertices` of `program` are drawn.
fn draw(gpu: &Gpu, program: &RenderProgram, blend: wgpu::BlendState, vertices: u32) -> Result<Vec<Vec4>> {
    let format = wgpu::TextureFormat::Rgba16Float;
    let pipeline = gpu.render_pipeline(program, &RenderState::new(format).blend(blend))?;
    let target = Texture2d::blank(gpu, [4, 1], format)?;
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Store };
    let view = &target.view(gpu)?;
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&descriptor);
    gpu.record_render(&mut pass, &descriptor).pipeline(&pipeline).draw(0..vertices, 0..1)?;
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    Ok(target.read(gpu)?.pixels().collect())
}

shader! {
    /// Three of these hold the whole viewport.
    fn corner(index: u32) -> Vec4 {
        vec4(if index == 1 { 3.0 } else { -1.0 }, if index == 2 { 3.0 } else { -1.0 }, 0.0, 1.0)
    }
}

#[test]
fn a_module_enables_just_what_it_uses() -> Result<()> {
    let plain = shader!(|x: f32| {
        let _unused = subgroup_add(x as f16) + f16::ONE;
        x
    });
    assert_eq!(plain.compile()?.interface().features, []);
    assert!(!plain.wgsl()?.contains("enable"));

    let both = shader!(|x: f16| subgroup_add(x)).compile()?;
    assert_eq!(both.interface().features, [Feature::F16, Feature::Subgroups]);
    assert!(both.wgsl().starts_with("enable f16;\nenable subgroups;\n"));
    naga::front::wgsl::parse_str(&both.wgsl_for_naga()).unwrap();
    assert_eq!(both.wgsl_for_naga().lines().count(), both.wgsl().lines().count());
    Ok(())
}

#[test]
fn a_missing_feature_is_blamed_on_its_first_use() {
    let product = shader!(|a: u32| {
        let next = a + 1;
        ((a as u64 * next as u64) >> 32) as u32
    });
    let error = refusal(gpu().map(&product, &[1]), "`u64` needs a device with the feature `SHADER_INT64`");
    assert!(blamed_line(&error).contains("a as u64"), "{error}");
}

#[test]
fn the_exports_have_them() -> Result<()> {
    let (halves, longs) = (Buffer::new(&[f16::ONE; 2]), HeadedBuffer::new(1_u64, &[2_i64]));
    let all = shader!(|| halves[0] = subgroup_add((longs.header as i64 * longs.tail[0]) as f16));
    let compiled = ComputeProgram::new(&all, [32, 1, 1]).compile()?;
    assert!(compiled.hlsl()?.contains("WaveActiveSum") && compiled.msl()?.contains("simd_sum"));
    assert_eq!(compiled.spirv()?[1], 0x0001_0300);
    refusal(compiled.glsl("cs_main"), "cannot write this shader as GLSL");
    Ok(())
}

#[test]
fn glsl_asks_for_the_extension_that_an_input_of_subgroups_needs() -> Result<()> {
    let out = Buffer::<u32>::zeroed(1);
    for read in [
        shader!(|| out[0] = subgroup_size),
        shader!(|| out[0] = subgroup_invocation_id),
        shader!(|| out[0] = subgroup_id),
        shader!(|| out[0] = num_subgroups),
        shader!(|| out[0] = subgroup_add(subgroup_size)),
    ] {
        let text = ComputeProgram::new(&read, [32, 1, 1]).compile()?.glsl("cs_main")?;
        assert!(text.starts_with("#version"), "{text}");
        assert_eq!(text.matches("#extension GL_KHR_shader_subgroup_basic").count(), 1, "{text}");
    }
    Ok(())
}
