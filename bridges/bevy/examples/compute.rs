//! Conway's Game of Life as a compute job, and a material that shows its buffer.
//!
//! `cargo run --example compute` opens a window. With `-- OUT.png` it saves a frame.

mod support;

use bevy::prelude::*;
use tsl_bevy::prelude::*;

const SIDE: u32 = 96;

#[derive(Resource)]
struct Cells {
    last: Buffer<u32>,
    next: Buffer<u32>,
}

fn main() -> AppExit {
    let seed = Vec::from_iter((0..SIDE * SIDE).map(|index| u32::from(index.pow(2) % 1021 < 400)));
    App::new()
        .add_plugins((support::default_plugins(), TslPlugin))
        .insert_resource(Cells { last: Buffer::new(&seed), next: Buffer::new(&seed) })
        .add_systems(Startup, setup)
        .add_systems(Update, |cells: Res<Cells>| cells.last.swap(&cells.next))
        .run()
}

shader! {
    fn index(cell: UVec2) -> u32 {
        cell.y % SIDE * SIDE + cell.x % SIDE
    }
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, cells: Res<Cells>) -> Result {
    let Cells { last, next } = &*cells;
    let live = shader!(|| {
        let cell = global_invocation_id.xy;
        let mut alive = 0;
        for around in 0..9_u32 {
            alive += last[index(cell + uvec2(around % 3, around / 3) + SIDE - 1)];
        }
        next[index(cell)] = if alive == 4 { last[index(cell)] } else { (alive == 3) as u32 };
    });
    commands.spawn(ComputeJob::new(&ComputeProgram::new(&live, [8, 8, 1]), [SIDE / 8, SIDE / 8, 1])?);

    let board = TslMaterial::unlit(&shader!(|at: Surface| {
        vec4(0.3, 0.9, 0.5, 1.0) * next[index((at.uv * SIDE as f32).as_uvec2())] as f32
    }))?;
    commands
        .spawn((Mesh3d(assets.add(Rectangle::from_length(2.0).into())), MeshMaterial3d(assets.add(board))));
    commands.spawn(support::camera(2.5 * Vec3::Z));
    Ok(())
}
