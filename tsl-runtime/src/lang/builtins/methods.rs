//! Methods that `std` and glam have under their own names, with the same meaning.

use glam::*;

use super::*;
use crate::graph::{Op, Scalar};
use crate::lang::operators::unsigned;
use crate::lang::recorder::{apply, record};
use crate::lang::*;

const EXPONENT: u32 = 0x7f80_0000;

/// Declares methods by what they give.
macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident($this:ident $(, $param:ident: $ty:ty)*) -> $result:ty where $bound:path = $body:expr;)*) => {
        impl<T> Node<T> {$(
            $(#[$doc])*
            #[must_use]
            #[track_caller]
            pub fn $name($this $(, $param: $ty)*) -> Node<$result> where T: $bound {
                $body
            }
        )*}
    };
}

methods! {
    /// `log(self)`.
    ln(self) -> T where Float = self.log();
    /// The logarithm to base 10.
    log10(self) -> T where Float = apply(Op::Mul, &[self.log2().handle, constant(std::f32::consts::LOG10_2).handle]);
    /// `(sin(self), cos(self))`.
    sin_cos(self) -> (T, T) where Float = tuple((self.sin(), self.cos()));
    /// The magnitude of `self` with the sign of `sign`.
    copysign(self, sign: In<T>) -> T where Float = with_sign(self.abs().handle, sign.node().handle);
    /// `sign(self)`, except that a float zero gives 1 with its sign.
    signum(self) -> T where Signed = match T::TYPE.scalar() {
        Some(Scalar::F32) => with_sign(splat::<T>(constant(1.0_f32).retype::<T::Scalar>()).handle, self.handle),
        _ => self.sign(),
    };
    /// The remainder that is never negative.
    rem_euclid(self, divisor: In<T>) -> T where Numeric = {
        let rest = apply::<T>(Op::Rem, &[self.handle, divisor.node().handle]).handle;
        let raised = apply::<T>(Op::Add, &[rest, divisor.node().abs().handle]).handle;
        apply(Op::Select, &[rest, raised, op(Op::Lt, &[rest, Handle::Literal(0)])])
    };
    /// `count_one_bits(self)`, as `u32`s.
    count_ones(self) -> T::Uints where Integer = Node::new(unsigned(self.count_one_bits().handle));
    /// `count_leading_zeros(self)`, as `u32`s.
    leading_zeros(self) -> T::Uints where Integer = Node::new(unsigned(self.count_leading_zeros().handle));
    /// `count_trailing_zeros(self)`, as `u32`s.
    trailing_zeros(self) -> T::Uints where Integer = Node::new(unsigned(self.count_trailing_zeros().handle));
    /// `fract(self)`.
    fract_gl(self) -> T where Float = self.fract();
    /// `1 / self`.
    recip(self) -> T where Float = apply(Op::Div, &[Handle::Literal(1), self.handle]);
    /// `pow(self, exponent)`.
    powf(self, exponent: In<f32>) -> T where Float = self.pow(exponent);
    /// `self` to a whole power that is known while the shader is recorded. Unlike `pow`, it takes a
    /// negative `self`.
    powi(self, exponent: Host<i32>) -> T where Float = {
        let exponent = exponent.value();
        let product = power(self, exponent.unsigned_abs());
        if exponent < 0 { product.recip() } else { product }
    };
    /// `fma(self, factor, term)`.
    mul_add(self, factor: In<T>, term: In<T>) -> T where Float = {
        apply(Op::Fma, &[self.handle, factor.node().handle, term.node().handle])
    };
    /// `radians(self)`.
    to_radians(self) -> T where Float = self.radians();
    /// `degrees(self)`.
    to_degrees(self) -> T where Float = self.degrees();
    /// `length_squared(self - other)`.
    distance_squared(self, other: In<T>) -> T::Scalar where Numeric = {
        apply::<T>(Op::Sub, &[self.handle, other.node().handle]).length_squared()
    };
    /// `normalize(self)`, or zero where that is undefined.
    normalize_or_zero(self) -> T where Float = self.normalize_or(&splat::<T>(constant(0.0_f32)));
    /// `normalize(self)`, or `fallback` where the squared length is not a normal, finite number.
    normalize_or(self, fallback: In<T>) -> T where Float = {
        let (squared, fallback) = (self.length_squared(), fallback.node());
        let is_long = op(Op::Ge, &[squared.handle, constant(f32::MIN_POSITIVE).handle]);
        let branch = If::begin(apply::<bool>(Op::And, &[is_long, squared.is_finite().handle]));
        branch.give(self.normalize());
        branch.otherwise();
        branch.give(fallback);
        branch.end()
    };
    /// `self`, shortened to the length `max` if it is longer.
    clamp_length_max(self, max: In<f32>) -> T where Float = {
        let (squared, max) = (self.length_squared(), max.node().handle);
        let branch = If::begin(apply::<bool>(Op::Gt, &[squared.handle, op(Op::Mul, &[max, max])]));
        branch.give(apply::<T>(Op::Mul, &[max, op(Op::Div, &[self.handle, squared.sqrt().handle])]));
        branch.otherwise();
        branch.give(self);
        branch.end()
    };
    /// The part of `self` along `other`, which must not be zero.
    project_onto(self, other: In<T>) -> T where Float = {
        let other = other.node();
        apply(Op::Mul, &[other.handle, op(Op::Div, &[self.dot(&other).handle, other.length_squared().handle])])
    };
    /// `self + other`, or the nearest number that the type can hold.
    saturating_add(self, other: In<T>) -> T where Integer = {
        let other = other.node().handle;
        let kept = match T::TYPE.scalar() {
            Some(Scalar::U32) => op(Op::Min, &[self.handle, op(Op::Not, &[other])]),
            _ => within_i32(self.handle, Op::Sub, [Op::Min, Op::Max], other),
        };
        apply(Op::Add, &[kept, other])
    };
    /// `self - other`, or the nearest number that the type can hold.
    saturating_sub(self, other: In<T>) -> T where Integer = {
        let other = other.node().handle;
        let kept = match T::TYPE.scalar() {
            Some(Scalar::U32) => op(Op::Max, &[self.handle, other]),
            _ => within_i32(self.handle, Op::Add, [Op::Max, Op::Min], other),
        };
        apply(Op::Sub, &[kept, other])
    };
}

