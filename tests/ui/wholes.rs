use tsl_runtime::prelude::*;

fn main() {
    // Only a literal by itself can be a float.
    shader!(|x: f32| pow(x, 1 / 2));
    shader!(|x: f32| vec2(x, 1 / 2));
    shader!(|x: f32| x > 1 / 2);
    shader!(|p: Vec3| sd_sphere(p, 1 / 2));
    shader!(|x: f32| { let n = 2; x.max(n) });

    shader!(|x: f32| sd_sphere(1, x));
    shader!(|n: u32| max(n, -1));
}
