//! What programs with the same text have in common, so that they can share what was compiled.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Entry, Fingerprint, Placement, Program, Resource, ResourceUse, SamplerNeeds};

/// All that a program's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ProgramKey {
    stages: SmallVec<[Fingerprint; 2]>,
    /// For each resource of each stage, its place among the [`Handles`]. It tells a uniform
    /// that the stages share from two separate ones.
    places: SmallVec<[u32; 16]>,
    workgroup_size: Option<[u32; 3]>,
    first_group: u32,
    in_parts: bool,
    dual_source: bool,
    /// None for the default.
    placement: Option<Fingerprint>,
    splice: Option<Fingerprint>,
}

/// The resources of a program, each once. Those of programs with equal keys correspond.
pub struct Handles {
    pub list: Vec<ResourceUse>,
    places: FxHashMap<Resource, u32>,
}

impl Handles {
    /// The position in the list of one of the program's resources.
    pub fn place(&self, resource: &Resource) -> usize {
        self.places[resource] as usize
    }

    fn digest(
        &self,
        Placement { uniforms, bindings, prefix, pins, shares_samplers, platform }: &Placement,
    ) -> Fingerprint {
        let pins =
            Vec::from_iter(pins.iter().map(|pin| (self.places.get(&pin.resource), pin.facet, pin.spot)));
        let mut firsts = FxHashMap::default();
        let sharing = self.list.iter().filter(|_| *shares_samplers).map(|used| {
            let count = firsts.len();
            *firsts.entry(SamplerNeeds::of(&used.resource)).or_insert(count)
        });
        let spots = [uniforms, bindings].map(|given| given.map(|(spot, _)| spot));
        Fingerprint::of(&(
            spots,
            prefix.as_ref().map(|(prefix, _)| prefix),
            pins,
            Vec::from_iter(sharing),
            platform,
        ))
    }
}

pub fn identify(program: &Program) -> (ProgramKey, Handles) {
    let roots = || program.entry.roots().map(|(_, function)| function);
    let mut handles = Handles { list: Vec::new(), places: FxHashMap::default() };
    let part = program.part.clone().zip(roots().next()).map(|(resource, root)| ResourceUse {
        resource,
        name: "part",
        at: root.at,
        read: true,
        written: false,
    });
    let places = roots().flat_map(|function| &function.resources).chain(&part).map(|used| {
        *handles.places.entry(used.resource.clone()).or_insert_with(|| {
            handles.list.push(used.clone());
            handles.list.len() as u32 - 1
        })
    });
    let key = ProgramKey {
        stages: roots().map(|function| function.fingerprint).collect(),
        places: places.collect(),
        workgroup_size: match program.entry {
            Entry::Compute { workgroup_size, .. } => Some(workgroup_size),
            _ => None,
        },
        first_group: program.first_group,
        in_parts: part.is_some(),
        dual_source: program.dual_source,
        placement: (!program.placement.is_default()).then(|| handles.digest(&program.placement)),
        splice: match &program.entry {
            Entry::Splice(all) => Some(Fingerprint::of(&Vec::from_iter(
                all.iter().map(|spliced| (&spliced.name, spliced.stage)),
            ))),
            _ => None,
        },
    };
    (key, handles)
}
