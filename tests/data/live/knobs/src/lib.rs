//! A crate without `shader!`.

pub const LIFT: f32 = 10.0;
