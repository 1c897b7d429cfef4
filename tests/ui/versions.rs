//! A vector of another version of glam.

use tsl_runtime::prelude::*;

mod old {
    #[derive(Clone, Copy, Default)]
    pub struct Vec3;
}

shader! {
    struct Light { color: old::Vec3 }
    fn lit(_color: old::Vec3) -> f32 { 1.0 }
}

fn main() {
    let tint = old::Vec3;
    Uniform::new(tint);
    shader!(|x: f32| tint * x);
    shader!(|_color: old::Vec3| 1.0);
    shader!(|| old::Vec3::default());
}
