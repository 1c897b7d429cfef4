//! What a matrix draws, and where in a baseline.

use std::fmt;

use super::Situation;
use crate::material::Model;

/// One combination that a [`Matrix`](super::Matrix) draws.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::render::verify::*;
/// # let patches = [tsl_runtime::material::patches::Tint::default().patch()];
/// let hardest = Matrix::new(patches).only(|case| case.shadows && case.instancing && case.non_uniform_scale);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Case {
    /// The shading model.
    pub model: Model,
    /// Whether the material has a colour map and, if it is lit, a normal map.
    pub map: bool,
    /// Whether it uses vertex colours.
    pub vertex_colors: bool,
    /// Whether the lights cast shadows.
    pub shadows: bool,
    /// Whether the objects are instanced.
    pub instancing: bool,
    /// Whether they are stretched.
    pub non_uniform_scale: bool,
    /// In an [extended](super::Matrix::extended) matrix, what else it has. The switches are then all off or all on.
    pub situation: Option<Situation>,
}

impl Case {
    pub(super) const SWITCHES: [&str; 5] = ["map", "colors", "shadows", "instanced", "stretched"];
    pub(super) const PER_MODEL: u32 = 1 << Self::SWITCHES.len();

    pub(super) fn new(model: Model, bits: u32) -> Self {
        let [map, vertex_colors, shadows, instancing, non_uniform_scale] =
            [4, 3, 2, 1, 0].map(|bit| bits >> bit & 1 == 1);
        Self { model, map, vertex_colors, shadows, instancing, non_uniform_scale, situation: None }
    }

    /// Those of a model on the extended sheet, in their order.
    pub(super) fn extended(model: Model) -> impl Iterator<Item = Self> {
        let row = move |bits| {
            Situation::ALL.map(|situation| Self { situation: Some(situation), ..Self::new(model, bits) })
        };
        [0, Self::PER_MODEL - 1].into_iter().flat_map(row)
    }

    fn switches(self) -> [bool; 5] {
        [self.map, self.vertex_colors, self.shadows, self.instancing, self.non_uniform_scale]
    }

    fn bits(self) -> u32 {
        self.switches().into_iter().fold(0, |bits, is_on| bits << 1 | u32::from(is_on))
    }

    /// Its place in a baseline, whichever others are drawn. That is a stored format, and never changes.
    pub(super) fn index(self) -> u32 {
        match self.situation {
            None => self.model as u32 * Self::PER_MODEL + self.bits(),
            Some(situation) => 16 * self.model as u32 + 8 * u32::from(self.map) + situation as u32,
        }
    }

    /// How many places its baseline has.
    pub(super) fn places(self) -> u32 {
        if self.situation.is_some() { 80 } else { 160 }
    }

    /// At most 32 letters and spaces.
    pub(super) fn label(self) -> String {
        match self.situation {
            None => self.words().fold(self.model.to_string(), |text, word| format!("{text} {}", &word[..3])),
            Some(situation) => format!("{} {situation}{}", self.model, if self.map { " all" } else { "" }),
        }
    }

    fn words(self) -> impl Iterator<Item = &'static str> {
        Self::SWITCHES.into_iter().zip(self.switches()).filter_map(|(word, is_on)| is_on.then_some(word))
    }
}

/// The model, any situation, and a word for each switch that is on: `phong map colors shadows instanced stretched`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.model)?;
        self.situation.iter().try_for_each(|situation| write!(f, " {situation}"))?;
        self.words().try_for_each(|word| write!(f, " {word}"))
    }
}
