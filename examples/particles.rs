//! A million particles on Thomas's strange attractor. A compute pass moves them, an instanced draw
//! shows them, and they never leave the GPU.
//!
//! `cargo run --example particles`, or `cargo run --example particles -- OUT.png` to save a frame.

use tsl_runtime::Result;
use tsl_runtime::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{self, Frame, Viewer};
use tsl_runtime::wgpu::{BlendComponent, BlendFactor, BlendState, PrimitiveTopology};

pub const COUNT: usize = 1_000_000;

shader! {
    pub struct Particle { pub position: Vec3, pub speed: f32 }

    impl Particle {
        /// Spreads particles evenly over a cube, by Roberts's R3 sequence.
        fn nth(index: u32) -> Particle {
            let unit = (uvec3(0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7) * index) as Vec3 / 4_294_967_296.0;
            Particle { position: unit * 8.0 - 4.0, speed: 0.0 }
        }

        fn advance(&mut self, time: f32) {
            // This damping stays chaotic at steps up to 1/30. Values near it gather all into one loop.
            let velocity = sin(self.position.yzx) - 0.185 * self.position;
            self.position += velocity * time;
            self.speed = length(velocity);
        }
    }
}

/// A pipeline that replaces each particle by what `next` gives for its index.
fn for_each(
    gpu: &Gpu,
    particles: &Buffer<Particle>,
    next: Shader<fn(u32) -> Particle>,
) -> Result<ComputePipeline> {
    let each = shader!(|| {
        let index = global_invocation_id.x;
        if index < particles.len() {
            particles[index] = next(index);
        }
    });
    gpu.compute_pipeline(&ComputeProgram::new(&each, [64, 1, 1]))
}

/// A pipeline that moves each particle by one step of time.
pub fn advance(gpu: &Gpu, particles: &Buffer<Particle>, step: &Uniform<f32>) -> Result<ComputePipeline> {
    let next = shader!(|index: u32| {
        let mut particle = particles[index];
        particle.advance(step);
        particle
    });
    for_each(gpu, particles, next)
}

/// Squares whose light adds up.
pub fn glow() -> RenderState {
    let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    RenderState::new(viewer::FORMAT)
        .blend(BlendState { color: add, alpha: add })
        .topology(PrimitiveTopology::TriangleStrip)
}

/// From the world to clip space, circling the attractor.
pub fn camera(aspect: f32, seconds: f32) -> Mat4 {
    let eye = Quat::from_rotation_y(0.15 * seconds) * vec3(8.0, 8.5, 10.0);
    perspective(0.62, aspect, 1.0, 40.0) * look_at_mat4(eye, Vec3::ZERO, Vec3::Y)
}

pub fn scene(gpu: &Gpu, particles: Buffer<Particle>) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let (step, view) = (Uniform::new(0.0_f32), Uniform::new(Mat4::IDENTITY));
    let scatter = shader!(|index: u32| {
        let mut particle = Particle::nth(index);
        for _ in 0..100 {
            particle.advance(0.15);
        }
        particle
    });
    let mut scatter = Some(for_each(gpu, &particles, scatter)?);
    let advance = advance(gpu, &particles, &step)?;

    // Each particle is a square of one pixel. Together they give the same light at any count and size.
    let count = particles.len() as u32;
    let vertex = shader!(|particle: Particle| {
        let corner = uvec2(vertex_index & 1, vertex_index >> 1) as Vec2 * 2.0 - 1.0;
        let mut position = view * vec4(particle.position, 1.0);
        position.xy += corner / screen_size * position.w;
        let hue = mix(vec3(0.05, 0.25, 1.0), vec3(1.0, 0.3, 0.06), particle.speed.smoothstep(0.4, 1.3));
        (position, hue * (0.15 * screen_size.y * screen_size.y / count as f32))
    });
    let program = RenderProgram::new(&vertex, &shader!(|light: Vec3| vec4(light, 0.0))).per_instance(0);
    let draw = gpu.render_pipeline(&program, &glow())?;

    let mut last = 0.0;
    Ok(move |frame: Frame<'_>| {
        step.set((frame.seconds - std::mem::replace(&mut last, frame.seconds)).clamp(0.0, 1.0 / 30.0));
        view.set(camera(frame.aspect(), frame.seconds));

        let Frame { gpu, encoder, target, .. } = frame;
        for pipeline in scatter.take().iter().chain([&advance]) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            gpu.record_compute(&mut pass).pipeline(pipeline).dispatch_invocations(count, 1, 1)?;
        }
        viewer::render_pass(gpu, encoder, Some(&target.view(gpu)?), None, |pass| {
            pass.pipeline(&draw).vertex_buffer(0, &particles).draw(0..4, 0..count)
        })
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(|gpu| scene(gpu, Buffer::zeroed(COUNT))).run()
}
