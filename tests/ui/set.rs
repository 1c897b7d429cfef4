use tsl_runtime::prelude::*;

fn main() {
    shader!(|v: Vec3| v.setA(1.0));
    shader!(|v: Vec3| v.set_xx(v.xy));
    shader!(|v: Vec3| v.set(1.0));
    shader!(|v: Vec3| v.setXY(v));
    shader!(|v: Vec3| v.setX(1u32));
}
