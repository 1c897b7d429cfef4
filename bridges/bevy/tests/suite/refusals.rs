//! What Bevy cannot honour is an error that names it.

use bevy::material::OpaqueRendererMethod;
use bevy::prelude::*;
use tsl_bevy::TslMaterialBuilder;
use tsl_bevy::prelude::*;

use crate::stage::*;

#[track_caller]
fn assert_refused(material: TslMaterialBuilder, words: &str) {
    let error = material.build().unwrap_err();
    assert!(error.message().contains(words), "{error}");
    assert_eq!((error.kind(), error.location().unwrap().file()), (tsl::ErrorKind::Material, file!()));
}

fn wet() -> Patch {
    Patch::new("wet").roughness(shader!(|_: f32, _: Surface| 0.1))
}

#[test]
fn slots() {
    assert_refused(
        StandardMaterial { unlit: true, ..default() }.patch(wet()),
        "\"wet\" uses the slot `roughness`, which an unlit",
    );
    let deferred = StandardMaterial { opaque_render_method: OpaqueRendererMethod::Deferred, ..default() };
    let dim = Patch::new("dim").output(shader!(|color: Vec4, _: Surface| 0.5 * color));
    assert_refused(deferred.patch(dim), "\"dim\" uses the slot `output`, which a deferred");
    assert_refused(orange().patch(wet().after("dry")), "must run after \"dry\", which the material lacks");

    let sunk = Patch::new("sunk").color(shader!(|color: Vec4, _: Surface| {
        set_frag_depth(0.5);
        color
    }));
    assert_refused(orange().patch(sunk), "cannot set `frag_depth`");
}

#[test]
fn attributes() {
    let lift = |height: &Attribute<f32>| {
        orange().patch(Patch::new("lift").displace(shader!(|p: Position<Local>, _: Vertex| p.setY(height))))
    };
    let height = Attribute::per_vertex();
    assert_refused(lift(&height), "the attribute `height` has no source");
    assert_refused(
        lift(&height).attribute(&height, Mesh::ATTRIBUTE_JOINT_INDEX),
        "is a `f32`, and cannot come from \"Vertex_JointIndex\"",
    );
    assert_refused(lift(&Attribute::per_instance()), "the attribute `height` is per instance");
}

#[test]
fn a_base_that_loses_a_slot_later() {
    on_stage(|stage| {
        let mut material = orange().patch(wet()).build()?;
        material.base.unlit = true;
        stage.front_camera();
        stage.wall(material);
        stage.settled().assert_at(0.5, 0.5, [0.0; 3]);
        assert_eq!(
            stage.errors(),
            ["the patch \"wet\" uses the slot `roughness`, which an unlit `StandardMaterial` lacks"]
        );
        Ok(())
    });
}

#[test]
fn a_mesh_without_what_a_patch_reads_is_not_drawn() {
    on_stage(|stage| {
        stage.front_camera();
        stage.wall(TslMaterial::unlit(&shader!(|at: Surface| vec4(at.uv1, 1.0, 1.0)))?);
        stage.settled().assert_at(0.5, 0.5, [0.0; 3]);
        Ok(())
    });
}
