//! A uniform of any type, as numbers that can be turned.

use super::ValueLeaf;
use crate::error::is_users;
use crate::graph::{Contents, Resource, ResourceUse, Type};

pub(crate) struct Knob(ResourceUse);

impl Knob {
    pub fn new(uniform: &ResourceUse) -> Self {
        Self(uniform.clone())
    }

    /// The Rust name that a shader captured it under.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The Rust file and line where that was.
    pub fn place(&self) -> (&'static str, u32) {
        (self.0.at.file(), self.0.at.line())
    }

    pub fn is_users(&self) -> bool {
        is_users(self.0.at)
    }

    /// Tells it from all other uniforms that are alive.
    pub fn address(&self) -> usize {
        self.resource().address()
    }

    /// Whether anything but this holds the uniform.
    pub fn is_alive(&self) -> bool {
        self.resource().is_shared()
    }

    /// Whether it stands for a number in the source.
    pub fn is_literal(&self) -> bool {
        self.resource().is_literal()
    }

    pub fn is_f32(&self) -> bool {
        self.resource().kind().ty() == Type::F32
    }

    /// Rises whenever the uniform is set.
    pub fn version(&self) -> u64 {
        self.resource().version()
    }

    pub fn leaves(&self) -> Vec<ValueLeaf> {
        ValueLeaf::all_of(self.resource().kind().ty())
    }

    pub fn get(&self, leaf: &ValueLeaf) -> Vec<f64> {
        match &*self.resource().contents() {
            Contents::Value(words) => leaf.read(words),
            _ => Vec::new(),
        }
    }

    /// It leaves equal components alone, since an `f64` does not hold every 64-bit integer.
    pub fn set(&self, leaf: &ValueLeaf, numbers: &[f64]) {
        for (component, (old, &new)) in self.get(leaf).into_iter().zip(numbers).enumerate() {
            if old.to_bits() != new.to_bits()
                && let Contents::Value(words) = &mut *self.resource().contents()
            {
                leaf.write(words, component, new);
            }
        }
    }

    fn resource(&self) -> &Resource {
        &self.0.resource
    }
}
