//! Follows live editing, and rebuilds the program for an edit that needs a restart.

use super::restart::{self, Rebuild};
use crate::live::{self, Hold, Live, Status};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum EditStatus {
    Watching,
    Compiling,
    Failed(String),
    /// With the reason, as a clause.
    Rebuilding(String),
    Off(String),
}

pub(super) struct Edits {
    live: Option<Live>,
    /// What `live` said last.
    reported: Status,
    status: EditStatus,
    rebuild: Option<Rebuild>,
    is_rebuilt: bool,
}

impl Edits {
    /// A program without its sources is still shown.
    pub fn watch() -> Self {
        restart::note_program();
        let live = live::watch()
            .inspect_err(|error| eprintln!("The viewer will not follow edits: {}", error.message()));
        let status = live
            .as_ref()
            .map_or_else(|error| EditStatus::Off(error.message().into()), |_| EditStatus::Watching);
        Self { live: live.ok(), reported: Status::Current, status, rebuild: None, is_rebuilt: false }
    }

    /// Says whether the status has changed.
    pub fn poll(&mut self) -> bool {
        let Some(live) = &self.live else { return false };
        let (before, reported) = (self.status.clone(), live.status());
        if reported != self.reported {
            self.status = match &reported {
                Status::Current => EditStatus::Watching,
                Status::Building => EditStatus::Compiling,
                Status::Failed(message) => EditStatus::Failed(message.clone()),
                Status::NeedsRestart(reason) => EditStatus::Rebuilding(reason.clone()),
            };
            self.reported = reported;
        }
        // One that is no longer wanted runs on, since cargo would leave its compilers behind.
        let outcome = self.rebuild.as_mut().and_then(Rebuild::outcome);
        if outcome.is_some() {
            self.rebuild = None;
        }
        match (&self.status, outcome) {
            (EditStatus::Rebuilding(_), Some(Ok(()))) => self.is_rebuilt = true,
            (EditStatus::Rebuilding(_), Some(Err(message))) => {
                eprintln!("{message}");
                self.status = EditStatus::Failed(message);
            }
            (EditStatus::Rebuilding(_), None) if self.rebuild.is_none() && !self.is_rebuilt => {
                self.rebuild = Some(Rebuild::new(live.rebuild_command()));
            }
            _ => {}
        }
        self.status != before
    }

    pub fn status(&self) -> &EditStatus {
        &self.status
    }

    /// How many edits have reached the program.
    pub fn count(&self) -> u64 {
        self.live.as_ref().map_or(0, Live::edits)
    }

    /// Keeps edits out of a frame.
    pub fn hold(&self) -> Option<Hold> {
        self.live.as_ref().map(Live::hold)
    }

    /// Whether a newer program waits to take over.
    pub fn is_rebuilt(&self) -> bool {
        self.is_rebuilt
    }
}
