//! Lights and their shadows.

use std::f32::consts::FRAC_PI_3;

use tsl_runtime::glam::camera::rh::proj::directx;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Shadow};

use super::camera::view;
use super::format::{self, LightKind};
use super::{Outcome, matrix};

pub(super) fn light(source: &format::Light) -> Outcome<Light> {
    let color = source.color.map_or(Vec3::ONE, Vec3::from) * source.intensity.unwrap_or(1.0);
    let (position, target) =
        (source.position.map(Vec3::from).ok_or("it has no `position`"), source.target.into());
    let (decay, angle) = (source.decay.unwrap_or(2.0), source.angle.unwrap_or(FRAC_PI_3));
    let light = match source.kind {
        LightKind::Ambient => Light::ambient(color),
        LightKind::Hemisphere => {
            let ground = source.ground_color.map_or(Vec3::ONE, Vec3::from) * source.intensity.unwrap_or(1.0);
            Light::hemisphere(position.unwrap_or(Vec3::Y), color, ground)
        }
        LightKind::Directional => Light::directional(position?, target, color),
        LightKind::Point => Light::point(position?, color).falloff(source.distance, decay),
        LightKind::Spot => {
            Light::spot(position?, target, color).falloff(source.distance, decay).cone(angle, source.penumbra)
        }
    };
    let Some(shadow @ format::Shadow { filter: format::ShadowFilter::Pcf, .. }) = &source.shadow else {
        return Ok(light);
    };

    let (position, near, far) = (position?, shadow.near.unwrap_or(0.5), shadow.far.unwrap_or(500.0));
    let far = if source.distance > 0.0 { source.distance } else { far };
    let settings = Shadow::default()
        .size(shadow.map_size.unwrap_or(512))
        .radius(shadow.radius.unwrap_or(1.0))
        .bias(shadow.bias)
        .normal_bias(shadow.normal_bias)
        .intensity(shadow.intensity.unwrap_or(1.0));
    if source.kind == LightKind::Point {
        // A texel of a face spans two of the file's units of radius.
        return Ok(light.shadow(settings.near(near).far(far).radius(0.5 * shadow.radius.unwrap_or(1.0))));
    }
    let projection = matrix(shadow.projection_matrix, || match source.kind {
        LightKind::Spot => directx::perspective(2.0 * angle, 1.0, near, far),
        _ => {
            let ([left, bottom], [right, top]) = (
                [shadow.left, shadow.bottom].map(|edge| edge.unwrap_or(-5.0)),
                [shadow.right, shadow.top].map(|edge| edge.unwrap_or(5.0)),
            );
            directx::orthographic(left, right, bottom, top, near, far)
        }
    });
    let view = matrix(shadow.view_matrix, || view(position, target, shadow.up));
    Ok(light.shadow(settings.camera(Camera::new(view, projection))))
}
