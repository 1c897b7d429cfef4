//! Random numbers and noise.

use super::lattice::{Lattice, unit_float};
use crate::prelude::*;

/// A random number in 0..1 that depends only on `seed`.
///
/// One step of Melissa O'Neill's PCG, as Jarzynski and Olano recommend in "Hash Functions for GPU
/// Rendering" (2020).
#[shader_item]
pub fn hash(seed: u32) -> f32 {
    let state = seed * 747_796_405 + 2_891_336_453;
    let word = ((state >> ((state >> 28) + 4)) ^ state) * 277_803_737;
    unit_float((word >> 22) ^ word)
}

/// Smooth noise in about -1..=1 at a `Vec2` or `Vec3`. It is 0 at whole coordinates.
///
/// This is Ken Perlin's improved noise (2002), with the hash and scale of MaterialX.
#[shader_item]
#[doc(alias = "perlin")]
pub fn mx_noise_float<P: Lattice>(position: P) -> f32 {
    P::perlin(position)
}

/// Three unrelated channels of [`mx_noise_float`], for less than three times the work.
#[shader_item]
pub fn mx_noise_vec3<P: Lattice>(position: P) -> Vec3 {
    P::perlin_channels(position)
}

/// A random number in 0..1 for each unit square or cube, at a `Vec2` or `Vec3`.
///
/// This is the cell noise of MaterialX, which hashes with Bob Jenkins's lookup3.
#[shader_item]
pub fn mx_cell_noise_float<P: Lattice>(position: P) -> f32 {
    unit_float(P::cell_hash(position))
}

/// Three unrelated channels like [`mx_cell_noise_float`].
#[shader_item]
pub fn mx_cell_noise_vec3<P: Lattice>(position: P) -> Vec3 {
    unit_float(P::cell_hashes(position))
}

/// The distance to the nearest of points scattered one to a unit cube. `jitter` goes from 0 for
/// a regular grid to 1.
///
/// This is Steven Worley's cellular noise (1996), with the points of MaterialX. As in three.js, a
/// `Vec2` is a point in space at z = 0. `sqrt(mx_worley_noise_vec2(..).x)` stays in the plane,
/// and searches a third as many cells.
#[shader_item]
#[doc(alias = "voronoi")]
pub fn mx_worley_noise_float<P: Lattice>(position: P, jitter: f32) -> f32 {
    sqrt(mx_worley_noise_vec2(P::in_space(position), jitter).x)
}

/// The squares of the distances to the nearest and the second nearest of points scattered one to
/// a unit square or cube. `jitter` goes from 0 for a regular grid to 1.
///
/// This is Steven Worley's cellular noise (1996), with the points of MaterialX. Like that, it
/// searches only the adjoining cells, so at a high `jitter` it can miss a nearer point.
#[shader_item]
pub fn mx_worley_noise_vec2<P: Lattice>(position: P, jitter: f32) -> Vec2 {
    P::nearest_two(position, jitter)
}

/// The sum of `octaves` layers of [`mx_noise_float`]. The first is `amplitude` high, and each next
/// one `lacunarity` times as fine and `diminish` times as high: commonly 2 and 0.5.
///
/// This is the fractal noise of MaterialX. A `Vec2` is a point in space at z = 0.
#[shader_item]
#[doc(alias = "fbm")]
pub fn mx_fractal_noise_float<P: Lattice>(
    position: P,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    amplitude: f32,
) -> f32 {
    amplitude * layers(mx_noise_float, P::in_space(position), octaves, lacunarity, diminish)
}

/// Three unrelated channels of [`mx_fractal_noise_float`].
#[shader_item]
pub fn mx_fractal_noise_vec3<P: Lattice>(
    position: P,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    amplitude: f32,
) -> Vec3 {
    amplitude * layers(mx_noise_vec3, P::in_space(position), octaves, lacunarity, diminish)
}

#[shader_item]
#[inline(always)]
pub(super) fn layers<P: Float, V: Float>(
    noise: impl Fn(P) -> V,
    position: P,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
) -> V {
    let (mut sum, mut point, mut height) = (V::splat(0.0), position, 1.0);
    for _ in 0..octaves {
        sum += noise(point) * height;
        point *= lacunarity;
        height *= diminish;
    }
    sum
}
