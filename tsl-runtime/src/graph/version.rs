//! Tells one state of some data from every other.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

/// One state of the data in a buffer or a texture. It does not keep that data alive.
///
/// Equal versions mean the same data, whichever handles and programs they came from.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::engine::Held;
/// let lights = Buffer::new(&[Vec4::X, Vec4::Y]);
/// let compiled = shader!(|i: u32| lights[i]).compile()?;
/// let Held::Buffer(held) = compiled.binding_of(&lights).unwrap().held()? else { unreachable!() };
/// let uploaded = held.version();
/// shader!(|| lights[0] = Vec4::ONE).eval(())?;
/// assert!(uploaded.is_outdated());
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Version {
    /// It also keeps the address from being used again.
    data: Weak<dyn Edited>,
    edits: u64,
}

pub trait Edited: Send + Sync {
    /// Higher after each change.
    fn edits(&self) -> u64;
}

impl Version {
    pub(super) fn new(data: &Arc<impl Edited + 'static>, edits: u64) -> Self {
        Self { data: Arc::downgrade(data) as _, edits }
    }

    /// Whether the data has changed or is gone, so that no handle will have this version again.
    pub fn is_outdated(&self) -> bool {
        self.data.upgrade().is_none_or(|data| data.edits() != self.edits)
    }

    fn key(&self) -> (usize, u64) {
        (self.data.as_ptr().addr(), self.edits)
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Version {}

impl Hash for Version {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Version({:#x}, {})", self.key().0, self.edits)
    }
}
