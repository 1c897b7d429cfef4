//! Textures and samplers.

use naga::{Expression, Handle, ImageQuery, SampleLevel};

use super::{Meaning, Translator};
use crate::graph::*;
use crate::import::Language;
use crate::import::fault::{Attempt, Fault};

type Theirs = Handle<Expression>;

/// How a texture is sampled, beyond where.
pub struct SampleOptions {
    sampler: Theirs,
    clamps_to_edge: bool,
    in_any_stage: bool,
}

impl Translator<'_> {
    /// A sample, a load or a question.
    pub(super) fn image(&mut self, expression: &Expression) -> Attempt<ValueId> {
        let (image, value) = match *expression {
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge,
            } => {
                let depth = depth_ref.map(|depth| self.value(depth)).transpose()?;
                let (op, in_any_stage) = match (gather, depth) {
                    (Some(_), Some(depth)) => (TextureOp::GatherCompare(depth), false),
                    (Some(component), None) => (TextureOp::Gather(component as u8), false),
                    (None, Some(depth)) if level == SampleLevel::Auto => {
                        (TextureOp::SampleCompare(depth), self.is_glsl())
                    }
                    (None, Some(depth)) => (TextureOp::SampleCompareLevel(depth), false),
                    (None, None) => self.sample(image, level)?,
                };
                let options = SampleOptions { sampler, clamps_to_edge: clamp_to_edge, in_any_stage };
                let value = self.texture(image, Some(options), op, Some(coordinate), array_index, offset)?;
                if depth.is_some() {
                    return Ok(value);
                }
                (image, value)
            }
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                let level = sample.or(level).map(|level| self.value(level)).transpose()?;
                (
                    image,
                    self.texture(image, None, TextureOp::Load(level), Some(coordinate), array_index, None)?,
                )
            }
            Expression::ImageQuery { image, query } => {
                let op = match query {
                    ImageQuery::Size { level } => {
                        TextureOp::Size(level.map(|level| self.value(level)).transpose()?)
                    }
                    ImageQuery::NumLevels => TextureOp::Levels,
                    ImageQuery::NumLayers => TextureOp::Layers,
                    ImageQuery::NumSamples => TextureOp::Samples,
                };
                return self.texture(image, None, op, None, None, None);
            }
            _ => return Err(Fault::lacking("this use of a texture")),
        };
        // To GLSL a depth is a red.
        if self.is_glsl() && matches!(self.view(image)?.2.class, TextureClass::Depth { .. }) {
            let [zero, one] = [0.0, 1.0].map(|number| self.code.float(number));
            return Ok(self.code.construct(Type::Vector(Scalar::F32, 4), &[value, zero, zero, one]));
        }
        Ok(value)
    }

    fn is_glsl(&self) -> bool {
        self.source.language == Language::Glsl
    }

    /// With whether it may be [in any stage](TextureCall::in_any_stage).
    fn sample(&mut self, image: Theirs, level: SampleLevel) -> Attempt<(TextureOp, bool)> {
        let TextureType { dimension, class } = self.view(image)?.2;
        let is_depth = matches!(class, TextureClass::Depth { .. });
        let op = match level {
            SampleLevel::Exact(level) if is_depth && self.is_glsl() => {
                let level = self.value(level)?;
                TextureOp::SampleLevel(self.code.cast(level, Scalar::I32))
            }
            SampleLevel::Exact(level) => TextureOp::SampleLevel(self.value(level)?),
            // WGSL has no bias and no gradients for depth.
            _ if is_depth && (self.is_glsl() || level == SampleLevel::Zero) => {
                TextureOp::SampleLevel(self.code.zero(Type::I32))
            }
            SampleLevel::Auto if self.is_glsl() && dimension != Dimension::D1 => {
                return Ok((TextureOp::SampleBias(self.code.float(0.0)), true));
            }
            SampleLevel::Auto => TextureOp::Sample,
            SampleLevel::Zero => TextureOp::SampleLevel(self.code.float(0.0)),
            SampleLevel::Bias(bias) => TextureOp::SampleBias(self.value(bias)?),
            SampleLevel::Gradient { x, y } => TextureOp::SampleGrad(self.value(x)?, self.value(y)?),
        };
        Ok((op, false))
    }

    fn view(&mut self, image: Theirs) -> Attempt<(ResourceView, &'static str, TextureType)> {
        match self.meaning(image)? {
            Meaning::Texture(view, name) if let ResourceKind::Texture(ty) = view.resource.kind() => {
                Ok((view, name, ty))
            }
            _ => Err(Fault::lacking("a texture that is neither a global nor a parameter")),
        }
    }

    pub(super) fn texture(
        &mut self,
        image: Theirs,
        options: Option<SampleOptions>,
        op: TextureOp,
        coordinate: Option<Theirs>,
        layer: Option<Theirs>,
        offset: Option<Theirs>,
    ) -> Attempt<ValueId> {
        let (mut view, name, _) = self.view(image)?;
        if let Some(options) = &options
            && let Meaning::Sampler(Some(other)) = self.meaning(options.sampler)?
            && other != view.resource
            && !view.resource.samples_as(&other)
        {
            let known = self.shared.resampled.entry([view.resource, other]);
            view.resource =
                known.or_insert_with_key(|[texels, sampler]| texels.sampled_like(sampler)).clone();
        }
        let coordinate = coordinate.map(|coordinate| self.value(coordinate)).transpose()?;
        let mut call = TextureCall::new(self.code.resource(&view.resource, name), op, coordinate);
        call.layer = layer.map(|layer| self.layer(layer, options.is_some())).transpose()?;
        call.in_any_stage = options.as_ref().is_some_and(|options| options.in_any_stage);
        if let Some(offset) = offset {
            let offset = self.value(offset)?;
            let texels = self
                .code
                .as_constant(offset)
                .ok_or_else(|| Fault::new("the offset of a sample must be a constant"))?;
            for (ours, texels) in call.offset.iter_mut().zip(texels) {
                *ours = i8::try_from(texels.cast_signed()).unwrap_or(i8::MAX);
            }
        }
        if let (Some(SampleOptions { clamps_to_edge: true, .. }), Some(uv)) = (options, coordinate) {
            let size = self.code.texture(TextureCall::new(call.texture, TextureOp::Size(None), None));
            let (size, half, one) =
                (self.code.cast(size, Scalar::F32), self.code.float(0.5), self.code.float(1.0));
            let low = self.code.op(Op::Div, &[half, size]);
            let high = self.code.op(Op::Sub, &[one, low]);
            call.coordinate = Some(self.code.op(Op::Clamp, &[uv, low, high]));
        }
        self.code.texture_through(&view, call).map_err(Fault::new)
    }

    fn layer(&mut self, layer: Theirs, is_sampled: bool) -> Attempt<ValueId> {
        match self.function.expressions[layer] {
            // GLSL takes the nearest layer to a float, where naga drops the fraction.
            Expression::As { expr, .. } if is_sampled && self.is_glsl() => {
                let (layer, half) = (self.value(expr)?, self.code.float(0.5));
                let layer = self.code.op(Op::Add, &[layer, half]);
                Ok(self.code.cast(layer, Scalar::I32))
            }
            _ => self.value(layer),
        }
    }
}
