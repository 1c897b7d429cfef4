//! Curves, matrices, coordinates, depth and lighting terms, beyond the recorded points.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use tsl_runtime::glam::camera::rh::proj::directx;
use tsl_runtime::glam::{EulerRot, Vec4Swizzles};

use super::*;

#[test]
fn curves_hold_their_end_values_outside_the_unit_interval() {
    let curves =
        shader!(|p: Vec4| vec4(parabola(p.x, 0.5), gain(p.x, 2.5), pcurve(p.x, 2.0, 0.5), cbrt(8.0 * p.x)));
    let at = |x| [x, 0.0, 0.0, 0.0];
    gives(
        &curves,
        &[
            (at(-1.0), [0.0, 0.0, 0.0, -2.0]),
            (at(0.0), [0.0; 4]),
            (at(1.0), [0.0, 1.0, 1.0, 2.0]),
            (at(8.0), [0.0, 1.0, 1.0, 4.0]),
        ],
    );
}

#[test]
fn sinc_is_accurate_through_its_peak() {
    let inputs = [scattered(200, 0.4, 0.6), vec![Vec4::splat(0.5)]].concat();
    agrees(&shader!(|p: Vec4| vec4(sinc(p.x, 2.0))), &inputs, 1e-5, &|p| {
        let angle = std::f64::consts::PI * (2.0 * f64::from(p.x) - 1.0);
        Vec4::splat(if angle == 0.0 { 1.0 } else { (angle.sin() / angle) as f32 })
    });
}

#[test]
fn remapping_takes_ranges_that_run_backwards() {
    let both =
        shader!(|p: Vec4| vec4(remap(p.xy, 4.0, 2.0, 0.0, 10.0), remap_clamp(p.xy, 4.0, 2.0, 10.0, 0.0)));
    gives(&both, &[([3.5, 0.0, 0.0, 0.0], [2.5, 20.0, 7.5, 0.0])]);
}

#[test]
fn a_scalar_can_be_remapped_to_colours() {
    let ramp = shader!(
        |p: Vec4| remap(p.x, 0.0, 4.0, Vec4::X, Vec4::Y) + remap_clamp(p.x, 0.0, 0.5, Vec4::Z, Vec4::W)
    );
    gives(&ramp, &[([1.0; 4], [0.75, 0.25, 0.0, 1.0])]);
}

#[test]
fn oscillators_keep_their_phase_after_days() {
    let waves = shader!(|t: Vec4| vec4(osc_sine(t.x), osc_square(t.y), osc_triangle(t.z), osc_sawtooth(t.w)));
    gives(&waves, &[([500_000.25; 4], [0.5, 0.0, 0.5, 0.25]), ([-500_000.25; 4], [0.5, 1.0, 0.5, 0.75])]);
}

#[test]
fn rotations_and_inverses_are_those_of_glam() {
    let points = scattered(50, -3.0, 3.0);
    agrees(&shader!(|p: Vec4| vec4(rotate(p.xyz, p.wxy), 0.0)), &points, 1e-4, &|p| {
        (Quat::from_euler(EulerRot::XYZ, p.w, p.x, p.y) * p.xyz()).extend(0.0)
    });
    let projection = directx::perspective(1.0, 1.5, 0.5, 20.0) * Mat4::from_rotation_y(0.7);
    let solve = shader!(|p: Vec4| inverse(projection + mat4(p, p.yzwx, p.zwxy, p.wxyz) * 0.01) * p);
    agrees(&solve, &points, 1e-4, &|p| {
        (projection + mat4(p, p.yzwx(), p.zwxy(), p.wxyz()) * 0.01).inverse() * p
    });
}

#[test]
fn depths_are_those_of_glams_projections() {
    let (near, far) = (0.5_f32, 40.0_f32);
    let projections =
        [directx::perspective(1.0, 1.0, near, far), directx::orthographic(-1.0, 1.0, -1.0, 1.0, near, far)];
    let there_and_back = shader!(|p: Vec4| {
        let depths =
            vec2(view_z_to_perspective_depth(p.x, near, far), view_z_to_orthographic_depth(p.x, near, far));
        vec4(
            depths,
            perspective_depth_to_view_z(depths.x, near, far),
            orthographic_depth_to_view_z(depths.y, near, far),
        )
    });
    let inputs = [scattered(50, -far, -near), vec![Vec4::splat(-near), Vec4::splat(-far)]].concat();
    agrees(&there_and_back, &inputs, 1e-4, &|p| {
        let [a, b] = projections.map(|projection| projection.project_point3(Vec3::Z * p.x).z);
        vec4(a, b, p.x, p.x)
    });
}

#[test]
fn directions_come_back_from_every_packing() {
    // The grid has the poles, the seam of the panorama and the edges of the octahedron.
    let mut directions = [scattered(100, -5.0, 5.0), grid(&[-1.0, 0.0, 1.0], 0.0)].concat();
    directions.retain(|direction| direction.xyz() != Vec3::ZERO);
    for there_and_back in [
        shader!(|p: Vec4| vec4(equirect_direction(equirect_uv(p.xyz)), 0.0)),
        shader!(|p: Vec4| vec4(unpack_octahedral_to_normal(pack_normal_to_octahedral(p.xyz)), 0.0)),
    ] {
        agrees(&there_and_back, &directions, 1e-4, &|p| p.xyz().normalize().extend(0.0));
    }
}

#[test]
fn every_frame_of_an_odd_sheet_is_in_its_cell() {
    let frames: Vec<_> = (-100..100).map(|frame| Vec4::splat(frame as f32)).collect();
    let in_reading_order =
        shader!(|p: Vec4| spritesheet_uv(vec2(7.0, 3.0), vec2(0.25).flipT(), p.x).flipT().xyxy);
    agrees(&in_reading_order, &frames, 1e-5, &|p| {
        let frame = (p.x as i32).rem_euclid(21);
        ((ivec2(frame % 7, frame / 7).as_vec2() + 0.25) / vec2(7.0, 3.0)).extend(0.0).extend(0.0).xyxy()
    });
}

#[test]
fn microfacets_cover_their_surface_exactly() {
    // The density times the cosine integrates to 1 over the hemisphere, whatever the roughness.
    let covered = shader!(|alpha: Vec4| {
        let mut sum = 0.0;
        for i in 0..2000 {
            let angle = (i as f32 + 0.5) * (FRAC_PI_2 / 2000.0);
            sum += d_ggx(alpha.x, cos(angle)) * cos(angle) * sin(angle);
        }
        vec4(sum * TAU * FRAC_PI_2 / 2000.0)
    });
    agrees(&covered, &[0.05, 0.2, 0.5, 1.0].map(Vec4::splat), 2e-3, &|_| Vec4::ONE);
}

#[test]
fn lighting_terms_are_finite_for_mirrors_and_at_the_lamp() {
    let terms = shader!(|p: Vec4| {
        vec4(
            d_ggx(p.x, 1.0),
            v_ggx_smith_correlated(p.x, p.y, p.y),
            f_schlick(0.04, 1.0, 0.0),
            get_distance_attenuation(p.z, 2.0, p.w),
        )
    });
    gives(
        &terms,
        &[
            ([0.0; 4], [0.0, 5e5, 1.0, 1.0]),
            ([1e-3, 1.0, 0.0, 2.0], [1e6 / PI, 0.25, 1.0, 100.0]),
            ([1.0, 1.0, 3.0, 2.0], [1.0 / PI, 0.25, 1.0, 0.0]),
        ],
    );
}
