#[expect(dead_code, reason = "its `main`")]
#[path = "../../../../examples/scene/main.rs"]
mod example;
mod lighting;

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use tsl_runtime::prelude::*;

use crate::support::{gpu, scratch};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn read(set: &str) -> Json {
    serde_json::from_slice(&std::fs::read(data(set).join("scenes.json")).unwrap()).unwrap()
}

/// The file with only this scene.
fn only(set: &str, name: &str) -> Json {
    let mut file = read(set);
    file["scenes"].as_array_mut().unwrap().retain(|scene| scene["name"] == name);
    file
}

#[track_caller]
fn assert_matches(folder: &Path, set: &str, name: &str) {
    let [ours, theirs] =
        [folder.join(name), data(set).join(name)].map(|path| Image::open(path).unwrap().to_rgba8());
    let is_near = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).all(|(a, &b)| a.abs_diff(b) <= 3);
    let share =
        ours.chunks(4).zip(theirs.chunks(4)).filter(is_near).count() as f32 / (theirs.len() / 4) as f32;
    assert!(share >= 0.995, "{name}: {share}");
}

#[test]
fn every_scene_matches_three_js() {
    for (set, count) in [("materials", 22), ("mixed_scenes", 4)] {
        let folder = scratch(set);
        example::draw(gpu(), &data(set).join("scenes.json"), &folder).unwrap();
        let names = std::fs::read_dir(data(set))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let names: Vec<_> = names.filter(|name| name.ends_with(".png")).collect();
        assert_eq!(names.len(), count);
        names.iter().for_each(|name| assert_matches(&folder, set, name));
    }
}

#[test]
fn a_file_from_windows_and_without_matrices_draws_the_same() {
    let text = serde_json::to_string_pretty(&only("materials", "standard_shadow")).unwrap();
    let text = ["matrix", "viewMatrix", "projectionMatrix"]
        .iter()
        .fold(text, |text, key| text.replace(&format!("\"{key}\""), "\"name\""));
    let (file, folder) = (scratch("windows.json"), scratch("windows"));
    std::fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    example::draw(gpu(), &file, &folder).unwrap();
    assert_matches(&folder, "materials", "standard_shadow.png");
}

#[test]
fn a_bad_file_gets_an_error_that_names_the_cause() {
    let good = only("materials", "basic_map");
    let cases = [
        (
            "/scenes/0/objects/0/mesh",
            json!("torus"),
            "scene 0: \"basic_map.png\": object 0: there is no mesh \"torus\"",
        ),
        ("/scenes/0/objects/0/material/map", json!("wood"), "no texture \"wood\""),
        ("/scenes/0/objects/0/material/type", json!("velvet"), "unknown variant `velvet`"),
        ("/scenes/0/image", json!("../outside.png"), "not a path inside the output folder"),
        ("/meshes/plane/indices/0", json!(9), "mesh \"plane\": the mesh has the index 9"),
        ("/meshes/plane/uvs", json!([0]), "`uvs` has 1 numbers"),
        ("/textures/grid_linear/width", json!(9), "texture \"grid_linear\""),
    ];
    for (pointer, value, words) in cases {
        let mut file = good.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = example::load::load(gpu(), &file.to_string(), &data("")).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    let misspelled = good.to_string().replace("vertexColors", "vertexColours");
    assert!(
        example::load::load(gpu(), &misspelled, &data("")).unwrap().unknown_keys.contains("vertexColours")
    );
}

#[test]
fn so_does_a_bad_key_of_the_lighting_scenes() {
    let cases = [
        ("env_metal", "/environments/sky/file", json!("dusk.hdr"), "environment \"sky\": cannot open"),
        ("env_metal", "/scenes/0/environment/name", json!("dusk"), "no environment \"dusk\", only [\"sky\"]"),
        ("fog_exp2", "/scenes/0/fog/type", json!("height"), "unknown variant `height`"),
        ("matcap", "/scenes/0/objects/1/material/matcap", Json::Null, "object 1: a matcap material needs"),
        ("sprite", "/scenes/0/objects/1/sprite", Json::Null, "either a `mesh` or a `sprite`"),
        ("sprite", "/scenes/0/camera", Json::Null, "it has no `camera`"),
        ("skinning", "/scenes/0/objects/0/skin/bones/0/parent", json!(1), "never reach a root"),
        ("skinning", "/scenes/0/objects/0/skin/bones/1/parent", json!(2), "bone 2, which is not there"),
        ("skinning", "/scenes/0/objects/0/skin/inverseBindMatrices", json!([]), "2 bones, but 0"),
        ("fxaa", "/scenes/0/post/effect", json!("sepia"), "unknown variant `sepia`"),
        ("fxaa", "/scenes/0/post/input", json!("lost.png"), "lost.png"),
    ];
    for (scene, pointer, value, words) in cases {
        let mut file = only("lighting", scene);
        *file.pointer_mut(pointer).unwrap() = value;
        let error =
            example::load::load(gpu(), &file.to_string(), &data("lighting")).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    let misspelled = only("lighting", "bloom").to_string().replace("\"radius\"", "\"radios\"");
    let loaded = example::load::load(gpu(), &misspelled, &data("lighting")).unwrap();
    assert_eq!(Vec::from_iter(loaded.unknown_keys), ["radios"]);
}
