//! Builds pipelines in a browser.

use super::pending::Promise;
use super::{FixedState, Prepared};
use crate::Result;

pub(super) fn start<S: FixedState>(
    prepare: impl FnOnce() -> Result<Prepared<S>> + Send + 'static,
    promise: Promise<S::Pipeline>,
) {
    if promise.is_wanted() {
        promise.keep(prepare().and_then(S::pipeline));
    }
}
