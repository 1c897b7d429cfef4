//! The build script. Writes a use of every valid mask, for `main.rs` to check.

use std::path::Path;
use std::{env, fs, io};

const ALPHABETS: [&str; 3] = ["xyzw", "rgba", "stpq"];
const TYPES: [&str; 4] = ["f32", "Vec2", "Vec3", "Vec4"];

/// What a form means, and its code, with `mask` or `MASK` where the letters go.
const FORMS: [(&str, &str); 9] = [
    ("Read", "v.mask"),
    ("Read", "v.mask()"),
    ("Flip", "v.flipMASK()"),
    ("Flip", "v.flip_mask()"),
    ("Set", "v.setMASK(w)"),
    ("Set", "v.set_mask(w)"),
    ("Fill", "v.setMASK(w.x)"),
    ("Set", "{ let mut v = v; v.mask = w; v }"),
    ("Add", "{ let mut v = v; v.mask += w; v }"),
];

fn main() -> io::Result<()> {
    let mut checks = String::new();
    for (meaning, code) in FORMS {
        for (width, length) in (1..=4).flat_map(|width| (1..=4).map(move |length| (width, length))) {
            let mut masks: Vec<_> =
                ALPHABETS.iter().flat_map(|letters| words(&letters[..width], length)).collect();
            masks.retain(|mask| {
                meaning == "Read" || mask.chars().all(|letter| mask.matches(letter).count() == 1)
            });
            let uses =
                masks.iter().map(|mask| code.replace("mask", mask).replace("MASK", &mask.to_uppercase()));
            let (uses, v, w) = (uses.collect::<Vec<_>>().join(", "), TYPES[width - 1], TYPES[length - 1]);
            let w = format!("{}w: {w}", if code.contains('w') { "" } else { "_" });
            if !masks.is_empty() {
                checks +=
                    &format!("|| check(Meaning::{meaning}, {masks:?}, &shader!(|v: {v}, {w}| [{uses}])),\n");
            }
        }
    }
    println!("cargo::rerun-if-changed=tests/masks/generate.rs");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("masks.rs"), format!("&[{checks}]"))
}

fn words(letters: &str, length: usize) -> Vec<String> {
    let longer = |words: Vec<String>, _| {
        words.iter().flat_map(|word| letters.chars().map(move |letter| format!("{word}{letter}"))).collect()
    };
    (0..length).fold(vec![String::new()], longer)
}
