//! How rustc was run, which a procedural macro can see. It goes into a file beside what rustc makes.

use std::path::Path;
use std::sync::LazyLock;

use super::orders;

/// Cargo's variables that code may read. Its others include secrets.
const VARIABLES: [&str; 6] =
    ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_CRATE_NAME", "CARGO_BIN_NAME", "CARGO_PRIMARY_", "OUT_DIR"];

/// Their shaders are a library's, also where they are a dependency by path.
const OURS: [&str; 2] = ["tsl_runtime", "tsl_bevy"];

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let expand = |argument: String| match argument
        .strip_prefix('@')
        .and_then(|file| std::fs::read_to_string(file).ok())
    {
        Some(listed) => listed.lines().map(str::to_owned).collect(),
        None => vec![argument],
    };
    std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .flat_map(expand)
        .collect()
});

fn value_of(option: &str) -> Option<&'static str> {
    let position = ARGUMENTS.iter().position(|argument| argument.starts_with(option))?;
    ARGUMENTS[position][option.len()..].strip_prefix('=').or_else(|| Some(ARGUMENTS.get(position + 1)?))
}

pub fn extra_filename() -> &'static str {
    value_of("extra-filename").unwrap_or_default()
}

/// What the names of this crate's files start with. None unless it is the user's own, and may be run.
pub fn this_crate() -> Option<&'static str> {
    static STEM: LazyLock<Option<String>> = LazyLock::new(|| {
        if orders::are_given() {
            return Some(String::new());
        }
        let (name, is_linked) = (value_of("--crate-name")?, value_of("--emit")?.contains("link"));
        // Cargo caps the lints of all that is from a registry or from git.
        (is_linked && value_of("--cap-lints").is_none() && !OURS.contains(&name)).then_some(())?;
        let folder = std::env::current_dir().ok()?;
        let stem = folder.join(value_of("--out-dir")?).join(format!("{name}{}", extra_filename()));
        // Without it, the app says that it cannot follow this crate.
        _ = write(&stem.with_extension("live"), &folder);
        stem.into_os_string().into_string().ok()
    });
    STEM.as_deref()
}

/// rustc, its folder, its variables, an empty part and its arguments, with a zero between each two.
fn write(file: &Path, folder: &Path) -> std::io::Result<()> {
    let paths = [&*std::env::current_exe()?, folder].map(|path| path.to_string_lossy().into_owned());
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let kept = variables
        .filter(|(name, _)| name == "CARGO" || VARIABLES.iter().any(|start| name.starts_with(start)));
    let parts =
        paths.into_iter().chain(kept.map(|(name, value)| format!("{name}={value}"))).chain([String::new()]);
    std::fs::write(file, Vec::from_iter(parts.chain(ARGUMENTS.iter().cloned())).join("\0"))
}
