use tsl_runtime::prelude::*;

fn main() {
    shader!(|a: Vec3, b: Vec2| a + b);
    shader!(|x: f32, i: i32| x * i);
    shader!(|n: u32| n + -1);
    shader!(|n: u32| -n);
    shader!(|x: f32| !x);
    shader!(|x: f32| x & x);
    shader!(|x: f32| x > 0u32);
    shader!(|m: Mat3, v: Vec4| m * v);
    shader!(|n: u32| n << 1.0);
    shader!(|v: Vec2| if v > 0.0 { 1.0 } else { 0.0 });
    shader!(|x: f32| if x > 0.0 { x } else { vec2(x) });
    shader!(|x: f32| -> Vec4 { x });
    shader!(|x: f32| { let n: u32 = x; n });
    shader!(|v: Vec2| vec3(v, v));
    shader!(|| vec3(1u32, 0, 0));
    shader!(|v: Vec3| v as i32);
    shader!(|x: f32| x[0]);
    shader!(|v: Vec3| v[0.5]);
    shader!(|x: f32| for _ in 0.0..x {});
    shader!(|x: f32| for _ in x {});
    shader!(|x: f64| x);
    shader!(|n: i32| match n { 0 => 1.0, 1 => 2.0 });
}
