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
    shader!(|mut a: [f32; 2]| a.swap(0, 1));
    shader!(|a: [f32; 2]| a.flip());
    shader!(|v: Vec4| v.fuzz);
    shader!(|v: Vec4| v.gray());
}
