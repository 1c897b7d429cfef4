//! What an object is made of, and how it reaches the target.

mod blending;
mod facing;
mod poses;
mod shapes;
mod tangents;

use super::*;

fn flat(color: Vec3) -> MaterialBuilder {
    Material::basic().color(color)
}

fn shifted(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(x, y, z))
}

/// The least and the greatest pixel that is not black, and how many are not.
fn covered(image: &Image) -> (UVec2, UVec2, usize) {
    let place = |index: usize| uvec2(index as u32 % image.width(), index as u32 / image.width());
    let lit = image.pixels().enumerate().filter(|(_, pixel)| pixel.truncate() != Vec3::ZERO);
    lit.fold((UVec2::MAX, UVec2::ZERO, 0), |(least, most, count), (index, _)| {
        (least.min(place(index)), most.max(place(index)), count + 1)
    })
}
