//! A material's own part: its shading model, values, maps and features.

use std::fmt;
use std::sync::Arc;

use super::observer::ENDLESS;
use super::patch::AnyUniform;
use super::{Blending, MaterialBuilder, Side, Slot, conflict};
use crate::Result;
use crate::prelude::*;

/// How a material reflects light. Each has the slots and settings of those before it, but for
/// Phong's `specular` and `shininess`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::material::*;
/// let wet = Patch::new("wet").roughness(shader!(|roughness: f32, _: Surface| 0.5 * roughness));
/// assert!(Model::Standard.takes(&wet) && !Model::Lambert.takes(&wet));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// The base colour, whatever the lights.
    Basic,
    /// Diffuse light alone.
    Lambert,
    /// Diffuse light and a Blinn-Phong highlight.
    Phong,
    /// Roughness and metalness, as in glTF.
    Standard,
    /// Standard with a clearcoat, sheen, transmission, and control of the dielectric highlight.
    Physical,
}

/// What a texture means to a material.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// // glTF packs two maps into one picture.
/// let packed = Texture2d::from_linear(&Image::open("roughness_metalness.png")?);
/// let metal = Material::standard().metalness(1.0).map(Map::Roughness, &packed).map(Map::Metalness, &packed);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Map {
    /// Multiplies the base colour and its alpha. Its own alpha is straight.
    Color,
    /// Normals in tangent space, with red to the right of the picture and green up, as in glTF.
    Normal,
    /// Green multiplies the roughness.
    Roughness,
    /// Blue multiplies the metalness.
    Metalness,
    /// Multiplies the emissive light.
    Emissive,
    /// Red is the share of indirect light that reaches the surface.
    Occlusion,
    /// Physical: alpha multiplies `specular_intensity`.
    SpecularIntensity,
    /// Physical: multiplies `specular_color`.
    SpecularColor,
    /// Physical: red multiplies `clearcoat`.
    Clearcoat,
    /// Physical: green multiplies `clearcoat_roughness`.
    ClearcoatRoughness,
    /// Physical: multiplies `sheen`.
    Sheen,
    /// Physical: alpha multiplies `sheen_roughness`.
    SheenRoughness,
    /// Physical: red multiplies `transmission`.
    Transmission,
    /// Physical: green multiplies `thickness`.
    Thickness,
}

#[derive(Clone, Debug)]
pub(super) struct BoundMap {
    pub texture: Texture2d,
    pub on_uv1: bool,
}

/// By [`Map`].
pub(super) type Maps = [Option<BoundMap>; Map::ALL.len()];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub vertex_colors: bool,
    pub side: Side,
    pub alpha_test: bool,
    pub blend: bool,
    /// The default unless it blends.
    pub blending: Blending,
    pub depth_write: Option<bool>,
    pub ignores_depth: bool,
    pub ignores_fog: bool,
    pub ignores_environment: bool,
}

impl Model {
    #[cfg(feature = "wgpu")]
    pub(crate) const ALL: [Self; 5] =
        [Self::Basic, Self::Lambert, Self::Phong, Self::Standard, Self::Physical];

    pub(super) fn has(self, slot: Slot) -> bool {
        match slot {
            Slot::Normal | Slot::Emissive | Slot::Occlusion | Slot::Light | Slot::Indirect => {
                self != Self::Basic
            }
            Slot::Specular | Slot::Shininess => self == Self::Phong,
            Slot::Roughness | Slot::Metalness => matches!(self, Self::Standard | Self::Physical),
            _ => self == Self::Physical || !slot.is_of_lighting(),
        }
    }

    /// Whether it has every slot that `patch` uses.
    pub fn takes(self, patch: &Patch) -> bool {
        patch.steps.iter().all(|step| self.has(step.slot))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["basic", "lambert", "phong", "standard", "physical"][*self as usize])
    }
}

macro_rules! maps {
    ($($map:ident)*) => {
        impl Map {
            pub(super) const ALL: [Self; [$(Self::$map),*].len()] = [$(Self::$map),*];

            pub(super) fn slot(self) -> Slot {
                match self {
                    $(Self::$map => Slot::$map,)*
                }
            }
        }
    };
}

maps! {
    Color Normal Roughness Metalness Emissive Occlusion SpecularIntensity SpecularColor Clearcoat ClearcoatRoughness Sheen
    SheenRoughness Transmission Thickness
}

