//! Texture filters and normal mapping.

use tsl_runtime::glam::Vec4Swizzles;

use super::*;

fn speckles(width: u32, height: u32) -> Image {
    Image::from_pixels(width, height, scattered((width * height) as usize, 0.0, 1.0)).unwrap()
}

/// Mitchell and Netravali's family of cubics: (1, 0) is the B-spline, and (0, 0.5) is Catmull and Rom's.
fn cubic(b: f32, c: f32) -> impl Fn(f32) -> f32 {
    move |x| match x.abs() {
        x @ ..1.0 => {
            ((12.0 - 9.0 * b - 6.0 * c) * x.powi(3) + (12.0 * b + 6.0 * c - 18.0) * x * x + 6.0 - 2.0 * b)
                / 6.0
        }
        x @ ..2.0 => {
            ((-b - 6.0 * c) * x.powi(3) + (6.0 * b + 30.0 * c) * x * x - (12.0 * b + 48.0 * c) * x
                + 8.0 * b
                + 24.0 * c)
                / 6.0
        }
        _ => 0.0,
    }
}

/// The weighted sum of the 16 texels around `uv`, in an image that repeats.
fn filtered(image: &Image, uv: Vec2, kernel: &dyn Fn(f32) -> f32) -> Vec4 {
    let size = uvec2(image.width(), image.height()).as_ivec2();
    let place = uv * size.as_vec2() - 0.5;
    let texels = (0..16).map(|i| place.floor().as_ivec2() + ivec2(i % 4, i / 4) - 1);
    let weighted = |texel: IVec2| {
        let (at, away) = (texel.rem_euclid(size).as_uvec2(), place - texel.as_vec2());
        image.pixel(at.x, at.y) * kernel(away.x) * kernel(away.y)
    };
    texels.map(weighted).sum()
}

fn repeating(image: &Image) -> Texture2d {
    Texture2d::from_linear(image).with_sampler(Sampler::LINEAR.wrap(Wrap::Repeat))
}

/// A GPU may keep only 8 bits of where a sample lies between texels.
const FILTERING: f32 = 1.0 / 256.0;

#[test]
fn cubic_filters_are_the_sum_of_sixteen_texels() {
    let image = speckles(8, 6);
    let half =
        Image::from_fn(4, 3, |x, y| (0..4).map(|i| image.pixel(2 * x + i % 2, 2 * y + i / 2) / 4.0).sum())
            .unwrap();
    let texture = repeating(&image).with_mipmaps().unwrap();
    let points = [scattered(100, -1.0, 2.0), grid(&[0.0, 0.0625, 0.25, 1.0], 0.0)].concat();
    let (smooth, sharp) = (cubic(1.0, 0.0), cubic(0.0, 0.5));
    agrees(&shader!(|p: Vec4| texture_bicubic(&texture, p.xy)), &points, FILTERING, &|p| {
        filtered(&image, p.xy(), &smooth)
    });
    agrees(&shader!(|p: Vec4| texture_catmull_rom(&texture, p.xy)), &points, FILTERING, &|p| {
        filtered(&image, p.xy(), &sharp)
    });
    let at_level = shader!(|p: Vec4| texture_bicubic_level(&texture, p.xy, min(p.z, 1.0)));
    agrees(&at_level, &points, FILTERING, &|p| {
        filtered(&image, p.xy(), &smooth).lerp(filtered(&half, p.xy(), &smooth), p.z.clamp(0.0, 1.0))
    });
    let single = repeating(&image);
    let past_the_last = shader!(|p: Vec4| texture_bicubic_level(&single, p.xy, 3.5));
    agrees(&past_the_last, &points, FILTERING, &|p| filtered(&image, p.xy(), &smooth));
}

#[test]
fn cubic_filters_have_the_slopes_of_their_kernels() {
    // Of odd sizes, so that rounding decides which side of a texel's centre a point is on.
    let image = speckles(7, 5);
    let (texture, size) = (repeating(&image), vec2(7.0, 5.0));
    let points = [scattered(100, -7.0, 14.0), grid(&[0.5, 1.49, 1.5, 1.51, 3.0, 4.5], 0.0)].concat();
    let filters = [
        (shader!(|texel: Vec2| texture_bicubic(&texture, texel / size)), cubic(1.0, 0.0)),
        (shader!(|texel: Vec2| texture_catmull_rom(&texture, texel / size)), cubic(0.0, 0.5)),
    ];
    for (filter, kernel) in filters {
        for axis in [Vec2::X, Vec2::Y] {
            agrees(&shader!(|p: Vec4| jacobian(filter, p.xy) * axis), &points, FILTERING, &|p| {
                let at = |step: f32| filtered(&image, (p.xy() + axis * step) / size, &kernel);
                (at(1e-3) - at(-1e-3)) / 2e-3
            });
        }
    }
}

