//! Our texture types in wgpu's terms.

use wgpu::TextureFormat::{self, *};
use wgpu::{TextureDimension, TextureViewDimension};

use crate::engine::TexelFormat;
use crate::graph::Dimension;

/// The texel formats of core WGSL.
const STORAGE_FORMATS: [(&str, TextureFormat); 17] = [
    ("rgba8unorm", Rgba8Unorm),
    ("rgba8snorm", Rgba8Snorm),
    ("rgba8uint", Rgba8Uint),
    ("rgba8sint", Rgba8Sint),
    ("rgba16uint", Rgba16Uint),
    ("rgba16sint", Rgba16Sint),
    ("rgba16float", Rgba16Float),
    ("r32uint", R32Uint),
    ("r32sint", R32Sint),
    ("r32float", R32Float),
    ("rg32uint", Rg32Uint),
    ("rg32sint", Rg32Sint),
    ("rg32float", Rg32Float),
    ("rgba32uint", Rgba32Uint),
    ("rgba32sint", Rgba32Sint),
    ("rgba32float", Rgba32Float),
    ("bgra8unorm", Bgra8Unorm),
];

pub(in crate::gpu) fn storage_format(name: &str) -> Option<TextureFormat> {
    STORAGE_FORMATS.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub(super) fn storage_name(format: TextureFormat) -> Option<&'static str> {
    STORAGE_FORMATS.iter().find(|entry| entry.1 == format).map(|entry| entry.0)
}

pub(super) fn texture_format(format: TexelFormat) -> TextureFormat {
    match format {
        TexelFormat::Rgba8Unorm => Rgba8Unorm,
        TexelFormat::Rgba8UnormSrgb => Rgba8UnormSrgb,
        TexelFormat::Rgba16Float => Rgba16Float,
        TexelFormat::Rgba32Float => Rgba32Float,
        TexelFormat::Rgba32Uint => Rgba32Uint,
        TexelFormat::Rgba32Sint => Rgba32Sint,
        TexelFormat::R32Uint => R32Uint,
        TexelFormat::R32Sint => R32Sint,
        TexelFormat::Depth16Unorm => Depth16Unorm,
    }
}

pub(in crate::gpu) fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D2Array => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

pub(super) fn texture_dimension(dimension: Dimension) -> TextureDimension {
    view_dimension(dimension).compatible_texture_dimension()
}

pub(super) fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}
