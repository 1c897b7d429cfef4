//! Random well-typed programs must validate, and mean what they say. See `docs/testing.md`.

mod arithmetic;
mod ast;
mod choices;
mod generate;
mod graph;
mod interpret;
mod source;
mod verdict;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use tsl_runtime::__private::graph::Op;
use tsl_runtime::{Cpu, Gpu};

use choices::{Choices, Chooser};
use verdict::{Case, Verdict};

/// A way to run programs.
struct Mode<'a> {
    check: &'a dyn Fn(&[Case]) -> Vec<Verdict>,
    /// How many are compiled together, and how many while one is shrunk.
    batch: [usize; 2],
}

#[test]
fn graphs() {
    Mode { check: &check_graphs, batch: [8, 1] }.run(seeds(0..200));
}

#[test]
fn sources() {
    Mode { check: &source::check, batch: [50, 25] }.run(seeds(0..16));
}

/// The checks can fail: a `-` that adds is found, and little else is left of the program.
#[test]
fn a_planted_fault_is_found_and_shrunk() {
    let faulty = |case: &Case| {
        let mut program = Case::new(Chooser::replay(case.choices.clone())).program;
        let ast::Kind::Block(_, body) = &mut program.entry.body.kind else { unreachable!() };
        if let ast::Kind::Let(_, value) = &mut body[1].kind
            && let ast::Kind::Op(op @ Op::Sub, _) = &mut value.kind
        {
            *op = Op::Add;
        }
        let inputs = Vec::from_iter(case.runs.iter().map(|&(input, _)| (0, input)));
        let results = Cpu::new().loop_budget(1_000).map(&graph::batch(&[&program]), &inputs);
        results.map_or(Ok(()), |results| case.judge("CPU", graph::decode(results, &inputs).into_iter()))
    };
    let case =
        (0..1_000).map(|seed| Case::new(Chooser::random(seed))).find(|case| faulty(case).is_err()).unwrap();
    let mode = Mode { check: &|cases| cases.iter().map(faulty).collect(), batch: [1, 1] };
    let (before, after) = (source::shader(&case.program), mode.shrink(vec![case.choices], "CPU"));
    assert!(after.contains(" - ") && after.lines().count() <= 12, "{before}\nbecame\n{after}");
}

/// `TSL_FUZZ_SEEDS=100..200` takes the place of `quick`.
fn seeds(quick: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("TSL_FUZZ_SEEDS") else { return quick };
    let ends = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    ends.expect("TSL_FUZZ_SEEDS is a range such as 0..1000")
}

impl Mode<'_> {
    fn run(&self, seeds: Range<u64>) {
        let (mut failed, mut runs, mut words, mut compared) = (Vec::new(), 0, 0, 0);
        for start in seeds.clone().step_by(self.batch[0]) {
            let batch = start..seeds.end.min(start + self.batch[0] as u64);
            // What is left on the line if a driver crashes.
            eprint!("{batch:?}\r");
            let cases: Vec<_> = batch.clone().map(|seed| Case::new(Chooser::random(seed))).collect();
            for (_, expected) in cases.iter().flat_map(|case| &case.runs) {
                (runs, words) = (runs + 1, words + expected.len());
                compared += expected.iter().flatten().count();
            }
            for ((seed, verdict), case) in batch.clone().zip((self.check)(&cases)).zip(&cases) {
                let Err(fault) = verdict else { continue };
                let saved = format!("{}/seed-{seed}.rs", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&saved, source::shader(&case.program)).unwrap();
                println!("seed {seed}: {fault} ({saved})");
                let involved = if fault.ends_with(TOGETHER) { &cases } else { std::slice::from_ref(case) };
                failed.push((seed, fault, involved.iter().map(|case| case.choices.clone()).collect()));
            }
        }
        println!(
            "seeds {seeds:?}: {} failed; {runs} runs, {compared} of {words} words compared",
            failed.len()
        );
        assert!(compared * 2 > words && runs > 2 * seeds.count(), "the programs say too little");
        if let Some((seed, fault, choices)) = failed.into_iter().next() {
            panic!("seed {seed} shrinks to\n{}", self.shrink(choices, &fault));
        }
    }

    /// The source of small programs that the same judge refuses as it did with `fault`, and why.
    fn shrink(&self, members: Vec<Choices>, fault: &str) -> String {
        let replay = |groups: &[Choices]| {
            let members = groups.iter().flat_map(Choices::members);
            Vec::from_iter(members.map(|choices| Case::new(Chooser::replay(choices.clone()))))
        };
        let is_alike = |other: String| other.split(':').next() == fault.split(':').next();
        let failures = |groups: &[Choices]| {
            let mut verdicts = (self.check)(&replay(groups)).into_iter();
            let alike = |group: &Choices| {
                let faults = verdicts.by_ref().take(group.members().len()).filter_map(Result::err);
                faults.map(is_alike).filter(|&is_alike| is_alike).count() > 0
            };
            Vec::from_iter(groups.iter().map(alike))
        };
        let shrunk = Choices::group(members).shrink(self.batch[1], |candidates| {
            candidates.chunks(self.batch[1]).flat_map(failures).position(|fails| fails)
        });
        let cases = replay(&[shrunk]);
        let faults = (self.check)(&cases).into_iter().filter_map(Result::err);
        Vec::from_iter(cases.iter().map(|case| source::shader(&case.program)).chain(faults)).join("\n")
    }
}

/// Ends a fault that no program of a batch has by itself.
const TOGETHER: &str = " (only together)";

fn check_graphs(cases: &[Case]) -> Vec<Verdict> {
    let together =
        catch_unwind(AssertUnwindSafe(|| run_graphs(cases))).unwrap_or_else(|_| Err("panic".to_owned()));
    if together.is_ok() || cases.len() <= 1 {
        return vec![together; cases.len()];
    }
    let mut verdicts: Vec<_> = cases.chunks(1).flat_map(check_graphs).collect();
    if verdicts.iter().all(Result::is_ok) {
        verdicts[0] = together.map_err(|fault| fault + TOGETHER);
    }
    verdicts
}

fn run_graphs(cases: &[Case]) -> Verdict {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
    let shader = graph::batch(&Vec::from_iter(cases.iter().map(|case| &case.program)));
    let inputs =
        (0..).zip(cases).flat_map(|(position, case)| case.runs.iter().map(move |run| (position, run.0)));
    let inputs: Vec<_> = inputs.collect();
    for (runner, results) in [("CPU", Cpu::new().map(&shader, &inputs)), ("GPU", GPU.map(&shader, &inputs))] {
        let results = results.map_err(|error| format!("{runner} error: {error}"))?;
        let mut results = graph::decode(results, &inputs).into_iter();
        cases.iter().try_for_each(|case| case.judge(runner, &mut results))?;
    }
    Ok(())
}
