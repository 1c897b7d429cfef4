//! A material's own part: its shading model, values, maps and features.

use std::fmt;
use std::sync::Arc;

use super::patch::{AnyUniform, Slot};
use super::{Blending, MaterialBuilder, Side, conflict};
use crate::Result;
use crate::prelude::*;

/// How a material reflects light. Each has the slots and settings of those before it, but for
/// Phong's `shininess`.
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
    /// Standard with a clearcoat, sheen, and control of the dielectric highlight.
    Physical,
}

/// What a texture means to a material.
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
}

impl Model {
    #[cfg(feature = "wgpu")]
    pub(crate) const ALL: [Self; 5] =
        [Self::Basic, Self::Lambert, Self::Phong, Self::Standard, Self::Physical];

    pub(super) fn has(self, slot: Slot) -> bool {
        match slot {
            Slot::Normal | Slot::Emissive => self != Self::Basic,
            Slot::Roughness | Slot::Metalness => matches!(self, Self::Standard | Self::Physical),
            _ => true,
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

impl Map {
    pub(super) const ALL: [Self; 5] =
        [Self::Color, Self::Normal, Self::Roughness, Self::Metalness, Self::Emissive];

    pub(super) fn slot(self) -> Slot {
        [Slot::Color, Slot::Normal, Slot::Roughness, Slot::Metalness, Slot::Emissive][self as usize]
    }
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr, in $slot:ident $(of $($model:ident)|*)?;)*) => {
        /// The values that were set.
        #[derive(Clone, Debug, Default)]
        pub(super) struct Settings {
            $(pub $name: Option<$ty>,)*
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
                $(if settings.$name.is_some() && !values!(@has model, $slot $($($model)*)?) {
                    return Err(conflict(format!("a {model} material has no `{}`", stringify!($name))));
                })*
                $(if settings.$name.is_some_and(|value| value.is_nan()) {
                    return Err(conflict(format!("the material's `{}` is NaN", stringify!($name))));
                })*
                Ok(Self { $($name: Uniform::new(settings.$name.unwrap_or($default)),)* })
            }

            /// Those that `model` has, each with the slot that reads it.
            pub fn named(&self, model: Model) -> Vec<(&'static str, Slot, AnyUniform)> {
                let mut named = Vec::new();
                $(if values!(@has model, $slot $($($model)*)?) {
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
    (@has $of:ident, $slot:ident) => { $of.has(Slot::$slot) };
    (@has $of:ident, $slot:ident $($model:ident)*) => { matches!($of, $(Model::$model)|*) };
}

values! {
    /// The base colour, which is linear. The default is white.
    color: Vec3 = Vec3::ONE, in Color;
    /// The base colour's straight alpha, for [`blend`](Self::blend), [`alpha_test`](Self::alpha_test) and
    /// alpha to coverage. The default is 1.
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
    /// Phong: the colour of the highlight. The default is 0.04 in each component.
    specular: Vec3 = Vec3::splat(0.04), in Output of Phong;
    /// Phong: the exponent of the highlight. The default is 30.
    shininess: f32 = 30.0, in Output of Phong;
    /// Physical: the index of refraction, which sets how much a dielectric reflects. The default is 1.5.
    ior: f32 = 1.5, in Output of Physical;
    /// Physical: scales what a dielectric reflects. The default is 1.
    specular_intensity: f32 = 1.0, in Output of Physical;
    /// Physical: tints what a dielectric reflects head on. The default is white.
    specular_color: Vec3 = Vec3::ONE, in Output of Physical;
    /// Physical: the strength of a layer of varnish, from 0, the default, to 1.
    clearcoat: f32 = 0.0, in Output of Physical;
    /// Physical: the roughness of the varnish. The default is 0.
    clearcoat_roughness: f32 = 0.0, in Output of Physical;
    /// Physical: the colour of cloth's glow at grazing angles. The default is black, for none.
    sheen: Vec3 = Vec3::ZERO, in Output of Physical;
    /// Physical: the roughness of the sheen. The default is 1.
    sheen_roughness: f32 = 1.0, in Output of Physical;
}
