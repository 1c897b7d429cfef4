//! Objects that face the camera.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4, vec2};

use super::{Camera, Mesh, Object};
use crate::material::Material;
use crate::material::shading::layout::SpriteLayout;

/// Makes an [`Object`], and each of its instances, face the camera. Their transforms still place and scale them,
/// but neither turn nor mirror them.
///
/// ```
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::render::{Object, Sprite};
///
/// let standing = Sprite::default().anchor(vec2(0.0, -0.5)).fixed_size();
/// let pin = Object::sprite(&Material::basic().build()?, standing).at(Mat4::from_scale(Vec3::splat(0.05)));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Sprite {
    rotation: f32,
    anchor: Vec2,
    has_fixed_size: bool,
}

impl Sprite {
    /// Turns it counter-clockwise about its anchor, by this many radians.
    pub fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The point of the mesh that lies at the object's position. The default is its origin.
    pub fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Gives it, at any distance, the size on screen that it has at a distance of 1.
    pub fn fixed_size(self) -> Self {
        Self { has_fixed_size: true, ..self }
    }

    pub(super) fn is_finite(self) -> bool {
        self.rotation.is_finite() && self.anchor.is_finite()
    }

    pub(super) fn layout(self, camera: &Camera) -> SpriteLayout {
        let divisor = (camera.projection * camera.view).row(3);
        let depth = Some(divisor / divisor.truncate().length()).filter(|depth| depth.is_finite());
        SpriteLayout {
            facing: camera.facing(),
            rotation: Vec2::from_angle(self.rotation),
            anchor: self.anchor,
            growth: depth.filter(|_| self.has_fixed_size).unwrap_or(Vec4::W),
        }
    }
}

impl Object {
    /// A square from -0.5 to 0.5 that faces the camera, with an upright picture. It casts no shadow.
    pub fn sprite(material: &Material, sprite: Sprite) -> Self {
        static SQUARE: LazyLock<Mesh> = LazyLock::new(|| {
            let uvs = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
            let corners = uvs.map(|uv| Vec3::from((vec2(uv.x - 0.5, 0.5 - uv.y), 0.0)));
            let square = Mesh::builder(&corners).indices(&[0, 2, 1, 1, 2, 3]).uvs(&uvs).uvs1(&uvs).build();
            square.and_then(|square| square.with_tangents_from_uvs()).expect("a square is a valid mesh")
        });
        Self { sprite: Some(sprite), casts_shadow: false, ..Self::new(&SQUARE, material) }
    }
}
