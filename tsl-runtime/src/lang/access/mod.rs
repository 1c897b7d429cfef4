//! Reaching into a value: `a.name` (`members`, `swizzle`), `a.name(..)` (`methods`), `a[i]` (`index`),
//! and assigning to what was reached (`place`).

mod index;
mod members;
mod methods;
mod place;
mod swizzle;

pub use index::*;
pub use members::*;
pub use methods::*;
pub use place::*;
pub use swizzle::*;
