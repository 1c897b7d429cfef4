//! Imports run one way, as `docs/architecture.md` says.

use std::fs;
use std::path::Path;

/// Each room, with the rooms that it may import besides `error` and `image`.
const ROOMS: [(&str, &[&str]); 10] = [
    ("graph", &[]),
    ("passes", &["graph"]),
    ("wgsl", &["graph", "passes"]),
    ("cpu", &["graph", "passes"]),
    ("lang", &["graph", "passes"]),
    ("shader", &["graph", "passes", "wgsl", "cpu", "lang"]),
    ("library", &[]),
    // `shader` for its `reflect` alone: materials ask which handles a patch uses.
    ("material", &["library", "shader"]),
    ("gpu", &["graph", "passes", "wgsl", "lang", "shader"]),
    ("render", &["library", "material", "gpu"]),
];

fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| vec![(path.display().to_string(), fs::read_to_string(path).unwrap())];
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { read(&path) }).collect()
}

#[test]
fn no_import_runs_the_wrong_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tsl-runtime/src");
    let mut wrong = Vec::new();
    for (room, allowed) in ROOMS {
        for (path, text) in sources(&root.join(room)) {
            let is_forbidden = |other: &&str| *other != room && !allowed.contains(other);
            let imported = ROOMS.iter().map(|(other, _)| *other).filter(is_forbidden);
            let imported = imported.filter(|other| text.contains(&format!("crate::{other}::")));
            wrong.extend(imported.map(|other| format!("{path} imports {other}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
