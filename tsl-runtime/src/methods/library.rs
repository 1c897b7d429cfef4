//! Each function of the library as a method on its first argument, as in three.js's TSL.

use super::*;
use crate::lang::texture::Texture2d;
use crate::lang::{Called, Is, Vector, Widen};
use crate::library::{self, Difference, Invertible, Lattice, Remap};

/// A row has a signature, in which the receiver is a `T`, and the functions that share it.
macro_rules! forward {
    ($($bounds:tt $params:tt -> $result:ty: $($name:ident)*;)*) => {
        impl<T> dyn Library<T> {$($(
            forward!(@one $name $bounds $params $result);
        )*)*}
    };
    (@one $name:ident [Is<$only:ty> $(; $($generics:tt)*)?] $params:tt $result:ty) => {
        forward!(@on $only, $name [Is<$only> $(; $($generics)*)?] $params $result);
    };
    (@one $name:ident $bounds:tt $params:tt $result:ty) => {
        forward!(@on T, $name $bounds $params $result);
    };
    (@on $receiver:ty, $name:ident [$family:path $(; $($generics:tt)*)?] ($($param:ident: $ty:ty),*) $result:ty) => {
        #[allow(clippy::too_many_arguments, reason = "as many as the function")]
        #[must_use]
        #[track_caller]
        pub fn $name<$($($generics)*)?>(&self, $($param: In<$ty>),*) -> Node<$result>
        where
            T: $family,
        {
            Called(library::$name(&self.__receiver().retype::<$receiver>(), $(&$param.node()),*)).returned()
        }
    };
}

