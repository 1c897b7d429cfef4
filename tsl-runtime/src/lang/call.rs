//! Recording a function, and calling it from the one around it.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;

use smallvec::SmallVec;

use super::control::Exit;
use super::recorder::{Frame, Key, Recorder, inspect, install, mistake, record, step, step_at};
use super::{Captured, Handle, In, InOut, Is, Node, Passable, StageInput, Target, Value, Var};
use super::{for_each_tuple, part_type};
use crate::graph::{Argument, Expr, Function, Location, Root, Step, Type, ValueId};
use crate::{Error, ErrorKind, Result};

const MAX_CALL_DEPTH: usize = 64;

/// What is known of a function before its body runs.
pub struct Callee {
    pub name: &'static str,
    /// Tells it from every other function and instantiation. None if its body depends on more than
    /// that: on `#[host]` arguments, functions or captures.
    pub identity: Option<TypeId>,
    pub runs_host_code: bool,
    pub inline: bool,
}

pub fn identity(closure: impl Any) -> Option<TypeId> {
    Some(closure.type_id())
}

/// The recording of one body with result `R`.
pub struct Call<R> {
    body: Body,
    result: PhantomData<Node<R>>,
}

struct Body {
    state: Cell<State>,
    /// The parameters as the body sees them.
    params: SmallVec<[Handle; 6]>,
    inline: Option<Exit>,
    /// The result of an inlined body that returned once, at its end.
    direct: Cell<Option<Handle>>,
    at: Location,
}

#[derive(Default)]
enum State {
    /// A `Shader`, and the recording that it interrupts.
    Root(Option<Box<Recorder>>),
    Nested(Passed),
    Inline,
    Done(Handle),
    #[default]
    Finished,
}

/// The caller's side of a call.
#[derive(Default)]
struct Passed {
    arguments: Vec<Argument>,
    /// Swizzles lent as `&mut`, each with the variable that stands in for it.
    copies: Vec<(Target, Target)>,
}

impl<R: Value> Call<R> {
    /// Starts a `Shader`.
    #[track_caller]
    pub fn root() -> Self {
        let at = std::panic::Location::caller();
        let interrupted = install(Some(Recorder::new(Frame::new("shader", at))));
        Self { body: Body::new(State::Root(interrupted), at), result: PhantomData }
    }

    /// Ends a `Shader`.
    pub fn into_function(self) -> Result<Arc<Function>> {
        self.body.finish_root(R::TYPE)
    }