/// [`apply`], for a step whose type nothing needs.
#[track_caller]
fn op(op: Op, operands: &[Handle]) -> Handle {
    apply::<()>(op, operands).handle
}

/// `value`, clamped to the ends of `i32` after `inwards` has moved each by one side of `amount`.
#[track_caller]
fn within_i32(value: Handle, inwards: Op, [low_side, high_side]: [Op; 2], amount: Handle) -> Handle {
    let low = op(inwards, &[Handle::Literal(i32::MIN.into()), op(low_side, &[amount, Handle::Literal(0)])]);
    let high = op(inwards, &[Handle::Literal(i32::MAX.into()), op(high_side, &[amount, Handle::Literal(0)])]);
    op(Op::Clamp, &[value, low, high])
}

#[track_caller]
fn reinterpret<T>(value: Handle, scalar: Scalar) -> Node<T> {
    record(|recorder| recorder.value(value).map(|value| recorder.bitcast(value, scalar)))
}

/// It selects, where moving the sign bit would lose the derivative of `magnitude`.
#[track_caller]
fn with_sign<T>(magnitude: Handle, sign: Handle) -> Node<T> {
    let is_negative: Node<()> =
        apply(Op::Lt, &[reinterpret::<()>(sign, Scalar::I32).handle, Handle::Literal(0)]);
    apply(Op::Select, &[magnitude, op(Op::Neg, &[magnitude]), is_negative.handle])
}

/// By squaring.
#[track_caller]
fn power<T: Float>(base: Node<T>, exponent: u32) -> Node<T> {
    match exponent {
        0 => splat(constant(1.0_f32)),
        1 => base,
        _ => {
            let root = power(base, exponent / 2).handle;
            let square = apply(Op::Mul, &[root, root]);
            if exponent.is_multiple_of(2) { square } else { apply(Op::Mul, &[square.handle, base.handle]) }
        }
    }
}

macro_rules! conversions {
    ($($name:ident $ty:ident)*) => {
        methods! {$(
            #[doc = concat!("`self as ", stringify!($ty), "`.")]
            $name(self) -> $ty where Cast<$ty> = cast(self);
        )*}
    };
}

