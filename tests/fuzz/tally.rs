//! How much a run has checked.

use std::fmt;

#[derive(Clone, Default)]
pub struct Tally {
    pub programs: usize,
    pub runs: usize,
    pub words: usize,
    pub compared: usize,
    /// Those that were compared, and are not zero.
    pub slopes: usize,
    /// In how many programs each construct ran, and in how many it shows. Every program of a run has the same list.
    pub constructs: Vec<(String, [usize; 2])>,
    /// The constructs that the device or the mode lacks.
    pub left_out: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.runs += other.runs;
        self.words += other.words;
        self.compared += other.compared;
        self.slopes += other.slopes;
        if self.constructs.is_empty() {
            (self.constructs, self.left_out) = (other.constructs, other.left_out);
            return;
        }
        for ((_, counts), (_, more)) in self.constructs.iter_mut().zip(other.constructs) {
            *counts = [0, 1].map(|column| counts[column] + more[column]);
        }
    }

    pub fn is_telling(&self) -> bool {
        self.compared * 2 > self.words && self.runs > 2 * self.programs
    }

    /// Fails if a construct shows in no program.
    pub fn assert_all_show(&self) {
        let unseen =
            Vec::from_iter(self.constructs.iter().filter(|(_, counts)| counts[1] == 0).map(|(name, _)| name));
        assert!(unseen.is_empty(), "a fault in these would not show: {unseen:?}");
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} inputs, {} of {} words compared", self.runs, self.compared, self.words)?;
        if self.slopes > 0 {
            write!(f, ", and {} slopes that are not zero", self.slopes)?;
        }
        if !self.left_out.is_empty() {
            write!(f, "\nLeft out, for want of a way to run them: {}", self.left_out.join(", "))?;
        }
        write!(f, "\n{:28}{:>8}{:>10}", "Programs in which it is", "run", "compared")?;
        self.constructs.iter().try_for_each(|(name, [ran, shows])| write!(f, "\n{name:28}{ran:8}{shows:10}"))
    }
}