    /// Starts a function that a shader calls with these named arguments.
    #[track_caller]
    #[inline]
    pub fn enter(callee: Callee, arguments: &[(&'static str, Handle)]) -> Self {
        Self { body: Body::enter(callee, arguments, std::panic::Location::caller()), result: PhantomData }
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
    pub fn return_(&self, value: Node<impl Is<R>>) {
        self.body.return_(value.handle);
    }

    #[inline]
    pub fn finish(self) -> Node<R> {
        Node::new(self.body.finish(R::TYPE, None))
    }

    /// Ends a function that `wgsl` defines.
    pub fn finish_foreign(self, wgsl: &str) -> Node<R> {
        Node::new(self.body.finish(R::TYPE, Some(wgsl)))
    }

    /// Ends a function without calling it, and gives it with the arguments that a call needs.
    pub(super) fn into_callee(self) -> Option<(Arc<Function>, Vec<Argument>)> {
        let State::Nested(mut passed) = self.body.state.take() else { return None };
        let function =
            step_at(self.body.at, |recorder| self.body.close(recorder, &mut passed, R::TYPE, None))?;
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

impl Body {
    fn new(state: State, at: Location) -> Self {
        Self { state: Cell::new(state), params: SmallVec::new(), inline: None, direct: Cell::new(None), at }
    }

    fn enter(callee: Callee, arguments: &[(&'static str, Handle)], at: Location) -> Self {
        let mut body = Self::new(State::Done(Handle::Poison), at);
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
            match (handle, &mut key) {
                (Handle::Resource { index, .. }, Some((_, resources))) => resources.push(index),
                (Handle::Target { .. }, _) => {
                    let target = recorder.target(handle)?;
                    if targets.iter().any(|other| other.overlaps(&target)) {
                        return Err(mistake(format!(
                            "`{name}` overlaps another `&mut` argument of this call"
                        )));
                    }
                    key = key.filter(|_| !target.is_shared(recorder.function()));
                    targets.push(target);
                }
                _ => {}
            }
        }
        let key = key.filter(|_| !callee.runs_host_code);
        check_depth(recorder, callee.name, key.as_ref())?;
        recorder.frame.ran_host_code |= callee.runs_host_code;

        if callee.inline {
            recorder.calls.push((callee.name, key));
            self.params = arguments.iter().map(|&(_, handle)| handle).collect();
            self.inline = Some(Exit::open(recorder));
            self.state.set(State::Inline);
            return Ok(());
        }
        let known = key.as_ref().and_then(|key| recorder.known.get(key)).cloned();
        let mut frame = known.is_none().then(|| Frame::new(callee.name, self.at));
        let mut passed = Passed::default();
        for &(name, handle) in arguments {
            self.params.push(passed.add(recorder, frame.as_mut(), name, handle)?);
        }
        if let Some(function) = known {
            let result = passed.call(recorder, &function);
            self.state.set(State::Done(recorder.handle(result)));
        } else if let Some(mut frame) = frame {
            frame.ran_host_code = callee.runs_host_code;
            recorder.calls.push((callee.name, key));
            let caller = std::mem::replace(&mut recorder.frame, frame);
            recorder.outer.push(caller);
            self.state.set(State::Nested(passed));
        }
        Ok(())
    }

    fn needs_body(&self) -> bool {
        let state = self.state.take();
        let needed = !matches!(state, State::Done(_));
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

    fn finish(&self, ty: Type, foreign: Option<&str>) -> Handle {
        let finished = match (self.state.take(), &self.inline) {
            (State::Done(result), _) => Some(result),
            (State::Nested(mut passed), _) => step_at(self.at, |recorder| {
                let function = self.close(recorder, &mut passed, ty, foreign)?;
                let result = passed.call(recorder, &function);
                Ok(recorder.handle(result))
            }),
            (State::Inline, Some(exit)) => step_at(self.at, |recorder| {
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
    fn close(
        &self,
        recorder: &mut Recorder,
        passed: &mut Passed,
        ty: Type,
        foreign: Option<&str>,
    ) -> Result<Arc<Function>> {
        let textures =
            self.params.iter().filter(|param| foreign.is_some() && matches!(param, Handle::Resource { .. }));
        let textures = textures.map(|&param| recorder.resource_id(param)).collect::<Result<Vec<_>>>()?;
        let (Some(caller), Some((_, key))) = (recorder.outer.pop(), recorder.calls.pop()) else {
            return Err(left_early());
        };
        let frame = std::mem::replace(&mut recorder.frame, caller);
        let function = match foreign {
            Some(wgsl) => frame.builder.finish_foreign(ty, wgsl.into(), &textures),
            None => frame.builder.finish(ty),
        };
        recorder.frame.ran_host_code |= frame.ran_host_code;
        if let Some(key) = key.filter(|_| !frame.ran_host_code && frame.captures.is_empty()) {
            recorder.known.insert(key, function.clone());
        }
        for (captured, _) in frame.captures {
            passed.arguments.push(Argument::Value(recorder.value(captured)?));
        }
        Ok(function)
    }

    fn finish_root(&self, ty: Type) -> Result<Arc<Function>> {
        let State::Root(interrupted) = self.state.take() else { return Err(left_early()) };
        let recorder = *install(interrupted).ok_or_else(left_early)?;
        match recorder.error {
            Some(error) if error.location().is_none() => Err(error.at(self.at)),
            Some(error) => Err(error),
            None => Ok(recorder.frame.builder.finish(ty)),
        }
    }
}

/// Runs when `host!` code panics or jumps out of the body.
impl Drop for Body {
    fn drop(&mut self) {
        match self.state.take() {
            State::Root(interrupted) => drop(install(interrupted)),
            State::Nested(_) | State::Inline => drop(step_at(self.at, |_| Err::<(), _>(left_early()))),
            State::Done(_) | State::Finished => {}
        }
    }
}

fn left_early() -> Error {
    mistake("`host!` code left this function before its end")
}

fn check_depth(recorder: &Recorder, name: &str, key: Option<&Key>) -> Result<()> {
    let repeated = recorder.calls.iter().position(|(_, open)| key.is_some() && open.as_ref() == key);
    let too_deep = recorder.calls.len() >= MAX_CALL_DEPTH;
    let cycle = repeated.or_else(|| recorder.calls.iter().rposition(|(open, _)| too_deep && *open == name));
    match cycle {
        Some(start) => {
            let chain: String =
                recorder.calls[start..].iter().map(|(name, _)| format!("`{name}` calls ")).collect();
            Err(mistake(format!("{chain}`{name}`, and a GPU cannot recurse; write a loop")))
        }
        None if too_deep => {
            Err(Error::new(ErrorKind::Limit, format!("calls are nested more than {MAX_CALL_DEPTH} deep")))
        }
        None => Ok(()),
    }
}

impl Passed {
    /// Passes one argument, and gives the parameter that `callee` sees for it.
    fn add(
        &mut self,
        caller: &mut Recorder,
        callee: Option<&mut Frame>,
        name: &'static str,
        handle: Handle,
    ) -> Result<Handle> {
        let mut target = match handle {
            Handle::Resource { .. } => return Ok(handle),
            Handle::Target { .. } => caller.target(handle)?,
            _ => {
                let value = caller.value(handle)?;
                self.arguments.push(Argument::Value(value));
                return Ok(callee.map_or(Handle::Poison, |callee| callee.param(name, caller.ty(value))));
            }
        };
        if let (Root::Resource(id), true) = (target.place.root, target.is_shared(caller.function())) {
            // A copy in and out would undo what other invocations write, so the callee is made for
            // this memory, and takes only the indices.
            let Some(callee) = callee else { return Ok(Handle::Poison) };
            let used = &caller.function()[id];
            target.place.root = Root::Resource(callee.builder.resource(&used.resource, used.name));
            for step in &mut target.place.path {
                if let Step::Index(index) = step {
                    self.arguments.push(Argument::Value(*index));
                    *index = callee.builder.param(name, caller.ty(*index));
                }
            }
            return Ok(callee.add_target(target));
        }
        let ty = target.ty(caller.function());
        if !target.components.is_empty() {
            let value = target.load(caller);
            let copy = Target::whole(caller.declare(name, value));
            self.copies.push((std::mem::replace(&mut target, copy.clone()), copy));
        }
        self.arguments.push(Argument::Mut(target.place));
        Ok(callee.map_or(Handle::Poison, |callee| {
            let variable = callee.builder.mut_param(name, ty);
            callee.add_target(Target::whole(variable))
        }))
    }

    fn call(self, caller: &mut Recorder, function: &Arc<Function>) -> ValueId {
        let result = caller.call(function, &self.arguments);
        for (target, copy) in self.copies {
            let value = copy.load(caller);
            target.store(caller, value);
        }
        caller.frame.latest_call =
            Some(result).filter(|&id| matches!(caller.function()[id].expr, Expr::Call(..)));
        result
    }
}

/// Calls a function that was recorded earlier.
pub(crate) fn call_recorded<R>(function: &Result<Arc<Function>>, arguments: &[Handle]) -> Node<R> {
    let at = inspect(|recorder| recorder.at).unwrap_or(std::panic::Location::caller());
    Node::new(super::recorder::record_at(at, &mut |recorder| {
        let arguments = arguments.iter().map(|&handle| recorder.value(handle).map(Argument::Value));
        let passed = Passed { arguments: arguments.collect::<Result<_>>()?, copies: Vec::new() };
        Ok(passed.call(recorder, function.as_ref().map_err(Clone::clone)?))
    }))
}

/// What a call in a shader gives.
#[diagnostic::on_unimplemented(
    message = "this is a Rust function, which a shader cannot call",
    label = "returns the Rust value `{Self}`",
    note = "declare it in `shader!`, or write `host!(..)` around the call to run it once while the shader is recorded"
)]
pub trait Returned<T> {
    fn at(self, call: Location) -> Node<T>;
}

#[diagnostic::do_not_recommend]
impl<T> Returned<T> for Node<T> {
    #[inline]
    fn at(self, call: Location) -> Self {
        blame(call);
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T> Returned<T> for StageInput<T> {
    fn at(self, call: Location) -> Node<T> {
        self.read(call)
    }
}

/// Gives the latest call, or the error that it caused, the line of the call.
fn blame(call: Location) {
    inspect(|recorder| {
        recorder.at = call;
        if let Some(value) = recorder.frame.latest_call.take() {
            recorder.relocate(value);
        }
        recorder.error = recorder
            .error
            .take()
            .map(|error| if error.location().is_none() { error.at(call) } else { error });
    });
}

#[track_caller]
#[inline]
pub fn returned<T>(result: impl Returned<T>) -> Node<T> {
    result.at(std::panic::Location::caller())
}

/// The type of a function that shaders call, such as `fn(Vec3) -> f32`.
pub trait FunctionType: 'static {
    type Callable<'a>: ?Sized + 'a;
}

/// A parameter that takes a function of type `F`: a shader function, a closure or a `Shader`.
pub type InFn<'a, F> = &'a dyn FnArg<F>;

#[diagnostic::on_unimplemented(
    message = "expected a shader function, a closure or a `Shader` of type `{F}`",
    label = "expected `{F}`"
)]
pub trait FnArg<F: FunctionType> {
    fn callable(&self) -> &F::Callable<'_>;
}

pub struct AsFunction;

macro_rules! function_type {
    ($($name:ident $position:tt)*) => {
        impl<$($name: 'static,)* R: 'static> FunctionType for fn($($name),*) -> R {
            type Callable<'a> = dyn Fn($(In<$name>),*) -> Node<R> + 'a;
        }

        #[diagnostic::do_not_recommend]
        impl<S, $($name: 'static,)* R: 'static> FnArg<fn($($name),*) -> R> for Captured<'_, S, AsFunction>
        where
            S: Fn($(In<$name>),*) -> Node<R>,
        {
            fn callable(&self) -> &(dyn Fn($(In<$name>),*) -> Node<R> + '_) {
                self.source
            }
        }
    };
}

function_type!();
for_each_tuple!(function_type);
