use tsl_runtime::prelude::*;

fn main() {
    shader!(|uv: Vec2| uv.z);
    shader!(|color: Vec3| color.rgba * 2.0);
    shader!(|x: f32| x.st);
    shader!(|uv: Vec2| uv.zyx());
    shader!(|v: Vec4| v.xyzwx);
    shader!(|v: Vec4| v.xg);
    shader!(|v: Vec4| v.xg());
    shader!(|v: Vec4| v.xk);
    shader!(|v: Vec4| v.XY);
    shader!(|v: Vec4| v.length);
    shader!(|a: [f32; 2]| a.x);
}
