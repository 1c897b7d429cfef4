//! Each call that three.js's values were recorded for, as a shader of one common signature.

use std::any::type_name;
use std::collections::HashMap;

use tsl_runtime::Shape;
use tsl_runtime::prelude::*;

pub type Arguments = [Slot; 5];
pub type Call = Shader<fn(Arguments) -> Slot>;

/// Calls by their spelling and the types of their parameters, without spaces.
#[derive(Default)]
pub struct Calls(HashMap<String, Call>);

impl Calls {
    fn key(spelling: &str, types: &[&str]) -> String {
        format!("{spelling}:{}", types.join(",")).split_whitespace().collect()
    }

    pub fn get(&self, spelling: &str, types: &[&str]) -> Option<&Call> {
        self.0.get(&Self::key(spelling, types))
    }
}

fn name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap()
}

/// A number for the type of this name.
pub fn tag(name: &str) -> u32 {
    name.bytes().fold(0, |tag, byte| tag.wrapping_mul(31).wrapping_add(byte.into()))
}

shader! {
    /// Room for a scalar, a vector or a matrix.
    #[derive(Debug, Default)]
    pub struct Slot { pub tag: u32, pub columns: [Vec4; 4], pub integers: UVec4 }

    pub trait Stored: Value {
        fn load(slot: Slot) -> Self;
        fn store(slot: &mut Slot, value: Self);
    }

    fn slot_of<T: Stored>(value: T) -> Slot {
        let mut slot = host!(Slot { tag: tag(name::<T>()), ..Slot::default() });
        T::store(&mut slot, value);
        slot
    }
}

macro_rules! stored {
    ($($($ty:ident $part:ident),*: $kind:ident;)*) => { $($(stored!($kind $ty $part);)*)* };
    (floats $ty:ident $part:ident) => {
        stored!($ty, |slot| slot.columns[0].$part, |value| slot.columns[0].$part = value);
    };
    (integers $ty:ident $part:ident) => {
        stored!($ty, |slot| slot.integers.$part as $ty, |value| slot.integers.$part = value as <$ty as Shape>::Uints);
    };
    (bools $ty:ident $part:ident) => {
        stored!($ty, |slot| slot.integers.$part != 0, |value| slot.integers.$part = value as <$ty as Shape>::Uints);
    };
    (matrices $ty:ident $part:ident) => {
        stored!(
            $ty,
            |slot| {
                let mut matrix = $ty::ZERO;
                for i in host!(0..stringify!($part).len() as u32) { matrix[i] = slot.columns[i].$part; }
                matrix
            },
            |matrix| for i in host!(0..stringify!($part).len() as u32) { slot.columns[i].$part = matrix[i]; }
        );
    };
    ($ty:ident, |$slot:ident| $load:expr, |$value:ident| $store:expr) => {
        shader! {
            impl Stored for $ty {
                fn load($slot: Slot) -> $ty { $load }
                fn store($slot: &mut Slot, $value: $ty) { $store; }
            }
        }
    };
}

stored! {
    f32 x, Vec2 xy, Vec3 xyz, Vec4 xyzw: floats;
    i32 x, u32 x, IVec3 xyz, UVec3 xyz: integers;
    bool x, BVec2 xy, BVec3 xyz, BVec4 xyzw: bools;
    Mat2 xy, Mat3 xyz, Mat4 xyzw: matrices;
}

/// Adds calls over the parameters before them. The tokens that run are the spelling that is looked up.
macro_rules! spell {
    ($calls:ident; $($params:tt { $($call:expr),* $(,)? })*) => { $($(spell!(@one $calls $params $call);)*)* };
    (@one $calls:ident ($($param:ident: $ty:ident),*) $call:expr) => {
        $calls.0.insert(
            Calls::key(stringify!($call), &[$(name::<$ty>()),*]),
            shader!(|arguments: Arguments| {
                let [$($param,)* ..] = arguments;
                $(let $param = load::<$ty>($param);)*
                slot_of($call)
            }),
        );
    };
}

shader! {
    #[inline(always)]
    fn load<T: Stored>(slot: Slot) -> T { T::load(slot) }
}

