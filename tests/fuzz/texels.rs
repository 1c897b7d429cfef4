//! What the specifications of WGSL and Vulkan say of textures, where they allow one answer only.
//!
//! Samplers take the nearest texel, and a sample close to the edge of a texel has no answer here.

use tsl_runtime::__private::graph::{AtomicOp, Dimension, Scalar, Type, Wrap};

use crate::arithmetic::{Data, Word, ordinary};

/// Its texels are those of each level in turn, x fastest, as a shader loads them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Texture {
    pub dimension: Dimension,
    pub format: Format,
    pub usage: Usage,
    /// The last is the depth, or the layers with six for each cube.
    pub size: [u32; 3],
    pub levels: u32,
    pub wrap: Wrap,
}

/// The last three hold only 0 and 1, which every GPU converts exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Uint,
    Sint,
    Float,
    Unorm,
    Srgb,
    Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Sampled,
    /// A storage texture, like the next two.
    Loaded,
    Stored,
    /// It has one channel, and what is stored is combined with that.
    Atomic(AtomicOp),
}

pub type Offset = [i8; 3];

/// The operands are the coordinate if there is one, the layer in an array, and the one named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    /// The level, or none.
    Load,
    /// The level.
    Sample(Offset),
    Gather(u8, Offset),
    /// The depth, like the next.
    Compare(Offset),
    GatherCompare(Offset),
    /// The texel.
    Store,
    /// The level, or none.
    Size,
    Levels,
    Layers,
}

impl Texture {
    pub fn texel(&self) -> Type {
        match self.format {
            Format::Uint => Type::Vector(Scalar::U32, 4),
            Format::Sint => Type::Vector(Scalar::I32, 4),
            Format::Float | Format::Unorm | Format::Srgb => Type::Vector(Scalar::F32, 4),
            Format::Depth => Type::F32,
        }
    }

