//! Where a module's resources are bound, and how its names start.

use super::{Location, Resource};

/// The groups, binding numbers and names that an engine wants a module to have.
///
/// By default the uniform block is binding 0 of group 0, and buffers, textures and samplers are numbered from
/// 0 in the next group. Mistakes are errors when a program is compiled with it.
///
/// ```
/// use tsl_runtime::{engine::Placement, prelude::*};
///
/// let (time, camera) = (Uniform::new(0.0_f32), Uniform::new(Mat4::IDENTITY));
/// let placement = Placement::new().prefix("wave_").pin(&camera, 0, 0).uniforms(3, 100);
/// let compiled = shader!(|p: Vec4| camera * p * time).compile_with(&placement)?;
/// assert!(compiled.wgsl().contains("@group(0) @binding(0) var<uniform> wave_camera: mat4x4f;"));
/// assert!(compiled.wgsl().contains("@group(3) @binding(100) var<uniform> wave_uniforms"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Placement {
    pub(crate) uniforms: Option<(Spot, Location)>,
    /// That of the first.
    pub(crate) bindings: Option<(Spot, Location)>,
    pub(crate) prefix: Option<(String, Location)>,
    pub(crate) pins: Vec<HandlePin>,
    pub(crate) shares_samplers: bool,
    pub(crate) platform: Platform,
}

/// What an engine's wgpu runs on, as far as the WGSL must allow for that.
///
/// For OpenGL it gets guards that others need not pay for, and what that lacks is an error. A `Gpu` goes by its own device.
///
/// ```
/// use tsl_runtime::engine::{Placement, Platform};
/// use tsl_runtime::prelude::*;
///
/// let count = shader!(|bits: u32| count_one_bits(bits));
/// let compiled = count.compile_with(&Placement::new().platform(Platform::WebGl2))?;
/// assert!(compiled.wgsl().contains("0x55555555u"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// Vulkan, Metal, DirectX 12 or WebGPU.
    #[default]
    Modern,
    /// `Backend::Gl` with `DownlevelFlags::COMPUTE_SHADERS`: from OpenGL 4.3 and OpenGL ES 3.1 on.
    OpenGl,
    /// `Backend::Gl` without them: WebGL2, and older versions of OpenGL.
    WebGl2,
}

/// A `@group` and a `@binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub group: u32,
    pub binding: u32,
}

#[derive(Clone, Debug)]
pub struct HandlePin {
    pub resource: Resource,
    pub facet: Facet,
    /// None for an immediate.
    pub spot: Option<Spot>,
    pub at: Location,
}

/// One of the variables behind a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facet {
    Itself,
    Sampler { comparison: bool },
}

impl Placement {
    pub(crate) fn is_default(&self) -> bool {
        let Self { uniforms, bindings, prefix, pins, shares_samplers, platform } = self;
        uniforms.is_none()
            && bindings.is_none()
            && prefix.is_none()
            && pins.is_empty()
            && !shares_samplers
            && *platform == Platform::Modern
    }

    pub(crate) fn pin_of(&self, resource: &Resource, facet: Facet) -> Option<&HandlePin> {
        self.pins.iter().find(|pin| pin.resource == *resource && pin.facet == facet)
    }

    pub(crate) fn is_immediate(&self, resource: &Resource) -> bool {
        self.pin_of(resource, Facet::Itself).is_some_and(|pin| pin.spot.is_none())
    }
}