pub fn builtins() -> Calls {
    fn floats<V: Float<Bools: Stored> + Stored>(calls: &mut Calls) {
        spell! { calls;
            (a: V) {
                abs(a), sign(a), floor(a), ceil(a), fract(a), round(a), trunc(a), -a, one_minus(a), saturate(a),
                radians(a), degrees(a), exp(a), exp2(a), log(a), log2(a), sqrt(a), inverse_sqrt(a), sin(a), cos(a),
                tan(a), asin(a), acos(a), atan(a), sinh(a), cosh(a), tanh(a), asinh(a), acosh(a), atanh(a),
                length(a), length_squared(a), normalize(a),
            }
            (a: V, b: V) {
                a == b, a != b, a < b, a > b, a <= b, a >= b, distance(a, b), atan2(a, b), dot(a, b), reflect(a, b),
            }
            (a: V, b: V, c: V) { mix(a, b, c), clamp(a, b, c), smoothstep(a, b, c), face_forward(a, b, c) }
            (a: V, b: V, c: f32) { mix(a, b, c), refract(a, b, c) }
            (a: V, b: f32, c: f32) { clamp(a, b, c) }
            (a: f32, b: f32, c: V) { smoothstep(a, b, c) }
            (a: bool, b: V, c: V) { select(c, b, a) }
        }
        arithmetic::<V, V>(calls);
    }

    fn arithmetic<A: Stored + Broadcast<B, Output: Float + Stored>, B: Stored>(calls: &mut Calls) {
        spell! { calls;
            (a: A, b: B) { a + b, a - b, a * b, a / b, modulo(a, b), min(a, b), max(a, b), pow(a, b), step(a, b) }
        }
    }

    macro_rules! integers {
        ($calls:ident $($ty:ident $unsigned:ident)*) => {$(
            spell! { $calls; (a: $ty, b: $unsigned) { a << b, a >> b } }
            integers::<$ty>($calls);
        )*};
    }

    fn integers<N: Integer + Stored>(calls: &mut Calls) {
        spell! { calls;
            (a: N) { !a, count_one_bits(a), count_leading_zeros(a), count_trailing_zeros(a) }
            (a: N, b: N) { a + b, a - b, a * b, a / b, a % b, min(a, b), max(a, b), a & b, a | b, a ^ b }
            (a: N, b: N, c: N) { clamp(a, b, c) }
        }
    }

    macro_rules! per_width {
        ($calls:ident $($matrix:ident $vector:ident $bools:ident)*) => {$(
            floats::<$vector>($calls);
            spell! { $calls;
                (a: $bools) { all(a), any(a) }
                (a: $matrix) { transpose(a), determinant(a) }
                (a: $matrix, b: $matrix) { a * b, a + b, a - b }
                (a: $matrix, b: $vector) { a * b }
                (a: $vector, b: $matrix) { a * b }
                (a: $matrix, b: f32) { a * b }
                (a: f32, b: $matrix) { a * b }
            }
        )*};
    }

    let mut all_calls = Calls::default();
    let calls = &mut all_calls;
    floats::<f32>(calls);
    per_width!(calls Mat2 Vec2 BVec2 Mat3 Vec3 BVec3 Mat4 Vec4 BVec4);
    arithmetic::<Vec3, f32>(calls);
    arithmetic::<f32, Vec3>(calls);
    integers!(calls i32 u32 u32 u32 IVec3 UVec3 UVec3 UVec3);
    spell! { calls;
        (a: i32) { abs(a), sign(a), -a, a as f32 }
        (a: IVec3) { abs(a), sign(a), -a }
        (a: f32) { a as i32, a as u32 }
        (a: Vec3, b: Vec3) { cross(a, b) }
        (a: BVec3, b: Vec3, c: Vec3) { select(c, b, a) }
        (a: bool, b: bool) { a && b, a || b, a ^ b }
        (a: bool) { !a }
        (a: BVec3) { !a }
    }
    all_calls
}

