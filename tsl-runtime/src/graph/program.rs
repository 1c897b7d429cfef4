//! Functions in the roles of pipeline stages.

use std::fmt;
use std::sync::Arc;

use super::{Function, Placement, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["vertex", "fragment", "compute"][*self as usize])
    }
}

/// What becomes one WGSL module.
#[derive(Clone, Debug)]
pub struct Program {
    pub entry: Entry,
    /// The first bind group to use. Those below it are the app's.
    pub first_group: u32,
    /// For a run over a part of a dispatch, a uniform of two `UVec3`s: its first
    /// workgroup, and the number of workgroups in the whole. The stage's inputs are then
    /// those of the whole. It is the last of the uniforms.
    pub part: Option<Resource>,
    /// Whether the fragment shader's two colours are the two sources of one target.
    pub dual_source: bool,
    pub placement: Placement,
}

impl Program {
    pub fn new(entry: Entry) -> Self {
        Self { entry, first_group: 0, part: None, dual_source: false, placement: Placement::default() }
    }
}

/// Where execution starts.
///
/// Values cross a stage boundary flattened, depth first, into one location for each scalar or
/// vector: structs and tuples by field, arrays by element and matrices by column.
#[derive(Clone, Debug)]
pub enum Entry {
    /// Any function, in no particular stage and with no entry point.
    Function(Arc<Function>),
    /// Functions that someone else's entry points call. Never none.
    Splice(Vec<Spliced>),
    Render {
        /// Each parameter is one vertex buffer, and each attribute resource is one more after them.
        /// The result is the clip position, or a pair of that and the varyings.
        vertex: Arc<Function>,
        /// Takes the varyings, or nothing. Each location of its result is a colour target.
        fragment: Option<Arc<Function>>,
    },
    /// Takes and gives nothing.
    Compute { function: Arc<Function>, workgroup_size: [u32; 3] },
}

#[derive(Clone, Debug)]
pub struct Spliced {
    pub name: String,
    pub stage: Stage,
    pub function: Arc<Function>,
}

impl Entry {
    #[cfg(feature = "live")]
    pub fn roots_mut(&mut self) -> Vec<&mut Arc<Function>> {
        match self {
            Self::Function(function) | Self::Compute { function, .. } => vec![function],
            Self::Splice(all) => all.iter_mut().map(|spliced| &mut spliced.function).collect(),
            Self::Render { vertex, fragment } => [vertex].into_iter().chain(fragment).collect(),
        }
    }

    /// The functions that execution starts in, each with its stage.
    pub fn roots(&self) -> impl Iterator<Item = (Option<Stage>, &Arc<Function>)> {
        let (first, fragment, spliced) = match self {
            Self::Function(function) => (Some((None, function)), None, &[][..]),
            Self::Splice(spliced) => (None, None, &spliced[..]),
            Self::Render { vertex, fragment } => {
                (Some((Some(Stage::Vertex), vertex)), fragment.as_ref(), &[][..])
            }
            Self::Compute { function, .. } => (Some((Some(Stage::Compute), function)), None, &[][..]),
        };
        let spliced = spliced.iter().map(|Spliced { stage, function, .. }| (Some(*stage), function));
        first.into_iter().chain(fragment.map(|function| (Some(Stage::Fragment), function))).chain(spliced)
    }
}
