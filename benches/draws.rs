//! The CPU's share of a frame, against hand-written wgpu, and the price of asking for a pipeline again.
//!
//! `cargo bench --bench draws`

use std::hint::black_box;
use std::time::{Duration, Instant};

use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::util::DeviceExt;
use tsl_runtime::{Result, wgpu};

const DRAWS: usize = 10_000;
const ROUNDS: usize = 300;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Outside the view, so that the driver has little to do between the timed parts.
const TRIANGLE: [Vec2; 3] = [Vec2::new(9.0, 9.0), Vec2::new(9.5, 9.0), Vec2::new(9.0, 9.5)];

const WGSL: &str = "
struct Object { model: mat4x4f, color: vec4f }
@group(0) @binding(0) var<uniform> camera: mat4x4f;
@group(1) @binding(0) var<uniform> object: Object;
@vertex fn vs(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return camera * (object.model * vec4f(corner, 0.0, 1.0));
}
@fragment fn fs() -> @location(0) vec4f { return object.color; }
";

type Object = (Mat4, Vec4);
type Record<'a> = Box<dyn FnMut(&mut wgpu::RenderPass<'_>) -> Result<()> + 'a>;

/// The camera in one buffer, and each object at a dynamic offset in another.
fn by_hand<'a>(gpu: &'a Gpu, objects: &'a [Object]) -> Record<'a> {
    let device = gpu.device();
    let stride = (device.limits().min_uniform_buffer_offset_alignment as usize).max(80).next_power_of_two();
    let uniforms = |size: usize, bound: u64, has_dynamic_offset| {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        });
        let size = wgpu::BufferSize::new(bound);
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: size,
        };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        }];
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
        (buffer, layout, group)
    };
    let (camera, camera_layout, camera_group) = uniforms(64, 64, false);
    let (all, object_layout, object_group) = uniforms(DRAWS * stride, 80, true);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&camera_layout), Some(&object_layout)],
        ..Default::default()
    });
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(WGSL.into()),
    });
    let corners = wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2],
    };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(corners)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let triangle = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&TRIANGLE),
        usage: wgpu::BufferUsages::VERTEX,
    });

    let mut bytes = vec![0; DRAWS * stride];
    Box::new(move |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, triangle.slice(..));
        pass.set_bind_group(0, &camera_group, &[]);
        for (index, (model, color)) in objects.iter().enumerate() {
            let offset = index * stride;
            bytes[offset..][..64].copy_from_slice(bytemuck::bytes_of(model));
            bytes[offset + 64..][..16].copy_from_slice(bytemuck::bytes_of(color));
            pass.set_bind_group(1, &object_group, &[offset as u32]);
            pass.draw(0..3, 0..1);
        }
        gpu.queue().write_buffer(&camera, 0, bytemuck::bytes_of(&Mat4::IDENTITY));
        gpu.queue().write_buffer(&all, 0, &bytes);
        Ok(())
    })
}

/// `seed` is baked in, so that each value gives another program.
fn program(model: &Uniform<Mat4>, color: &Uniform<Vec4>, seed: f32) -> RenderProgram {
    let camera = Uniform::new(Mat4::IDENTITY);
    let vertex = shader!(|corner: Vec2| camera * (model * vec4(corner, seed, 1.0)));
    RenderProgram::new(&vertex, &shader!(|| color.rgba))
}

/// Gives each draw its values through `Draw::with`, or else through `Uniform::set`.
fn with_tsl<'a>(
    gpu: &'a Gpu,
    view: &'a wgpu::TextureView,
    objects: &'a [Object],
    overriding: bool,
) -> Result<Record<'a>> {
    let (model, color) = (Uniform::new(Mat4::IDENTITY), Uniform::new(Vec4::ONE));
    let pipeline = gpu.render_pipeline(&program(&model, &color, 0.0), &RenderState::new(FORMAT))?;
    let triangle = Buffer::new(&TRIANGLE);
    Ok(Box::new(move |pass| {
        let mut recorder = gpu.record_render(pass, view);
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &triangle);
        for object in objects {
            if overriding {
                draw.with(&model, object.0).with(&color, object.1);
            } else {
                model.set(object.0);
                color.set(object.1);
            }
            draw.draw(0..3, 0..1)?;
        }
        Ok(())
    }))
}

/// The times from a new encoder to the last draw with its uniforms written, and to a finished command
/// buffer. wgpu does most of its work on a pass only in `finish`.
fn frame(gpu: &Gpu, view: &wgpu::TextureView, record: &mut Record<'_>) -> Result<[Duration; 2]> {
    let start = Instant::now();
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    record(&mut encoder.begin_render_pass(&descriptor))?;
    let calls = start.elapsed();
    let commands = encoder.finish();
    let times = [calls, start.elapsed()];
    gpu.queue().submit([commands]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("a native device can wait");
    Ok(times)
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

fn draws(gpu: &Gpu) -> Result<()> {
    let view = &Texture2d::blank(gpu, [16, 16], FORMAT)?.view(gpu)?;
    let object = |index| (Mat4::from_translation(Vec3::X * index as f32), Vec4::splat(index as f32));
    let objects = &(0..DRAWS).map(object).collect::<Vec<_>>();
    let mut rivals = [
        ("hand-written wgpu", by_hand(gpu, objects), Vec::new()),
        ("Draw::with", with_tsl(gpu, view, objects, true)?, Vec::new()),
        ("Uniform::set", with_tsl(gpu, view, objects, false)?, Vec::new()),
    ];
    // A frame's time depends on what the one before left in the allocator, so each timed frame
    // follows one of its own kind, in random order.
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..ROUNDS * rivals.len() {
        let (_, record, times) = &mut rivals[random.usize(..3)];
        frame(gpu, view, record)?;
        times.push(frame(gpu, view, record)?);
    }
    let medians = rivals.map(|(name, _, times)| {
        (name, [0, 1].map(|end| median(times.iter().map(|time| time[end]).collect())))
    });
    println!("{DRAWS} draws, median of about {ROUNDS} frames: the calls alone, and with `finish`");
    for (name, times) in medians {
        let [calls, all] =
            [0, 1].map(|end| format!("{:7.3} ms  {:.2}x", times[end] * 1e3, times[end] / medians[0].1[end]));
        println!("  {name:18} {calls}  {all}");
    }
    Ok(())
}

fn pipelines(gpu: &Gpu) -> Result<()> {
    let (model, color, state) =
        (Uniform::new(Mat4::IDENTITY), Uniform::new(Vec4::ONE), RenderState::new(FORMAT));
    let (mut first, mut again) = (Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        let program = program(&model, &color, round as f32);
        for times in [&mut first, &mut again] {
            let start = Instant::now();
            black_box(gpu.render_pipeline(&program, &state)?);
            times.push(start.elapsed());
        }
    }
    let (first, again) = (median(first), median(again));
    println!("a pipeline for those draws, median of {ROUNDS} programs");
    println!("  {:18} {:7.1} us", "first build", first * 1e6);
    println!("  {:18} {:7.1} us  {:.4}x", "asking again", again * 1e6, again / first);
    Ok(())
}

fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    let adapter = gpu.device().adapter_info();
    println!("{} ({})", adapter.name, adapter.driver_info);
    draws(&gpu)?;
    pipelines(&gpu)
}
