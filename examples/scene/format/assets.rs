//! What scenes refer to by name.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct EnvironmentFile {
    pub file: String,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize, Default)]
pub enum Format {
    #[default]
    #[serde(rename = "rgba8unorm-srgb")]
    Srgb,
    #[serde(rename = "rgba8unorm")]
    Linear,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    #[serde(alias = "mirrored", alias = "mirror-repeat")]
    Mirror,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mesh {
    pub positions: Vec<f32>,
    pub normals: Option<Vec<f32>>,
    pub uvs: Option<Vec<f32>>,
    pub colors: Option<Vec<f32>>,
    pub indices: Option<Vec<u32>>,
    pub joints: Option<Vec<u32>>,
    pub weights: Option<Vec<f32>>,
    #[serde(default)]
    pub morph_targets: Vec<MorphTarget>,
}

#[derive(Serialize, Deserialize)]
pub struct MorphTarget {
    pub positions: Option<Vec<f32>>,
    pub normals: Option<Vec<f32>>,
}
