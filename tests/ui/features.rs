use tsl_runtime::features::*;
use tsl_runtime::prelude::*;

fn main() {
    let _ = shader!(|x: f16, y: f32| x * y);
    let _ = shader!(|x: f16| tanh(x));
    let _ = shader!(|x: u64, y: u32| x + y);
    let _ = shader!(|x: u64| first_leading_bit(x));
    let _ = shader!(|v: F16Vec2| v.z);
    let _ = shader!(|x: f32| subgroup_xor(x));
    let _ = shader!(|x: f32, id: u32| subgroup_broadcast(x, id));
}