forward! {
    [Float]() -> T: pow2 pow3 pow4 cbrt reciprocal srgb_transfer_eotf srgb_transfer_oetf
        osc_sine osc_square osc_triangle osc_sawtooth;
    [Float](a: f32) -> T: posterize;
    [Float](a: f32, b: f32) -> T: dither f_schlick mx_contrast;
    [Float](a: T) -> f32: sd_box;
    [Float](a: T, b: f32) -> f32: sd_plane sd_rounded_box;
    [Float](a: T, b: T, c: f32) -> f32: sd_capsule;
    [Value; B: Difference<T, V>, V: Value](a: B) -> V: difference;
    [Value; I: Value, O: Remap<T, I, V>, V: Value](a: I, b: I, c: O, d: O) -> V: remap remap_clamp;

    [Float; B: Widen<T>](a: B) -> T: mx_add mx_subtract mx_multiply mx_divide mx_modulo mx_power mx_safepower
        mx_atan2 mx_invert;
    [Float; B: Widen<T>](a: B, b: B) -> T: mx_smoothstep;
    [Float](a: T, b: Vec2) -> T: mx_ramplr mx_ramptb;
    [Float](a: T, b: f32, c: Vec2) -> T: mx_splitlr mx_splittb;
    [Float](a: T, b: T, c: T, d: Vec2) -> T: mx_ramp4;

    [Lattice]() -> Vec4: mx_noise_vec4;
    [Lattice](a: f32) -> Vec3: mx_worley_noise_vec3;
    [Lattice](a: f32, b: i32) -> Vec3: mx_worley_noise_vec3_style;
    [Lattice](a: i32, b: f32, c: f32, d: f32) -> Vec2: mx_fractal_noise_vec2;
    [Lattice](a: i32, b: f32, c: f32, d: f32) -> Vec4: mx_fractal_noise_vec4;
    [Lattice]() -> f32: mx_noise_float mx_cell_noise_float;
    [Lattice]() -> Vec3: mx_noise_vec3 mx_cell_noise_vec3;
    [Lattice](a: f32) -> f32: mx_worley_noise_float;
    [Lattice](a: f32) -> Vec2: mx_worley_noise_vec2;
    [Lattice](a: i32, b: f32, c: f32, d: f32) -> f32: mx_fractal_noise_float;
    [Lattice](a: i32, b: f32, c: f32, d: f32) -> Vec3: mx_fractal_noise_vec3;

    [Is<u32>]() -> f32: hash;
    [Is<u32>]() -> Vec3: hex_color;
    [Is<i32>](a: i32, b: f32) -> Vec2: vogel_disk_sample;
    [Is<i32>](a: Vec2, b: Vec2, c: Vec2, d: f32, e: f32, f: f32, g: bool, h: i32, i: f32, j: f32, k: i32) -> f32:
        mx_unifiednoise2d;
    [Is<i32>](a: Vec3, b: Vec3, c: Vec3, d: f32, e: f32, f: f32, g: bool, h: i32, i: f32, j: f32, k: i32) -> f32:
        mx_unifiednoise3d;
    [Is<f32>](a: f32) -> f32: parabola gain sinc d_ggx mx_aastep;
    [Is<f32>; V: Vector](a: f32, b: V, c: V) -> V: mx_ifgreater mx_ifgreatereq mx_ifequal;
    [Is<f32>](a: f32, b: f32) -> f32: pcurve smooth_union smooth_intersection smooth_subtraction
        v_ggx_smith_correlated get_distance_attenuation view_z_to_orthographic_depth
        orthographic_depth_to_view_z view_z_to_perspective_depth perspective_depth_to_view_z;

    [Is<Vec2>]() -> f32: bayer interleaved_gradient_noise checker;
    [Is<Vec2>]() -> Vec3: unpack_octahedral_to_normal equirect_direction;
    [Is<Vec2>](a: f32) -> f32: sd_circle;
    [Is<Vec2>](a: f32, b: u32) -> f32: sd_regular_polygon;
    [Is<Vec2>](a: f32, b: f32, c: f32) -> f32: sd_arc;
    [Is<Vec2>](a: f32, b: f32, c: u32) -> f32: sd_star;
    [Is<Vec2>; const N: usize](a: [Vec2; N]) -> f32: sd_polygon;
    [Is<Vec2>](a: f32, b: Vec2) -> Vec2: rotate_uv spherize_uv;
    [Is<Vec2>](a: Vec2, b: f32) -> Vec2: spritesheet_uv;
    [Is<Vec2>](a: f32) -> Vec2: mx_rotate2d;
    [Is<Vec2>](a: Vec2, b: Vec2) -> Vec2: mx_transform_uv;
    [Is<Vec2>](a: Vec2, b: Vec2, c: f32, d: Vec2, e: i32) -> Vec2: mx_place2d;
    [Is<Vec2>](a: f32, b: i32) -> f32: mx_worley_noise_float_2d;
    [Is<Vec2>](a: i32, b: f32, c: f32, d: f32) -> f32: mx_fractal_noise_float_2d;

    [Is<Vec3>]() -> f32: luminance grayscale;
    [Is<Vec3>]() -> Vec2: pack_normal_to_octahedral equirect_uv;
    [Is<Vec3>]() -> Vec3: brdf_lambert mx_hsvtorgb mx_rgbtohsv pack_normal_to_rgb unpack_rgb_to_normal
        mx_srgb_texture_to_lin_rec709;
    [Is<Vec3>](a: f32, b: i32) -> f32: mx_worley_noise_float_3d;
    [Is<Vec3>](a: f32, b: Vec3) -> Vec3: mx_rotate3d;
    [Is<Vec3>](a: f32) -> f32: sd_sphere sd_octahedron;
    [Is<Vec3>](a: f32, b: f32) -> f32: sd_torus sd_cylinder sd_cone;
    [Is<Vec3>](a: f32) -> Vec3: saturation vibrance hue triplanar_weights linear_tone_mapping
        reinhard_tone_mapping cineon_tone_mapping aces_filmic_tone_mapping agx_tone_mapping neutral_tone_mapping;
    [Is<Vec3>](a: Vec3) -> Vec3: blend_burn blend_dodge blend_screen blend_overlay bump_normal;
    [Is<Vec3>](a: Vec3, b: f32) -> Vec3: bump_map;
    [Is<Vec3>](a: Vec4) -> Mat3: tangent_frame;
    [Is<Vec3>](a: Vec3, b: Vec2) -> Mat3: cotangent_frame;

    [Is<Vec4>]() -> Vec4: premultiply_alpha unpremultiply_alpha;
    [Is<Vec4>](a: Vec4) -> Vec4: blend_color;
    [Is<Vec4>](a: Vec3, b: Vec3, c: Vec3, d: f32) -> Vec4: cdl;
    [Is<Mat3>](a: Vec3, b: f32) -> Vec3: normal_map;

    [Is<Texture2d>](a: Vec2) -> Vec4: texture_bicubic texture_catmull_rom;
    [Is<Texture2d>](a: Vec2, b: f32) -> Vec4: texture_bicubic_level;
    [Is<Texture2d>](a: Vec3, b: Vec3, c: f32) -> Vec4: triplanar_texture;
}

// `Quat` has an `inverse` of its own, and `vectors` has `rotate`, which glam has too.
impl<T: Invertible> dyn Library<T> {
    forward!(@one inverse [Invertible] () T);
}
