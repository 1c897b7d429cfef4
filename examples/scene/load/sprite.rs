//! Sprites.

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::Object;

use super::{Outcome, format};

pub(super) fn sprite(
    _material: MaterialBuilder,
    _source: &format::Sprite,
    _transform: Mat4,
) -> Outcome<Object> {
    Err("a sprite cannot be drawn".into())
}
