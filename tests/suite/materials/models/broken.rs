//! No file may panic, hang or take memory that it does not have the bytes for.

use super::animation::{animate, skinned};
use super::looks::textured;
use super::*;

/// Has some of all that the reader follows.
fn busy() -> File {
    let mut file = skinned();
    let (indices, values) = (file.view(&[2]), file.view(&[0; 12]));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8, "byteOffset": 0}, "values": {"bufferView": values}});
    let offsets =
        file.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": 4, "sparse": sparse}));
    file.primitive()["targets"] = json!([{"POSITION": offsets, "NORMAL": 1}]);
    file.primitive()["mode"] = json!(4);
    (file.json["bufferViews"][0]["byteStride"], file.json["accessors"][0]["byteOffset"]) =
        (json!(12), json!(0));
    animate(&mut file, 0, "weights", "CUBICSPLINE", &[0.5; 6]);
    animate(&mut file, 2, "rotation", "LINEAR", &[0.5; 8]);
    file.texture(1, &[[9; 4]]);
    file.json["textures"][0]["sampler"] =
        file.push("samplers", json!({"minFilter": 9729, "wrapS": 10497})).into();
    let moved = json!({"KHR_texture_transform": {"scale": [1, 2], "texCoord": 0}});
    file.json["materials"][0]["pbrMetallicRoughness"] =
        json!({"baseColorTexture": {"index": 0, "extensions": moved}});
    file.json["nodes"][0]["weights"] = json!([0.5]);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0, "TRANSLATION": 1}}});
    file.json["nodes"][2] = json!({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}, "matrix": Mat4::IDENTITY.to_cols_array()});
    file.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
    file.with(
        "/extensions",
        json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {"outerConeAngle": 1}}]}}),
    )
}

/// Whether it could be read.
fn exercise(bytes: &[u8]) -> bool {
    let read = Gltf::decode(bytes)
        .inspect_err(|error| assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}"));
    let Ok(model) = read else { return false };
    for animation in 0..model.animations().len() {
        _ = model.at(animation, 1.5).map(|moment| moment.cameras(1.0));
    }
    true
}

#[test]
fn each_fault_is_named_with_its_place() {
    let primitive = |key: &str| format!("/meshes/0/primitives/0/{key}");
    let file = busy();
    for (pointer, value, words) in [
        (
            &*primitive("attributes/POSITION"),
            json!(99),
            &["mesh 0, primitive 0: POSITION", "no accessor 99"][..],
        ),
        ("/accessors/0/count", json!(0), &["accessor 0", "count is 0"]),
        ("/accessors/0/type", json!("VEC2"), &["POSITION", "is VEC2", "be VEC3"]),
        (&primitive("indices"), json!(8), &["its indices", "F32", "unsigned"]),
        ("/buffers/0/uri", json!("a%ff.bin"), &["buffer 0", "a%ff.bin", "UTF-8"]),
        ("/images/0/uri", json!("%ff"), &["image 0", "UTF-8"]),
        ("/images/0/uri", json!("data:;base64,AAAA"), &["image 0", "decode"]),
        ("/images/0/uri", json!("data:;base64,?"), &["base64"]),
        ("/images/0/uri", json!("file:picture.png"), &["relative path"]),
        ("/images/0/uri", json!("C:\\pictures\\a.png"), &["relative path"]),
        ("/images/0/bufferView", Json::Null, &["image 0", "neither"]),
        ("/accessors/1/count", json!(3), &["NORMAL", "3 elements for 4 positions"]),
        ("/accessors/0/count", json!(u64::MAX), &["accessor 0", "a view of 48"]),
        ("/accessors/0/count", json!(3), &["index 3", "3 vertices"]),
        ("/accessors/2/count", Json::Null, &["accessors[2]", "count"]),
        ("/accessors/7/count", json!(2), &["sparse", "element 2 of 2"]),
        ("/bufferViews/0/byteStride", json!(4), &["stride is 4"]),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), &["buffer view 0", "outside"]),
        ("/buffers/0/byteLength", json!(1 << 30), &["buffer 0", "1073741824 bytes"]),
        ("/nodes/2/children", json!([1]), &["own ancestor"]),
        ("/nodes/0/children", json!([2]), &["node 2 has two parents"]),
        ("/nodes/1/scale", json!([1e39, 1, 1]), &["node 1", "not finite"]),
        ("/nodes/0/weights", json!([1, 2]), &["2 weights for 1 morph targets"]),
        ("/scenes/0/nodes", json!([0, 0]), &["node 0 twice"]),
        ("/scene", json!("first"), &["`scene`", "string"]),
        ("/scene", json!(1), &["no scene 1"]),
        ("/skins/0/joints", json!([1]), &["uses joint 1", "skin 0 has 1"]),
        ("/skins/0/joints", json!([1, 2, 0]), &["joint 2 has no inverse"]),
        (&primitive("attributes/WEIGHTS_0"), Json::Null, &["both JOINTS_0 and WEIGHTS_0"]),
        (&primitive("mode"), json!(7), &["`mode`"]),
        ("/samplers/0/wrapS", json!(1), &["sampler 0", "`wrapS`"]),
        (
            "/animations/0/samplers/0/interpolation",
            json!("STEP"),
            &["animation 0, channel 0", "6 numbers for 2 keys"],
        ),
        ("/animations/1/samplers/0/input", json!(3), &["not in order"]),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), &["without the extension KHR_draco"]),
        ("/asset/version", json!("1.0"), &["glTF 1.0"]),
    ] {
        refused(file.with(pointer, value).read(), ErrorKind::Model, words);
    }
    refused(Gltf::decode(b""), ErrorKind::Model, &["not JSON"]);
    refused(Gltf::decode(b"[]"), ErrorKind::Model, &["not glTF"]);
    refused(Gltf::decode(b"glTF\x02\0\0\0\0\0\0\0"), ErrorKind::Model, &["cut short"]);
    refused(Gltf::decode("[".repeat(100_000).as_bytes()), ErrorKind::Model, &["not JSON"]);
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let viewless = File::square().with("/accessors/0/bufferView", Json::Null);
    for count in [1 << 24, u64::from(u32::MAX), u64::MAX] {
        refused(
            viewless.with("/accessors/0/count", json!(count)).read(),
            ErrorKind::Limit,
            &["accessor 0", "decodes to more"],
        );
    }
    let mut crowded = File::square();
    crowded.json["meshes"][0]["primitives"] = json!(vec![crowded.primitive().clone(); 400]);
    crowded.json["nodes"] = json!(vec![json!({"mesh": 0}); 2000]);
    crowded.json["scenes"][0]["nodes"] = json!(Vec::from_iter(0..2000));
    refused(crowded.read(), ErrorKind::Limit, &["decodes to more"]);
}

