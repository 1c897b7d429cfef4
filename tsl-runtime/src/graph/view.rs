//! A texture together with what moves its samples.

use super::{Builder, Op, Resource, TextureCall, TextureOp, ValueId};

/// A buffer or a texture, as code is handed it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ResourceView {
    pub resource: Resource,
    /// The uniform matrix that moves the uv of a texture's samples.
    pub transform: Option<Resource>,
    /// The texels that they move by after that.
    pub offset: [i8; 3],
    pub exact_slopes: bool,
}

impl ResourceView {
    pub fn of(resource: &Resource) -> Self {
        Self { resource: resource.clone(), transform: None, offset: [0; 3], exact_slopes: false }
    }
}

impl Builder {
    /// As [`Self::texture`], with what `view` adds. The error is a mistake of the user's.
    pub fn texture_through(
        &mut self,
        view: &ResourceView,
        mut call: TextureCall,
    ) -> Result<ValueId, &'static str> {
        call.exact_slopes = view.exact_slopes;
        let Some(uv) = &mut call.coordinate else { return Ok(self.texture(call)) };
        if let TextureOp::Load(_) | TextureOp::Store(_) | TextureOp::Atomic(..) = call.op {
            if view.offset != [0; 3] {
                return Err("an offset is for samples and gathers: add it to the coordinate of a `load`");
            }
            return Ok(self.texture(call));
        }
        for (total, texels) in call.offset.iter_mut().zip(view.offset) {
            *total = total.saturating_add(texels);
            if !(-8..=7).contains(total) {
                return Err("an offset must have each component in -8..=7");
            }
        }
        if let Some(transform) = &view.transform {
            let transform = self.resource(transform, "uv_transform");
            let transform = self.read(transform);
            *uv = self.transformed(transform, *uv, 1.0);
            if let TextureOp::SampleGrad(x, y) = &mut call.op {
                [*x, *y] = [*x, *y].map(|step| self.transformed(transform, step, 0.0));
            }
        }
        Ok(self.texture(call))
    }

    fn transformed(&mut self, matrix: ValueId, uv: ValueId, w: f32) -> ValueId {
        let (column, w) = (self.ty(matrix).part(0), self.float(w));
        let point = self.construct(column, &[uv, w]);
        let moved = self.op(Op::Mul, &[matrix, point]);
        self.swizzle(moved, &[0, 1])
    }
}
