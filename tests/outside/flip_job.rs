//! The flip example in a stranger's crate. `scripts/package` builds and runs it.

#[expect(dead_code, reason = "its `main`")]
mod flip;

use tsl_runtime::prelude::*;

fn main() -> tsl_runtime::Result<()> {
    let picture = flip::built_in_picture()?;
    let turned = flip::flip(&picture, Ok(Gpu::headless()?))?.to_rgba8();
    let original = picture.to_rgba8();
    assert_eq!(turned.len(), original.len());
    assert!(turned.iter().zip(original.chunks(4).rev().flatten()).all(|(a, b)| a.abs_diff(*b) <= 1));
    Ok(())
}
