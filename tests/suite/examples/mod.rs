//! The examples, each held against the same picture or numbers from plain Rust.

mod bloom;
mod effects;
mod flips;
mod fluid;
mod gltf_model;
mod meadow;
mod meshes;
mod particles;
mod path_tracer;
mod prefix_sum;
mod raymarch;
mod scene;
mod window;

use tsl_runtime::Result;
use tsl_runtime::prelude::*;

use crate::support::gpu;

/// The uv of each pixel's centre, with its colour.
fn pixels(image: &Image) -> impl Iterator<Item = (Vec2, Vec3)> {
    let size = uvec2(image.width(), image.height());
    let uv = move |index: u32| (uvec2(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
    (0..).map(uv).zip(image.pixels().map(Vec4::truncate))
}

/// How many pixels are further than `tolerance` from what `expected` gives for their uv.
fn mismatches(image: &Image, tolerance: f32, expected: impl Fn(Vec2) -> Vec3) -> usize {
    pixels(image).filter(|(uv, color)| !color.abs_diff_eq(expected(*uv), tolerance)).count()
}
