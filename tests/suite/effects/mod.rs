//! Chains of passes, and the effects that ship. `examples/scene` holds bloom and FXAA against three.js.

mod chain;
mod filters;
mod focus;
mod outlines;

use tsl_runtime::Result;
use tsl_runtime::effects::*;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Mesh, Object, Renderer, Scene};

use crate::support::gpu;

/// A picture with these premultiplied pixels.
fn picture([width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> Vec4) -> Picture {
    Picture::new(&Texture2d::from_linear(&Image::from_fn(width, height, pixel).unwrap()))
}

fn grey(light: f32) -> Vec4 {
    Vec3::splat(light).extend(1.0)
}

/// To the precision of a few passes through 16-bit floats.
#[track_caller]
fn assert_pixels(image: &Image, expected: impl Fn(u32, u32) -> Vec4) {
    for (x, y) in places(image) {
        let (is, expected) = (image.pixel(x, y), expected(x, y));
        let is_near = is.abs_diff_eq(expected, 2e-3 + 6e-3 * expected.abs().max_element());
        assert!(is_near, "({x}, {y}) is {is}, not {expected}");
    }
}

fn places(image: &Image) -> impl Iterator<Item = (u32, u32)> {
    (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)))
}

/// It sees x and y from -1 to 1, from z = 5.
fn flat_scene() -> Scene {
    Scene::new(Camera::orthographic(2.0, 2.0, 1.0, 11.0).looking(5.0 * Vec3::Z, Vec3::ZERO))
}

/// An unlit square that faces +z, with half this width.
fn square(color: Vec3, centre: Vec3, reach: f32) -> Object {
    Object::new(&Mesh::plane(1).unwrap(), &Material::basic().color(color).build().unwrap())
        .at(Mat4::from_translation(centre) * Mat4::from_scale(Vec3::splat(reach)))
}
