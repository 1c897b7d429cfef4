//! Finished functions with other callees or resources.

use std::sync::Arc;

use super::Builder;
use crate::graph::fingerprint::Structure;
use crate::graph::*;

impl Builder {
    /// Notes that it has the body of `function`, and no call that an edit could point elsewhere.
    pub fn absorb(&mut self, function: &Arc<Function>) {
        let frozen = Function { lineage: Lineage::default(), ..Function::clone(function) };
        self.function.lineage.note_call(&Arc::new(frozen), function);
    }
}

impl Function {
    /// The same code, which calls these in place of its callees. They have the same signatures.
    pub fn calling(&self, callees: Vec<Arc<Self>>) -> Arc<Self> {
        let mut builder = Builder::new(self.name, self.at);
        let (inputs, effects) = Default::default();
        let mut function = Self { callees: Vec::new(), inputs, effects, call_depth: 1, ..self.clone() };
        builder.blocks[0].statements = std::mem::take(&mut function.body);
        function.values.iter_mut().for_each(|value| value.uses = 0);
        for (id, used) in (0..).map(ResourceId).zip(&mut function.resources) {
            (used.read, used.written) = (false, false);
            builder.resource_ids.insert(used.resource.clone(), id);
        }
        builder.function = function;
        callees.iter().for_each(|callee| builder.add_callee(callee));
        builder.finish(self.result)
    }

    /// Gives one that was put together from its fields its fingerprint.
    pub fn sealed(mut self) -> Arc<Self> {
        self.fingerprint = Fingerprint::of(&Structure(&self));
        Arc::new(self)
    }
}