conversions! {
    as_vec2 Vec2 as_vec3 Vec3 as_vec4 Vec4
    as_ivec2 IVec2 as_ivec3 IVec3 as_ivec4 IVec4
    as_uvec2 UVec2 as_uvec3 UVec3 as_uvec4 UVec4
}

macro_rules! comparisons {
    ($($name:ident $op:ident $symbol:literal;)*) => {
        methods! {$(
            #[doc = concat!("`self ", $symbol, " other`.")]
            $name(self, other: In<T>) -> T::Bools where Numeric = apply(Op::$op, &[self.handle, other.node().handle]);
        )*}
    };
}

comparisons! {
    cmpeq Eq "==";
    cmpne Ne "!=";
    cmplt Lt "<";
    cmple Le "<=";
    cmpgt Gt ">";
    cmpge Ge ">=";
}

impl Node<f32> {
    /// The distance of (`self`, `other`) from the origin, also where its square would overflow.
    #[must_use]
    #[track_caller]
    pub fn hypot(self, other: In<f32>) -> Self {
        let other = other.node();
        // A GPU can divide by any number in this range, and then square any quotient.
        let scale = self.abs().max(&other.abs()).clamp(&constant(1e-30_f32), &constant(1e30_f32)).handle;
        let scaled = op(Op::Div, &[construct::<Vec2>((self, other)).handle, scale]);
        apply(Op::Mul, &[op(Op::Length, &[scaled]), scale])
    }
}

impl Node<u32> {
    /// `self / divisor`, rounded up.
    #[must_use]
    #[track_caller]
    pub fn div_ceil(self, divisor: In<u32>) -> Self {
        let operands = [self.handle, divisor.node().handle];
        apply(Op::Add, &[op(Op::Div, &operands), op(Op::Min, &[op(Op::Rem, &operands), Handle::Literal(1)])])
    }

    /// The bits moved up by `count`, with those that leave coming back at the bottom.
    #[must_use]
    #[track_caller]
    pub fn rotate_left(self, count: In<u32>) -> Self {
        self.rotate_bits([Op::Shl, Op::Shr], count.node())
    }

    /// The bits moved down by `count`, with those that leave coming back at the top.
    #[must_use]
    #[track_caller]
    pub fn rotate_right(self, count: In<u32>) -> Self {
        self.rotate_bits([Op::Shr, Op::Shl], count.node())
    }

    /// A shift takes its count modulo 32, so this holds for any count.
    #[track_caller]
    fn rotate_bits(self, [forth, back]: [Op; 2], count: Self) -> Self {
        let rest: Self = apply(Op::Sub, &[Handle::Literal(32), count.handle]);
        let parts: [Self; 2] =
            [apply(forth, &[self.handle, count.handle]), apply(back, &[self.handle, rest.handle])];
        apply(Op::Or, &parts.map(handle))
    }
}

impl Node<Vec2> {
    /// The vector turned a quarter of a circle, from x towards y.
    #[must_use]
    #[track_caller]
    pub fn perp(self) -> Self {
        let [x, y] = [swizzle::<_, f32>(self, &[0]), swizzle(self, &[1])];
        construct((apply::<f32>(Op::Neg, &[y.handle]), x))
    }

    /// `self.perp().dot(other)`, which is the cross product in the plane.
    #[must_use]
    #[track_caller]
    pub fn perp_dot(self, other: In<Vec2>) -> Node<f32> {
        self.perp().dot(other)
    }

    /// The unit vector at this angle from x towards y.
    #[must_use]
    #[track_caller]
    pub fn from_angle(angle: In<f32>) -> Self {
        let angle = angle.node();
        construct((angle.cos(), angle.sin()))
    }
}

impl Node<Vec3> {
    /// The angle to `other`, in 0..=π. Neither may be zero.
    #[must_use]
    #[track_caller]
    pub fn angle_between(self, other: In<Vec3>) -> Node<f32> {
        // `acos` is coarse on GPUs, and loses small angles.
        self.cross(other).length().atan2(&self.dot(other))
    }
}

