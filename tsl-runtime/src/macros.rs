//! The macros.

/// Shader code, written in Rust.
///
/// With a closure, it records that at once and gives a [`Shader`](crate::Shader). The closure
/// borrows what it captures: a Rust value becomes a constant, and a [`Uniform`](crate::Uniform),
/// buffer or texture becomes a binding.
///
/// With items, it declares functions, structs, enums, impls and traits for shaders to use, in this crate
/// or another. A struct is also an ordinary `Copy` struct of the host, and plain Rust can call a
/// function or a method, which then runs on the CPU. [`#[shader_item]`](macro@crate::shader_item) does
/// the same, and rustfmt formats it.
///
/// A function without a body, under `#[wgsl(text)]`, is imported from that WGSL, and is then like any other.
/// `#[glsl(text)]` does the same for GLSL, with the feature `glsl-in`.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// shader! {
///     fn ring(p: Vec2, radius: f32) -> f32 {
///         smoothstep(0.0, 0.1, abs(p.length() - radius)).flipX()
///     }
/// }
///
/// let tint = Uniform::new(vec3(1.0, 0.5, 0.0));
/// let effect = shader!(|uv: Vec2| vec4(tint * ring(uv.flipT() - 0.5, 0.25), 1.0));
/// assert_eq!(effect.eval(vec2(0.75, 0.5))?, vec4(1.0, 0.5, 0.0, 1.0));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[macro_export]
macro_rules! shader {
    ($($source:tt)*) => {
        $crate::__private::expand! { $crate; $($source)* }
    };
}

/// Makes a function, a struct, an enum, an `impl`, a trait or a whole module shader code, as
/// [`shader!`] around it would. Unlike that, rustfmt formats it.
///
/// In a module, `#[host]` before an item keeps it plain Rust. So it does before a method.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// #[shader_item]
/// mod rings {
///     use tsl_runtime::prelude::*;
///
///     pub struct Ring {
///         pub radius: f32,
///     }
///
///     impl Ring {
///         pub fn distance(&self, p: Vec2) -> f32 {
///             abs(p.length() - self.radius)
///         }
///     }
///
///     #[host]
///     pub fn parse(text: &str) -> Option<Ring> {
///         text.parse().ok().map(|radius| Ring { radius })
///     }
/// }
///
/// let ring = Uniform::new(rings::parse("2").unwrap());
/// assert_eq!(shader!(|p: Vec2| ring.distance(p)).eval(vec2(3.0, 4.0))?, 3.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[doc(inline)]
pub use tsl_macros::shader_item;

/// An attribute has no `$crate`. This has its name, and so is imported with it.
#[doc(hidden)]
pub mod shader_item {
    pub use crate::{__private, shader};
}

/// Inside [`shader!`], plain Rust that runs once, while the shader is recorded.
///
/// Its value is captured like any other. After `if`, `if let`, `match` and `for .. in` it chooses
/// or repeats code, and leaves no branch or loop in the shader.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let weights = vec![0.25_f32, 0.5, 0.25];
/// let blur = shader!(|x: f32| {
///     let mut sum = 0.0;
///     for (i, weight) in host!(weights.iter().enumerate()) {
///         sum += weight * abs(x + host!(i as f32 - 1.0));
///     }
///     sum
/// });
/// assert_eq!(blur.eval(0.0)?, 0.5);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[macro_export]
macro_rules! host {
    ($($source:tt)*) => {
        ::core::compile_error!("`host!` belongs directly inside `shader!`; this is plain Rust already")
    };
}
