//! From a user's shader to a module that Bevy's device can run.

use std::panic::Location;
use std::sync::{Arc, OnceLock};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::WgpuFeatures;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::shader::ValidateShader;
use tsl_runtime::engine::{Following, Placement, Platform};
use tsl_runtime::{Compiled, Error, ErrorKind, Result};

type Compile = Box<dyn Fn(&Placement) -> Result<Compiled> + Send + Sync>;

/// A shader that was compiled when it was made, so that its errors came back at once.
pub struct Program {
    pub compiled: Compiled,
    /// Where the user made it.
    pub at: &'static Location<'static>,
    placement: Placement,
    compile: Compile,
    /// Without compute shaders, and with them.
    for_opengl: [OnceLock<Result<Compiled>>; 2],
}

impl Program {
    /// `compile` must put all its bindings into one group.
    pub fn new(
        at: &'static Location<'static>,
        placement: Placement,
        compile: impl Fn(&Placement) -> Result<Compiled> + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            compiled: compile(&placement)?,
            at,
            placement,
            compile: Box::new(compile),
            for_opengl: default(),
        }))
    }

    /// As [`Self::new`], and again after each live edit. `check` may refuse what is compiled.
    #[track_caller]
    pub fn following(
        placement: Placement,
        compile: impl Fn(&Placement) -> Result<Compiled> + Clone + Send + Sync + 'static,
        check: fn(&Compiled) -> Result<()>,
    ) -> Result<Following<Arc<Self>>> {
        let at = Location::caller();
        Following::new(move || {
            let program = Self::new(at, placement.clone(), compile.clone())?;
            check(&program.compiled).map(|()| program).map_err(|error| error.at(at))
        })
    }

    /// Its form for this device, which has all the features that it needs.
    pub fn on(&self, device: &RenderDevice, adapter: &RenderAdapterInfo) -> Result<Compiled> {
        let has_compute = device.limits().max_compute_invocations_per_workgroup > 0;
        let platform = if has_compute { Platform::OpenGl } else { Platform::WebGl2 };
        let guarded = || (self.compile)(&self.placement.clone().platform(platform));
        let compiled = match adapter.backend.to_str() {
            "gl" => self.for_opengl[usize::from(has_compute)].get_or_init(guarded).clone()?,
            _ => self.compiled.clone(),
        };
        for name in compiled.interface().features.iter().map(|feature| feature.name()) {
            if !WgpuFeatures::from_name(name).is_some_and(|feature| device.features().contains(feature)) {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("this shader needs `{name}`, which Bevy's device lacks"),
                ));
            }
        }
        Ok(compiled)
    }
}

/// Bevy's shader for each text. Bevy keeps its pipelines for good, and they their shaders, so none is dropped.
#[derive(Resource)]
pub struct Modules {
    known: HashMap<String, Handle<Shader>>,
    server: AssetServer,
}

impl FromWorld for Modules {
    fn from_world(world: &mut World) -> Self {
        Self { known: HashMap::new(), server: world.resource::<AssetServer>().clone() }
    }
}

impl Modules {
    pub fn get(&mut self, text: &str) -> Handle<Shader> {
        let number = self.known.len();
        let add = || {
            let mut shader = Shader::from_wgsl(text.to_owned(), format!("tsl_bevy/{number}.wgsl"));
            // Our shaders count on WGSL's checks of bounds and of division, which Bevy leaves out by default.
            shader.validate_shader = ValidateShader::Enabled;
            self.server.add(shader)
        };
        self.known.entry_ref(text).or_insert_with(add).clone()
    }
}
