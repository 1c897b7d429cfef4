use tsl_runtime::prelude::*;

fn main() {
    let photo = Texture2d::from_srgb(&Image::open("photo.png").unwrap());
    shader!(|n: u32| sign(n));
    shader!(|x: f32| count_one_bits(x));
    shader!(|x: f32| all(x));
    shader!(|v: Vec2| bitcast::<u32>(v));
    shader!(|v: Vec2| transpose(v));
    shader!(|m: Mat2x3| determinant(m));
    shader!(|m: Mat2| assert_eq!(m, m));
    shader!(|uv: Vec2| photo.load(uv));
    shader!(|c: bool| if c { photo } else { photo }.size());
    shader!(|x: f32| rotate(x, 1.0));
    shader!(|x: f32| inverse(x));
    shader!(|x: f32| mx_noise_float(x));
    shader!(|n: i32| jacobian(|n: i32| n, n));
    shader!(|v: Vec2| gradient(|v: Vec2| v, v));
    shader!(|m: Mat2| m.x_axis.xx as Mat2);
    sin(&1.0_f32);
    shader!(|x: f32, n: i32| remap(x, n, n, 0, 1));
    shader!(|a: Vec2, b: Vec3| difference(a, b));
    shader!(|v: Vec3| v.col(0));
    shader!(|v: Vec3| v.row(0));
    shader! { fn scalars<V: tsl_runtime::Shape>(_: V) {} }
    shader!(|m: Mat2| scalars(m));
}
