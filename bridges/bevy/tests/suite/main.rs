//! A headless Bevy app draws each use. What it should show comes from a plain `StandardMaterial` on a mesh that
//! the host has changed, or is worked out by hand.

mod assets;
mod compute;
mod geometry;
mod names;
mod post_process;
mod refusals;
mod slots;
mod stage;
mod webgl2;
