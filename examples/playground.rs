//! `cargo run --example playground`, then edit this file and save it.

use tsl_runtime::{prelude::*, viewer};

fn main() -> tsl_runtime::Result<()> {
    let time = Uniform::new(0.0_f32);
    let ripple = Uniform::new(0.12_f32);
    let glow = Uniform::new(vec3(1.0, 0.25, 0.05));

    viewer::show(shader!(|uv: Vec2| {
        let p = (uv - 0.5) * screen_size / screen_size.y;
        let drift = mx_noise_float(vec3(2.0 * p, 0.2 * time));
        let radius = length(p) + ripple * drift;
        let wave = sin(30.0 * radius - 2.0 * time);
        let fade = radius.smoothstep(0.1, 0.6);
        let color = mix(glow, vec3(0.02, 0.15, 0.9), fade);
        vec4(color * 0.1 / (abs(wave) + 0.08), 1.0)
    }))
}
