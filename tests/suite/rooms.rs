//! Imports run one way, as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};

use crate::outline::{self, Outline};

/// What every room may import.
const LEAVES: [&str; 3] = ["error", "image", "macros"];

/// What a user's crate has of the core.
const CORE: &[&str] = &["graph", "wgsl", "lang", "shader", "reflect", "prelude"];

/// Each room, those that it may import from, and those of which it may use only what the crate exports.
const ROOMS: [(&str, &[&str], &[&str]); 19] = [
    ("error", &[], &[]),
    ("image", &[], &[]),
    ("graph", &[], &[]),
    ("passes", &["graph"], &[]),
    ("wgsl", &["graph", "passes"], &[]),
    ("cpu", &["graph", "passes"], &[]),
    ("import", &["graph"], &[]),
    ("lang", &["graph", "passes", "import"], &[]),
    ("shader", &["graph", "passes", "wgsl", "cpu", "lang"], &[]),
    ("engine", &["graph", "wgsl", "lang", "shader"], &[]),
    ("library", &[], CORE),
    ("methods", &["graph", "lang", "library"], CORE),
    // `shader` for its `reflect` alone: materials ask which handles a patch uses.
    ("material", &["library", "shader"], CORE),
    ("gpu", &["graph", "passes", "wgsl", "lang", "shader", "engine"], &["reflect"]),
    ("render", &["engine", "library", "material", "gpu"], CORE),
    (
        "effects",
        &["engine", "material", "render"],
        &["graph", "wgsl", "lang", "shader", "prelude", "library", "gpu"],
    ),
    ("gltf", &["material", "render"], CORE),
    ("live", &["graph", "passes", "wgsl", "lang", "shader"], &[]),
    ("viewer", &["shader", "material", "gpu", "render", "live"], &["graph", "lang", "prelude", "library"]),
];

/// The files that only export what the rooms have.
const DOORS: [&str; 3] = ["lib", "macros", "prelude"];

/// Where the names at the crate's root and in its prelude come from.
struct Exports<'a> {
    rooms: BTreeMap<&'a str, &'a str>,
    prelude: BTreeSet<&'a str>,
}

impl<'a> Exports<'a> {
    fn new(files: &'a [Outline]) -> Self {
        let of = |room: &'a str| files.iter().filter(move |file| file.room() == room);
        let paths = |room| of(room).flat_map(|file| &file.paths);
        let mut rooms = BTreeMap::from([
            ("host", "macros"),
            ("shader_item", "macros"),
            ("glam", "macros"),
            ("wgpu", "gpu"),
        ]);
        for path in paths("lib").filter(|path| path.len() > 1 && is_room(&path[0])) {
            match &**path.last().unwrap() {
                "*" => {
                    let types = of(&path[0]).flat_map(|file| &file.types);
                    types.for_each(|name| _ = rooms.entry(name).or_insert(&path[0]));
                }
                name => _ = rooms.insert(name, &path[0]),
            }
        }
        for path in paths("lib").filter(|path| path[0] == "glam") {
            rooms.insert(path.last().unwrap(), "macros");
        }
        let mut prelude = BTreeSet::new();
        for path in paths("prelude").filter(|path| path[0] == "crate") {
            let name = &**path.last().unwrap();
            prelude.insert(name);
            if path.len() > 2 && is_room(&path[1]) {
                rooms.insert(name, &path[1]);
            }
        }
        Self { rooms, prelude }
    }
}

fn is_room(name: &str) -> bool {
    ROOMS.iter().any(|room| room.0 == name)
}

fn wrong_imports(files: &[Outline]) -> BTreeSet<String> {
    let (exports, mut wrong) = (Exports::new(files), BTreeSet::new());
    for file in files.iter().filter(|file| !DOORS.contains(&file.room())) {
        let Some(&(room, open, public)) = ROOMS.iter().find(|room| room.0 == file.room()) else {
            wrong.insert(format!("{} is in no room", file.file));
            continue;
        };
        let is_open = |other| other == room || LEAVES.contains(&other) || open.contains(&other);
        let may_use = |name| match exports.rooms.get(name) {
            Some(other) => is_open(other) || public.contains(other),
            None => is_open(name) || (!is_room(name) && public.contains(&name)),
        };
        let imports = file.paths.iter().filter(|path| path[0] == "crate");
        let mut names: Vec<_> = imports.map(|path| path.get(1).map_or("*", String::as_str)).collect();

        // Globs pass the prelude on within a room, so any of its names that the room lacks is from there.
        let beside = || files.iter().filter(|other| other.room() == room);
        let is_prelude = |path: &Vec<String>| path.len() > 1 && path[..2] == ["crate", "prelude"];
        if beside().any(|other| other.paths.iter().any(is_prelude)) {
            let last_segments =
                file.paths.iter().filter(|path| is_prelude(path)).flat_map(|path| path.get(2));
            let spelled = file.identifiers.iter().chain(last_segments);
            let foreign = spelled.filter(|name| exports.prelude.contains(&name[..]) && !is_room(name));
            names.extend(
                foreign
                    .filter(|name| !beside().any(|other| other.types.contains(name)))
                    .map(|name| &name[..]),
            );
        }
        wrong.extend(
            names
                .into_iter()
                .filter(|name| !may_use(name))
                .map(|name| format!("{} imports {name}", file.file)),
        );
    }
    wrong
}

#[test]
fn no_import_runs_the_wrong_way() {
    let mut wrong = wrong_imports(&outline::of_the_runtime());
    // For the swizzles and builtins that take a `Position`.
    wrong.remove("material/geometric.rs imports __private");
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_wrong_import_is_found_in_every_spelling() {
    let mut files = outline::of_the_runtime();
    for (file, source, name) in [
        ("cpu/planted.rs", "use crate::wgsl::Module;", "wgsl"),
        ("cpu/planted.rs", "use crate::{graph::Op, lang::{self, Node}};", "lang"),
        ("cpu/planted.rs", "use super::super::lang as typed;", "lang"),
        ("cpu/planted/mod.rs", "mod inner { fn f(_: super::super::super::lang::Handle) {} }", "lang"),
        ("cpu/planted.rs", "use crate::{Error, Shader};", "Shader"),
        ("cpu/planted.rs", "use crate::*;", "*"),
        ("cpu/planted.rs", "use crate as root;", "*"),
        ("cpu/planted.rs", "use crate::prelude::*;", "prelude"),
        ("cpu/planted.rs", "fn f() { vec![crate::lang::unit()]; }", "lang"),
        ("cpu/planted.rs", "macro_rules! m { () => { use $crate::{Error, lang::Node}; } }", "lang"),
        ("shader/planted.rs", "fn f(_: crate::Gpu) {}", "Gpu"),
        ("library/planted.rs", "use crate::lang::Handle;", "lang"),
        ("library/planted.rs", "use crate::__private::Handle;", "__private"),
        ("library/planted.rs", "use crate::prelude::*; shader! { fn f(_: Surface) {} }", "Surface"),
    ] {
        files.push(Outline::new(file, source));
        assert!(wrong_imports(&files).contains(&format!("{file} imports {name}")), "{source}");
        files.pop();
    }
}
