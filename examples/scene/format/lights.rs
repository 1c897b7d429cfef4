//! Lights, the environment and fog.

use serde::{Deserialize, Serialize};

use super::{Matrix, Triple};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    pub ground_color: Option<Triple>,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    Ambient,
    Directional,
    Point,
    Spot,
    Hemisphere,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum ShadowFilter {
    #[default]
    Pcf,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub name: String,
    pub intensity: Option<f32>,
    #[serde(default)]
    pub rotation_y: f32,
    pub background_intensity: Option<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Fog {
    Linear { color: Triple, near: f32, far: f32 },
    Exp2 { color: Triple, density: f32 },
}
