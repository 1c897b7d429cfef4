//! The GPU's time for our shaders, against the same shaders by hand in WGSL on plain wgpu.
//!
//! `cargo bench --bench gpu`, or with `-- pbr`, `material`, `raymarch`, `path_tracer`, `particles` or `lights` for
//! just that one. The last is no comparison with WGSL: it times the first frame under few lights and under many.

mod by_hand;
mod lit;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/particles.rs"]
mod particles;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/path_tracer.rs"]
mod path_tracer;
#[path = "../common/pbr.rs"]
mod pbr;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/raymarch.rs"]
mod raymarch;

use std::time::{Duration, Instant};

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{FORMAT, Frame, render_pass};
use tsl_runtime::wgpu::{self, BindingResource, BufferUsages as Usage, CommandEncoder};

/// The least for each comparison.
const DURATION: Duration = Duration::from_secs(20);
const SIZE: UVec2 = uvec2(480, 300);
const SECONDS: f32 = 1.0;

type Record<'a> = &'a mut dyn FnMut(&mut CommandEncoder) -> Result<()>;
type Case = fn(&Bench) -> Result<()>;

struct Bench {
    gpu: Gpu,
    target: Texture2d,
    view: wgpu::TextureView,
}

impl Bench {
    fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let target = Texture2d::blank(gpu, size.into(), FORMAT)?;
        Ok(Self { gpu: gpu.clone(), view: target.view(gpu)?, target })
    }

    /// The time from submitting to being done. Recording is not in it.
    fn time(&self, record: Record<'_>) -> Result<f64> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        record(&mut encoder)?;
        let commands = encoder.finish();
        let start = Instant::now();
        self.gpu.queue().submit([commands]);
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("a native device can wait");
        Ok(start.elapsed().as_secs_f64())
    }

    /// Checks that both draw the same, then times them in pairs whose order alternates.
    fn compare(&self, name: &str, ours: Record<'_>, theirs: Record<'_>) -> Result<()> {
        let picture = |record: Record<'_>| self.time(record).and_then(|_| self.target.read(&self.gpu));
        let (a, b) = (picture(ours)?, picture(theirs)?);
        let error: f32 = a.pixels().zip(b.pixels()).map(|(a, b)| (a - b).truncate().length()).sum();
        let light: f32 = b.pixels().map(|color| color.truncate().length()).sum();
        assert!(error < 0.002 * light, "{name}: the pictures differ by {error} in {light}");

        let (start, mut pairs) = (Instant::now(), Vec::new());
        while start.elapsed() < DURATION || pairs.len() < 20 {
            pairs.push((self.time(ours)?, self.time(theirs)?));
            let first = self.time(theirs)?;
            pairs.push((self.time(ours)?, first));
        }
        let median = |part: fn(&(f64, f64)) -> f64| {
            let mut parts = Vec::from_iter(pairs.iter().map(part));
            *parts.select_nth_unstable_by(pairs.len() / 2, f64::total_cmp).1
        };
        let (ours, theirs, ratio) = (median(|p| p.0) * 1e3, median(|p| p.1) * 1e3, median(|p| p.0 / p.1));
        println!("{name:<20}{ours:>9.2} ms{theirs:>9.2} ms{ratio:>8.3}{:>8}", pairs.len());
        Ok(())
    }

    fn raw_pass(&self, encoder: &mut CommandEncoder, draw: impl Fn(&mut wgpu::RenderPass)) -> Result<()> {
        render_pass(&self.gpu, encoder, Some(&self.view), None, |recorder| {
            draw(recorder.pass());
            Ok(())
        })
    }

    /// A textured square that fills the view eight times over, under four lights.
    fn pbr(&self) -> Result<()> {
        let (gpu, device) = (&self.gpu, self.gpu.device());
        let [camera, base_color, params] = [Vec4::Z * 3.0, Vec4::ONE, vec4(0.3, 0.4, 0.5, 1.0)];
        let [fog, sky, ground] = [Vec4::splat(0.1), vec4(0.3, 0.5, 0.9, 0.0), Vec4::splat(0.2)];
        let light_pos = [-0.9, -0.3, 0.3, 0.9].map(|x| vec4(x, x * x - 0.5, 0.7, 5.0));
        let light_color = [Vec4::X, Vec4::Y, Vec4::Z, Vec4::ONE];
        let (view_proj, model) = (Mat4::IDENTITY, Mat4::IDENTITY);
        let scene = pbr::Scene {
            view_proj,
            model,
            camera,
            base_color,
            params,
            fog,
            sky,
            ground,
            light_pos,
            light_color,
        };
        let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE]
            .map(|p| pbr::VertexIn { position: p.extend(0.0), normal: p.extend(1.0), uv: p * 0.5 + 0.5 });
        let noise = std::iter::repeat_with(|| fastrand::u8(..)).take(4 * 256 * 256).collect();
        let albedo = Texture2d::from_linear(&Image::from_rgba8(256, 256, noise)?);
        let state = RenderState::new(FORMAT).topology(wgpu::PrimitiveTopology::TriangleStrip);
        let pipeline = gpu.render_pipeline(&pbr::program(&Uniform::new(scene), &albedo), &state)?;
        let vertices = Buffer::new(&corners);

        let rest = [camera, base_color, params, fog, sky, ground];
        let uniforms = [&Vec4::AXES[..], &Vec4::AXES, &rest, &light_pos, &light_color].concat();
        let packed =
            corners.map(|c| [c.position.extend(c.normal.x), vec4(c.normal.y, c.normal.z, c.uv.x, c.uv.y)]);
        let layout = wgpu::VertexBufferLayout {
            array_stride: 32,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
        };
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        let draw = by_hand::draw(
            device,
            include_str!("../common/pbr.wgsl"),
            &[
                by_hand::buffer(device, Usage::UNIFORM, &uniforms).as_entire_binding(),
                BindingResource::TextureView(&albedo.view(gpu)?),
                BindingResource::Sampler(&device.create_sampler(&sampler)),
            ],
            &state,
            Some((by_hand::buffer(device, Usage::VERTEX, packed.as_flattened()), layout)),
            [4, 8],
        );
        self.compare(
            "PBR shader",
            &mut |encoder| {
                render_pass(gpu, encoder, Some(&self.view), None, |pass| {
                    pass.pipeline(&pipeline).vertex_buffer(0, &vertices).draw(0..4, 0..8)
                })
            },
            &mut |encoder| self.raw_pass(encoder, &draw),
        )
    }

    fn raymarch(&self) -> Result<()> {
        let picture = raymarch::raymarcher(&raymarch::sculpture(&Uniform::new(SECONDS)));
        let device = self.gpu.device();
        let uniforms = by_hand::buffer(device, Usage::UNIFORM, &[(SIZE.as_vec2(), SECONDS, 0.0).into()]);
        let (wgsl, state) = (include_str!("raymarch.wgsl"), RenderState::new(FORMAT));
        let draw = by_hand::draw(device, wgsl, &[uniforms.as_entire_binding()], &state, None, [3, 1]);
        self.compare(
            "raymarch",
            &mut |encoder| self.gpu.fill(encoder, &self.target, &picture),
            &mut |encoder| self.raw_pass(encoder, &draw),
        )
    }

    fn path_tracer(&self) -> Result<()> {
        use path_tracer::{Branch, Object, Shape, Surface};

        let (scene, camera) = (path_tracer::Scene::still_life(), path_tracer::camera(SECONDS));
        let picture = path_tracer::path_tracer(&scene, &Uniform::new(camera), 2);
        let with = |vector: Vec3, number: usize| vector.extend(f32::from_bits(number as u32));
        let tree = scene.tree.get()?.into_iter();
        let tree = tree
            .flat_map(|Branch { bounds, first, count }| [with(bounds.min, first), with(bounds.max, count)]);
        let objects = scene.objects.get()?.into_iter().flat_map(|Object { shape, surface }| match shape {
            Shape::Ball { centre, radius } => [with(centre, 0), with(Vec3::splat(radius), surface)],
            Shape::Block { min, max } => [with(min, 1), with(max, surface)],
        });
        let surfaces = scene.surfaces.get()?.into_iter().flat_map(|surface| match surface {
            Surface::Matte(color) => [with(color, 0), Vec4::ZERO],
            Surface::Metal { tint, roughness } => [with(tint, 1), Vec4::splat(roughness)],
            Surface::Glass { index } => [with(Vec3::ONE, 2), Vec4::splat(index)],
            Surface::Lamp(light) => [with(light, 3), Vec4::ZERO],
        });
        let (device, Mat4 { x_axis, y_axis, z_axis, w_axis }) = (self.gpu.device(), camera);
        let size = (UVec2::from(self.target.extent()).as_vec2(), Vec2::ZERO).into();
        let buffers = [
            by_hand::buffer(device, Usage::UNIFORM, &[x_axis, y_axis, z_axis, w_axis, size]),
            by_hand::buffer(device, Usage::STORAGE, &Vec::from_iter(tree)),
            by_hand::buffer(device, Usage::STORAGE, &Vec::from_iter(objects)),
            by_hand::buffer(device, Usage::STORAGE, &Vec::from_iter(surfaces)),
        ];
        let (wgsl, state) = (include_str!("path_tracer.wgsl"), RenderState::new(FORMAT));
        let resources = buffers.each_ref().map(|buffer| buffer.as_entire_binding());
        let draw = by_hand::draw(device, wgsl, &resources, &state, None, [3, 1]);
        self.compare(
            "path tracer",
            &mut |encoder| self.gpu.fill(encoder, &self.target, &picture),
            &mut |encoder| self.raw_pass(encoder, &draw),
        )
    }

    /// Time stands still, so that each frame is the same work.
    fn particles(&self) -> Result<()> {
        let (gpu, device, count) = (&self.gpu, self.gpu.device(), particles::COUNT as u32);
        let ours = Buffer::zeroed(particles::COUNT);
        let mut scene = particles::scene(gpu, ours.clone())?;
        let mut frame = |encoder: &mut CommandEncoder| scene(Frame::new(gpu, encoder, &self.target, SECONDS));
        self.time(&mut frame)?;

        let copy = Vec::from_iter(ours.read(gpu)?.iter().map(|it| it.position.extend(it.speed)));
        let theirs = by_hand::buffer(device, Usage::STORAGE | Usage::VERTEX, &copy);
        let size = SIZE.as_vec2();
        let view = particles::camera(size.x / size.y, SECONDS);
        let rest = Vec4::from((size.recip(), 0.15 * size.y * size.y / count as f32, 0.0));
        let uniforms = by_hand::buffer(
            device,
            Usage::UNIFORM,
            &[view.x_axis, view.y_axis, view.z_axis, view.w_axis, rest],
        );
        let (wgsl, resources) =
            (include_str!("particles.wgsl"), [&uniforms, &theirs].map(|it| it.as_entire_binding()));
        let dispatch = by_hand::dispatch(device, wgsl, &resources, count.div_ceil(64));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4];
        let layout = wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        };
        let vertices = Some((theirs.clone(), layout));
        let draw = by_hand::draw(device, wgsl, &resources[..1], &particles::glow(), vertices, [4, count]);
        self.compare("particles, a frame", &mut frame, &mut |encoder| {
            dispatch(encoder);
            self.raw_pass(encoder, &draw)
        })?;

        let advance = particles::advance(gpu, &ours, &Uniform::new(0.0))?;
        self.compare(
            "particles, compute",
            &mut |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                gpu.record_compute(&mut pass).pipeline(&advance).dispatch_invocations(count, 1, 1)
            },
            &mut |encoder| {
                dispatch(encoder);
                Ok(())
            },
        )
    }
}

fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    let adapter = gpu.device().adapter_info();
    println!("{} ({}), medians", adapter.name, adapter.driver_info);
    println!("{:<20}{:>12}{:>12}{:>8}{:>8}", "", "ours", "by hand", "ratio", "pairs");
    let cases: [(&str, Case, UVec2); 6] = [
        ("pbr", Bench::pbr, SIZE),
        ("material", Bench::material, SIZE),
        ("raymarch", Bench::raymarch, SIZE),
        // Its pixels cost so much more that a full frame would leave few pairs.
        ("path_tracer", Bench::path_tracer, SIZE / 4),
        ("particles", Bench::particles, SIZE),
        ("lights", Bench::first_frames, UVec2::splat(4)),
    ];
    // Cargo passes `--bench`.
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_chosen = |name| chosen.as_deref().is_none_or(|chosen| chosen == name);
    assert!(cases.iter().any(|case| is_chosen(case.0)), "choose one of {:?}", cases.map(|case| case.0));
    cases
        .iter()
        .filter(|case| is_chosen(case.0))
        .try_for_each(|(_, run, size)| run(&Bench::new(&gpu, *size)?))
}
