//! The decisions that make a program. Any tree of them makes a valid one, and zero is always the
//! simplest choice, so a failing program shrinks by edits that know nothing of programs.

use std::mem;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Choices {
    picks: Vec<u32>,
    children: Vec<Choices>,
}

/// Makes decisions at random, or as given, and keeps them.
#[derive(Default)]
pub struct Chooser {
    random: Option<fastrand::Rng>,
    /// How many more times a random choice may make the program grow.
    growth: u32,
    depth: u32,
    given: Choices,
    made: Choices,
}

const MAX_DEPTH: u32 = 12;

impl Chooser {
    pub fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self { growth: random.u32(8..70), random: Some(random), ..Self::replay(Choices::default()) }
    }

    pub fn replay(given: Choices) -> Self {
        Self { given, ..Self::default() }
    }

    pub fn below(&mut self, count: usize) -> usize {
        let pick = match &mut self.random {
            // Even what does not grow has indices, which may have indices.
            Some(_) if self.depth > 2 * MAX_DEPTH => 0,
            Some(random) => random.u32(..),
            None => self.given.picks.get(self.made.picks.len()).copied().unwrap_or(0),
        };
        let pick = pick as usize % count;
        self.made.picks.push(pick as u32);
        pick
    }

    /// Whether the program grows here. It is less likely further in.
    pub fn grows(&mut self) -> bool {
        let Some(random) = &mut self.random else { return self.below(2) == 1 };
        let grows = self.growth > 0 && random.u32(..MAX_DEPTH) + 2 >= self.depth;
        self.growth -= u32::from(grows);
        self.made.picks.push(grows.into());
        grows
    }

    /// Starts the choices for one part of the program.
    pub fn enter(&mut self) -> [Choices; 2] {
        self.depth += 1;
        let given = self.given.children.get_mut(self.made.children.len()).map(mem::take).unwrap_or_default();
        [mem::replace(&mut self.given, given), mem::take(&mut self.made)]
    }

    pub fn leave(&mut self, [given, made]: [Choices; 2]) {
        self.depth -= 1;
        self.given = given;
        let child = mem::replace(&mut self.made, made);
        self.made.children.push(child);
    }

    pub fn finish(self) -> Choices {
        self.made
    }
}

impl Choices {
    /// Those of several programs, to shrink together.
    pub fn group(members: Vec<Self>) -> Self {
        Self { picks: Vec::new(), children: members }
    }

    pub fn members(&self) -> &[Self] {
        &self.children
    }

    fn size(&self) -> usize {
        let own = self.picks.iter().filter(|&&pick| pick > 0).count();
        own + self.children.iter().map(Self::size).sum::<usize>()
    }

    /// The path to each node that is not all zeros, outermost first.
    fn paths(&self) -> Vec<Vec<usize>> {
        let (mut found, mut next) = (vec![(Vec::new(), self)], 0);
        while let Some((path, node)) = found.get(next).cloned() {
            let children = node.children.iter().enumerate().filter(|(_, child)| child.size() > 0);
            found.extend(children.map(|(position, child)| ([&path[..], &[position]].concat(), child)));
            next += 1;
        }
        found.into_iter().map(|(path, _)| path).collect()
    }

    fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |node, &position| &mut node.children[position])
    }

    /// Smaller nodes that could stand in its place.
    fn simpler(&self, edit: Edit) -> Vec<Self> {
        let zeroed = |position: usize| {
            let mut node = self.clone();
            node.picks[position] = 0;
            node
        };
        let without = |position| {
            let mut node = self.clone();
            node.children.remove(position);
            node
        };
        match edit {
            Edit::Remove => (0..self.children.len()).filter(|_| self.picks.is_empty()).map(without).collect(),
            // What is empty already would be offered for ever, if it fails.
            Edit::Empty => Vec::from_iter((self.size() > 0).then(Self::default)),
            Edit::Hoist => self.children.iter().filter(|child| child.size() > 0).cloned().collect(),
            Edit::Zero => (0..self.picks.len()).filter(|&at| self.picks[at] > 0).map(zeroed).collect(),
        }
    }

    /// The smallest that it finds, where `first_failing` searches `batch` candidates at a time.
    pub fn shrink(mut self, batch: usize, first_failing: impl Fn(&[Self]) -> Option<usize>) -> Self {
        loop {
            let size = self.size();
            for edit in [Edit::Remove, Edit::Empty, Edit::Hoist, Edit::Zero] {
                let mut next = 0;
                while let Some(paths) = self.paths().get(next..).filter(|paths| !paths.is_empty()) {
                    let edited = |(skipped, path): (usize, &Vec<usize>)| {
                        let whole = |node| {
                            let mut whole = self.clone();
                            *whole.at(path) = node;
                            (skipped, whole)
                        };
                        Vec::from_iter(self.clone().at(path).simpler(edit).into_iter().map(whole))
                    };
                    let (skipped, mut candidates): (Vec<_>, Vec<_>) =
                        paths.iter().take(batch).enumerate().flat_map(edited).unzip();
                    match first_failing(&candidates) {
                        Some(found) => (next, self) = (next + skipped[found], candidates.swap_remove(found)),
                        None => next += batch,
                    }
                }
            }
            if self.size() == size {
                return self;
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Edit {
    /// Takes a member out of a group.
    Remove,
    Empty,
    Hoist,
    Zero,
}