#[test]
fn nodes_may_be_nested_deeply() {
    let mut file = File::square();
    let nested = (1..=20_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    file.json["nodes"] = nested.chain([json!({"mesh": 0})]).collect();
    assert_eq!(file.bounds()[1], vec3(1.0, 1.0, 20_000.0));
}

fn pointers(value: &Json, here: &str, found: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, inner) in fields.chain(items) {
        found.push(format!("{here}/{key}"));
        pointers(inner, &format!("{here}/{key}"), found);
    }
}

/// `TSL_GLTF_MUTANTS=100000` tries more.
#[test]
fn no_mutant_panics() {
    let count = std::env::var("TSL_GLTF_MUTANTS").map_or(600, |count| count.parse().unwrap());
    let (mut random, files) = (fastrand::Rng::with_seed(14), [busy(), textured()]);
    let values = json!([
        null,
        0,
        1,
        2,
        3,
        4,
        5,
        8,
        -1,
        0.5,
        1e38,
        70_000,
        u32::MAX,
        u64::MAX,
        5120,
        5125,
        5126,
        "SCALAR",
        "VEC4",
        "MAT2",
        "MAT4",
        "STEP",
        "weights",
        "scale",
        "",
        true,
        [],
        [0],
        {},
    ]);
    assert!(files.iter().all(|file| exercise(&file.glb())));
    let mut read = 0;
    for round in 0..count {
        let mut file = files[usize::from(round % 8 == 1)].clone();
        for _ in 0..=random.usize(..2) {
            let mut all = Vec::new();
            pointers(&file.json, "", &mut all);
            match round % 3 {
                0 => {
                    let word = [f32::NAN, f32::INFINITY, -3e38, 0.0, f32::from_bits(random.u32(..))]
                        [random.usize(..5)];
                    let at = 4 * random.usize(..file.buffer.len() / 4);
                    file.buffer[at..at + 4].copy_from_slice(&word.to_le_bytes());
                }
                _ => {
                    file = file.with(
                        &random.choice(all).unwrap(),
                        random.choice(values.as_array().unwrap()).unwrap().clone(),
                    )
                }
            }
        }
        let mut bytes = file.glb();
        match round % 20 {
            0 => bytes.truncate(random.usize(..bytes.len())),
            1 => bytes[random.usize(..20)] = random.u8(..),
            _ => {}
        }
        read += usize::from(exercise(&bytes));
    }
    assert!(read > count / 8 && read < count * 7 / 8, "{read} of {count} were read");
}
