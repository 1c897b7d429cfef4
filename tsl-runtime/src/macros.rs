//! The two macros.

/// Shader code, written in Rust.
///
/// With a closure, it records that at once and gives a [`Shader`](crate::Shader). The closure
/// borrows what it captures: a Rust value becomes a constant, and a [`Uniform`](crate::Uniform),
/// buffer or texture becomes a binding.
///
/// With items, it declares functions, structs, impls and traits for shaders to use, in this crate
/// or another. A struct is also an ordinary `Copy` struct of the host, and plain Rust can call a
/// function or a method, which then runs on the CPU.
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
