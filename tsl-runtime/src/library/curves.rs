//! Shaping curves and oscillators.

use std::f32::consts::{PI, TAU};

use crate::prelude::*;

/// A hump: 0 at `x` = 0 and 1 and beyond, and 1 halfway. A greater positive `sharpness` narrows it.
///
/// From Inigo Quilez's "Remapping functions".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!([0.0, 0.25, 0.5, 1.0].map(|x| parabola(x, 1.0)), [0.0, 0.75, 1.0, 0.0]);
/// ```
#[shader_item]
pub fn parabola(x: f32, sharpness: f32) -> f32 {
    pow(max(4.0 * x * (1.0 - x), 0.0), sharpness)
}

/// Rises from 0 to 1 as `x` does, through (0.5, 0.5), where its slope is the positive `contrast`.
///
/// From Inigo Quilez's "Remapping functions".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!([0.25, 0.5, 0.75].map(|x| gain(x, 2.0)), [0.125, 0.5, 0.875]);
/// ```
#[shader_item]
pub fn gain(x: f32, contrast: f32) -> f32 {
    let is_low = x < 0.5;
    let half = 0.5 * pow(max(2.0 * select(1.0 - x, x, is_low), 0.0), contrast);
    select(1.0 - half, half, is_low)
}

/// Rises from 0 to 1 as `x` does: `(x^start / (x^start + (1 - x)^end))^(1 / start)`.
///
/// The positive exponents shape its two ends. This is three.js's curve, and not the hump that
/// Inigo Quilez gives the same name.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // 0.5 / (0.5 + 0.5²)
/// assert!((pcurve(0.5, 1.0, 2.0) - 2.0 / 3.0).abs() < 1e-6);
/// ```
#[shader_item]
pub fn pcurve(x: f32, start: f32, end: f32) -> f32 {
    let x = saturate(x);
    x * pow(pow(x, start) + pow(1.0 - x, end), -1.0 / start)
}

/// A bounce: `sin(a) / a` for `a = π (frequency x - 1)`, which peaks at 1 where `x` is `1 / frequency`.
///
/// From Inigo Quilez's "Remapping functions".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sinc(0.25, 4.0), 1.0);
/// assert!(sinc(0.5, 4.0).abs() < 1e-6);
/// ```
#[shader_item]
pub fn sinc(x: f32, frequency: f32) -> f32 {
    let angle = PI * (frequency * x - 1.0);
    // A GPU's sine has an absolute error, which the quotient would magnify near zero.
    if abs(angle) < 0.25 {
        let square = angle * angle;
        1.0 + square * (square / 120.0 - 1.0 / 6.0)
    } else {
        sin(angle) / angle
    }
}

/// A sine wave between 0 and 1 with a period of 1, starting at 0.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(osc_sine(vec3(0.0, 0.25, 0.5)).abs_diff_eq(vec3(0.0, 0.5, 1.0), 1e-6));
/// ```
#[shader_item]
#[doc(alias = "oscSine")]
pub fn osc_sine<V: Float>(time: V) -> V {
    // A GPU's cosine is only accurate within -π..=π.
    0.5 + 0.5 * cos((fract(time) - 0.5) * TAU)
}

/// 0 for the first half of each period of 1, and 1 for the second.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(osc_square(vec3(0.25, 0.75, 1.25)), vec3(0.0, 1.0, 0.0));
/// ```
#[shader_item]
#[doc(alias = "oscSquare")]
pub fn osc_square<V: Float>(time: V) -> V {
    round(fract(time))
}

/// Goes straight from 0 to 1 and back in each period of 1.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(osc_triangle(vec4(0.0, 0.25, 0.5, 0.75)), vec4(0.0, 0.5, 1.0, 0.5));
/// ```
#[shader_item]
#[doc(alias = "oscTriangle")]
pub fn osc_triangle<V: Float>(time: V) -> V {
    2.0 * abs(time - round(time))
}

/// Goes straight from 0 to 1 in each period of 1, and jumps back.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(osc_sawtooth(vec3(0.25, 0.75, 1.25)), vec3(0.25, 0.75, 0.25));
/// ```
#[shader_item]
#[doc(alias = "oscSawtooth")]
#[inline(always)]
pub fn osc_sawtooth<V: Float>(time: V) -> V {
    fract(time)
}
