//! Keys, and the values between them.

use std::fmt;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::animation::{Channel, Interpolation, Property};
use gltf::json::validation::Checked;

use super::nodes::{Hierarchy, NodeState};
use super::reader::FileReader;
use super::{PlacedFault, fault, item, known};
use crate::Result;

/// One of a file's animations. [`Gltf::at`](super::Gltf::at) poses the model by it.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::{gltf::Gltf, render::*};
/// # let fox = Gltf::open("fox.glb")?;
/// # let seconds = 12.5;
/// let run = fox.animation("Run")?;
/// let moment = fox.at(run, fox.animations()[run].looped(seconds))?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct Animation {
    name: Option<String>,
    duration: f32,
    tracks: Vec<Track>,
}

struct Track {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    /// For each key its value, which a spline has between its two tangents.
    values: Arc<[f32]>,
    /// How many numbers a value has.
    width: usize,
}

impl Animation {
    /// What the file calls it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Its own time after `seconds`, if it starts again whenever it ends.
    pub fn looped(&self, seconds: f32) -> f32 {
        if self.duration > 0.0 { seconds.rem_euclid(self.duration) } else { 0.0 }
    }

    pub(super) fn apply(&self, seconds: f32, states: &mut [NodeState]) {
        for track in &self.tracks {
            let (state, value) = (&mut states[track.node], track.at(seconds));
            // glTF forbids an animated matrix, but exporters write them.
            if let Some(matrix) = state.matrix.take_if(|_| track.property != Property::MorphTargetWeights) {
                (state.scale, state.rotation, state.translation) = matrix.to_scale_rotation_translation();
            }
            match track.property {
                Property::Translation => state.translation = Vec3::from_slice(&value),
                Property::Rotation => state.rotation = Quat::from_slice(&value),
                Property::Scale => state.scale = Vec3::from_slice(&value),
                Property::MorphTargetWeights => state.weights = value,
            }
        }
    }
}

impl Track {
    /// `part` is 0 for a spline's incoming tangent, 1 for the value and 2 for the outgoing tangent.
    fn key(&self, key: usize, part: usize) -> &[f32] {
        let nth = if self.interpolation == Interpolation::CubicSpline { 3 * key + part } else { key };
        &self.values[nth * self.width..][..self.width]
    }

    fn at(&self, seconds: f32) -> Vec<f32> {
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.key(next.saturating_sub(1), 1).to_vec();
        }
        let (from, to, span) =
            (self.key(next - 1, 1), self.key(next, 1), self.times[next] - self.times[next - 1]);
        let t = (seconds - self.times[next - 1]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::CubicSpline, _) => {
                // Hermite's basis.
                let (leaving, arriving, arrived) =
                    (self.key(next - 1, 2), self.key(next, 0), t * t * (3.0 - 2.0 * t));
                let bend = |i: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i]);
                (0..self.width).map(|i| from[i] * (1.0 - arrived) + to[i] * arrived + bend(i)).collect()
            }
            (_, Property::Rotation) => {
                let [from, to] =
                    [from, to].map(|key| Quat::from_vec4(Vec4::from_slice(key).normalize_or(Vec4::W)));
                from.slerp(to, t).to_array().to_vec()
            }
            _ => from.iter().zip(to).map(|(from, to)| from * (1.0 - t) + to * t).collect(),
        }
    }
}

impl FileReader<'_, '_> {
    pub fn animations(&mut self, hierarchy: &Hierarchy) -> Result<Vec<Animation>> {
        let (root, json, mut all) = (self.root, self.json, Vec::new());
        for (index, source) in root.animations.iter().enumerate() {
            let mut tracks = Vec::new();
            for (nth, channel) in source.channels.iter().enumerate() {
                let place = format!("animation {index}, channel {nth}");
                let target = &json["animations"][index]["channels"][nth]["target"];
                match channel.target.path {
                    Checked::Valid(property) if target.get("node").is_some() => {
                        tracks.extend(
                            self.track(source, channel, property, hierarchy, &place).within(|| &place)?,
                        );
                    }
                    Checked::Valid(_) => self.leave_out("an animation of no node", place),
                    Checked::Invalid => {
                        self.leave_out(format!("an animation of the path {}", target["path"]), place)
                    }
                }
            }
            let duration = tracks.iter().map(|track| track.times[track.times.len() - 1]).fold(0.0, f32::max);
            all.push(Animation { name: source.name.clone(), duration, tracks });
        }
        Ok(all)
    }

    fn track(
        &mut self,
        animation: &gltf::json::Animation,
        channel: &Channel,
        property: Property,
        hierarchy: &Hierarchy,
        place: &str,
    ) -> Result<Option<Track>> {
        let (node, sampler) = (channel.target.node, item(&animation.samplers, channel.sampler, "sampler")?);
        item(&self.root.nodes, node, "node")?;
        let (ty, width) = match property {
            Property::Translation | Property::Scale => (Type::Vec3, 3),
            Property::Rotation => (Type::Vec4, 4),
            Property::MorphTargetWeights => (Type::Scalar, hierarchy.nodes[node.value()].rest.weights.len()),
        };
        if width == 0 {
            self.leave_out("an animation of weights on a node that shows no morph targets", place);
            return Ok(None);
        }
        let interpolation = known(sampler.interpolation, "interpolation")?;
        let (times, _) = self.floats(sampler.input, &[Type::Scalar]).within(|| "its times")?;
        let (values, _) = self.floats(sampler.output, &[ty]).within(|| "its values")?;
        self.spend((times.len() + values.len()) as u64)?;

        let each = width * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if !times.iter().chain(&*values).all(|number| number.is_finite()) {
            return Err(fault("a time or a value is not finite"));
        } else if !times.is_sorted() {
            return Err(fault("its times are not in order"));
        } else if times.len().checked_mul(each) != Some(values.len()) {
            return Err(fault(format!("it has {} numbers for {} keys of {each}", values.len(), times.len())));
        }
        Ok(Some(Track { node: node.value(), property, interpolation, times, values, width }))
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation").field("name", &self.name).field("duration", &self.duration).finish()
    }
}
