//! What programs may use beyond the core of WGSL.

use tsl_runtime::features::{subgroup_invocation_id, subgroup_size};
use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::Features;

use crate::ast::LANES;
use crate::interpret::census::Construct;

/// The default is none, for programs that are printed as plain Rust too.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub has_headers: bool,
    pub has_f16: bool,
    pub has_int64: bool,
    pub has_texture_atomics: bool,
    /// Present if there are subgroups, and they take the invocations in order.
    pub subgroup_size: Option<u32>,
}

impl Abilities {
    pub fn of(gpu: &Gpu) -> Self {
        let has = |feature| gpu.device().features().contains(feature);
        Self {
            has_headers: true,
            has_f16: has(Features::SHADER_F16),
            has_int64: has(Features::SHADER_INT64),
            has_texture_atomics: has(Features::TEXTURE_ATOMIC),
            subgroup_size: has(Features::SUBGROUP).then(|| size_of_subgroups(gpu)).flatten(),
        }
    }

    pub fn allow(&self, construct: Construct) -> bool {
        use Construct::*;
        match construct {
            Header | Tail => self.has_headers,
            F16 | F16InMemory => self.has_f16,
            Int64 | Int64InMemory => self.has_int64,
            TextureAtomic => self.has_texture_atomics,
            Vote | Reduction | Scan | Shuffle | Quad => self.subgroup_size.is_some(),
            _ => true,
        }
    }
}

/// A device whose size can vary may choose another for each shader.
fn size_of_subgroups(gpu: &Gpu) -> Option<u32> {
    let found = Buffer::<UVec2>::zeroed(LANES as usize);
    let probe = shader!(|| found[local_invocation_index] = uvec2(subgroup_size, subgroup_invocation_id));
    crate::graph::dispatch(gpu, &ComputeProgram::new(&probe, [LANES, 1, 1]), 1).unwrap();
    let (found, info) = (found.read(gpu).unwrap(), gpu.device().adapter_info());
    let is_in_order = (0..).zip(&found).all(|(lane, found)| found.y == lane % found.x);
    (is_in_order && info.subgroup_min_size == info.subgroup_max_size).then_some(found[0].x)
}
