//! Structs that group resources. A function that takes one is made for those resources.

use crate::graph::{Location, ResourceKind};
use crate::lang::recorder::{Recorder, ResourceView, mistake, step_at};
use crate::lang::texture::{Shape, StorageTexture, Texel, Texture};
use crate::lang::*;

/// The [`Members::Kind`] of such a struct.
pub struct GroupFields;

#[diagnostic::on_unimplemented(
    message = "a struct of resources cannot hold a `{Self}`",
    label = "not a shader value, a uniform, a buffer or a texture"
)]
pub trait Grouped {
    /// What a shader reads from the field.
    type Output;

    fn part(&self, name: &'static str, at: Location) -> Handle;
}

#[diagnostic::do_not_recommend]
impl<T: Narrow> Grouped for T {
    type Output = T::InShader;

    fn part(&self, name: &'static str, at: Location) -> Handle {
        self.narrow().capture(name, at).handle
    }
}

macro_rules! grouped {
    ($([$($generic:tt)*] $ty:ty => $output:ty, |$this:ident, $name:ident, $at:ident| $part:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generic)*> Grouped for $ty {
            type Output = $output;

            fn part(&self, $name: &'static str, $at: Location) -> Handle {
                let $this = self;
                $part.handle
            }
        }
    )*};
}

// A uniform is read where it is used, so that no call copies it, and none is bound that nothing reads.
grouped! {
    [T: Value] Uniform<T> => T, |this, name, at| refer_to::<T>(ResourceView::of(&this.resource), name, at);
    [T: Value] UniformBuffer<T> => T, |this, name, at| refer_to::<T>(ResourceView::of(&this.resource), name, at);
    [T: Value] Workgroup<T> => T, |this, name, at| refer_to::<T>(ResourceView::of(&this.resource), name, at);
    [T: Value] Buffer<T> => Self, |this, name, at| this.capture(name, at);
    [S: Shape, T: Texel] Texture<S, T> => Self, |this, name, at| this.capture(name, at);
    [S: Shape, T: Texel] StorageTexture<S, T> => Self, |this, name, at| this.capture(name, at);
}

impl<F: Grouped, T, Use> Pick<T, GroupFields, F::Output, Use> for F {
    const IS_MASK: bool = false;
}

/// Such a struct with these fields.
pub fn group<T>(fields: &[(&'static str, Handle)], at: Location) -> Node<T> {
    Node::new(step_at(at, |recorder| Ok(recorder.add_group(fields))).unwrap_or(Handle::Poison))
}

/// Its field called `name`.
pub(in crate::lang) fn group_field(
    recorder: &mut Recorder,
    whole: Handle,
    name: &str,
) -> crate::Result<Handle> {
    let field = recorder.group(whole)?.and_then(|group| group.iter().find(|field| field.0 == name).copied());
    let (_, field) = field.ok_or_else(|| mistake(format!("this has no field `{name}` in a shader")))?;
    if let Handle::Resource { .. } = field
        && let ResourceKind::Uniform(_) | ResourceKind::Workgroup(_) = recorder.view(field)?.0.resource.kind()
    {
        let value = recorder.resource_id(field).map(|id| recorder.read(id))?;
        return Ok(recorder.handle(value));
    }
    Ok(field)
}
