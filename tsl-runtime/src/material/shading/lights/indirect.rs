//! Light from all around: ambient, from hemispheres and from the environment.

use std::f32::consts::{FRAC_1_PI, PI};

use super::inputs::{LIGHTS, LampKind, LightSetup};
use super::{environment, lamp, span};
use crate::material::recipe::Recipe;
use crate::prelude::*;

/// What the code for indirect light depends on.
#[derive(Clone, Copy)]
pub struct Around {
    pub setup: LightSetup,
    pub is_occluded: bool,
}

impl Around {
    pub(in crate::material) fn new(mut setup: LightSetup, recipe: &Recipe) -> Self {
        setup.has_environment &= !recipe.features.ignores_environment;
        Self { setup, is_occluded: recipe.is_occluded }
    }
}

impl LightSetup {
    fn is_ambient_alone(self) -> bool {
        !self.has(LampKind::Hemisphere) && !self.has_environment
    }
}

/// What falls on a surface, and the environment's part of that over pi.
#[shader_item]
#[inline(always)]
pub fn irradiance(normal: Vec3, #[host] setup: LightSetup) -> (Vec3, Vec3) {
    let inputs = host!(&*LIGHTS);
    if host!(setup.is_ambient_alone()) {
        return (inputs.ambient, Vec3::ZERO);
    }
    let mut sum = inputs.ambient;
    if host!(setup.has(LampKind::Hemisphere)) {
        sum += hemispheres(|up: Vec3| 0.5 + 0.5 * dot(normal, up), setup);
    }
    if host!(setup.has_environment) {
        let matte = environment::diffuse(normal);
        (sum + PI * matte, matte)
    } else {
        (sum, Vec3::ZERO)
    }
}

/// The mean radiance under a GGX lobe. `matte` is the second result of [`irradiance`].
#[shader_item]
#[inline(always)]
pub fn radiance(normal: Vec3, view: Vec3, roughness: f32, matte: Vec3, #[host] setup: LightSetup) -> Vec3 {
    let inputs = host!(&*LIGHTS);
    if host!(setup.is_ambient_alone()) {
        return inputs.ambient * FRAC_1_PI;
    }
    let mut sum = inputs.ambient * FRAC_1_PI;
    if host!(setup.has(LampKind::Hemisphere)) {
        let alpha = roughness * roughness;
        let peak = normalize(mix(reflect(-view, normal), normal, alpha * alpha));
        let (across, down) = (dpdx(peak), dpdy(peak));
        let sky = |up: Vec3| above(dot(peak, up), 0.5 * length(vec2(dot(across, up), dot(down, up))), alpha);
        sum += hemispheres(sky, setup) * FRAC_1_PI;
    }
    if host!(setup.has_environment) {
        sum += environment::glossy(normal, view, roughness, matte);
    }
    sum
}

/// The sum over the hemispheres, given the share of the sky for each one's axis.
#[shader_item]
#[inline(always)]
fn hemispheres(sky: impl Fn(Vec3) -> f32, #[host] setup: LightSetup) -> Vec3 {
    let (first, end) = span(host!(LampKind::Hemisphere));
    let mut sum = Vec3::ZERO;
    for place in first..end {
        let lamp = lamp(place, setup);
        sum += mix(lamp.position, lamp.color, sky(lamp.backward));
    }
    sum
}

/// three.js's fit to the share of a lobe that is above the horizon, over a pixel where the sine of the lobe's
/// elevation is within `spread` of `height`.
#[shader_item]
fn above(height: f32, spread: f32, alpha: f32) -> f32 {
    let width = pow2(2.0 * alpha / (1.0 + alpha)) * max(1.0 - height * height, 0.0);
    let ends = sqrt(pow2(height + vec2(spread, -spread)) + width);
    saturate(0.5 + height / (ends.x + ends.y))
}

/// What is left of indirect `light` where `visible` of it is not blocked, since what blocks it also reflects it
/// (Jimenez and others, "Practical Realtime Strategies for Accurate Indirect Occlusion", 2016).
#[shader_item]
#[inline(always)]
pub fn reaching(light: Vec3, visible: f32, albedo: Vec3, #[host] around: Around) -> Vec3 {
    if host!(!around.is_occluded) {
        return light;
    }
    let (cubic, square) = (2.0404 * albedo - 0.3324, 0.6417 - 4.7951 * albedo);
    let bounced = ((cubic * visible + square) * visible + 2.7552 * albedo + 0.6903) * visible;
    light * max(bounced, visible)
}

/// The share of a lobe that is not blocked, where `visible` of all directions are (Lagarde and de Rousiers,
/// "Moving Frostbite to Physically Based Rendering", 2014).
#[shader_item]
pub fn visible_to_lobe(visible: f32, n_v: f32, roughness: f32) -> f32 {
    saturate(pow(max(n_v + visible, 1e-30), exp2(-16.0 * roughness - 1.0)) - 1.0 + visible)
}
