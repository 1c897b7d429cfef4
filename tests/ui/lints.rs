#![deny(warnings)]
use tsl_runtime::prelude::*;

shader! {
    pub fn unused_parameter(x: f32, unused: f32) -> f32 { x }
}

fn main() {
    shader!(|uv: Vec2| {
        let unused = uv.x;
        let mut constant = uv.flipY();
        constant.length()
    });
    shader!(|color: Vec4| {
        color.setA(1.0);
        color
    });
    shader!(|x: f32| {
        return x;
        -x
    });
}
