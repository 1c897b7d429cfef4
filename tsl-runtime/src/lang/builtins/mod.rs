//! WGSL's builtin functions, with WGSL's meaning.
//!
//! Most are also methods on their first argument, and a scalar stands for a vector of it wherever
//! the function works component by component.

/// Declares functions, and with `+ method` also the method on the first argument, whose type is
/// `T`. A body is an `Op` to apply to the arguments, or an expression over their handles.
macro_rules! builtins {
    ($(
        $(#[$meta:meta])*
        fn $(+ $method:ident)? $name:ident $generics:tt $params:tt -> $result:ty $(where $bounds:tt)? = $body:tt;
    )*) => {$(
        builtins!(@function [$(#[$meta])*] $name $generics $params $result, $($bounds)? [] $body);
        builtins!(@method [$($method)?] [$(#[$meta])*] $name $generics $params $result, $($bounds)? [] $body);
    )*};
    (@function [$($meta:tt)*] $name:ident [$($generic:ident),*] ($($param:ident: $ty:ty),*) $result:ty, [$($bounds:tt)*] $([])? $body:ident) => {
        builtins!(@function [$($meta)*] $name [$($generic),*] ($($param: $ty),*) $result, [$($bounds)*] { apply(Op::$body, &[$($param),*]) });
    };
    (@function [$($meta:tt)*] $name:ident [$($generic:ident),*] ($($param:ident: $ty:ty),*) $result:ty, [$($bounds:tt)*] $([])? { $($body:tt)* }) => {
        $($meta)*
        #[track_caller]
        #[inline]
        pub fn $name<$($generic),*>($($param: In<$ty>),*) -> Node<$result> where $($bounds)* {
            $(let $param = $param.node().handle;)*
            $($body)*
        }
    };
    (@method [] $($rest:tt)*) => {};
    (@method [method] [$($meta:tt)*] $name:ident [T $(, $generic:ident)*] ($first:ident: T $(, $param:ident: $ty:ty)*) $result:ty, [$($bounds:tt)*] $($body:tt)*) => {
        impl<T> Node<T> {
            $($meta)*
            #[must_use]
            #[track_caller]
            #[inline]
            pub fn $name<$($generic),*>(self, $($param: In<$ty>),*) -> Node<$result> where $($bounds)* {
                $name::<T $(, $generic)*>(&self, $($param),*)
            }
        }
    };
    (@method [method] [$($meta:tt)*] $name:ident [] ($first:ident: $this:ty $(, $param:ident: $ty:ty)*) $result:ty, $($rest:tt)*) => {
        impl Node<$this> {
            $($meta)*
            #[must_use]
            #[track_caller]
            #[inline]
            pub fn $name(self, $($param: In<$ty>),*) -> Node<$result> {
                $name(&self, $($param),*)
            }
        }
    };
}

/// Declares functions of one argument that give its type.
macro_rules! unary {
    ($bound:ident: $($(#[$meta:meta])* $name:ident = $op:ident;)*) => {
        builtins! {$(
            $(#[$meta])*
            fn + method $name[T](x: T) -> T where [T: $bound] = $op;
        )*}
    };
}

mod bits;
#[allow(missing_docs, reason = "public only through `__private`")]
pub(super) mod construct;
#[allow(missing_docs, reason = "public only through `__private`")]
pub(super) mod debug;
#[allow(missing_docs, reason = "public only through `__private`")]
pub(super) mod derivative;
mod geometry;
mod habits;
mod math;
mod matrices;
mod methods;
mod stage;

pub use bits::*;
pub use derivative::{gradient, jacobian, value_and_jacobian};
pub use geometry::*;
pub use math::*;
pub use stage::*;
