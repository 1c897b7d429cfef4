//! Fragment shaders whose number of targets is known only at run time.

use std::sync::Arc;

use super::reflect::AnyShader;
use crate::graph::{Argument, Builder, Function, Type};
use crate::{Fingerprint, RenderProgram, Result, Shader, Signature, Value};

impl<P: Value, C: Value, A: Value, B: Value> Shader<fn(P) -> (C, A, B)> {
    /// The program in which this gives the first target and the context of `chains`, and each of those a further target.
    pub(crate) fn with_targets<V: Signature>(
        &self,
        vertex: &Shader<V>,
        chains: &[Vec<AnyShader>],
    ) -> RenderProgram {
        let fragment = self.spread(chains);
        RenderProgram::join(vertex.recorded(), fragment.as_ref().map(Some).map_err(Clone::clone))
    }

    /// A digest of the code of that fragment shader.
    pub(crate) fn fingerprint_with_targets(&self, chains: &[Vec<AnyShader>]) -> Result<Fingerprint> {
        Ok(self.spread(chains)?.fingerprint)
    }

    /// What it returns first, and then what each of the `chains` ends with.
    ///
    /// A chain is not empty, and its steps are each a `fn(T, A, B) -> T`. It starts from zero.
    fn spread(&self, chains: &[Vec<AnyShader>]) -> Result<Arc<Function>> {
        let first = &self.function()?;
        let mut code = Builder::new("targets", first.at);
        let input = code.param("point", P::TYPE);
        let all = code.call(first, &[Argument::Value(input)]);
        let [color, a, b] = [0, 1, 2].map(|index| code.part(all, index));
        let mut targets = vec![color];
        for chain in chains {
            let steps: Vec<_> =
                chain.iter().map(|step| step.shader::<fn()>().function()).collect::<Result<_>>()?;
            let ty = steps[0].result;
            let zero = code.zero(ty);
            let mut value =
                steps.iter().fold(zero, |value, step| code.call(step, &[value, a, b].map(Argument::Value)));
            // No format has three components.
            if let Type::Vector(scalar, 3) = ty {
                let one = if scalar.is_float() { code.float(1.0) } else { code.scalar(scalar, 1) };
                value = code.construct(Type::Vector(scalar, 4), &[value, one]);
            }
            targets.push(value);
        }
        let ty = Type::tuple(targets.iter().map(|&target| code.ty(target)).collect());
        let result = code.construct(ty, &targets);
        code.return_(Some(result));
        Ok(code.finish(ty))
    }
}
