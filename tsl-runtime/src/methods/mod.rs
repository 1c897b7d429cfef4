//! The methods that are written as shader code, with the meaning that glam and `std` give them.
//!
//! They are on [`Library`], so a trait of the user's with a method of the same name comes first. Each is
//! generic or `#[inline]`, and is compiled only into a crate that calls it.
//!
//! | File | Has |
//! |---|---|
//! | `floats`, `integers` | Those of a scalar and all its vectors |
//! | `vectors`, `matrices`, `quat` | Those of one shape, and the constructors |
//! | `library` | Each function of the library, on its first argument |
//! | `missing` | Why a shader lacks the rest |

/// Declares methods. The first parameter is the receiver, and has no type.
macro_rules! methods {
    ($(impl $generics:tt $owner:ty { $($methods:tt)* })*) => {$(
        methods!(@impl $generics $generics $owner { $($methods)* });
    )*};
    (@impl [$($generic:ident: $bound:path)?] $generics:tt $owner:ty {
        $($name:ident $([$($own:tt)*])? ($($params:tt)*) -> $result:ty = $body:expr;)*
    }) => {
        impl<$($generic: $bound)?> dyn Library<$owner> {$(
            methods!(@method $generics [$($($own)*)?] $owner, $name($($params)*) $result, $body);
        )*}
    };
    (@method [$($generic:ident: $bound:path)?] [$($own:tt)*] $owner:ty,
        $name:ident($this:ident $(, $param:ident: $ty:ty)*) $result:ty, $body:expr
    ) => {
        #[must_use]
        #[track_caller]
        #[inline]
        pub fn $name<$($own)*>(&self, $($param: In<$ty>),*) -> Node<$result> {
            shader! {
                #[__only_in_shaders]
                fn $name<$($generic: $bound,)? $($own)*>($this: $owner, $($param: $ty),*) -> $result { $body }
            }
            returned($name(&self.__receiver(), $($param),*))
        }
    };
}

/// Declares what the macro calls for `Mat3::from_quat(..)` and its kin.
macro_rules! constructors {
    ($(impl $owner:ty { $($name:ident($($param:ident: $ty:ty),*) = $body:expr;)* })*) => {$(
        #[doc(hidden)]
        impl Node<$owner> {$(
            #[track_caller]
            #[inline]
            pub fn $name($($param: In<$ty>),*) -> Self {
                shader! {
                    #[__only_in_shaders]
                    fn $name($($param: $ty),*) -> $owner { $body }
                }
                returned($name($($param),*))
            }
        )*}
    )*};
}

mod floats;
mod integers;
mod library;
mod matrices;
mod missing;
mod quat;
mod vectors;

use std::f32::consts::PI;

use glam::*;
pub use quat::QuatFunctions;

use crate::graph::Scalar;
use crate::lang::builtins::*;
use crate::lang::{
    Counter, Float, Handle, In, Integer, Library, Node, Numeric, Signed, Value, reshape, returned,
};
use crate::prelude::{shader, shader_item};
