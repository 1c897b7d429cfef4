//! SPIR-V for Vulkan.

use naga::back::spv;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::{Access, BindingKind};
use super::{Compiled, Export, Module, bounds_checks};
use crate::Result;
use crate::graph::{Feature, TextureClass};

impl Compiled {
    /// SPIR-V 1.0 for Vulkan, with every entry point. Groups are descriptor sets. With subgroups it is 1.3.
    ///
    /// A vertex shader ends by negating y, which points down in Vulkan; [`Export`] gives the choice.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
    /// let magic_number = 0x0723_0203;
    /// assert_eq!(compiled.spirv()?[0], magic_number);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn spirv(&self) -> Result<Vec<u32>> {
        self.export().spirv()
    }
}

impl Export<'_> {
    /// As [`Compiled::spirv`].
    pub fn spirv(self) -> Result<Vec<u32>> {
        let mut options = spv::Options { bounds_check_policies: bounds_checks(), ..Default::default() };
        options.flags.set(spv::WriterFlags::ADJUST_COORDINATE_SPACE, self.flip_y);
        options.flags.set(spv::WriterFlags::FORCE_POINT_SIZE, self.points);
        let Module { naga, info, interface, .. } = self.module;
        if interface.features.contains(&Feature::Subgroups) {
            options.lang_version = (1, 3);
        }
        let mut words = self.translate("SPIR-V", || spv::write_vec(naga, info, &options, None))?;
        if interface.features.contains(&Feature::F16) {
            declare_extension(&mut words, b"SPV_KHR_16bit_storage\0\0\0");
        }
        if self.loads_bgra() {
            words.splice(HEADER..HEADER, [2 << 16 | CAPABILITY, STORAGE_IMAGE_READ_WITHOUT_FORMAT]);
        }
        Ok(if interface.invalid_spirv.is_some() { repair(&words) } else { words })
    }

    /// What wgpu 31 hands to a Vulkan 1.3 driver with robust access, but with every entry point. There is
    /// none where our pipelines refuse the module.
    pub(in crate::wgsl) fn spirv_as_in_wgpu(self) -> Result<Option<Vec<u32>>> {
        if self.module.interface.invalid_spirv.is_some() || self.loads_bgra() {
            return Ok(None);
        }
        let options = spv::Options {
            lang_version: (1, 6),
            flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
            bounds_check_policies: naga::proc::BoundsCheckPolicies {
                index: naga::proc::BoundsCheckPolicy::Restrict,
                ..Default::default()
            },
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
            ..Default::default()
        };
        self.translate("SPIR-V", || {
            spv::write_vec(&self.module.naga, &self.module.info, &options, None).map(Some)
        })
    }

    /// SPIR-V has no name for that format, and naga only asks to be allowed to write such images.
    fn loads_bgra(self) -> bool {
        self.module.interface.all_bindings().any(|bound| match bound.kind {
            BindingKind::Texture { ty, access, .. } => {
                access != Access::Write
                    && matches!(ty.class, TextureClass::Storage { format: "bgra8unorm", .. })
            }
            _ => false,
        })
    }
}

const HEADER: usize = 5;
/// Where the header has the first id that is not in use.
const BOUND: usize = 3;

const EXTENSION: u32 = 10;
const CAPABILITY: u32 = 17;
const TYPE_IMAGE: u32 = 25;
const TYPE_ARRAY: u32 = 28;
const TYPE_POINTER: u32 = 32;
const CONSTANT: u32 = 43;
const FUNCTION_PARAMETER: u32 = 55;
const VARIABLE: u32 = 59;
const LOAD: u32 = 61;
const STORE: u32 = 62;
const ACCESS_CHAIN: u32 = 65;
const DECORATE: u32 = 71;
const IMAGE_QUERY_SIZE_LOD: u32 = 103;
const IMAGE_QUERY_SIZE: u32 = 104;

const STORAGE_IMAGE_READ_WITHOUT_FORMAT: u32 = 55;
const BUILT_IN: u32 = 11;
const SAMPLE_MASK: u32 = 20;
/// What an image type says of itself when it is used without a sampler.
const STORAGE: u32 = 2;

/// Adds it after the capabilities, unless it is there. naga 31 forgets one for an `f16` that is only converted to.
fn declare_extension(words: &mut Vec<u32>, padded_name: &[u8]) {
    let name = padded_name.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let instruction = Vec::from_iter([(name.len() as u32 + 1) << 16 | EXTENSION].into_iter().chain(name));
    if !words.windows(instruction.len()).any(|there| there == instruction) {
        let capabilities = words[HEADER..].chunks(2).take_while(|pair| pair[0] & 0xffff == CAPABILITY);
        let end = HEADER + 2 * capabilities.count();
        words.splice(end..end, instruction);
    }
}

/// Corrects two things that naga 31 writes and Vulkan forbids: a sample mask that is no array
/// (<https://github.com/gfx-rs/wgpu/issues/7311>), and asking a storage image for its size at a level.
fn repair(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER);
    let (mut repaired, mut bound) = (header.to_vec(), header[BOUND]);
    let mut emit = |opcode: u32, operands: &[u32]| {
        repaired.push((operands.len() as u32 + 1) << 16 | opcode);
        repaired.extend(operands);
    };
    let mut fresh = || {
        bound += 1;
        bound - 1
    };
    // The types of storage images, and the values that have them.
    let mut storage = FxHashSet::default();
    let mut pointees = FxHashMap::default();
    // For each mask, the type of a pointer to its one element, and that element's index.
    let mut masks = FxHashMap::default();
    while let [first, after @ ..] = rest {
        let (opcode, mut operands) = (first & 0xffff, after[..(first >> 16) as usize - 1].to_vec());
        rest = &after[operands.len()..];
        match (opcode, &mut operands[..]) {
            (TYPE_IMAGE, &mut [id, _, _, _, _, _, STORAGE, ..]) => _ = storage.insert(id),
            (LOAD | FUNCTION_PARAMETER, &mut [ty, id, ..]) if storage.contains(&ty) => _ = storage.insert(id),
            (IMAGE_QUERY_SIZE_LOD, &mut [ty, id, image, _]) if storage.contains(&image) => {
                emit(IMAGE_QUERY_SIZE, &[ty, id, image]);
                continue;
            }
            (DECORATE, &mut [id, BUILT_IN, SAMPLE_MASK]) => _ = masks.insert(id, [0; 2]),
            (TYPE_POINTER, &mut [id, _, pointee]) => _ = pointees.insert(id, pointee),
            (VARIABLE, [ty, id, class]) if masks.contains_key(id) => {
                let (unsigned, [zero, one, array, pointer]) = (pointees[ty], [(); 4].map(|()| fresh()));
                emit(CONSTANT, &[unsigned, zero, 0]);
                emit(CONSTANT, &[unsigned, one, 1]);
                emit(TYPE_ARRAY, &[array, unsigned, one]);
                emit(TYPE_POINTER, &[pointer, *class, array]);
                masks.insert(*id, [std::mem::replace(ty, pointer), zero]);
            }
            (LOAD, [_, _, pointer, ..]) | (STORE, [pointer, ..]) if masks.contains_key(pointer) => {
                let ([ty, zero], element) = (masks[pointer], fresh());
                emit(ACCESS_CHAIN, &[ty, element, std::mem::replace(pointer, element), zero]);
            }
            _ => {}
        }
        emit(opcode, &operands);
    }
    repaired[BOUND] = bound;
    repaired
}
