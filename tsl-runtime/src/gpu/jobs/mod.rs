//! Whole jobs in one call, made of pipelines and recorders as an app's would be.

mod map;
mod mipmaps;
mod render;
