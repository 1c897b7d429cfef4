//! The orbit camera, as a change to the exhibit's own camera. That one may move, or be edited.

use std::f32::consts::{FRAC_PI_2, PI};

use serde::{Deserialize, Serialize};

use crate::glam::{Mat4, Quat, Vec2, Vec3};
use crate::render::Camera;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Orbit {
    yaw: f32,
    pitch: f32,
    /// The logarithm of the magnification.
    zoom: f32,
    /// How far the pivot has moved, in the world.
    shift: [f32; 3],
    /// A drag that has yet to become part of `shift`, which takes the camera.
    pan: [f32; 2],
}

/// Drags are in heights of the picture, with y down.
impl Orbit {
    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= PI * drag.x;
        self.pitch += PI * drag.y;
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.pan = (Vec2::from(self.pan) + drag).into();
    }

    pub fn zoom(&mut self, by: f32) {
        self.zoom = (self.zoom + by).clamp(-3.0, 4.0);
    }

    pub fn apply(&mut self, camera: Camera, pivot: Vec3) -> Camera {
        if *self == Self::default() {
            return camera;
        }
        let (mut pose, mut projection) = (camera.view.inverse(), camera.projection);
        let arm = pose.w_axis.truncate() - pivot;
        let back = arm.normalize_or(Vec3::Z);
        // It stops short of the poles, unless it started at one.
        let (elevation, most) = (back.y.clamp(-1.0, 1.0).asin(), FRAC_PI_2 - 0.02);
        self.pitch = self.pitch.clamp((-most - elevation).min(0.0), (most - elevation).max(0.0));
        let left = back.cross(Vec3::Y).try_normalize().unwrap_or(-pose.x_axis.truncate().normalize());
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_axis_angle(left, self.pitch);

        let is_parallel = projection.row(3).truncate() == Vec3::ZERO;
        let (magnified, closer) =
            if is_parallel { (self.zoom.exp(), 1.0) } else { (1.0, (-self.zoom).exp()) };
        projection = Mat4::from_scale(Vec3::new(magnified, magnified, 1.0)) * projection;
        pose.w_axis = (closer * arm).extend(1.0);
        pose = Mat4::from_quat(turn) * pose;

        // What is as far away as the pivot follows the mouse.
        let height = 2.0 * if is_parallel { 1.0 } else { closer * arm.length() } / projection.y_axis.y;
        let [right, down] = std::mem::take(&mut self.pan);
        let shift = Vec3::from(self.shift) + pose.transform_vector3(Vec3::new(-right, down, 0.0)) * height;
        self.shift = shift.into();
        Camera::new((Mat4::from_translation(pivot + shift) * pose).inverse(), projection)
    }
}

// Not in the suite, since only a mouse makes an orbit.
#[test]
fn it_turns_zooms_and_pans_about_the_pivot() {
    let pivot = Vec3::new(1.0, 2.0, 3.0);
    let home = Camera::perspective(FRAC_PI_2, 1.0, 0.1, 100.0).looking(pivot + 4.0 * Vec3::Z, pivot);
    let check = |change: &dyn Fn(&mut Orbit), eye: Vec3, target: Vec3| {
        let mut orbit = Orbit::default();
        change(&mut orbit);
        let expected = home.looking(pivot + eye, pivot + target).view;
        assert!(orbit.apply(home, pivot).view.abs_diff_eq(expected, 1e-4), "{orbit:?}");
    };
    check(&|orbit| orbit.turn(Vec2::new(0.5, 0.0)), -4.0 * Vec3::X, Vec3::ZERO);
    check(&|orbit| orbit.turn(Vec2::new(0.0, 0.25)), Vec3::new(0.0, 1.0, 1.0) * 8_f32.sqrt(), Vec3::ZERO);
    check(
        &|orbit| orbit.turn(Vec2::new(0.0, 9.0)),
        Vec3::new(0.0, 0.02_f32.cos(), 0.02_f32.sin()) * 4.0,
        Vec3::ZERO,
    );
    check(&|orbit| orbit.zoom(2_f32.ln()), 2.0 * Vec3::Z, Vec3::ZERO);
    check(&|orbit| orbit.pan(Vec2::new(0.5, 0.25)), Vec3::new(-4.0, 2.0, 4.0), Vec3::new(-4.0, 2.0, 0.0));
}
