//! Every value that three.js computed, under our spelling, on the CPU and the GPU.

use std::sync::LazyLock;

use serde::Deserialize;

use super::spellings::{self, Arguments, Call, Calls, Slot, tag};
use super::*;

#[derive(Deserialize)]
pub struct Line {
    pub tsl: String,
    pub rust: String,
    pub types: Vec<String>,
    returns: String,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
pub struct Case {
    args: Vec<Vec<f64>>,
    value: Vec<f64>,
}

pub static LIBRARY: LazyLock<Vec<(Line, Call)>> = LazyLock::new(|| lines("library", &spellings::library()));
pub static BUILTINS: LazyLock<Vec<(Line, Call)>> =
    LazyLock::new(|| lines("builtins", &spellings::builtins()));

/// Each line of a file with its call. A line without one fails.
fn lines(file: &str, calls: &Calls) -> Vec<(Line, Call)> {
    let path = format!("{}/tests/data/three/{file}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let with_call = |text| {
        let line: Line = serde_json::from_str(text).unwrap();
        let call = calls.get(&line.rust, &Vec::from_iter(line.types.iter().map(String::as_str)));
        let call = call.unwrap_or_else(|| panic!("nothing spells {} for {:?}", line.rust, line.types));
        (line, call.clone())
    };
    std::fs::read_to_string(path).unwrap().lines().map(with_call).collect()
}

fn slot(ty: &str, numbers: &[f64]) -> Slot {
    let mut slot = Slot { tag: tag(ty), ..Slot::default() };
    let rows = if ty.starts_with("Mat") { numbers.len().isqrt() } else { 4 };
    for (index, &number) in numbers.iter().enumerate() {
        if ty == "f32" || ty.starts_with(['V', 'M']) {
            slot.columns[index / rows][index % rows] = number as f32;
        } else {
            slot.integers[index] = number as i64 as u32;
        }
    }
    slot
}

impl Line {
    pub fn arguments(&self, case: &Case) -> Arguments {
        std::array::from_fn(|i| case.args.get(i).map_or(Slot::default(), |value| slot(&self.types[i], value)))
    }
}

fn check(lines: &[(Line, Call)]) {
    let mut failures = Vec::new();
    // A pipeline for each line would take most of the time.
    for batch in lines.chunks(16) {
        let shader = shader!(|chosen: u32, arguments: Arguments| {
            let mut result = host!(Slot::default());
            for (index, (_, call)) in host!((0_u32..).zip(batch)) {
                if chosen == index {
                    result = call(arguments);
                }
            }
            result
        });
        let cases =
            || (0..).zip(batch).flat_map(|(i, (line, _))| line.cases.iter().map(move |case| (i, line, case)));
        let inputs: Vec<_> = cases().map(|(index, line, case)| (index, line.arguments(case))).collect();
        for (device, results) in
            [("CPU", Cpu::new().map(&shader, &inputs)), ("GPU", gpu().map(&shader, &inputs))]
        {
            let results = results.unwrap();
            assert_eq!(results.len(), inputs.len());
            for ((_, line, case), actual) in cases().zip(results) {
                let expected = slot(&line.returns, &case.value);
                let is_close =
                    |(a, e): (&Vec4, Vec4)| (a - e).abs().cmple(e.abs().max(Vec4::ONE) * 1e-3).all();
                if (actual.tag, actual.integers) != (expected.tag, expected.integers)
                    || !actual.columns.iter().zip(expected.columns).all(is_close)
                {
                    failures.push(format!(
                        "{device}: {} of {:?} is {:?}, not {actual:?}",
                        line.rust, case.args, case.value
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_library_gives_the_values_of_three_js() {
    assert_eq!(LIBRARY.len(), 114);
    check(&LIBRARY);
}

#[test]
fn the_builtins_give_the_values_of_three_js() {
    assert_eq!(BUILTINS.len(), 370);
    check(&BUILTINS);
}

#[test]
fn searching_for_a_name_in_tsl_finds_ours() {
    let source = |folder: &str| -> String {
        let files =
            std::fs::read_dir(format!("{}/tsl-runtime/src/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    };
    let source = source("library") + &source("lang/builtins");
    for (line, _) in LIBRARY.iter().chain(BUILTINS.iter()) {
        // Operators have no page, and TSL's `atan` of two arguments is next to ours of one.
        if let Some((name, _)) = line.rust.split_once('(').filter(|(name, _)| !name.starts_with(&line.tsl)) {
            let alias = format!("alias = \"{}\"", line.tsl);
            let after = source.split_once(&alias).unwrap_or_else(|| panic!("{name} lacks {alias}")).1;
            let declaration =
                after.lines().skip(1).find(|line| !line.trim().starts_with(['#', '['])).unwrap();
            assert!(declaration.contains(name), "{alias} is on {declaration}");
        }
    }
}
