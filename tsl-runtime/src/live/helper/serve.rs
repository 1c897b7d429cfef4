//! The helper's `main`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use super::process::{receive, send};
use super::wire::Exchange;
use super::{ANSWER_MARK, NumberPlaces, RecordingAnswer, RecordingRequest, Stranger, captured_resources};
use crate::ErrorKind;
use crate::graph::{BufferData, Contents, Location, Resource, lock};
use crate::lang::trace::{Listener, Replay, Trace, set_listener, take_lack};

/// Leads to one shader of the user's, wherever that is written.
pub struct Door<const NUMBER: u32>;

/// The expansion implements it for a [`Door`] and some type of its own. Nothing can name that type, but since there
/// is no other, rustc infers it.
pub trait Entrance<Unnamed> {
    /// Records the shader, and delivers it.
    fn enter();
}

#[derive(Default)]
struct Literals {
    positions: HashMap<String, HashMap<[u32; 3], u32>>,
    uniforms: Mutex<HashMap<u32, Resource>>,
}

impl Listener for Literals {
    fn number(&self, at: Location, bits: u32, _: &[&'static str]) -> Option<Resource> {
        let position = *self.positions.get(at.file())?.get(&[at.line(), at.column(), bits])?;
        Some(lock(&self.uniforms).entry(position).or_insert_with(|| Resource::literal(bits)).clone())
    }

    fn recorded(&self, _: &Trace) {}
}

/// Answers until the app is gone.
pub fn serve(doors: &[(u32, fn())]) {
    let (mut input, mut literals) = (io::stdin(), Literals::default());
    let Ok(greeting) = receive(&mut input) else { return };
    let places = Exchange::new(Location::caller()).read::<NumberPlaces>(&greeting, &mut |_| None);
    for ((file, place), position) in places.into_iter().flatten().zip(0..) {
        literals.positions.entry(file).or_default().insert(place, position);
    }
    let literals = Arc::new(literals);
    set_listener(Some(literals.clone()));
    while let Ok(request) = receive(&mut input) {
        let mut exchange = Exchange::new(Location::caller());
        let Some(request) = exchange.read(&request, &mut placeholder) else { return };
        let (answer, mut statics) = (record(doors, request), HashMap::<_, Vec<_>>::new());
        if let RecordingAnswer::Recorded(function) = &answer {
            captured_resources(function, &mut |resource, at, position| {
                statics.entry(resource).or_default().push((at, position))
            });
        }
        let numbers = HashMap::<_, _>::from_iter(
            lock(&literals.uniforms).iter().map(|(&position, it)| (it.clone(), position)),
        );
        let bytes = exchange.write(&answer, &|resource| match numbers.get(resource) {
            Some(&position) => Stranger::Number(position),
            None => Stranger::Static(resource.kind(), statics.get(resource).cloned().unwrap_or_default()),
        });
        let mut output = io::stdout().lock();
        if output.write_all(&[ANSWER_MARK]).and_then(|()| send(&mut output, &bytes)).is_err() {
            return;
        }
    }
}

fn placeholder(stranger: Stranger) -> Option<Resource> {
    let Stranger::Placeholder(kind, header, is_uniform_buffer) = stranger else { return None };
    let contents =
        if is_uniform_buffer { Contents::Buffer(BufferData::new(0, Vec::new())) } else { Contents::None };
    Some(Resource::with_header(header, kind, contents))
}

fn record(
    doors: &[(u32, fn())],
    RecordingRequest { door, captures, paths }: RecordingRequest,
) -> RecordingAnswer {
    let mut replay = Replay { paths: paths.into_iter().collect(), ..Replay::default() };
    captures.into_iter().for_each(|(key, given)| replay.captures.entry(key).or_default().push(given));
    let enter = || doors.iter().filter(|known| known.0 == door).for_each(|(_, enter)| enter());
    match catch_unwind(AssertUnwindSafe(|| replay.run(enter))) {
        Ok(Replay { lack: Some(lack), .. }) => RecordingAnswer::Lack(lack),
        Ok(Replay { result: Some(Ok(function)), .. }) => RecordingAnswer::Recorded(function),
        Ok(Replay { result: Some(Err(error)), .. }) if error.kind() == ErrorKind::Usage => {
            RecordingAnswer::Lack(error.message().to_owned())
        }
        Ok(Replay { result: Some(Err(error)), .. }) => RecordingAnswer::Mistake(error.to_string()),
        Ok(Replay { result: None, .. }) => RecordingAnswer::Lack("is left by its `host!` code".to_owned()),
        Err(panic) => RecordingAnswer::Lack(take_lack().unwrap_or_else(|| {
            let text =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("has `host!` code that panics where `main` has not run: {}", text.unwrap_or("no message"))
        })),
    }
}
