// rustc parses an item before its attribute sees it. Each has one error, and stays usable.
use tsl_runtime::prelude::*;

#[shader_item]
fn unterminated(v: Vec3) -> f32 {
    let a = v.x
    let b = a * 2.0;
    b + v.y
}

#[shader_item]
mod half_typed {
    use tsl_runtime::prelude::*;

    pub fn dangling(v: Vec3) -> f32 {
        let a = v.;
        a + v.x
    }

    pub fn after(v: Vec3) -> f32 { v.z }
}

fn main() {
    shader!(|v: Vec3| unterminated(v) + half_typed::dangling(v) + half_typed::after(v));
    shader!(|v: Vec3| half_typed::after(v.xy));
}
