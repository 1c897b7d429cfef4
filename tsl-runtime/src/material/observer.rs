//! The camera, as shaders see it.

use std::sync::LazyLock;

use super::View;
use crate::prelude::*;

/// How far away the far plane of an endless camera is taken to be. Its square is still finite.
pub(crate) const ENDLESS: f32 = 1e18;

/// A placeholder that each draw overrides.
pub(crate) static CAMERA: LazyLock<Uniform<Observer>> = LazyLock::new(Uniform::default);

/// A camera as a value for shaders. A patch gets it from `at.camera()`, and your own shaders from
/// [`Camera::observer`](crate::render::Camera::observer).
///
/// Its methods hold for any projection: perspective or orthographic, reversed or endless.
///
/// ```
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::render::Camera;
///
/// let camera = Camera::perspective(0.7, 1.0, 0.1, 20.0).looking(4.0 * Vec3::Z, Vec3::ZERO).observer()?;
/// let seen = camera.project(Position::from(Vec3::ZERO));
/// assert!((camera.view_depth(seen.truncate(), seen.z) - 4.0).abs() < 1e-3);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Observer {
    /// From the world to the camera's space.
    pub to_view: Transform<World, View>,
    /// The way back.
    pub to_world: Transform<View, World>,
    /// From the camera's space to clip space.
    pub projection: Mat4,
    /// The way back.
    pub inverse_projection: Mat4,
}

#[shader_item]
impl Observer {
    /// Where it is.
    #[inline(always)]
    pub fn position(self) -> Position<World> {
        self.to_world.origin()
    }

    /// Where it shows a point: its uv in the picture, from (0, 0) at the top left, and the depth buffer's value.
    pub fn project(self, point: Position<World>) -> Vec3 {
        let clip = self.projection * vec4((self.to_view * point).to_vec3(), 1.0);
        clip.xyz / clip.w * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0)
    }

    /// The point that it shows at `uv` with the depth buffer's value `depth`.
    pub fn unproject(self, uv: Vec2, depth: f32) -> Position<World> {
        self.to_world * self.seen_at(uv, depth)
    }

    /// How far along its axis that point is. The far plane of an endless camera is about 1e18 away.
    pub fn view_depth(self, uv: Vec2, depth: f32) -> f32 {
        -self.seen_at(uv, depth).z
    }

    #[inline(always)]
    fn seen_at(self, uv: Vec2, depth: f32) -> Position<View> {
        let point = self.inverse_projection * vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), depth, 1.0);
        Position::<View>::new(point.xyz / max(point.w, 1.0 / ENDLESS))
    }
}

impl Observer {
    /// `view` must lead to a space in which the camera looks down -z.
    pub(crate) fn new(view: Mat4, projection: Mat4) -> Self {
        Self {
            to_view: view.into(),
            to_world: view.inverse().into(),
            projection,
            inverse_projection: projection.inverse(),
        }
    }
}

/// An orthographic one at z = 1, which sees x, y and z from -1 to 1. It is what `eval` gives a patch.
impl Default for Observer {
    fn default() -> Self {
        Self::new(Mat4::from_translation(Vec3::NEG_Z), Mat4::from_scale(vec3(1.0, 1.0, -0.5)))
    }
}
