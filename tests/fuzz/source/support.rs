//! What the generated programs call. It is compiled with each batch of them.

use std::sync::LazyLock;

pub use tsl_runtime::__private::graph::Op;
use tsl_runtime::__private::graph::{Type, Words};
use tsl_runtime::{Cpu, Gpu, Shader, Value};

use crate::arithmetic::Data;

pub fn read<T: Value>(mut words: &[u32]) -> T {
    T::read(&mut words)
}

pub fn words(value: impl Value) -> Words {
    let mut words = Words::new();
    value.write(&mut words);
    words
}

/// The vector or matrix that an array stands for.
pub fn shape<T: Value>() -> Type {
    match T::TYPE {
        Type::Array(&Type::Scalar(scalar), width) => Type::Vector(scalar, width as u8),
        Type::Array(column, columns) => Type::Matrix { columns: columns as u8, rows: column.parts() as u8 },
        scalar => scalar,
    }
}

pub fn data<T: Value>(value: T) -> Data {
    Data { ty: shape::<T>(), words: words(value).into_iter().map(Some).collect() }
}

pub fn value<T: Value>(data: Data) -> T {
    read(&Vec::from_iter(data.words.into_iter().map(Option::unwrap_or_default)))
}

pub fn join(parts: &[Data], ty: Type) -> Data {
    Data { ty, words: parts.iter().flat_map(|part| part.words.clone()).collect() }
}

pub fn update<T: Value>(operand: Data, op: Op, place: &mut T) {
    *place = value(crate::arithmetic::apply(op, &[data(*place), operand], shape::<T>()));
}

/// Lends some components of a vector.
pub struct Swizzle<'a, V: Value, P: Value> {
    whole: &'a mut V,
    mask: &'a [u8],
    pub part: P,
}

impl<'a, V: Value, P: Value> Swizzle<'a, V, P> {
    pub fn new(whole: &'a mut V, mask: &'a [u8]) -> Self {
        Self { part: value(data(*whole).pick(mask)), whole, mask }
    }
}

impl<V: Value, P: Value> Drop for Swizzle<'_, V, P> {
    fn drop(&mut self) {
        *self.whole = value(data(*self.whole).set(self.mask, &data(self.part)));
    }
}

type Input = (u32, u32, i32, f32, bool);
type Entry<R> = Shader<fn(u32, u32, i32, f32, bool) -> R>;

/// Prints a line for each way to run the program: its results, or why there are none.
pub fn run<R: Value>(shader: Entry<R>, rust: fn(Input) -> Vec<Words>, inputs: &[[u32; 5]]) {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("a graphics adapter"));
    let inputs: Vec<Input> = inputs.iter().map(|words| read(words)).collect();
    println!("{:?}", Vec::from_iter(inputs.iter().map(|&input| rust(input).concat())));
    for results in [Cpu::new().map(&shader, &inputs), GPU.map(&shader, &inputs)] {
        match results {
            Ok(results) => println!("{:?}", Vec::from_iter(results.into_iter().map(words))),
            Err(error) => println!("{:?}", error.to_string()),
        }
    }
}
