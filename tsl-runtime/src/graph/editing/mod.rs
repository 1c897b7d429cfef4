//! How code that was recorded earlier learns of edits. The room `live` makes them.
//!
//! A function never changes. Each edit is a *revision*, in which [`latest`] gives another function for it, and what
//! was built from functions is built again by its [`Follower`]. The thread that prepares a revision sees it before the
//! others do, so all that is done by the time that it is shown.

mod follower;
mod gate;
mod lineage;

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub use follower::{Basis, Follower};
pub use gate::{Hold, between_frames, hold, set_gated};
pub use lineage::{Lineage, Provenance, traced_functions};

use super::{Function, lock};
use crate::Error;

/// Something, or what an edit has made of it.
pub type Latest<'a, T> = Cow<'a, T>;

/// The code of one revision.
pub trait Successors: Send + Sync {
    fn successor(&self, function: &Arc<Function>) -> Arc<Function>;

    /// Tells the user that something stays as it was.
    fn report(&self, error: Error);
}

type Revised = Option<(u64, Arc<dyn Successors>)>;

static SHOWN: Mutex<Revised> = Mutex::new(None);
static SHOWN_NUMBER: AtomicU64 = AtomicU64::new(0);
static NUMBERS_SO_FAR: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static PREVIEWED: RefCell<Revised> = const { RefCell::new(None) };
    /// What [`latest`] has given during [`Basis::during`].
    static ASKED: RefCell<Option<Vec<Arc<Function>>>> = const { RefCell::new(None) };
}

/// The number of the revision that this thread sees. It is zero until the files are watched.
#[inline]
pub fn revision() -> u64 {
    match SHOWN_NUMBER.load(Ordering::Acquire) {
        0 => 0,
        shown => previewed().map_or(shown, |(number, _)| number),
    }
}

pub fn is_previewing() -> bool {
    previewed().is_some()
}

fn previewed() -> Revised {
    PREVIEWED.try_with(|previewed| previewed.borrow().clone()).ok()?
}

fn successors() -> Option<Arc<dyn Successors>> {
    Some(previewed().or_else(|| lock(&SHOWN).clone())?.1)
}

/// What `function` is in this thread's revision.
pub fn latest(function: &Arc<Function>) -> Arc<Function> {
    if !function.lineage.follows {
        return function.clone();
    }
    let successors = (revision() > 0).then(successors).flatten();
    let latest = successors.map_or_else(|| function.clone(), |successors| successors.successor(function));
    _ = ASKED.try_with(|asked| asked.borrow_mut().iter_mut().for_each(|asked| asked.push(latest.clone())));
    latest
}

/// Starts a revision with the same code, which outdates what is cached by revision.
pub fn renew() {
    SHOWN_NUMBER.store(next_number(), Ordering::Release);
}

fn next_number() -> u64 {
    NUMBERS_SO_FAR.fetch_add(1, Ordering::Relaxed) + 1
}

/// Runs `check` and then every [`Follower`] in a new revision, as long as `is_sound`. The result shows it to all threads.
pub fn preview(
    successors: Arc<dyn Successors>,
    check: impl FnOnce(),
    is_sound: impl Fn() -> bool,
) -> Box<dyn FnOnce() + Send> {
    let number = next_number();
    PREVIEWED.set(Some((number, successors.clone())));
    check();
    follower::all().iter().take_while(|_| is_sound()).for_each(|follower| follower.catch_up());
    PREVIEWED.set(None);
    Box::new(move || {
        *lock(&SHOWN) = Some((number, successors));
        SHOWN_NUMBER.store(number, Ordering::Release);
    })
}

/// Adds to a list of things that may have been dropped. It grows only for those that live.
fn enlist<T: ?Sized>(list: &Mutex<Vec<std::sync::Weak<T>>>, item: &Arc<T>) {
    let mut list = lock(list);
    if list.len() == list.capacity() {
        list.retain(|item| item.strong_count() > 0);
        let survivors = list.len();
        list.reserve(survivors);
    }
    list.push(Arc::downgrade(item));
}
