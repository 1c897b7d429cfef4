//! Live editing: shaders, materials and pipelines follow their source files while the app runs.

mod status;

pub use status::Status;

use crate::{Error, ErrorKind, Result};

/// Follows the source files until it and its clones are dropped.
#[derive(Clone, Debug)]
#[must_use = "dropping it ends the watching"]
pub struct Live(());

/// Starts to follow the source files.
///
/// # Errors
/// If this program was not built by cargo on this machine.
pub fn watch() -> Result<Live> {
    Err(Error::new(ErrorKind::Usage, "the source files of this program cannot be watched"))
}

impl Live {
    /// How the app relates to its source files just now.
    pub fn status(&self) -> Status {
        Status::Current
    }

    /// How many edits have reached the app.
    pub fn edits(&self) -> u64 {
        0
    }

    /// The cargo command that builds this program again.
    #[allow(dead_code, reason = "for the viewer")]
    pub(crate) fn rebuild_command(&self) -> std::process::Command {
        std::process::Command::new("cargo")
    }
}
