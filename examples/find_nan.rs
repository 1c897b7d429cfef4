//! Finds the line that makes a NaN, with no GPU.
//!
//! `cargo run --example find_nan`

use tsl_runtime::prelude::*;
use tsl_runtime::{Error, Result};

const SIZE: u32 = 128;

shader! {
    fn highlight(normal: Vec3, light: Vec3) -> f32 {
        let bounced = reflect(-light, normal);
        // The planted bug: where the light bounces away from the eye, the base is negative.
        pow(bounced.z, 20.0)
    }
}

/// A shiny ball with a hole in its shading.
pub fn ball() -> Shader<fn(Vec2) -> Vec4> {
    shader!(|uv: Vec2| {
        let p = uv.flipY() * 2.0 - 1.0;
        if length(p) >= 0.9 {
            return vec4(0.1, 0.1, 0.1, 1.0);
        }
        let normal = vec3(p, sqrt(0.81 - dot(p, p))) / 0.9;
        let light = normalize(vec3(-1.0, 1.0, 2.0));
        let diffuse = vec3(0.8, 0.2, 0.1) * max(dot(normal, light), 0.0);
        vec4(diffuse + highlight(normal, light), 1.0)
    })
}

/// What makes the first NaN in the picture, if it has any.
pub fn find(shader: &Shader<fn(Vec2) -> Vec4>) -> Result<Option<Error>> {
    let spoilt = Cpu::new().render(shader, SIZE, SIZE)?.pixels().filter(|pixel| pixel.is_nan()).count();
    println!("{spoilt} of {} pixels are NaN.", SIZE * SIZE);
    Ok(Cpu::new().checked().render(shader, SIZE, SIZE).err())
}

fn main() -> Result<()> {
    if let Some(cause) = find(&ball())? {
        println!("The first comes from\n{cause}");
    }
    Ok(())
}
