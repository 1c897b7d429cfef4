//! Skins, morph targets and keys.

use super::*;

/// The square's top hangs from node 2, and its bottom from that node's parent.
pub fn skinned() -> File {
    let mut file = File::square();
    file.primitive()["attributes"]["JOINTS_0"] =
        file.accessor("VEC4", U8, [[1_u8, 9, 0, 0], [1; 4], [0; 4], [0; 4]].as_flattened()).into();
    let weights = file.accessor("VEC4", U8, [[255_u8, 0, 0, 0]; 4].as_flattened());
    file.json["accessors"][weights]["normalized"] = json!(true);
    file.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    let inverses = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|matrix| matrix.to_cols_array());
    let inverses = file.floats("MAT4", inverses.as_flattened());
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverses}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0], "scale": [-1, 1, 1]},
        {"children": [2], "scale": [0.5, 1, 1]},
        {"name": "top"},
    ]);
    file.with("/scenes/0/nodes", json!([0, 1]))
}

/// Adds an animation with keys at 1 and at 3 seconds.
pub fn animate(file: &mut File, node: usize, path: &str, interpolation: &str, values: &[f32]) {
    let ty = match path {
        "rotation" => "VEC4",
        "weights" => "SCALAR",
        _ => "VEC3",
    };
    let (input, output) = (file.floats("SCALAR", &[1.0, 3.0]), file.floats(ty, values));
    file.push(
        "animations",
        json!({
            "name": path, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        }),
    );
}

#[test]
fn the_joints_alone_place_a_skinned_mesh() -> Result<()> {
    let mut file = skinned();
    assert_eq!(file.bounds(), [vec3(-0.5, -1.0, 0.0), vec3(0.5, 0.0, 0.0)]);
    assert_eq!((white_pixels(&file.picture()), at(&file.picture(), 0.4, -0.1)), (64, Vec3::ONE));
    assert_eq!(white_pixels(&file.with("/nodes/1/scale", json!([-0.5, 1, 1])).picture()), 64);

    animate(&mut file, 2, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let halfway = file.leaves_out(&[]).placed(Mat4::from_scale(vec3(0.5, 1.0, 1.0))).at(0, 2.0)?;
    assert_eq!(halfway.bounds, Some([vec3(-0.25, -1.0, 0.0), vec3(0.25, 0.5, 0.0)]));
    assert_eq!(white_pixels(&draw(&facing(halfway.objects))), 4 * 12);
    Ok(())
}

#[test]
fn a_vertex_keeps_its_four_strongest_joints() {
    let mut file = skinned();
    for (set, joints, weights) in
        [(0, [0_u16; 4], [0.25, 0.125, 0.0625, 0.125]), (1, [1; 4], [0.5, 0.0, 0.0, 0.0])]
    {
        file.primitive()["attributes"][format!("JOINTS_{set}")] =
            file.accessor("VEC4", U16, [joints; 4].as_flattened()).into();
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] =
            file.floats("VEC4", [weights; 4].as_flattened()).into();
    }
    file.leaves_out(&["four strongest"]);
    // Half of each vertex's weight takes it down by 1.
    assert_eq!((white_pixels(&file.picture()), at(&file.picture(), 0.0, 0.6)), (8 * 12, Vec3::ZERO));
}

#[test]
fn weights_come_from_the_mesh_the_node_or_an_animation() -> Result<()> {
    let mut file = File::square();
    let [right, up] =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|offset| file.floats("VEC3", [offset; 4].as_flattened()));
    file.primitive()["targets"] = json!([{"POSITION": right}, {"POSITION": up}]);
    assert_eq!(white_pixels(&file.picture()), 256);
    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    assert_eq!(white_pixels(&file.picture()), 12 * 16);
    file.json["nodes"][0]["weights"] = json!([0, -1]);
    assert_eq!((white_pixels(&file.picture()), file.bounds()[0]), (16 * 8, vec3(-1.0, -2.0, 0.0)));

    animate(&mut file, 0, "weights", "LINEAR", &[0.0, 0.0, 2.0, 1.0]);
    assert_eq!(white_pixels(&draw(&facing(file.read()?.at(0, 2.0)?.objects))), 8 * 12);
    Ok(())
}

#[test]
fn keys_are_interpolated_in_three_ways() -> Result<()> {
    let mut file = skinned().with("/nodes/1/scale", Json::Null);
    let (from, to) = (vec3(1.0, 0.0, 0.0), vec3(5.0, 2.0, 0.0));
    let (leaving, arriving, unused) = (vec3(0.0, 3.0, 1.0), vec3(-2.0, 0.0, 1.0), Vec3::splat(99.0));
    let numbers = |keys: &[Vec3]| Vec::from_iter(keys.iter().flat_map(Vec3::to_array));
    animate(&mut file, 2, "translation", "STEP", &numbers(&[from, to]));
    animate(&mut file, 2, "translation", "LINEAR", &numbers(&[from, to]));
    animate(
        &mut file,
        2,
        "translation",
        "CUBICSPLINE",
        &numbers(&[unused, from, leaving, arriving, to, unused]),
    );
    // The far quaternion of a quarter turn, so that the short way is not the plain one.
    let quarter = (-Quat::from_rotation_z(PI / 2.0)).to_array();
    animate(&mut file, 2, "rotation", "LINEAR", [[0.0, 0.0, 0.0, 1.0], quarter].as_flattened());
    animate(&mut file, 2, "scale", "LINEAR", &numbers(&[Vec3::ONE, Vec3::splat(5.0)]));
    animate(
        &mut file,
        2,
        "rotation",
        "CUBICSPLINE",
        [[0.0; 4], Vec4::W.into(), [0.0; 4], [0.0; 4], Vec4::Z.into(), [0.0; 4]].as_flattened(),
    );
    let model = file.read()?;
    let place = |playing: &[(usize, f32)], point| {
        model.at_each(playing).unwrap().node("top").unwrap().transform_point3(point)
    };

    // The specification's polynomial, a quarter of the way through two seconds.
    let t = 0.25_f32;
    let spline = (2.0 * t.powi(3) - 3.0 * t * t + 1.0) * from
        + 2.0 * (t.powi(3) - 2.0 * t * t + t) * leaving
        + (-2.0 * t.powi(3) + 3.0 * t * t) * to
        + 2.0 * (t.powi(3) - t * t) * arriving;
    for (animation, between) in [from, vec3(2.0, 0.5, 0.0), spline].into_iter().enumerate() {
        for (seconds, expected) in [(-9.0, from), (1.0, from), (1.5, between), (3.0, to), (f32::INFINITY, to)]
        {
            close(place(&[(animation, seconds)], Vec3::ZERO), expected);
        }
    }
    let turned = Vec2::from_angle(PI / 8.0).extend(0.0);
    close(place(&[(model.animation("rotation")?, 1.5)], Vec3::X), turned);
    close(place(&[(0, 3.0), (3, 1.5), (4, 1.5), (1, 1.0)], Vec3::X), from + 2.0 * turned);
    close(place(&[(5, 2.0)], Vec3::X), Vec3::Y);

    assert_eq!((model.animations()[0].duration(), model.animations()[0].looped(-1.0)), (3.0, 2.0));
    refused(model.animation("run"), ErrorKind::Usage, &["\"run\"", "\"scale\""]);
    refused(model.at(6, 0.0), ErrorKind::Usage, &["no animation 6"]);
    refused(model.at(0, f32::NAN), ErrorKind::Usage, &["NaN"]);
    Ok(())
}
