//! Colour, blending, tone mapping and dithering, beyond the recorded points.

use std::f32::consts::TAU;

use tsl_runtime::glam::Vec4Swizzles;

use super::*;

#[test]
fn blend_modes_follow_the_w3c_at_black_and_white() {
    let modes = shader!(|p: Vec4| {
        let (base, layer) = (p.xxx, p.yyy);
        vec4(
            blend_burn(base, layer).r,
            blend_dodge(base, layer).r,
            blend_screen(base, layer).r,
            blend_overlay(base, layer).r,
        )
    });
    agrees(&modes, &grid(&[0.0, 0.001, 0.25, 0.5, 0.999, 1.0], 0.0), 1e-4, &|p| {
        let (base, layer) = (p.x, p.y);
        let burn = match (base, layer) {
            (1.0, _) => 1.0,
            (_, 0.0) => 0.0,
            _ => 1.0 - ((1.0 - base) / layer).min(1.0),
        };
        let dodge = match (base, layer) {
            (0.0, _) => 0.0,
            (_, 1.0) => 1.0,
            _ => (base / (1.0 - layer)).min(1.0),
        };
        let unlit = (1.0 - base) * (1.0 - layer);
        vec4(burn, dodge, 1.0 - unlit, if base <= 0.5 { 2.0 * base * layer } else { 1.0 - 2.0 * unlit })
    });
}

#[test]
fn a_clear_layer_changes_nothing_even_over_nothing() {
    let under_clear = shader!(|base: Vec4| blend_color(base, vec4(1.0, 1.0, 1.0, 0.0)));
    gives(&under_clear, &[([0.2, 0.4, 0.6, 0.5], [0.2, 0.4, 0.6, 0.5]), ([0.2, 0.4, 0.6, 0.0], [0.0; 4])]);
}

#[test]
fn colours_come_back_from_hsv_and_srgb() {
    let colors = [grid(&[0.0, 0.002, 0.5, 1.0, 7.0], 0.0), scattered(100, 0.0, 1.0)].concat();
    for there_and_back in [
        shader!(|color: Vec4| color.setRGB(mx_hsvtorgb(mx_rgbtohsv(color.rgb)))),
        shader!(|color: Vec4| color.setRGB(mx_hsvtorgb(mx_rgbtohsv(color.rgb) - 2.0 * Vec3::X))),
        shader!(|color: Vec4| srgb_transfer_eotf(srgb_transfer_oetf(color))),
    ] {
        agrees(&there_and_back, &colors, 5e-5, &|color| color);
    }
    gives(
        &shader!(|color: Vec4| vec4(mx_rgbtohsv(color.rgb), 0.0)),
        &[([0.5, 0.5, 0.5, 0.0], [0.0, 0.0, 0.5, 0.0]), ([1.0, 0.0, 1.0, 0.0], [5.0 / 6.0, 1.0, 1.0, 0.0])],
    );
}

#[test]
fn a_third_of_a_turn_of_hue_moves_the_channels_round() {
    let turned = shader!(|color: Vec4| color.setRGB(hue(color.rgb, TAU / 3.0)));
    agrees(&turned, &scattered(20, 0.0, 2.0), 1e-4, &|color| color.zxyw());
}

#[test]
fn tone_mappings_rise_from_black_to_white_and_stay_in_range() {
    macro_rules! each {
        ($($name:ident)*) => { [$((stringify!($name), shader!(|p: Vec4| vec4($name(p.rgb, p.a), 0.0)))),*] };
    }
    let ramp = [0.0].into_iter().chain((-12..40).map(|stop| 2.0_f32.powi(stop))).chain([f32::MAX]);
    let ramp: Vec<_> = ramp.map(|light| Vec3::splat(light).extend(1.5)).collect();
    let colors = grid(&[0.0, 0.01, 1.0, 30.0, 1e30], 1.0);
    for (name, mapping) in each!(linear_tone_mapping reinhard_tone_mapping cineon_tone_mapping
        aces_filmic_tone_mapping agx_tone_mapping neutral_tone_mapping)
    {
        let inputs = [&ramp[..], &colors].concat();
        for results in [Cpu::new().map(&mapping, &inputs).unwrap(), gpu().map(&mapping, &inputs).unwrap()] {
            assert!(results.iter().all(|c| c.cmpge(Vec4::ZERO).all() && c.cmple(Vec4::ONE).all()), "{name}");
            let greens: Vec<_> = results[..ramp.len()].iter().map(|color| color.y).collect();
            assert!(
                greens.is_sorted() && greens[0] == 0.0 && greens[ramp.len() - 1] > 0.99,
                "{name}: {greens:?}"
            );
        }
    }
}

/// Bayer's recursive definition.
fn bayer_rank(x: i32, y: i32, side: i32) -> i32 {
    let half = side / 2;
    if side == 1 {
        0
    } else {
        4 * bayer_rank(x % half, y % half, half) + [[0, 2], [3, 1]][(y / half) as usize][(x / half) as usize]
    }
}

#[test]
fn bayer_repeats_the_recursive_matrix() {
    let pixels: Vec<_> = (0..24 * 24).map(|i| ivec4(i % 24, i / 24, 0, 0).as_vec4() - 7.5).collect();
    agrees(&shader!(|pixel: Vec4| vec4(bayer(pixel.xy))), &pixels, 0.0, &|pixel| {
        let cell = pixel.floor().as_ivec4().rem_euclid(IVec4::splat(8));
        Vec4::splat((bayer_rank(cell.x, cell.y, 8) as f32 + 0.5) / 64.0)
    });
}

#[test]
fn dithering_keeps_the_mean_with_the_two_nearest_levels() {
    let over_a_block = shader!(|p: Vec4| {
        let (mut sum, mut least, mut greatest) = (Vec2::ZERO, 1.0, 0.0);
        for i in 0..1024 {
            let pixel = ivec2(i % 32, i / 32) as Vec2 + 0.5;
            let levels =
                vec2(dither(p.x, 4.0, bayer(pixel)), dither(p.x, 4.0, interleaved_gradient_noise(pixel)));
            (sum, least, greatest) =
                (sum + levels, min(least, levels.min_element()), max(greatest, levels.max_element()));
        }
        vec4(sum / 1024.0, least, greatest)
    });
    agrees(&over_a_block, &[0.0, 0.1, 0.3, 0.62, 0.9, 1.0].map(Vec4::splat), 0.25 / 64.0, &|p| {
        vec4(p.x, p.x, (p.x * 4.0).floor() / 4.0, (p.x * 4.0).ceil() / 4.0)
    });
}
