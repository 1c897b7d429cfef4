//! Programs as source: rustc compiles each through `shader!` and as plain Rust.

mod print;
#[expect(dead_code, unused_imports, reason = "it is here only to be formatted and linted")]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::ast::Program;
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

/// The build of the library that this test is linked with.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = if cfg!(debug_assertions) { "test" } else { "release" };
    let arguments =
        ["test", "--workspace", "--test", "fuzz", "--no-run", "--message-format=json", "--profile", profile];
    let built = Command::new(env!("CARGO")).args(arguments).output().expect("cargo runs");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    let library = messages
        .flatten()
        .find(|message| message["target"]["name"] == "tsl_runtime" && message["filenames"].is_array());
    let library = library.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&built.stderr)));
    library["filenames"][0].as_str().expect("a path").into()
});

/// Compiles the modules at `positions` into one program, or gives rustc's errors.
fn compile(folder: &Path, positions: &[usize]) -> Result<(), String> {
    let modules: String = positions.iter().map(|position| format!("mod case{position};\n")).collect();
    let runs: String = positions.iter().map(|position| format!("case{position}::run();\n")).collect();
    let main = format!(
        "mod arithmetic;\nmod support;\nmod texels;\nuse {{arithmetic::*, support::*, texels::*}};\n{modules}fn main() {{\n{runs}}}\n"
    );
    let files = [
        ("main.rs", &*main),
        ("arithmetic.rs", include_str!("../arithmetic.rs")),
        ("texels.rs", include_str!("../texels.rs")),
        ("support.rs", include_str!("support.rs")),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let compiled = Command::new("rustc")
        .args([
            "--edition=2024",
            "--error-format=short",
            "--cap-lints=allow",
            "-Coverflow-checks=off",
            "-Cstrip=symbols",
        ])
        .arg(format!("-Ldependency={}", LIBRARY.with_file_name("").display()))
        .arg(format!("--extern=tsl_runtime={}", LIBRARY.display()))
        .args([&folder.join("main.rs"), Path::new("--out-dir"), folder])
        .output()
        .expect("rustc runs");
    if compiled.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&compiled.stderr).into()) }
}

pub fn check(cases: &[Case]) -> Vec<Verdict> {
    static BATCHES: AtomicUsize = AtomicUsize::new(0);
    let name = format!("fuzz-{}-{}", std::process::id(), BATCHES.fetch_add(1, Ordering::Relaxed));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    for (position, case) in cases.iter().enumerate() {
        fs::write(folder.join(format!("case{position}.rs")), module(case)).unwrap();
    }
    let (mut verdicts, mut left) = (vec![Ok(()); cases.len()], Vec::from_iter(0..cases.len()));
    while let Err(errors) = compile(&folder, &left) {
        let count = left.len();
        left.retain(|&position| {
            let error = errors.lines().find_map(|line| line.split_once(&format!("case{position}.rs:")));
            verdicts[position] = error.map_or(Ok(()), |(_, error)| Err(format!("rustc: {error}")));
            error.is_none()
        });
        assert!(left.len() < count, "{errors}");
    }
    // Each has a process of its own, in which the statics start afresh.
    for runner in ["Rust", "CPU", "GPU"] {
        let ran = Command::new(folder.join("main")).arg(runner).output().expect("the batch runs");
        assert!(ran.status.success(), "in {}: {}", folder.display(), String::from_utf8_lossy(&ran.stderr));
        let printed = String::from_utf8_lossy(&ran.stdout);
        assert_eq!(printed.lines().count(), left.len(), "{printed}");
        for (&position, line) in left.iter().zip(printed.lines()) {
            let words = serde_json::from_str::<Vec<u32>>(line).map_err(|_| format!("{runner} error: {line}"));
            verdicts[position] =
                verdicts[position].clone().and_then(|()| cases[position].judge(runner, &words?));
        }
    }
    fs::remove_dir_all(folder).unwrap();
    verdicts
}
