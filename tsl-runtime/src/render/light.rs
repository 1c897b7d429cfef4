//! Lights and their shadows.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

use glam::{Vec3, vec2};

use super::{Camera, usage};
use crate::material::shading::inputs::{Lamp, MAX_LIGHTS, ShadowLens};
use crate::material::shading::{Bias, LightShape};
use crate::{Error, ErrorKind, Result};

/// A light, in three.js's units. Its colour is linear, and includes its intensity.
///
/// Changing its numbers rebuilds nothing. Each list of kinds of lights has pipelines of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Light {
    kind: Kind,
    color: Vec3,
    position: Vec3,
    target: Vec3,
    /// The range and the decay.
    falloff: Option<(f32, f32)>,
    /// The half angle and the penumbra.
    cone: Option<(f32, f32)>,
    shadow: Option<Shadow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Ambient,
    Directional,
    Point,
    Spot,
}

/// How a directional or spot light casts shadows: by a depth map of the casters' back faces, filtered
/// with five samples. Change the fields that you need, as in `Shadow::default().size(2048)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Shadow {
    size: u32,
    width: f32,
    near: f32,
    far: f32,
    bias: f32,
    normal_bias: Option<f32>,
    radius: f32,
    intensity: f32,
    camera: Option<Camera>,
}

/// A light other than an ambient one, as draws need it.
#[derive(Clone)]
pub(super) struct Direct {
    pub shape: LightShape,
    pub lamp: Lamp,
    pub shadow: Option<(Viewpoint, ShadowLens)>,
}

/// All that a shadow map depends on, apart from the objects.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Viewpoint {
    pub camera: Camera,
    pub size: u32,
}

impl Light {
    /// The same irradiance from all sides.
    pub fn ambient(color: Vec3) -> Self {
        let (position, target) = (Vec3::Y, Vec3::ZERO);
        Self { kind: Kind::Ambient, color, position, target, falloff: None, cone: None, shadow: None }
    }

    /// Parallel light from `position` towards `target`, in lux. Only its shadow starts at `position`.
    pub fn directional(position: Vec3, target: Vec3, color: Vec3) -> Self {
        Self { kind: Kind::Directional, position, target, ..Self::ambient(color) }
    }

    /// Light from a point in all directions, in candela.
    pub fn point(position: Vec3, color: Vec3) -> Self {
        Self { kind: Kind::Point, position, ..Self::ambient(color) }
    }

    /// Light from a point in a [`cone`](Self::cone) around `target`, in candela.
    pub fn spot(position: Vec3, target: Vec3, color: Vec3) -> Self {
        Self { kind: Kind::Spot, position, target, ..Self::ambient(color) }
    }

    /// A point or spot light falls with its distance to the power `decay`, and fades out at `range`
    /// unless that is 0. The defaults are no range and a decay of 2.
    pub fn falloff(self, range: f32, decay: f32) -> Self {
        Self { falloff: Some((range, decay)), ..self }
    }

    /// A spot light ends `angle` radians from its axis, and fades over the share `penumbra` of that.
    /// The defaults are 60 degrees and 0.
    pub fn cone(self, angle: f32, penumbra: f32) -> Self {
        Self { cone: Some((angle, penumbra)), ..self }
    }

    /// Makes a directional or spot light cast shadows.
    pub fn shadow(self, shadow: Shadow) -> Self {
        Self { shadow: Some(shadow), ..self }
    }

    pub(super) fn is_ambient(&self) -> bool {
        self.kind == Kind::Ambient
    }

    pub(super) fn ambient_part(&self) -> Vec3 {
        if self.is_ambient() { self.color } else { Vec3::ZERO }
    }

