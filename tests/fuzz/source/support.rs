//! What the generated programs call. It is compiled with each batch of them.

use std::cell::Cell;
pub use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU32};
use std::sync::{Barrier, LazyLock};

pub use tsl_runtime::__private::graph::{Dimension, Op, Wrap};
use tsl_runtime::__private::graph::{Type, Words};
use tsl_runtime::builtins::local_invocation_index;
use tsl_runtime::{Buffer, ComputeProgram, Cpu, Gpu, Image, Result, Shader, UVec3, Value, shader};

use crate::arithmetic::Data;
use crate::texels::{Fetch, Texture};

const LANES: usize = 6;

thread_local!(pub static LANE: Cell<u32> = const { Cell::new(0) });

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

/// Of a vector or a matrix, all or those in `mask`. It takes a pointer, since the operand may use the place too.
pub fn update_parts<T: Value>(place: *mut T, mask: &[u8], op: Op, operand: Data) {
    if mask.is_empty() {
        return update(operand, op, at(place));
    }
    let (whole, part) = (data(*at(place)), data(*at(place)).pick(mask));
    *at(place) = value(whole.set(mask, &crate::arithmetic::apply(op, &[part.clone(), operand], part.ty)));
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

// The interpreter has found that no invocation races another, and this is compiled without
// optimisation, so references to one static may overlap as they do in a shader.
pub fn at<T>(pointer: *mut T) -> &'static mut T {
    unsafe { &mut *pointer }
}

pub fn atomic_u32(pointer: *mut u32) -> &'static AtomicU32 {
    unsafe { AtomicU32::from_ptr(pointer) }
}

pub fn atomic_i32(pointer: *mut i32) -> &'static AtomicI32 {
    unsafe { AtomicI32::from_ptr(pointer) }
}

pub fn exchanged<T>(outcome: Result<T, T>) -> (T, bool) {
    outcome.map_or_else(|old| (old, false), |old| (old, true))
}

pub fn barrier() {
    static BARRIER: Barrier = Barrier::new(LANES);
    BARRIER.wait();
}

pub fn fetch<R: Value, T: Value>(texture: Texture, fetch: Fetch, operands: &[Data], texels: *mut T) -> R {
    if fetch == Fetch::Store {
        let (start, words) = texture.stored(operands).expect("a texel");
        (start..)
            .zip(words)
            .for_each(|(word, bits)| *at(texels.cast::<u32>().wrapping_add(word)) = bits.unwrap_or(0));
    }
    value(texture.read(fetch, operands, &data(*at(texels)).words))
}

/// The layers of a texture whose channels are all 0 or 1.
pub fn images([width, height, _]: [u32; 3], words: &[u32]) -> Vec<Image> {
    let bytes = |layer: &[u32]| layer.iter().map(|&word| f32::from_bits(word) as u8 * 255).collect();
    words
        .chunks((4 * width * height) as usize)
        .map(|layer| Image::from_rgba8(width, height, bytes(layer)).unwrap())
        .collect()
}

pub fn elements<T: Value>(gpu: Option<&Gpu>, buffer: &Buffer<T>) -> Vec<u32> {
    gpu.map_or_else(|| buffer.get(), |gpu| buffer.read(gpu)).unwrap().into_iter().flat_map(words).collect()
}

pub fn texels<T: Value>(gpu: Option<&Gpu>, load: &Shader<fn(UVec3) -> T>, all: &[[u32; 3]]) -> Vec<u32> {
    let all = Vec::from_iter(all.iter().copied().map(UVec3::from));
    gpu.map_or_else(|| Cpu::new().map(load, &all), |gpu| gpu.map(load, &all))
        .unwrap()
        .into_iter()
        .flat_map(words)
        .collect()
}

type Input = (u32, u32, i32, f32, bool);
type Entry<R> = Shader<fn(u32, u32, i32, f32, bool) -> R>;
type Written = fn(Option<&Gpu>) -> Vec<Vec<u32>>;
type Plain = fn(Input) -> Vec<u32>;

/// Runs the program in the way that the command line names, and prints its words or why there are
/// none. Without inputs it is only compiled.
pub fn run<R: Value>(shader: (fn() -> Entry<R>, Written), rust: (Plain, Written), inputs: &[[u32; 5]]) {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("a graphics adapter"));
    let inputs: Vec<Input> = inputs.iter().map(|words| read(words)).collect();
    let words = match std::env::args().nth(1).as_deref() {
        Some("Rust") => Ok([in_threads(rust.0, &inputs), rust.1(None).concat()].concat()),
        runner => {
            let gpu = (runner == Some("GPU")).then(|| &*GPU);
            in_workgroup(gpu, &shader.0(), &inputs).map(|results| [results, shader.1(gpu).concat()].concat())
        }
    };
    match words {
        Ok(words) => println!("{words:?}"),
        Err(error) => println!("{:?}", error.to_string()),
    }
}

fn in_threads(entry: Plain, inputs: &[Input]) -> Vec<u32> {
    let start = |(lane, &input): (u32, &Input)| {
        std::thread::spawn(move || {
            LANE.set(lane);
            // The others would wait for ever at the next barrier.
            std::panic::catch_unwind(|| entry(input)).unwrap_or_else(|_| std::process::exit(1))
        })
    };
    let threads = Vec::from_iter((0..).zip(inputs).map(start));
    threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
}

fn in_workgroup<R: Value>(gpu: Option<&Gpu>, entry: &Entry<R>, inputs: &[Input]) -> Result<Vec<u32>> {
    let (inputs, results) = (Buffer::new(inputs), Buffer::<R>::zeroed(LANES));
    let each = shader!(|| {
        let (m, n, k, f, p) = inputs[local_invocation_index];
        results[local_invocation_index] = entry(m, n, k, f, p);
    });
    let program = ComputeProgram::new(&each, [LANES as u32, 1, 1]);
    if let Some(gpu) = gpu {
        let pipeline = gpu.compute_pipeline(&program)?;
        if !inputs.is_empty() {
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            gpu.record_compute(&mut pass).pipeline(&pipeline).dispatch_workgroups(1, 1, 1)?;
            drop(pass);
            gpu.queue().submit([encoder.finish()]);
        }
    } else {
        Cpu::new().dispatch(&program, [(!inputs.is_empty()).into(), 1, 1])?;
    }
    Ok(elements(gpu, &results))
}
