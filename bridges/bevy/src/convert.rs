//! Bevy and shaders have different versions of glam.

use bevy::color::{Color, ColorToComponents, LinearRgba, Srgba};
use bevy::math;
use bevy::prelude::{GlobalTransform, Handle, Image, Transform};
use tsl_runtime::{Texture2d, glam};

/// Turns a value of Bevy's into one that shaders take.
///
/// ```
/// use bevy::prelude::*;
/// use tsl_bevy::prelude::*;
///
/// let (target, tint) = (Uniform::new(Vec3::Y.to_tsl()), Uniform::new(Color::WHITE.to_tsl()));
/// target.set(Transform::from_xyz(1.0, 2.0, 3.0).translation.to_tsl());
/// assert_eq!(target.get().to_bevy(), vec3(1.0, 2.0, 3.0));
/// ```
pub trait ToTsl {
    /// What shaders know it as.
    type Output;

    /// A colour becomes a linear `Vec4`, a transform a `Mat4`, and an image's handle a [texture](crate::texture).
    fn to_tsl(&self) -> Self::Output;
}

/// Turns a vector, a matrix or a quaternion of shaders into Bevy's.
pub trait ToBevy {
    /// Bevy's type of the same name.
    type Output;

    /// The same numbers.
    fn to_bevy(&self) -> Self::Output;
}

macro_rules! both_ways {
    ($($name:ident)*: |$value:ident, $other:ident| $convert:expr) => {$(
        impl ToTsl for math::$name {
            type Output = glam::$name;

            fn to_tsl(&self) -> glam::$name {
                type $other = glam::$name;
                let $value = *self;
                $convert
            }
        }

        impl ToBevy for glam::$name {
            type Output = math::$name;

            fn to_bevy(&self) -> math::$name {
                type $other = math::$name;
                let $value = *self;
                $convert
            }
        }
    )*};
}

both_ways!(Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 Quat: |value, Other| Other::from_array(value.to_array()));
both_ways!(BVec2 BVec3 BVec4: |value, Other| Other::from_array(value.into()));
both_ways!(Mat2 Mat3 Mat4: |value, Other| Other::from_cols_array(&value.to_cols_array()));

macro_rules! one_way {
    ($($from:ty => $to:ty: |$value:ident| $convert:expr;)*) => {$(
        impl ToTsl for $from {
            type Output = $to;

            fn to_tsl(&self) -> $to {
                let $value = self;
                $convert
            }
        }
    )*};
}

one_way! {
    math::Vec3A => glam::Vec3: |vector| vector.to_array().into();
    math::Dir2 => glam::Vec2: |direction| direction.as_vec2().to_tsl();
    math::Dir3 => glam::Vec3: |direction| direction.as_vec3().to_tsl();
    LinearRgba => glam::Vec4: |color| color.to_f32_array().into();
    Srgba => glam::Vec4: |color| LinearRgba::from(*color).to_tsl();
    Color => glam::Vec4: |color| color.to_linear().to_tsl();
    Transform => glam::Mat4: |transform| transform.to_matrix().to_tsl();
    GlobalTransform => glam::Mat4: |transform| transform.to_matrix().to_tsl();
    Handle<Image> => Texture2d: |image| crate::texture(image.clone());
}
