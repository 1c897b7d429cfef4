//! Imported GLSL computes what Mesa's OpenGL does with the same text.
//!
//! `scripts/glsl` has Mesa compile and draw each case. Its output is recorded beside the cases, and `scripts/opengl`
//! puts a fresh one in `TSL_GLSL_VALUES`.

use tsl_runtime::texture::D2Array;

use super::*;

const SIZE: [u32; 2] = [4, 2];

/// `cases` with a function that gives the pixel of one of them.
fn text(cases: &str, name: &str) -> String {
    format!("{cases}\nvec4 drawn() {{ return {name}(point()); }}")
}

#[test]
fn each_case_draws_what_mesa_draws() {
    let read = |variable, default: &str| {
        std::env::var(variable).map_or(default.into(), |path| std::fs::read_to_string(path).unwrap())
    };
    let cases = read("TSL_GLSL_CASES", include_str!("../../data/glsl/cases.glsl"));
    let values = read("TSL_GLSL_VALUES", include_str!("../../data/glsl/cases.txt"));
    shader! {
        #[glsl(source)]
        fn drawn(#[host] source: &str, gain: f32, map: &Texture2d, layers: &Texture2dArray) -> Vec4;
    }
    // As in `scripts/glsl`.
    let texel = |n: u32| vec4(n as f32 / 8.0, (n % 2) as f32, (n % 3) as f32 / 2.0, 1.0);
    let sampler = Sampler::NEAREST.wrap(Wrap::Repeat);
    let map =
        Texture2d::from_texels([4, 2], &Vec::from_iter((0..8).map(texel))).unwrap().with_sampler(sampler);
    let layers = Texture::<D2Array>::from_texels([2, 2, 2], &Vec::from_iter((0..8).map(texel)))
        .unwrap()
        .with_sampler(sampler);
    let gain = Uniform::new(1.5_f32);

    let (mut count, mut failures) = (0, Vec::new());
    for line in values.lines().filter(|line| !line.starts_with('#')) {
        let (name, numbers) = line.split_once(' ').unwrap();
        let expected = Vec::from_iter(numbers.split(' ').map(|number| number.parse::<f32>().unwrap()));
        let source = &*text(&cases, name);
        let shader = shader!(|_: Vec2| drawn(source, gain, map, layers));
        for (runner, image) in [
            ("CPU", Cpu::new().render(&shader, SIZE[0], SIZE[1])),
            ("GPU", gpu().render(&shader, SIZE[0], SIZE[1])),
        ] {
            let found = Vec::from_iter(image.unwrap().pixels().flat_map(|pixel| pixel.to_array()));
            let agrees =
                |(found, expected): (&f32, &f32)| (found - expected).abs() <= 1e-3 * expected.abs().max(1.0);
            if found.len() != expected.len() || !found.iter().zip(&expected).all(agrees) {
                failures.push(format!("{name} on the {runner}: {found:?}\n  and not {expected:?}"));
            }
        }
        count += 1;
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(count, cases.matches("\nvec4 case_").count());
}
