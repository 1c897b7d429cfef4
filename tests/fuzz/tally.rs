//! How much a run has checked.

use std::collections::HashMap;
use std::fmt;

use crate::interpret::census::Construct;
use crate::verdict::Case;

#[derive(Default)]
pub struct Tally {
    programs: usize,
    runs: usize,
    words: usize,
    compared: usize,
    /// In how many programs each ran, and in how many it shows.
    constructs: HashMap<Construct, [usize; 2]>,
}

impl Tally {
    pub fn of(case: &Case) -> Self {
        let words = case.expected.as_deref().unwrap_or_default();
        let constructs =
            case.ran.iter().map(|&construct| (construct, [1, case.shows(construct).into()])).collect();
        Self {
            programs: 1,
            runs: case.runs,
            words: words.len(),
            compared: words.iter().flatten().count(),
            constructs,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.runs += other.runs;
        self.words += other.words;
        self.compared += other.compared;
        for (construct, [ran, shows]) in other.constructs {
            let counts = self.constructs.entry(construct).or_default();
            *counts = [counts[0] + ran, counts[1] + shows];
        }
    }

    pub fn is_telling(&self) -> bool {
        self.compared * 2 > self.words && self.runs > 2 * self.programs
    }

    /// The constructs that show in no program.
    pub fn unseen(&self) -> Vec<Construct> {
        Construct::ALL.iter().copied().filter(|construct| self.counts(construct)[1] == 0).collect()
    }

    fn counts(&self, construct: &Construct) -> [usize; 2] {
        self.constructs.get(construct).copied().unwrap_or_default()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} inputs, {} of {} words compared", self.runs, self.compared, self.words)?;
        write!(f, "{:28}{:>8}{:>10}", "Programs in which it is", "run", "compared")?;
        Construct::ALL.iter().try_for_each(|construct| {
            let [ran, shows] = self.counts(construct);
            write!(f, "\n{:28}{ran:8}{shows:10}", format!("{construct:?}"))
        })
    }
}
