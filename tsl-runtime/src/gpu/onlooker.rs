//! Tells the viewer which uniforms a frame reads, whoever records it.

use std::cell::RefCell;
use std::sync::Arc;

use crate::shader::inspect::Knob;

pub(crate) trait Onlooker: Send + Sync {
    /// A draw or a dispatch is about to read what `uniform` holds. It may be set first.
    fn reads(&self, uniform: Knob);

    /// A material is about to be drawn in a new way. It has this title, and uniforms of these
    /// [addresses](Knob::address) and names, its own first.
    fn meets(&self, title: &str, uniforms: Vec<(usize, String)>);
}

thread_local!(static CURRENT: RefCell<Option<Arc<dyn Onlooker>>> = const { RefCell::new(None) });

pub(crate) fn current() -> Option<Arc<dyn Onlooker>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Lets `onlooker` see what this thread records during `job`.
pub(crate) fn watched<T>(onlooker: Arc<dyn Onlooker>, job: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<dyn Onlooker>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }

    let _outer = Restore(CURRENT.replace(Some(onlooker)));
    job()
}
