use tsl_runtime::prelude::*;

shader! {
    enum Mode {}
    union Either { x: f32, n: u32 }
    extern crate core;
    struct Marker;
    struct Borrowing<'a> { x: &'a f32 }
    struct Precise { x: f64 }
    struct Smooth { #[interpolate(smooth)] x: f32 }

    async fn later() {}
    const fn early() {}
    fn bodiless(x: f32) -> f32;
    fn precise() -> f64 { loop {} }
    fn counted(_count: u8) {}
    fn lends(x: &mut f32) -> &mut f32 { *x }
}

mod shapes {
    tsl_runtime::shader! {
        pub struct Circle { pub x: f32, radius: f32 }
    }
}

fn main() {
    shader!(|circle: shapes::Circle| circle.radius);
    shader!(|circle: shapes::Circle| circle.y);
    shader!(|| Smooth {});
    shader!(|| Smooth { x: 1 });
}
