//! Vectors of `f16`, which glam lacks.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3, Vec4};
use half::f16;

use crate::lang::{Node, cast};

macro_rules! vectors {
    ($($ty:ident $function:ident $width:literal $wide:ident $widen:ident: $($axis:ident)*;)*) => {$(
        #[doc = concat!("A vector of ", $width, " `f16`s. It needs a device with `SHADER_F16`.")]
        ///
        /// ```
        /// # use tsl_runtime::{features::*, prelude::*};
        #[doc = concat!("let v = ", stringify!($ty), "::from_f32(", stringify!($wide), "::splat(1.5));")]
        /// assert_eq!(shader!(|| v * v).eval(())?.x.to_f32(), 2.25);
        /// # Ok::<(), tsl_runtime::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C)]
        pub struct $ty {
            $(
                /// One component.
                pub $axis: f16,
            )*
        }

        /// The vector of these components.
        ///
        /// ```
        /// # use tsl_runtime::{features::*, prelude::*};
        #[doc = concat!("let ones = shader!(|| ", stringify!($function), "(1 as f16));")]
        #[doc = concat!("assert_eq!(ones.eval(())?, ", stringify!($ty), "::ONE);")]
        /// # Ok::<(), tsl_runtime::Error>(())
        /// ```
        pub const fn $function($($axis: f16),*) -> $ty {
            $ty { $($axis),* }
        }

        impl $ty {
            /// All zeros.
            pub const ZERO: Self = Self::splat(f16::ZERO);
            /// All ones.
            pub const ONE: Self = Self::splat(f16::ONE);

            /// The vector of these components.
            pub const fn new($($axis: f16),*) -> Self {
                Self { $($axis),* }
            }

            /// The vector with `value` in every component.
            pub const fn splat(value: f16) -> Self {
                Self { $($axis: value),* }
            }

            /// The vector of these components.
            pub const fn from_array([$($axis),*]: [f16; $width]) -> Self {
                Self { $($axis),* }
            }

            /// Its components.
            pub const fn to_array(self) -> [f16; $width] {
                [$(self.$axis),*]
            }

            /// The nearest to `v`.
            pub fn from_f32(v: $wide) -> Self {
                Self::from_array(v.to_array().map(f16::from_f32))
            }

            /// The same vector in `f32`s.
            pub fn $widen(self) -> $wide {
                self.to_array().map(f16::to_f32).into()
            }
        }

        impl From<$ty> for [f16; $width] {
            fn from(v: $ty) -> Self {
                v.to_array()
            }
        }

        impl Neg for $ty {
            type Output = Self;

            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),* }
            }
        }

        vectors!(@operators $ty: Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
        vectors!(@operators $ty: Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
    )*};
    (@operators $ty:ident: $($operator:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl $operator for $ty {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::from_array(std::array::from_fn(|k| self.to_array()[k].$method(other.to_array()[k])))
            }
        }

        impl $operator<f16> for $ty {
            type Output = Self;

            fn $method(self, other: f16) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl $operator<$ty> for f16 {
            type Output = $ty;

            fn $method(self, other: $ty) -> $ty {
                $ty::splat(self).$method(other)
            }
        }

        impl<B> $assigning<B> for $ty
        where
            Self: $operator<B, Output = Self>,
        {
            fn $assign(&mut self, other: B) {
                *self = (*self).$method(other);
            }
        }
    )*};
}

vectors! {
    F16Vec2 f16vec2 2 Vec2 as_vec2: x y;
    F16Vec3 f16vec3 3 Vec3 as_vec3: x y z;
    F16Vec4 f16vec4 4 Vec4 as_vec4: x y z w;
}

impl Node<f16> {
    /// `self as f32`.
    #[must_use]
    #[track_caller]
    pub fn to_f32(self) -> Node<f32> {
        cast(self)
    }
}
