//! Mip levels, computed on the host so that the CPU and every GPU see the same ones.

use glam::Vec4;

use crate::graph::{Alpha, Dimension, Texels, bleed, level_count, level_size, shown};

/// `first` and every smaller level. Averages are of linear values, whatever the encoding.
pub(super) fn chain(first: Texels, size: [u32; 3], dimension: Dimension, alpha: Alpha) -> Vec<Texels> {
    let mut levels = vec![first];
    for level in 1..level_count(size, dimension) {
        let [from, to] = [level - 1, level].map(|level| level_size(size, dimension, level));
        levels.push(shrink(&levels[level as usize - 1], from, to, alpha));
    }
    // The first level stays as it was given: see `TextureData::for_filters`.
    for level in (1..levels.len()).filter(|_| alpha == Alpha::Straight) {
        if let Some(bled) = bleed(&levels, size, dimension, level as u32) {
            levels[level] = bled;
        }
    }
    levels
}

fn shrink(source: &Texels, from: [u32; 3], to: [u32; 3], alpha: Alpha) -> Texels {
    let count = to.iter().map(|&texels| texels as usize).product();
    let mut shrunk = match source {
        Texels::Unorm(_) => Texels::Unorm(vec![[0; 4]; count]),
        Texels::Srgb(_) => Texels::Srgb(vec![[0; 4]; count]),
        Texels::Colors(_) => Texels::Colors(vec![Vec4::ZERO; count]),
        Texels::Words(_) => Texels::Words(vec![[0; 4]; count]),
    };
    let [columns, rows, slices] = [0, 1, 2].map(|axis| footprints(from[axis], to[axis]));
    let lines = slices.iter().flat_map(|slice| rows.iter().map(move |row| (slice, row)));
    let texels = lines.flat_map(|(slice, row)| columns.iter().map(move |column| (slice, row, column)));
    for (index, (slice, row, column)) in texels.enumerate() {
        let (mut sum, mut seen) = (Vec4::ZERO, Vec4::ZERO);
        for &(z, depth) in slice {
            for &(y, height) in row {
                for &(x, width) in column {
                    let texel = source.color((z * from[1] as usize + y) * from[0] as usize + x);
                    sum += texel * (width * height * depth);
                    seen += shown(texel) * (width * height * depth);
                }
            }
        }
        if alpha == Alpha::Straight && seen.w > 0.0 {
            sum = (seen / seen.w).with_w(sum.w);
        }
        shrunk.set(index, bytemuck::cast(sum.to_array()));
    }
    shrunk
}

/// For each of `to` texels, the ones among `from` that it covers, each with its share. An odd
/// number does not halve, so a texel may cover parts of three.
fn footprints(from: u32, to: u32) -> Vec<Vec<(usize, f32)>> {
    let (from, to) = (u64::from(from), u64::from(to));
    let footprint = |texel: u64| {
        let (start, end) = (texel * from, (texel + 1) * from);
        let share = |source: u64| (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|source| (source as usize, share(source))).collect()
    };
    (0..to).map(footprint).collect()
}
