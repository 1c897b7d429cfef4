//! The Rust in the README and the manual, as doctests.
#![cfg(doctest)]

macro_rules! pages {
    ($($page:ident)*) => {$(
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        mod $page {}
    )*};
}

#[doc = include_str!("../README.md")]
mod readme {}

pages! {
    architecture
    browser
    opengl
    debugging
    derivatives
    effects
    engines
    enums
    features
    gltf
    import
    iterators
    language
    library
    live
    lighting
    materials
    meshes
    methods
    outputs
    rendering
    resources
    slots
    swizzles
    traits
    tsl
    tutorial
    viewer
    wgpu
}
