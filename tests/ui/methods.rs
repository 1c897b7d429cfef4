//! A method on a type that lacks it gets the message that its function would.

use tsl_runtime::prelude::*;

shader! {
    struct Ball { radius: f32 }
    fn generic<V: Numeric>(v: V) -> V { v.sin() }
}

fn main() {
    shader!(|n: u32| n.sqrt());
    shader!(|x: f32| x.count_ones());
    shader!(|m: Mat2| m.length());
    shader!(|v: Vec2| v.as_ivec3());
    shader!(|v: Vec3| v.max(v.xy));
    shader!(|v: Vec3| v.lenght());
    shader!(|ball: Ball| ball.girth());
}
