//! What noise must do everywhere, and not only at the recorded points.

use super::*;

#[test]
fn gradient_noise_is_zero_on_the_lattice_and_continuous_across_it() {
    let noise = shader!(|p: Vec4| vec4(
        mx_noise_float(p.xy),
        mx_noise_float(p.xyz),
        mx_noise_vec3(p.xy).b,
        mx_noise_vec3(p.xyz).b
    ));
    agrees(&noise, &grid(&[-1e6, -3.0, -1e-10, -0.0, 1.0, 1e9], 0.0), 1e-6, &|_| Vec4::ZERO);
    let jump = shader!(|p: Vec4| noise(p + 1e-4) - noise(p - 1e-4));
    agrees(&jump, &grid(&[-2.0, -0.3, 0.0, 0.6, 1.0], 0.0), 2e-3, &|_| Vec4::ZERO);
}

#[test]
fn random_numbers_are_even_and_never_one() {
    let randoms = shader!(|i: u32| {
        let cell = uvec3(i % 32, i / 32 % 32, i / 1024) as Vec3 - 16.0;
        vec4(hash(i), mx_cell_noise_float(cell), mx_cell_noise_vec3(cell).gb)
    });
    let results = gpu().map(&randoms, &Vec::from_iter(0..32768)).unwrap();
    for channel in 0..4 {
        let mut counts = [0_i32; 16];
        results.iter().for_each(|result| counts[(result[channel] * 16.0) as usize] += 1);
        // Four standard deviations.
        assert!(counts.iter().all(|count| (count - 2048).abs() < 176), "{counts:?}");
    }
    // PCG takes this seed to 2^32 - 1, which is 1.0 as a float.
    assert_eq!(shader!(|seed: u32| hash(seed)).eval(2_222_045_655).unwrap(), 1.0 - f32::EPSILON / 2.0);
}

#[test]
fn cellular_noise_without_jitter_measures_a_regular_grid() {
    let regular =
        shader!(|p: Vec4| vec4(mx_worley_noise_vec2(p.xy, 0.0), mx_worley_noise_float(p.xyz, 0.0), 0.0));
    agrees(&regular, &scattered(100, -9.0, 9.0), 1e-5, &|p| {
        let offset = (p - p.floor() - 0.5).truncate().abs();
        let flat = offset.truncate();
        let second = vec2(1.0 - flat.max_element(), flat.min_element());
        vec4(flat.length_squared(), second.length_squared(), offset.length(), 0.0)
    });
}

#[test]
fn fractal_noise_of_no_octaves_is_zero() {
    let none = shader!(|p: Vec4| vec4(
        mx_fractal_noise_vec3(p.xyz, 0, 2.0, 0.5, 1.0),
        mx_fractal_noise_float(p.xy, -3, 2.0, 0.5, 1.0)
    ));
    gives(&none, &[([0.3; 4], [0.0; 4])]);
}
