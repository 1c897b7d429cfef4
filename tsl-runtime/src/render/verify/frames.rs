//! Draws the two frames of a case.

use super::sheet::FRAME;
use super::stage::Studio;
use super::{Case, Situation};
use crate::Result;
use crate::material::extra_output::AnyOutput;
use crate::material::{ExtraOutput, OutputValue};
use crate::prelude::*;
use crate::reflect::Scalar;
use crate::render::{Environment, Renderer, Scene};
use crate::texture::{D2, Texel};

pub struct Photographer {
    pub renderer: Renderer,
    stage: Studio,
    sky: Option<Environment>,
    /// Those that every case with extra outputs shows.
    outputs: [AnyOutput; 2],
    /// Whether it waits for each picture, or yields.
    blocks: bool,
}

impl Photographer {
    pub fn new(gpu: &Gpu, stage: Studio, blocks: bool) -> Self {
        let outputs = [ExtraOutput::normal().any, ExtraOutput::object_id().any];
        Self { renderer: Renderer::new(gpu), stage, sky: None, outputs, blocks }
    }

    pub fn stage(&self) -> &Studio {
        &self.stage
    }

    pub async fn frames(&mut self, material: &Material, case: Case) -> Result<Vec<Image>> {
        let scenes = match case.situation {
            None => self.stage.scenes(material, case)?,
            Some(situation) => {
                let gpu = &self.renderer.gpu;
                let mut scene =
                    |is_second| situation.scene((gpu, &self.stage, &mut self.sky), material, case, is_second);
                [scene(false)?, scene(true)?]
            }
        };
        if case.situation == Some(Situation::ExtraOutputs) {
            return self.with_outputs(&scenes[0], material).await;
        }
        Ok(vec![self.picture(&scenes[0]).await?, self.picture(&scenes[1]).await?])
    }

    async fn picture(&mut self, scene: &Scene) -> Result<Image> {
        let [width, height] = FRAME;
        match self.blocks {
            true => self.renderer.render(scene, width, height),
            false => self.renderer.render_async(scene, width, height).await,
        }
    }

    /// Each output is drawn by itself, since a device may not take them all at once.
    async fn with_outputs(&mut self, scene: &Scene, material: &Material) -> Result<Vec<Image>> {
        let (mut color, mut values) = (None, Vec::new());
        for output in self.outputs.clone().into_iter().chain(material.outputs()) {
            let (picture, shown) = match output.channels().0 {
                Scalar::U32 => self.with_output::<u32>(scene, &output, by_hash).await,
                Scalar::I32 => self.with_output::<i32>(scene, &output, by_hash).await,
                _ => {
                    self.with_output::<f32>(scene, &output, |value| 0.5 + 0.5 * value / (1.0 + value.abs()))
                        .await
                }
            }?;
            color.get_or_insert(picture);
            values.push(shown);
        }
        let in_turn =
            Image::from_fn(FRAME[0], FRAME[1], |x, y| values[(x + y) as usize % values.len()].pixel(x, y))?;
        Ok(color.into_iter().chain([in_turn]).collect())
    }

    /// The colour, and the output as `show` makes a colour of it. `T` is its scalar.
    async fn with_output<T: OutputValue>(
        &mut self,
        scene: &Scene,
        output: &AnyOutput,
        show: fn(Vec4) -> Vec4,
    ) -> Result<(Image, Image)> {
        let output = ExtraOutput::<T>::with_own_texture(output.clone());
        self.renderer.add_output(&output);
        let picture = self.picture(scene).await;
        self.renderer.outputs.clear();
        let picture = picture?;
        let values = self.read(output.texture()).await?;
        // A clear cell is one that was not drawn.
        let visible = |color: Vec4| color.with_w(0.5 + 0.5 * color.w);
        Ok((picture, Image::from_fn(FRAME[0], FRAME[1], |x, y| visible(show(values.pixel(x, y))))?))
    }

    async fn read<T: Texel>(&self, texture: &Texture<D2, T>) -> Result<Image> {
        let gpu = &self.renderer.gpu;
        if self.blocks { texture.read(gpu) } else { texture.read_async(gpu).await }
    }
}

/// Gives neighbouring integers very different colours. Each component counts in each channel.
fn by_hash(value: Vec4) -> Vec4 {
    let mixed = value
        .to_array()
        .into_iter()
        .fold(0_u32, |sum, part| (sum.rotate_left(13) ^ part as i64 as u32).wrapping_mul(0x9E37_79B9));
    Vec4::from(mixed.to_be_bytes().map(|byte| f32::from(byte) / 255.0)).with_w(1.0)
}
