//! Keeps an edit from arriving in the middle of a frame.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::graph::lock;

/// Threads whose frames always overlap would otherwise never get an edit.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

struct Gate {
    holds: usize,
    waiting: Option<Box<dyn FnOnce() + Send>>,
}

static GATE: Mutex<Gate> = Mutex::new(Gate { holds: 0, waiting: None });
static PASSED: Condvar = Condvar::new();
static IS_GATED: AtomicBool = AtomicBool::new(false);

/// While it lives, edits wait, for at most two seconds. Taking one never blocks.
///
/// ```
/// # let (simulate, draw) = (|| (), || ());
/// {
///     let _hold = tsl_runtime::engine::hold();
///     simulate();
///     draw();
/// }
/// ```
#[derive(Debug)]
#[must_use = "edits wait only until it is dropped"]
pub struct Hold(bool);

pub fn set_gated(is_gated: bool) {
    IS_GATED.store(is_gated, Ordering::Release);
}

#[inline]
pub fn hold() -> Hold {
    let is_gated = IS_GATED.load(Ordering::Acquire);
    if is_gated {
        lock(&GATE).holds += 1;
    }
    Hold(is_gated)
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        if self.0 {
            let mut gate = lock(&GATE);
            gate.holds -= 1;
            // This thread may take the next hold before the one that waits has woken.
            if gate.holds == 0
                && let Some(change) = gate.waiting.take()
            {
                change();
                PASSED.notify_all();
            }
        }
    }
}

/// Runs `change` once nothing is held, or at once if it `is_urgent`.
pub fn between_frames(change: impl FnOnce() + Send + 'static, is_urgent: impl Fn() -> bool) {
    let (mut gate, start) = (lock(&GATE), Instant::now());
    gate.waiting = Some(Box::new(change));
    while gate.waiting.is_some() && gate.holds > 0 && !is_urgent() && start.elapsed() < LONGEST_WAIT {
        gate = PASSED.wait_timeout(gate, Duration::from_millis(10)).unwrap_or_else(PoisonError::into_inner).0;
    }
    gate.waiting.take().into_iter().for_each(|change| change());
}
