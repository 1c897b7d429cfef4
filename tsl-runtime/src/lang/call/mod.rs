//! Recording a function, and calling it from the one around it.

pub mod aliases;
mod depth;
mod function_arg;
mod hand_back;
mod import;
mod known;
mod may_build;
mod naming;
mod outermost;
mod passing;
mod returned;
mod signature;

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;

pub(super) use depth::Underway;
pub use function_arg::*;
pub(super) use hand_back::handed_back;
pub use hand_back::*;
pub(super) use known::{CallKey, Known, borrow_from_rust};
pub use may_build::*;
pub use naming::*;
pub(crate) use outermost::Outermost;
use passing::Passed;
pub(crate) use passing::call_recorded;
pub use returned::*;
pub use signature::*;
use smallvec::SmallVec;

use super::control::Exit;
use super::recorder::{OpenFunction, Recorder, inspect, install, mistake, record, step, step_at};
use super::{Handle, In, InOut, Node, NodeOf, Passable, Target, Value, Var, part_type};
use crate::graph::{Argument, Function, Location, Type};
use crate::{Error, Result};

/// What is known of a function before its body runs.
pub struct Callee {
    pub name: &'static str,
    /// Tells it from every other function and instantiation. None if its body depends on more than
    /// that: on `#[host]` arguments, functions or captures.
    pub identity: Option<TypeId>,
    pub host_code: HostCode,
    pub inline: bool,
}

/// How far plain Rust decides what a function records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HostCode {
    None,
    /// It gives values, which may be others at the next call.
    Computes,
    /// It also chooses or repeats code, and so can end a recursion.
    Chooses,
}

pub fn identity(closure: impl Any) -> Option<TypeId> {
    Some(closure.type_id())
}

/// The recording of one body with result `R`.
pub struct Call<R> {
    body: OpenCall,
    ty: Type,
    result: PhantomData<Node<R>>,
}

struct OpenCall {
    state: Cell<CallState>,
    /// The parameters as the body sees them.
    params: SmallVec<[Handle; 6]>,
    inline: Option<Exit>,
    /// The result of an inlined body that returned once, at its end.
    direct: Cell<Option<Handle>>,
    at: Location,
}

#[derive(Default)]
enum CallState {
    /// A `Shader`, and the recording that it interrupts.
    Root(Option<Box<Recorder>>),
    Nested(Passed),
    Inline,
    Done(Handle),
    #[default]
    Finished,
}

impl<R> Call<R> {
    /// Starts a `Shader`.
    #[track_caller]
    pub fn root() -> Self
    where
        R: Value,
    {
        let at = Location::caller();
        let interrupted = install(Some(Recorder::new(OpenFunction::new("shader", at))));
        Self { body: OpenCall::new(CallState::Root(interrupted), at), ty: R::TYPE, result: PhantomData }
    }

    /// Ends a `Shader`.
    pub fn into_function(self) -> Result<Arc<Function>> {
        self.body.finish_root(self.ty)
    }

