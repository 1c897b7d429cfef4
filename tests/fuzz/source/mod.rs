//! Programs as source: rustc compiles each through `shader!` and as plain Rust.

mod print;
#[expect(dead_code, unused_imports, reason = "it is here only to be formatted and linted")]
mod support;

use crate::ast::Program;
use crate::rustc::Batch;
use crate::verdict::{Case, Verdict};
use print::{Dialect, Printer, scalars_of};

/// The memories, the items and the closure of `program`, as a user would write them.
pub fn shader(program: &Program) -> String {
    let mut printer = Printer::new(program, Dialect::Shader);
    let (statics, items, entry) = (printer.statics(), printer.items(), printer.closure(&program.entry));
    format!(
        "{statics}tsl_runtime::shader! {{\n{items}}}\n\
         pub fn entry() -> Shader<fn(u32, u32, i32, f32, bool) -> {}> {{\n tsl_runtime::shader!({entry})\n}}",
        printer.ty(program.entry.body.ty)
    )
}

fn module(Case { program, expected, .. }: &Case) -> String {
    let mut printer = Printer::new(program, Dialect::Rust);
    let (shader, outputs) = (shader(program), Printer::new(program, Dialect::Shader).outputs());
    let items = [printer.statics(), printer.items(), printer.outputs()].concat();
    let entry = printer.closure(&program.entry);
    let words = scalars_of("result", program.entry.body.ty).join("), crate::words(");
    let inputs = Vec::from_iter(
        program.inputs.iter().filter(|_| expected.is_some()).map(|input| support::words(*input)),
    );
    format!(
        "mod shader {{\nuse tsl_runtime::prelude::*;\n{shader}\n{outputs}}}\n\
         mod rust {{\n{items}\
         pub fn entry(input: (u32, u32, i32, f32, bool)) -> Vec<u32> {{\n\
         let result = ({entry})(input.0, input.1, input.2, input.3, input.4);\n\
         [crate::words({words})].concat() }} }}\n\
         pub fn run() {{ crate::run((shader::entry, shader::written), (rust::entry, rust::written), &{inputs:?}) }}\n"
    )
}

pub fn check(cases: &[Case]) -> Vec<Verdict> {
    let head = "mod arithmetic;\nmod support;\nmod texels;\nuse {arithmetic::*, support::*, texels::*};\n";
    let files = [
        ("arithmetic.rs", include_str!("../arithmetic.rs")),
        ("texels.rs", include_str!("../texels.rs")),
        ("support.rs", include_str!("support.rs")),
    ];
    let mut batch = Batch::compile(head, &files, cases.iter().map(module));
    // Each has a process of its own, in which the statics start afresh.
    for runner in ["Rust", "CPU", "GPU"] {
        batch.run(runner, |position, line| {
            let words =
                serde_json::from_str::<Vec<u32>>(line).map_err(|_| format!("{runner} error: {line}"))?;
            cases[position].judge(runner, &words)
        });
    }
    batch.finish()
}
