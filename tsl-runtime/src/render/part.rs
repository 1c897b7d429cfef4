//! Which of a scene's objects a pass draws.

use super::order::DrawBatch;
use crate::material::Material;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScenePart {
    Whole,
    /// What lies behind glass: the sky, and the opaque objects that do not read what lies behind them.
    Backdrop,
    /// All but that.
    Foreground,
    /// What leaves a depth or an extra output.
    Marking,
}

impl ScenePart {
    /// Its share of `batches` in their order, but with the backdrop first.
    pub fn select(self, mut batches: Vec<DrawBatch<'_>>) -> Vec<DrawBatch<'_>> {
        if self != Self::Whole {
            batches.retain(|batch| self.has(&batch.object.material));
        }
        if batches.iter().any(|batch| batch.object.material.reads_behind()) {
            batches.sort_by_key(|batch| {
                (batch.object.material.is_blended(), !is_backdrop(&batch.object.material))
            });
        }
        batches
    }

    fn has(self, material: &Material) -> bool {
        match self {
            Self::Whole => true,
            Self::Backdrop => is_backdrop(material),
            Self::Foreground => !is_backdrop(material),
            Self::Marking => material.writes_depth() || material.changes_outputs(),
        }
    }
}

fn is_backdrop(material: &Material) -> bool {
    !material.is_blended() && !material.reads_behind()
}
