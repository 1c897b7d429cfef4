//! `render`, `map` and `fill`.

use super::*;
use crate::support::gpu;

shader! {
    #[derive(Debug, PartialEq)]
    struct Awkward { flag: bool, basis: Mat3, pair: [Vec3; 2], tail: f32, mask: BVec3 }
}

fn awkward(seed: f32) -> Awkward {
    let basis = Mat3::from_cols_array(&std::array::from_fn(|i| seed + i as f32));
    let pair = [vec3(seed, 1.0, 2.0), vec3(3.0, 4.0, seed)];
    Awkward { flag: seed > 1.0, basis, pair, tail: -seed, mask: BVec3::new(true, seed > 1.0, false) }
}

fn small_limits() -> wgpu::Limits {
    wgpu::Limits {
        max_buffer_size: 4096,
        max_storage_buffer_binding_size: 1024,
        max_uniform_buffer_binding_size: 1024,
        max_compute_workgroups_per_dimension: 3,
        ..Default::default()
    }
}

#[test]
fn render_holds_what_the_shader_returned_at_each_pixel_centre() -> Result<()> {
    let shader = shader!(|uv: Vec2| vec4(uv, -1234.5, 1e-20));
    // The small device reads a picture back in many bands.
    for gpu in [gpu(), &own_gpu(small_limits())] {
        for (width, height) in [(1, 1), (3, 5), (17, 40), (64, 2), (255, 3)] {
            let uv = |x, y| (uvec2(x, y).as_vec2() + 0.5) / uvec2(width, height).as_vec2();
            let expected = Image::from_fn(width, height, |x, y| uv(x, y).extend(-1234.5).extend(1e-20))?;
            let actual = gpu.render(&shader, width, height)?;
            assert_near(&Vec::from_iter(actual.pixels()), &Vec::from_iter(expected.pixels()), 2e-7);
            assert_eq!((actual.width(), actual.pixel(0, 0).w), (width, 1e-20));
        }
    }
    Ok(())
}

#[test]
fn render_takes_the_widest_target_and_refuses_more_or_none() -> Result<()> {
    let (shader, most) = (shader!(|uv: Vec2| uv.xyxy), gpu().device().limits().max_texture_dimension_2d);
    assert!(gpu().render(&shader, most, 1)?.pixel(most - 1, 0).x > 0.9999);
    assert_error(gpu().render(&shader, most + 1, 1), ErrorKind::Limit, "max_texture_dimension_2d");
    assert_error(gpu().render(&shader, 1, u32::MAX), ErrorKind::Limit, "limit");
    assert_error(gpu().render(&shader, 0, 4), ErrorKind::Usage, "0 x 4");
    Ok(())
}

#[test]
fn render_knows_the_screen_and_leaves_discarded_pixels_zero() -> Result<()> {
    let shader = shader!(|uv: Vec2| {
        if uv.x > 0.5 {
            discard();
        }
        vec4(screen_size, screen_uv)
    });
    assert_eq!(
        Vec::from_iter(gpu().render(&shader, 2, 1)?.pixels()),
        [vec4(2.0, 1.0, 0.25, 0.5), Vec4::ZERO]
    );
    Ok(())
}

#[test]
fn map_carries_any_value_both_ways() -> Result<()> {
    let held = Uniform::new(awkward(9.0));
    let shader = shader!(|a: Awkward, b: bool, c: Vec3| (c, a, !b, held));
    let inputs = [(awkward(1.0), true, Vec3::X), (awkward(2.0), false, Vec3::Z)];
    assert_eq!(gpu().map(&shader, &inputs)?, inputs.map(|(a, b, c)| (c, a, !b, awkward(9.0))));
    assert_eq!(gpu().map(&shader, &[])?, []);
    Ok(())
}

#[test]
fn map_takes_shaders_without_parameters_or_without_a_result() -> Result<()> {
    assert_eq!(gpu().map(&shader!(|| 7_u32), &[(); 3])?, [7; 3]);
    let seen = Buffer::<u32>::zeroed(4);
    assert_eq!(
        gpu().map(
            &shader!(|i: u32| {
                seen[i] = i + 10;
            }),
            &[3, 1]
        )?,
        [(); 2]
    );
    assert_eq!(seen.read(gpu())?, [0, 11, 0, 13]);
    Ok(())
}

#[test]
fn map_splits_what_one_dispatch_or_one_binding_cannot_take() -> Result<()> {
    let gpu = own_gpu(small_limits());
    for count in [191, 192, 193, 1000] {
        let inputs = Vec::from_iter(0..count);
        assert_eq!(gpu.map(&shader!(|i: u32| i * 3), &inputs)?, Vec::from_iter(inputs.iter().map(|i| i * 3)));
        let wide = gpu.map(&shader!(|i: u32| [i; 20]), &inputs)?;
        assert_eq!(wide, Vec::from_iter(inputs.iter().map(|&i| [i; 20])));
    }
    assert_error(
        gpu.map(&shader!(|i: u32| [i; 300]), &[1]),
        ErrorKind::Limit,
        "max_storage_buffer_binding_size",
    );
    Ok(())
}

#[test]
fn async_twins_use_the_values_at_the_call_and_can_move_to_another_thread() -> Result<()> {
    let (gain, buffer) = (Uniform::new(2.0_f32), Buffer::new(&[5_i32, -6]));
    let mapped = gpu().map_async(&shader!(|x: f32| x * gain), &[4.0]);
    let rendered = gpu().render_async(&shader!(|uv: Vec2| uv.xyxy * gain), 1, 1);
    let (read, texels) = (buffer.read_async(gpu()), solid(Vec4::Y).read_async(gpu()));
    gain.set(100.0);
    buffer.write(gpu(), 0, &[0, 0])?;
    let all = async {
        Result::<_>::Ok((mapped.await?, rendered.await?.pixel(0, 0), read.await?, texels.await?.pixel(0, 0)))
    };
    let results = std::thread::scope(|scope| scope.spawn(|| pollster::block_on(all)).join().unwrap())?;
    assert_eq!(results, (vec![8.0], Vec4::ONE, vec![5, -6], Vec4::Y));
    assert_error(
        pollster::block_on(gpu().render_async(&shader!(|uv: Vec2| uv.xyxy), 0, 0)),
        ErrorKind::Usage,
        "empty",
    );
    Ok(())
}

#[test]
fn fill_plays_ping_pong_within_one_encoder() -> Result<()> {
    let [from, to] = [(); 2].map(|()| Texture2d::blank(gpu(), [2, 1], HALF).unwrap());
    let step = shader!(|uv: Vec2| from.sample(uv) * 2.0 + uv.x);
    let mut encoder = encoder(gpu());
    for _ in 0..3 {
        gpu().fill(&mut encoder, &to, &step)?;
        from.swap(&to);
    }
    gpu().queue().submit([encoder.finish()]);
    assert_eq!(pixels(gpu(), &from)?, [Vec4::splat(7.0 * 0.25), Vec4::splat(7.0 * 0.75)]);
    Ok(())
}
