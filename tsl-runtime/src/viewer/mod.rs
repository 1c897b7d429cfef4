//! A window on a shader, a material or a scene.
