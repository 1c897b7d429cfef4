//! Which handles and fields a shader uses, for materials to check and explain their patches.

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(crate) use crate::graph::{Basis, Follower, Latest};
use crate::graph::{Expr, Function, Resource, ResourceKind, Root, Step, Type, latest};
use crate::{Attribute, Fingerprint, Result, Shader, Signature, Texture, Uniform};

/// A recorded shader of any signature.
#[derive(Clone)]
pub(crate) struct AnyShader(Result<Arc<Function>>);

/// The identity of a varying or an attribute of any type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct AnyHandle(pub(crate) Resource);

/// One handle that a shader names.
pub(crate) struct HandleUse {
    pub handle: AnyHandle,
    /// Its name in Rust.
    pub name: &'static str,
    pub role: HandleKind,
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HandleKind {
    Uniform,
    Texture,
    Buffer,
    Varying,
    Attribute,
}

impl AnyHandle {
    pub fn is_per_instance(&self) -> bool {
        matches!(self.0.kind(), ResourceKind::Attribute { per_instance: true, .. })
    }

    /// Whether `point_at` gave it a buffer.
    #[cfg(feature = "wgpu")]
    pub fn has_buffer(&self) -> bool {
        matches!(*self.0.contents(), crate::graph::Contents::Buffer(_))
    }
}

impl<T> From<&Attribute<T>> for AnyHandle {
    fn from(attribute: &Attribute<T>) -> Self {
        Self(attribute.resource.clone())
    }
}

impl<T> From<&Uniform<T>> for AnyHandle {
    fn from(uniform: &Uniform<T>) -> Self {
        Self(uniform.resource.clone())
    }
}

impl<S, T> From<&Texture<S, T>> for AnyHandle {
    fn from(texture: &Texture<S, T>) -> Self {
        Self(texture.resource.clone())
    }
}

impl<F: Signature> From<Shader<F>> for AnyShader {
    fn from(shader: Shader<F>) -> Self {
        Self::of(&shader)
    }
}

impl AnyShader {
    pub fn of<F: Signature>(shader: &Shader<F>) -> Self {
        Self(shader.recorded().cloned())
    }

    /// `F` must be the signature that it was made from.
    pub fn shader<F: Signature>(&self) -> Shader<F> {
        Shader::from_function(self.0.clone())
    }

    /// For what is built from `all`, and follows their edits.
    pub fn basis<'a>(all: impl IntoIterator<Item = &'a Self>) -> Basis {
        Basis::of(all.into_iter().flat_map(|shader| &shader.0))
    }

    fn function(&self) -> Option<Arc<Function>> {
        self.0.as_ref().ok().map(latest)
    }

    pub fn fingerprint(&self) -> Result<Fingerprint> {
        self.0.as_ref().map(|function| latest(function).fingerprint).map_err(Clone::clone)
    }

    pub fn uses(&self) -> impl Iterator<Item = HandleUse> {
        let resources = self.function().into_iter().flat_map(|function| function.resources.clone());
        resources.filter(|used| (used.read || used.written) && !used.resource.is_literal()).filter_map(
            |used| {
                Some(HandleUse {
                    handle: AnyHandle(used.resource.clone()),
                    name: if used.name.is_empty() { "(unnamed)" } else { used.name },
                    role: match used.resource.kind() {
                        ResourceKind::Uniform(_) => HandleKind::Uniform,
                        ResourceKind::Texture(_) => HandleKind::Texture,
                        ResourceKind::Buffer(_) | ResourceKind::Workgroup(_) => HandleKind::Buffer,
                        ResourceKind::Varying(_) => HandleKind::Varying,
                        ResourceKind::Attribute { .. } => HandleKind::Attribute,
                        ResourceKind::Private(_) => return None,
                    },
                    is_read: used.read,
                    is_written: used.written,
                })
            },
        )
    }

    /// Whether it may discard.
    pub fn discards(&self) -> bool {
        self.function().is_some_and(|function| function.effects.discards)
    }

    /// The fields that it reads of the struct that is its second parameter, itself or in its callees.
    pub fn context_fields(&self) -> FxHashSet<&'static str> {
        let mut fields = FxHashSet::default();
        let context = |function: &Function| Some(function.param_type(*function.params.get(1)?));
        let Some(root) = self.function() else { return fields };
        let Some(context @ Type::Struct(layout)) = context(&root) else {
            return fields;
        };
        for function in with_callees(&root) {
            for value in function.values.iter().filter(|value| value.uses > 0) {
                let (whole, index) = match &value.expr {
                    Expr::Part(whole, index) => (function[*whole].ty, index),
                    Expr::Load(place) => match (place.root, place.path.first()) {
                        (Root::Variable(whole), Some(Step::Part(index))) => (function[whole].ty, index),
                        _ => continue,
                    },
                    _ => continue,
                };
                if whole == context {
                    fields.insert(layout.fields[*index as usize].name);
                }
            }
        }
        fields
    }
}

/// `function` and all that it calls, each once.
pub(crate) fn with_callees(function: &Arc<Function>) -> impl Iterator<Item = &Arc<Function>> {
    let (mut open, mut seen) = (vec![function], FxHashSet::default());
    std::iter::from_fn(move || {
        let function = open.pop()?;
        open.extend(function.callees.iter().filter(|callee| seen.insert(Arc::as_ptr(callee))));
        Some(function)
    })
}
