//! The scene file as serde reads it. What is left out has three.js's default.

mod assets;
mod ignored;
mod lights;
mod objects;

use std::collections::BTreeMap;

pub use assets::*;
pub use ignored::ignored_keys;
pub use lights::*;
pub use objects::*;
use serde::{Deserialize, Serialize};

pub type Triple = [f32; 3];
pub type Matrix = [f32; 16];

#[derive(Serialize, Deserialize)]
pub struct File {
    pub width: u32,
    pub height: u32,
    #[serde(default)]
    pub background: Triple,
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub textures: BTreeMap<String, Texture>,
    #[serde(default)]
    pub meshes: BTreeMap<String, Mesh>,
    #[serde(default)]
    pub environments: BTreeMap<String, EnvironmentFile>,
}

#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub image: String,
    /// It needs none if its `post` has an `input`.
    pub camera: Option<Camera>,
    #[serde(default)]
    pub lights: Vec<Light>,
    #[serde(default)]
    pub objects: Vec<Object>,
    pub background: Option<Triple>,
    pub environment: Option<Environment>,
    pub fog: Option<Fog>,
    pub post: Option<Post>,
}

/// Each matrix, where there is one, counts for more than the numbers that it was made from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Camera {
    pub view_matrix: Option<Matrix>,
    pub position: Option<Triple>,
    #[serde(default)]
    pub target: Triple,
    pub up: Option<Triple>,
    pub projection_matrix: Option<Matrix>,
    pub fov_y_degrees: Option<f32>,
    pub aspect: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

/// An effect on the picture `input`, or else on the scene.
#[derive(Serialize, Deserialize)]
pub struct Post {
    pub input: Option<String>,
    pub gain: Option<f32>,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "effect", rename_all = "lowercase")]
pub enum Effect {
    Bloom { strength: Option<f32>, radius: Option<f32>, threshold: Option<f32> },
    Fxaa,
}
