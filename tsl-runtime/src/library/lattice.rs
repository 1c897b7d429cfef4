//! Random values on the integer lattice, as Open Shading Language and MaterialX define them.
//!
//! The hash is Bob Jenkins's lookup3 (2006). It works on vectors, so one call hashes four corners of
//! a cell, or three channels.

use crate::Shape;
use crate::prelude::*;

/// What lookup3's three words start as, for a key of so many words and the seed 13.
const fn start(key_words: u32) -> u32 {
    0xdead_beef + 4 * key_words + 13
}

#[shader_item]
#[diagnostic::on_unimplemented(
    message = "noise is at a `Vec2` or a `Vec3`, not at `{Self}`",
    note = "for noise along a line, pass `vec2(x, 0.5)`"
)]
pub trait Lattice: Float {
    /// The same point in space.
    fn in_space(position: Self) -> Vec3;
    /// As many components of a point in space as it has.
    fn from_space(position: Vec3) -> Self;
    /// The hash of the cell around a point.
    fn cell_hash(position: Self) -> u32;
    /// Three hashes of the cell around a point.
    fn cell_hashes(position: Self) -> UVec3;
    /// Gradient noise.
    fn perlin(position: Self) -> f32;
    /// Gradient noise from each of the three low bytes of the same hashes.
    fn perlin_channels(position: Self) -> Vec3;
    /// The squares of the distances to the two nearest points in the cells around.
    fn nearest_two(position: Self, jitter: f32) -> Vec2;
}

#[shader_item]
impl Lattice for Vec2 {
    #[inline(always)]
    fn in_space(position: Vec2) -> Vec3 {
        vec3(position, 0.0)
    }

    #[inline(always)]
    fn from_space(position: Vec3) -> Vec2 {
        position.xy
    }

    #[inline(always)]
    fn cell_hash(position: Vec2) -> u32 {
        let key = key_of(position, 2);
        lookup3(key.x, key.y, host!(start(2)))
    }

    #[inline(always)]
    fn cell_hashes(position: Vec2) -> UVec3 {
        let key = key_of(position, 3);
        lookup3(key.xxx, key.yyy, host!(uvec3(0, 1, 2) + start(3)))
    }

    #[inline(always)]
    fn perlin(position: Vec2) -> f32 {
        let hashes = corner_hashes(key_of(position, 2), host!(start(2)));
        perlin_square(hashes, fract(position))
    }

    #[inline(always)]
    fn perlin_channels(position: Vec2) -> Vec3 {
        let (hashes, offset) = (corner_hashes(key_of(position, 2), host!(start(2))), fract(position));
        vec3(
            perlin_square(hashes, offset),
            perlin_square(hashes >> 8, offset),
            perlin_square(hashes >> 16, offset),
        )
    }

    #[inline(always)]
    fn nearest_two(position: Vec2, jitter: f32) -> Vec2 {
        let mut nearest = vec2(f32::MAX);
        for y in -1..2 {
            for x in -1..2 {
                let shift = ivec2(x, y) as Vec2;
                let random = mx_cell_noise_vec3(floor(position) + shift).xy;
                nearest = closer(nearest, position, shift, random, jitter);
            }
        }
        nearest
    }
}

#[shader_item]
impl Lattice for Vec3 {
    #[inline(always)]
    fn in_space(position: Vec3) -> Vec3 {
        position
    }

    #[inline(always)]
    fn from_space(position: Vec3) -> Vec3 {
        position
    }

    #[inline(always)]
    fn cell_hash(position: Vec3) -> u32 {
        let key = key_of(position, 3);
        lookup3(key.x, key.y, key.z)
    }

    #[inline(always)]
    fn cell_hashes(position: Vec3) -> UVec3 {
        let mixed = lookup3_mix(key_of(position, 4));
        lookup3(mixed.x + uvec3(0, 1, 2), mixed.yyy, mixed.zzz)
    }

    #[inline(always)]
    fn perlin(position: Vec3) -> f32 {
        let key = key_of(position, 3);
        let (near, far) = (corner_hashes(key.xy, key.z), corner_hashes(key.xy, key.z + 1));
        perlin_cube(near, far, fract(position))
    }

    #[inline(always)]
    fn perlin_channels(position: Vec3) -> Vec3 {
        let (key, offset) = (key_of(position, 3), fract(position));
        let (near, far) = (corner_hashes(key.xy, key.z), corner_hashes(key.xy, key.z + 1));
        vec3(
            perlin_cube(near, far, offset),
            perlin_cube(near >> 8, far >> 8, offset),
            perlin_cube(near >> 16, far >> 16, offset),
        )
    }

    #[inline(always)]
    fn nearest_two(position: Vec3, jitter: f32) -> Vec2 {
        let mut nearest = vec2(f32::MAX);
        for z in -1..2 {
            for y in -1..2 {
                for x in -1..2 {
                    let shift = ivec3(x, y, z) as Vec3;
                    let random = mx_cell_noise_vec3(floor(position) + shift);
                    nearest = closer(nearest, position, shift, random, jitter);
                }
            }
        }
        nearest
    }
}

