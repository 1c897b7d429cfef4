//! Time that can be paused and scrubbed.

use std::time::Instant;

use serde::{Deserialize, Serialize};

/// The timeline grows by so many seconds when the clock reaches its end.
const STRETCH: f64 = 20.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clock {
    pub seconds: f64,
    pub is_playing: bool,
    /// The end of the timeline.
    pub span: f64,
    #[serde(skip)]
    ticked: Option<Instant>,
}

impl Clock {
    pub fn new(paused_at: Option<f32>) -> Self {
        Self {
            seconds: paused_at.unwrap_or(0.0).into(),
            is_playing: paused_at.is_none(),
            span: STRETCH,
            ticked: None,
        }
    }

    /// Starts a frame.
    pub fn tick(&mut self) {
        let now = self.is_playing.then(Instant::now);
        if let Some((before, now)) = std::mem::replace(&mut self.ticked, now).zip(now) {
            self.seconds += (now - before).as_secs_f64();
        }
        self.span = self.span.max((self.seconds / STRETCH).ceil() * STRETCH);
    }

    /// Pauses, so many sixtieths of a second later.
    pub fn step(&mut self, frames: f64) {
        (self.seconds, self.is_playing) = ((self.seconds + frames / 60.0).max(0.0), false);
    }
}
