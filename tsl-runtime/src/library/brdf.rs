//! The terms of physically based lighting.

use std::f32::consts::FRAC_1_PI;

use super::TINY;
use crate::prelude::*;

/// What a perfectly diffuse surface of this colour reflects in any one direction: `albedo / π`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use std::f32::consts::PI;
/// let (albedo, irradiance) = (vec3(0.8, 0.4, 0.2), PI);
/// assert!((brdf_lambert(albedo) * irradiance).abs_diff_eq(vec3(0.8, 0.4, 0.2), 1e-6));
/// ```
#[shader_item]
#[doc(alias = "BRDF_Lambert")]
pub fn brdf_lambert(albedo: Vec3) -> Vec3 {
    albedo * FRAC_1_PI
}

/// The density of microfacets that face the half vector. `alpha` is the square of the roughness.
///
/// From Walter, Marschner, Li and Torrance, "Microfacet Models for Refraction through Rough
/// Surfaces" (2007). It is 0 for an `alpha` of 0, whose highlight has no area.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use std::f32::consts::PI;
/// // The peak is 1 / (π alpha²).
/// assert!((d_ggx(0.5, 1.0) - 4.0 / PI).abs() < 1e-6);
/// ```
#[shader_item]
#[doc(alias = "D_GGX")]
pub fn d_ggx(alpha: f32, n_dot_h: f32) -> f32 {
    // As a sum of two squares, the divisor does not cancel at the peak of a sharp highlight.
    let sine_squared = max(1.0 - pow2(n_dot_h), 0.0);
    pow2(alpha / max(sine_squared + pow2(alpha * n_dot_h), TINY)) * FRAC_1_PI
}

/// The share of GGX microfacets that both the light and the eye see, over `4 n_dot_l n_dot_v`.
/// `alpha` is the square of the roughness, and the cosines are in 0..=1.
///
/// From Eric Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs" (2014).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Head on, no microfacet is hidden.
/// assert_eq!(v_ggx_smith_correlated(0.5, 1.0, 1.0), 0.25);
/// ```
#[shader_item]
#[doc(alias = "V_GGX_SmithCorrelated")]
pub fn v_ggx_smith_correlated(alpha: f32, n_dot_l: f32, n_dot_v: f32) -> f32 {
    let cosines = vec2(n_dot_l, n_dot_v);
    let stretched = sqrt(mix(pow2(cosines), 1.0, pow2(alpha)));
    0.5 / max(dot(cosines.yx, stretched), 1e-6)
}

/// Fresnel reflectance, from `f0` head on to `f90` at a grazing angle. `v_dot_h` is in 0..=1.
///
/// This is Christophe Schlick's approximation (1994), with the exponential in place of its fifth
/// power from Brian Karis, "Real Shading in Unreal Engine 4" (2013).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let glass = 0.04_f32;
/// assert!((f_schlick(glass, 1.0, 1.0) - 0.04).abs() < 1e-3);
/// assert_eq!(f_schlick(glass, 1.0, 0.0), 1.0);
/// ```
#[shader_item]
#[doc(alias = "F_Schlick", alias = "fresnel")]
pub fn f_schlick<V: Float>(f0: V, f90: f32, v_dot_h: f32) -> V {
    let grazing = exp2((-5.55473 * v_dot_h - 6.98316) * v_dot_h);
    mix(f0, V::splat(f90), grazing)
}

/// How much of a lamp's light is left at `distance`: `1 / distance^decay`, and at most 100. If
/// `cutoff` is positive, it also fades to 0 there. A `decay` of 2 is physical.
///
/// From Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering" (2014).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(get_distance_attenuation(2.0, 0.0, 2.0), 0.25);
/// assert_eq!(get_distance_attenuation(5.0, 5.0, 2.0), 0.0);
/// ```
#[shader_item]
#[doc(alias = "getDistanceAttenuation")]
pub fn get_distance_attenuation(distance: f32, cutoff: f32, decay: f32) -> f32 {
    let falloff = 1.0 / max(pow(max(distance, TINY), decay), 0.01);
    if cutoff > 0.0 { falloff * pow2(1.0 - pow4(min(distance / cutoff, 1.0))) } else { falloff }
}