impl Map {
    /// Where the map of a number has it.
    pub(super) fn channel(self) -> u32 {
        match self {
            Self::Roughness | Self::ClearcoatRoughness | Self::Thickness => 1,
            Self::Metalness => 2,
            Self::SpecularIntensity | Self::SheenRoughness => 3,
            _ => 0,
        }
    }
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr, in $slot:ident;)*) => {
        /// The values that were set.
        #[derive(Clone, Debug, Default)]
        pub(super) struct Settings {
            $(pub $name: Option<$ty>,)*
        }

        impl Settings {
            /// Whether one of this slot's was set.
            pub fn has(&self, slot: Slot) -> bool {
                $(slot == Slot::$slot && self.$name.is_some())||*
            }
        }

        /// One material's uniforms.
        pub(super) struct Values {
            $(pub $name: Uniform<$ty>,)*
        }

        impl MaterialBuilder {$(
            $(#[$doc])*
            pub fn $name(mut self, $name: $ty) -> Self {
                self.settings.$name = Some($name);
                self
            }
        )*}

        impl Values {
            pub fn new(model: Model, settings: &Settings) -> Result<Self> {
                $(if settings.$name.is_some() && !model.has(Slot::$slot) {
                    return Err(conflict(format!("a {model} material has no `{}`", stringify!($name))));
                })*
                $(if settings.$name.is_some_and(|value| value.is_nan()) {
                    return Err(conflict(format!("the material's `{}` is NaN", stringify!($name))));
                })*
                Ok(Self { $($name: Uniform::new(settings.$name.unwrap_or($default)),)* })
            }

            /// Those of the slots that are `in_use`, each with its slot.
            pub fn named(&self, in_use: impl Fn(Slot) -> bool) -> Vec<(&'static str, Slot, AnyUniform)> {
                let mut named = Vec::new();
                $(if in_use(Slot::$slot) {
                    named.push((stringify!($name), Slot::$slot, Arc::new(self.$name.clone()) as AnyUniform));
                })*
                named
            }

            /// `settings`, and whatever the uniforms have been set to since.
            pub fn current(&self, settings: &Settings) -> Settings {
                Settings {
                    $($name: Some(self.$name.get()).filter(|&value| settings.$name.is_some() || value != $default),)*
                }
            }
        }
    };
}

values! {
    /// The base colour, which is linear. The default is white.
    color: Vec3 = Vec3::ONE, in Color;
    /// The base colour's straight alpha, for [`blend`](Self::blend), [`alpha_test`](Self::alpha_test) and
    /// alpha to coverage. The default is 1.
    ///
    /// Without one of those it has no effect, as in glTF and three.js: to see through a material, also say
    /// `.blend(true)`. [`Material::explain`] points that out.
    opacity: f32 = 1.0, in Color;
    /// Discards fragments whose alpha, after the `color` slot, is below this. Shadows and depth follow.
    alpha_test: f32 = 0.0, in Keep;
    /// Scales the normal map's red and green. The default is (1, 1).
    normal_scale: Vec2 = Vec2::ONE, in Normal;
    /// From 0 for a mirror to 1, the default.
    roughness: f32 = 1.0, in Roughness;
    /// From 0, the default, to 1 for a metal.
    metalness: f32 = 0.0, in Metalness;
    /// The light that the surface gives off. The default is black, or white if there is a map for it.
    emissive: Vec3 = Vec3::ZERO, in Emissive;
    /// How much the occlusion map counts, from 0 to 1, the default.
    occlusion_strength: f32 = 1.0, in Occlusion;
    /// Phong: the colour of the highlight. The default is 0.04 in each component.
    specular: Vec3 = Vec3::splat(0.04), in Specular;
    /// Phong: the exponent of the highlight. The default is 30.
    shininess: f32 = 30.0, in Shininess;
    /// Physical: the index of refraction, which sets how much a dielectric reflects. The default is 1.5.
    ior: f32 = 1.5, in Ior;
    /// Physical: scales what a dielectric reflects. The default is 1.
    specular_intensity: f32 = 1.0, in SpecularIntensity;
    /// Physical: tints what a dielectric reflects head on. The default is white.
    specular_color: Vec3 = Vec3::ONE, in SpecularColor;
    /// Physical: the strength of a layer of varnish, from 0 to 1. The default is 0, or 1 with a map.
    clearcoat: f32 = 0.0, in Clearcoat;
    /// Physical: the roughness of the varnish. The default is 0, or 1 with a map.
    clearcoat_roughness: f32 = 0.0, in ClearcoatRoughness;
    /// Physical: the colour of cloth's glow at grazing angles. The default is black, or white with a map.
    sheen: Vec3 = Vec3::ZERO, in Sheen;
    /// Physical: the roughness of the sheen. The default is 1.
    sheen_roughness: f32 = 1.0, in SheenRoughness;
    /// Physical: the share of diffuse light that gives way to what lies behind, as in glass. The default is 0, or 1
    /// with a map.
    ///
    /// This or any of the next three, even at 0, makes the material [read what lies behind](Material::reads_behind).
    /// Without that it has none of their uniforms.
    transmission: f32 = 0.0, in Transmission;
    /// Physical: how far refracted light travels inside, in the mesh's units. The default is 0, for a thin wall, or 1
    /// with a map.
    thickness: f32 = 0.0, in Thickness;
    /// Physical: what is left of white light after `attenuation_distance` inside. The default is white.
    attenuation_color: Vec3 = Vec3::ONE, in AttenuationColor;
    /// Physical: that distance, in the world's units. The default is endless, so that nothing is absorbed.
    attenuation_distance: f32 = ENDLESS, in AttenuationDistance;
}
