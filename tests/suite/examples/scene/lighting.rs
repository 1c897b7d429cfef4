//! The scenes of `tests/data/lighting`, each by the tolerance that the file gives it.

use super::*;

macro_rules! scenes {
    ($($name:ident)*) => {
        $(
            #[test]
            fn $name() {
                check(stringify!($name));
            }
        )*

        #[test]
        fn no_scene_is_left_out() {
            let file: Json = serde_json::from_slice(&std::fs::read(data("lighting/scenes.json")).unwrap()).unwrap();
            let names = file["scenes"].as_array().unwrap().iter().map(|scene| scene["name"].as_str().unwrap());
            assert_eq!(Vec::from_iter(names), [$(stringify!($name)),*]);
        }
    };
}

scenes! {
    env_dielectric env_metal env_ao_map env_clearcoat env_background hemisphere fog_linear fog_exp2 point_shadow
    toon matcap blending sides skinning morph sprite transmission_smooth transmission_rough bloom fxaa
}

/// Draws the first scene of `file`, which may name the files of `tests/data/lighting`.
pub fn drawn(file: &Json, name: &str) -> Image {
    let folder = scratch("lighting").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    for input in ["sky.hdr", "bloom_input.png", "fxaa_input.png"] {
        std::fs::write(folder.join(input), std::fs::read(data("lighting").join(input)).unwrap()).unwrap();
    }
    std::fs::write(folder.join("scenes.json"), file.to_string()).unwrap();
    example::draw(gpu(), &folder.join("scenes.json"), &folder).unwrap();
    Image::open(folder.join(file["scenes"][0]["image"].as_str().unwrap())).unwrap()
}

/// For each pixel, the largest difference of its bytes.
pub fn differences(a: &Image, b: &Image) -> Vec<u8> {
    assert_eq!([a.width(), a.height()], [b.width(), b.height()]);
    let largest = |(a, b): (&[u8], &[u8])| a.iter().zip(b).map(|(a, &b)| a.abs_diff(b)).max().unwrap();
    a.to_rgba8().chunks(4).zip(b.to_rgba8().chunks(4)).map(largest).collect()
}

pub fn share_within(differences: &[u8], within: u8) -> f64 {
    differences.iter().filter(|&&difference| difference <= within).count() as f64 / differences.len() as f64
}

fn check(name: &str) {
    let file = only("lighting", name);
    let (scene, ours) = (&file["scenes"][0], drawn(&file, name));
    let open = |image: &Json| Image::open(data("lighting").join(image.as_str().unwrap())).unwrap();
    let theirs = open(&scene["image"]);

    let within = scene["tolerance"]["within"].as_u64().unwrap() as u8;
    let least = scene["tolerance"]["share"].as_f64().unwrap();
    let share = share_within(&differences(&ours, &theirs), within);
    println!("{name}: {share:.4} of the pixels are within {within} of three.js, and {least} must be");

    let is_truer = scene.get("groundTruth").is_some_and(|truth| {
        let truth = open(&truth["image"]);
        let [ours, theirs] = [&ours, &theirs].map(|image| {
            let all = differences(image, &truth);
            all.iter().map(|&difference| f64::from(difference)).sum::<f64>() / all.len() as f64
        });
        println!("{name}: {ours:.3} from the ground truth in the mean, and three.js {theirs:.3}");
        ours < theirs
    });
    assert!(share >= least || is_truer, "see {}", scratch("lighting").join(name).display());
}
