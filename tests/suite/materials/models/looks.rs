//! Materials, textures and samplers.

use tsl_runtime::material::Model;

use super::*;

const CORE: &str = "/materials/0/pbrMetallicRoughness";

/// Its picture is red and green above blue and white.
pub fn textured() -> File {
    let mut file = File::square();
    let index = file.texture(2, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]);
    file.json["textures"][0]["sampler"] = file.push("samplers", json!({"magFilter": 9728})).into();
    file.with(CORE, json!({"baseColorTexture": {"index": index}}))
}

fn quarters(file: &File) -> [Vec3; 4] {
    let image = file.picture();
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| at(&image, x, y))
}

#[test]
fn an_image_needs_no_type_and_a_texture_no_source() {
    let file = textured();
    assert_eq!(quarters(&file), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE]);
    assert_eq!(quarters(&file.with("/images/0/mimeType", json!("image/jpeg"))), quarters(&file));

    let sourceless = file.with("/textures/0/source", Json::Null);
    sourceless.leaves_out(&["a `baseColorTexture` whose texture has no source, in material 0"]);
    assert_eq!(white_pixels(&sourceless.picture()), 256);
    file.with("/meshes/0/primitives/0/attributes/TEXCOORD_0", Json::Null).leaves_out(&["lacks TEXCOORD_0"]);
}

#[test]
fn a_texture_is_moved_wrapped_and_read_at_any_uv_set() {
    let transformed = |transform| {
        textured()
            .with(&format!("{CORE}/baseColorTexture/extensions"), json!({"KHR_texture_transform": transform}))
    };
    // As in the extension's own example, (u, v) becomes (v, 1 - u).
    let turned = transformed(json!({"rotation": PI / 2.0, "offset": [0, 1]}));
    assert_eq!(quarters(&turned), [Vec3::Z, Vec3::X, Vec3::ONE, Vec3::Y]);

    let outside = transformed(json!({"offset": [1, 0], "scale": [1, 0.5]}));
    for (wrap, expected) in [(10497, [Vec3::X, Vec3::Y]), (33071, [Vec3::Y; 2]), (33648, [Vec3::Y, Vec3::X])]
    {
        assert_eq!(quarters(&outside.with("/samplers/0/wrapS", json!(wrap)))[2..], expected);
    }

    let mut fifth = transformed(json!({"texCoord": 5}));
    fifth.primitive()["attributes"]["TEXCOORD_5"] =
        fifth.floats("VEC2", [[0.25, 0.75]; 4].as_flattened()).into();
    assert_eq!(quarters(&fifth), [Vec3::Z; 4]);
    fifth.leaves_out(&["the attribute TEXCOORD_0"]);
}

#[test]
fn the_min_filter_is_obeyed() {
    // Each pixel has four texels of a row, and its centre lies a quarter of a texel into the white one.
    let mut file = File::square();
    let index = file.texture(64, &[[0, 0, 0, 255], [0, 0, 0, 255], [255; 4], [0, 0, 0, 255]].repeat(16));
    file.json["textures"][0]["sampler"] = file.push("samplers", json!({})).into();
    let moved = json!({"KHR_texture_transform": {"offset": [0.25 / 64.0, 0]}});
    let file = file.with(CORE, json!({"baseColorTexture": {"index": index, "extensions": moved}}));
    for (filter, expected) in [
        (json!(9728), 1.0),
        (json!(9729), 0.75),
        (json!(9984), 0.25),
        (json!(9987), 0.25),
        (Json::Null, 0.25),
    ] {
        let found = at(&file.with("/samplers/0/minFilter", filter.clone()).picture(), 0.0, 0.0).x;
        assert!((found - expected).abs() < 0.01, "{filter}: {found}");
    }
}

#[test]
fn alpha_modes_sides_and_vertex_colours() {
    let mut file = File::square().with(CORE, json!({"baseColorFactor": [1, 0.5, 1, 0.5]}));
    let colors = file.accessor("VEC4", U16, [[65535_u16, 65535, 0, 32768]; 4].as_flattened());
    file.json["accessors"][colors]["normalized"] = json!(true);
    file.primitive()["attributes"]["COLOR_0"] = colors.into();
    let seen = |file: &File| at(&file.picture(), 0.0, 0.0);
    let (color, mask) = (vec3(1.0, 0.5, 0.0), file.with("/materials/0/alphaMode", json!("MASK")));
    close(seen(&file), color);
    close(seen(&file.with("/materials/0/alphaMode", json!("BLEND"))), 0.25 * color);
    close(seen(&mask), Vec3::ZERO);
    close(seen(&mask.with("/materials/0/alphaCutoff", json!(0.2))), color);

    let back = file.with("/nodes/0/rotation", json!([0, 1, 0, 0]));
    close(seen(&back), Vec3::ZERO);
    close(seen(&back.with("/materials/0/doubleSided", json!(true))), color);
    // Three components have an alpha of 1.
    close(seen(&mask.with("/meshes/0/primitives/0/attributes/COLOR_0", json!(1))), Vec3::Z);
}

