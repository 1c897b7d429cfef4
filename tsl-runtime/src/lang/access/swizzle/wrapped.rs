//! The components of a vector with a coordinate space, which is a struct to Rust.

use std::marker::PhantomData;

use glam::{Vec2, Vec3, Vec4};

use crate::lang::{Fields, Pick};

/// A swizzle that gives an `O` in a shader. Its name is the hint that plain Rust gets.
pub struct ConvertToVec3First<O>(PhantomData<O>);

/// Has components for this use.
pub trait HasComponents<Use> {}

impl<T: HasComponents<Use>, O, Use> Pick<T, Fields, O, Use> for ConvertToVec3First<O> {}

macro_rules! wrapped {
    ($($ty:ident: $($name:ident)*;)*) => {
        /// What such a vector dereferences to.
        pub struct Wrapped {
            $($(#[doc(hidden)] pub $name: ConvertToVec3First<$ty>,)*)*
        }

        impl Wrapped {
            pub(crate) const SWIZZLES: Self = Self { $($($name: ConvertToVec3First(PhantomData),)*)* };
        }
    };
}

wrapped! {
    f32: x y z;
    Vec2: xx xy xz yx yy yz zx zy zz;
    Vec3: xxx xxy xxz xyx xyy xyz xzx xzy xzz yxx yxy yxz yyx yyy yyz yzx yzy yzz zxx zxy zxz zyx zyy zyz zzx zzy
        zzz;
    Vec4: xxxx xxxy xxxz xxyx xxyy xxyz xxzx xxzy xxzz xyxx xyxy xyxz xyyx xyyy xyyz xyzx xyzy xyzz xzxx xzxy xzxz
        xzyx xzyy xzyz xzzx xzzy xzzz yxxx yxxy yxxz yxyx yxyy yxyz yxzx yxzy yxzz yyxx yyxy yyxz yyyx
        yyyy yyyz yyzx yyzy yyzz yzxx yzxy yzxz yzyx yzyy yzyz yzzx yzzy yzzz zxxx zxxy zxxz zxyx zxyy
        zxyz zxzx zxzy zxzz zyxx zyxy zyxz zyyx zyyy zyyz zyzx zyzy zyzz zzxx zzxy zzxz zzyx zzyy zzyz
        zzzx zzzy zzzz;
}
