//! How cargo ran rustc for one crate. `shader!` leaves that in a file beside what rustc makes.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The options of rustc that take no value.
const SWITCHES: [&str; 5] = ["--test", "-g", "-O", "-v", "--verbose"];

#[derive(Clone)]
pub struct RustcCall {
    pub rustc: PathBuf,
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
    /// Each with its value. The crate's root has an empty name.
    pub options: Vec<(String, String)>,
}

impl RustcCall {
    pub fn read(record: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(record).ok()?;
        let mut parts = text.split('\0');
        let (rustc, folder) = (parts.next()?.into(), parts.next()?.into());
        let pair = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let environment =
            Vec::from_iter(parts.by_ref().map_while(|variable| variable.split_once('=')).map(pair));
        let mut options = Vec::new();
        while let Some(part) = parts.next() {
            options.push(pair(match part {
                _ if !part.starts_with('-') => ("", part),
                _ if SWITCHES.contains(&part) => (part, ""),
                _ if part.starts_with("--") => {
                    part.split_once('=').or_else(|| Some((part, parts.next()?)))?
                }
                _ if part.len() > 2 => part.split_at_checked(2)?,
                _ => (part, parts.next()?),
            }));
        }
        Some(Self { rustc, folder, environment, options })
    }

    pub fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter(move |(name, _)| name == option).map(|(_, value)| &**value)
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }

    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").next().unwrap_or_default()
    }

    /// The name and the file of each dependency.
    pub fn externs(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.values("--extern")
            .filter_map(|value| value.split_once('='))
            .map(|(name, path)| (name, Path::new(path)))
    }

    /// rustc with the options that `keeps` is true for. Of `-C`, it is given the setting, such as `opt-level`.
    pub fn command(&self, keeps: impl Fn(&str) -> bool) -> Command {
        let mut command = Command::new(&self.rustc);
        command
            .current_dir(&self.folder)
            .envs(self.environment.iter().cloned())
            .env_remove("CARGO_MAKEFLAGS");
        for (name, value) in self.options.iter().filter(|option| keeps(setting(option))) {
            command.args([name, value].into_iter().filter(|part| !part.is_empty()));
        }
        command
    }
}

pub fn setting((name, value): &(String, String)) -> &str {
    if name == "-C" || name == "--codegen" { value.split('=').next().unwrap_or_default() } else { name }
}

/// `deps/name-hash` for `deps/libname-hash.rlib`. The crate's other files start so.
pub fn stem_of(library: &Path) -> Option<PathBuf> {
    let is_library = library.extension().is_some_and(|extension| extension == "rlib" || extension == "rmeta");
    Some(library.with_file_name(library.file_stem().filter(|_| is_library)?.to_str()?.strip_prefix("lib")?))
}

/// What rustc or cargo wrote for `make`: the files that a crate is made of, and the variables that it reads.
pub struct DepInfo {
    pub files: Vec<String>,
    pub environment: Vec<(String, String)>,
}

impl DepInfo {
    pub fn read(stem: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(stem.with_extension("d")).ok()?;
        let (_, files) = text.lines().next()?.split_once(": ")?;
        let files =
            files.replace("\\ ", "\0").split_whitespace().map(|file| file.replace('\0', " ")).collect();
        let variables = text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split_once('='));
        let unescaped = |value: &str| {
            Vec::from_iter(value.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\r", "\r")))
                .join("\\")
        };
        Some(Self {
            files,
            environment: variables.map(|(name, value)| (name.to_owned(), unescaped(value))).collect(),
        })
    }
}
