//! What the watcher has to say.

use std::fmt;
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use crate::graph::lock;

/// How the running app relates to its source files.
///
/// ```no_run
/// use tsl_runtime::live::Status;
///
/// # let live = tsl_runtime::live::watch()?;
/// if let Status::NeedsRestart(reason) = live.status() {
///     eprintln!("restart, because {reason}");
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It runs what the files say.
    #[default]
    Current,
    /// An edit is on its way.
    Building,
    /// The files have a mistake, and the app runs the last good code. This is the message, with no colours.
    Failed(String),
    /// The files compile, but the app cannot follow them. This is the reason, as a clause that follows "because".
    NeedsRestart(String),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Current => f.write_str("up to date"),
            Self::Building => f.write_str("building"),
            Self::Failed(message) => write!(f, "keeping the last good code\n{message}"),
            Self::NeedsRestart(reason) => write!(f, "this edit needs a restart, because {reason}"),
        }
    }
}

/// Keeps the status, and prints each change that matters.
#[derive(Default)]
pub(super) struct StatusBoard(Mutex<Notices>);

#[derive(Default)]
struct Notices {
    /// Of the code that runs.
    standing: Status,
    /// Of a newer one that does not.
    passing: Option<Status>,
    edits: u64,
}

/// Unlike `eprintln!`, it does not panic if nobody reads.
fn say(message: impl fmt::Display) {
    _ = std::io::stderr().write_all(format!("live: {message}\n").as_bytes());
}

impl StatusBoard {
    pub fn status(&self) -> Status {
        let notices = lock(&self.0);
        notices.passing.as_ref().unwrap_or(&notices.standing).clone()
    }

    pub fn edits(&self) -> u64 {
        lock(&self.0).edits
    }

    /// Tells what has become of the files as they are now, which the app does not run.
    pub fn pass(&self, status: Status) {
        if status != Status::Building {
            say(&status);
        }
        lock(&self.0).passing = Some(status);
    }

    /// Tells that the app runs the files as they are, as far as `standing` says. None leaves that as it was.
    pub fn settle(&self, standing: Option<Status>, edit_took: Option<Duration>) {
        let mut notices = lock(&self.0);
        let before = notices.passing.take().unwrap_or_else(|| notices.standing.clone());
        standing.into_iter().for_each(|standing| notices.standing = standing);
        notices.edits += u64::from(edit_took.is_some());
        edit_took.inspect(|time| say(format_args!("updated in {} ms", time.as_millis())));
        let is_fine = notices.standing == Status::Current;
        if edit_took.map_or(before != notices.standing, |_| !is_fine) {
            say(&notices.standing);
        }
    }

    /// Tells that some of the code that runs is not what the files say.
    pub fn complain(&self, status: Status) {
        let mut notices = lock(&self.0);
        if notices.standing == Status::Current {
            notices.passing.is_none().then(|| say(&status));
            notices.standing = status;
        }
    }
}
