//! The constructors of a vector or a matrix that goes by another name, as in `Color::new(..)`.
//!
//! The macro takes that for a function of a struct, which shaders call as `new_in_shader`.

use crate::lang::{In, Node, Value, assemble};

macro_rules! constructors {
    ($($name:ident $function:ident($($part:ident)*) $($ty:ident: $of:ty),*;)*) => {$(
        pub trait $name<Part>: Value {
            #[track_caller]
            fn $function($($part: In<Part>),*) -> Node<Self> {
                assemble(Self::TYPE, &[$($part.node().handle),*]).retype()
            }
        }

        $(impl $name<$of> for $ty {})*
    )*};
}

mod traits {
    use glam::*;

    use super::*;
    use crate::lang::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3, Vector, splat};

    constructors! {
        New2 new_in_shader(x y) Vec2: f32, IVec2: i32, UVec2: u32, BVec2: bool;
        New3 new_in_shader(x y z) Vec3: f32, IVec3: i32, UVec3: u32, BVec3: bool;
        New4 new_in_shader(x y z w) Vec4: f32, IVec4: i32, UVec4: u32, BVec4: bool;
        Columns2 from_cols_in_shader(x y) Mat2: Vec2, Mat2x3: Vec3, Mat2x4: Vec4;
        Columns3 from_cols_in_shader(x y z) Mat3x2: Vec2, Mat3: Vec3, Mat3x4: Vec4;
        Columns4 from_cols_in_shader(x y z w) Mat4x2: Vec2, Mat4x3: Vec3, Mat4: Vec4;
    }

    pub trait Splat: Vector {
        #[track_caller]
        fn splat_in_shader(value: In<Self::Scalar>) -> Node<Self> {
            splat(value.node().retype::<Self>())
        }
    }

    impl<V: Vector> Splat for V {}
}

pub use traits::{Columns2 as _, Columns3 as _, Columns4 as _, New2 as _, New3 as _, New4 as _, Splat as _};
