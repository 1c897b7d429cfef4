//! The scenes of `tests/data/lighting`, each by the tolerance that its file gives it.

use super::*;

#[test]
fn every_scene_is_within_its_tolerance_or_nearer_to_the_truth() {
    let folder = scratch("lighting");
    example::draw(gpu(), &data("lighting/scenes.json"), &folder).unwrap();
    judge("lighting", &folder, 20);
}

#[test]
fn so_are_scenes_that_combine_their_keys() {
    let (mut file, assets) = (read("lighting/combined"), read("lighting"));
    ["meshes", "textures"].into_iter().for_each(|key| file[key] = assets[key].clone());
    let folder = scratch("combined");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("sky.hdr"), std::fs::read(data("lighting/sky.hdr")).unwrap()).unwrap();
    std::fs::write(folder.join("scenes.json"), file.to_string()).unwrap();
    example::draw(gpu(), &folder.join("scenes.json"), &folder).unwrap();
    judge("lighting/combined", &folder, 10);
}

fn judge(set: &str, folder: &Path, count: usize) {
    let file = read(set);
    let scenes = file["scenes"].as_array().unwrap();
    assert_eq!(scenes.len(), count);
    let failed = scenes
        .iter()
        .filter(|scene| !passes(scene, folder, &data(set)))
        .map(|scene| scene["name"].to_string());
    assert_eq!(Vec::from_iter(failed), [""; 0], "see {}", folder.display());
}

fn passes(scene: &Json, ours: &Path, theirs: &Path) -> bool {
    let open = |folder: &Path, image: &Json| Image::open(folder.join(image.as_str().unwrap())).unwrap();
    let pictures = [ours, theirs].map(|folder| open(folder, &scene["image"]));
    let [within, least] = ["within", "share"].map(|key| scene["tolerance"][key].as_f64().unwrap());
    let share = mean(&pictures[0], &pictures[1], |difference| f64::from(difference <= within));
    println!(
        "{}: {share:.4} of the pixels are within {within} of three.js, and {least} must be",
        scene["name"]
    );

    let is_truer = scene.get("groundTruth").is_some_and(|truth| {
        let truth = open(theirs, &truth["image"]);
        let [ours, theirs] = pictures.map(|picture| mean(&picture, &truth, |difference| difference));
        println!("    {ours:.3} from the ground truth in the mean, and three.js {theirs:.3}");
        ours < theirs
    });
    share >= least || is_truer
}

/// The mean over all pixels of `score` of the largest difference of their bytes.
fn mean(a: &Image, b: &Image, score: impl Fn(f64) -> f64) -> f64 {
    assert_eq!([a.width(), a.height()], [b.width(), b.height()]);
    let largest = |(a, b): (&[u8], &[u8])| a.iter().zip(b).map(|(a, &b)| a.abs_diff(b)).max().unwrap();
    let total: f64 =
        a.to_rgba8().chunks(4).zip(b.to_rgba8().chunks(4)).map(|pair| score(largest(pair).into())).sum();
    total / a.pixels().len() as f64
}
