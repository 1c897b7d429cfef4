//! Random numbers and noise.

use super::lattice::{Lattice, unit_float};
use crate::prelude::*;

/// A random number in 0..1 that depends only on `seed`.
///
/// One step of Melissa O'Neill's PCG, as Jarzynski and Olano recommend in "Hash Functions for GPU
/// Rendering" (2020).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let heads = (0..1000).filter(|&seed| hash(seed) < 0.5).count();
/// assert!((450..550).contains(&heads));
/// ```
#[shader_item]
pub fn hash(seed: u32) -> f32 {
    let state = seed * 747_796_405 + 2_891_336_453;
    let word = ((state >> ((state >> 28) + 4)) ^ state) * 277_803_737;
    unit_float((word >> 22) ^ word)
}

/// Smooth noise in about -1..=1 at a `Vec2` or `Vec3`. It is 0 at whole coordinates.
///
/// This is Ken Perlin's improved noise (2002), with the hash and scale of MaterialX.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_noise_float(vec2(3.0, 5.0)), 0.0);
/// assert!((mx_noise_float(vec2(0.44, 6.896)) - 0.4913).abs() < 1e-4);
/// ```
#[shader_item]
#[doc(alias = "perlin")]
pub fn mx_noise_float<P: Lattice>(position: P) -> f32 {
    P::perlin(position)
}

/// Three unrelated channels of [`mx_noise_float`], for less than three times the work.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let wobble = mx_noise_vec3(vec2(3.701, 2.869));
/// assert!(wobble.abs_diff_eq(vec3(0.1849, -0.2199, -0.4617), 1e-4));
/// ```
#[shader_item]
pub fn mx_noise_vec3<P: Lattice>(position: P) -> Vec3 {
    P::perlin_channels(position)
}

/// A random number in 0..1 for each unit square or cube, at a `Vec2` or `Vec3`.
///
/// This is the cell noise of MaterialX, which hashes with Bob Jenkins's lookup3.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_cell_noise_float(vec2(3.1, 5.2)), mx_cell_noise_float(vec2(3.9, 5.8)));
/// assert_ne!(mx_cell_noise_float(vec2(3.9, 5.8)), mx_cell_noise_float(vec2(4.1, 5.8)));
/// ```
#[shader_item]
pub fn mx_cell_noise_float<P: Lattice>(position: P) -> f32 {
    unit_float(P::cell_hash(position))
}

/// Three unrelated channels like [`mx_cell_noise_float`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let tile_color = |uv: Vec2| mx_cell_noise_vec3(uv * 8.0);
/// assert_eq!(tile_color(vec2(0.01, 0.01)), tile_color(vec2(0.12, 0.12)));
/// ```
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
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Without jitter, the points are the centres of the cells.
/// assert_eq!(mx_worley_noise_float(vec3(0.5, 0.5, 0.25), 0.0), 0.25);
/// ```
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
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Without jitter, the points are the centres of the cells: here 0.25 and 0.75 away.
/// assert_eq!(mx_worley_noise_vec2(vec2(0.25, 0.5), 0.0), vec2(0.0625, 0.5625));
/// ```
#[shader_item]
pub fn mx_worley_noise_vec2<P: Lattice>(position: P, jitter: f32) -> Vec2 {
    P::nearest_two(position, jitter)
}

/// The sum of `octaves` layers of [`mx_noise_float`]. The first is `amplitude` high, and each next
/// one `lacunarity` times as fine and `diminish` times as high: commonly 2 and 0.5.
///
/// This is the fractal noise of MaterialX. A `Vec2` is a point in space at z = 0.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec3(0.3, 0.6, 0.9);
/// let two_layers = mx_noise_float(p) + 0.5 * mx_noise_float(2.0 * p);
/// assert_eq!(mx_fractal_noise_float(p, 2, 2.0, 0.5, 1.0), two_layers);
/// ```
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
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec3(0.3, 0.6, 0.9);
/// let two_layers = mx_noise_vec3(p) + 0.5 * mx_noise_vec3(2.0 * p);
/// assert_eq!(mx_fractal_noise_vec3(p, 2, 2.0, 0.5, 1.0), two_layers);
/// ```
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
