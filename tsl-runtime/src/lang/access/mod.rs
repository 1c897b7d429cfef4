//! Reaching into a value: `a.name` (`members`, `swizzle`), `a.name(..)` (`methods`), `a[i]` (`index`),
//! and assigning to what was reached (`place`). `slices` has `&[T]` and `a[i..j]`, and `sequences` and
//! `sorting` the methods of those, of arrays and of buffers.

mod index;
mod members;
mod methods;
mod place;
mod sequences;
mod slices;
mod sorting;
mod swizzle;

pub use index::*;
pub use members::*;
pub use methods::*;
pub use place::*;
pub use sequences::*;
pub use slices::*;
pub use swizzle::*;
