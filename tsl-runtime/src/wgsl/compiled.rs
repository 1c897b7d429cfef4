//! The public face of a compiled module.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::{Dialect, Interface, Module};
use crate::Result;
use crate::graph::Program;

/// A shader or a program as validated WGSL, with what it needs bound and where each line came from.
///
/// Clones share one copy. The features `spirv`, `msl`, `hlsl` and `glsl` each add a method of that
/// name, which translates it, and `export`, which chooses the conventions for that.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
/// assert!(compiled.wgsl().contains("fn fs_main("));
/// assert!(compiled.interface().bindings.is_empty());
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Compiled {
    pub(crate) module: Arc<Module>,
    /// The module's interface with other handles, if it was compiled for another program of the same code.
    pub(crate) rebound: Option<Arc<Interface>>,
}

impl Compiled {
    #[doc(hidden)]
    pub fn new(program: &Program) -> Result<Self> {
        let module = super::compile(program, Dialect::of(&program.placement))?;
        module.interface.flat.check(&[]).map(|()| Self::of(module))
    }

    pub(crate) fn of(module: Module) -> Self {
        Self { module: Arc::new(module), rebound: None }
    }

    /// The whole module. Its entry points are `vs_main`, `fs_main` and `cs_main`, after any prefix.
    pub fn wgsl(&self) -> &str {
        &self.module.text
    }

    /// The module for naga, and so for wgpu outside a browser. It differs from [`wgsl`](Self::wgsl) only
    /// with subgroups: WGSL demands `enable subgroups;`, and naga refuses that line.
    pub fn wgsl_for_naga(&self) -> Cow<'_, str> {
        super::directives::for_naga(self.wgsl(), &self.interface().features)
    }

    /// The `enable` and `diagnostic` lines that open the module. Beside other WGSL, they must come before
    /// every declaration.
    pub fn directives(&self) -> &str {
        &self.wgsl()[..self.interface().directives]
    }

    /// The same as in [`wgsl_for_naga`](Self::wgsl_for_naga).
    pub fn directives_for_naga(&self) -> Cow<'_, str> {
        super::directives::for_naga(self.directives(), &self.interface().features)
    }

    /// The module after its [`directives`](Self::directives).
    pub fn declarations(&self) -> &str {
        &self.wgsl()[self.interface().directives..]
    }

    /// The entry points, bindings and memory layouts.
    pub fn interface(&self) -> &Interface {
        self.rebound.as_deref().unwrap_or(&self.module.interface)
    }

    /// The Rust that a line of the WGSL came from. Lines count from 1, as in compilers' messages.
    /// Empty lines, types and generated helpers have none.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let compiled = shader!(|x: f32| sqrt(x)).compile()?;
    /// let line = 1 + compiled.wgsl().lines().position(|line| line.contains("sqrt(")).unwrap();
    /// assert_eq!(compiled.rust_location(line).map(|at| at.line()), Some(line!() - 2));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn rust_location(&self, line: usize) -> Option<&'static Location<'static>> {
        self.module.source_map.get(line.checked_sub(1)?)?.map(|at| at.compiled())
    }
}

/// The WGSL. With `{:#}`, a comment gives the Rust file and line wherever they change.
impl fmt::Display for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.write_str(self.wgsl());
        }
        let mut previous = None;
        for (line, at) in self.wgsl().lines().zip(&self.module.source_map) {
            let at = at.map(|at| (at.file(), at.line()));
            match at.filter(|_| at != previous && line.trim() != "}") {
                // Escaped, a file name cannot end the comment.
                Some((file, number)) => writeln!(f, "{line} // {}:{number}", file.escape_debug())?,
                None => writeln!(f, "{line}")?,
            }
            previous = at;
        }
        Ok(())
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiled").field("wgsl", &self.wgsl()).field("interface", self.interface()).finish()
    }
}
