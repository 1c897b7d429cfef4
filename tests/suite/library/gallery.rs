//! The `gallery` example, and the manual's account of the library.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/gallery/main.rs"]
mod example;

use std::collections::BTreeSet;

use example::props::TILE;

use super::*;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

#[test]
fn the_contact_sheet_has_every_function_and_is_the_one_in_the_manual() {
    let (sheet, tiles) = example::contact_sheet(gpu()).unwrap();
    let names = BTreeSet::from_iter(tiles.iter().map(|(name, _)| name.to_string()));
    assert_eq!(names, BTreeSet::from_iter(exported()));

    let published = Image::open(format!("{DOCS}/images/gallery.png")).unwrap();
    assert_eq!((sheet.width(), sheet.height()), (published.width(), published.height()));
    for (name, corner) in tiles {
        // The tile and its label, thinned out.
        let places = (0..TILE.y + 20)
            .step_by(3)
            .flat_map(|y| (0..TILE.x).step_by(3).map(move |x| corner + uvec2(x, y)));
        let pairs =
            Vec::from_iter(places.map(|at| [&sheet, &published].map(|image| image.pixel(at.x, at.y))));
        let changed = pairs.iter().filter(|[drawn, published]| !drawn.abs_diff_eq(*published, 0.03)).count();
        assert!(
            changed < pairs.len() / 100,
            "{name} differs from docs/images/gallery.png in {changed} pixels"
        );
    }
}

#[test]
fn the_manual_lists_every_function_and_each_name_from_tsl() {
    let [library, tsl] =
        ["library", "tsl"].map(|page| std::fs::read_to_string(format!("{DOCS}/{page}.md")).unwrap());
    for name in exported() {
        assert!(library.contains(&format!("`{name}(")) || library.contains(&format!("`{name}`")), "{name}");
    }
    for (line, _) in recorded::LIBRARY.iter().chain(recorded::BUILTINS.iter()) {
        let is_the_same = line.rust.starts_with(&format!("{}(a", line.tsl));
        assert!(
            is_the_same || [')', '`', '('].iter().any(|end| tsl.contains(&format!("{}{end}", line.tsl))),
            "{}",
            line.tsl
        );
    }
}
