//! The scene file as serde reads it. What is left out has three.js's default.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub type Triple = [f32; 3];
pub type Matrix = [f32; 16];
/// The keys that nothing else took.
pub type Unknown = BTreeMap<String, IgnoredAny>;

#[derive(Deserialize)]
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
}

#[derive(Deserialize)]
pub struct Scene {
    pub image: String,
    pub camera: Camera,
    #[serde(default)]
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
}

/// Each matrix, where there is one, counts for more than the numbers that it was made from.
#[derive(Deserialize)]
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

#[derive(Deserialize)]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: LightKind,
    pub color: Option<Triple>,
    pub intensity: Option<f32>,
    pub position: Option<Triple>,
    #[serde(default)]
    pub target: Triple,
    #[serde(default)]
    pub distance: f32,
    pub decay: Option<f32>,
    pub angle: Option<f32>,
    #[serde(default)]
    pub penumbra: f32,
    pub shadow: Option<Shadow>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    Ambient,
    Directional,
    Point,
    Spot,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shadow {
    pub map_size: Option<u32>,
    #[serde(default)]
    pub filter: ShadowFilter,
    pub radius: Option<f32>,
    #[serde(default)]
    pub bias: f32,
    #[serde(default)]
    pub normal_bias: f32,
    pub intensity: Option<f32>,
    pub view_matrix: Option<Matrix>,
    pub up: Option<Triple>,
    pub projection_matrix: Option<Matrix>,
    pub left: Option<f32>,
    pub right: Option<f32>,
    pub bottom: Option<f32>,
    pub top: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum ShadowFilter {
    #[default]
    Pcf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    pub mesh: String,
    pub material: Material,
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(default)]
    pub cast_shadow: bool,
    #[serde(default)]
    pub receive_shadow: bool,
    pub instances: Option<Vec<Instance>>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Deserialize)]
pub struct Instance {
    #[serde(flatten)]
    pub placement: Placement,
    pub color: Option<Triple>,
}

#[derive(Deserialize)]
pub struct Placement {
    pub matrix: Option<Matrix>,
    #[serde(default)]
    pub position: Triple,
    pub quaternion: Option<[f32; 4]>,
    pub scale: Option<Triple>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    #[serde(rename = "type")]
    pub model: Model,
    pub color: Option<Triple>,
    pub map: Option<String>,
    #[serde(default)]
    pub vertex_colors: bool,
    pub emissive: Option<Triple>,
    pub emissive_intensity: Option<f32>,
    pub specular: Option<Triple>,
    pub shininess: Option<f32>,
    pub roughness: Option<f32>,
    pub metalness: Option<f32>,
    pub ior: Option<f32>,
    pub specular_intensity: Option<f32>,
    pub specular_color: Option<Triple>,
    pub clearcoat: Option<f32>,
    pub clearcoat_roughness: Option<f32>,
    pub sheen: Option<f32>,
    pub sheen_color: Option<Triple>,
    pub sheen_roughness: Option<f32>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Basic,
    Lambert,
    Phong,
    Standard,
    Physical,
}

#[derive(Deserialize)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub data: Vec<u8>,
    #[serde(default)]
    pub format: Format,
    #[serde(default)]
    pub wrap: Wrap,
    #[serde(default)]
    pub filter: Filter,
    #[serde(default)]
    pub mipmaps: bool,
}

#[derive(Deserialize, Default)]
pub enum Format {
    #[default]
    #[serde(rename = "rgba8unorm-srgb")]
    Srgb,
    #[serde(rename = "rgba8unorm")]
    Linear,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    #[serde(alias = "mirrored", alias = "mirror-repeat")]
    Mirror,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub positions: Vec<f32>,
    pub normals: Option<Vec<f32>>,
    pub uvs: Option<Vec<f32>>,
    pub colors: Option<Vec<f32>>,
    pub indices: Option<Vec<u32>>,
}