#[test]
fn a_normal_map_uses_the_files_tangents_and_no_normals_mean_flat_faces() -> Result<()> {
    let mut file = File::square();
    let index = file.texture(1, &[[255, 255, 255, 255]]);
    let mut file =
        file.with("/materials/0", json!({"name": "bumpy", "normalTexture": {"index": index, "scale": 0.5}}));
    let normal = |file: &File| {
        let show = Patch::new("show").output(shader!(|_: Vec4, at: Surface| vec4(at.normal.to_vec3(), 1.0)));
        let model = file.read()?.with_materials(|material, name| {
            assert_eq!(name, Some("bumpy"));
            material.reconfigure().patch(show.clone()).build()
        });
        Ok(at(&draw(&facing(model?.rest()?.objects)), -0.5, 0.5))
    };
    close(normal(&file)?, vec3(0.5, 0.5, 1.0).normalize());
    file.primitive()["attributes"]["TANGENT"] =
        file.floats("VEC4", [[0.0, -1.0, 0.0, -1.0]; 4].as_flattened()).into();
    close(normal(&file)?, vec3(-0.5, -0.5, 1.0).normalize());

    // Only the other triangle leans.
    file.primitive()["attributes"]["POSITION"] =
        file.floats("VEC3", &[-1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0, -1.0, 0.0, 1.0, -1.0, 4.0]).into();
    let flat = file.with("/meshes/0/primitives/0/attributes/NORMAL", Json::Null);
    flat.leaves_out(&["the attribute TANGENT"]);
    close(normal(&flat)?, vec3(0.5, 0.5, 1.0).normalize());
    Ok(())
}

#[test]
fn lines_without_normals_show_their_colour_and_their_emissive_light() {
    let glowing =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}, "emissiveFactor": [0, 1, 0]});
    let mut file =
        File::square().with("/materials/0", glowing).with("/nodes/0/scale", json!([0.5625, 0.5625, 1]));
    *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": 1, "material": 0});
    close(file.picture().pixel(8, 3).truncate(), vec3(0.5, 1.0, 0.0));
}

#[test]
fn every_factor_and_map_reaches_its_setting() -> Result<()> {
    let mut file = File::square();
    let (texel, map) = ([200, 150, 100, 180], json!({"index": 0}));
    file.texture(1, &[texel]);
    file.json["materials"][0] = json!({
        "pbrMetallicRoughness": {"roughnessFactor": 0.7, "metallicFactor": 0.3, "metallicRoughnessTexture": map},
        "occlusionTexture": {"index": 0, "strength": 0.6}, "emissiveTexture": map, "emissiveFactor": [0.1, 0, 0.05],
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 2},
            "KHR_materials_ior": {"ior": 1.8},
            "KHR_materials_specular": {"specularFactor": 0.9, "specularTexture": map, "specularColorFactor": [1, 2, 3], "specularColorTexture": map},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.8, "clearcoatTexture": map, "clearcoatRoughnessFactor": 0.5, "clearcoatRoughnessTexture": map, "clearcoatNormalTexture": map},
            "KHR_materials_sheen": {"sheenColorFactor": [0.9, 0.2, 0.4], "sheenColorTexture": map, "sheenRoughnessFactor": 0.95, "sheenRoughnessTexture": map},
            "KHR_materials_transmission": {"transmissionFactor": 0.4, "transmissionTexture": map},
            "KHR_materials_volume": {"thicknessFactor": 2, "thicknessTexture": map, "attenuationDistance": 1.5, "attenuationColor": [0.2, 0.5, 0.9]},
        },
    });
    let data = Vec4::from(texel.map(f32::from)) / 255.0;
    let color = data.truncate().map(|value| ((value + 0.055) / 1.055).powf(2.4));
    let by_hand = Material::physical()
        .roughness(0.7 * data.y)
        .metalness(0.3 * data.z)
        .map(Map::Occlusion, &solid(Vec4::splat(0.4 + 0.6 * data.x)))
        .emissive(vec3(0.2, 0.0, 0.1) * color)
        .ior(1.8)
        .specular_intensity(0.9 * data.w)
        .specular_color(vec3(1.0, 2.0, 3.0) * color)
        .clearcoat(0.8 * data.x)
        .clearcoat_roughness(0.5 * data.y)
        .sheen(vec3(0.9, 0.2, 0.4) * color)
        .sheen_roughness(0.95 * data.w)
        .transmission(0.4 * data.x)
        .thickness(2.0 * data.y)
        .attenuation_distance(1.5)
        .attenuation_color(vec3(0.2, 0.5, 0.9));
    let [found, expected] =
        [file.leaves_out(&["clearcoatNormalTexture"]).rest()?.objects, vec![wall(by_hand)]].map(|objects| {
            let mut scene = facing(objects);
            scene.lights = vec![
                Light::ambient(Vec3::ONE),
                Light::directional(vec3(1.0, 0.0, 1.5), Vec3::ZERO, Vec3::splat(2.0)),
            ];
            scene.background = Vec4::ONE;
            at(&draw(&scene), 0.0, 0.0)
        });
    close(found, expected);

    // What has no effect costs nothing.
    let idle = json!({"extensions": {"KHR_materials_transmission": {}, "KHR_materials_volume": {"thicknessTexture": map}}});
    assert_eq!(file.with("/materials/0", idle).read()?.rest()?.objects[0].material.model(), Model::Standard);
    Ok(())
}
