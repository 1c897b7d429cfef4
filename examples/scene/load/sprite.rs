//! Sprites.

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Mesh, Object, Sprite};

use super::{Outcome, format};

pub(super) fn sprite(material: MaterialBuilder, source: &format::Sprite, transform: Mat4) -> Outcome<Object> {
    // The format has v = 0 at the bottom, so this is not the library's own square.
    let uvs = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
    let square =
        Mesh::builder(&uvs.map(|uv| uv.extend(0.0))).indices(&[0, 1, 2, 2, 1, 3]).uvs(&uvs).build()?;
    let sprite = Sprite::default().rotation(source.rotation).anchor(source.center.unwrap_or([0.5; 2]).into());

    let mut object = Object::new(&square.with_colors(&[Vec4::ONE; 4])?, &material.build()?).at(transform);
    object.sprite = Some(if source.size_attenuation == Some(false) { sprite.fixed_size() } else { sprite });
    Ok(object)
}
