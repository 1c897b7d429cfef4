//! The machine's state: one word of every lane in each register.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use crate::graph::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u32);

impl Reg {
    /// Whether the lane's control flow is at the current instruction.
    pub const ACTIVE: Self = Self(0);
    /// Whether the lane's effects count. A discarded pixel, or one that only fills up a quad, runs
    /// on for its neighbours' sake.
    pub const REAL: Self = Self(1);
    /// How many loop turns the lane has taken.
    pub const TURNS: Self = Self(2);
    /// The sample mask that the lane has set.
    pub const COVERAGE: Self = Self(3);
    pub const RESERVED: u32 = 4;
}

/// Where a value is: a register for each of its [`Words`]. So swizzles, fields and constructors
/// take no instruction.
pub type Regs = Arc<[Reg]>;

/// A scalar as a register holds it.
pub trait AsWord: Copy + 'static {
    fn from_word(word: u32) -> Self;
    fn word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty: $word:ident => $from:expr, $value:ident => $to:expr;)*) => {$(
        impl AsWord for $ty {
            #[inline(always)]
            fn from_word($word: u32) -> Self {
                $from
            }

            #[inline(always)]
            fn word(self) -> u32 {
                let $value = self;
                $to
            }
        }
    )*};
}

words! {
    f32: word => f32::from_bits(word), value => value.to_bits();
    i32: word => word as i32, value => value as u32;
    u32: word => word, value => value;
    bool: word => word != 0, value => value as u32;
}

/// Its methods have a short way for one lane, which is how `eval` and a scout run.
pub struct Registers {
    words: Box<[u32]>,
    lanes: usize,
}

impl Registers {
    pub fn new(count: u32, lanes: usize) -> Self {
        Self { words: vec![0; count as usize * lanes].into(), lanes }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    #[inline(always)]
    fn span(&self, reg: Reg) -> Range<usize> {
        let start = reg.0 as usize * self.lanes;
        start..start + self.lanes
    }

    /// Computes `out`, which must come after all of `operands`, in every lane. Skipping the inactive
    /// ones would cost more than it saves, because this loop becomes SIMD instructions.
    #[inline]
    pub fn map<A: AsWord, R: AsWord, const N: usize>(
        &mut self,
        out: Reg,
        operands: [Reg; N],
        compute: impl Fn([A; N]) -> R,
    ) {
        let lanes = self.lanes;
        if lanes == 1 {
            let (words, mut values, mut k) = (&mut *self.words, [A::from_word(0); N], 0);
            while k < N {
                values[k] = A::from_word(words[operands[k].0 as usize]);
                k += 1;
            }
            return words[out.0 as usize] = compute(values).word();
        }
        let (below, out) = self.words.split_at_mut(out.0 as usize * lanes);
        let mut sources = [&below[..0]; N];
        for k in 0..N {
            sources[k] = &below[operands[k].0 as usize * lanes..][..lanes];
        }
        map_lanes(&mut out[..lanes], sources, compute);
    }

    /// Copies in every lane.
    pub fn copy(&mut self, to: Reg, from: Reg) {
        if self.lanes == 1 {
            return self.words[to.0 as usize] = self.words[from.0 as usize];
        }
        let (to, from) = (self.span(to), self.span(from));
        self.words.copy_within(from, to.start);
    }

    /// Copies in the active lanes.
    pub fn store(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.update([to, from], Reg::ACTIVE, |to, from, active| {
                *to ^= (*to ^ *from) & active.wrapping_neg();
                0
            });
        }
    }

    /// Lets `change` at the words of three distinct registers in each lane, and gives the union of its
    /// results.
    #[inline(always)]
    pub fn update(
        &mut self,
        [a, b]: [Reg; 2],
        c: Reg,
        change: impl Fn(&mut u32, &mut u32, u32) -> u32,
    ) -> u32 {
        if self.lanes == 1 {
            let words = &mut *self.words;
            let (mut first, mut second) = (words[a.0 as usize], words[b.0 as usize]);
            let result = change(&mut first, &mut second, words[c.0 as usize]);
            (words[a.0 as usize], words[b.0 as usize]) = (first, second);
            return result;
        }
        let spans = [self.span(a), self.span(b), self.span(c)];
        let [a, b, c] = self.words.get_disjoint_mut(spans).expect("the registers are distinct");
        let (b, c) = (&mut b[..a.len()], &c[..a.len()]);
        let (mut lane, mut union) = (0, 0);
        while lane < a.len() {
            union |= change(&mut a[lane], &mut b[lane], c[lane]);
            lane += 1;
        }
        union
    }

    /// A copy of some of the lanes.
    pub fn narrowed(&self, lanes: Range<usize>) -> Self {
        let words = self.words.chunks(self.lanes).flat_map(|register| &register[lanes.clone()]);
        Self { words: words.copied().collect(), lanes: lanes.len() }
    }

    /// Gives `regs` the same value in every lane.
    pub fn broadcast(&mut self, regs: &[Reg], words: &[u32]) {
        regs.iter().zip(words).for_each(|(&reg, &word)| self[reg].fill(word));
    }

    pub fn read(&self, regs: &[Reg], lane: usize) -> Words {
        regs.iter().map(|&reg| self[(reg, lane)]).collect()
    }

    pub fn write(&mut self, regs: &[Reg], lane: usize, words: &[u32]) {
        regs.iter().zip(words).for_each(|(&reg, &word)| self[(reg, lane)] = word);
    }

    /// Whether `lane` is here and its effects count.
    pub fn counts(&self, lane: usize) -> bool {
        self[(Reg::ACTIVE, lane)] & self[(Reg::REAL, lane)] != 0
    }

    pub fn counting(&self) -> impl Iterator<Item = usize> {
        (0..self.lanes).filter(|&lane| self.counts(lane))
    }
}

// Plain `while` loops, because iterators are five times slower here in users' debug builds.
#[inline]
fn map_lanes<A: AsWord, R: AsWord, const N: usize>(
    out: &mut [u32],
    sources: [&[u32]; N],
    compute: impl Fn([A; N]) -> R,
) {
    let mut lane = 0;
    while lane < out.len() {
        let mut operands = [A::from_word(0); N];
        let mut k = 0;
        while k < N {
            operands[k] = A::from_word(sources[k][lane]);
            k += 1;
        }
        out[lane] = compute(operands).word();
        lane += 1;
    }
}

impl Index<Reg> for Registers {
    type Output = [u32];

    fn index(&self, reg: Reg) -> &[u32] {
        &self.words[self.span(reg)]
    }
}

impl IndexMut<Reg> for Registers {
    fn index_mut(&mut self, reg: Reg) -> &mut [u32] {
        let span = self.span(reg);
        &mut self.words[span]
    }
}

impl Index<(Reg, usize)> for Registers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, (reg, lane): (Reg, usize)) -> &u32 {
        &self.words[reg.0 as usize * self.lanes + lane]
    }
}

impl IndexMut<(Reg, usize)> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, (reg, lane): (Reg, usize)) -> &mut u32 {
        &mut self.words[reg.0 as usize * self.lanes + lane]
    }
}
