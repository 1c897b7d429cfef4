//! Saves what a process compiles, for other compilers to check. `scripts/tint` and `scripts/exports` do that.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Module;
use crate::graph::Feature;
use crate::{Error, ErrorKind, Result};

/// Saves `text` in the folder that `TSL_DUMP_WGSL` names, if that is set. A module with a feature that WebGPU
/// does not have is a `.native-wgsl`.
pub fn wgsl(text: &str, features: &[Feature]) -> Result<()> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| folder("TSL_DUMP_WGSL"));
    let is_standard = features.iter().all(|feature| feature.extension().is_some());
    let extension = if is_standard { "wgsl" } else { "native-wgsl" };
    FOLDER.as_ref().map_or(Ok(()), |folder| save(&stem(folder, text), extension, text.as_bytes()))
}

/// Saves the SPIR-V and GLSL of `module`, as far as those features are on, in the folder that
/// `TSL_DUMP_EXPORTS` names, if that is set. Each file has the name of the module's WGSL.
pub fn exports(module: &Module) -> Result<()> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| folder("TSL_DUMP_EXPORTS"));
    let Some(folder) = &*FOLDER else { return Ok(()) };
    let stem = stem(folder, &module.text);
    // Vulkan takes no module without an entry point.
    let is_program = !module.naga.entry_points.is_empty();
    let spv = match (is_program, module.interface.features.contains(&Feature::Subgroups)) {
        (true, false) => "spv",
        (true, true) => "subgroup-spv",
        (false, false) => "library-spv",
        (false, true) => "subgroup-library-spv",
    };
    if stem.with_extension(spv).exists() {
        return Ok(());
    }
    #[cfg(feature = "spirv")]
    {
        let export = super::Export::new(module);
        save(&stem, spv, bytemuck::cast_slice(&export.spirv()?))?;
        if is_program && let Some(words) = export.spirv_as_in_wgpu()? {
            save(&stem, "wgpu-spv", bytemuck::cast_slice(&words))?;
        }
    }
    #[cfg(feature = "glsl")]
    for entry in &module.naga.entry_points {
        let extension = match entry.stage {
            naga::ShaderStage::Vertex => "vert",
            naga::ShaderStage::Fragment => "frag",
            _ => "comp",
        };
        match super::Export::new(module).glsl(&entry.name) {
            Ok(text) => save(&stem, extension, text.as_bytes())?,
            Err(error) if error.kind() == ErrorKind::Internal => return Err(error),
            Err(error) => save(&stem, &format!("{extension}-refused"), error.to_string().as_bytes())?,
        }
    }
    Ok(())
}

fn folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from)
}

fn stem(folder: &Path, text: &str) -> PathBuf {
    folder.join(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes())))
}

fn save(stem: &Path, extension: &str, bytes: &[u8]) -> Result<()> {
    let path = stem.with_extension(extension);
    let saved =
        path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, bytes));
    saved.map_err(|error| Error::new(ErrorKind::Usage, format!("cannot dump {}: {error}", path.display())))
}
