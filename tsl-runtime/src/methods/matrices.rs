//! The square matrices.

use super::*;
use crate::lang::Host;

macro_rules! squares {
    ($($matrix:ident $column:ident $size:literal [$($axis:ident $component:ident)*]
        $mul_vec:ident $transpose_mul_vec:ident $mul:ident $add:ident $sub:ident;)*
    ) => {$(
        methods! {
            impl[] $matrix {
                $mul_vec(m, v: $column) -> $column = m * v;
                $transpose_mul_vec(m, v: $column) -> $column = v * m;
                $mul(a, b: $matrix) -> $matrix = a * b;
                $add(a, b: $matrix) -> $matrix = a + b;
                $sub(a, b: $matrix) -> $matrix = a - b;
                mul_scalar(m, factor: f32) -> $matrix = m * factor;
                div_scalar(m, divisor: f32) -> $matrix = m / divisor;
                mul_diagonal_scale(m, scale: $column) -> $matrix = $matrix::from_cols($(m.$axis * scale.$component),*);
                abs(m) -> $matrix = $matrix::from_cols($(m.$axis.abs()),*);
                recip(m) -> $matrix = $matrix::from_cols($(m.$axis.recip()),*);
                diagonal(m) -> $column = $column::new($(m.$axis.$component),*);
                is_finite(m) -> bool = $(m.$axis.is_finite())&*;
                is_nan(m) -> bool = $(m.$axis.is_nan())|*;
                abs_diff_eq(a, b: $matrix, tolerance: f32) -> bool = $(a.$axis.abs_diff_eq(b.$axis, tolerance))&*;
                inverse_or_zero(m) -> $matrix = if is_invertible(determinant(m)) { m.inverse() } else { $matrix::ZERO };
                try_inverse(m) -> Option<$matrix> = if is_invertible(determinant(m)) { Some(m.inverse()) } else { None };
                to_cols_array(m) -> [f32; $size * $size] = reshape::<_, [f32; $size * $size]>(m);
                to_cols_array_2d(m) -> [[f32; $size]; $size] = reshape::<_, [[f32; $size]; $size]>(m);
                to_rows_array(m) -> [f32; $size * $size] = reshape::<_, [f32; $size * $size]>(transpose(m));
            }
        }

        constructors! {
            impl $matrix {
                from_rows($($component: $column),*) = transpose($matrix::from_cols($($component),*));
                from_cols_array(entries: [f32; $size * $size]) = reshape::<_, $matrix>(entries);
                from_cols_array_2d(columns: [[f32; $size]; $size]) = reshape::<_, $matrix>(columns);
                from_rows_array(entries: [f32; $size * $size]) = transpose($matrix::from_cols_array(&entries));
            }
        }
    )*};
}

squares! {
    Mat2 Vec2 2 [x_axis x y_axis y] mul_vec2 transpose_mul_vec2 mul_mat2 add_mat2 sub_mat2;
    Mat3 Vec3 3 [x_axis x y_axis y z_axis z] mul_vec3 transpose_mul_vec3 mul_mat3 add_mat3 sub_mat3;
    Mat4 Vec4 4 [x_axis x y_axis y z_axis z w_axis w] mul_vec4 transpose_mul_vec4 mul_mat4 add_mat4 sub_mat4;
}

/// glam divides and looks for infinities, which a GPU need not give.
#[shader_item]
#[inline(always)]
fn is_invertible(determinant: f32) -> bool {
    determinant.is_normal()
}

methods! {
    impl[] Mat4 {
        to_scale_rotation_translation(m) -> (Vec3, Quat, Vec3) = {
            let linear = Mat3::from_mat4(m);
            let scale = vec3(length(linear[0]) * determinant(linear).signum(), length(linear[1]), length(linear[2]));
            (scale, Quat::from_mat3(&linear.mul_diagonal_scale(1 / scale)), m[3].xyz)
        };
    }
}

constructors! {
    impl Mat2 {
        from_scale_angle(scale: Vec2, angle: f32) = Mat2::from_angle(angle).mul_diagonal_scale(scale);
        from_mat3(m: Mat3) = mat2(m[0].xy, m[1].xy);
    }

    impl Mat3 {
        from_mat2(m: Mat2) = mat3(vec3(m[0], 0), vec3(m[1], 0), Vec3::Z);
        from_quat(q: Quat) = {
            let (twice, w) = (q.xyz * 2, q.w);
            let diagonal = 1 - twice.yzx * q.yzx - twice.zxy * q.zxy;
            let (even, odd) = (twice.yzx * q.zxy, twice * w);
            let (above, below) = (even - odd, even + odd);
            mat3(diagonal.x, below.z, above.y, above.z, diagonal.y, below.x, below.y, above.x, diagonal.z)
        };
        from_axis_angle(axis: Vec3, angle: f32) = Mat3::from_quat(Quat::from_axis_angle(axis, angle));
        from_scale_angle_translation(scale: Vec2, angle: f32, offset: Vec2) = {
            let linear = Mat2::from_scale_angle(scale, angle);
            mat3(vec3(linear[0], 0), vec3(linear[1], 0), vec3(offset, 1))
        };
    }

    impl Mat4 {
        from_mat3(m: Mat3) = Mat4::from_mat3_translation(m, Vec3::ZERO);
        from_mat3_translation(m: Mat3, offset: Vec3) = mat4(vec4(m[0], 0), vec4(m[1], 0), vec4(m[2], 0), vec4(offset, 1));
        from_quat(q: Quat) = Mat4::from_mat3(Mat3::from_quat(q));
        from_axis_angle(axis: Vec3, angle: f32) = Mat4::from_mat3(Mat3::from_axis_angle(axis, angle));
        from_rotation_translation(q: Quat, offset: Vec3) = Mat4::from_mat3_translation(Mat3::from_quat(q), offset);
        from_scale_rotation_translation(scale: Vec3, q: Quat, offset: Vec3) =
            Mat4::from_mat3_translation(Mat3::from_quat(q).mul_diagonal_scale(scale), offset);
    }
}

macro_rules! from_euler {
    ($($matrix:ident)*) => {$(
        #[doc(hidden)]
        impl Node<$matrix> {
            #[track_caller]
            #[inline]
            pub fn from_euler(order: Host<EulerRot>, a: In<f32>, b: In<f32>, c: In<f32>) -> Self {
                Self::from_quat(&returned(Quat::from_euler_in_shader(order, a, b, c)))
            }
        }
    )*};
}

from_euler!(Mat3 Mat4);
