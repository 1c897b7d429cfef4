//! Live editing: shaders, materials and pipelines follow their source files while the app runs.
//!
//! ```no_run
//! fn main() -> tsl_runtime::Result<()> {
//!     let _live = tsl_runtime::live::watch()?;
//!     // The app, as it is without this.
//!     Ok(())
//! }
//! ```
//!
//! A changed float literal shows in the next frame. Any other edit of shader code shows once rustc has compiled it.
//! Mistakes, and edits that need a restart, are printed to standard error and told by [`Live::status`].

// `saves` notices a save, and `watcher` deals with it. If only literals have changed, `numbers` has their uniforms.
// Otherwise `rebuild` has `build` make the `helper`, which records the edited code over what `sites` says that the app
// captured, and `edition` joins that to the app. `source` tells what has changed.
mod build;
mod edition;
mod helper;
mod numbers;
mod orders;
mod rebuild;
mod saves;
mod session;
mod sites;
mod source;
mod status;
mod watcher;

use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread::JoinHandle;

pub(crate) mod entrance {
    pub use super::build::RUNTIME_SUFFIX;
    pub use super::helper::{Door, Entrance, serve};
}
pub use status::Status;

pub use crate::graph::Hold;
use crate::graph::{lock, set_gated, traced_functions};
use crate::lang::trace::{Listener, Trace, set_listener};
use crate::{Error, ErrorKind, Result};
use session::{LiveSession, Signal};

/// Follows the source files until it and its clones are dropped. The code then stays as it is.
///
/// ```no_run
/// use tsl_runtime::live::{Status, watch};
///
/// let live = watch()?;
/// if let Status::Failed(message) = live.status() {
///     println!("after {} edits: {message}", live.edits());
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "dropping it ends the watching"]
pub struct Live(Arc<Watching>);

struct Watching {
    session: Arc<LiveSession>,
    thread: Option<JoinHandle<()>>,
}

/// Starts to follow the source files. A second call gives the same [`Live`].
///
/// Shaders that were recorded before it follow too, and their numbers do a moment later.
///
/// # Errors
/// If this program does not run from where cargo has built it.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// let _live = tsl_runtime::live::watch()?;
/// let fade = shader!(|uv: Vec2| vec4(uv, 0.5, 1.0));
/// for line in std::io::stdin().lines() {
///     // Change the 0.5 above, save, and press Enter.
///     println!("{}", fade.eval(Vec2::ZERO)?);
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[track_caller]
pub fn watch() -> Result<Live> {
    static WATCHING: Mutex<Weak<Watching>> = Mutex::new(Weak::new());
    let mut watching = lock(&WATCHING);
    if let Some(known) = watching.upgrade() {
        return Ok(Live(known));
    }
    let (sender, signals) = mpsc::channel();
    let session = LiveSession::new(build::Project::of_this_program().map_err(Error::here)?, sender.clone());
    let watcher = watcher::SourceWatcher::new(session.clone(), saves::Saves::new(sender, signals));
    let thread =
        std::thread::Builder::new().name("tsl live".into()).stack_size(8 << 20).spawn(|| watcher.run());
    let thread = thread
        .map_err(|error| Error::new(ErrorKind::Limit, format!("live editing needs a thread: {error}")))?;
    set_gated(true);
    session.listener.store(set_listener(Some(session.clone())), Ordering::Release);
    traced_functions()
        .iter()
        .filter_map(|function| Trace::of(function))
        .for_each(|trace| session.recorded(trace));
    let live = Arc::new(Watching { session, thread: Some(thread) });
    *watching = Arc::downgrade(&live);
    Ok(Live(live))
}

impl Live {
    /// How the app relates to its source files just now.
    pub fn status(&self) -> Status {
        self.0.session.board.status()
    }

    /// How many edits have reached the app.
    pub fn edits(&self) -> u64 {
        self.0.session.board.edits()
    }

    /// Keeps edits from arriving until the result is dropped, so that all passes of a frame have the same code.
    ///
    /// A `Renderer` does so for its own frame, and a recorder for its pass.
    ///
    /// ```no_run
    /// # let live = tsl_runtime::live::watch()?;
    /// # let (simulate, draw) = (|| (), || ());
    /// let hold = live.hold();
    /// simulate();
    /// draw();
    /// drop(hold);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn hold(&self) -> Hold {
        crate::graph::hold()
    }

    /// The cargo command that builds this program again.
    #[cfg_attr(not(feature = "viewer"), allow(dead_code))]
    pub(crate) fn rebuild_command(&self) -> std::process::Command {
        lock(&self.0.session.project).rebuild_command()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        set_listener(None);
        set_gated(false);
        // The watcher may be waiting for a frame of this very thread.
        self.session.waiters.fetch_add(1, Ordering::Relaxed);
        _ = self.session.signals.send(Signal::Stop);
        self.thread.take().map(JoinHandle::join);
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("status", &self.status()).field("edits", &self.edits()).finish()
    }
}
