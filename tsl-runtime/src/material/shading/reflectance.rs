//! How much of the light from one direction, or from all, each model sends to the camera.
//!
//! All vectors are of length one and in the world.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use super::dfg::DFG;
use super::lights::indirect::{Around, radiance, reaching, visible_to_lobe};
use super::values::{number, tint};
use crate::material::recipe::Recipe;
use crate::prelude::*;

/// Below this, a point light's highlight is too small for the numbers that describe it.
const LEAST_ROUGHNESS: f32 = 0.045;
/// What a clearcoat reflects head on.
const COAT_F0: f32 = 0.04;

/// The results of the slots that a microfacet model reads.
#[shader_item]
pub struct Finish {
    pub base: Vec3,
    pub roughness: f32,
    pub metalness: f32,
    /// How far the normal turns within a pixel.
    pub curvature: f32,
}

/// Clamped cosines between the normal, the light, the view and the half vector.
#[shader_item]
struct Angles {
    n_l: f32,
    n_v: f32,
    n_h: f32,
    v_h: f32,
}

/// Lambert under a GGX lobe, as glTF has it.
#[shader_item]
pub struct Standard {
    normal: Vec3,
    view: Vec3,
    diffuse: Vec3,
    dielectric_f0: Vec3,
    f0: Vec3,
    f90: f32,
    roughness: f32,
    /// Makes up for the light that scatters more than once (Turquin, 2019).
    compensation: Vec3,
    /// What it scatters of the irradiance from all around, and what it mirrors of the radiance.
    scattered: Vec3,
    mirrored: Vec3,
}

/// Sheen over a clearcoat over [`Standard`].
#[shader_item]
pub struct Physical {
    under: Standard,
    coat: f32,
    coat_roughness: f32,
    through_coat: f32,
    sheen: Vec3,
    sheen_roughness: f32,
}

#[shader_item]
fn angles(normal: Vec3, view: Vec3, to_light: Vec3) -> Angles {
    let sum = to_light + view;
    let half = sum * inverse_sqrt(max(dot(sum, sum), 1e-12));
    let cosines =
        saturate(vec4(dot(normal, to_light), dot(normal, view), dot(normal, half), dot(view, half)));
    Angles { n_l: cosines.x, n_v: cosines.y, n_h: cosines.z, v_h: cosines.w }
}

#[shader_item]
pub fn blinn_phong(normal: Vec3, view: Vec3, to_light: Vec3, specular: Vec3, shininess: f32) -> Vec3 {
    let Angles { n_h, v_h, .. } = angles(normal, view, to_light);
    let lobe = (0.5 * shininess + 1.0) * FRAC_1_PI * pow(max(n_h, 1e-30), shininess);
    f_schlick(specular, 1.0, v_h) * 0.25 * lobe
}

#[shader_item]
#[inline(always)]
fn filtered(roughness: f32, curvature: f32) -> f32 {
    min(max(roughness, LEAST_ROUGHNESS) + curvature, 1.0)
}

/// A GGX lobe without its Fresnel factor: [`d_ggx`] times [`v_ggx_smith_correlated`], with one division.
#[shader_item]
fn ggx(roughness: f32, angles: Angles) -> f32 {
    let (alpha2, cosines) = (pow4(roughness), vec2(angles.n_l, angles.n_v));
    let spread = 1.0 - pow2(angles.n_h) + alpha2 * pow2(angles.n_h);
    let masking = dot(cosines.yx, sqrt(mix(pow2(cosines), 1.0, alpha2)));
    alpha2 * (0.5 * FRAC_1_PI) / (pow2(max(spread, alpha2)) * max(masking, 1e-6))
}

/// What a GGX lobe reflects of uniform light, over all bounces (Fdez-Agüera, 2019).
#[shader_item]
fn albedo(f0: Vec3, f90: f32, dfg: Vec2) -> Vec3 {
    let once = f0 * dfg.x + f90 * dfg.y;
    let again = (f0 + (1.0 - f0) / 21.0) * (1.0 - dfg.x - dfg.y);
    once / (1.0 - again)
}

#[shader_item]
impl Standard {
    pub fn new(normal: Vec3, view: Vec3, finish: Finish, dielectric_f0: Vec3, dielectric_f90: f32) -> Self {
        let Finish { base, metalness, .. } = finish;
        let roughness = filtered(finish.roughness, finish.curvature);
        let (f0, f90) = (mix(dielectric_f0, base, metalness), mix(dielectric_f90, 1.0, metalness));
        let diffuse = brdf_lambert(base * (1.0 - metalness));
        let dfg = DFG.sample_level(vec2(roughness, dot(normal, view)), 0.0).xy;
        let dielectric = albedo(dielectric_f0, f90, dfg);
        let scattered = diffuse * (1.0 - dielectric);
        let mirrored = mix(dielectric, albedo(base, f90, dfg), metalness);
        let compensation = 1.0 + f0 * (1.0 / (dfg.x + dfg.y) - 1.0);
        Self { normal, view, diffuse, dielectric_f0, f0, f90, roughness, compensation, scattered, mirrored }
    }

    /// The light from all around that it scatters, and that it mirrors.
    #[inline(always)]
    pub fn indirect(
        &self,
        irradiance: Vec3,
        matte: Vec3,
        occlusion: f32,
        #[host] around: Around,
    ) -> (Vec3, Vec3) {
        let visible = visible_to_lobe(occlusion, saturate(dot(self.normal, self.view)), self.roughness);
        let mirrored = self.mirrored * radiance(self.normal, self.view, self.roughness, matte, around.setup);
        (
            reaching(self.scattered * irradiance, occlusion, self.diffuse * PI, around),
            reaching(mirrored, visible, self.f0, around),
        )
    }

