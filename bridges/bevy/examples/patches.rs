//! Patches on Bevy's `StandardMaterial`: a ball that dissolves, one that ripples, and a ring that twists.
//! Bevy's shadows follow each.
//!
//! `cargo run --example patches` opens a window. With `-- OUT.png` it saves a frame.

mod support;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use tsl_bevy::prelude::*;
use tsl_bevy::tsl::material::patches::Dissolve;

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
    let time = &clock.0;
    let ripple = Patch::new("ripple").displace(shader!(|p: Position<Local>, at: Vertex| {
        p + at.normal * (0.07 * sin(14.0 * p.y - 3.0 * time))
    }));
    let twist = Patch::new("twist").displace(shader!(|p: Position<Local>, _: Vertex| {
        Position::<Local>::new(Quat::from_rotation_x(1.5 * p.x + time) * p.xyz)
    }));
    let bands = Patch::new("bands").color(shader!(|color: Vec4, at: Surface| {
        mix(color, Vec4::ONE, smoothstep(0.2, 0.4, sin(100.0 * at.uv.y)))
    }));

    let paint = |color| StandardMaterial { base_color: color, perceptual_roughness: 0.35, ..default() };
    let shell =
        StandardMaterial { double_sided: true, cull_mode: None, ..paint(Color::srgb(0.25, 0.27, 0.3)) };
    let ball = Sphere::new(0.85).mesh().uv(96, 96);
    let ring = Torus::new(0.5, 0.95).mesh().major_resolution(128).build();
    for (x, mesh, material) in [
        (-2.2, ball.clone(), shell.patch(Dissolve::default().patch())),
        (0.0, ball, paint(Color::srgb(0.1, 0.5, 0.8)).patch(ripple)),
        (2.2, ring, paint(Color::srgb(0.85, 0.15, 0.1)).patch(twist).patch(bands)),
    ] {
        let material = MeshMaterial3d(assets.add(material.build()?));
        commands.spawn((
            Mesh3d(assets.add(mesh)),
            material,
            Transform::from_xyz(x, 0.3, 0.0),
            NoFrustumCulling,
        ));
    }

    commands.spawn((
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(20.0)).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from_color(Color::srgb(0.75, 0.72, 0.66)))),
        Transform::from_xyz(0.0, -0.8, 0.0),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-2.0, 3.0, 0.6).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn(support::camera(vec3(0.0, 3.0, 4.6)));
    Ok(())
}
