//! Functions as arguments.

use super::hand_back::{announce, handed_back};
use crate::graph::Location;
use crate::lang::{Captured, In, Node, Value, for_each_tuple};

/// The type of a function that shaders call, such as `fn(Vec3) -> f32`.
pub trait FunctionType: 'static {
    type Callable<'a>: ?Sized + 'a;
}

/// A parameter that takes a function of type `F`: a shader function, a closure or a `Shader`.
pub type InFn<'a, F> = &'a dyn FnArg<F>;

#[diagnostic::on_unimplemented(
    message = "expected a shader function, a closure or a `Shader` of type `{F}`",
    label = "expected `{F}`",
    note = "to supply the other arguments of a function, pass a closure, as in `|p: Vec2| f(p, time)`",
    note = "plain Rust passes a `Shader`, as in `&shader!(|x: f32| 2.0 * x)`"
)]
pub trait FnArg<F: FunctionType> {
    fn callable(&self) -> Box<F::Callable<'_>>;

    /// Whether it is plain Rust that passes it.
    fn is_from_rust(&self) -> bool {
        false
    }
}

pub struct AsFunction;
/// A `fn` of `shader!`, by its name.
pub struct AsDeclared;

/// Calls a `fn` without arguments. Its caller is then some line of `core`, which the first call finds out.
fn call_announced<R>(function: &impl Fn() -> R) -> R {
    fn call<R>(function: &impl Fn() -> R) -> R {
        function()
    }
    announce(call(&Location::caller), size_of_val(function) > 0);
    call(function)
}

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
    (@call $function:expr,) => { call_announced($function) };
    (@call $function:expr, $($name:ident)*) => { $function($($name.node()),*) };
    ($($name:ident $position:tt)*) => {
        impl<$($name: 'static,)* R: 'static> FunctionType for fn($($name),*) -> R {
            type Callable<'a> = dyn Fn($(In<$name>),*) -> Node<R> + 'a;
        }

        #[diagnostic::do_not_recommend]
        impl<$($name: 'static,)* R: 'static> FnArg<fn($($name),*) -> R> for Closure<'_, fn($($name),*) -> R> {
            fn callable(&self) -> Box<dyn Fn($(In<$name>),*) -> Node<R> + '_> {
                Box::new(self.0)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<S, $($name: 'static,)* R: 'static> FnArg<fn($($name),*) -> R> for Captured<'_, S, AsFunction>
        where
            S: Fn($(In<$name>),*) -> Node<R>,
        {
            fn callable(&self) -> Box<dyn Fn($(In<$name>),*) -> Node<R> + '_> {
                Box::new(self.source)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<S, $($name: 'static,)* R: Value> FnArg<fn($($name),*) -> R> for Captured<'_, S, AsDeclared>
        where
            S: Fn($(Node<$name>),*) -> R,
        {
            #[allow(non_snake_case, reason = "each parameter is named as its type")]
            fn callable(&self) -> Box<dyn Fn($(In<$name>),*) -> Node<R> + '_> {
                Box::new(|$($name),*| {
                    function_type!(@call self.source, $($name)*);
                    Node::new(handed_back())
                })
            }
        }
    };
}

function_type!();
for_each_tuple!(function_type);
