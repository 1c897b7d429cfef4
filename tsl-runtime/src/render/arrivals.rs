//! Pipelines for new materials, built in the background while frames go on without them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::Renderer;
use crate::material::shading::Setup;
use crate::material::{BuiltMaterial, Key, Material};
use crate::{Gpu, Pending, RenderPipeline, RenderState, Result};

/// Decides whether a pass waits for a pipeline, or goes on without it.
#[derive(Default)]
pub(super) struct Arrivals {
    pub in_background: bool,
    /// By key and not by material, so that one which is rebuilt for every frame arrives too.
    expected: HashMap<Key, Expected>,
    /// By address. What has been drawn does not vanish again.
    drawn: FxHashMap<usize, Weak<BuiltMaterial>>,
}

/// The pipelines of all passes for one key. They are used together, so that no shadow comes before its object.
#[derive(Default)]
struct Expected {
    pipelines: Vec<(Setup, RenderState, Pending<RenderPipeline>)>,
    /// The colour and depth passes since one last asked for it.
    idle: u32,
    is_late: bool,
}

/// After so many passes, nobody is taken to want a pipeline any more.
const MOST_IDLE: u32 = 16;

impl Renderer {
    /// Makes it build the pipelines of new materials in the background. Their objects are left out until
    /// those are ready, and everything else is drawn meanwhile.
    ///
    /// What has been drawn never vanishes: if it needs another pipeline, as for one more light, the frame
    /// waits. [`render`](Self::render) always waits for the whole picture.
    #[must_use]
    pub fn without_stalls(mut self) -> Self {
        self.pipelines.arrivals.in_background = true;
        self
    }

    /// How many kinds of material were left out of its recent frames, since their pipelines were not ready.
    /// While there are any, keep drawing, shadows included.
    pub fn pending_materials(&self) -> usize {
        self.pipelines.arrivals.expected.values().filter(|expected| expected.is_late).count()
    }
}

impl Arrivals {
    /// None while it is being built.
    pub fn pipeline(
        &mut self,
        gpu: &Gpu,
        material: &Material,
        setup: &Setup,
        state: &RenderState,
    ) -> Result<Option<RenderPipeline>> {
        let address = Arc::as_ptr(&material.0).addr();
        if self.in_background && !self.drawn.contains_key(&address) {
            let expected = self.expected.entry(material.key()).or_default();
            if !expected.has_arrived(gpu, material, setup, state) {
                return Ok(None);
            }
        } else if let Some(expected) = self.expected.get_mut(&material.key()) {
            expected.is_late = false;
        }
        // After a build in the background, this finds the program and the pipeline in their caches.
        let pipeline = gpu.render_pipeline(&material.program_for(setup)?, state)?;
        #[cfg(feature = "viewer")]
        if let Some(onlooker) = crate::gpu::onlooker::current() {
            onlooker.meets(&format!("{} material", material.model()), material.uniform_names());
        }
        self.drawn.insert(address, Arc::downgrade(&material.0));
        Ok(Some(pipeline))
    }

    pub fn forget_unwanted(&mut self) {
        self.drawn.retain(|_, material| material.strong_count() > 0);
        self.expected.retain(|_, expected| {
            expected.idle += 1;
            expected.idle <= MOST_IDLE
        });
    }
}

impl Expected {
    /// One that failed has arrived too: asking for it gives the error.
    fn has_arrived(&mut self, gpu: &Gpu, material: &Material, setup: &Setup, state: &RenderState) -> bool {
        let is_new = !self.pipelines.iter().any(|known| (&known.0, &known.1) == (setup, state));
        if is_new {
            let (material, to_record) = (material.clone(), setup.clone());
            let pending = gpu.render_pipeline_later(move || material.program_for(&to_record), state);
            self.pipelines.push((setup.clone(), state.clone(), pending));
        }
        self.idle = 0;
        self.is_late =
            is_new || self.pipelines.iter_mut().any(|(.., pending)| matches!(pending.ready(), Ok(None)));
        !self.is_late
    }
}