    pub fn reflect(&self, to_light: Vec3) -> Vec3 {
        let angles = angles(self.normal, self.view, to_light);
        let specular =
            f_schlick(self.f0, self.f90, angles.v_h) * ggx(self.roughness, angles) * self.compensation;
        specular + self.diffuse * (1.0 - f_schlick(self.dielectric_f0, self.f90, angles.v_h))
    }
}

#[shader_item]
impl Physical {
    #[inline(always)]
    pub(in crate::material) fn new(finish: Finish, ior: f32, at: Surface, #[host] recipe: &Recipe) -> Self {
        let (normal, view) = (at.normal.to_vec3(), at.view.to_vec3());
        let values = host!(&recipe.values);
        let intensity = number(values.specular_intensity, 1.0, at, recipe, Map::SpecularIntensity);
        let head_on = pow2((ior - 1.0) / (ior + 1.0))
            * tint(values.specular_color, Vec3::ONE, at, recipe, Map::SpecularColor);
        let coat = saturate(number(values.clearcoat, 0.0, at, recipe, Map::Clearcoat));
        let coat_roughness = number(values.clearcoat_roughness, 0.0, at, recipe, Map::ClearcoatRoughness);
        Self {
            under: Standard::new(normal, view, finish, min(head_on, 1.0) * intensity, intensity),
            coat,
            coat_roughness: filtered(coat_roughness, finish.curvature),
            through_coat: 1.0 - coat * f_schlick(COAT_F0, 1.0, saturate(dot(normal, view))),
            sheen: tint(values.sheen, Vec3::ZERO, at, recipe, Map::Sheen),
            sheen_roughness: clamp(
                number(values.sheen_roughness, 1.0, at, recipe, Map::SheenRoughness),
                1e-4,
                1.0,
            ),
        }
    }

    /// The same where this `share` of the light passes through, and so is not scattered.
    pub fn clear_by(self, share: f32) -> Self {
        let mut clear = self;
        clear.under.diffuse *= 1.0 - share;
        clear.under.scattered *= 1.0 - share;
        clear
    }

    #[inline(always)]
    pub fn roughness(&self) -> f32 {
        self.under.roughness
    }

    /// The share of the light from behind that gets through every layer.
    pub fn transmitted(&self) -> Vec3 {
        let n_v = saturate(dot(self.under.normal, self.under.view));
        let dfg = DFG.sample_level(vec2(self.under.roughness, n_v), 0.0).xy;
        let sheen = brightest(self.sheen) * sheen_albedo(self.sheen_roughness, n_v);
        (1.0 - self.under.f0 * dfg.x - self.under.f90 * dfg.y) * (1.0 - sheen) * self.through_coat
    }

    /// As [`Standard::indirect`].
    #[inline(always)]
    pub fn indirect(
        &self,
        irradiance: Vec3,
        matte: Vec3,
        occlusion: f32,
        #[host] around: Around,
    ) -> (Vec3, Vec3) {
        let Standard { normal, view, .. } = self.under;
        let n_v = saturate(dot(normal, view));
        let dfg = DFG.sample_level(vec2(self.coat_roughness, n_v), 0.0).xy;
        let coat = self.coat
            * (COAT_F0 * dfg.x + dfg.y)
            * radiance(normal, view, self.coat_roughness, matte, around.setup);
        let sheen = self.sheen * sheen_albedo(self.sheen_roughness, n_v);
        let above = coat + sheen * irradiance * FRAC_1_PI;
        let through = (1.0 - brightest(sheen)) * self.through_coat;
        let (scattered, mirrored) = self.under.indirect(irradiance, matte, occlusion, around);
        (
            scattered * through,
            mirrored * through + if host!(around.is_occluded) { above * occlusion } else { above },
        )
    }

    pub fn reflect(&self, to_light: Vec3) -> Vec3 {
        let angles = angles(self.under.normal, self.under.view, to_light);
        let mut sum = self.under.reflect(to_light) * self.through_coat;
        if brightest(self.sheen) > 0.0 {
            let roughness = self.sheen_roughness;
            let taken = max(sheen_albedo(roughness, angles.n_v), sheen_albedo(roughness, angles.n_l));
            sum = sum * (1.0 - brightest(self.sheen) * taken) + self.sheen * sheen_lobe(roughness, angles);
        }
        if self.coat > 0.0 {
            sum += self.coat * f_schlick(COAT_F0, 1.0, angles.v_h) * ggx(self.coat_roughness, angles);
        }
        sum
    }
}

#[shader_item]
fn brightest(color: Vec3) -> f32 {
    max(max(color.r, color.g), color.b)
}

/// Estevez and Kulla's "Charlie" distribution (2017), with Neubelt and Pettineo's visibility (2013).
#[shader_item]
fn sheen_lobe(roughness: f32, angles: Angles) -> f32 {
    let Angles { n_l, n_v, n_h, .. } = angles;
    let sharpness = 1.0 / (roughness * roughness);
    let distribution = (2.0 + sharpness) * pow(max(1.0 - n_h * n_h, 1.0 / 128.0), 0.5 * sharpness) / TAU;
    distribution / max(4.0 * (n_l + n_v - n_l * n_v), 1.0)
}

/// three.js's fit to what that lobe reflects in all.
#[shader_item]
fn sheen_albedo(roughness: f32, cosine: f32) -> f32 {
    let terms = vec4(1.0, roughness, roughness * roughness, 1.0 / (roughness + 0.1));
    let slope = dot(terms, vec4(-1.9362, 1.0678, 0.4573, -0.8469));
    saturate(exp(slope * cosine + dot(terms, vec4(-0.6014, 0.5538, -0.467, -0.1255))))
}
