//! The functions and resources that a program reaches, each once.

use std::fmt::{self, Write};
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{discard, jumps, levels, limits, privates, prune, stages};
use crate::graph::*;
use crate::{Error, Result};

/// What a GPU runs of a program.
pub struct Code {
    /// Callees come before their callers.
    pub routines: Vec<Routine>,
    pub resources: Vec<Usage>,
    /// The routines that execution starts in, in the order of [`Entry::roots`].
    pub roots: Vec<(Option<Stage>, usize)>,
    /// Whether someone else's entry points call the roots, which then are no stage's boundary.
    pub is_spliced: bool,
}

/// A function without dead code, `dbg!` and `assert!`, in which each jump names the innermost
/// statement that can take it. The summaries in `function` may overstate; those here are exact.
pub struct Routine {
    pub function: Arc<Function>,
    /// All that it does beyond computing with its own values and variables.
    pub actions: Vec<(Properties, Location)>,
    /// The inputs that it or its callees read.
    pub inputs: InputSet,
    /// The stages that reach it.
    pub stages: Stages,
    callees: SmallVec<[usize; 2]>,
    resources: SmallVec<[usize; 2]>,
}

/// What a program does with one resource.
pub struct Usage {
    pub resource: Resource,
    pub name: &'static str,
    pub at: Location,
    pub stages: Stages,
    pub read: Stages,
    pub written: Stages,
    pub sampled: bool,
    pub compared: bool,
    /// Whether its length is asked for.
    pub measured: bool,
    /// Whether it is a texture with atomic operations.
    pub atomic: bool,
}

/// A set of stages. A function that is compiled by itself is in the stage `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages(u8);

impl Stages {
    pub fn of(stage: Option<Stage>) -> Self {
        Self(1 << stage.map_or(3, |stage| stage as u8))
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 & Self::of(Some(stage)).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        [Stage::Vertex, Stage::Fragment, Stage::Compute]
            .into_iter()
            .filter(move |&stage| self.contains(stage))
    }
}

impl Routine {
    /// The position in [`Code::routines`] of a function that it calls.
    pub fn callee(&self, id: CalleeId) -> usize {
        self.callees[id.index()]
    }

    /// The position in [`Code::resources`] of a resource that it uses.
    pub fn resource(&self, id: ResourceId) -> usize {
        self.resources[id.index()]
    }

    /// The position of the routine behind each call, and where the call is.
    pub fn calls(&self) -> impl Iterator<Item = (usize, Location)> {
        self.actions.iter().filter_map(|&(action, at)| match action.reach {
            Reach::Callee(id) => Some((self.callee(id), at)),
            _ => None,
        })
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, at, .. } = *self;
        ResourceUse { resource: self.resource.clone(), name, at, read: true, written: false }.fmt(f)
    }
}

impl Usage {
    /// Whether it is bound with write access. WGSL demands that for atomics even if they are idle.
    pub fn is_writable(&self) -> bool {
        !self.written.is_empty()
            || self.resource.types().any(|ty| ty.contains(&|ty| matches!(ty, Type::Atomic(_))))
    }

    pub fn note(&mut self, touch: Touch, stages: Stages) {
        self.stages.extend(stages);
        match touch {
            Touch::Measure => self.measured = true,
            Touch::Sample { compares: true } => self.compared = true,
            Touch::Sample { compares: false } => self.sampled = true,
            Touch::Look | Touch::Read => self.read.extend(stages),
            Touch::Write => self.written.extend(stages),
            Touch::Update => {
                [Touch::Read, Touch::Write].into_iter().for_each(|touch| self.note(touch, stages))
            }
        }
    }
}

fn list_actions(function: &Function) -> Vec<(Properties, Location)> {
    fn list(function: &Function, block: &Block, actions: &mut Vec<(Properties, Location)>) {
        for stmt in block {
            if matches!(*stmt, Stmt::Let(value) if function[value].expr.is_pure()) {
                continue;
            }
            let properties = stmt.properties(function);
            if properties.is_pure() {
                stmt.blocks().for_each(|block| list(function, block, actions));
            } else if properties.variable().is_none() {
                actions.extend(stmt.location(function).map(|at| (properties, at)));
            }
        }
    }
    let is_action = |value: &&ValueData| value.uses > 0 && value.expr.is_leaf() && !value.expr.is_pure();
    let leaves = function.values.iter().filter(is_action);
    let mut actions = leaves.map(|value| (value.expr.properties(), value.at)).collect();
    list(function, &function.body, &mut actions);
    actions
}

#[derive(Default)]
struct Seen {
    /// The functions as they were recorded, each with its hash and its routine.
    functions: HashTable<(u64, Arc<Function>, usize)>,
    structs: FxHashSet<*const Struct>,
}

const TYPICAL_FUNCTIONS: usize = 14;
const UNUSED: usize = usize::MAX;

