//! Objects and their materials.

use serde::{Deserialize, Serialize};

use super::{Matrix, Triple};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    pub mesh: Option<String>,
    pub material: Material,
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(default)]
    pub cast_shadow: bool,
    #[serde(default)]
    pub receive_shadow: bool,
    pub instances: Option<Vec<Instance>>,
    pub skin: Option<Skin>,
    pub morph_weights: Option<Vec<f32>>,
    pub sprite: Option<Sprite>,
}

#[derive(Serialize, Deserialize)]
pub struct Instance {
    #[serde(flatten)]
    pub placement: Placement,
    pub color: Option<Triple>,
}

#[derive(Serialize, Deserialize)]
pub struct Placement {
    pub matrix: Option<Matrix>,
    #[serde(default)]
    pub position: Triple,
    pub quaternion: Option<[f32; 4]>,
    pub scale: Option<Triple>,
}

/// `jointMatrices` count only where there are no `bones` to compute them from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub bones: Option<Vec<Bone>>,
    pub inverse_bind_matrices: Option<Vec<Matrix>>,
    pub joint_matrices: Option<Vec<Matrix>>,
}

#[derive(Serialize, Deserialize)]
pub struct Bone {
    pub parent: Option<usize>,
    #[serde(flatten)]
    pub placement: Placement,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sprite {
    #[serde(default)]
    pub rotation: f32,
    pub center: Option<[f32; 2]>,
    pub size_attenuation: Option<bool>,
}

#[derive(Serialize, Deserialize)]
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
    pub ao_map: Option<String>,
    pub ao_map_intensity: Option<f32>,
    pub gradient_map: Option<String>,
    pub matcap: Option<String>,
    pub transmission: Option<f32>,
    pub thickness: Option<f32>,
    pub attenuation_color: Option<Triple>,
    pub attenuation_distance: Option<f32>,
    pub blending: Option<Blending>,
    pub opacity: Option<f32>,
    #[serde(default)]
    pub side: Side,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Basic,
    Lambert,
    Phong,
    Standard,
    Physical,
    Toon,
    Matcap,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Blending {
    Normal,
    Additive,
    Multiply,
    Premultiplied,
    PremultipliedSource,
}

#[derive(Serialize, Deserialize, Default, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Front,
    Back,
    Double,
}
