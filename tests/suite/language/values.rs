use super::*;

shader! {
    #[derive(Debug, PartialEq)]
    struct Ray { origin: Vec3, t: f32, tag: u32, pass: bool }

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Bundle { rays: [Ray; 2], turn: Mat2 }

    #[derive(Debug, PartialEq)]
    struct Pair<T>(T, T);
}

const RAY: Ray = Ray { origin: vec3(1.0, 2.0, 3.0), t: 0.5, tag: 7, pass: true };

#[test]
fn let_takes_a_snapshot_and_shadows() {
    as_in_rust!([1.0, 5.0], |x: f32| {
        let mut v = x;
        let n = v + 1.0;
        v = 100.0;
        let x = {
            let x = x * 2.0;
            x + n
        };
        (n, v, x)
    });
}

#[test]
fn the_right_side_comes_before_the_index_and_the_old_value() {
    as_in_rust!([0, 1], |n: i32| {
        let (mut a, mut next) = ([0; 6], n);
        a[{
            next += 1;
            next
        } as usize] = {
            next += 1;
            next
        };
        a[{
            next += 1;
            next
        } as usize] += {
            next += 1;
            next
        };
        let mut x = 1;
        x += {
            x = 10;
            100
        };
        let sum = x + {
            x = 5;
            x
        };
        let read = a[{
            a[0] = 9;
            0
        }];
        (a, x, sum, read)
    });
}

#[test]
fn a_structs_fields_win_over_swizzles() {
    as_in_rust!([RAY], |ray: Ray| {
        let mut bundle = Bundle { turn: Mat2::IDENTITY, rays: [Ray { t: ray.t * 4.0, ..ray }, RAY] };
        bundle.rays[(ray.tag % 2) as usize].origin.y += ray.t;
        bundle.rays[0].pass = !ray.pass;
        bundle.turn.y_axis.x = 3.0;
        let Ray { tag, origin: Vec3 { z, .. }, .. } = bundle.rays[1];
        (bundle, tag, z)
    });
}

#[test]
fn tuples_and_generic_structs() {
    as_in_rust!([Pair(1, 2)], |pair: Pair<i32>| {
        let Pair(mut a, mut b) = pair;
        (a, b) = (b, a + b);
        let nested = ((a, 1.5), Pair(vec2(1.0, 2.0), Vec2::ONE));
        (Pair(b, nested.0.0), nested.1.0.y)
    });
}

#[test]
fn references_write_through() {
    as_in_rust!([0_u32, 1], |i: u32| {
        let mut rays = [RAY; 2];
        let ray = &mut rays[i as usize];
        ray.t += 1.0;
        *ray = Ray { tag: ray.tag + 1, ..*ray };
        rays
    });
}

#[test]
fn integer_literals_are_inferred() {
    as_in_rust!([3_u32, 40], |n: u32| {
        let (mut count, limit) = (0, 1 + 4);
        count += 2;
        for i in 0..limit {
            count += i * n;
        }
        (count, 1.max(n), 1 << (n % 8), -7 / 2, -7 % 2, n + 4_000_000_000, 3_000_000_000 as u32)
    });
}

#[test]
fn an_integer_literal_beside_a_float_is_a_float() {
    let shader = shader!(|v: Vec2| {
        let mut x = v.x / 2;
        x -= 1;
        (v * 2, 1 - v, x, -3 * x, Mat2::IDENTITY * 2 / 4)
    });
    let expected = (vec2(6.0, 10.0), vec2(-2.0, -4.0), 0.5, -1.5, Mat2::from_diagonal(Vec2::splat(0.5)));
    gives(&shader, &[(vec2(3.0, 5.0), expected)]);
}

