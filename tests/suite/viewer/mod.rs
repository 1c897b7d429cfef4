//! What the viewer does without a window, and pipelines in the background. `scripts/viewer` drives the window.

mod background;
mod frames;
mod probe;

use tsl_runtime::prelude::*;
use tsl_runtime::{ErrorKind, Result};

use crate::support::{blamed_line, gpu};
