//! Runs one program in all ways and compares them. It is compiled with each batch.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use tsl_runtime::{Cpu, Gpu, Shader, Value};

type Input = (u32, i32, f32);
/// The fields of a trace.
type Outcome = (u32, f64);
type Plain = fn(u32, i32, f64) -> Outcome;

thread_local! {
    static RAN: RefCell<BTreeSet<&'static str>> = const { RefCell::new(BTreeSet::new()) };
    static SPOILED: Cell<&'static str> = const { Cell::new("") };
}

/// Notes that plain Rust comes to `constructs`, and says whether they are to run.
pub fn works(constructs: &[&'static str]) -> bool {
    RAN.with_borrow_mut(|ran| ran.extend(constructs));
    !constructs.contains(&SPOILED.get())
}

/// What one input must give, but for the parts that have no one right answer.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Expected {
    bits: u32,
    sum: Option<f64>,
    slope: Option<f64>,
}

/// An input counts if `f32` and `f64` take the same way. Its sum counts if they agree on that too, so that it is
/// exact. Its slope counts if a step to either side takes the same way and gives the same difference.
fn expect([single, double]: [Plain; 2], (n, k, x): Input) -> Option<Expected> {
    const STEP: f64 = 1.0 / (1 << 24) as f64;
    let [back, (bits, sum), ahead] = [-STEP, 0.0, STEP].map(|step| double(n, k, f64::from(x) + step));
    let (rounded, [left, right]) =
        (single(n, k, x.into()), [sum - back.1, ahead.1 - sum].map(|rise| rise / STEP));
    let is_smooth = back.0 == bits && ahead.0 == bits && sum.abs() < 1e4 && agree(left, right);
    let (sum, slope) = ((rounded.1 == sum).then_some(sum), is_smooth.then_some((left + right) / 2.0));
    (rounded.0 == bits && rounded.1.abs() < 1e12).then_some(Expected { bits, sum, slope })
}

fn agree(slope: f64, other: f64) -> bool {
    (slope - other).abs() <= 1e-3 * slope.abs().max(1.0)
}

type WithSlope<R> = Shader<fn(u32, i32, f32) -> (R, f32)>;

/// Gives a line with a fault or nothing, the counts of a tally, and for each construct that ran whether the
/// results depend on it. `shader` gives a result and a slope, `digest` sums that result up, and `called` does it all from Rust.
pub fn run<R: Value>(
    plain: [Plain; 2],
    called: Plain,
    shader: fn() -> WithSlope<R>,
    digest: fn(R) -> Outcome,
    inputs: &[Input],
) -> String {
    let shader = LazyLock::new(shader);
    let map = |gpu: Option<&Gpu>, inputs: &[Input]| {
        let results = gpu.map_or_else(|| Cpu::new().map(&shader, inputs), |gpu| gpu.map(&shader, inputs))?;
        Ok(results.into_iter().map(|(result, slope)| (digest(result), Some(slope.into()))).collect())
    };
    report(plain, called, &map, inputs)
}

type Results = tsl_runtime::Result<Vec<(Outcome, Option<f64>)>>;

fn report(
    plain: [Plain; 2],
    called: Plain,
    map: &dyn Fn(Option<&Gpu>, &[Input]) -> Results,
    inputs: &[Input],
) -> String {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("a graphics adapter"));
    let words = 2 * inputs.len();
    let (inputs, expected): (Vec<_>, Vec<_>) =
        inputs.iter().filter_map(|&input| Some((input, expect(plain, input)?))).unzip();
    let judge = |runner: &str| {
        let results = catch_unwind(AssertUnwindSafe(|| match runner {
            "Call" => Ok(inputs.iter().map(|&(n, k, x)| (called(n, k, x.into()), None)).collect()),
            _ => map((runner == "GPU").then(|| &*GPU), &inputs),
        }));
        let results =
            results.map_err(|panic| format!("{runner} panic: {:?}", panic.downcast_ref::<String>()))?;
        let results = results.map_err(|error| format!("{runner} error: {error}"))?;
        for ((input, expected), ((bits, sum), slope)) in inputs.iter().zip(&expected).zip(results) {
            if bits != expected.bits || expected.sum.is_some_and(|expected| expected != sum) {
                return Err(format!("{runner}: {input:?} gives {bits} and {sum}, not {expected:?}"));
            }
            if expected.slope.zip(slope).is_some_and(|(expected, slope)| !agree(expected, slope)) {
                return Err(format!("{runner} slope: {input:?} gives {slope:?}, not {expected:?}"));
            }
        }
        Ok(())
    };
    let fault = ["CPU", "GPU", "Call"].into_iter().try_for_each(judge).err().unwrap_or_default();
    let census = |construct: &'static str| {
        SPOILED.set(construct);
        let spoiled = Vec::from_iter(inputs.iter().map(|&input| expect(plain, input)));
        SPOILED.set("");
        let mut pairs =
            expected.iter().zip(&spoiled).filter_map(|(expected, spoiled)| Some((expected, (*spoiled)?)));
        let shows = pairs.any(|(a, b)| a.bits != b.bits || a.sum.is_some() && a.sum != b.sum);
        format!("[{construct:?}, {shows}]")
    };
    let census = Vec::from_iter(RAN.take().into_iter().map(census)).join(", ");
    RAN.take();
    let compared = inputs.len() + expected.iter().filter_map(|expected| expected.sum).count();
    let slopes = expected.iter().filter_map(|expected| expected.slope).filter(|slope| *slope != 0.0).count();
    let fault = fault.replace(['\n', '\''], " ");
    format!("[{fault:?}, {:?}, [{census}]]", [inputs.len(), words, compared, slopes])
}
