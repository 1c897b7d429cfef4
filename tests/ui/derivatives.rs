use tsl_runtime::prelude::*;

shader! {
    fn twist(p: Vec3) -> Vec3 { p.yzx }
    fn height(cell: i32) -> f32 { cell as f32 }
}

fn main() {
    let _ = shader!(|p: Vec3| gradient(twist, p));
    let _ = shader!(|cell: i32| gradient(height, cell));
    let _ = shader!(|p: Vec3| twist(p)).gradient();
    shader! { fn wave(p: Vec2, time: f32) -> f32 { p.x * time } }
    let _ = shader!(|p: Vec2| gradient(wave, p));
}
