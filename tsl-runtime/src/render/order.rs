//! What a pass draws, and in which order.

use std::ops::Range;

use super::{Camera, Object};
use crate::material::shading::Purpose;

/// An object, or some of its instances.
pub(super) struct DrawBatch<'a> {
    /// Its object's, in the scene.
    pub index: usize,
    pub object: &'a Object,
    pub instances: Range<u32>,
    /// Whether some of those may keep their handedness, and whether some may be mirrored.
    pub hands: [bool; 2],
}

/// In the scene's order, except that a colour pass ends with what is blended, from back to front.
pub(super) fn batches<'a>(objects: &'a [Object], purpose: &Purpose, camera: &Camera) -> Vec<DrawBatch<'a>> {
    let (mut batches, mut blended) = (Vec::with_capacity(objects.len()), Vec::new());
    let forward = camera.forward();
    for (index, object) in objects.iter().enumerate() {
        let (count, hands) = match &object.instances {
            Some(instances) => (instances.buffer.len() as u32, instances.hands),
            None => (1, [true, false]),
        };
        let whole = DrawBatch { index, object, instances: 0..count, hands };
        match purpose {
            Purpose::Shadow | Purpose::KeepShadow => batches.extend(object.casts_shadow.then_some(whole)),
            Purpose::Depth if !object.material.writes_depth() => {}
            _ if !object.material.features().blend => batches.push(whole),
            // Its depth would hide what must show through it.
            Purpose::Depth => {}
            Purpose::Color(_) => {
                let distance = |point| forward.dot(object.transform.transform_point3(point));
                let centre = object.mesh.shape.centre;
                // Instances that a GPU wrote are not known here, and so stay together.
                match object.instances.as_ref().and_then(|instances| instances.buffer.get().ok()) {
                    Some(instances) => blended.extend((0..).zip(instances).map(|(nth, instance)| {
                        let mirrors = instance.transform.determinant() < 0.0;
                        let one = DrawBatch { instances: nth..nth + 1, hands: [!mirrors, mirrors], ..whole };
                        (distance(instance.transform.transform_point3(centre)), one)
                    })),
                    None => blended.push((distance(centre), whole)),
                }
            }
        }
    }
    // Adding zero makes -0 equal to 0.
    blended.sort_by(|(a, _), (b, _)| (b + 0.0).total_cmp(&(a + 0.0)));
    for (_, next) in blended {
        match batches.last_mut() {
            Some(last) if last.runs_into(&next) => last.instances.end = next.instances.end,
            _ => batches.push(next),
        }
    }
    batches
}

impl DrawBatch<'_> {
    /// Whether one draw can take both. A double-sided instance needs its front drawn before the next back.
    fn runs_into(&self, next: &Self) -> bool {
        (self.index, self.instances.end, self.hands) == (next.index, next.instances.start, next.hands)
            && !self.object.material.is_double_sided()
    }
}
