//! What a program must give, and whether it did.

use tsl_runtime::__private::graph::{Scalar, Type};

use crate::abilities::Abilities;
use crate::arithmetic::{Word, float};
use crate::ast::{LANES, Program, scalars};
use crate::choices::{Choices, Chooser};
use crate::interpret::census::{Census, Construct};
use crate::tally::Tally;
use crate::{generate, interpret, source};

/// What went wrong, after who says so and a colon.
pub type Verdict = Result<(), String>;

/// A random program.
pub trait Subject {
    fn choices(&self) -> &Choices;
    /// As a user would write it.
    fn source(&self) -> String;
    /// What checking it has covered.
    fn tally(&self) -> Tally;
}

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
    pub fn new(chooser: Chooser, abilities: Abilities) -> Self {
        let (mut program, choices) = generate::program(chooser, abilities);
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
    fn shows(&self, construct: Construct) -> bool {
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
                Type::Scalar(scalar @ (Scalar::F32 | Scalar::F16)) => expected
                    .and_then(|bits| float(scalar, bits))
                    .is_none_or(|value| Some(value) == float(scalar, got)),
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

impl Subject for Case {
    fn choices(&self) -> &Choices {
        &self.choices
    }

    fn source(&self) -> String {
        source::shader(&self.program)
    }

    fn tally(&self) -> Tally {
        let counts = |&construct: &Construct| {
            let ran = self.ran.contains(&construct);
            (format!("{construct:?}"), [ran.into(), (ran && self.shows(construct)).into()])
        };
        let (allowed, others): (Vec<_>, _) =
            Construct::ALL.iter().partition(|&&construct| self.program.abilities.allow(construct));
        let constructs = allowed.into_iter().map(counts).collect();
        let left_out = others.iter().map(|construct| format!("{construct:?}")).collect();
        let words = self.expected.as_deref().unwrap_or_default();
        let compared = words.iter().flatten().count();
        Tally { programs: 1, runs: self.runs, words: words.len(), compared, slopes: 0, constructs, left_out }
    }
}