impl Code {
    pub fn gather(entry: &Entry) -> Result<Self> {
        stages::check_signatures(entry)?;
        let mut code = Self {
            routines: Vec::with_capacity(TYPICAL_FUNCTIONS),
            resources: Vec::new(),
            roots: Vec::new(),
            is_spliced: matches!(entry, Entry::Splice(_)),
        };
        let mut seen = Seen { functions: HashTable::with_capacity(TYPICAL_FUNCTIONS), ..Seen::default() };
        for (stage, function) in entry.roots() {
            limits::check_call_depth(function)?;
            let mut function = privates::declare(function)?.unwrap_or_else(|| function.clone());
            let has_neighbours = stage.is_none_or(|stage| stage == Stage::Fragment);
            if !has_neighbours {
                levels::run(&mut function)?;
            }
            // The other stages cannot discard, and their error should name the user's line.
            let postponed = if has_neighbours { discard::run(&function)? } else { None };
            let root = code.add(&postponed.unwrap_or(function), &mut seen)?;
            code.routines[root].stages.extend(Stages::of(stage));
            code.roots.push((stage, root));
        }
        code.note_usage();
        Ok(code)
    }

    fn add(&mut self, recorded: &Arc<Function>, seen: &mut Seen) -> Result<usize> {
        let hash = recorded.identity_hash();
        if let Some(&(.., position)) = seen.functions.find(hash, |(_, other, _)| other.same_as(recorded)) {
            return Ok(position);
        }
        let mut function = recorded.clone();
        limits::check_recorded_nesting(&function)?;
        verify_after("recording", &function, Form::Recorded)?;
        prune::run(&mut function);
        verify_after("pruning", &function, Form::Pruned)?;
        jumps::run(&mut function);
        verify_after("unnesting jumps", &function, Form::Unnested)?;
        limits::check_function(&function, &mut seen.structs)?;

        let actions = list_actions(&function);
        let mut callees = SmallVec::<[usize; 2]>::from_elem(UNUSED, function.callees.len());
        let mut inputs = InputSet::default();
        for (action, _) in &actions {
            if let Reach::Input(input) = action.reach {
                inputs.insert(input);
            } else if let Reach::Callee(id) = action.reach
                && callees[id.index()] == UNUSED
            {
                callees[id.index()] = self.add(&recorded[id], seen)?;
                inputs.extend(self.routines[callees[id.index()]].inputs);
            }
        }
        let resources = SmallVec::from_elem(UNUSED, function.resources.len());
        let stages = Stages::default();
        seen.functions.insert_unique(hash, (hash, recorded.clone(), self.routines.len()), |&(hash, ..)| hash);
        self.routines.push(Routine { function, actions, inputs, stages, callees, resources });
        Ok(self.routines.len() - 1)
    }

    fn note_usage(&mut self) {
        for position in (0..self.routines.len()).rev() {
            let (earlier, rest) = self.routines.split_at_mut(position);
            rest[0].calls().for_each(|(callee, _)| earlier[callee].stages.extend(rest[0].stages));
        }
        let mut positions = FxHashMap::default();
        for Routine { function, actions, stages, resources, .. } in &mut self.routines {
            for &(action, at) in &*actions {
                let Some((id, touch)) = action.resource() else { continue };
                let ResourceUse { resource, name, .. } = &function[id];
                if resources[id.index()] == UNUSED {
                    resources[id.index()] =
                        *positions.entry(resource.clone()).or_insert(self.resources.len());
                }
                if resources[id.index()] == self.resources.len() {
                    let none = Stages::default();
                    self.resources.push(Usage {
                        resource: resource.clone(),
                        name,
                        at,
                        stages: none,
                        read: none,
                        written: none,
                        sampled: false,
                        compared: false,
                        measured: false,
                        atomic: false,
                    });
                }
                let usage = &mut self.resources[resources[id.index()]];
                usage.note(touch, *stages);
                usage.atomic |= action.needs == Some(Feature::TextureAtomics);
                if usage.name.is_empty() {
                    usage.name = name;
                }
            }
        }
    }

    /// Whether some code needs all of such a team.
    pub fn has(&self, team: Team) -> bool {
        let mut actions = self.routines.iter().flat_map(|routine| &routine.actions);
        actions.any(|(action, _)| action.team == Some(team))
    }

    /// A [`Shader`](crate::ErrorKind::Shader) error `at` a line of a routine. It names the calls by
    /// which `stage` gets there, because that line may be deep in someone else's library.
    pub fn blame(&self, mut routine: usize, stage: Stage, at: Location, mut message: String) -> Error {
        for (position, caller) in self.routines.iter().enumerate().skip(routine + 1) {
            if caller.stages.contains(stage)
                && let Some((_, call)) = caller.calls().find(|&(callee, _)| callee == routine)
            {
                _ = write!(message, "\n  in `{}`, called at {call}", self.routines[routine].function.name);
                routine = position;
            }
        }
        stages::refuse(at, message)
    }
}
