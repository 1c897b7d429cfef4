//! Lights, their shadows and fog: as users describe them, and as draws need them.

#[cfg(feature = "wgpu")]
mod atlas;
#[cfg(feature = "wgpu")]
mod buffers;
mod fog;
mod light;
mod list;
mod shadow;
#[cfg(feature = "wgpu")]
mod shadow_map;
#[cfg(feature = "wgpu")]
mod shadow_passes;
#[cfg(feature = "wgpu")]
mod shared;

pub use fog::Fog;
pub use light::Light;
pub(super) use list::{LightList, environment_lens};
pub use shadow::Shadow;
#[cfg(feature = "wgpu")]
pub use shadow_map::ShadowMap;
#[cfg(feature = "wgpu")]
pub(super) use shared::KeptLight;
