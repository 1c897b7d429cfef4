//! Compiles programs that are source into one executable, and runs that.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::verdict::Verdict;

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

pub struct Batch {
    folder: PathBuf,
    verdicts: Vec<Verdict>,
    /// The positions of the modules that rustc has accepted.
    left: Vec<usize>,
}

impl Batch {
    /// Each module has a function `run` that prints one line. The root starts with `head`, which may name `files`.
    pub fn compile(head: &str, files: &[(&str, &str)], modules: impl Iterator<Item = String>) -> Self {
        static BATCHES: AtomicUsize = AtomicUsize::new(0);
        let name = format!("fuzz-{}-{}", std::process::id(), BATCHES.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        let write = |(position, text)| fs::write(folder.join(format!("case{position}.rs")), text).unwrap();
        let count = modules.enumerate().map(write).count();
        let (mut verdicts, mut left) = (vec![Ok(()); count], Vec::from_iter(0..count));
        while let Err(errors) = compile(&folder, head, &left) {
            let count = left.len();
            left.retain(|&position| {
                let error = errors.lines().find_map(|line| line.split_once(&format!("case{position}.rs:")));
                verdicts[position] = error.map_or(Ok(()), |(_, error)| Err(format!("rustc: {error}")));
                error.is_none()
            });
            assert!(left.len() < count, "{errors}");
        }
        Self { folder, verdicts, left }
    }

    /// Runs all modules in one process, and has `judge` read the line of each.
    pub fn run(&mut self, argument: &str, judge: impl Fn(usize, &str) -> Verdict) {
        let ran = Command::new(self.folder.join("main")).arg(argument).output().expect("the batch runs");
        assert!(
            ran.status.success(),
            "in {}: {}",
            self.folder.display(),
            String::from_utf8_lossy(&ran.stderr)
        );
        let printed = String::from_utf8_lossy(&ran.stdout);
        assert_eq!(printed.lines().count(), self.left.len(), "{printed}");
        for (&position, line) in self.left.iter().zip(printed.lines()) {
            self.verdicts[position] = self.verdicts[position].clone().and_then(|()| judge(position, line));
        }
    }

    pub fn finish(self) -> Vec<Verdict> {
        fs::remove_dir_all(self.folder).unwrap();
        self.verdicts
    }
}

/// Compiles the modules at `positions` into one program, or gives rustc's errors.
fn compile(folder: &Path, head: &str, positions: &[usize]) -> Result<(), String> {
    let modules: String = positions.iter().map(|position| format!("mod case{position};\n")).collect();
    let runs: String = positions.iter().map(|position| format!("case{position}::run();\n")).collect();
    fs::write(folder.join("main.rs"), format!("{head}{modules}fn main() {{\n{runs}}}\n")).unwrap();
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
