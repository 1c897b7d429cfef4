//! Atomic operations on texels.

use tsl_runtime::texture::{D2, D2Array};

use super::*;

#[test]
fn many_invocations_change_one_texel() -> Result<()> {
    let start = || Texture::<D2, IVec4>::from_integers([7, 1], &[0, 0, 0, 0, 0, 0xff, 0]);
    let texture = start()?;
    let cells = texture.storage()?;
    let update = shader!(|n: i32| {
        cells.atomic_add(ivec2(0, 0), n);
        cells.atomic_min(ivec2(1, 0), n);
        cells.atomic_max(uvec2(2, 0), n);
        cells.atomic_or(ivec2(3, 0), n & 0x35);
        cells.atomic_xor(ivec2(4, 0), n);
        cells.atomic_and(ivec2(5, 0), n | 0x30);
        cells.store(ivec2(6, 0), ivec4(9));
    });
    let (numbers, columns) = (Vec::from_iter(-20..=80), Vec::from_iter(0..7));
    let expected = [numbers.iter().sum(), -20, 80, 0x35, numbers.iter().fold(0, |a, b| a ^ b), 0x30, 9];
    let (load, expected) = (shader!(|x: i32| texture.load(ivec2(x, 0))), expected.map(|r| ivec4(r, 0, 0, 1)));
    Cpu::new().map(&update, &numbers)?;
    assert_eq!(Cpu::new().map(&load, &columns)?, expected);
    with(Feature::TextureAtomics, |gpu| {
        texture.point_at(&start()?);
        gpu.map(&update, &numbers)?;
        gpu.map(&load, &columns).map(|found| assert_eq!(found, expected))
    });
    Ok(())
}

#[test]
fn layers_and_formats() -> Result<()> {
    let layers = Texture::<D2Array, UVec4>::from_integers([1, 1, 2], &[5, u32::MAX])?.storage()?;
    let least = shader!(|| {
        layers.atomic_min(uvec2(0), 1, 7);
        layers.load(uvec2(0), 1).r
    });
    assert_eq!(least.eval(())?, 7);
    with(Feature::TextureAtomics, |gpu| gpu.map(&least, &[()]).map(|found| assert_eq!(found, [7])));
    let wide = Texture::<D2, UVec4>::from_texels([1, 1], &[UVec4::ZERO])?.storage()?;
    refusal(shader!(|| wide.atomic_add(uvec2(0), 1)).wgsl(), "R32Uint or R32Sint");
    Ok(())
}
