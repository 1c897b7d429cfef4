//! Draws [materials](crate::material) on meshes, with lights and shadows.
//!
//! A [`Scene`] is plain data: a camera, a list of lights and a list of objects. A [`Renderer`] draws
//! it into an image, into a texture, or into the app's own passes.
//!
//! ```
//! use tsl_runtime::prelude::*;
//! use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene};
//!
//! let red = Material::standard().color(vec3(0.8, 0.1, 0.1)).roughness(0.4).build()?;
//! let mut scene = Scene::new(Camera::perspective(0.7, 1.0, 0.1, 20.0).looking(4.0 * Vec3::Z, Vec3::ZERO));
//! scene.lights.push(Light::directional(vec3(2.0, 3.0, 4.0), Vec3::ZERO, Vec3::splat(2.5)));
//! scene.objects.push(Object::new(&Mesh::sphere(32)?, &red));
//!
//! let image = Renderer::new(&Gpu::headless()?).render(&scene, 64, 64)?;
//! assert!(image.pixel(32, 32).x > 0.3);
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

mod camera;
mod instances;
mod light;
mod mesh;
mod order;
mod pass;
mod preview;
mod renderer;
mod scene;
mod shapes;
mod target;
mod triangles;
pub mod verify;

pub use crate::material::shading::ToneMapping;
pub use crate::material::shading::inputs::Instance;
pub use camera::Camera;
pub use instances::Instances;
pub use light::{Light, Shadow};
pub use mesh::{Mesh, MeshBuilder};
pub use renderer::Renderer;
pub use scene::{Object, Scene};

use crate::{Error, ErrorKind};

fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, message)
}
