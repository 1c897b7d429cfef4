//! Patches that stand in for a model's lighting.

use crate::material::{DirectLight, View};
use crate::prelude::*;

/// Cel shading: each light falls in flat tones, with no highlight. It suits any lit model.
///
/// Its id is `toon`, and it exposes `toon.edge` and `toon.shade`.
///
/// ```
/// use tsl_runtime::material::patches::Toon;
/// use tsl_runtime::prelude::*;
///
/// let cartoon = Material::lambert().color(vec3(0.8, 0.25, 0.1)).patch(Toon::default().patch()).build()?;
/// cartoon.uniform("toon.shade")?.set(0.3_f32);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Toon {
    /// Where the dark tone ends, from 0 on the far side of a ball to 1 where it faces the light. The default is 0.7.
    pub edge: Uniform<f32>,
    /// The share of the light that the dark tone has. The default is 0.7.
    pub shade: Uniform<f32>,
    ramp: Option<Texture2d>,
}

impl Default for Toon {
    fn default() -> Self {
        Self { edge: Uniform::new(0.7), shade: Uniform::new(0.7), ramp: None }
    }
}

impl Toon {
    /// One that takes its tones from the red of `ramp`, from the far side on its left to the lit side on its right. It
    /// has no use for `edge` and `shade`. For hard steps, give the texture a nearest sampler.
    pub fn with_ramp(ramp: &Texture2d) -> Self {
        Self { ramp: Some(ramp.clone()), ..Self::default() }
    }

    /// The patch, which replaces the slot `light`.
    pub fn patch(&self) -> Patch {
        let patch = Patch::new("toon").version(1).written_for(1).replace_light(shader!(
            |_: Vec3, at: Surface, light: DirectLight| {
                let facing = 0.5 + 0.5 * at.normal.dot(light.direction);
                let tone = match host!(&self.ramp) {
                    Some(ramp) => ramp.sample_level(vec2(facing, 0.0), 0.0).r,
                    None => {
                        // An edge one pixel wide. A flat face has no slope, and equal edges are undefined.
                        let width = max(0.5 * fwidth(facing), 1e-6);
                        mix(self.shade, 1.0, smoothstep(-width, width, facing - self.edge))
                    }
                };
                light.color * (light.shadow * tone) * brdf_lambert(light.shading.color.rgb)
            }
        ));
        match self.ramp {
            Some(_) => patch,
            None => patch.expose("toon.edge", &self.edge).expose("toon.shade", &self.shade),
        }
    }
}

/// Takes the light from a picture of a lit ball, whatever the scene's lights, and multiplies the base colour by it.
///
/// Its id is `matcap`. On a lit model it follows the normal map too.
///
/// ```
/// use tsl_runtime::material::patches::Matcap;
/// use tsl_runtime::prelude::*;
///
/// let lit_from_above = Texture2d::from_linear(&Image::from_fn(8, 8, |_, y| Vec4::splat(1.0 - y as f32 / 8.0))?);
/// let clay = Material::basic().patch(Matcap::new(&lit_from_above).patch()).build()?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matcap {
    ball: Texture2d,
}

impl Matcap {
    /// From a picture that the ball fills, with its top in the first row, as in a file.
    pub fn new(ball: &Texture2d) -> Self {
        Self { ball: ball.clone() }
    }

    /// The patch, which replaces the slot `output`.
    pub fn patch(&self) -> Patch {
        Patch::new("matcap").version(1).written_for(1).replace_output(shader!(|color: Vec4, at: Surface| {
            // Axes around the way to the camera, so that a ball looks the same in any part of the picture.
            let view = at.camera().to_view * at.view;
            let right = Normal::<View>::new(vec3(view.z, 0.0, -view.x));
            let across = vec2(at.view_normal().dot(right), -at.view_normal().dot(view.cross(right)));
            color.setRGB(color.rgb * self.ball.sample(0.5 + 0.495 * across).rgb)
        }))
    }
}