    /// Starts a function that a shader calls with these named arguments.
    #[track_caller]
    #[inline]
    pub fn enter(callee: Callee, arguments: &[(&'static str, Handle)]) -> Self
    where
        R: Value,
    {
        Self {
            body: OpenCall::enter(callee, arguments, Location::caller()),
            ty: R::TYPE,
            result: PhantomData,
        }
    }

    /// Whether the body must run before [`Self::finish`].
    #[inline]
    pub fn needs_body(&self) -> bool {
        self.body.needs_body()
    }

    #[inline]
    pub fn param<T: Passable>(&self, position: usize, _: In<T>) -> Node<T> {
        Node::new(self.body.params[position])
    }

    #[inline]
    pub fn mut_param<T: Passable>(&self, position: usize, _: InOut<T>) -> Var<T> {
        Var::new(self.body.params[position])
    }

    #[track_caller]
    #[inline]
    pub fn return_(&self, value: impl NodeOf<R>) {
        self.body.return_(value.handle());
    }

    #[inline]
    pub fn finish(self) -> Node<R> {
        Node::new(self.body.finish(self.ty))
    }

    /// Ends a function without calling it, and gives it with the arguments that a call needs.
    pub(super) fn into_callee(self) -> Option<(Arc<Function>, Vec<Argument>)> {
        let CallState::Nested(mut passed) = self.body.state.take() else { return None };
        let function = step_at(self.body.at, |recorder| self.body.close(recorder, &mut passed, self.ty))?;
        Some((function, passed.arguments))
    }
}

/// Adds a parameter to a `Shader`. On a type that is no value rustc finds no such function, and so
/// says nothing more about the parameter.
pub trait Parameter: Sized {
    #[track_caller]
    fn shader_parameter(name: &'static str) -> Node<Self>;
}

impl<T: Value> Parameter for T {
    fn shader_parameter(name: &'static str) -> Node<T> {
        record(|recorder| Ok(recorder.param(name, const { part_type::<T>() })))
    }
}

impl OpenCall {
    fn new(state: CallState, at: Location) -> Self {
        Self { state: Cell::new(state), params: SmallVec::new(), inline: None, direct: Cell::new(None), at }
    }

    fn enter(callee: Callee, arguments: &[(&'static str, Handle)], at: Location) -> Self {
        let mut body = Self::new(CallState::Done(Handle::Poison), at);
        inspect(|recorder| {
            // The error gets its line from `returned`, which knows the call's.
            if recorder.error.is_none() {
                recorder.error = body.begin(recorder, &callee, arguments).err();
            }
        });
        body
    }

    fn begin(
        &mut self,
        recorder: &mut Recorder,
        callee: &Callee,
        arguments: &[(&'static str, Handle)],
    ) -> Result<()> {
        let mut targets: SmallVec<[Target; 2]> = SmallVec::new();
        let mut key = callee.identity.map(|identity| (identity, SmallVec::new()));
        for &(name, handle) in arguments {
            let mut parts = SmallVec::new();
            match (handle, &mut key) {
                (Handle::Resource { index, .. }, Some((_, resources))) => resources.push(index),
                (Handle::Target { .. }, _) => parts.push(handle),
                (Handle::Group { .. }, key) if let Some(group) = recorder.group(handle)? => {
                    recorder.flatten(
                        &group,
                        &mut parts,
                        key.as_mut().map_or(&mut SmallVec::new(), |key| &mut key.1),
                    )?;
                }
                _ => continue,
            }
            for lent in parts.into_iter().filter(|part| matches!(part, Handle::Target { .. })) {
                let target = recorder.target(lent)?;
                if targets.iter().any(|other| other.overlaps(&target)) {
                    return Err(mistake(format!("`{name}` overlaps another `&mut` argument of this call")));
                }
                key = key.filter(|_| !target.is_shared(recorder.function()));
                targets.push(target);
            }
        }
        let &Callee { name, host_code, .. } = callee;
        let (runs_host_code, borrowings) = (host_code != HostCode::None, recorder.known.borrowings);
        let call =
            Underway { name, at: self.at, key: key.filter(|_| !runs_host_code), host_code, borrowings };
        depth::check(&recorder.calls, &call)?;
        recorder.frame.ran_host_code |= runs_host_code;

        if callee.inline {
            recorder.calls.push(call);
            self.params = arguments.iter().map(|&(_, handle)| handle).collect();
            self.inline = Some(Exit::open(recorder));
            self.state.set(CallState::Inline);
            return Ok(());
        }
        let known = call.key.as_ref().and_then(|key| recorder.known.get(key));
        let mut frame = known.is_none().then(|| OpenFunction::new(callee.name, self.at));
        let mut passed = Passed::default();
        for &(name, handle) in arguments {
            self.params.push(passed.add(recorder, frame.as_mut(), name, handle)?);
        }
        if let Some(function) = known {
            let result = passed.call(recorder, &function);
            self.state.set(CallState::Done(recorder.handle(result)));
        } else if let Some(mut frame) = frame {
            frame.ran_host_code = runs_host_code;
            recorder.calls.push(call);
            let caller = std::mem::replace(&mut recorder.frame, frame);
            recorder.outer.push(caller);
            self.state.set(CallState::Nested(passed));
        }
        Ok(())
    }

    fn needs_body(&self) -> bool {
        let state = self.state.take();
        let needed = !matches!(state, CallState::Done(_));
        self.state.set(state);
        needed
    }

    #[track_caller]
    fn return_(&self, value: Handle) {
        step(|recorder| {
            match &self.inline {
                Some(exit) if exit.is_only_way_out(recorder) => self.direct.set(Some(value)),
                Some(exit) => exit.leave(recorder, value)?,
                None if value == Handle::Unit && recorder.depth() == 1 => {}
                None => {
                    let value = (value != Handle::Unit).then(|| recorder.value(value)).transpose()?;
                    recorder.return_(value);
                }
            }
            Ok(())
        });
    }

    fn finish(&self, ty: Type) -> Handle {
        let finished = match (self.state.take(), &self.inline) {
            (CallState::Done(result), _) => Some(result),
            (CallState::Nested(mut passed), _) => step_at(self.at, |recorder| {
                let function = self.close(recorder, &mut passed, ty)?;
                let result = passed.call(recorder, &function);
                Ok(recorder.handle(result))
            }),
            (CallState::Inline, Some(exit)) => step_at(self.at, |recorder| {
                recorder.calls.pop();
                Ok(match self.direct.get() {
                    Some(result) => {
                        recorder.dissolve();
                        result
                    }
                    None => exit.close(recorder, ty),
                })
            }),
            _ => None,
        };
        finished.unwrap_or(Handle::Poison)
    }

    /// Goes back to the caller's frame, and adds what the function captured to `passed`.
    fn close(&self, recorder: &mut Recorder, passed: &mut Passed, ty: Type) -> Result<Arc<Function>> {
        let (Some(caller), Some(call)) = (recorder.outer.pop(), recorder.calls.pop()) else {
            return Err(left_early());
        };
        let mut frame = std::mem::replace(&mut recorder.frame, caller);
        recorder.pass_captures(&mut frame, &mut passed.arguments)?;
        frame.complete(ty);
        let function = frame.builder.finish(ty);
        recorder.frame.ran_host_code |= frame.ran_host_code;
        if let Some(key) = call.key.filter(|_| !frame.ran_host_code && frame.captures.is_empty()) {
            recorder.known.insert(key, &function, call.borrowings);
        }
        Ok(function)
    }

    fn finish_root(&self, ty: Type) -> Result<Arc<Function>> {
        let CallState::Root(interrupted) = self.state.take() else { return Err(left_early()) };
        let mut recorder = *install(interrupted).ok_or_else(left_early)?;
        let function = match recorder.error {
            Some(error) if error.location().is_none() => Err(error.at(self.at)),
            Some(error) => Err(error),
            None => {
                recorder.frame.complete(ty);
                Ok(recorder.frame.builder.finish(ty))
            }
        };
        #[cfg(feature = "live")]
        let function = super::trace::Trace::close(recorder.trace, function, false);
        function
    }
}

/// Runs when `host!` code panics or jumps out of the body.
impl Drop for OpenCall {
    fn drop(&mut self) {
        match self.state.take() {
            CallState::Root(interrupted) => drop(install(interrupted)),
            CallState::Nested(_) | CallState::Inline => _ = step_at(self.at, |_| Err::<(), _>(left_early())),
            CallState::Done(_) | CallState::Finished => {}
        }
    }
}

fn left_early() -> Error {
    mistake("`host!` code left this function before its end")
}
