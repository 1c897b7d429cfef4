//! Chains of full-screen passes, and bloom, FXAA, blur, depth of field and outlines written on them.
//!
//! ```
//! use tsl_runtime::effects::{Bloom, EffectChain, Fxaa};
//! use tsl_runtime::prelude::*;
//! use tsl_runtime::render::{Camera, Mesh, Object, Renderer, Scene};
//!
//! let lamp = Material::basic().color(vec3(8.0, 2.0, 0.5)).build()?;
//! let mut scene = Scene::new(Camera::perspective(0.7, 1.0, 0.1, 20.0).looking(9.0 * Vec3::Z, Vec3::ZERO));
//! scene.objects.push(Object::new(&Mesh::sphere(16)?, &lamp));
//!
//! let gpu = Gpu::headless()?;
//! let mut effects = EffectChain::new(&gpu).with(&Bloom::default()).with(&Fxaa::default());
//! let image = effects.render(&mut Renderer::new(&gpu), &scene, 64, 64)?;
//! assert!(image.pixel(32, 18).x > 0.05, "it glows beside the lamp");
//! # Ok::<(), tsl_runtime::Error>(())
//! ```
//!
//! An [`Effect`] adds passes to an [`EffectChain`]. Those here use nothing that yours cannot.

mod chain;
mod shipped;

pub use chain::{Effect, EffectChain, Picture, SceneDepth};
pub use shipped::{Bloom, DepthOfField, Fxaa, GaussianBlur, MaskOutline, Outline};