    pub fn is_written(&self) -> bool {
        matches!(self.usage, Usage::Stored | Usage::Atomic(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.dimension, Dimension::D2Array | Dimension::CubeArray)
    }

    pub fn is_cube(&self) -> bool {
        matches!(self.dimension, Dimension::Cube | Dimension::CubeArray)
    }

    /// Those of a layer or a face.
    pub fn axes(&self) -> usize {
        match self.dimension {
            Dimension::D1 => 1,
            Dimension::D3 => 3,
            _ => 2,
        }
    }

    pub fn layers(&self) -> u32 {
        self.size[2] / if self.is_cube() { 6 } else { 1 }
    }

    pub fn level_size(&self, level: u32) -> [u32; 3] {
        [0, 1, 2]
            .map(|axis| if axis < self.axes() { (self.size[axis] >> level).max(1) } else { self.size[axis] })
    }

    /// The number of texels in the levels before this one.
    pub fn start(&self, level: u32) -> u32 {
        (0..level).map(|level| self.level_size(level).iter().product::<u32>()).sum()
    }

    /// The coordinates of the texels of a level, in order.
    pub fn coordinates(&self, level: u32) -> impl Iterator<Item = [u32; 3]> + use<> {
        let [width, height, depth] = self.level_size(level);
        (0..width * height * depth).map(move |at| [at % width, at / width % height, at / width / height])
    }

    /// Where the words of a texel start.
    pub fn locate(&self, level: u32, at: [u32; 3]) -> Option<usize> {
        let size = (level < self.levels).then(|| self.level_size(level))?;
        let texel = || self.start(level) + (at[2] * size[1] + at[1]) * size[0] + at[0];
        (0..3).all(|axis| at[axis] < size[axis]).then(|| texel() as usize * self.texel().words())
    }

    pub fn result(&self, fetch: Fetch) -> Type {
        match fetch {
            Fetch::Load | Fetch::Sample(_) => self.texel(),
            Fetch::Gather(..) | Fetch::GatherCompare(_) if self.format == Format::Depth => {
                Type::Vector(Scalar::F32, 4)
            }
            Fetch::Gather(..) | Fetch::GatherCompare(_) => self.texel(),
            Fetch::Compare(_) => Type::F32,
            Fetch::Store => Type::Unit,
            Fetch::Size => Type::vector(Scalar::U32, self.axes() as u8),
            Fetch::Levels | Fetch::Layers => Type::U32,
        }
    }

    pub fn read(&self, fetch: Fetch, operands: &[Data], texels: &[Word]) -> Data {
        let ty = self.result(fetch);
        Data { ty, words: self.try_read(fetch, operands, texels).unwrap_or(vec![None; ty.words()]) }
    }

    fn try_read(&self, fetch: Fetch, operands: &[Data], texels: &[Word]) -> Option<Vec<Word>> {
        let texel = |level, at| Some(texels[self.locate(level, at)?..][..self.texel().words()].to_vec());
        let last = operands.get(1 + usize::from(self.is_array()));
        let level = |operand: Option<&Data>| operand.map_or(Some(0), |level| level.cast(Type::U32).at(0));
        let compare = |depths: Vec<Word>| {
            let reference = ordinary(last?.at(0)?).filter(|depth| (0.0..=1.0).contains(depth))?;
            let passes = |depth: Word| Some(f32::from(reference <= ordinary(depth?)?).to_bits());
            Some(depths.into_iter().map(passes).collect())
        };
        let nearest = |level, offset| texel(level, self.around(operands, level, 0.0, offset)?);
        let gather = |component: u8, [x, y, _]: Offset| -> Option<Vec<Word>> {
            let corner = |[right, down]: [i8; 2]| {
                Some(
                    texel(0, self.around(operands, 0, 0.5, [x + right, y + down, 0])?)?
                        [usize::from(component)],
                )
            };
            [[0, 1], [1, 1], [1, 0], [0, 0]].into_iter().map(corner).collect()
        };
        match fetch {
            Fetch::Load => texel(level(last)?, self.whole(operands)?),
            Fetch::Sample(offset) => nearest(level(last)?, offset),
            Fetch::Gather(component, offset) => gather(component, offset),
            Fetch::Compare(offset) => compare(nearest(0, offset)?),
            Fetch::GatherCompare(offset) => compare(gather(0, offset)?),
            Fetch::Size => Some(self.level_size(level(operands.first())?).map(Some)[..self.axes()].to_vec()),
            Fetch::Levels => Some(vec![Some(self.levels)]),
            Fetch::Layers => Some(vec![Some(self.layers())]),
            Fetch::Store => None,
        }
    }

    /// Where a store goes, and what a load will find there.
    pub fn stored(&self, operands: &[Data]) -> Option<(usize, Vec<Word>)> {
        let convert = |&word: &Word| match self.format {
            Format::Unorm => {
                Some(ordinary(word?)?.clamp(0.0, 1.0)).filter(|unit| unit.fract() == 0.0).map(f32::to_bits)
            }
            _ => word,
        };
        Some((self.locate(0, self.whole(operands)?)?, operands.last()?.words.iter().map(convert).collect()))
    }

    fn layer(&self, operands: &[Data]) -> Word {
        if self.is_array() { operands[1].at(0) } else { Some(0) }
    }

    /// The texel at integer coordinates.
    fn whole(&self, operands: &[Data]) -> Option<[u32; 3]> {
        let mut at = [0, 0, self.layer(operands)?];
        for (at, word) in at.iter_mut().zip(&operands[0].words) {
            *at = (*word)?;
        }
        Some(at)
    }

    /// The texel `offset` away from the one that is `back` texels before a sample.
    fn around(&self, operands: &[Data], level: u32, back: f32, offset: Offset) -> Option<[u32; 3]> {
        let mut uv: Vec<_> = operands[0].words.iter().map(|&word| ordinary(word?)).collect::<Option<_>>()?;
        let mut at = [0, 0, self.layer(operands)?];
        if let [x, y, z] = uv[..]
            && self.is_cube()
        {
            let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
            let face = faces.iter().position(|[major, s, t]| *major > s.abs().max(t.abs()))?;
            let [major, s, t] = faces[face];
            (uv, at[2]) = ([s, t].map(|side| (side / major + 1.0) / 2.0).into(), at[2] * 6 + face as u32);
        }
        for (axis, uv) in uv.into_iter().enumerate() {
            let size = self.level_size(level)[axis].cast_signed();
            let position = uv * size as f32 - back;
            let inside = (0.1..0.9).contains(&(position - position.floor()));
            let texel = inside.then(|| position.floor() as i32 + i32::from(offset[axis]))?;
            at[axis] = match self.wrap {
                Wrap::Repeat => texel.rem_euclid(size),
                Wrap::Mirror => texel.rem_euclid(2 * size).min((-1 - texel).rem_euclid(2 * size)),
                _ => texel.clamp(0, size - 1),
            }
            .cast_unsigned();
        }
        Some(at)
    }
}
