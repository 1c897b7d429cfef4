//! A frame of 1,000 patched objects, against the same with a hand-written `ExtendedMaterial`.
//!
//! Two apps draw in turns, and each frame ends when the GPU has finished. The pictures must agree.
//! The objects share one material, or as many as each number among the arguments says.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/stage.rs"]
mod stage;

use std::time::{Duration, Instant};

use bevy::asset::uuid_handle;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, PollType};
use bevy::render::renderer::RenderDevice;
use bevy::shader::ShaderRef;
use bevy::time::TimeUpdateStrategy;
use stage::{Stage, orange};
use tsl_bevy::prelude::*;

const OBJECTS: usize = 1000;
const FRAMES: usize = 60;
const TINT: Vec4 = vec4(0.2, 0.6, 1.0, 1.0);
const BY_HAND: Handle<Shader> = uuid_handle!("6d1c1f3e-52b7-4a0c-9d58-0c6e3f7a41b2");

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Wobble {
    #[uniform(100)]
    tint: Vec4,
}

impl MaterialExtension for Wobble {
    fn vertex_shader() -> ShaderRef {
        BY_HAND.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        BY_HAND.into()
    }

    fn fragment_shader() -> ShaderRef {
        BY_HAND.into()
    }
}

fn main() -> Result {
    // `cargo test --all-targets` runs a benchmark without this.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut ours = Stage::new(default(), false, ());
    let mut theirs =
        Stage::new(default(), false, MaterialPlugin::<ExtendedMaterial<StandardMaterial, Wobble>>::default());
    theirs
        .app
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&BY_HAND, Shader::from_wgsl(include_str!("by_hand.wgsl"), "by_hand.wgsl"))?;

    let time = Uniform::new(0.0_f32);
    let clock = time.clone();
    ours.app.add_systems(Update, move |now: Res<Time>| clock.set(now.elapsed_secs_wrapped()));
    let patched = || {
        let tint = Uniform::new(TINT.to_tsl());
        let wobble = shader!(|p: Position<Local>, _: Vertex| p.setX(p.x + 0.15 * sin(5.0 * p.y + time)));
        let fade = shader!(|color: Vec4, at: Surface| color * mix(Vec4::ONE, tint, at.uv.y));
        orange().patch(Patch::new("wobble").displace(wobble)).patch(Patch::new("fade").color(fade)).build()
    };

    println!("| Materials | Time | Patched | By hand | Ratio |\n|---|---|---|---|---|");
    let given = Vec::from_iter(std::env::args().filter_map(|argument| argument.parse::<usize>().ok()));
    for count in if given.is_empty() { vec![1] } else { given } {
        fill(&mut ours, (0..count).map(|_| patched()).collect::<tsl::Result<_>>()?);
        fill(&mut theirs, vec![ExtendedMaterial { base: orange(), extension: Wobble { tint: TINT } }; count]);
        let mut stages = [&mut ours, &mut theirs];
        for stage in &mut stages {
            stage.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
            stage.settled();
            stage.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
        }
        let frames = Vec::from_iter((0..FRAMES).map(|_| stages.each_mut().map(|stage| timed_frame(stage))));
        for (kind, name) in ["Elapsed", "Processor"].into_iter().enumerate() {
            let [patched, by_hand] = [0, 1].map(|side| median(frames.iter().map(|pair| pair[side][kind])));
            let ratio = median(frames.iter().map(|[ours, theirs]| ours[kind] / theirs[kind]));
            println!("| {count} | {name} | {patched:.1} ms | {by_hand:.1} ms | {ratio:.3} |");
        }

        let [patched, by_hand] = stages.each_mut().map(|stage| stage.next_frame());
        let lit = patched.0.iter().filter(|pixel| pixel[0] > 0).count();
        assert!(
            patched.differences(&by_hand) < lit / 100,
            "{} of {lit} pixels differ",
            patched.differences(&by_hand)
        );
        stages.into_iter().for_each(Stage::clear);
    }
    Ok(())
}

/// Balls of 192 triangles in a grid, under a sun with shadows.
fn fill<M: Material>(stage: &mut Stage, materials: Vec<M>) {
    let (mesh, materials) = (
        stage.add(Sphere::new(0.4).mesh().uv(12, 9)),
        Vec::from_iter(materials.into_iter().map(|material| stage.add(material))),
    );
    for (index, material) in materials.iter().cycle().take(OBJECTS).enumerate() {
        let place = vec3((index % 10) as f32, (index / 10 % 10) as f32, (index / 100) as f32) - 4.5;
        stage.spawn((
            Mesh3d(mesh.clone()),
            MeshMaterial3d(material.clone()),
            Transform::from_translation(place),
        ));
    }
    stage.spawn((
        Camera3d::default(),
        stage.view(),
        Transform::from_xyz(8.0, 9.0, 18.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    stage.spawn((
        DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 32.0, ..default() }.build(),
        Transform::from_xyz(1.0, 2.0, 1.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// Elapsed time and that of the processors, in milliseconds.
fn timed_frame(stage: &mut Stage) -> [f64; 2] {
    let (used, start) = (processor_time(), Instant::now());
    stage.app.update();
    stage.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    [start.elapsed().as_secs_f64() * 1e3, processor_time() - used]
}

/// Of all threads, those of a software GPU among them. Only Linux tells, and elsewhere it is NaN.
fn processor_time() -> f64 {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return f64::NAN };
    let nanoseconds = |thread: std::fs::DirEntry| -> Option<f64> {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse().ok()
    };
    threads.flatten().filter_map(nanoseconds).sum::<f64>() / 1e6
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
