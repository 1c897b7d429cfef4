//! Draws an exhibit into the picture.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::controls::Controls;
use super::frame::{FORMAT, Frame, cleared};
use super::orbit::Orbit;
use super::showroom::{Prop, Showroom};
use crate::prelude::*;
use crate::render::{Camera, Renderer, Scene};
use crate::{Result, wgpu};

pub(super) type PictureShader = Shader<fn(Vec2) -> Vec4>;

/// What a viewer shows. Each of these converts into one, and but for a closure so does a reference to it.
///
/// | Type | Is shown |
/// |---|---|
/// | `Shader<fn(Vec2) -> Vec4>` | On the whole picture, as by [`Gpu::render`], or unlit on a mesh |
/// | [`Material`] | On a mesh, in a showroom |
/// | [`Scene`] | From its camera, widened or narrowed to fit the picture |
/// | `FnMut(Frame) -> Result<()>` | As it records each [`Frame`] |
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::viewer::{self, Exhibit};
/// # let is_lit = true;
/// let (flat, lit) = (shader!(|uv: Vec2| vec4(uv, 0.0, 1.0)), Material::standard().build()?);
/// viewer::show(if is_lit { Exhibit::from(lit) } else { Exhibit::from(flat) })?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct Exhibit<'a>(ExhibitKind<'a>);

enum ExhibitKind<'a> {
    Picture(PictureShader),
    Material(Material),
    Scene(Box<Scene>),
    Frames(RecordFrame<'a>),
}

type RecordFrame<'a> = Box<dyn FnMut(Frame<'_>) -> Result<()> + 'a>;

macro_rules! exhibits {
    ($($variant:ident $ty:ty;)*) => {$(
        impl From<$ty> for Exhibit<'_> {
            fn from(exhibit: $ty) -> Self {
                Self(ExhibitKind::$variant(exhibit.into()))
            }
        }

        impl From<&$ty> for Exhibit<'_> {
            fn from(exhibit: &$ty) -> Self {
                exhibit.clone().into()
            }
        }
    )*};
}

exhibits! {
    Picture Shader<fn(Vec2) -> Vec4>;
    Material Material;
    Scene Scene;
}

impl<'a, F: FnMut(Frame<'_>) -> Result<()> + 'a> From<F> for Exhibit<'a> {
    fn from(record: F) -> Self {
        Self(ExhibitKind::Frames(Box::new(record)))
    }
}

/// How the user looks at an exhibit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Outlook {
    pub orbit: Orbit,
    /// Without one a shader is flat, and a material is on a sphere.
    pub prop: Option<Prop>,
}

pub(super) struct Easel<'a> {
    pub controls: Arc<Controls>,
    /// The last frame that had no error.
    pub picture: Texture2d,
    gpu: Gpu,
    kind: ExhibitKind<'a>,
    renderer: Renderer,
    showroom: Showroom,
    /// Puts the shader on a mesh.
    skin: Option<Material>,
    /// Whether the picture has what a shader returned, and not premultiplied alpha.
    is_straight: bool,
}

impl<'a> Easel<'a> {
    pub fn new(gpu: &Gpu, Exhibit(kind): Exhibit<'a>) -> Result<Self> {
        Ok(Self {
            controls: Arc::default(),
            picture: Texture2d::blank(gpu, [1, 1], FORMAT)?,
            gpu: gpu.clone(),
            showroom: if let ExhibitKind::Material(_) = kind {
                Showroom::lit(gpu)?
            } else {
                Showroom::dark()
            },
            kind,
            renderer: Renderer::new(gpu).antialiased(),
            skin: None,
            is_straight: false,
        })
    }

    pub fn shader(&self) -> Option<&PictureShader> {
        if let ExhibitKind::Picture(shader) = &self.kind { Some(shader) } else { None }
    }

    pub fn is_material(&self) -> bool {
        matches!(self.kind, ExhibitKind::Material(_))
    }

    pub fn is_straight(&self) -> bool {
        self.is_straight
    }

    pub fn is_animated(&self) -> bool {
        matches!(self.kind, ExhibitKind::Frames(_)) || self.controls.board().follows_the_clock()
    }

