//! Errors that only show while drawing, on their way from the render world to the app.

use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use bevy::render::RenderApp;
use tsl_runtime::{Error, ErrorKind};

/// A message for what only Bevy's device or assets can tell, such as a missing feature or an image of the wrong
/// format. It comes once for each cause, and is logged too.
#[derive(Message, Clone, Debug, Deref)]
pub struct TslError(Error);

/// Both worlds share one.
#[derive(Resource, Clone, Default)]
pub struct Failures(Arc<Mutex<Vec<Error>>>);

impl Failures {
    pub fn report(&self, error: Error) {
        error!("{error}");
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(error);
    }

    /// Reports an error unless it is the `last` one again. If it blames no line, it blames `at`.
    pub fn unless_repeated<T>(
        &self,
        result: Result<T, Error>,
        at: &'static Location<'static>,
        last: &mut Option<Error>,
    ) -> Option<T> {
        let result = result.map_err(|error| blame(error, at));
        let error = result.as_ref().err();
        if error != last.as_ref() {
            *last = error.cloned();
            last.iter().for_each(|error| self.report(error.clone()));
        }
        result.ok()
    }
}

pub fn blame(error: Error, at: &'static Location<'static>) -> Error {
    if error.location().is_some() { error } else { error.at(at) }
}

pub fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, message)
}

/// Refuses `count` of something, if the device takes fewer.
pub fn check_limit(what: &str, count: impl Into<u64>, most: impl Into<u64>) -> Result<(), Error> {
    let (count, most) = (count.into(), most.into());
    if count > most {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("{what}: this needs {count}, and Bevy's device allows {most}"),
        ));
    }
    Ok(())
}

pub fn plugin(app: &mut App) {
    let failures = Failures::default();
    app.add_message::<TslError>().insert_resource(failures.clone()).add_systems(First, deliver);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.insert_resource(failures);
    }
}

fn deliver(failures: Res<Failures>, mut messages: MessageWriter<TslError>) {
    messages.write_batch(failures.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..).map(TslError));
}
