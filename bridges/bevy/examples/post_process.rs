//! Two passes over what the camera draws: colour fringes, then a vignette.
//!
//! `cargo run --example post_process` opens a window. With `-- OUT.png` it saves a frame.

mod support;

use bevy::prelude::*;
use tsl_bevy::prelude::*;

fn main() -> AppExit {
    App::new().add_plugins((support::default_plugins(), TslPlugin)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let effects = PostProcess::new(|frame| {
        shader!(|uv: Vec2| {
            let apart = 0.03 * (uv - 0.5);
            vec4(frame.sample(uv + apart).r, frame.sample(uv).g, frame.sample(uv - apart).b, 1.0)
        })
    })?
    .then(|frame| {
        shader!(|uv: Vec2| vec4(frame.sample(uv).rgb * smoothstep(0.7, 0.2, length(uv - 0.5)), 1.0))
    })?;
    commands.spawn((support::camera(vec3(2.0, 3.0, 4.0)), effects));

    let (cube, white) =
        (assets.add(Cuboid::from_length(0.6).into()), assets.add(StandardMaterial::default()));
    for index in 0..81 {
        let place = Transform::from_xyz((index % 9 - 4) as f32, 0.0, (index / 9 - 5) as f32);
        commands.spawn((Mesh3d(cube.clone()), MeshMaterial3d(white.clone()), place));
    }
    commands.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(-1.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    Ok(())
}
