//! What a program must give, and whether it did.

use tsl_runtime::__private::graph::Type;

use crate::arithmetic::{Word, ordinary};
use crate::ast::{LANES, Program, scalars};
use crate::choices::{Choices, Chooser};
use crate::interpret::census::{Census, Construct};
use crate::{generate, interpret};

/// What went wrong, after who says so and a colon.
pub type Verdict = Result<(), String>;

pub struct Case {
    pub program: Program,
    pub choices: Choices,
    /// As [`interpret::run`] gives it. With none, the program is compiled but not run.
    pub expected: Option<Vec<Word>>,
    /// How many of its first inputs are left.
    pub runs: usize,
    pub ran: Vec<Construct>,
}

impl Case {
    /// An input for which the program has no meaning is replaced by another.
    pub fn new(chooser: Chooser) -> Self {
        let (mut program, choices) = generate::program(chooser);
        let (inputs, mut left) = (program.inputs.clone(), Vec::from_iter(0..LANES as usize));
        while !left.is_empty() {
            let sources = Vec::from_iter(left.iter().copied().cycle().take(inputs.len()));
            program.inputs = sources.iter().map(|&source| inputs[source]).collect();
            let mut census = Census::default();
            match interpret::run(&program, &program.inputs, &mut census) {
                Ok(words) => {
                    let ran = census.ran.into_iter().collect();
                    return Self { program, choices, expected: Some(words), runs: left.len(), ran };
                }
                Err(lane) => left.retain(|&source| source != sources[lane]),
            }
        }
        Self { program, choices, expected: None, runs: 0, ran: Vec::new() }
    }

    /// Whether what is compared depends on `construct`.
    pub fn shows(&self, construct: Construct) -> bool {
        let mut census = Census { spoiled: Some(construct), ..Census::default() };
        interpret::run(&self.program, &self.program.inputs, &mut census).ok() != self.expected
    }

    /// Compares bits, except that zeros of either sign are equal, and that a float which is not a
    /// normal number may become anything.
    pub fn judge(&self, runner: &str, words: &[u32]) -> Verdict {
        let Some(expected) = &self.expected else { return Ok(()) };
        if words.len() != expected.len() {
            return Err(format!("{runner}: there are {} words, not {}", words.len(), expected.len()));
        }
        let results = self.program.inputs.iter().enumerate();
        let results =
            results.map(|(lane, input)| (format!("lane {lane}, {input:?},"), self.program.entry.body.ty));
        let outputs = self.program.outputs().map(|handle| (handle.name.to_owned(), handle.ty));
        let mut start = 0;
        for (what, ty) in results.chain(outputs) {
            let (expected, got) = (&expected[start..][..ty.words()], &words[start..][..ty.words()]);
            let agrees = |((ty, expected), &got): ((Type, &Word), &u32)| match ty {
                Type::F32 => {
                    expected.and_then(ordinary).is_none_or(|expected| expected == f32::from_bits(got))
                }
                _ => expected.is_none_or(|expected| expected == got),
            };
            if let Some(word) = scalars(ty).into_iter().zip(expected).zip(got).position(|pair| !agrees(pair))
            {
                return Err(format!("{runner}: {what} has {got:x?}, not {expected:x?}: see word {word}"));
            }
            start += ty.words();
        }
        Ok(())
    }
}
