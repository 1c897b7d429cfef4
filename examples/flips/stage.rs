//! What there is to draw: blocks on a floor, a mirror, a camera, a sun and some pictures.

use tsl_runtime::Result;
use tsl_runtime::glam::camera::rh::proj::directx::{orthographic, perspective};
use tsl_runtime::glam::camera::rh::view::look_at_mat4;
use tsl_runtime::prelude::*;

shader! {
    pub struct Corner { pub position: Vec3, pub normal: Vec3, pub color: Vec3, pub uv2: Vec2 }

    /// A rectangle, whose front is where `right` turns counter-clockwise to `up`.
    pub struct Face { pub origin: Vec3, pub right: Vec3, pub up: Vec3, pub color: Vec3 }

    impl Face {
        pub fn at(&self, uv: Vec2) -> Vec3 { self.origin + self.right * uv.x + self.up * uv.y }
    }
}

/// The two triangles of a unit square.
pub const SQUARE: [Vec2; 6] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];
/// The direction to the sun.
pub const SUN: Vec3 = vec3(-2.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0);
/// It stands in the plane z = 0, at the back of the floor.
pub const MIRROR: Face = Face {
    origin: vec3(-2.5, 0.0, 0.0),
    right: vec3(5.0, 0.0, 0.0),
    up: vec3(0.0, 2.4, 0.0),
    color: vec3(0.65, 0.78, 0.8),
};

/// The floor, then the faces of three blocks.
pub fn faces() -> Vec<Face> {
    let block = |origin: Vec3, size: Vec3, color| {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * size);
        let sides = [(z, x, y), (Vec3::ZERO, y, x), (x, y, z), (Vec3::ZERO, z, y), (y, z, x)];
        sides.map(|(shift, right, up)| Face { origin: origin + shift, right, up, color })
    };
    let floor =
        Face { origin: Vec3::X * -3.0, right: Vec3::Z * 4.0, up: Vec3::X * 6.0, color: Vec3::splat(0.7) };
    let blocks = [
        block(vec3(-1.7, 0.0, 1.0), vec3(0.7, 1.5, 0.7), vec3(0.85, 0.15, 0.1)),
        block(vec3(-0.6, 0.0, 2.6), vec3(0.6, 0.6, 0.6), vec3(0.95, 0.65, 0.1)),
        block(vec3(0.7, 0.0, 1.6), vec3(1.1, 0.8, 0.7), vec3(0.1, 0.35, 0.8)),
    ];
    [floor].into_iter().chain(blocks.into_iter().flatten()).collect()
}

/// The faces as triangles. In the second uv set the floor has the top half, and each other face a cell below.
pub fn mesh() -> Vec<Corner> {
    let corners = |(index, face): (usize, Face)| {
        let (start, size) = match index.checked_sub(1) {
            None => (Vec2::ZERO, vec2(1.0, 0.5)),
            Some(cell) => (vec2((cell % 5) as f32 / 5.0, (cell / 5 + 3) as f32 / 6.0), vec2(0.2, 1.0 / 6.0)),
        };
        SQUARE.map(|uv| Corner {
            position: face.origin + face.right * uv.x + face.up * uv.y,
            normal: face.right.cross(face.up).normalize(),
            color: face.color,
            uv2: start + size * uv,
        })
    };
    faces().into_iter().enumerate().flat_map(corners).collect()
}

/// From the world to the camera's clip space.
pub fn camera(aspect: f32, seconds: f32) -> Mat4 {
    let eye = vec3(3.5 * (0.5 * seconds).cos(), 3.2, 8.5);
    perspective(0.62, aspect, 1.0, 30.0) * look_at_mat4(eye, vec3(0.0, 0.5, 1.5), Vec3::Y)
}

/// From the world to the sun's clip space.
pub fn sun_camera() -> Mat4 {
    let centre = vec3(0.0, 0.0, 2.0);
    orthographic(-3.6, 3.6, -3.6, 3.6, -3.0, 3.0) * look_at_mat4(centre, centre - SUN, Vec3::Y)
}

/// A dusk whose first row is the lowest, as in a picture that OpenGL drew.
pub fn sky() -> Result<Image> {
    Image::from_fn(1, 64, |_, row| {
        vec4(0.9, 0.5, 0.3, 1.0).lerp(vec4(0.05, 0.15, 0.5, 1.0), row as f32 / 63.0)
    })
}

/// A sunrise in three pictures, whose first row is the highest, as in a file.
pub fn sunrise() -> Result<Vec<Image>> {
    let picture = |hour: f32| {
        Image::from_fn(128, 128, |x, y| match uvec2(x, y).as_vec2() {
            p if p.y > 96.0 + 6.0 * (p.x / 16.0).sin() => vec4(0.05, 0.3, 0.08, 1.0),
            p if p.distance(vec2(28.0 + 32.0 * hour, 84.0 - 28.0 * hour)) < 18.0 => vec4(1.0, 0.8, 0.1, 1.0),
            _ => vec4(0.1, 0.2 + 0.15 * hour, 0.4 + 0.25 * hour, 1.0),
        })
    };
    [0.0, 1.0, 2.0].map(picture).into_iter().collect()
}
