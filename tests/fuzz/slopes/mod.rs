//! Random differentiable programs must have the first and second derivatives that differences give.
//!
//! `generate` makes a `program`, and `lower` makes it a shader. `interpret` runs it on `jet`s of `ball`s,
//! by the `meaning` of each operation.

mod ball;
mod generate;
mod interpret;
mod jet;
mod lower;
mod meaning;
mod program;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use tsl_runtime::prelude::*;

use crate::choices::{Choices, Chooser};
use ball::Ball;
use jet::Jet;
use program::Program;

/// How many programs a driver compiles together.
const BATCH: usize = 8;

/// What was asked of one derivative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    /// It is right to 1%, or to 0.001.
    Right,
    /// The same, where the expected number is exactly zero.
    Zero,
    /// It is finite, and as right as rounding, a kink or an infinite slope lets it be.
    Roughly,
    /// It is not NaN, though a value on the way overflowed.
    NoNan,
    /// Nothing, since a slope on the way is too steep for an `f32`. These two count the outcomes.
    TooSteep,
    TooSteepAndNan,
    /// Nothing, since the value is not finite, or comes from outside an operation's domain.
    NoValue,
    /// Nothing, since a branch depends on rounding, or on a value of that last kind.
    Undecided,
}

/// The value, the gradient and the Hessian.
type Outcome = (f32, Vec2, Mat2);
type Tally = BTreeMap<(u8, Demand), usize>;

pub fn run(seeds: Range<u64>) {
    let trial = Trial { runners: &["CPU", "GPU"], lower: lower::shader };
    let (mut tally, mut failed) = (Tally::new(), Vec::new());
    for start in seeds.clone().step_by(BATCH) {
        let batch = start..seeds.end.min(start + BATCH as u64);
        // What is left on the line if a driver crashes.
        eprint!("{batch:?}\r");
        let (programs, choices): (Vec<_>, Vec<_>) =
            batch.clone().map(|seed| generate::program(Chooser::random(seed))).unzip();
        for ((seed, verdict), choices) in batch.zip(trial.check(&programs, &mut tally)).zip(choices) {
            if let Err(fault) = verdict {
                println!("seed {seed}: {fault}");
                failed.push((seed, fault, choices));
            }
        }
    }
    println!("seeds {seeds:?}: {} failed", failed.len());
    for order in [1, 2] {
        let counts = Vec::from_iter(
            tally.iter().filter(|(key, _)| key.0 == order).map(|(key, &count)| (key.1, count)),
        );
        let all: usize = counts.iter().map(|count| count.1).sum();
        println!("{all} derivatives of order {order}: {counts:?}");
        assert!(tally[&(order, Demand::Right)] * 10 > all, "the programs say too little");
    }
    if let Some((seed, fault, choices)) = failed.into_iter().next() {
        panic!("seed {seed} shrinks to\n{}", trial.shrink(choices, &fault));
    }
}

/// The checks can fail: slopes that are 1% too steep are found, and little is left of the program.
#[test]
fn a_wrong_slope_is_found_and_shrunk() {
    let faulty = Trial {
        runners: &["CPU"],
        lower: |program| {
            let function = lower::shader(program);
            shader!(|point: Vec2, held: Vec2| 1.01 * function(point, held))
        },
    };
    let failure =
        |(program, choices)| Some((choices, faulty.check(&[program], &mut Tally::new()).remove(0).err()?));
    // Short programs come first, so that this is quick.
    let mut programs = Vec::from_iter((0..30).map(|seed| generate::program(Chooser::random(seed))));
    programs.sort_by_cached_key(|(program, _)| program.to_string().len());
    let (choices, fault) = programs.into_iter().find_map(failure).unwrap();
    let shrunk = faulty.shrink(choices, &fault);
    assert!(shrunk.contains("is wrong") && shrunk.lines().count() <= 8, "{shrunk}");
}

/// A way to run programs.
#[derive(Clone, Copy)]
struct Trial {
    runners: &'static [&'static str],
    lower: fn(&Program) -> lower::Field,
}

