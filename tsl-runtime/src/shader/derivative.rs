//! The derivatives of whole shaders.

use super::Shader;
use crate::lang::{Differentiable, ScalarResult, Value, for_each_tuple};
use crate::passes::derivative::derivative_of;

macro_rules! derivatives {
    ($first:ident $zero:tt $($rest:ident $position:tt)*) => {
        impl<$first: Value, $($rest: Value,)* R: Value> Shader<fn($first $(, $rest)*) -> R> {
            /// The shader that gives this one's gradient with respect to its first parameter.
            ///
            /// If there is no derivative, the new shader's first use gives the error.
            #[must_use]
            pub fn gradient(&self) -> Shader<fn($first $(, $rest)*) -> $first>
            where
                R: Differentiable<$first> + ScalarResult,
            {
                Shader::from_function(self.function().and_then(|function| derivative_of(&function)))
            }

            /// The shader that gives this one's Jacobian with respect to its first parameter: a
            /// column for each component of that parameter.
            ///
            /// If there is no derivative, the new shader's first use gives the error.
            #[must_use]
            pub fn jacobian(&self) -> Shader<fn($first $(, $rest)*) -> R::Derivative>
            where
                R: Differentiable<$first>,
            {
                Shader::from_function(self.function().and_then(|function| derivative_of(&function)))
            }
        }
    };
}

for_each_tuple!(derivatives);
