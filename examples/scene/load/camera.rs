//! Cameras.

use tsl_runtime::glam::camera::rh::proj::directx;
use tsl_runtime::glam::camera::rh::view::look_at_mat4;
use tsl_runtime::prelude::*;
use tsl_runtime::render::Camera;

use super::{Outcome, format, matrix};

pub(super) fn camera(source: &format::Camera, aspect: f32) -> Outcome<Camera> {
    let view = match (source.view_matrix, source.position) {
        (None, None) => return Err("the camera has neither a `viewMatrix` nor a `position`".into()),
        (given, position) => {
            matrix(given, || view(position.unwrap_or_default().into(), source.target.into(), source.up))
        }
    };
    let projection = matrix(source.projection_matrix, || {
        let aspect = source.aspect.unwrap_or(aspect);
        let fov_y = source.fov_y_degrees.unwrap_or(50.0).to_radians();
        directx::perspective(fov_y, aspect, source.near.unwrap_or(0.1), source.far.unwrap_or(2000.0))
    });
    Ok(Camera::new(view, projection))
}

pub(super) fn view(position: Vec3, target: Vec3, up: Option<format::Triple>) -> Mat4 {
    let up = up.map_or(Vec3::Y, Vec3::from);
    let is_along_up = (target - position).normalize().cross(up).length() < 1e-4;
    look_at_mat4(position, target, if is_along_up { Vec3::NEG_Z } else { up })
}
