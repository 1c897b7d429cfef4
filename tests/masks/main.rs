//! Every valid read, flip, set and assignment, in each alphabet and width, on the CPU and the GPU.
//!
//! It is apart from the suite because its thousands of masks take long to compile.

use std::sync::LazyLock;

use tsl_runtime::prelude::*;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));

#[derive(Clone, Copy, Debug)]
enum Meaning {
    Read,
    Flip,
    Set,
    Fill,
    Add,
}

const V: [f32; 4] = [0.125, 3.0, -7.5, 20.0];
const W: [f32; 4] = [100.0, 200.0, 400.0, 800.0];

/// What a mask means, from its letters alone.
fn expected(meaning: Meaning, mask: &str, width: usize) -> Vec<f32> {
    let component =
        |letter| ["xrs", "ygt", "zbp", "waq"].iter().position(|names| names.contains(letter)).unwrap();
    let mut result = if let Meaning::Read = meaning { Vec::new() } else { V[..width].to_vec() };
    for (position, component) in mask.chars().map(component).enumerate() {
        match meaning {
            Meaning::Read => result.push(V[component]),
            Meaning::Flip => result[component] = 1.0 - V[component],
            Meaning::Set => result[component] = W[position],
            Meaning::Fill => result[component] = W[0],
            Meaning::Add => result[component] += W[position],
        }
    }
    result
}

/// Gives the number of masks that it checked.
fn check<A, B, R, const N: usize>(
    meaning: Meaning,
    masks: [&str; N],
    shader: &Shader<fn(A, B) -> [R; N]>,
) -> usize
where
    A: Value + bytemuck::Pod,
    B: Value + bytemuck::Pod,
    R: Value + bytemuck::Pod,
{
    fn start_of<T: bytemuck::Pod>(floats: &[f32]) -> T {
        bytemuck::pod_read_unaligned(&bytemuck::cast_slice(floats)[..size_of::<T>()])
    }
    let input = (start_of(&V), start_of(&W));
    for (device, results) in
        [("CPU", shader.eval(input).unwrap()), ("GPU", GPU.map(shader, &[input]).unwrap()[0])]
    {
        for (mask, result) in masks.iter().zip(results) {
            let (width, result) = (size_of::<A>() / 4, bytemuck::cast_slice::<R, f32>(&[result]).to_vec());
            assert_eq!(
                result,
                expected(meaning, mask, width),
                "{meaning:?} {mask} of {width} components on the {device}"
            );
        }
    }
    N
}

#[test]
fn every_mask_means_what_its_letters_say() {
    let checks: &[fn() -> usize] = include!(concat!(env!("OUT_DIR"), "/masks.rs"));
    // For widths 1 to 4: words of up to four letters, and those without a repeat.
    let (reads, writes) = (4 + 30 + 120 + 340, 1 + 4 + 15 + 64);
    assert_eq!(checks.iter().map(|check| check()).sum::<usize>(), 3 * (2 * reads + 7 * writes));
}

#[test]
fn flips_and_sets_may_mix_alphabets() {
    let flips = shader!(|v: Vec4, _: f32| [v.flipXB(), v.flipQG(), v.flip_tax()]);
    check(Meaning::Flip, ["xb", "qg", "tax"], &flips);
    check(Meaning::Set, ["bx", "qg"], &shader!(|v: Vec4, w: Vec2| [v.setBX(w), v.set_qg(w)]));
}

#[test]
fn masks_work_on_integers_and_bools_and_on_each_other() {
    let shader = shader!(|mut i: IVec3, mut b: BVec4, u: u32| {
        i.zx = i.xy;
        i.zyx.yx += ivec2(10, 20);
        b.ab = !b.xy;
        (i.setY(7).zyxx, b.set_x(false), u.xxx.setGB(uvec2(1, 2)))
    });
    let input = (ivec3(1, 2, 3), bvec4(true, false, false, true), 9);
    let expected = (ivec4(21, 7, 2, 2), bvec4(false, false, true, false), uvec3(9, 1, 2));
    assert_eq!((shader.eval(input).unwrap(), GPU.map(&shader, &[input]).unwrap()[0]), (expected, expected));
}

#[test]
fn a_flip_of_a_sample_samples_once() {
    let image = Image::from_pixels(1, 1, vec![vec4(0.25, 0.5, 1.0, 0.0)]).unwrap();
    let texture = Texture2d::from_linear(&image);
    let shader = shader!(|uv: Vec2| texture.sample(uv).flipRB());
    assert_eq!(shader.wgsl().unwrap().matches("textureSample").count(), 1);
    assert_eq!(GPU.render(&shader, 1, 1).unwrap().pixel(0, 0), vec4(0.75, 0.5, 0.0, 0.0));
}
