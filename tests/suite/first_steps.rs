//! The names and calls that outside programs are written against, in one tour.

use tsl_runtime::prelude::*;

use crate::support::{gpu, scratch};

mod elsewhere {
    use tsl_runtime::prelude::*;

    shader! {
        pub fn stripes(p: Vec2, #[host] layers: u32) -> f32 {
            let mut sum = 0.0;
            for i in host!(0..layers) { sum += sin(p.x * host!((1 << i) as f32)); }
            sum
        }
    }
}

#[test]
fn a_photo_is_tinted_on_the_cpu_and_the_gpu() -> tsl_runtime::Result<()> {
    let texel = |x: u32, y: u32| vec4(x as f32 / 8.0, y as f32 / 8.0, 0.5, 0.25);
    Image::from_fn(8, 8, texel)?.save(scratch("photo.png"))?;
    let photo = Texture2d::from_srgb(&Image::open(scratch("photo.png"))?);
    let tint = Uniform::new(0.3_f32);

    let effect: Shader<fn(Vec2) -> Vec4> = shader!(|uv: Vec2| {
        let mut color = photo.sample(uv.flipST());
        color.rgb *= mix(vec3(1.0), vec3(1.0, 0.4, 0.2), tint.saturate());
        if elsewhere::stripes(uv * 4.0, 3) > 0.0 {
            color = color.flipRGB();
        }
        color.setA(1.0)
    });
    assert!(effect.wgsl()?.contains("fn stripes("));

    tint.set(0.8);
    let image: Image = gpu().render(&effect, 8, 8)?;
    for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let uv = (uvec2(x, y).as_vec2() + 0.5) / 8.0;
        let color = texel(7 - x, 7 - y).truncate() * Vec3::ONE.lerp(vec3(1.0, 0.4, 0.2), 0.8);
        let is_flipped = [4.0, 8.0, 16.0].map(|by| f32::sin(uv.x * by)).iter().sum::<f32>() > 0.0;
        let expected = if is_flipped { 1.0 - color } else { color }.extend(1.0);
        // Half a step of 8-bit sRGB, where its steps are widest.
        let is_near = |found: Vec4| found.abs_diff_eq(expected, 0.0045);
        assert!(is_near(image.pixel(x, y)) && is_near(effect.eval(uv)?), "at {x}, {y}");
    }

    let add = shader!(|a: Vec3, b: f32| a.zyx + b);
    assert_eq!(
        gpu().map(&add, &[(Vec3::X, 1.0), (Vec3::Y, 2.0)])?,
        [vec3(1.0, 1.0, 2.0), vec3(2.0, 3.0, 2.0)]
    );
    Ok(())
}
