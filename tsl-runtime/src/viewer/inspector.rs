//! The pixel probe in a window: the pixel, and the local that is shown as the picture.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::easel::PictureShader;
use super::{Probe, ProbedLocal};
use crate::Result;
use crate::prelude::*;

/// What the user has picked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Focus {
    pub pixel: Option<[u32; 2]>,
    /// One of [`Inspector::keys`].
    pub local: Option<String>,
    /// The values that are shown as black and as white. Without one, the next frame finds it.
    pub range: Option<[f32; 2]>,
}

#[derive(Default)]
pub(super) struct Inspector {
    probe: Option<Probe>,
    /// For each local, what finds it again after an edit has moved its line.
    keys: Vec<String>,
    /// The colour at the pixel.
    pub outcome: Option<Result<Option<Vec4>>>,
    /// Whether the picture has changed since.
    pub is_behind: bool,
    /// A slow shader is probed less often, so that the window stays quick.
    rests_until: Option<Instant>,
    shown: Option<ShownLocal>,
}

struct ShownLocal {
    key: String,
    values: PictureShader,
    width: usize,
    range: Uniform<Vec2>,
    painted: PictureShader,
}

impl Inspector {
    pub fn locals(&self) -> impl Iterator<Item = (&str, &ProbedLocal)> {
        self.keys.iter().map(String::as_str).zip(self.probe.iter().flat_map(Probe::locals))
    }

    /// Runs the shader at the pixel, if that is due.
    pub fn probe(&mut self, shader: &PictureShader, size: [u32; 2], pixel: [u32; 2]) {
        let start = Instant::now();
        if self.is_behind && self.rests_until.is_none_or(|end| end <= start) {
            self.outcome = Some(self.prepare(shader).and_then(|probe| probe.run(size, pixel)));
            (self.is_behind, self.rests_until) = (false, Some(start + 4 * start.elapsed()));
        }
    }

    /// What to draw in place of `shader`.
    pub fn picture(
        &mut self,
        gpu: &Gpu,
        shader: &PictureShader,
        size: [u32; 2],
        focus: &mut Focus,
    ) -> Result<Option<&PictureShader>> {
        let Some(key) = &focus.local else { return Ok(None) };
        if self.shown.as_ref().is_none_or(|shown| shown.key != *key) {
            self.prepare(shader)?;
            let found = self.locals().find(|(other, _)| other == key);
            self.shown = found.map(|(key, local)| ShownLocal::new(key, local)).transpose()?;
        }
        let Some(shown) = &self.shown else {
            focus.local = None;
            return Ok(None);
        };
        let range = match focus.range {
            Some(range) => range,
            None => *focus.range.insert(range_of(&gpu.render(&shown.values, size[0], size[1])?, shown.width)),
        };
        shown.range.set(range.into());
        Ok(Some(&shown.painted))
    }

    fn prepare(&mut self, shader: &PictureShader) -> Result<&mut Probe> {
        let probe = match self.probe.take() {
            Some(probe) => probe,
            None => {
                let (probe, mut counts) = (Probe::new(shader)?, std::collections::HashMap::new());
                let keys = probe.locals().iter().map(|local| {
                    let name = format!("{}/{}", local.function(), local.name());
                    format!(
                        "{name}/{}",
                        counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0)
                    )
                });
                self.keys = keys.collect();
                probe
            }
        };
        Ok(self.probe.insert(probe))
    }
}

impl ShownLocal {
    fn new(key: &str, local: &ProbedLocal) -> Result<Self> {
        let (values, range, width) = (local.picture()?, Uniform::new(Vec2::Y), local.width());
        let channels = vec3(1.0, 1.0, if width == 2 { 0.0 } else { 1.0 });
        let painted = shader!(|uv: Vec2| {
            let value = values(uv);
            let level = ((value.rgb - range.x) / (range.y - range.x)).saturate() * channels;
            if value.is_finite() { vec4(level, value.a) } else { vec4(1.0, 0.0, 1.0, 1.0) }
        });
        Ok(Self { key: key.to_owned(), values, width, range, painted })
    }
}

/// From 0 to 1 if that holds all values, and else from the least to the greatest.
fn range_of(values: &Image, width: usize) -> [f32; 2] {
    let [mut low, mut high] = [f32::INFINITY, f32::NEG_INFINITY];
    for pixel in values.pixels().filter(|pixel| pixel.w == 1.0) {
        for &number in pixel.to_array()[..width.min(3)].iter().filter(|number| number.is_finite()) {
            [low, high] = [low.min(number), high.max(number)];
        }
    }
    match () {
        () if low >= 0.0 && high <= 1.0 => [0.0, 1.0],
        () if low == high => [low.min(0.0), high.max(0.0)],
        () => [low, high],
    }
}
