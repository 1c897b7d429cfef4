//! Derivatives through the library.

use tsl_runtime::prelude::*;

use super::flow::check;

#[test]
fn noise() {
    check(&shader!(|p: Vec3| mx_noise_vec3(p)));
    check(&shader!(|p: Vec3| {
        let fractal = mx_fractal_noise_float(p * 0.5, 3, 2.0, 0.5, 1.0);
        vec3(mx_noise_float(p.xy) + mx_cell_noise_float(p), mx_worley_noise_float(p, 1.0), fractal)
    }));
}

#[test]
fn distances() {
    check(&shader!(|p: Vec3| {
        let solids = smooth_union(sd_rounded_box(p, vec3(1.2), 0.1), sd_torus(p, 1.5, 0.2), 0.4);
        let others = sd_cone(p, 1.0, 1.5) + sd_cylinder(p, 1.0, 1.5) + sd_octahedron(p, 1.0);
        let flat =
            sd_star(p.xy, 1.5, 0.6, 5) + sd_arc(p.yz, 1.0, 2.0, 0.1) + sd_regular_polygon(p.zx, 1.0, 6);
        vec3(solids + sd_capsule(p, vec3(0.0), vec3(1.0), 0.2), others, flat)
    }));
}

#[test]
fn colour() {
    check(&shader!(|p: Vec3| {
        let color = 0.5 + 0.24 * p;
        let mapped = agx_tone_mapping(color, 1.0)
            + aces_filmic_tone_mapping(color, 1.0)
            + neutral_tone_mapping(color, 1.5);
        mapped
            + srgb_transfer_oetf(hue(color, p.x))
            + mx_hsvtorgb(mx_rgbtohsv(color))
            + blend_overlay(color, color.bgr)
    }));
}

#[test]
fn geometry_and_lighting() {
    check(&shader!(|p: Vec3| {
        let turned =
            inverse(mat3(vec3(5.0, p.yz), vec3(p.x, 6.0, 1.0), vec3(0.5, p.z, 7.0))) * rotate(p, p.zxy);
        let cosine = 0.5 + 0.2 * p.x;
        let specular =
            d_ggx(0.5, cosine) * v_ggx_smith_correlated(0.5, cosine, 0.7) * f_schlick(0.04, 1.0, cosine);
        turned + vec3(equirect_uv(normalize(p)) + rotate_uv(p.xy, p.z, vec2(0.5)), specular)
    }));
}
