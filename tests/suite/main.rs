//! Every test that uses the library as a user's crate does, in one binary.

mod compile_errors;
mod cpu;
mod derivatives;
mod effects;
mod engine;
mod examples;
mod features;
mod first_steps;
mod gpu;
mod hdr;
mod image;
mod import;
mod language;
mod library;
mod live;
mod materials;
mod names;
mod opengl;
mod outline;
mod rooms;
mod support;
mod verifier;
mod viewer;
mod wgsl;
