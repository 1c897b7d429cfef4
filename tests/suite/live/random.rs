//! Random series of edits, against plain Rust after each and against a fresh build at the end.
//!
//! `TSL_LIVE_EDITS` sets their number, and `TSL_LIVE_SEED` which they are.

use fastrand::Rng;

use super::app::{Workspace, eventually};
use super::{SCENE, SHAPES};

#[derive(Clone)]
enum Formula {
    X,
    Number(f32),
    /// One of the names that the place may use.
    Name(usize),
    Apply(usize, Box<[Formula; 2]>),
}

type Operation = (&'static str, fn(f32, f32) -> f32);

const OPERATIONS: [Operation; 5] = [
    ("(A + B)", |a, b| a + b),
    ("(A - B)", |a, b| a - b),
    ("(A * B)", |a, b| a * b),
    ("max(A, B)", f32::max),
    ("({ let a = A; if a < 1.0 { a } else { B } })", |a, b| if a < 1.0 { a } else { b }),
];

/// The file and the mark of each place, and its names. Each place can use those before it.
const PLACES: [(&str, &str, &[&str]); 4] = [
    (SCENE, "offset", &[]),
    (SHAPES, "far", &["knobs::LIFT"]),
    (SCENE, "near", &["OFFSET", "shapes::far(x)"]),
    (SCENE, "random", &["OFFSET", "near(x)", "gain"]),
];

fn number(rng: &mut Rng) -> f32 {
    rng.i32(-16..16) as f32 / 4.0
}

impl Formula {
    fn random(rng: &mut Rng, depth: u32, names: usize) -> Self {
        match rng.u32(..if depth == 0 { 3 } else { 12 }) {
            0 => Self::X,
            1 => Self::Number(number(rng)),
            2 => Self::Name(rng.usize(..names)),
            _ => Self::Apply(
                rng.usize(..OPERATIONS.len()),
                Box::new([(); 2].map(|()| Self::random(rng, depth - 1, names))),
            ),
        }
    }

    fn renumber(&mut self, rng: &mut Rng) {
        match self {
            Self::Number(value) => *value = number(rng),
            Self::Apply(_, operands) => operands.iter_mut().for_each(|operand| operand.renumber(rng)),
            Self::X | Self::Name(_) => {}
        }
    }

    fn text(&self, names: &[&str]) -> String {
        match self {
            Self::X => "x".to_owned(),
            Self::Number(value) => format!("{value:?}"),
            Self::Name(name) => names[*name].to_owned(),
            Self::Apply(operation, operands) => {
                let (before, rest) = OPERATIONS[*operation].0.split_once('A').unwrap();
                format!("{before}{}{}", operands[0].text(names), rest.replace('B', &operands[1].text(names)))
            }
        }
    }

    fn value(&self, names: &[f32]) -> f32 {
        match self {
            Self::X => 3.0,
            Self::Number(value) => *value,
            Self::Name(name) => names[*name],
            Self::Apply(operation, operands) => {
                OPERATIONS[*operation].1(operands[0].value(names), operands[1].value(names))
            }
        }
    }
}

#[test]
fn after_random_edits_the_app_is_as_a_fresh_build() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let (count, mut rng) = (setting("TSL_LIVE_EDITS", 16), Rng::with_seed(setting("TSL_LIVE_SEED", 1)));
    let files = Workspace::new("random");
    let mut app = files.run(&[]);
    app.ask("values");
    let apply = |operation, operands| Formula::Apply(operation, Box::new(operands));
    let mut formulas = [
        Formula::Number(0.5),
        apply(2, [Formula::X, Formula::Number(0.25)]),
        apply(0, [Formula::Name(1), Formula::Name(0)]),
        apply(2, [Formula::Name(1), Formula::Name(2)]),
    ];
    let mut history = vec![formulas.clone()];
    for step in 0..count {
        let place = rng.usize(..PLACES.len());
        let (file, mark, names) = PLACES[place];
        match rng.u32(..8) {
            0 => formulas[place] = history[rng.usize(..history.len())][place].clone(),
            1..4 if place > 0 => formulas[place] = Formula::random(&mut rng, 2, names.len()),
            4 => files.write(file, &format!("// Moves the lines.\n{}", files.read(file))),
            _ => formulas[place].renumber(&mut rng),
        }
        if rng.u32(..5) == 0 {
            files.fill(file, mark, ["nothing", "(", "true"][rng.usize(..3)]);
            std::thread::sleep(std::time::Duration::from_millis(rng.u64(..300)));
        }
        files.fill(file, mark, &formulas[place].text(names));
        history.push(formulas.clone());
        if rng.u32(..4) == 0 && step + 1 < count {
            continue;
        }
        let offset = formulas[0].value(&[]);
        let near = formulas[2].value(&[offset, formulas[1].value(&[10.0])]);
        let expected = [9.0 + offset, near, formulas[3].value(&[offset, near, 2.0])];
        let mut found = || ["bent", "rust", "random"].map(|name| app.ask("values")[name]);
        if eventually(|| (found() == expected).then_some(())).is_none() {
            panic!("edit {step}: {:?} is not {expected:?}\n{}", found(), app.log());
        }
        app.awaits(false, &["Current"]);
    }
    assert_eq!(app.ask("values"), files.run(&["--fixed"]).ask("values"));
}
