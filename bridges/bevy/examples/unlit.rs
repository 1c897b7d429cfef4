//! A shader as an unlit material.
//!
//! `cargo run --example unlit` opens a window. With `-- OUT.png` it saves a frame.

mod support;

use bevy::prelude::*;
use tsl_bevy::prelude::*;

#[derive(Resource, Default)]
struct Clock(Uniform<f32>);

fn main() -> AppExit {
    App::new()
        .add_plugins((support::default_plugins(), TslPlugin))
        .init_resource::<Clock>()
        .add_systems(Startup, setup)
        .add_systems(Update, |time: Res<Time>, clock: Res<Clock>| clock.0.set(time.elapsed_secs()))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, clock: Res<Clock>) -> Result {
    let (time, ember) = (&clock.0, Color::srgb(1.0, 0.45, 0.1).to_tsl());
    let lava = TslMaterial::unlit(&shader!(|at: Surface| {
        let veins = 1.0 - abs(mx_noise_float(3.0 * at.local.xyz + 0.3 * time));
        ember * pow(veins, 12.0)
    }))?;
    commands.spawn((Mesh3d(assets.add(Sphere::new(1.0).into())), MeshMaterial3d(assets.add(lava))));
    commands.spawn(support::camera(3.0 * Vec3::Z));
    Ok(())
}
