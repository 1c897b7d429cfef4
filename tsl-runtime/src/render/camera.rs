//! Where a picture or a shadow map is taken from.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat3, Mat4, Vec3, Vec4};

use super::usage;
use crate::Result;
use crate::material::shading::inputs::Lens;

/// A right-handed camera that looks down its own -z, with depth from 0 to 1.
///
/// Either matrix may mirror, as for a planar reflection: triangles keep their fronts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// From the world to the camera's space.
    pub view: Mat4,
    /// From there to clip space.
    pub projection: Mat4,
}

impl Camera {
    /// From your own matrices.
    pub fn new(view: Mat4, projection: Mat4) -> Self {
        Self { view, projection }
    }

    /// At the origin, seeing `fov_y` radians from bottom to top. `aspect` is width over height, and
    /// `far` may be infinite.
    pub fn perspective(fov_y: f32, aspect: f32, near: f32, far: f32) -> Self {
        let projection = match far {
            f32::INFINITY => directx::perspective_infinite(fov_y, aspect, near),
            _ => directx::perspective(fov_y, aspect, near, far),
        };
        Self { view: Mat4::IDENTITY, projection }
    }

    /// At the origin, seeing a box of this width and height around its axis.
    pub fn orthographic(width: f32, height: f32, near: f32, far: f32) -> Self {
        let (right, top) = (0.5 * width, 0.5 * height);
        Self { view: Mat4::IDENTITY, projection: directx::orthographic(-right, right, -top, top, near, far) }
    }

    /// The same lens at `position`, aimed at `target`. Up is +y, or -z where it looks along y.
    #[must_use]
    pub fn looking(self, position: Vec3, target: Vec3) -> Self {
        let forward = (target - position).normalize();
        let up = if forward.cross(Vec3::Y).length() > 1e-4 { Vec3::Y } else { Vec3::NEG_Z };
        Self { view: look_to_mat4(position, forward, up), ..self }
    }

    fn is_orthographic(&self) -> bool {
        self.projection.row(3).truncate() == Vec3::ZERO
    }

    /// Whether it shows the fronts of triangles clockwise. The direction of depth has no part in that.
    pub(super) fn mirrors(&self) -> bool {
        let row = |index| self.projection.row(index).truncate();
        let forward = if self.is_orthographic() { Vec3::NEG_Z } else { row(3) };
        (row(0).cross(row(1)).dot(forward) > 0.0) != (self.view.determinant() < 0.0)
    }

    pub(super) fn lens(&self) -> Result<Lens> {
        let eye = self.view.inverse() * if self.is_orthographic() { Vec4::Z } else { Vec4::W };
        let to_clip = self.projection * self.view;
        if !(eye.is_finite() && to_clip.is_finite()) {
            return Err(usage(
                "the camera has no direction or no extent: is it at its target, or is `near` equal to `far`?",
            ));
        }
        Ok(Lens { to_clip, to_view: Mat3::from_mat4(self.view), eye })
    }
}