pub fn library() -> Calls {
    fn floats<V: Float + Stored>(calls: &mut Calls) {
        spell! { calls;
            (a: V) { pow2(a), pow3(a), pow4(a), cbrt(a), reciprocal(a) }
            (a: V, b: V) { difference(a, b) }
            (a: V, b: V, c: V, d: V, e: V) { remap(a, b, c, d, e), remap_clamp(a, b, c, d, e) }
            (a: V, b: f32, c: f32, d: f32, e: f32) { remap(a, b, c, d, e), remap_clamp(a, b, c, d, e) }
        }
    }

    macro_rules! noises {
        ($calls:ident $($ty:ident)*) => {$(
            spell! { $calls;
                (a: $ty) { mx_noise_float(a), mx_noise_vec3(a), mx_cell_noise_float(a), mx_cell_noise_vec3(a) }
                (a: $ty, b: f32) { mx_worley_noise_float(a, b), mx_worley_noise_vec2(a, b) }
                (a: $ty, b: i32, c: f32, d: f32, e: f32) {
                    mx_fractal_noise_float(a, b, c, d, e), mx_fractal_noise_vec3(a, b, c, d, e),
                }
            }
        )*};
    }

    let mut all_calls = Calls::default();
    let calls = &mut all_calls;
    for add in [floats::<f32>, floats::<Vec2>, floats::<Vec3>, floats::<Vec4>] {
        add(calls);
    }
    noises!(calls Vec2 Vec3);
    spell! { calls;
        (a: f32) { osc_sine(a), osc_square(a), osc_triangle(a), osc_sawtooth(a) }
        (a: u32) { hash(a) }
        (a: Vec2) { equirect_direction(a), checker(a), unpack_octahedral_to_normal(a) }
        (a: Vec3) {
            luminance(a), grayscale(a), srgb_transfer_eotf(a), srgb_transfer_oetf(a), mx_hsvtorgb(a),
            mx_rgbtohsv(a), equirect_uv(a), pack_normal_to_rgb(a), unpack_rgb_to_normal(a),
            pack_normal_to_octahedral(a), brdf_lambert(a),
        }
        (a: Vec4) { premultiply_alpha(a), unpremultiply_alpha(a) }
        (a: Mat2) { inverse(a) }
        (a: Mat3) { inverse(a) }
        (a: Mat4) { inverse(a) }
        (a: f32, b: f32) { parabola(a, b), gain(a, b), sinc(a, b), d_ggx(a, b) }
        (a: f32, b: Vec3) { difference(a, b) }
        (a: Vec2, b: f32) { rotate(a, b) }
        (a: Vec3, b: f32) {
            difference(a, b), saturation(a, b), vibrance(a, b), hue(a, b), posterize(a, b),
            linear_tone_mapping(a, b), reinhard_tone_mapping(a, b), cineon_tone_mapping(a, b),
            aces_filmic_tone_mapping(a, b), agx_tone_mapping(a, b), neutral_tone_mapping(a, b),
        }
        (a: Vec3, b: Vec3) {
            blend_burn(a, b), blend_dodge(a, b), blend_screen(a, b), blend_overlay(a, b), rotate(a, b),
        }
        (a: Vec4, b: Vec4) { blend_color(a, b) }
        (a: f32, b: f32, c: f32) {
            pcurve(a, b, c), view_z_to_orthographic_depth(a, b, c), orthographic_depth_to_view_z(a, b, c),
            view_z_to_perspective_depth(a, b, c), perspective_depth_to_view_z(a, b, c),
            v_ggx_smith_correlated(a, b, c), get_distance_attenuation(a, b, c),
        }
        (a: i32, b: i32, c: f32) { vogel_disk_sample(a, b, c) }
        (a: Vec2, b: f32, c: Vec2) { rotate_uv(a, b, c), spherize_uv(a, b, c) }
        (a: Vec2, b: Vec2, c: f32) { spritesheet_uv(a, b, c) }
        (a: Vec3, b: f32, c: f32) { f_schlick(a, b, c) }
        (a: Vec4, b: Vec3, c: Vec3, d: Vec3, e: f32) { cdl(a, b, c, d, e) }
    }
    all_calls
}
