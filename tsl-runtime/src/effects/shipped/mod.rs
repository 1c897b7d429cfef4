//! Effects that are ready to use. Each is a struct of uniforms, which may be set at any time.

mod bloom;
mod blur;
mod focus;
mod fxaa;
mod outline;

pub use bloom::Bloom;
pub use blur::GaussianBlur;
pub use focus::DepthOfField;
pub use fxaa::Fxaa;
pub use outline::{MaskOutline, Outline};

use crate::prelude::*;

shader! {
    /// The texel at `at`, or the nearest that there is.
    fn texel(texture: &Texture2d, at: IVec2) -> Vec4 {
        texture.load(clamp(at, IVec2::ZERO, texture.size() as IVec2 - 1))
    }

    /// `top` in front of `bottom`, both premultiplied.
    fn over(top: Vec4, bottom: Vec4) -> Vec4 {
        top + bottom * (1.0 - top.a)
    }
}
