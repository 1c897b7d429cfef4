//! Both preludes in one file.

use bevy::prelude::*;
use tsl_bevy::prelude::*;

shader! {
    const LIFT: Vec3 = vec3(0.0, 2.0, 0.0);

    struct Lamp { place: Position<World>, turn: Quat }

    enum Reach { Local, World, Vec3(Vec3) }

    fn lifted(p: Position<Local>, to_world: Transform<Local, World>, reach: Reach) -> Vec3 {
        match reach {
            Reach::Local => p.xyz + LIFT,
            Reach::World => (to_world * p).xyz + LIFT,
            Reach::Vec3(given) => given * Vec3::splat(2.0),
        }
    }
}

#[test]
fn a_name_is_bevys_outside_a_shader_and_ours_inside() -> Result {
    // Each of these would be ambiguous, or of the wrong glam.
    let _: fn(Local<Image>, &World, Handle<Shader>) = |_, _, _| {};
    let pose = Transform::from_translation(vec3(1.0, 0.0, 0.0)).with_rotation(Quat::IDENTITY);

    let lamp = Lamp { place: Vec3::Z.to_tsl().into(), turn: pose.rotation.to_tsl() };
    let to_world = pose.to_tsl();
    let place = shader!(|p: Vec3| {
        lamp.turn * lifted(Position::<Local>::new(p), Transform::<Local, World>::new(to_world), Reach::World)
            + lamp.place.xyz
    });
    assert_eq!(place.eval(Vec3::ONE.to_tsl())?.to_bevy(), vec3(2.0, 3.0, 2.0));
    Ok(())
}

#[test]
fn values_convert() {
    let matrix = Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    assert_eq!((matrix.to_tsl().y_axis.z, matrix.to_tsl().to_bevy()), (6.0, matrix));
    assert_eq!(ivec2(-1, 2).to_tsl(), tsl::IVec2::new(-1, 2));
    assert_eq!(bvec3(true, false, false).to_tsl(), tsl::BVec3::new(true, false, false));
    assert_eq!(Dir3::NEG_Y.to_tsl(), tsl::Vec3::NEG_Y);
    assert!(
        Color::srgba(0.5, 1.0, 0.0, 0.5).to_tsl().abs_diff_eq(tsl::Vec4::new(0.214, 1.0, 0.0, 0.5), 1e-3)
    );
}