impl Trial {
    /// A small program that fails as `fault` says, and why.
    fn shrink(self, choices: Choices, fault: &str) -> String {
        let program = |choices: &Choices| generate::program(Chooser::replay(choices.clone())).0;
        let trial = Self { runners: if fault.starts_with("CPU") { &["CPU"] } else { &["GPU"] }, ..self };
        let verdict = |choices: &Choices| trial.check(&[program(choices)], &mut Tally::new()).remove(0);
        let is_alike = |other: String| other.split(':').next() == fault.split(':').next();
        let fails = |choices: &Choices| verdict(choices).is_err_and(is_alike);
        let shrunk = choices.shrink(1, |candidates| candidates.iter().position(fails));
        let why = verdict(&shrunk).err().unwrap_or("which fails only in its batch".into());
        format!("{}{why}", program(&shrunk))
    }

    fn check(self, programs: &[Program], tally: &mut Tally) -> Vec<Result<(), String>> {
        static GPU: LazyLock<Gpu> =
            LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
        let mut all = shader!(|_which: u32, _point: Vec2, _held: Vec2| (0.0, Vec2::ZERO, Mat2::ZERO));
        let mut inputs = Vec::new();
        for (position, program) in (0_u32..).zip(programs) {
            let function = (self.lower)(program);
            let slopes = function.gradient();
            all = shader!(|which: u32, point: Vec2, held: Vec2| {
                if which != position {
                    return all(which, point, held);
                }
                let (first, second) = value_and_jacobian(|point: Vec2| slopes(point, held), point);
                (function(point, held), first, second)
            });
            inputs.extend(program.inputs.iter().map(|&(point, held)| (position, point, held)));
        }
        let expected = Vec::from_iter(
            inputs
                .iter()
                .map(|&(which, point, held)| interpret::run(&programs[which as usize], (point, held))),
        );
        let mut verdicts = vec![Ok(()); programs.len()];
        for &runner in self.runners {
            let outcomes =
                match if runner == "CPU" { Cpu::new().map(&all, &inputs) } else { GPU.map(&all, &inputs) } {
                    Ok(outcomes) => outcomes,
                    Err(error) => return vec![Err(format!("{runner} error: {error}")); programs.len()],
                };
            for ((&(which, point, held), outcome), expected) in inputs.iter().zip(outcomes).zip(&expected) {
                let verdict = judge(outcome, *expected, tally)
                    .map_err(|fault| format!("{runner} {fault} at {point:?}, {held:?}"));
                verdicts[which as usize] = verdicts[which as usize].clone().and(verdict);
            }
        }
        verdicts
    }
}

fn judge((value, first, second): Outcome, expected: Option<Jet>, tally: &mut Tally) -> Result<(), String> {
    let jet = expected.unwrap_or_default();
    let first = first.to_array().into_iter().zip(jet.first).map(|pair| (1, pair));
    for (order, (found, ball)) in
        first.chain(second.to_cols_array().into_iter().zip(jet.second).map(|pair| (2, pair)))
    {
        let Ball { middle, radius, overflowed, .. } = ball;
        let tolerance = 4.0 * radius + 1e-6 * middle.abs();
        let demand = match () {
            () if expected.is_none() => Demand::Undecided,
            () if jet.undefined || jet.is_infinite() || !value.is_finite() => Demand::NoValue,
            () if jet.too_steep.is_some_and(|lowest| lowest <= order) => {
                if found.is_nan() {
                    Demand::TooSteepAndNan
                } else {
                    Demand::TooSteep
                }
            }
            () if overflowed || jet.value.overflowed => Demand::NoNan,
            () if tolerance > (0.01 * middle.abs()).max(1e-3) => Demand::Roughly,
            () if middle == 0.0 => Demand::Zero,
            () => Demand::Right,
        };
        *tally.entry((order, demand)).or_default() += 1;
        let problem = match demand {
            _ if demand <= Demand::NoNan && found.is_nan() => "NaN",
            _ if demand <= Demand::Roughly && (f64::from(found) - middle).abs() > tolerance => "wrong",
            _ => continue,
        };
        return Err(format!("order {order} is {problem}: {found:e}, not {middle:e} within {tolerance:.1e},"));
    }
    Ok(())
}
