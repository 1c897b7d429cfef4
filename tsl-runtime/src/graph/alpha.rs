//! What a texture's fourth number means, and what filters need if it is opacity.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashSet;

use super::{Dimension, Expr, Function, Resource, Texels, TextureOp, level_size};

/// What the fourth number of a texture's texels means. It decides how they are averaged.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::Alpha;
///
/// let image = Image::from_rgba8(1, 1, vec![255; 4])?;
/// assert_eq!(Texture2d::from_srgb(&image).alpha(), Alpha::Straight);
/// assert_eq!(Texture2d::from_linear(&image).alpha(), Alpha::Data);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alpha {
    /// The opacity of a colour that is not multiplied by it. Each colour counts as much as it shows.
    Straight,
    /// A number like the other three. That also suits premultiplied colours, which a target holds
    /// once it has been blended into.
    Data,
}

/// How much a neighbour counts that only a repeating sampler reaches: next to nothing, unless no
/// other shows.
pub const WRAPPED_WEIGHT: f32 = 1.0 / 4096.0;

/// The textures whose texels `roots` load or gather.
pub fn read_exactly<'a>(roots: impl IntoIterator<Item = &'a Function>) -> FxHashSet<&'a Resource> {
    let (mut exact, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let mut pending = Vec::from_iter(roots);
    while let Some(function) = pending.pop() {
        for value in function.values.iter().filter(|value| value.uses > 0) {
            if let Expr::Texture(call) = &value.expr
                && let TextureOp::Load(_) | TextureOp::Gather(_) = call.op
            {
                exact.insert(&function[call.texture].resource);
            }
        }
        pending.extend(
            function.callees.iter().filter(|callee| seen.insert(Arc::as_ptr(callee))).map(Arc::as_ref),
        );
    }
    exact
}

/// A copy of one of `levels` in which clear texels have the colour of what shows around them, if that
/// changes anything. A filter then mixes in no colour that cannot be seen. `size` is that of the first.
pub fn bleed(levels: &[Texels], size: [u32; 3], dimension: Dimension, level: u32) -> Option<Texels> {
    let grid = |level: u32| {
        Some(Grid::new(levels.get(level as usize)?, level_size(size, dimension, level), dimension))
    };
    let own = grid(level).filter(|own| own.shows.contains(&false))?;
    // A filter between two levels also mixes texels with the next level's, which reach further.
    let next = grid(level + 1);
    let mut bled = None;
    for index in (0..own.shows.len()).filter(|&index| !own.shows[index]) {
        let from_next = || next.as_ref().and_then(|next| next.color_around(next.index_of(index, &own)));
        if let Some(color) = own.color_around(index).or_else(from_next) {
            bled.get_or_insert_with(|| own.texels.clone()).set(index, bytemuck::cast(color.to_array()));
        }
    }
    bled
}

/// One level, and where in it something shows.
struct Grid<'a> {
    texels: &'a Texels,
    size: [usize; 3],
    /// How many axes are filtered.
    axes: usize,
    shows: Vec<bool>,
    /// Whether a texel or any of its neighbours shows.
    is_near: Vec<bool>,
}

impl<'a> Grid<'a> {
    fn new(texels: &'a Texels, size: [u32; 3], dimension: Dimension) -> Self {
        let (size, axes) = (size.map(|side| side as usize), if dimension == Dimension::D3 { 3 } else { 2 });
        let shows = Vec::from_iter((0..size.iter().product()).map(|index| texels.alpha(index) != 0.0));
        let (mut is_near, mut stride) = (shows.clone(), 1);
        for side in &size[..if shows.contains(&false) { axes } else { 0 }] {
            let span = stride * side;
            for line in is_near.chunks_exact_mut(span) {
                let before = line.to_vec();
                for (index, near) in line.iter_mut().enumerate() {
                    *near |= before[(index + stride) % span] || before[(index + span - stride) % span];
                }
            }
            stride = span;
        }
        Self { texels, size, axes, shows, is_near }
    }

    fn place(&self, index: usize) -> [usize; 3] {
        let [width, height, _] = self.size;
        [index % width, index / width % height, index / width / height]
    }

    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.size[1] + y) * self.size[0] + x
    }

    /// The texel that covers the centre of one of `other`.
    fn index_of(&self, index: usize, other: &Self) -> usize {
        let place = other.place(index);
        let scaled = |axis: usize| {
            (2 * place[axis] as u64 + 1) * self.size[axis] as u64 / (2 * other.size[axis] as u64)
        };
        self.index([scaled(0) as usize, scaled(1) as usize, scaled(2) as usize])
    }

    /// The mean colour of what shows at a texel and beside it, with no alpha.
    fn color_around(&self, index: usize) -> Option<Vec4> {
        if !self.is_near[index] {
            return None;
        }
        let mut sum = Vec4::ZERO;
        for neighbour in 0..3_usize.pow(self.axes as u32) {
            let (mut place, mut weight) = (self.place(index), 1.0);
            for (axis, step) in
                [neighbour % 3, neighbour / 3 % 3, neighbour / 9].into_iter().enumerate().take(self.axes)
            {
                let (side, moved) = (self.size[axis], place[axis] + self.size[axis] + step - 1);
                place[axis] = moved % side;
                weight = if moved / side == 1 { weight } else { WRAPPED_WEIGHT };
            }
            sum += shown(self.texels.color(self.index(place))) * weight;
        }
        (sum.w > 0.0).then(|| (sum / sum.w).with_w(0.0))
    }
}

/// A straight colour, premultiplied.
pub fn shown(color: Vec4) -> Vec4 {
    if color.w > 0.0 { color.with_w(1.0) * color.w } else { Vec4::ZERO }
}
