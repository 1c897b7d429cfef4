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
            ///
            /// ```
            /// # use tsl_runtime::prelude::*;
            /// let bowl = shader!(|p: Vec2| p.x * p.x + 3.0 * p.y);
            /// assert_eq!(bowl.gradient().eval(vec2(2.0, 0.0))?, vec2(4.0, 3.0));
            /// # Ok::<(), tsl_runtime::Error>(())
            /// ```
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
            ///
            /// ```
            /// # use tsl_runtime::prelude::*;
            /// let parabola = shader!(|t: f32| vec2(t, t * t));
            /// assert_eq!(parabola.jacobian().eval(3.0)?, vec2(1.0, 6.0));
            /// # Ok::<(), tsl_runtime::Error>(())
            /// ```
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