    pub(super) fn direct_part(&self) -> Result<Option<Direct>> {
        let (is_near, has_cone) = (matches!(self.kind, Kind::Point | Kind::Spot), self.kind == Kind::Spot);
        let is_aimed = has_cone || self.kind == Kind::Directional;
        let backward = (self.position - self.target).try_normalize();
        let ((range, decay), (angle, penumbra)) =
            (self.falloff.unwrap_or((0.0, 2.0)), self.cone.unwrap_or((FRAC_PI_3, 0.0)));
        let problems = [
            (!(self.color.is_finite() && self.position.is_finite()), "its colour or position is not finite"),
            (is_aimed && backward.is_none(), "it is at its target, so it has no direction"),
            (self.falloff.is_some() && !is_near, "only point and spot lights have a falloff"),
            (self.cone.is_some() && !has_cone, "only spot lights have a cone"),
            (self.shadow.is_some() && !is_aimed, "only directional and spot lights cast shadows"),
            (
                !(0.0..=FRAC_PI_2 + 1e-3).contains(&angle),
                "its angle must be from 0 to a quarter turn, in radians",
            ),
            (!(0.0..=1.0).contains(&penumbra), "its penumbra must be from 0 to 1"),
            (range.is_nan() || !decay.is_finite(), "its falloff is not a number"),
            (self.shadow.is_some_and(|shadow| !shadow.is_finite()), "a setting of its shadow is not finite"),
        ];
        if let Some((_, problem)) = problems.into_iter().find(|(applies, _)| *applies) {
            return Err(usage(problem));
        }

        // Without a penumbra the edges of the fade would be equal, and their quotient undefined.
        let cone = vec2(angle.cos(), (angle * (1.0 - penumbra)).cos().max(angle.cos() + 1e-6));
        let Self { color, position, .. } = *self;
        let bias = |shadow: Shadow| if shadow.normal_bias.is_some() { Bias::Given } else { Bias::Automatic };
        Ok((self.kind != Kind::Ambient).then(|| Direct {
            shape: LightShape { is_near, has_cone, shadow: self.shadow.map(bias) },
            lamp: Lamp { color, range, position, decay, backward: backward.unwrap_or_default(), cone },
            shadow: self.shadow.map(|shadow| shadow.seen_from(self, angle)),
        }))
    }
}

pub(super) fn direct_lights(lights: &[Light]) -> Result<Vec<Direct>> {
    let direct = |(index, light): (usize, &Light)| {
        light.direct_part().map_err(|error| error.about(format_args!("light {index}"))).transpose()
    };
    let lights: Vec<_> = lights.iter().enumerate().filter_map(direct).collect::<Result<_>>()?;
    if lights.len() > MAX_LIGHTS {
        let message = format!(
            "the scene has {} lights that are not ambient, and the limit is {MAX_LIGHTS}",
            lights.len()
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(lights)
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $ty:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: $ty) -> Self {
            Self { $name, ..self }
        }
    )*};
}

impl Shadow {
    setters! {
        /// The side of the depth map in texels. The default is 1024.
        size: u32;
        /// The side of the square that a directional light's map covers. The default is 10.
        width: f32;
        /// The distance from the light at which casters start. The default is 0.5.
        near: f32;
        /// The distance from the light at which shadows end. The default is 50.
        far: f32;
        /// Added to a receiver's depth, which is from 0 at the near end to 1. The default is 0.
        bias: f32;
        /// The radius of the filter in texels. The default is 1.
        radius: f32;
        /// How much of the light a shadow takes away. The default is 1.
        intensity: f32;
    }

    /// Moves each receiver exactly this far along its normal, as three.js does.
    ///
    /// Without this call it moves by 0.02, and each sample of the filter by as much more as the map's
    /// texels and the slope need to keep a surface from shadowing itself.
    pub fn normal_bias(self, normal_bias: f32) -> Self {
        Self { normal_bias: Some(normal_bias), ..self }
    }

    /// Takes the map with this camera, in place of one made from the light, `width`, `near` and `far`.
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    fn is_finite(&self) -> bool {
        [self.bias, self.normal_bias.unwrap_or(0.0), self.radius, self.intensity]
            .into_iter()
            .all(f32::is_finite)
    }

    fn seen_from(self, light: &Light, angle: f32) -> (Viewpoint, ShadowLens) {
        /// A flat map cannot see half of all directions.
        const WIDEST: f32 = 3.0;

        let Self { size, width, near, far, bias, normal_bias, radius, intensity, .. } = self;
        let camera = self.camera.unwrap_or_else(|| {
            let lens = match light.kind {
                Kind::Spot => Camera::perspective((2.0 * angle).clamp(1e-3, WIDEST), 1.0, near, far),
                _ => Camera::orthographic(width, width, near, far),
            };
            lens.looking(light.position, light.target)
        });
        let camera = camera.unreversed();
        let to_clip = camera.projection * camera.view;
        let lens = ShadowLens {
            to_clip,
            to_world: to_clip.as_dmat4().inverse().as_mat4(),
            bias,
            normal_bias: normal_bias.unwrap_or(0.02),
            texel: 2.0 / size as f32,
            radius,
            intensity,
        };
        (Viewpoint { camera, size }, lens)
    }
}

impl Default for Shadow {
    fn default() -> Self {
        Self {
            size: 1024,
            width: 10.0,
            near: 0.5,
            far: 50.0,
            bias: 0.0,
            normal_bias: None,
            radius: 1.0,
            intensity: 1.0,
            camera: None,
        }
    }
}
