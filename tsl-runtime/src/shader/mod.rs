//! Recorded shaders.

mod derivative;
mod eval;
mod graphviz;
mod program;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

#[cfg(feature = "wgpu")]
pub(crate) use program::Staged;
pub use program::{ComputeProgram, FragmentSignature, RenderProgram, VertexOutput};

use crate::Result;
use crate::graph::Function;
use crate::lang::{Value, for_each_tuple};

pub use eval::Cpu;

/// A function that `shader!` has recorded. `F` is its signature, such as `fn(Vec2) -> Vec4`.
pub struct Shader<F: Signature> {
    function: Result<Arc<Function>>,
    code: Arc<eval::CodeCache>,
    signature: PhantomData<F>,
}

/// The type of a [`Shader`]: a `fn` of up to twelve [`Value`]s.
pub trait Signature: 'static {
    /// Its parameters as one value: `()`, the only one, or a tuple.
    type Input: Value;
    /// Its result.
    type Output: Value;
}

impl<F: Signature> Shader<F> {
    #[doc(hidden)]
    pub fn from_function(function: Result<Arc<Function>>) -> Self {
        Self { function, code: Arc::default(), signature: PhantomData }
    }

    pub(crate) fn function(&self) -> Result<&Arc<Function>> {
        self.function.as_ref().map_err(Clone::clone)
    }
}

impl<F: Signature> Clone for Shader<F> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), code: self.code.clone(), signature: PhantomData }
    }
}

impl<F: Signature> fmt::Debug for Shader<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shader").field(&self.function().map(|function| function.fingerprint)).finish()
    }
}

macro_rules! signature {
    ($($name:ident $position:tt)*) => {
        #[allow(unused_parens, reason = "one parameter travels as itself")]
        impl<$($name: Value,)* R: Value> Signature for fn($($name),*) -> R {
            type Input = ($($name),*);
            type Output = R;
        }
    };
}

signature!();
for_each_tuple!(signature);