    /// Draws the exhibit, or `instead` on the whole picture.
    pub fn draw(
        &mut self,
        size: [u32; 2],
        seconds: f32,
        outlook: &mut Outlook,
        instead: Option<&PictureShader>,
    ) -> Result<()> {
        let target = &match self.picture.extent() == size {
            true => self.picture.clone(),
            false => Texture2d::blank(&self.gpu, size, FORMAT).map_err(|error| error.about("the picture"))?,
        };
        // A closure has the time, and may mean something else by that name.
        let clock = (!matches!(self.kind, ExhibitKind::Frames(_))).then_some(seconds);
        let (gpu, orbit, prop) = (&self.gpu.clone(), Cell::new(outlook.orbit), outlook.prop);
        self.controls.clone().watch(clock, || {
            gpu.submit(|encoder| {
                self.record(Frame { gpu, encoder, target, seconds, orbit: Some(&orbit) }, prop, instead)
            })
        })?;
        self.picture.point_at(target);
        self.is_straight = self.shader().is_some() && prop.is_none();
        outlook.orbit = orbit.get();
        Ok(())
    }

    /// The picture, with straight alpha. That of a closure is as it was drawn.
    pub fn read(&self) -> Result<Image> {
        let image = self.picture.read(&self.gpu)?;
        Ok(if let ExhibitKind::Scene(_) = self.kind { image.unpremultiplied() } else { image })
    }

    fn record(
        &mut self,
        frame: Frame<'_>,
        prop: Option<Prop>,
        instead: Option<&PictureShader>,
    ) -> Result<()> {
        let view = frame.target.view(frame.gpu)?;
        let material = match &mut self.kind {
            ExhibitKind::Frames(record) => return record(frame),
            ExhibitKind::Scene(scene) => {
                let home = scene.camera;
                scene.camera = frame.orbit(fitted(home, frame.aspect()), pivot(scene));
                let drawn = self.renderer.render_into(frame.encoder, &view, scene);
                scene.camera = home;
                return drawn;
            }
            ExhibitKind::Picture(shader) if prop.is_none() => {
                // `fill` leaves what the shader discards.
                let color_attachments = &[Some(cleared(&view, wgpu::Color::TRANSPARENT))];
                frame.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments,
                    ..Default::default()
                });
                return frame.gpu.fill(frame.encoder, frame.target, instead.unwrap_or(shader));
            }
            ExhibitKind::Picture(shader) => match &mut self.skin {
                Some(skin) => skin,
                none => none.insert(skin(shader)?),
            },
            ExhibitKind::Material(material) => material,
        };
        self.showroom.arrange(prop.unwrap_or(Prop::Sphere), material)?;
        self.showroom.scene.camera = frame.orbit(Showroom::camera(frame.aspect()), Vec3::ZERO);
        self.renderer.render_into(frame.encoder, &view, &self.showroom.scene)
    }
}

fn skin(picture: &PictureShader) -> Result<Material> {
    let patch = Patch::new("picture").replace_color(shader!(|_: Vec4, at: Surface| picture(at.uv)));
    Material::basic().double_sided(true).patch(patch).build()
}

/// With the same height of view, and square pixels.
fn fitted(camera: Camera, aspect: f32) -> Camera {
    let [across, up] = [0, 1].map(|row| camera.projection.row(row).truncate().truncate().length());
    Camera::new(camera.view, Mat4::from_scale(vec3(up / across / aspect, 1.0, 1.0)) * camera.projection)
}

/// The point on the camera's axis that is as far away as the median object.
fn pivot(scene: &Scene) -> Vec3 {
    let view = scene.camera.view;
    let mut depths = Vec::from_iter(scene.objects.iter().map(|object| (view * object.transform.w_axis).z));
    depths.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let depth = depths.get(depths.len().saturating_sub(1) / 2).copied().filter(|depth| depth.abs() > 1e-3);
    view.inverse().transform_point3(depth.unwrap_or(-1.0) * Vec3::Z)
}

impl fmt::Debug for Exhibit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exhibit").finish_non_exhaustive()
    }
}
