//! A digest of a function's structure that is the same in every process.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::{Block, Expr, Function, Stmt};

/// A digest of a shader's code: equal code gives an equal fingerprint, in every process.
///
/// It covers structure, names and constants. It leaves out the values of uniforms, which textures
/// and buffers are bound, and source lines. Another version of this crate may give another one.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let scale = |factor: f32| shader!(|x: f32| x * factor);
/// assert_eq!(scale(2.0).fingerprint()?, scale(2.0).fingerprint()?);
/// assert_ne!(scale(2.0).fingerprint()?, scale(3.0).fingerprint()?);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(u128);

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Fingerprint {
    pub(crate) const UNSET: Self = Self(0);

    /// `value` must hash no addresses.
    pub(crate) fn of(value: &impl Hash) -> Self {
        let mut bytes = Bytes(Vec::with_capacity(1024));
        value.hash(&mut bytes);
        Self(xxhash_rust::xxh3::xxh3_128(&bytes.0))
    }
}

/// Collects what is hashed: one long digest is several times faster than many short updates.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and discriminants are small, and must not depend on the width of a pointer.
    #[inline]
    fn write_usize(&mut self, number: usize) {
        match u8::try_from(number) {
            Ok(small) if small < u8::MAX => self.0.push(small),
            _ => {
                self.0.push(u8::MAX);
                self.write_u64(number as u64);
            }
        }
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

/// Hashes what a [`Fingerprint`] covers.
pub(super) struct Structure<'a>(pub &'a Function);

impl Hash for Structure<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let function = self.0;
        (function.name, &function.params, function.result).hash(state);
        function.values.len().hash(state);
        for value in &function.values {
            (&value.expr, value.name).hash(state);
            // Every other type follows from the operands'.
            if let Expr::Const(_)
            | Expr::Param(_)
            | Expr::Construct(_)
            | Expr::Splat(_)
            | Expr::Cast(_)
            | Expr::Bitcast(_) = value.expr
            {
                value.ty.hash(state);
            }
        }
        function.constants.hash(state);
        function.variables.len().hash(state);
        for variable in &function.variables {
            (variable.name, variable.ty).hash(state);
        }
        function.resources.len().hash(state);
        for used in &function.resources {
            (used.name, used.resource.kind()).hash(state);
            used.resource.header().inspect(|header| header.hash(state));
            used.resource.is_uniform_buffer().then(|| "buffer".hash(state));
        }
        // Which of our resources each callee uses tells one shared uniform from two separate ones.
        let positions: rustc_hash::FxHashMap<_, _> = match function.callees[..] {
            [] => Default::default(),
            _ => function.resources.iter().map(|used| &used.resource).zip(0_u32..).collect(),
        };
        function.callees.len().hash(state);
        for callee in &function.callees {
            callee.fingerprint.hash(state);
            callee.resources.iter().for_each(|used| positions.get(&used.resource).hash(state));
        }
        hash_block(&function.body, state);
    }
}

fn hash_block(block: &Block, state: &mut impl Hasher) {
    block.len().hash(state);
    for stmt in block {
        discriminant(stmt).hash(state);
        match stmt {
            Stmt::Let(value) => value.hash(state),
            Stmt::Declare(variable, value) => (variable, value).hash(state),
            Stmt::Store { place, value, .. } => (place, value).hash(state),
            Stmt::If { condition, .. } => condition.hash(state),
            Stmt::Switch { label, selector, cases, .. } => {
                (label, selector, cases.len()).hash(state);
                cases.iter().for_each(|case| case.selectors.hash(state));
            }
            Stmt::Loop { label, range, .. } => (label, range).hash(state),
            Stmt::Break(label) | Stmt::Continue(label) => label.hash(state),
            Stmt::Return(value) => value.hash(state),
            Stmt::Debug { value, text, .. } => (value, text).hash(state),
            Stmt::Assert { condition, message, shown, .. } => (condition, message, shown).hash(state),
        }
        stmt.blocks().for_each(|block| hash_block(block, state));
    }
}
