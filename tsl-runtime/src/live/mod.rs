//! Shaders that follow their source files.
