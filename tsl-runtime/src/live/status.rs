//! What the watcher has to say.

use std::fmt;

/// How the running app relates to its source files.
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
