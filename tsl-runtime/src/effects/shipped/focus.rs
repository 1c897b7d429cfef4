//! Depth of field.
//!
//! A circle is the radius of a point's blur in pixels, negative before the plane of focus. A cell is
//! 2 x 2 pixels, and a tile 8 x 8 cells.

use std::f32::consts::PI;

use super::texel;
use crate::effects::{Effect, Effects};
use crate::prelude::*;

const TILE: i32 = 8;

/// Blurs what is out of focus into discs, as a lens does. It needs depth.
///
/// Their size is a thin lens's, after Potmesil and Chakravarty (1981). They are gathered at half size in two
/// layers, after Jorge Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014):
/// what is near spreads over what is behind it, and a sharp object has no halo.
///
/// ```
/// use tsl_runtime::effects::{DepthOfField, Effects};
///
/// let lens = DepthOfField::default();
/// let effects = Effects::new(&tsl_runtime::Gpu::headless()?).with(&lens);
/// lens.focus.set(3.5);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DepthOfField {
    /// How far before the camera things are sharp. The default is 5.
    pub focus: Uniform<f32>,
    /// The radius in pixels of the disc of a point at infinity, and of one at half the `focus`. The default
    /// is 8.
    pub blur: Uniform<f32>,
    /// The radius that no disc exceeds, up to 64. The default is 16. A pixel near a disc of radius r takes
    /// up to about r² samples.
    pub max_blur: Uniform<f32>,
}

impl Default for DepthOfField {
    fn default() -> Self {
        let [focus, blur, max_blur] = [5.0, 8.0, 16.0].map(Uniform::new);
        Self { focus, blur, max_blur }
    }
}

impl Effect for DepthOfField {
    fn add_to(&self, effects: &mut Effects) {
        effects.bound("the depth of field's `focus`", &self.focus, 0.0..=f32::MAX);
        effects.bound("the depth of field's `blur`", &self.blur, 0.0..=f32::MAX);
        effects.bound("the depth of field's `max_blur`", &self.max_blur, 0.0..=64.0);

        let (color, depth) = (effects.color(), effects.depth());
        let circle = shader!(|pixel: IVec2| {
            let distance = max(depth.distance((pixel as Vec2 + 0.5) / color.size() as Vec2), 1e-6);
            clamp(self.blur * (1.0 - self.focus / distance), -self.max_blur, self.max_blur)
        });
        let mut shrunk = |by: u32, shader: Shader<fn(IVec2) -> Vec4>| {
            let target = effects.target(move |size| (size + by - 1) / by);
            effects.pass_into(&target, &shader!(|_uv: Vec2| shader(frag_coord.xy as IVec2)));
            target
        };

        // A cell stands for its nearest surface alone, so that no colour leaks across an outline.
        let circles = shrunk(
            2,
            shader!(|cell: IVec2| {
                let of = |x: i32, y: i32| circle(2 * cell + ivec2(x, y));
                vec4(min(min(of(0, 0), of(1, 0)), min(of(0, 1), of(1, 1))))
            }),
        );
        let colors = shrunk(
            2,
            shader!(|cell: IVec2| {
                let (mut sum, mut total) = (Vec4::ZERO, 0.0);
                for corner in 0..4 {
                    let pixel = 2 * cell + ivec2(corner & 1, corner >> 1);
                    let weight = 1.0 - in_front(circles.load(cell).x, circle(pixel));
                    sum += texel(&color, pixel) * weight;
                    total += weight;
                }
                sum / total
            }),
        );

        // The least and the greatest circle in a tile, and then in all tiles that can reach it.
        let tiles = shrunk(
            2 * TILE as u32,
            shader!(|tile: IVec2| {
                let mut range = vec2(self.max_blur, -self.max_blur);
                for index in 0..TILE * TILE {
                    let circle = texel(&circles, TILE * tile + ivec2(index % TILE, index / TILE)).x;
                    range = vec2(min(range.x, circle), max(range.y, circle));
                }
                vec4(range, 0.0, 0.0)
            }),
        );
        let ranges = shrunk(
            2 * TILE as u32,
            shader!(|tile: IVec2| {
                let (mut range, most) = (tiles.load(tile).xy, ceil(self.max_blur / (2 * TILE) as f32) as i32);
                for y in -most..=most {
                    for x in -most..=most {
                        let other = texel(&tiles, tile + ivec2(x, y)).xy;
                        if abs(other).max_element() > (2 * TILE * (max(abs(x), abs(y)) - 1)) as f32 {
                            range = vec2(min(range.x, other.x), max(range.y, other.y));
                        }
                    }
                }
                vec4(range, 0.0, 0.0)
            }),
        );

        // A cell's own surface, and what shows through its blurred edge.
        let back = shrunk(
            2,
            shader!(|cell: IVec2| {
                let (own, mut sum, mut total) = (circles.load(cell).x, Vec4::ZERO, 0.0);
                each_within(cell, abs(own), |other: IVec2, pixels: f32| {
                    let weight = cover(own, pixels) * (1.0 - in_front(texel(&circles, other).x, own));
                    sum += texel(&colors, other) * weight;
                    total += weight;
                });
                sum / total
            }),
        );
        // What nearer surfaces spread over it, and how much of it they hide.
        let front = shrunk(
            2,
            shader!(|cell: IVec2| {
                spread(&circles, cell, ranges.load(cell / TILE).xy, |other: IVec2| texel(&colors, other))
            }),
        );
        let hidden = shrunk(
            2,
            shader!(|cell: IVec2| {
                spread(&circles, cell, ranges.load(cell / TILE).xy, |_other: IVec2| Vec4::ONE)
            }),
        );

        effects.pass(&shader!(|_uv: Vec2| {
            let pixel = frag_coord.xy as IVec2;
            let (own, place) = (circle(pixel), 0.5 * frag_coord.xy - 0.5);
            let (mut behind, mut before, mut hiding, mut total) = (Vec4::ZERO, Vec4::ZERO, 0.0, 0.0);
            // Of the four cells around it, those count that are at its depth.
            for corner in 0..4 {
                let cell = floor(place) as IVec2 + ivec2(corner & 1, corner >> 1);
                let nearness = 1.0 - abs(place - cell as Vec2);
                let weight = nearness.x * nearness.y / (1.0 + pow4(texel(&circles, cell).x - own));
                behind += texel(&back, cell) * weight;
                before += texel(&front, cell) * weight;
                hiding += texel(&hidden, cell).x * weight;
                total += weight;
            }
            let surface = mix(color.load(pixel), behind / total, smoothstep(0.5, 1.5, abs(own)));
            before / max(hiding, total) + surface * saturate(1.0 - hiding / total)
        }));
    }
}

