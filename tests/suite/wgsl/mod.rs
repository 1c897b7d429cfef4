//! The WGSL that shaders become: that it is valid, means the same, and reads well.
//!
//! `scripts/tint -- cargo test` has Tint check every module that these tests compile, and
//! `scripts/exports -- cargo test` has spirv-val and glslang check their exports.

mod barriers;
mod constants;
mod discard;
mod export;
mod guards;
mod layouts;
mod limits;
mod meaning;
mod names;
mod reading;
mod stages;
mod stores;

use tsl_runtime::prelude::*;
use tsl_runtime::{Error, ErrorKind};

use crate::language::gives;
use crate::support::{blamed_line, gpu, rust_line};

#[track_caller]
pub fn has(wgsl: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(wgsl.contains(piece), "no `{piece}` in\n{wgsl}");
    }
}

#[track_caller]
pub fn lacks(wgsl: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(!wgsl.contains(piece), "`{piece}` is in\n{wgsl}");
    }
}

/// Checks an error's kind and words, and that the Rust line it blames holds `code`.
#[track_caller]
pub fn refused(result: Result<String, Error>, kind: ErrorKind, words: &str, code: &str) {
    let error = result.expect_err("it compiled");
    assert!(error.kind() == kind && error.message().contains(words), "{:?}: {error}", error.kind());
    let line = blamed_line(&error);
    assert!(line.contains(code), "{error}\nblames `{line}`");
}

/// One red and one green texel, side by side.
pub fn photo() -> Texture2d {
    let texels = vec![vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0)];
    Texture2d::from_linear(&Image::from_pixels(2, 1, texels).unwrap())
}
