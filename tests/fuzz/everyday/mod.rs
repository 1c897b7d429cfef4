//! Programs of everyday Rust, made as text. The same text is compiled through `shader!`, as plain Rust over glam, and
//! once more with `f64` for `f32`, which tells what is exact and gives the slopes.

#[expect(dead_code, reason = "only the programs call `works`")]
mod harness;
mod leaves;
mod rows;
mod types;
mod write;

use std::sync::OnceLock;

use crate::choices::{Choices, Chooser};
use crate::rustc::Batch;
use crate::tally::Tally;
use crate::verdict::{Subject, Verdict};

pub struct Sample {
    text: write::Text,
    choices: Choices,
    /// It is there once the program has run.
    tally: OnceLock<Tally>,
}

impl Sample {
    pub fn new(chooser: Chooser) -> Self {
        let (text, choices) = write::program(chooser);
        Self { text, choices, tally: OnceLock::new() }
    }

    fn module(&self) -> String {
        let write::Text { items, statics, result, inputs } = &self.text;
        let items = format!(
            "{items}pub fn traced(n: u32, k: i32, x: f32) -> (Trace, {result}) {{\n\
             let mut trace = Trace::default(); let result = entry(n, k, x, &mut trace); (trace, result) }}\n\
             pub fn total(n: u32, k: i32, x: f32) -> Trace {{\n\
             let (mut trace, result) = traced(n, k, x); result.show(&mut trace); trace }}\n"
        );
        let outside = format!(
            "{statics}pub fn plain(n: u32, k: i32, x: f64) -> (u32, f64) {{\n\
             let trace = total(n, k, x as f32); (trace.bits, trace.sum as f64) }}\n"
        );
        let shader = format!(
            "pub fn run() {{ let line = crate::run::<(Trace, {result})>([super::single::plain, super::double::plain], plain,\n\
             || shader!(|n: u32, k: i32, x: f32| (traced(n, k, x), gradient(|x: f32| total(n, k, x).sum, x))),\n\
             |(mut trace, result)| {{ result.show(&mut trace); (trace.bits, trace.sum.into()) }}, &{inputs:?});\n\
             println!(\"{{line}}\") }}\n"
        );
        let module = |name: &str, text: &str| format!("pub mod {name} {{\nuse crate::{name}::*;\n{text}}}\n");
        [
            module("shaded", &for_shader(&format!("shader! {{\n{items}}}\n{outside}{shader}"))),
            module("single", &for_rust(&format!("{items}{outside}"))),
            module("double", &for_rust(&format!("{items}{outside}")).replace("f32", "f64")),
            "pub use shaded::run;\n".into(),
        ]
        .concat()
    }
}

impl Subject for Sample {
    fn choices(&self) -> &Choices {
        &self.choices
    }

    fn source(&self) -> String {
        for_shader(&format!("{}shader! {{\n{}}}", self.text.statics, self.text.items))
    }

    fn tally(&self) -> Tally {
        self.tally.get().cloned().unwrap_or_default()
    }
}

fn for_shader(text: &str) -> String {
    let mut depth = 0;
    let is_kept = |&letter: &char| {
        depth += i32::from(letter == '«') - i32::from(letter == '»');
        depth == 0 && letter != '»'
    };
    text.chars().filter(is_kept).collect()
}

fn for_rust(text: &str) -> String {
    text.replace(['«', '»'], "")
}

/// What each of the three ways to compile a program starts with.
fn preludes() -> String {
    let common = include_str!("common.rs");
    let plain = "pub use std::{marker::Copy as Value, sync::LazyLock}; pub use tsl_runtime::glam::FloatExt;\n\
        pub type Buffer<T> = Vec<T>; pub fn buffer<T: Copy>(all: &[T]) -> Vec<T> { all.to_vec() }\n\
        pub type Uniform<T> = T; pub fn uniform<T>(value: T) -> T { value }";
    format!(
        "mod harness;\nuse harness::*;\n\
         mod shaded {{ pub use std::sync::LazyLock; pub use tsl_runtime::prelude::*;\n\
         pub fn buffer<T: Value>(all: &[T]) -> Buffer<T> {{ Buffer::new(all) }}\n\
         pub fn uniform<T: Value>(value: T) -> Uniform<T> {{ Uniform::new(value) }}\n\
         shader! {{\n{common}}} }}\n\
         mod single {{ {plain}\npub use tsl_runtime::glam::{{Quat, Vec2, Vec3, vec2, vec3}};\n{common}}}\n\
         mod double {{ {plain}\n\
         pub use tsl_runtime::glam::{{DQuat as Quat, DVec2 as Vec2, DVec3 as Vec3, dvec2 as vec2, dvec3 as vec3}};\n{}}}\n",
        common.replace("f32", "f64")
    )
}

pub fn check(samples: &[Sample]) -> Vec<Verdict> {
    type Report = (String, [usize; 4], Vec<(String, bool)>);
    let modules = samples.iter().map(Sample::module);
    let mut batch = Batch::compile(&preludes(), &[("harness.rs", include_str!("harness.rs"))], modules);
    batch.run("", |position, line| {
        let (fault, [runs, words, compared, slopes], census) =
            serde_json::from_str::<Report>(line).expect(line);
        let counts = |name: &str| {
            let found = census.iter().find(|(own, _)| own == name);
            (name.to_owned(), found.map_or([0; 2], |&(_, shows)| [1, shows.into()]))
        };
        let constructs = rows::ROWS.iter().map(|row| row.0).chain(rows::PATTERNS).map(counts).collect();
        samples[position].tally.get_or_init(|| Tally {
            programs: 1,
            runs,
            words,
            compared,
            slopes,
            constructs,
            left_out: Vec::new(),
        });
        if fault.is_empty() { Ok(()) } else { Err(fault) }
    });
    batch.finish()
}

/// The checks can fail.
#[test]
fn a_wrong_value_and_a_wrong_slope_are_found() {
    use tsl_runtime::shader;

    let square = |_, _, x: f64| (0, x * x);
    let line = |shader| harness::run([square; 2], square, shader, |sum: f32| (0, sum.into()), &[(0, 0, 1.5)]);
    assert!(line(|| shader!(|_: u32, _: i32, x: f32| (x + x, x + x))).starts_with("[\"CPU: "));
    assert!(line(|| shader!(|_: u32, _: i32, x: f32| (x * x, x))).starts_with("[\"CPU slope: "));
}
