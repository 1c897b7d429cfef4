//! Turns a scene file into meshes, materials and lights.

mod camera;
mod faces;
mod lights;
mod looks;
mod material;
mod mesh;
mod object;
mod pose;
mod shot;
mod sprite;
mod surroundings;
mod texture;

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Debug;
use std::path::{Component, Path};

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Environment, Mesh, Scene};

pub use shot::Shot;

use super::format;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub struct Loaded {
    pub size: [u32; 2],
    /// Each with the name of its image.
    pub scenes: Vec<(String, Shot)>,
    /// Keys that might have been meant to change a picture, and did not.
    pub unknown_keys: BTreeSet<String>,
}

/// What scenes refer to by name.
struct Assets<'a> {
    file: &'a format::File,
    meshes: BTreeMap<&'a str, Mesh>,
    textures: BTreeMap<&'a str, Texture2d>,
    environments: BTreeMap<&'a str, Environment>,
}

/// Says which part of the file an error is about.
pub fn about<T>(part: String, result: Result<T, impl Into<Box<dyn Error>>>) -> Outcome<T> {
    result.map_err(|error| match error.into().downcast::<tsl_runtime::Error>() {
        // Its location is a line of this example, which is no help with the file.
        Ok(error) => format!("{part}: {}", error.message()).into(),
        Err(error) => format!("{part}: {error}").into(),
    })
}

/// Other files that `text` names are in `folder`.
pub fn load(gpu: &Gpu, text: &str, folder: &Path) -> Outcome<Loaded> {
    let text = text.trim_start_matches('\u{feff}');
    let file: format::File = serde_json::from_str(text)?;
    // Each takes a while to prefilter.
    let is_used =
        |name: &str| file.scenes.iter().flat_map(|scene| &scene.environment).any(|used| used.name == name);
    let assets = Assets {
        file: &file,
        meshes: each_named("mesh", &file.meshes, mesh::mesh)?,
        textures: each_named("texture", &file.textures, texture::texture)?,
        environments: each_named(
            "environment",
            file.environments.iter().filter(|(name, _)| is_used(name)),
            |source| Ok(Environment::open(gpu, folder.join(&source.file))?),
        )?,
    };
    let mut images = BTreeSet::new();
    let scenes = each("scene", &file.scenes, |scene| {
        let (image, mut parts) = (&scene.image, Path::new(&scene.image).components());
        if image.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(format!("the image {image:?} is not a path inside the output folder").into());
        } else if !images.insert(image.clone()) {
            return Err(format!("an earlier scene has the image {image:?} too").into());
        }
        Ok((image.clone(), about(format!("{image:?}"), assets.shot(gpu, scene, folder))?))
    })?;
    Ok(Loaded { size: [file.width, file.height], scenes, unknown_keys: format::ignored_keys(text, &file)? })
}

impl Assets<'_> {
    fn scene(&self, source: &format::Scene) -> Outcome<Scene> {
        let lens = source.camera.as_ref().ok_or("it has no `camera`")?;
        let mut scene = Scene::new(camera::camera(lens, self.file.width as f32 / self.file.height as f32)?);
        scene.background = Vec3::from(source.background.unwrap_or(self.file.background)).extend(1.0);
        scene.lights = each("light", &source.lights, lights::light)?;
        scene.objects = each("object", &source.objects, |object| self.object(object, source.fog.as_ref()))?;
        self.surround(&mut scene, source)?;
        Ok(scene)
    }

    fn texture(&self, name: &str) -> Outcome<&Texture2d> {
        find("texture", &self.textures, name)
    }
}

fn each<A, B>(kind: &str, items: &[A], mut convert: impl FnMut(&A) -> Outcome<B>) -> Outcome<Vec<B>> {
    items.iter().enumerate().map(|(index, item)| about(format!("{kind} {index}"), convert(item))).collect()
}

fn each_named<'a, A: 'a, B>(
    kind: &str,
    items: impl IntoIterator<Item = (&'a String, &'a A)>,
    convert: impl Fn(&A) -> Outcome<B>,
) -> Outcome<BTreeMap<&'a str, B>> {
    items
        .into_iter()
        .map(|(name, item)| Ok((&name[..], about(format!("{kind} {name:?}"), convert(item))?)))
        .collect()
}

fn find<'a, T>(
    kind: &str,
    items: &'a BTreeMap<impl Borrow<str> + Debug + Ord, T>,
    name: &str,
) -> Outcome<&'a T> {
    items.get(name).ok_or_else(|| format!("there is no {kind} {name:?}, only {:?}", items.keys()).into())
}

fn vectors<T: Copy, const N: usize, V: From<[T; N]>>(key: &str, numbers: &[T]) -> Outcome<Vec<V>> {
    match numbers.as_chunks() {
        (whole, []) => Ok(whole.iter().copied().map(V::from).collect()),
        _ => Err(format!("`{key}` has {} numbers, which is not a multiple of {N}", numbers.len()).into()),
    }
}

fn matrix(given: Option<format::Matrix>, otherwise: impl FnOnce() -> Mat4) -> Mat4 {
    given.map_or_else(otherwise, |columns| Mat4::from_cols_array(&columns))
}

fn placement(source: &format::Placement) -> Mat4 {
    matrix(source.matrix, || {
        let rotation = source.quaternion.map_or(Quat::IDENTITY, Quat::from_array);
        Mat4::from_scale_rotation_translation(
            source.scale.map_or(Vec3::ONE, Vec3::from),
            rotation,
            source.position.into(),
        )
    })
}
