//! MaterialX's further channels, styles and combinations of the noises in `noise`.

use super::lattice::Lattice;
use super::noise::layers;
use crate::prelude::*;

/// How far away MaterialX samples one more channel of plain and of fractal noise.
const NOISE_CHANNEL: Vec3 = vec3(19.0, 73.0, 29.0);
const FRACTAL_CHANNEL: Vec3 = vec3(19.0, 193.0, 17.0);

/// Four unrelated channels of [`mx_noise_float`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec2(0.3, 0.6);
/// assert_eq!(mx_noise_vec4(p).truncate(), mx_noise_vec3(p));
/// ```
#[shader_item]
pub fn mx_noise_vec4<P: Lattice>(position: P) -> Vec4 {
    vec4(mx_noise_vec3(position), mx_noise_float(position + P::from_space(NOISE_CHANNEL)))
}

/// As [`mx_fractal_noise_float`], from the noise of the plane, which is half the work.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec2(0.3, 0.6);
/// let two_layers = mx_noise_float(p) + 0.5 * mx_noise_float(2.0 * p);
/// assert_eq!(mx_fractal_noise_float_2d(p, 2, 2.0, 0.5, 1.0), two_layers);
/// ```
#[shader_item]
pub fn mx_fractal_noise_float_2d(
    position: Vec2,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    amplitude: f32,
) -> f32 {
    amplitude * layers(mx_noise_float, position, octaves, lacunarity, diminish)
}

/// Two unrelated channels of [`mx_fractal_noise_float`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec2(0.3, 0.6);
/// assert_eq!(mx_fractal_noise_vec2(p, 3, 2.0, 0.5, 1.0).x, mx_fractal_noise_float(p, 3, 2.0, 0.5, 1.0));
/// ```
#[shader_item]
pub fn mx_fractal_noise_vec2<P: Lattice>(
    position: P,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    amplitude: f32,
) -> Vec2 {
    let channel = |point: Vec3| mx_fractal_noise_float(point, octaves, lacunarity, diminish, amplitude);
    vec2(channel(P::in_space(position)), channel(P::in_space(position) + FRACTAL_CHANNEL))
}

/// Four unrelated channels of [`mx_fractal_noise_float`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let p = vec2(0.3, 0.6);
/// assert_eq!(mx_fractal_noise_vec4(p, 3, 2.0, 0.5, 1.0).truncate(), mx_fractal_noise_vec3(p, 3, 2.0, 0.5, 1.0));
/// ```
#[shader_item]
pub fn mx_fractal_noise_vec4<P: Lattice>(
    position: P,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    amplitude: f32,
) -> Vec4 {
    vec4(
        mx_fractal_noise_vec3(position, octaves, lacunarity, diminish, amplitude),
        mx_fractal_noise_float(
            P::in_space(position) + FRACTAL_CHANNEL,
            octaves,
            lacunarity,
            diminish,
            amplitude,
        ),
    )
}

/// As [`mx_worley_noise_vec2`], for the nearest three points.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Without jitter, the points are the centres of the cells.
/// assert_eq!(mx_worley_noise_vec3(vec2(0.25, 0.5), 0.0), vec3(0.0625, 0.5625, 1.0625));
/// ```
#[shader_item]
pub fn mx_worley_noise_vec3<P: Lattice>(position: P, jitter: f32) -> Vec3 {
    nearest_three(position, jitter).0
}

/// For a `style` of 0, the distances to the nearest three points of [`mx_worley_noise_vec2`], not squared.
/// For 1, a random colour for the nearest.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let distances = mx_worley_noise_vec3_style(vec2(0.25, 0.5), 0.0, 0);
/// assert_eq!(distances, vec3(0.25, 0.75, 0.25_f32.hypot(1.0)));
/// ```
#[shader_item]
pub fn mx_worley_noise_vec3_style<P: Lattice>(position: P, jitter: f32, style: i32) -> Vec3 {
    let (squares, nearest) = nearest_three(position, jitter);
    if style == 1 { mx_cell_noise_vec3(nearest) } else { sqrt(squares) }
}

/// For a `style` of 0, the distance to the nearest of points scattered one to a unit square. For 1, a random
/// number in 0..1 for that point.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Without jitter, the points are the centres of the cells.
/// assert_eq!(mx_worley_noise_float_2d(vec2(0.25, 0.5), 0.0, 0), 0.25);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_worley_noise_float_2d(position: Vec2, jitter: f32, style: i32) -> f32 {
    styled(position, jitter, style)
}

