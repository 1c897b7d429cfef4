//! Many copies of a mesh in one draw.

use std::fmt;

use glam::{Mat4, Vec4};

use super::Instance;
use super::mesh::Streams;
use crate::{Attribute, Buffer, Result, Value};

/// The copies that an [`Object`](super::Object) draws of its mesh. Cheap to clone.
#[derive(Clone)]
pub struct Instances {
    pub(super) buffer: Buffer<Instance>,
    /// Whether some may keep their handedness, and whether some may be mirrored.
    pub(super) hands: [bool; 2],
    pub(super) streams: Streams,
}

impl Instances {
    /// Copies these. Any of them may be mirrored.
    pub fn new(instances: &[Instance]) -> Self {
        let has =
            |mirrored| instances.iter().any(|instance| (instance.transform.determinant() < 0.0) == mirrored);
        Self { buffer: Buffer::new(instances), hands: [false, true].map(has), streams: Streams::default() }
    }

    /// Whatever `buffer` holds when a draw is recorded, such as a compute shader's results. Each is
    /// sent twice, since only the GPU can tell which are mirrored.
    pub fn from_buffer(buffer: &Buffer<Instance>) -> Self {
        Self { buffer: buffer.clone(), hands: [true; 2], streams: Streams::default() }
    }

    /// The same copies with a value of a patch's `attribute` for each.
    #[track_caller]
    pub fn with_attribute<T: Value>(&self, attribute: &Attribute<T>, values: &[T]) -> Result<Self> {
        Ok(Self { streams: self.streams.with(attribute, values, self.buffer.len(), true)?, ..self.clone() })
    }
}

/// A white one.
impl From<Mat4> for Instance {
    fn from(transform: Mat4) -> Self {
        Self { transform, color: Vec4::ONE }
    }
}

impl fmt::Debug for Instances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instances").field(&self.buffer.len()).finish()
    }
}