/// Checks each pixel of a small picture on the CPU and the GPU.
#[track_caller]
fn draws(shader: &Shader<fn(Vec2) -> Vec4>, tolerance: f32, expected: &dyn Fn(Vec2) -> Vec4) {
    for picture in [Cpu::new().render(shader, 8, 8).unwrap(), gpu().render(shader, 8, 8).unwrap()] {
        for (i, actual) in (0..).zip(picture.pixels()) {
            let expected = expected((ivec2(i % 8, i / 8).as_vec2() + 0.5) / 8.0);
            assert!(actual.abs_diff_eq(expected, tolerance), "pixel {i} is {actual}, not {expected}");
        }
    }
}

#[test]
fn triplanar_blends_three_projections_by_the_normal() {
    let image = speckles(4, 4);
    let texture = repeating(&image);
    let shader =
        shader!(|uv: Vec2| triplanar_texture(&texture, vec3(uv, uv.x - uv.y), vec3(uv - 0.5, -0.2), 2.0));
    draws(&shader, FILTERING, &|uv| {
        let sample = |u, v| filtered(&image, vec2(u, v), &|x| (1.0 - x.abs()).max(0.0));
        let (p, n) = (uv.extend(uv.x - uv.y), (uv - 0.5).extend(-0.2).normalize());
        sample(p.y, p.z) * n.x * n.x + sample(p.z, p.x) * n.y * n.y + sample(p.x, p.y) * n.z * n.z
    });
    let third = [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0];
    gives(
        &shader!(|p: Vec4| vec4(triplanar_weights(p.xyz, p.w), 0.0)),
        &[
            ([0.0, 0.0, 0.0, 4.0], third),
            ([0.5, -0.5, 0.5, 500.0], third),
            ([0.0, -1.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]),
        ],
    );
}

fn tilt() -> Mat3 {
    Mat3::from_axis_angle(vec3(1.0, 2.0, -1.0).normalize(), 0.8)
}

#[test]
fn a_normal_map_is_read_in_the_frame_of_the_mesh() {
    let frame = tilt();
    // Interpolation leaves a normal and a tangent neither of unit length nor at right angles.
    let (normal, tangent) = (frame.z_axis * 0.7, frame.x_axis * 1.2 + frame.z_axis * 0.3);
    let mapped = shader!(|p: Vec4| vec4(
        normal_map(tangent_frame(normal, vec4(tangent, sign(p.w - 0.5))), p.rgb, 0.5),
        0.0
    ));
    agrees(&mapped, &scattered(30, 0.0, 1.0), 1e-5, &|p| {
        let local = (p.xyz() * 2.0 - 1.0) * vec3(0.5, 0.5_f32.copysign(p.w - 0.5), 1.0);
        (frame * local).normalize().extend(0.0)
    });
    let without_tangent =
        shader!(|p: Vec4| vec4(normal_map(tangent_frame(Vec3::Y, p), vec3(0.7, 0.2, 0.9), 1.0), 0.0));
    gives(&without_tangent, &[([0.0; 4], [0.0, 1.0, 0.0, 0.0])]);
}

#[test]
fn frames_and_bumps_from_pixels_do_not_depend_on_the_view() {
    let frame = tilt();
    // A mirror, a shear, and a model that is a millimetre wide.
    for (view, size) in [
        (Mat2::IDENTITY, 1.0_f32),
        (mat2(Vec2::Y, Vec2::X), 50.0),
        (mat2(vec2(2.0, 1.0), vec2(0.5, -1.0)), 1e-3),
    ] {
        let mapped = shader!(|screen: Vec2| {
            let uv = view * screen;
            let position = frame * vec3(uv.x, -uv.y, 0.0) * size;
            vec4(normal_map(cotangent_frame(frame.z_axis, position, uv), vec3(0.8, 0.7, 0.9), 1.0), 0.0)
        });
        draws(&mapped, 1e-4, &|_| (frame * vec3(0.6, 0.4, 0.8)).normalize().extend(0.0));

        let bumped = shader!(|screen: Vec2| {
            let place = view * screen * size;
            vec4(bump_map(frame.z_axis, frame * vec3(place, 0.0), 0.3 * place.x - 0.5 * place.y), 0.0)
        });
        let raised = (frame * vec3(1.0, 0.0, 0.3)).cross(frame * vec3(0.0, 1.0, -0.5)).normalize();
        draws(&bumped, 1e-4, &|_| raised.extend(0.0));
        let exact = shader!(|_: Vec2| vec4(bump_normal(frame.z_axis, frame * vec3(0.3, -0.5, size)), 0.0));
        draws(&exact, 1e-4, &|_| raised.extend(0.0));
    }
    let degenerate = shader!(|uv: Vec2| {
        let frame = cotangent_frame(Vec3::Z, vec3(uv, 0.0), Vec2::ZERO);
        vec4(normal_map(frame, vec3(0.8), 1.0) + bump_map(Vec3::Z, Vec3::ZERO, uv.x), 0.0)
    });
    draws(&degenerate, 1e-6, &|_| Vec4::Z * 2.0);
}
