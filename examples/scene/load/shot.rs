//! What one picture is made from: a scene or a file, and an effect.

use std::path::Path;

use tsl_runtime::effects::{Bloom, EffectChain, Fxaa, Picture};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Renderer, Scene};

use super::{Assets, Outcome, format};

pub enum Shot {
    Plain(Scene),
    Processed(Scene, EffectChain),
    OfFile(Picture, EffectChain),
}

impl Shot {
    pub fn take(self, renderer: &mut Renderer, width: u32, height: u32) -> tsl_runtime::Result<Image> {
        match self {
            Self::Plain(scene) => renderer.render(&scene, width, height),
            Self::Processed(scene, mut effects) => effects.render(renderer, &scene, width, height),
            Self::OfFile(picture, mut effects) => effects.apply(&picture, width, height),
        }
    }
}

impl Assets<'_> {
    pub(super) fn shot(&self, gpu: &Gpu, source: &format::Scene, folder: &Path) -> Outcome<Shot> {
        let Some(post) = &source.post else { return Ok(Shot::Plain(self.scene(source)?)) };
        match &post.input {
            None => Ok(Shot::Processed(self.scene(source)?, effects(gpu, post))),
            Some(_) if !source.objects.is_empty() => Err("it has both objects and an `input` to show".into()),
            Some(input) => {
                let texture = Texture2d::from_srgb(&Image::open(folder.join(input))?);
                Ok(Shot::OfFile(Picture::new(&texture), effects(gpu, post)))
            }
        }
    }
}

fn effects(gpu: &Gpu, source: &format::Post) -> EffectChain {
    let mut effects = EffectChain::new(gpu);
    if let Some(gain) = source.gain.map(Uniform::new) {
        effects = effects.with(&shader!(|color: Vec4, _uv: Vec2| vec4(color.rgb * gain, color.a)));
    }
    match source.effect {
        format::Effect::Fxaa => effects.with(&Fxaa::default()),
        format::Effect::Bloom { strength, radius, threshold } => {
            let bloom = Bloom::default();
            bloom.strength.set(strength.unwrap_or(1.0));
            bloom.radius.set(radius.unwrap_or(0.0));
            bloom.threshold.set(threshold.unwrap_or(0.0));
            bloom.softness.set(0.01);
            bloom.limit.set(f32::MAX);
            effects.with(&bloom)
        }
    }
}
