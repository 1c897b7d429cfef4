//! Each letter as a type, with traits whose messages spell it as the user did.

use glam::*;

use super::Within;
use crate::lang::features::{F16Vec2, F16Vec3, F16Vec4};

/// `x`, `r` or `s`, which everything has.
pub struct First;

impl<V> Within<V> for First {}

macro_rules! letters {
    ($($letter:ident $has:ident $message:literal: $($ty:ident)*;)*) => {$(
        pub struct $letter;

        #[diagnostic::on_unimplemented(message = $message, label = "no such component")]
        pub trait $has {}

        impl<V: $has> Within<V> for $letter {}

        $(
            #[diagnostic::do_not_recommend]
            impl $has for $ty {}
        )*
    )*};
}

letters! {
    Y HasY "`{Self}` has no component `y`": Vec2 IVec2 UVec2 BVec2 Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    G HasG "`{Self}` has no component `g`": Vec2 IVec2 UVec2 BVec2 Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    T HasT "`{Self}` has no component `t`": Vec2 IVec2 UVec2 BVec2 Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    Z HasZ "`{Self}` has no component `z`": Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    B HasB "`{Self}` has no component `b`": Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    P HasP "`{Self}` has no component `p`": Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4;
    W HasW "`{Self}` has no component `w`": Vec4 IVec4 UVec4 BVec4;
    A HasA "`{Self}` has no component `a`": Vec4 IVec4 UVec4 BVec4;
    Q HasQ "`{Self}` has no component `q`": Vec4 IVec4 UVec4 BVec4;
}

macro_rules! components {
    ($($($ty:ident)*: $letters:tt;)*) => {$($(components!($ty $letters);)*)*};
    ($ty:ident [$($has:ident)*]) => {$(
        #[diagnostic::do_not_recommend]
        impl $has for $ty {}
    )*};
}

components! {
    F16Vec2 I64Vec2 U64Vec2: [HasY HasG HasT];
    F16Vec3 I64Vec3 U64Vec3: [HasY HasG HasT HasZ HasB HasP];
    F16Vec4 I64Vec4 U64Vec4: [HasY HasG HasT HasZ HasB HasP HasW HasA HasQ];
}

// For `{Self}`, rustc prints the whole path of a type that was imported with `*`. So each vector has
// a message of its own, on a bound that never holds.
macro_rules! lacking {
    ($($ty:ident $has:ident $never:ident $message:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "no such component")]
        pub trait $never {}

        impl $has for $ty where for<'a> $ty: $never {}
    )*};
}

lacking! {
    Vec2 HasZ Vec2HasZ "`Vec2` has no component `z`";
    Vec2 HasB Vec2HasB "`Vec2` has no component `b`";
    Vec2 HasP Vec2HasP "`Vec2` has no component `p`";
    Vec2 HasW Vec2HasW "`Vec2` has no component `w`";
    Vec2 HasA Vec2HasA "`Vec2` has no component `a`";
    Vec2 HasQ Vec2HasQ "`Vec2` has no component `q`";
    IVec2 HasZ IVec2HasZ "`IVec2` has no component `z`";
    IVec2 HasB IVec2HasB "`IVec2` has no component `b`";
    IVec2 HasP IVec2HasP "`IVec2` has no component `p`";
    IVec2 HasW IVec2HasW "`IVec2` has no component `w`";
    IVec2 HasA IVec2HasA "`IVec2` has no component `a`";
    IVec2 HasQ IVec2HasQ "`IVec2` has no component `q`";
    UVec2 HasZ UVec2HasZ "`UVec2` has no component `z`";
    UVec2 HasB UVec2HasB "`UVec2` has no component `b`";
    UVec2 HasP UVec2HasP "`UVec2` has no component `p`";
    UVec2 HasW UVec2HasW "`UVec2` has no component `w`";
    UVec2 HasA UVec2HasA "`UVec2` has no component `a`";
    UVec2 HasQ UVec2HasQ "`UVec2` has no component `q`";
    BVec2 HasZ BVec2HasZ "`BVec2` has no component `z`";
    BVec2 HasB BVec2HasB "`BVec2` has no component `b`";
    BVec2 HasP BVec2HasP "`BVec2` has no component `p`";
    BVec2 HasW BVec2HasW "`BVec2` has no component `w`";
    BVec2 HasA BVec2HasA "`BVec2` has no component `a`";
    BVec2 HasQ BVec2HasQ "`BVec2` has no component `q`";
    Vec3 HasW Vec3HasW "`Vec3` has no component `w`";
    Vec3 HasA Vec3HasA "`Vec3` has no component `a`";
    Vec3 HasQ Vec3HasQ "`Vec3` has no component `q`";
    IVec3 HasW IVec3HasW "`IVec3` has no component `w`";
    IVec3 HasA IVec3HasA "`IVec3` has no component `a`";
    IVec3 HasQ IVec3HasQ "`IVec3` has no component `q`";
    UVec3 HasW UVec3HasW "`UVec3` has no component `w`";
    UVec3 HasA UVec3HasA "`UVec3` has no component `a`";
    UVec3 HasQ UVec3HasQ "`UVec3` has no component `q`";
    BVec3 HasW BVec3HasW "`BVec3` has no component `w`";
    BVec3 HasA BVec3HasA "`BVec3` has no component `a`";
    BVec3 HasQ BVec3HasQ "`BVec3` has no component `q`";
}
