//! What a program must give, and whether it did.

use tsl_runtime::__private::graph::Type;

use crate::arithmetic::{Word, ordinary};
use crate::ast::{Input, Program, scalars};
use crate::choices::{Choices, Chooser};
use crate::{generate, interpret};

/// What went wrong, after who says so and a colon.
pub type Verdict = Result<(), String>;

pub struct Case {
    pub program: Program,
    pub choices: Choices,
    /// The inputs for which the program has a meaning, each with the result.
    pub runs: Vec<(Input, Vec<Word>)>,
}

impl Case {
    pub fn new(chooser: Chooser) -> Self {
        let (program, choices) = generate::program(chooser);
        let runs = program.inputs.iter().filter_map(|&input| Some((input, interpret::run(&program, input)?)));
        Self { runs: runs.collect(), program, choices }
    }

    /// Compares bits, except that zeros of either sign are equal, and that a float which is not a
    /// normal number may become anything.
    pub fn judge(&self, runner: &str, mut results: impl Iterator<Item = Vec<u32>>) -> Verdict {
        let types = scalars(self.program.entry.body.ty);
        for (input, expected) in &self.runs {
            let got = &results.next().ok_or_else(|| format!("{runner}: a result is missing"))?[..types.len()];
            let agrees = |((&ty, expected), &got): ((&Type, &Word), &u32)| match ty {
                Type::F32 => {
                    expected.and_then(ordinary).is_none_or(|expected| expected == f32::from_bits(got))
                }
                _ => expected.is_none_or(|expected| expected == got),
            };
            if let Some(word) = types.iter().zip(expected).zip(got).position(|pair| !agrees(pair)) {
                return Err(format!(
                    "{runner}: {input:?} gives {got:x?}, not {expected:x?}: see word {word}"
                ));
            }
        }
        Ok(())
    }
}
