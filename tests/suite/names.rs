//! One name has one meaning: no two types or traits of `tsl-runtime` share theirs.

use std::collections::BTreeMap;

use crate::outline::{self, Outline};

/// The names that stand for two things, with their rooms.
const SHARED: [(&str, [&str; 2]); 5] = [
    // Both are released.
    ("Shape", ["lang", "lang"]),
    // One of each is for the feature `live`, and the other stands in without it.
    ("Basis", ["graph", "graph"]),
    ("Follower", ["graph", "graph"]),
    ("Hold", ["graph", "graph"]),
    ("Latest", ["graph", "graph"]),
];

fn shared_names(files: &[Outline]) -> BTreeMap<&str, Vec<&str>> {
    let mut rooms = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        file.types.iter().for_each(|name| rooms.entry(&name[..]).or_default().push(file.room()));
    }
    rooms.retain(|_, rooms| rooms.len() > 1);
    rooms.values_mut().for_each(|rooms| rooms.sort_unstable());
    rooms
}

#[test]
fn no_two_types_share_a_name() {
    let excused = BTreeMap::from(SHARED.map(|(name, rooms)| (name, rooms.to_vec())));
    assert_eq!(shared_names(&outline::of_the_runtime()), excused);
}

#[test]
fn a_shared_name_is_found_wherever_a_module_declares_it() {
    let files = [
        Outline::new("cpu/a.rs", "struct A; enum B {} mod inner { trait C {} } struct D; struct E;"),
        Outline::new("gpu/b.rs", "type A = (); shader! { struct B(f32); } struct C; fn f() { struct D; }"),
        Outline::new("gpu/c.rs", "impl Tr for F { type E = (); }"),
    ];
    assert_eq!(Vec::from_iter(shared_names(&files).into_keys()), ["A", "B", "C"]);
}
