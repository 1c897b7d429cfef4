//! A picture for each function.

use std::f32::consts::{PI, TAU};

use tsl_runtime::Result;
use tsl_runtime::prelude::*;

use super::props::*;

pub type Tile = Shader<fn(Vec2) -> Vec3>;
type Named = Vec<(&'static str, Tile)>;

/// Names each expression over `uv`.
macro_rules! tiles {
    (|$uv:ident| $($name:ident: $color:expr,)*) => {
        vec![$((stringify!($name), shader!(|$uv: Vec2| -> Vec3 { $color }))),*]
    };
}

const UNIT: Vec2 = vec2(0.0, 1.0);
const SIGNED: Vec2 = vec2(-1.0, 1.0);
const THREE: Vec2 = vec2(0.0, 3.0);

pub fn sections() -> Result<Vec<(&'static str, Named)>> {
    Ok(vec![
        ("Maths", maths()),
        ("Curves", curves()),
        ("Colour", color()),
        ("Blending", blending()),
        ("Tone mapping", tone_mapping()),
        ("Coordinates", coordinates()),
        ("Noise", noise()),
        ("MaterialX", materialx()),
        ("Normals", normals()),
        ("Sampling", sampling()?),
        ("Light, depth", lighting()),
        ("Distances", distances()),
    ])
}

fn maths() -> Named {
    tiles! { |uv|
        pow2: plot(uv, SIGNED, SIGNED, |x: f32| vec3(pow2(x))),
        pow3: plot(uv, SIGNED, SIGNED, |x: f32| vec3(pow3(x))),
        pow4: plot(uv, SIGNED, SIGNED, |x: f32| vec3(pow4(x))),
        cbrt: plot(uv, SIGNED, SIGNED, |x: f32| vec3(cbrt(x))),
        reciprocal: plot(uv, vec2(0.1, 4.0), THREE, |x: f32| vec3(reciprocal(x))),
        difference: plot(uv, SIGNED, UNIT, |x: f32| difference(x, vec3(0.0, 0.4, -0.4))),
        remap: plot(uv, SIGNED, SIGNED, |x: f32| vec3(remap(x, -0.4, 0.4, -0.5, 0.5))),
        remap_clamp: plot(uv, SIGNED, SIGNED, |x: f32| vec3(remap_clamp(x, -0.4, 0.4, -0.5, 0.5))),
        inverse: chart(inverse(mat2(2.0, 0.4, 1.0, 1.6)) * centered(uv) + 0.5),
        rotate: chart(rotate(centered(uv), 0.4) * 0.4 + 0.5),
    }
}

fn curves() -> Named {
    tiles! { |uv|
        parabola: plot(uv, UNIT, UNIT, |x: f32| vec3(parabola(x, 1.0), parabola(x, 4.0), parabola(x, 0.4))),
        gain: plot(uv, UNIT, UNIT, |x: f32| vec3(gain(x, 2.0), gain(x, 6.0), gain(x, 0.4))),
        pcurve: plot(uv, UNIT, UNIT, |x: f32| vec3(pcurve(x, 2.0, 2.0), pcurve(x, 0.5, 0.5), pcurve(x, 1.0, 6.0))),
        sinc: plot(uv, UNIT, vec2(-0.25, 1.0), |x: f32| vec3(sinc(x, 9.0))),
        osc_sine: plot(uv, THREE, UNIT, |x: f32| vec3(osc_sine(x))),
        osc_square: plot(uv, THREE, UNIT, |x: f32| vec3(osc_square(x))),
        osc_triangle: plot(uv, THREE, UNIT, |x: f32| vec3(osc_triangle(x))),
        osc_sawtooth: plot(uv, THREE, UNIT, |x: f32| vec3(osc_sawtooth(x))),
    }
}

fn color() -> Named {
    tiles! { |uv|
        luminance: heat(sqrt(luminance(landscape(uv)))),
        grayscale: vec3(grayscale(landscape(uv))),
        saturation: saturation(landscape(uv), uv.x * 2.0),
        vibrance: vibrance(landscape(uv), uv.x * 2.0 - 0.5),
        hue: hue(landscape(uv), uv.x * TAU),
        posterize: pow2(posterize(sqrt(landscape(uv)), 6.0)),
        cdl: cdl(vec4(landscape(uv), 1.0), vec3(1.3, 0.9, 0.6), vec3(0.0, 0.02, 0.08), vec3(1.3), 0.9).rgb,
        srgb_transfer_eotf: plot(uv, UNIT, UNIT, |x: f32| vec3(srgb_transfer_eotf(x))),
        srgb_transfer_oetf: plot(uv, UNIT, UNIT, |x: f32| vec3(srgb_transfer_oetf(x))),
        hex_color: hex_color([0x264653, 0x2a9d8f, 0xe9c46a, 0xf4a261, 0xe76f51][min(uv.x * 5, 4) as u32]),
        mx_hsvtorgb: srgb_transfer_eotf(mx_hsvtorgb(vec3(uv, 1.0))),
        mx_rgbtohsv: pow2(mx_rgbtohsv(landscape(uv))),
        dither: dither(landscape(uv), 2.0, bayer(pixel(uv) / 2.0)),
        bayer: vec3(pow2(bayer(pixel(uv) / 13.0))),
        interleaved_gradient_noise: vec3(pow2(interleaved_gradient_noise(floor(pixel(uv) / 6.5)))),
    }
}

fn blending() -> Named {
    tiles! { |uv|
        blend_burn: pow2(blend_burn(sqrt(landscape(uv)), 0.4 + 0.6 * greys(uv))),
        blend_dodge: pow2(blend_dodge(sqrt(landscape(uv)), greys(uv))),
        blend_screen: pow2(blend_screen(sqrt(landscape(uv)), greys(uv))),
        blend_overlay: pow2(blend_overlay(sqrt(landscape(uv)), greys(uv))),
        blend_color: matted(uv, premultiply_alpha(blend_color(glow(uv, -0.4 * Vec2::X, TEAL), glow(uv, 0.4 * Vec2::X, AMBER)))),
        premultiply_alpha: premultiply_alpha(glow(uv, Vec2::ZERO, landscape(uv))).rgb,
        unpremultiply_alpha: unpremultiply_alpha(premultiply_alpha(glow(uv, Vec2::ZERO, landscape(uv)))).rgb,
    }
}

fn tone_mapping() -> Named {
    tiles! { |uv|
        linear_tone_mapping: linear_tone_mapping(lamps(uv), 1.0),
        reinhard_tone_mapping: reinhard_tone_mapping(lamps(uv), 1.0),
        cineon_tone_mapping: cineon_tone_mapping(lamps(uv), 1.0),
        aces_filmic_tone_mapping: aces_filmic_tone_mapping(lamps(uv), 1.0),
        agx_tone_mapping: agx_tone_mapping(lamps(uv), 1.0),
        neutral_tone_mapping: neutral_tone_mapping(lamps(uv), 1.0),
    }
}

fn coordinates() -> Named {
    tiles! { |uv|
        checker: vec3(0.02 + 0.7 * checker(centered(uv) * 1.25)),
        rotate_uv: chart(rotate_uv(uv, 2.0 * exp(-2.0 * length_squared(centered(uv))), vec2(0.5))),
        spherize_uv: chart(spherize_uv(centered(uv) * 0.4 + 0.5, 4.0, vec2(0.5))),
        equirect_uv: ball(uv, |normal: Vec3| chart(equirect_uv(rotate(normal, vec3(-0.6, 0.0, 0.0))) * vec2(2.0, 1.0) - Vec2::X)),
        equirect_direction: pow2(pack_normal_to_rgb(equirect_direction(uv.flipT()))),
        spritesheet_uv: landscape(spritesheet_uv(vec2(2.0), fract(uv * 2.0).flipT(), floor(uv.x * 2.0) + 2.0 * floor(uv.y * 2.0) + 1.0).flipT()),
        vogel_disk_sample: {
            let mut color = NIGHT;
            for i in 0..120 {
                if distance(centered(uv), 0.88 * vogel_disk_sample(i, 120, 0.0)) < 0.05 {
                    color = mix(AMBER, TEAL, i as f32 / 120.0);
                }
            }
            color
        },
    }
}

fn noise() -> Named {
    tiles! { |uv|
        hash: heat(hash(dot(pixel(uv) as UVec2 / 4, uvec2(1, 1000)))),
        mx_noise_float: heat(0.5 + 0.6 * mx_noise_float(centered(uv) * 2.5)),
        mx_noise_vec3: pow2(0.5 + 0.6 * mx_noise_vec3(centered(uv) * 2.5)),
        mx_cell_noise_float: heat(mx_cell_noise_float(centered(uv) * 5.0)),
        mx_cell_noise_vec3: pow2(mx_cell_noise_vec3(centered(uv) * 5.0)),
        mx_worley_noise_float: heat(mx_worley_noise_float(centered(uv) * 3.0, 1.0)),
        mx_worley_noise_vec2: heat(sqrt(dot(sqrt(mx_worley_noise_vec2(centered(uv) * 3.0, 1.0)), SIGNED))),
        mx_fractal_noise_float: heat(0.5 + mx_fractal_noise_float(centered(uv) * 1.5, 6, 2.0, 0.55, 0.6)),
        mx_fractal_noise_vec3: pow2(0.5 + mx_fractal_noise_vec3(centered(uv) * 1.5, 6, 2.0, 0.55, 0.6)),
        mx_noise_vec4: heat(0.5 + 0.6 * mx_noise_vec4(centered(uv) * 2.5).w),
        mx_fractal_noise_float_2d: heat(0.5 + mx_fractal_noise_float_2d(centered(uv) * 1.5, 6, 2, 0.55, 0.5)),
        mx_fractal_noise_vec2: chart(uv + mx_fractal_noise_vec2(centered(uv), 3, 2, 0.5, 0.15)),
        mx_fractal_noise_vec4: heat(0.5 + mx_fractal_noise_vec4(centered(uv) * 1.5, 6, 2, 0.55, 0.6).w),
        mx_worley_noise_vec3: mx_worley_noise_vec3(centered(uv) * 3, 1) * 0.6,
        mx_worley_noise_vec3_style: pow2(mx_worley_noise_vec3_style(centered(uv) * 3, 1, 1)),
        mx_worley_noise_float_2d: heat(mx_worley_noise_float_2d(centered(uv) * 3, 1, 0)),
        mx_worley_noise_float_3d: ball(uv, |normal: Vec3| heat(mx_worley_noise_float_3d(normal * 3, 1, 1))),
        mx_unifiednoise2d: heat(mx_unifiednoise2d((uv.x * 4) as i32, uv, vec2(10), vec2(0), 1, 0, 1, true, 3, 2, 0.5, 0)),
        mx_unifiednoise3d: ball(uv, |normal: Vec3| {
            heat(mx_unifiednoise3d((uv.y * 4) as i32, normal, vec3(5), vec3(0), 1, 0, 1, true, 3, 2, 0.5, 0))
        }),
    }
}

fn materialx() -> Named {
    const SOME: Vec3 = vec3(0.5, 0.8, 2.0);
    tiles! { |uv|
        mx_add: plot(uv, SIGNED, THREE, |x: f32| mx_add(SOME, x)),
        mx_subtract: plot(uv, SIGNED, THREE, |x: f32| mx_subtract(SOME, x)),
        mx_multiply: plot(uv, SIGNED, SIGNED, |x: f32| mx_multiply(SOME, x)),
        mx_divide: plot(uv, vec2(0.1, 4), THREE, |x: f32| mx_divide(SOME, x)),
        mx_modulo: plot(uv, THREE, THREE, |x: f32| mx_modulo(vec3(x), SOME)),
        mx_power: plot(uv, vec2(0.05, 1), UNIT, |x: f32| mx_power(vec3(x), SOME)),
        mx_safepower: plot(uv, SIGNED, SIGNED, |x: f32| mx_safepower(vec3(x), SOME)),
        mx_atan2: heat(0.5 + mx_atan2(centered(uv).y, centered(uv).x) / TAU),
        mx_invert: mx_invert(landscape(uv), 1),
        mx_contrast: mx_contrast(landscape(uv), uv.x * 2, 0.18),
        mx_smoothstep: plot(uv, THREE, UNIT, |x: f32| mx_smoothstep(vec3(x), vec3(0.5), SOME)),
        mx_ifgreater: mx_ifgreater(uv.x, uv.y, TEAL, AMBER),
        mx_ifgreatereq: mx_ifgreatereq(floor(uv.x * 5), floor(uv.y * 5), TEAL, AMBER),
        mx_ifequal: mx_ifequal(floor(uv.x * 5), floor(uv.y * 5), TEAL, AMBER),
        mx_ramplr: mx_ramplr(TEAL, AMBER, uv),
        mx_ramptb: mx_ramptb(TEAL, AMBER, uv.flipT()),
        mx_ramp4: mx_ramp4(TEAL, AMBER, NIGHT, Vec3::ONE, uv.flipT()),
        mx_aastep: vec3(mx_aastep(0.7, length(centered(uv)))),
        mx_splitlr: mx_splitlr(TEAL, AMBER, 0.3, uv),
        mx_splittb: mx_splittb(TEAL, AMBER, 0.3, uv.flipT()),
        mx_transform_uv: chart(mx_transform_uv(vec2(2, 1.2), vec2(-0.5, -0.1), uv)),
        mx_rotate2d: chart(mx_rotate2d(centered(uv), 20) * 0.4 + 0.5),
        mx_rotate3d: ball(uv, |normal: Vec3| pow2(pack_normal_to_rgb(mx_rotate3d(normal, 120, Vec3::ONE)))),
        mx_place2d: chart(mx_place2d(uv, vec2(0.5), vec2(0.5, 0.8), 20, vec2(0.2, 0), 1)),
        mx_srgb_texture_to_lin_rec709: mx_srgb_texture_to_lin_rec709(vec3(uv, 0.5)),
    }
}

fn normals() -> Named {
    tiles! { |uv|
        pack_normal_to_rgb: ball(uv, |normal: Vec3| pow2(pack_normal_to_rgb(normal))),
        unpack_rgb_to_normal: lit(unpack_rgb_to_normal(stud_texel(centered(uv))), TEAL),
        pack_normal_to_octahedral: ball(uv, |normal: Vec3| chart(pack_normal_to_octahedral(normal) * 0.5 + 0.5)),
        unpack_octahedral_to_normal: pow2(pack_normal_to_rgb(unpack_octahedral_to_normal(uv * 2.0 - 1.0))),
        normal_map: {
            let frame = tangent_frame(Vec3::Z, vec4(Vec3::X, 1.0));
            lit(normal_map(frame, stud_texel(centered(uv)), uv.x * 3.0), AMBER)
        },
        tangent_frame: ball(uv, |normal: Vec3| {
            let frame = tangent_frame(normal, vec4(cross(Vec3::Y, normal), 1.0));
            lit(normal_map(frame, stud_texel(equirect_uv(normal.zyx) * vec2(TAU, PI)), 1.0), AMBER)
        }),
        cotangent_frame: ball(uv, |normal: Vec3| {
            let place = equirect_uv(normal.zyx) * vec2(TAU, PI);
            lit(normal_map(cotangent_frame(normal, normal, place.flipT()), stud_texel(place), 1.0), TEAL)
        }),
        bump_map: ball(uv, |normal: Vec3| lit(bump_map(normal, normal, 0.08 * mx_noise_float(normal * 4.0)), AMBER)),
        bump_normal: ball(uv, |normal: Vec3| {
            lit(bump_normal(normal, gradient(|p: Vec3| 0.07 * mx_worley_noise_vec2(p * 4.0, 1.0).x, normal)), TEAL)
        }),
    }
}

fn sampling() -> Result<Named> {
    let scene = shader!(|uv: Vec2| vec4(landscape(uv), 1.0));
    let small = Texture2d::from_linear(&Cpu::new().render(&scene, 16, 10)?);
    let large = Texture2d::from_linear(&Cpu::new().render(&scene, 128, 80)?).with_mipmaps()?;
    let large = large.with_sampler(Sampler::LINEAR.wrap(Wrap::Mirror));
    Ok(tiles! { |uv|
        triplanar_texture: ball(uv, |normal: Vec3| {
            let turned = rotate(normal, vec3(-0.6, 0.7, 0.0));
            lit(normal, triplanar_texture(&large, turned * 2.0, turned, 8.0).rgb)
        }),
        triplanar_weights: ball(uv, |normal: Vec3| triplanar_weights(rotate(normal, vec3(-0.6, 0.7, 0.0)), 8.0)),
        texture_bicubic: texture_bicubic(&small, uv).rgb,
        texture_catmull_rom: texture_catmull_rom(&small, uv).rgb,
        texture_bicubic_level: texture_bicubic_level(&large, uv, uv.x * 4.5).rgb,
    })
}

fn lighting() -> Named {
    let (near, far, in_view) = (1.0_f32, 10.0_f32, vec2(-10.0, -1.0));
    tiles! { |uv|
        brdf_lambert: ball(uv, |normal: Vec3| brdf_lambert(AMBER) * PI * dot(normal, SUN)),
        d_ggx: ball(uv, |normal: Vec3| vec3(0.25 * d_ggx(0.25, saturate(dot(normal, normalize(SUN + Vec3::Z)))))),
        v_ggx_smith_correlated: plot(uv, vec2(0.01, 1.0), THREE, |x: f32| {
            vec3(v_ggx_smith_correlated(0.2, x, x), v_ggx_smith_correlated(0.5, x, x), v_ggx_smith_correlated(1.0, x, x))
        }),
        f_schlick: ball(uv, |normal: Vec3| f_schlick(TEAL * 0.1, 1.0, normal.z * 0.6)),
        get_distance_attenuation: AMBER * 0.15 * get_distance_attenuation(length(centered(uv)), 1.7, 2.0),
        view_z_to_orthographic_depth: plot(uv, in_view, UNIT, |z: f32| vec3(view_z_to_orthographic_depth(z, near, far))),
        orthographic_depth_to_view_z: plot(uv, UNIT, in_view, |depth: f32| vec3(orthographic_depth_to_view_z(depth, near, far))),
        view_z_to_perspective_depth: plot(uv, in_view, UNIT, |z: f32| vec3(view_z_to_perspective_depth(z, near, far))),
        perspective_depth_to_view_z: plot(uv, UNIT, in_view, |depth: f32| vec3(perspective_depth_to_view_z(depth, near, far))),
    }
}

shader! {
    /// The distances to a box and to a sphere that overlap.
    fn pair(p: Vec3) -> Vec2 {
        vec2(sd_box(p, vec3(0.6)), sd_sphere(p - vec3(0.45, 0.35, 0.3), 0.58))
    }
}

fn distances() -> Named {
    let arrow = [vec2(1.1, 0.0), vec2(-0.9, 0.7), vec2(-0.4, 0.0), vec2(-0.9, -0.7)];
    tiles! { |uv|
        sd_circle: contours(sd_circle(centered(uv), 0.65)),
        sd_plane: contours(sd_plane(centered(uv), vec2(0.6, 0.8), -0.3)),
        sd_box: contours(sd_box(centered(uv), vec2(0.9, 0.5))),
        sd_arc: contours(sd_arc(centered(uv), 0.6, 2.2, 0.16)),
        sd_polygon: contours(sd_polygon(centered(uv), arrow)),
        sd_regular_polygon: contours(sd_regular_polygon(centered(uv), 0.75, 6)),
        sd_star: contours(sd_star(centered(uv), 0.85, 0.38, 5)),
        sd_sphere: solid(uv, |p: Vec3| sd_sphere(p, 0.9)),
        sd_rounded_box: solid(uv, |p: Vec3| sd_rounded_box(p, vec3(0.9, 0.5, 0.6), 0.15)),
        sd_capsule: solid(uv, |p: Vec3| sd_capsule(p, vec3(-0.8, -0.3, 0.0), vec3(0.8, 0.4, 0.0), 0.42)),
        sd_torus: solid(uv, |p: Vec3| sd_torus(p, 0.95, 0.35)),
        sd_cylinder: solid(uv, |p: Vec3| sd_cylinder(p, 0.7, 0.6)),
        sd_cone: solid(uv, |p: Vec3| sd_cone(p - 0.25 * Vec3::Y, 0.8, 0.8)),
        sd_octahedron: solid(uv, |p: Vec3| sd_octahedron(p, 1.05)),
        smooth_union: solid(uv, |p: Vec3| smooth_union(pair(p).x, pair(p).y, 0.25)),
        smooth_intersection: solid(uv, |p: Vec3| smooth_intersection(sd_box(p, vec3(0.7)), sd_sphere(p, 0.95), 0.1)),
        smooth_subtraction: solid(uv, |p: Vec3| smooth_subtraction(pair(p).x, pair(p).y, 0.15)),
    }
}
