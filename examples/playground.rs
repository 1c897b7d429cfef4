//! `cargo run --example playground`, then edit this file and save it.

use tsl_runtime::prelude::*;

fn main() -> tsl_runtime::Result<()> {
    let (time, zoom) = (Uniform::new(0.0_f32), Uniform::new(2.0_f32));
    let (glow, rings) = (Uniform::new(vec3(1.0, 0.25, 0.05)), Uniform::new(true));

    tsl_runtime::viewer::show(&shader!(|uv: Vec2| {
        let p = (uv - 0.5) * screen_size / screen_size.y;
        let drift = mx_noise_float(vec3(p * zoom, 0.2 * time));
        let radius = length(p) + 0.12 * drift;
        let wave = sin(30.0 * radius - 2.0 * time);
        let light = if rings { 0.12 / (abs(wave) + 0.08) } else { 1.0 };
        let color = mix(glow, vec3(0.02, 0.15, 0.9), radius.smoothstep(0.1, 0.6));
        vec4(color * light * exp(-3.0 * radius * radius), 1.0)
    }))
}
