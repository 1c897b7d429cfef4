//! Ink in water, after Jos Stam's "Stable Fluids" (1999), on a staggered grid that wraps around.
//!
//! `cargo run --release --example fluid`, or with `-- OUT.png` to save a frame.

use std::f32::consts::TAU;

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{Frame, Viewer};

const STEPS_PER_SECOND: f32 = 60.0;

shader! {
    #[derive(Default)]
    pub struct Cell {
        /// In cells per step: x through the left side, and y through the top.
        pub flow: Vec2,
        pub ink: Vec3,
    }

    impl Cell {
        fn lerp(self, other: Self, t: f32) -> Self {
            Self { flow: self.flow.lerp(other.flow, t), ink: self.ink.lerp(other.ink, t) }
        }

        /// Adds what a nozzle at `offset` from here gives.
        fn stir(&mut self, offset: Vec2, push: Vec2, ink: Vec3) {
            let share = 0.3 * exp(-offset.length_squared());
            *self = self.lerp(Cell { flow: push, ink }, share);
        }
    }

    struct Grid { size: IVec2 }

    impl Grid {
        fn index(self, cell: IVec2) -> i32 {
            let wrapped = (cell % self.size + self.size) % self.size;
            wrapped.y * self.size.x + wrapped.x
        }

        fn sample(self, cells: &Buffer<Cell>, at: Vec2) -> Cell {
            let (corner, t) = (at.floor().as_ivec2(), at.fract());
            let row = |y: i32| cells[self.index(corner + ivec2(0, y))].lerp(cells[self.index(corner + ivec2(1, y))], t.x);
            row(0).lerp(row(1), t.y)
        }
    }
}

pub struct Fluid {
    grid: Grid,
    pub cells: Buffer<Cell>,
    carried: Buffer<Cell>,
    pressure: Buffer<f32>,
    parity: Uniform<i32>,
    seconds: Uniform<f32>,
}

impl Fluid {
    /// Both sides must be even.
    pub fn new(size: IVec2) -> Self {
        let count = size.element_product() as usize;
        Self {
            grid: Grid { size },
            cells: Buffer::new(&vec![Cell::default(); count]),
            carried: Buffer::new(&vec![Cell::default(); count]),
            pressure: Buffer::new(&vec![0.0; count]),
            parity: Uniform::default(),
            seconds: Uniform::default(),
        }
    }

    /// The passes of a step: carry everything along the flow, find the pressure, and push back by it.
    fn passes(&self) -> [Shader<fn(IVec2)>; 3] {
        let Self { grid, cells, carried, pressure, .. } = self;
        let inks = [vec3(2.0, 0.25, 0.05), vec3(0.05, 0.7, 2.0), vec3(1.2, 0.1, 1.0)];
        let carry = shader!(|at: IVec2| {
            let here = at as Vec2;
            let mut cell = grid.sample(cells, here - cells[grid.index(at)].flow);
            cell.ink *= 0.994;
            for (n, ink) in inks.iter().enumerate() {
                let (angle, size) = (TAU * n as f32 / 3.0 + 0.3 * self.seconds, grid.size as Vec2);
                let outward = vec2(cos(angle), sin(angle));
                let push = size.y / 50.0 * (0.5 * sin(3.0 * self.seconds + angle) * outward.perp() - outward);
                cell.stir(((here - size / 2) / size.y - 0.4 * outward) * 40.0, push, ink);
            }
            carried[grid.index(at)] = cell;
        });
        // Red-black Gauss-Seidel: each half of the checkerboard reads only the other.
        let relax = shader!(|at: IVec2| {
            if (at.x + at.y) % 2 != self.parity {
                return;
            }
            let mut sum = 0.0;
            for (axis, step) in [IVec2::X, IVec2::Y].iter().enumerate() {
                sum += pressure[grid.index(at + step)] + pressure[grid.index(at - step)];
                sum -= carried[grid.index(at + step)].flow[axis] - carried[grid.index(at)].flow[axis];
            }
            pressure[grid.index(at)] = mix(pressure[grid.index(at)], sum / 4, 1.7);
        });
        let project = shader!(|at: IVec2| {
            let here = grid.index(at);
            let before = vec2(pressure[grid.index(at - IVec2::X)], pressure[grid.index(at - IVec2::Y)]);
            cells[here] = Cell { flow: carried[here].flow - (pressure[here] - before), ..carried[here] };
        });
        [carry, relax, project]
    }

    /// Gives a function that records the step at a time, with this many sweeps for the pressure.
    pub fn stepper(
        &self,
        gpu: &Gpu,
        sweeps: i32,
    ) -> Result<impl Fn(&mut tsl_runtime::wgpu::CommandEncoder, f32) -> Result<()> + use<>> {
        let [carry, relax, project] = self.passes().map(|pass| {
            let each_cell = shader!(|| {
                let at = global_invocation_id.xy as IVec2;
                if all(at < self.grid.size) {
                    pass(at);
                }
            });
            gpu.compute_pipeline(&ComputeProgram::new(&each_cell, [8, 8, 1]))
        });
        let (carry, relax, project) = (carry?, relax?, project?);
        let (gpu, size, parity, seconds) =
            (gpu.clone(), self.grid.size.as_uvec2(), self.parity.clone(), self.seconds.clone());
        Ok(move |encoder: &mut tsl_runtime::wgpu::CommandEncoder, now: f32| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let mut recorder = gpu.record_compute(&mut pass);
            recorder.pipeline(&carry).with(&seconds, now).dispatch_invocations(size.x, size.y, 1)?;
            for half in 0..2 * sweeps {
                recorder.pipeline(&relax).with(&parity, half % 2).dispatch_invocations(size.x, size.y, 1)?;
            }
            recorder.pipeline(&project).dispatch_invocations(size.x, size.y, 1)
        })
    }
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let fluid = Fluid::new(ivec2(256, 160));
    let step = fluid.stepper(gpu, 6)?;
    let picture = shader!(|uv: Vec2| {
        let ink = fluid.grid.sample(fluid.cells, uv * fluid.grid.size as Vec2 - 0.5).ink;
        vec4(1.0 - exp(-1.5 * ink.powi(2)), 1.0)
    });
    let mut steps = 0.0;
    Ok(move |Frame { gpu, encoder, target, seconds, .. }: Frame<'_>| {
        // The first frame catches up with the clock. Later, a slow device gets slow motion.
        let due = if steps == 0.0 {
            seconds * STEPS_PER_SECOND
        } else {
            (seconds * STEPS_PER_SECOND).min(steps + 2.0)
        };
        while steps < due {
            step(encoder, steps / STEPS_PER_SECOND)?;
            steps += 1.0;
        }
        gpu.fill(encoder, target, &picture)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
