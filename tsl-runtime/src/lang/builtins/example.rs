//! The examples of items that a macro declares. A row has its own in brackets, after its doc comment.

/// Expands `code => value` to a doctest. A word before the code says how it runs, and `about` before the
/// value allows for rounding.
macro_rules! example {
    (@doctest $($line:expr),*) => {
        concat!(
            "\n```\n# use std::f32::consts::*;\n# use tsl_runtime::{features::*, prelude::*};\n",
            $($line, "\n",)*
            "# Ok::<(), tsl_runtime::Error>(())\n```"
        )
    };
    (pixel: $code:expr => $value:expr) => {
        example!(@doctest
            concat!("let picture = shader!(|uv: Vec2| vec4(", stringify!($code), "));"),
            concat!("assert_eq!(Cpu::new().render(&picture, 4, 4)?.pixel(1, 2).x, ", stringify!($value), ");")
        )
    };
    (invocations: $code:expr => $values:expr) => {
        example!(@doctest
            "let seen = Buffer::<u32>::zeroed(6);",
            concat!("let note = shader!(|| seen[global_invocation_id.x] = ", stringify!($code), ");"),
            "Cpu::new().dispatch(&ComputeProgram::new(&note, [3, 1, 1]), [2, 1, 1])?;",
            concat!("assert_eq!(seen.get()?, ", stringify!($values), ");")
        )
    };
    (subgroups: $code:expr => $values:expr) => {
        example!(@doctest
            "let seen = Buffer::<u32>::zeroed(8);",
            concat!("let note = shader!(|| seen[local_invocation_index] = ", stringify!($code), ");"),
            "Cpu::new().subgroup_size(4).dispatch(&ComputeProgram::new(&note, [8, 1, 1]), [1, 1, 1])?;",
            concat!("assert_eq!(seen.get()?, ", stringify!($values), ");")
        )
    };
    (exchange: $code:expr => $values:expr) => {
        example!(@doctest
            "let x = Buffer::new(&[3_u32, 7, 2, 6]);",
            "let exchange = shader!(|| {\n    let i = local_invocation_index;",
            concat!("    x[i] = ", stringify!($code), ";\n});"),
            "Cpu::new().dispatch(&ComputeProgram::new(&exchange, [4, 1, 1]), [1, 1, 1])?;",
            concat!("assert_eq!(x.get()?, ", stringify!($values), ");")
        )
    };
    (atomic: $code:expr => $result:expr, $left:expr) => {
        example!(@doctest
            "let shared = Buffer::new(&[Atomic(6_u32)]);",
            concat!("assert_eq!(shader!(|| shared[0].", stringify!($code), ").eval(())?, ", stringify!($result), ");"),
            concat!("assert_eq!(shared.get()?, [Atomic(", stringify!($left), ")]);")
        )
    };
    ($code:expr => about $value:literal) => {
        example!(@doctest
            concat!("let result = shader!(|| ", stringify!($code), ").eval(())?;"),
            concat!("assert!((result - ", stringify!($value), ").abs() < 1e-4);")
        )
    };
    ($code:expr => about $value:expr) => {
        example!(@doctest
            concat!("let result = shader!(|| ", stringify!($code), ").eval(())?;"),
            concat!("assert!(result.abs_diff_eq(", stringify!($value), ", 1e-4));")
        )
    };
    ($code:expr => $value:expr) => {
        example!(@doctest
            concat!("let result = shader!(|| ", stringify!($code), ").eval(())?;"),
            concat!("assert_eq!(result, ", stringify!($value), ");")
        )
    };
}
pub(in crate::lang) use example;
