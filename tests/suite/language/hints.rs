//! What the compile errors of `tests/ui` advise does compile, and means what was meant.

use super::*;

#[test]
fn conversions_work_as_advised() {
    let numbers = shader!(|v: Vec4| {
        let n = v.x as i32;
        (
            v.xyz as IVec3,
            vec3(v.y) + vec3(v.zw, 0.0),
            n != 0,
            v.w != 0.0,
            [v.x, v.y][v.x as u32],
            all(v > 0.0),
        )
    });
    let expected = (ivec3(1, 2, 3), vec3(5.0, 2.0, 2.0), true, false, 2.0, false);
    gives(&numbers, &[(vec4(1.0, 2.0, 3.0, 0.0), expected)]);
}

#[test]
fn vectors_enter_and_leave_a_space_as_advised() {
    shader! {
        fn ahead(p: Position<World>, d: Direction<World>, n: Normal<World>) -> Vec4 {
            vec4(p.to_vec3().floor() + d.to_vec3(), n.to_vec3().y)
        }
    }
    let moved = shader!(|v: Vec3| ahead(Position::new(v), Direction::new(v), Normal::new(Vec3::Y)));
    gives(&moved, &[(vec3(1.5, 2.0, 3.0), vec4(2.5, 4.0, 6.0, 1.0))]);
}

#[test]
fn rust_values_enter_as_advised() {
    /// As the vectors of every version of glam.
    struct Foreign;

    impl Foreign {
        fn to_array(&self) -> [f32; 3] {
            [1.0, 2.0, 3.0]
        }
    }

    shader! {
        fn total(#[host] weights: &[f32], gain: f32) -> f32 {
            let mut sum = 0.0;
            for weight in host!(weights.iter().copied()) { sum += weight; }
            sum * gain
        }
    }
    let (foreign, weights, gain) = (Foreign, vec![1.0_f32, 2.0], Uniform::new(2.0_f32));
    let tint = Vec3::from(foreign.to_array());
    let entered = shader!(|x: f32| {
        let mut gain = gain;
        gain += x;
        (tint, host!(weights.len() as f32), total(host!(&weights[..]), gain))
    });
    gives(&entered, &[(1.0, (vec3(1.0, 2.0, 3.0), 2.0, 9.0))]);
}

#[test]
fn habits_are_replaced_as_advised() {
    let replaced = shader!(|v: Vec2| {
        let (a, mut b, mask) = ([v.x, v.y], [0.0; 2], v > 1.0);
        for i in 0..a.len() {
            b[i] = -a[i];
        }
        (
            b,
            mask & !mask | mask,
            select(v, -v, mask),
            mix(v, -v, 0.25) + v.lerp(-v, 0.25),
            step(1.0, v),
            inverse(mat2(v.x, 0.0, 0.0, v.y)) * v,
        )
    });
    let v = vec2(0.5, 2.0);
    gives(&replaced, &[(v, ([-0.5, -2.0], bvec2(false, true), vec2(0.5, -2.0), v, Vec2::Y, Vec2::ONE))]);
}
