//! A quick look at one material.

use std::sync::LazyLock;

use glam::{Vec3, Vec4, vec3};

use super::{Camera, Light, Mesh, Object, Renderer, Scene};
use crate::material::Material;
use crate::{Gpu, Image, Result};

impl Gpu {
    /// Draws `material` on a sphere of radius 1 in the middle of a black picture, which is linear and
    /// not tone mapped. The camera is on +z, and white light comes from the upper right and, weakly,
    /// from all around.
    ///
    /// The sphere has both uv sets and white vertex colours. A patch's attributes need a
    /// [`Scene`] of your own.
    ///
    /// ```no_run
    /// # use tsl_runtime::prelude::*;
    /// # let gpu = Gpu::headless()?;
    /// let gold = Material::standard().color(vec3(1.0, 0.77, 0.34)).metalness(1.0).roughness(0.3).build()?;
    /// gpu.preview(&gold, 256, 256)?.save("gold.png")?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn preview(&self, material: &Material, width: u32, height: u32) -> Result<Image> {
        Renderer::new(self).render(&studio(material, width, height)?, width, height)
    }

    /// [`preview`](Self::preview) without blocking. It uses what the handles hold at this call.
    #[track_caller]
    pub fn preview_async(
        &self,
        material: &Material,
        width: u32,
        height: u32,
    ) -> impl Future<Output = Result<Image>> + use<> {
        let drawing = studio(material, width, height)
            .map(|scene| Renderer::new(self).render_async(&scene, width, height));
        async move { drawing?.await }
    }
}

fn studio(material: &Material, width: u32, height: u32) -> Result<Scene> {
    static SPHERE: LazyLock<Result<Mesh>> = LazyLock::new(|| {
        let sphere = Mesh::sphere(48)?;
        sphere.with_colors(&vec![Vec4::ONE; sphere.vertex_count()])
    });
    // The shorter side sees 40 degrees.
    let aspect = width.max(1) as f32 / height.max(1) as f32;
    let fov_y = 2.0 * (20_f32.to_radians().tan() / aspect.min(1.0)).atan();
    let mut scene =
        Scene::new(Camera::perspective(fov_y, aspect, 0.1, 100.0).looking(4.0 * Vec3::Z, Vec3::ZERO));
    scene.lights = vec![
        Light::directional(vec3(2.0, 3.0, 4.0), Vec3::ZERO, Vec3::splat(2.5)),
        Light::ambient(Vec3::splat(0.4)),
    ];
    scene.objects.push(Object::new(SPHERE.as_ref().map_err(Clone::clone)?, material));
    Ok(scene)
}