impl<T> Node<T> {
    /// `mix(self, other, t)`.
    #[must_use]
    #[track_caller]
    pub fn lerp<B: With<T>, C: With<B::Output, Output: Float>>(
        self,
        other: In<B>,
        t: In<C>,
    ) -> Node<C::Output> {
        mix::<T, B, C>(&self, other, t)
    }

    /// `smoothstep(low, high, self)`.
    #[must_use]
    #[track_caller]
    pub fn smoothstep<B: With<T>, C: With<B::Output, Output: Float>>(
        self,
        low: In<B>,
        high: In<C>,
    ) -> Node<C::Output> {
        apply(Op::Smoothstep, &[low.node().handle, high.node().handle, self.handle])
    }

    /// The bits of each component. `f32::from_bits` and `bitcast` go back.
    #[must_use]
    #[track_caller]
    pub fn to_bits(self) -> Node<T::Uints>
    where
        T: Float,
    {
        reinterpret(self.handle, Scalar::U32)
    }

    /// Whether any component is a NaN. It tests the bits, because a GPU may take `x != x` as false.
    #[must_use]
    #[track_caller]
    pub fn is_nan(self) -> Node<bool>
    where
        T: Float,
    {
        self.compare_magnitude(Op::Gt).any()
    }

    /// Whether no component is a NaN or an infinity.
    #[must_use]
    #[track_caller]
    pub fn is_finite(self) -> Node<bool>
    where
        T: Float,
    {
        self.compare_magnitude(Op::Lt).all()
    }

    /// Compares the bits without the sign with those of infinity.
    #[track_caller]
    fn compare_magnitude(self, op: Op) -> Node<T::Bools>
    where
        T: Float,
    {
        let magnitude: Node<()> = apply(Op::And, &[self.to_bits().handle, constant(u32::MAX >> 1).handle]);
        apply(op, &[magnitude.handle, constant(EXPONENT).handle])
    }
}

macro_rules! folds {
    ($($(#[$doc:meta])* $name:ident $op:ident;)*) => {
        impl<T> Node<T> {$(
            $(#[$doc])*
            #[must_use]
            #[track_caller]
            pub fn $name(self) -> Node<T::Scalar> where T: Numeric {
                fold(Op::$op, self.handle)
            }
        )*}
    };
}

folds! {
    /// The least component.
    min_element Min;
    /// The greatest component.
    max_element Max;
    /// The sum of the components.
    element_sum Add;
    /// The product of the components.
    element_product Mul;
}

#[track_caller]
fn fold<T>(op: Op, vector: Handle) -> Node<T> {
    record(|recorder| {
        let vector = recorder.value(vector)?;
        let first = recorder.part(vector, 0);
        Ok((1..recorder.ty(vector).width()).fold(first, |so_far, component| {
            let next = recorder.part(vector, component.into());
            recorder.op(op, &[so_far, next])
        }))
    })
}

macro_rules! wrapping {
    ($($name:ident $op:ident $symbol:literal;)*) => {
        impl<T> Node<T> {$(
            #[doc = concat!("`self ", $symbol, " other`. Integers in a shader always wrap.")]
            #[must_use]
            #[track_caller]
            pub fn $name<B: With<T, Output: Integer>>(self, other: In<B>) -> Node<B::Output> {
                apply(Op::$op, &[self.handle, other.node().handle])
            }
        )*}
    };
}

wrapping! {
    wrapping_add Add "+";
    wrapping_sub Sub "-";
    wrapping_mul Mul "*";
}

macro_rules! resizing {
    ($($scalar:ident: $($short:ident $long:ident $kept:expr),*;)*) => {$($(
        impl Node<$short> {
            /// The vector with one more component.
            #[must_use]
            #[track_caller]
            pub fn extend(self, last: In<$scalar>) -> Node<$long> {
                construct((self, last.node()))
            }
        }

        impl Node<$long> {
            /// The vector without its last component.
            #[must_use]
            #[track_caller]
            pub fn truncate(self) -> Node<$short> {
                swizzle(self, &$kept)
            }
        }
    )*)*};
}

resizing! {
    f32: Vec2 Vec3 [0, 1], Vec3 Vec4 [0, 1, 2];
    i32: IVec2 IVec3 [0, 1], IVec3 IVec4 [0, 1, 2];
    u32: UVec2 UVec3 [0, 1], UVec3 UVec4 [0, 1, 2];
}
