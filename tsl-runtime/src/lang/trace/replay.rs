//! What stands for a shader's captures and its `host!` code in a process where the app's `main` has not run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::sync::Arc;

use super::{HostPath, Obtained, PlainArgument, with_trace};
use crate::Result;
use crate::graph::{Function, Location};
use crate::lang::host::{constant_at, read, refer_to};
use crate::lang::recorder::{mistake, record_at};
use crate::lang::{Capture, Captured, Handle, HostArg, Node, Outermost, Value, Var, Writable, group};

/// One trace, with each capture under the name that it has in the source.
#[derive(Default)]
pub(crate) struct Replay {
    pub captures: BTreeMap<(String, HostPath), Vec<(&'static str, Obtained)>>,
    pub paths: BTreeSet<HostPath>,
    /// What the new code asked for in vain, as a clause about the shader.
    pub lack: Option<String>,
    pub result: Option<Result<Arc<Function>>>,
}

thread_local! {
    static REPLAY: RefCell<Replay> = RefCell::default();
}

impl Replay {
    pub fn run(self, record: impl FnOnce()) -> Self {
        REPLAY.set(self);
        record();
        REPLAY.take()
    }

    /// What `key` was, anywhere inside the turns and arms that are open.
    fn find(key: &str) -> Result<(&'static str, Obtained), String> {
        let (start, what) = ((key.to_owned(), path()), if key.starts_with('#') { "host!(..)" } else { key });
        REPLAY.with_borrow(|replay| {
            let inside = replay.captures.range(start.clone()..);
            let inside = inside.take_while(|((other, path), _)| other == key && path.starts_with(&start.1));
            let mut all = inside.flat_map(|(_, all)| all);
            let first = all.next().ok_or_else(|| format!("uses `{what}` where it did not before"))?;
            match all.all(|other| other.1.same_as(&first.1)) {
                true => Ok(first.clone()),
                false => Err(format!("got several values from `{what}`")),
            }
        })
    }
}

fn path() -> HostPath {
    with_trace(|trace| trace.path.clone()).unwrap_or_default()
}

fn lacks(what: &str) {
    REPLAY.with_borrow_mut(|replay| _ = replay.lack.get_or_insert_with(|| what.to_owned()));
}

/// Stands for whatever gave the shader a `T`. It is no error to have nothing for it until it is used.
pub struct Replayed<T, const IS_WRITABLE: bool>(Result<(&'static str, Obtained), String>, PhantomData<T>);

pub struct AsReplayed;

pub fn replayed<T, const IS_WRITABLE: bool>(key: &str) -> Replayed<T, IS_WRITABLE> {
    Replayed(Replay::find(key), PhantomData)
}

#[diagnostic::do_not_recommend]
impl<T, const IS_WRITABLE: bool> Capture<AsReplayed> for Replayed<T, IS_WRITABLE> {
    type Output = T;

    fn capture(&self, _: &'static str, at: Location) -> Node<T> {
        Node::new(match &self.0 {
            Ok((name, given)) => give(given, name, at),
            Err(lack) => refuse(lack, at),
        })
    }
}

#[diagnostic::do_not_recommend]
impl<T> Writable<AsReplayed> for Replayed<T, true> {}

#[diagnostic::do_not_recommend]
impl<T: PlainArgument> HostArg<T> for Captured<'_, Replayed<T, false>, ()> {
    fn value(&self) -> T {
        match &self.source.0 {
            Ok((_, Obtained::Value(_, words))) => return T::from_words(words),
            Ok(_) => refuse("passes a handle to a `#[host]` parameter", self.at),
            Err(lack) => refuse(lack, self.at),
        };
        T::default()
    }
}

fn refuse(lack: &str, at: Location) -> Handle {
    lacks(lack);
    record_at(at, &mut |_| Err(mistake(lack)))
}

fn give(given: &Obtained, name: &'static str, at: Location) -> Handle {
    match given {
        Obtained::Value(ty, words) => constant_at(at, name, *ty, words.clone()),
        Obtained::Read(resource) => read(resource, name, at),
        Obtained::View(view) => refer_to::<()>(view.clone(), name, at).handle,
        Obtained::Group(parts) => {
            group::<()>(&Vec::from_iter(parts.iter().map(|(name, part)| (*name, give(part, name, at)))), at)
                .handle
        }
        Obtained::Shader(_) => refuse("uses a `Shader` as a value", at),
    }
}

/// The function of a captured `Shader`. An error of a kind that recording never gives tells that there is none.
pub fn replayed_function(key: &str) -> Result<Arc<Function>> {
    match Replay::find(key) {
        Ok((_, Obtained::Shader(function))) => Ok(function),
        other => Err(crate::Error::new(crate::ErrorKind::Usage, other.err().unwrap_or_default())),
    }
}

/// The turns or arms of `construct` that were taken here.
fn taken(construct: u32) -> Vec<u32> {
    let here = path();
    let [first, last] = [0, u32::MAX].map(|turn| [&here[..], &[[construct, turn]]].concat());
    REPLAY.with_borrow(|replay| {
        let paths = replay.paths.range(first..=last).filter(|path| path.len() == here.len() + 1);
        paths.map(|path| path[here.len()][1]).collect()
    })
}

/// The arm of a `host!` branch that was taken here.
pub fn replayed_arm(construct: u32) -> u32 {
    if let [only] = taken(construct)[..] { only } else { u32::MAX }
}

/// In place of an arm that was not taken.
pub fn untaken_arm() -> ! {
    lacks("reaches `host!` code where it did not before");
    std::panic::resume_unwind(Box::new(()))
}

/// The turns of a `host!` loop. It is an error to run out of them if the loop was left early.
pub fn replayed_turns(construct: u32) -> impl Iterator<Item = ()> {
    let turns = taken(construct);
    let has_end = turns.first() == Some(&0);
    let end = std::iter::from_fn(move || if has_end { None } else { untaken_arm() });
    std::iter::repeat_n((), turns.len() - usize::from(has_end)).chain(end)
}

/// Gives the result of the recording.
pub fn deliver(result: Result<Arc<Function>>) {
    REPLAY.with_borrow_mut(|replay| replay.result = Some(result));
}

/// What a lack is called, also after a panic.
pub(crate) fn take_lack() -> Option<String> {
    REPLAY.take().lack
}

/// Records a `fn` as a call from plain Rust does.
pub struct ReplayedCall(Outermost);

impl ReplayedCall {
    #[track_caller]
    pub fn begin() -> Self {
        Self(Outermost::begin(true, Location::caller()))
    }

    pub fn value<T: Value>(&mut self) -> Node<T> {
        Node::new(self.0.param(T::TYPE))
    }

    pub fn lent<T: Value>(&mut self) -> Var<T> {
        Var::new(self.0.mut_param(T::TYPE))
    }

    pub fn finish<R>(self, result: Node<R>) {
        deliver(self.0.finish(result.handle).map(|(function, _)| function));
    }
}
