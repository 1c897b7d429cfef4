//! Passes over a camera's frame.

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use tsl_bevy::prelude::*;

use crate::stage::*;

#[test]
fn passes_run_in_order_and_follow_their_uniforms() {
    on_stage(|stage| {
        let gain = Uniform::new(0.5_f32);
        let effect = PostProcess::new(|frame| {
            shader!(|uv: Vec2| frame.sample(uv.flipT()) + vec4(0.0, 0.0, 32.0 / screen_size.x, 0.0))
        })?
        .then(|frame| shader!(|uv: Vec2| frame.sample(uv) * gain))?;
        let camera = stage.front_camera().insert(effect).id();
        stage.wall(TslMaterial::unlit(&shader!(|at: Surface| vec4(
            step(0.5, at.uv.x),
            step(0.5, at.uv.y),
            0.0,
            1.0
        )))?);
        stage.settled().assert_at(0.75, 0.25, [0.5, 0.5, 0.125]);
        gain.set(1.0);
        stage.next_frame().assert_at(0.25, 0.25, [0.0, 1.0, 0.25]);
        stage.app.world_mut().entity_mut(camera).remove::<PostProcess>();
        stage.next_frame().assert_at(0.25, 0.25, [0.0; 3]);
        Ok(())
    });
}

#[test]
fn a_pass_comes_before_or_after_tone_mapping_also_in_2d() {
    on_stage(|stage| {
        let effect = PostProcess::new(|_| shader!(|_: Vec2| vec4(3.0, 1.0, 0.0, 1.0)))?
            .then(|frame| shader!(|uv: Vec2| frame.sample(uv) + vec4(0.0, 0.25, 0.25, 0.0)))?
            .after_tone_mapping();
        stage.spawn((Camera2d, stage.view(), Hdr, effect)).insert(Tonemapping::Reinhard);
        // Reinhard's curve is x / (1 + x).
        stage.settled().assert_at(0.5, 0.5, [0.75, 0.75, 0.25]);
        Ok(())
    });
}
