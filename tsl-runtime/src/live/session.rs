//! What the app's threads and the watcher's share.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use super::build::Project;
use super::edition::Edition;
use super::numbers::Numbers;
use super::sites::RecordingSites;
use super::status::StatusBoard;
use crate::graph::{Location, Resource, is_previewing, lock};
use crate::lang::trace::{Listener, Trace};

/// What wakes the watcher.
pub enum Signal {
    Saved(Vec<PathBuf>),
    /// The app has recorded something new. If that has been edited, its thread waits until this sender is dropped.
    Recorded(Option<Sender<()>>),
    Stop,
}

pub struct LiveSession {
    /// Whoever locks it and one of the next two locks it first.
    pub project: Mutex<Project>,
    pub numbers: Mutex<Numbers>,
    pub sites: Mutex<RecordingSites>,
    pub shown: Mutex<Option<Arc<Edition>>>,
    pub board: StatusBoard,
    pub signals: Sender<Signal>,
    /// How many threads wait for the watcher, which must then not wait for their frames.
    pub waiters: AtomicUsize,
    pub listener: AtomicU64,
}

impl LiveSession {
    pub fn new(project: Project, signals: Sender<Signal>) -> Arc<Self> {
        let (numbers, sites, shown, board, waiters, listener) = Default::default();
        Arc::new(Self {
            project: Mutex::new(project),
            numbers,
            sites,
            shown,
            board,
            signals,
            waiters,
            listener,
        })
    }

    /// That of the traces whose numbers are its uniforms.
    pub fn listener(&self) -> u64 {
        self.listener.load(Ordering::Acquire)
    }
}

impl Listener for LiveSession {
    fn number(&self, at: Location, bits: u32, crates: &[&'static str]) -> Option<Resource> {
        let mut project = lock(&self.project);
        project.meet(crates);
        lock(&self.numbers).at(&project, at, bits)
    }

    fn recorded(&self, trace: &Trace) {
        let (shown, mut project) = (lock(&self.shown).clone(), lock(&self.project));
        project.meet(&trace.crates);
        let news = lock(&self.sites)
            .note(&project, trace)
            .map(|site| shown.is_some_and(|it| site.is_among(&it.changes.edited)));
        drop(project);
        match news {
            // The app has only the old code for it, and so does the helper.
            Some(true) if !is_previewing() => {
                let (done, wait) = channel();
                self.waiters.fetch_add(1, Ordering::Relaxed);
                _ = self.signals.send(Signal::Recorded(Some(done))).map_err(drop).map(|()| wait.recv());
                self.waiters.fetch_sub(1, Ordering::Relaxed);
            }
            Some(_) => _ = self.signals.send(Signal::Recorded(None)),
            None => {}
        }
    }
}
