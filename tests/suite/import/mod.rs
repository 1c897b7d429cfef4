//! WGSL and GLSL that people already have. `tests/fuzz` also imports random programs.

mod functions;
mod globals;
mod glsl;
mod language;
mod limits;
mod mesa;

use tsl_runtime::__private::graph::{Builder, Location, Type};
use tsl_runtime::__private::import::{Import, Language, Translations};
use tsl_runtime::prelude::*;
use tsl_runtime::{Error, ErrorKind, Result};

use crate::language::gives;
use crate::support::{blamed_line, gpu};
use crate::wgsl::{has, lacks, photo, refused};

type Curve = Shader<fn(f32) -> f32>;

fn dispatch(program: &ComputeProgram, groups: u32) {
    let pipeline = gpu().compute_pipeline(program).unwrap();
    crate::gpu::compute_pass(gpu(), |recorder| {
        recorder.pipeline(&pipeline).dispatch_workgroups(groups, 1, 1)
    })
    .unwrap();
}

/// `fn f(x: f32) -> f32` of a text that is made at run time.
fn function_f(language: Language, text: &str) -> Result<Curve> {
    use tsl_runtime::__private::import::Supplied;
    let at = Location::caller();
    let mut code = Builder::new("shader", at);
    let arguments = [("x", Supplied::Value(code.param("x", Type::F32)))];
    let import = Import { language, file: "text", text, name: "f", result: Type::F32, at };
    let result = import.call(&mut code, &arguments, &mut Translations::default())?;
    code.return_(Some(result));
    Ok(Shader::from_function(Ok(code.finish(Type::F32))))
}

/// Checks that `f` of `text` is refused with these words, at this line of it.
#[track_caller]
fn refuses(language: Language, text: &str, words: &str, line: u32) -> Error {
    let error = function_f(language, text).and_then(|shader| shader.wgsl()).expect_err("it was imported");
    assert!(
        error.message().contains(words) && error.to_string().contains(&format!(": text:{line}:")),
        "{error}"
    );
    error
}