/// As [`mx_worley_noise_float_2d`], in space.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_worley_noise_float_3d(vec3(0.25, 0.5, 0.5), 0.0, 0), 0.25);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_worley_noise_float_3d(position: Vec3, jitter: f32, style: i32) -> f32 {
    styled(position, jitter, style)
}

/// One of four noises at `position * frequency + offset`, moved from 0..=1 to `low..=high`.
///
/// `kind` is 0 for Perlin's, 1 for cells, 2 for Worley's, which uses `style`, and 3 for fractal noise, which
/// uses `octaves`, `lacunarity` and `diminish`. For all but Worley's, a `jitter` other than 1 picks another pattern.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let (perlin, p, low, high) = (0, vec2(3.0, 5.0), 10.0, 20.0);
/// let noise = mx_unifiednoise2d(perlin, p, Vec2::ONE, Vec2::ZERO, 1.0, low, high, true, 1, 2.0, 0.5, 0);
/// // At whole coordinates, Perlin's noise is in the middle of its range.
/// assert_eq!(noise, 15.0);
/// ```
#[shader_item]
pub fn mx_unifiednoise2d(
    kind: i32,
    position: Vec2,
    frequency: Vec2,
    offset: Vec2,
    jitter: f32,
    low: f32,
    high: f32,
    is_clamped: bool,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    style: i32,
) -> f32 {
    let (point, turn) = (position * frequency + offset, jitter_degrees(jitter));
    let noise = match kind {
        3 => mx_fractal_noise_float(vec3(point, turn), octaves, lacunarity, diminish, 1),
        _ => one_layer(kind, point, mx_rotate2d(point, turn), jitter, style),
    };
    mix(low, high, select(noise, saturate(noise), is_clamped))
}

/// As [`mx_unifiednoise2d`], in space.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let (cells, p) = (1, vec3(0.3, 0.6, 0.9));
/// let noise = mx_unifiednoise3d(cells, p, Vec3::splat(8.0), Vec3::ZERO, 1.0, 0.0, 1.0, true, 1, 2.0, 0.5, 0);
/// assert_eq!(noise, mx_cell_noise_float(p * 8.0));
/// ```
#[shader_item]
pub fn mx_unifiednoise3d(
    kind: i32,
    position: Vec3,
    frequency: Vec3,
    offset: Vec3,
    jitter: f32,
    low: f32,
    high: f32,
    is_clamped: bool,
    octaves: i32,
    lacunarity: f32,
    diminish: f32,
    style: i32,
) -> f32 {
    let point = position * frequency + offset;
    let turned = mx_rotate3d(point, jitter_degrees(jitter), vec3(0.1, 1, 0));
    let noise = match kind {
        3 => mx_fractal_noise_float(turned, octaves, lacunarity, diminish, 1),
        _ => one_layer(kind, point, turned, jitter, style),
    };
    mix(low, high, select(noise, saturate(noise), is_clamped))
}

#[shader_item]
#[inline(always)]
fn jitter_degrees(jitter: f32) -> f32 {
    (jitter - 1) * 90_000
}

#[shader_item]
#[inline(always)]
fn one_layer<P: Lattice>(kind: i32, point: P, turned: P, jitter: f32, style: i32) -> f32 {
    match kind {
        1 => mx_cell_noise_float(turned),
        2 => styled(point, jitter, style),
        _ => mx_noise_float(turned) * 0.5 + 0.5,
    }
}

#[shader_item]
fn styled<P: Lattice>(position: P, jitter: f32, style: i32) -> f32 {
    let (squares, nearest) = nearest_three(position, jitter);
    if style == 1 { mx_cell_noise_float(nearest) } else { sqrt(squares.x) }
}

/// The squares of the distances to the three nearest points in the cells around, and the nearest point.
#[shader_item]
fn nearest_three<P: Lattice>(position: P, jitter: f32) -> (Vec3, P) {
    let (mut squares, mut to_nearest) = (vec3(f32::MAX), P::splat(0.0));
    let depth = P::in_space(P::splat(1.0)).z as i32;
    for z in -depth..=depth {
        for y in -1..2 {
            for x in -1..2 {
                let shift = P::from_space(ivec3(x, y, z) as Vec3);
                let random = P::from_space(mx_cell_noise_vec3(floor(position) + shift));
                let to_point = shift + (random - 0.5) * jitter + (0.5 - fract(position));
                let squared = length_squared(to_point);
                to_nearest = select(to_nearest, to_point, squared < squares.x);
                squares = min(squares, vec3(squared, max(squares.xy, squared)));
            }
        }
    }
    (squares, position + to_nearest)
}
