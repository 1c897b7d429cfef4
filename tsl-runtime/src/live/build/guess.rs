//! How a crate without `shader!` was compiled, from what cargo has left behind.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::invocation::{DepInfo, RustcCall, setting};

/// What differs between the crates of one build.
const OWN_OPTIONS: [&str; 10] = [
    "",
    "--crate-name",
    "--crate-type",
    "--edition",
    "--extern",
    "--check-cfg",
    "--test",
    "-l",
    "metadata",
    "extra-filename",
];

/// None if it has a build script, or its files are not as cargo makes them today.
pub fn call_for(stem: &Path, root: &Path, user: &RustcCall) -> Option<RustcCall> {
    let manifest = root.ancestors().map(|folder| folder.join("Cargo.toml")).find(|file| file.exists())?;
    let mut cargo = Command::new(user.variable("CARGO")?);
    cargo
        .args(["metadata", "--format-version=1", "--no-deps", "--offline", "--manifest-path"])
        .arg(&manifest);
    let metadata: Value =
        serde_json::from_slice(&cargo.current_dir(&user.folder).output().ok()?.stdout).ok()?;
    let is = |value: &Value, path: &Path| {
        value.as_str().and_then(|it| Path::new(it).canonicalize().ok()).is_some_and(|it| it == path)
    };
    let package =
        metadata["packages"].as_array()?.iter().find(|package| is(&package["manifest_path"], &manifest))?;
    let targets = package["targets"].as_array()?;
    targets.iter().all(|target| target["kind"][0] != "custom-build").then_some(())?;
    let target = targets.iter().find(|target| is(&target["src_path"], root))?;

    let (folder, (name, hash)) = (stem.parent()?, stem.file_name()?.to_str()?.rsplit_once('-')?);
    let fingerprint = folder
        .with_file_name(".fingerprint")
        .join(format!("{}-{hash}/lib-{name}.json", package["name"].as_str()?));
    let fingerprint: Value = serde_json::from_slice(&std::fs::read(fingerprint).ok()?).ok()?;
    let features: Vec<String> = serde_json::from_str(fingerprint["features"].as_str()?).ok()?;

    let listed = DepInfo::read(stem)?;
    let is_shared = |option: &&(String, String)| {
        !OWN_OPTIONS.contains(&setting(option)) && !option.1.starts_with("feature=")
    };
    let mut options = Vec::from_iter(user.options.iter().filter(is_shared).cloned());
    let mut add = |name: &str, value: String| options.push((name.to_owned(), value));
    add("", listed.files.first()?.clone());
    add("--crate-name", name.to_owned());
    add("--crate-type", "lib".to_owned());
    add("--edition", target["edition"].as_str()?.to_owned());
    add("-C", format!("metadata={hash}"));
    features.iter().for_each(|feature| add("--cfg", format!("feature={feature:?}")));
    let described = std::fs::read(folder.join(format!("lib{name}-{hash}.rmeta"))).ok()?;
    let described = String::from_utf8_lossy(&described);
    let folders = user.values("-L").filter_map(|path| path.strip_prefix("dependency="));
    let libraries =
        Vec::from_iter(folders.flat_map(std::fs::read_dir).flatten().flatten().map(|file| file.path()));
    for dependency in
        package["dependencies"].as_array()?.iter().filter(|dependency| dependency["kind"].is_null())
    {
        let name = dependency["name"].as_str()?.replace('-', "_");
        if let Some(library) = linked(&name, &libraries, &described) {
            let alias = dependency["rename"].as_str().map_or(name, |alias| alias.replace('-', "_"));
            add("--extern", format!("{alias}={}", library.display()));
        }
    }
    let mut environment = listed.environment;
    environment.push(("CARGO".to_owned(), user.variable("CARGO")?.to_owned()));
    environment.push(("CARGO_MANIFEST_DIR".to_owned(), manifest.parent()?.to_str()?.to_owned()));
    Some(RustcCall { rustc: user.rustc.clone(), folder: user.folder.clone(), environment, options })
}

/// Of the builds of the crate `name`, the one that a crate's metadata names, or else the newest.
fn linked<'a>(name: &str, libraries: &'a [PathBuf], described: &str) -> Option<&'a PathBuf> {
    let rank = |library: &'a PathBuf| {
        let extension = library.extension()?.to_str()?;
        let (own, hash) = library.file_stem()?.to_str()?.rsplit_once('-')?;
        let is_it = own.strip_prefix("lib").unwrap_or(own) == name
            && ["rlib", std::env::consts::DLL_EXTENSION].contains(&extension);
        is_it.then(|| {
            (described.contains(hash), library.metadata().and_then(|it| it.modified()).ok(), library)
        })
    };
    libraries.iter().filter_map(rank).max().map(|(.., library)| library)
}
