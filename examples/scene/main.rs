//! Draws each scene of a JSON file to a picture, as three.js would.
//!
//!     cargo run --example scene -- tests/data/materials/scenes.json OUT_DIR
//!
//! That file and `tests/data/lighting/scenes.json` describe the format. Environments and input pictures
//! are found beside the file, and a scene's `post` without an `input` works on the scene itself.

mod format;
pub mod load;

use std::path::Path;
use std::process::ExitCode;

use load::{Outcome, about};
use tsl_runtime::Gpu;
use tsl_runtime::render::Renderer;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [file, folder] => {
            Gpu::headless().map_err(Into::into).and_then(|gpu| draw(&gpu, file.as_ref(), folder.as_ref()))
        }
        _ => Err("usage: scene SCENES.json OUT_DIR".into()),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Writes nothing unless the whole file can be read.
pub fn draw(gpu: &Gpu, file: &Path, folder: &Path) -> Outcome {
    let name = || file.display().to_string();
    let text = about(name(), std::fs::read_to_string(file))?;
    let loaded = about(name(), load::load(gpu, &text, file.parent().unwrap_or(file)))?;
    loaded.unknown_keys.iter().for_each(|key| eprintln!("warning: {}: the key {key:?} is ignored", name()));

    let ([width, height], mut renderer) = (loaded.size, Renderer::new(gpu));
    for (image, shot) in loaded.scenes {
        let picture = about(format!("{}: {image:?}", name()), shot.take(&mut renderer, width, height))?;
        let path = folder.join(image);
        let parent = path.parent().unwrap_or(folder);
        about(parent.display().to_string(), std::fs::create_dir_all(parent))?;
        about("saving".to_owned(), picture.save(&path))?;
        println!("{}", path.display());
    }
    Ok(())
}