/// The high 24 bits as a float in 0..1. All 32 could round up to 1.
#[shader_item]
#[inline(always)]
pub fn unit_float<U: Integer + Shape<Scalar = u32>>(bits: U) -> U::Floats {
    (bits >> 8) as U::Floats * host!(2.0_f32.powi(-24))
}

/// lookup3's words once it has taken in the cell around a point, as part of so long a key.
#[shader_item]
#[inline(always)]
fn key_of<P: Float>(position: P, #[host] key_words: u32) -> P::Uints {
    floor(position) as P::Ints as P::Uints + host!(start(key_words))
}

/// The hashes of four corners, in the order (0, 0), (1, 0), (0, 1), (1, 1).
#[shader_item]
#[inline(always)]
fn corner_hashes(key: UVec2, last: u32) -> UVec4 {
    lookup3(key.x + uvec4(0, 1, 0, 1), key.y + uvec4(0, 0, 1, 1), uvec4(last))
}

/// What lookup3 does after each three words of a longer key.
#[shader_item]
fn lookup3_mix(words: UVec3) -> UVec3 {
    let mut words = words;
    for bits in host!([4, 6, 8, 16, 19, 4]) {
        words = uvec3(words.y, words.z + words.y, (words.x - words.z) ^ rotate_left(words.z, bits));
    }
    words
}

/// The last step, which gives the hash.
#[shader_item]
fn lookup3<U: Integer + Shape<Scalar = u32>>(a: U, b: U, c: U) -> U {
    let c = stir(c, b, 14);
    let a = stir(a, c, 11);
    let b = stir(b, a, 25);
    let c = stir(c, b, 16);
    let a = stir(a, c, 4);
    let b = stir(b, a, 14);
    stir(c, b, 24)
}

#[shader_item]
#[inline(always)]
fn stir<U: Integer + Shape<Scalar = u32>>(word: U, other: U, #[host] bits: u32) -> U {
    (word ^ other) - rotate_left(other, bits)
}

#[shader_item]
#[inline(always)]
fn rotate_left<U: Integer + Shape<Scalar = u32>>(word: U, #[host] bits: u32) -> U {
    (word << bits) | (word >> host!(32 - bits))
}

/// Blends the slopes of four corners, each along one of eight knight's moves.
#[shader_item]
fn perlin_square(hashes: UVec4, offset: Vec2) -> f32 {
    let (x, y) = from_corners(offset);
    let is_turned = (hashes & 4) != 0;
    let heights = signed_sum(hashes, select(x, y, is_turned), 2.0 * select(y, x, is_turned));
    // The factor brings the extremes to about 1.
    0.6616 * between_corners(heights, fade(offset))
}

/// Blends the slopes of eight corners.
#[shader_item]
fn perlin_cube(near: UVec4, far: UVec4, offset: Vec3) -> f32 {
    let weights = fade(offset);
    let heights = mix(perlin_face(near, offset), perlin_face(far, offset - Vec3::Z), weights.z);
    0.982 * between_corners(heights, weights.xy)
}

/// The heights that four corners' slopes reach, each towards one of a cube's twelve edges.
#[shader_item]
fn perlin_face(hashes: UVec4, offset: Vec3) -> Vec4 {
    let ((x, y), choice) = (from_corners(offset.xy), hashes & 15);
    let second = select(select(vec4(offset.z), x, (choice & 13) == 12), y, choice < 4);
    signed_sum(choice, select(y, x, choice < 8), second)
}

#[shader_item]
#[inline(always)]
fn from_corners(offset: Vec2) -> (Vec4, Vec4) {
    (offset.x - vec4(0.0, 1.0, 0.0, 1.0), offset.y - vec4(0.0, 0.0, 1.0, 1.0))
}

#[shader_item]
#[inline(always)]
fn between_corners(corners: Vec4, weights: Vec2) -> f32 {
    let row = mix(corners.xy, corners.zw, weights.y);
    mix(row.x, row.y, weights.x)
}

#[shader_item]
#[inline(always)]
fn signed_sum(signs: UVec4, first: Vec4, second: Vec4) -> Vec4 {
    select(first, -first, (signs & 1) != 0) + select(second, -second, (signs & 2) != 0)
}

/// Rises from 0 to 1, with neither slope nor curvature at its ends.
#[shader_item]
#[inline(always)]
fn fade<V: Float>(t: V) -> V {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// The two least of `nearest` and the squared distance to the point of the cell `shift` away.
#[shader_item]
#[inline(always)]
fn closer<P: Float>(nearest: Vec2, position: P, shift: P, random: P, jitter: f32) -> Vec2 {
    let to_point = shift + (random - 0.5) * jitter + (0.5 - fract(position));
    let squared = length_squared(to_point);
    vec2(min(nearest.x, squared), min(nearest.y, max(nearest.x, squared)))
}