#[test]
fn constructors_work_as_in_wgsl_and_glam() {
    let shader = shader!(|v: Vec2| {
        let vectors = [
            vec4(v, v.yx),
            vec4(0.5),
            vec4(1.0, v, 2.0),
            Vec4::new(v.x, 0.0, 1.0, v.y),
            Vec4::splat(v.y),
            vec4(),
        ];
        let turn = mat2(v.x, 2.0, 3.0, v.y);
        (vectors, turn, -Mat2::from_cols(v, v), mat3x2(v, v, v.yx) * vec3(1.0, 0.0, 1.0), uvec3(1, uvec2(2)))
    });
    let vectors =
        [[7.0, 8.0, 8.0, 7.0], [0.5; 4], [1.0, 7.0, 8.0, 2.0], [7.0, 0.0, 1.0, 8.0], [8.0; 4], [0.0; 4]];
    let (v, turn) = (vec2(7.0, 8.0), Mat2::from_cols_array(&[7.0, 2.0, 3.0, 8.0]));
    gives(&shader, &[(v, (vectors.map(Vec4::from), turn, mat2(-v, -v), Vec2::splat(15.0), uvec3(1, 2, 2)))]);
}

#[test]
fn casts_convert_each_component() {
    let shader =
        shader!(|v: Vec3| (v as IVec3, abs(v) as UVec3 as Vec3, (v > 0.0) as IVec3, true as u32, -1 as u32));
    gives(
        &shader,
        &[(vec3(-1.5, 2.75, 0.0), (ivec3(-1, 2, 0), vec3(1.0, 2.0, 0.0), ivec3(0, 1, 0), 1, u32::MAX))],
    );
}

#[test]
fn methods_of_std_and_glam_keep_their_meaning() {
    as_in_rust!([vec3(4.0, -2.0, 1.0), vec3(0.5, 8.0, 2.0)], |v: Vec3| {
        let folds = [v.min_element(), v.max_element(), v.element_sum(), v.element_product(), f32::abs(v.y)];
        let bits = f32::from_bits(v.x.to_bits() | 0x7fc0_0000);
        let upper = Mat3::from_mat4(Mat4::from_cols(v.extend(1.0), Vec4::X, Vec4::W, Vec4::Y));
        (
            folds,
            v.lerp(Vec3::ONE, 0.5),
            v.recip().truncate(),
            Vec3::dot(v, v),
            upper,
            bits.is_nan(),
            v.is_finite(),
        )
    });
}

#[test]
fn powers_conversions_and_safe_normals_are_glams() {
    as_in_rust!([vec2(-2.0, 0.0), vec2(0.0, 0.5), Vec2::ZERO], |v: Vec2| {
        let powers = [v.x.powi(0), v.x.powi(3), v.x.powi(6), (v.x + 4.0).powi(-2), v.x.mul_add(3.0, v.y)];
        (powers, v.normalize_or_zero(), v.perp(), v.distance_squared(Vec2::ONE), v.as_ivec2().as_vec2())
    });
}

#[test]
fn a_literal_index_out_of_range_is_an_error() {
    let shader = shader!(|v: Vec3| v[3]);
    fails(&shader, ErrorKind::Shader, "index 3 is out of range for `Vec3`", "v[3]");
}

#[test]
fn cfg_has_its_usual_meaning() {
    shader! {
        #[derive(Debug, PartialEq)]
        struct Partial { #[cfg(not(test))] missing: String, #[cfg(test)] kept: f32 }

        #[cfg(not(test))]
        fn chosen() -> f32 { missing() }

        #[cfg(test)]
        fn chosen() -> f32 { 2.0 }
    }
    let shader = shader!(|x: f32| {
        #[cfg(any())]
        let x = missing();
        #[cfg(test)]
        {
            Partial { kept: x * chosen() }
        }
        #[cfg(not(test))]
        {
            missing()
        }
    });
    gives(&shader, &[(3.0, Partial { kept: 6.0 })]);
}

#[test]
fn a_mask_method_can_be_nested_in_itself() {
    let shader = shader!(|v: Vec2| (v.flipT() * 2.0).flipT().setX(v.yx().yx().setX(7.0).x));
    gives(&shader, &[(vec2(1.0, 3.0), vec2(7.0, 5.0))]);
}
