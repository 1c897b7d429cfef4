//! GLSL from Shadertoy, with a vignette in Rust.
//!
//! `cargo run --example shadertoy`

use tsl_runtime::library::srgb_transfer_eotf;
use tsl_runtime::prelude::*;

shader! {
    // The last two parameters are globals of the GLSL: `iTime` and `iResolution`.
    #[glsl(include_str!("blobs.glsl"))]
    fn main_image(color: &mut Vec4, pixel: Vec2, i_time: f32, i_resolution: Vec3);
}

fn main() -> tsl_runtime::Result<()> {
    let time = Uniform::new(0.0_f32);
    tsl_runtime::viewer::show(&shader!(|uv: Vec2| {
        let mut color = Vec4::ZERO;
        // Shadertoy counts rows from the bottom, and its colours are ready for the screen.
        main_image(&mut color, uv.flipY() * screen_size, time, vec3(screen_size, 1.0));
        vec4(srgb_transfer_eotf(color.rgb) * smoothstep(0.9, 0.3, distance(uv, vec2(0.5))), 1.0)
    }))
}