shader! {
    /// From 0 to 1, whether the first circle is of a nearer surface than the second.
    fn in_front(circle: f32, other: f32) -> f32 {
        saturate(0.5 * (other - circle - 1.0))
    }

    /// How much of a cell a disc covers, whose centre is so many pixels away.
    fn cover(circle: f32, pixels: f32) -> f32 {
        saturate(0.5 * (max(abs(circle), 1.0) - pixels + 1.0))
    }

    /// Visits the cells that a disc around `cell` covers, with their distance in pixels.
    fn each_within(cell: IVec2, radius: f32, mut visit: impl FnMut(IVec2, f32)) {
        let reach = 0.5 * (radius + 1.0);
        for y in -(reach as i32)..=reach as i32 {
            let width = sqrt(max(pow2(reach) - (y * y) as f32, 0.0)) as i32;
            for x in -width..=width {
                visit(cell + ivec2(x, y), 2.0 * length(ivec2(x, y) as Vec2));
            }
        }
    }

    /// The sum of what the cells in front of `cell` give it, if each shares `value` out over its disc.
    /// Their circles are in `range`.
    fn spread(circles: &Texture2d, cell: IVec2, range: Vec2, value: impl Fn(IVec2) -> Vec4) -> Vec4 {
        let (own, mut sum) = (circles.load(cell).x, Vec4::ZERO);
        if in_front(range.x, own) > 0.0 {
            each_within(cell, max(-range.x, min(range.y, own)), |other: IVec2, pixels: f32| {
                let circle = texel(circles, other).x;
                let cells = max(0.25 * PI * (pow2(circle) + 1.0 / 3.0), 1.0);
                sum += value(other) * (in_front(circle, own) * cover(circle, pixels) / cells);
            });
        }
        sum
    }
}
