//! Functions as arguments.

use crate::lang::{Captured, In, Node, for_each_tuple};

/// The type of a function that shaders call, such as `fn(Vec3) -> f32`.
pub trait FunctionType: 'static {
    type Callable<'a>: ?Sized + 'a;
}

/// A parameter that takes a function of type `F`: a shader function, a closure or a `Shader`.
pub type InFn<'a, F> = &'a dyn FnArg<F>;

#[diagnostic::on_unimplemented(
    message = "expected a shader function, a closure or a `Shader` of type `{F}`",
    label = "expected `{F}`",
    note = "to supply the other arguments of a function, pass a closure, as in `|p: Vec2| f(p, time)`"
)]
pub trait FnArg<F: FunctionType> {
    fn callable(&self) -> &F::Callable<'_>;
}

pub struct AsFunction;

/// A closure that leaves out the types of its parameters.
pub struct Closure<'a, F: FunctionType>(pub &'a F::Callable<'a>);

/// Hands the type that a parameter expects on to the closure, before rustc looks at its body.
#[inline]
pub fn as_expected<'a, F: FunctionType>(closure: &'a Closure<'a, F>) -> InFn<'a, F>
where
    Closure<'a, F>: FnArg<F>,
{
    closure
}

macro_rules! function_type {
    ($($name:ident $position:tt)*) => {
        impl<$($name: 'static,)* R: 'static> FunctionType for fn($($name),*) -> R {
            type Callable<'a> = dyn Fn($(In<$name>),*) -> Node<R> + 'a;
        }

        #[diagnostic::do_not_recommend]
        impl<$($name: 'static,)* R: 'static> FnArg<fn($($name),*) -> R> for Closure<'_, fn($($name),*) -> R> {
            fn callable(&self) -> &(dyn Fn($(In<$name>),*) -> Node<R> + '_) {
                self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl<S, $($name: 'static,)* R: 'static> FnArg<fn($($name),*) -> R> for Captured<'_, S, AsFunction>
        where
            S: Fn($(In<$name>),*) -> Node<R>,
        {
            fn callable(&self) -> &(dyn Fn($(In<$name>),*) -> Node<R> + '_) {
                self.source
            }
        }
    };
}

function_type!();
for_each_tuple!(function_type);
