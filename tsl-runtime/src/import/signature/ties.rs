//! What a global becomes when a Rust parameter names it.

use naga::{AddressSpace, ArraySize, Handle, TypeInner};

use super::Comparer;
use crate::graph::*;
use crate::import::Supplied;
use crate::import::fault::{Attempt, Fault};
use crate::import::source::Global;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Tie {
    /// One more parameter of each function that uses it.
    Passed,
    /// The same, as a `&mut`.
    Lent,
    /// The resource itself, with the name of its handle, as for the next two.
    Uniform(Resource, &'static str),
    Memory(Resource, &'static str, BufferShape),
    Texture(ResourceView, &'static str),
}

/// How a global lies in a buffer or in workgroup memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BufferShape {
    /// It is all of the workgroup memory.
    Whole,
    Element(u32),
    Header,
    /// It is an array of the buffer's elements.
    Elements,
    /// It is a struct that ends in those, after this many members. The header is their struct, or the only one.
    Headed {
        members: u32,
        is_struct: bool,
    },
}

impl Comparer<'_, '_> {
    pub(super) fn tie(&mut self, global: Global, supplied: &Supplied) -> Attempt<Tie> {
        let (source, caller) = (self.source, self.caller);
        let facts = source.facts(global);
        let (space, span) = match global {
            Global::Variable(handle) => (
                source.module.global_variables[handle].space,
                source.module.global_variables.get_span(handle),
            ),
            Global::Override(handle) => (AddressSpace::Uniform, source.module.overrides.get_span(handle)),
        };
        let blame = |fault: Fault| fault.at(source.offset(span));
        let tie = match supplied {
            Supplied::Value(value)
                if self.twins.fits(source, caller[*value].ty, facts.ty).map_err(blame)? =>
            {
                if let (Global::Override(_), Type::I32 | Type::U32) = (global, caller[*value].ty) {
                    let length =
                        if let Expr::Const(words) = &caller[*value].expr { Some(words[0]) } else { None };
                    self.twins.lengths.push((global, length));
                }
                Some(match caller[*value].expr {
                    _ if facts.is_written && space == AddressSpace::Private => Tie::Lent,
                    Expr::Uniform(id) => Tie::Uniform(caller[id].resource.clone(), caller[id].name),
                    _ => Tie::Passed,
                })
            }
            Supplied::Mut(place)
                if self.twins.fits(source, caller.place_type(place), facts.ty).map_err(blame)? =>
            {
                Some(match (place.root, space) {
                    // A copy in and out would undo what other invocations write.
                    (Root::Resource(id), AddressSpace::WorkGroup | AddressSpace::Storage { .. }) => {
                        Tie::Memory(
                            caller[id].resource.clone(),
                            caller[id].name,
                            self.shared(place, id, facts.name).map_err(blame)?,
                        )
                    }
                    _ => Tie::Lent,
                })
            }
            Supplied::View(view, name) => {
                match (view.resource.kind(), &source.module.types[facts.ty].inner) {
                    (ResourceKind::Buffer(element), _) if space != AddressSpace::Private => {
                        let shape = self.shape(element, view.resource.header(), facts.ty).map_err(blame)?;
                        shape.map(|shape| Tie::Memory(view.resource.clone(), name, shape))
                    }
                    (ResourceKind::Texture(_), TypeInner::Sampler { .. }) => {
                        Some(Tie::Texture(view.clone(), name))
                    }
                    (_, theirs) => self.fits_texture(view, theirs).then(|| Tie::Texture(view.clone(), name)),
                }
            }
            _ => None,
        };
        tie.ok_or_else(|| blame(self.differs(facts.name, facts.ty, supplied)))
    }

    fn shared(&self, place: &Place, id: ResourceId, name: &str) -> Attempt<BufferShape> {
        match (self.caller[id].resource.kind(), &place.path[..]) {
            (_, []) => Ok(BufferShape::Whole),
            (ResourceKind::Buffer(_), [Step::Part(0)]) => Ok(BufferShape::Header),
            (ResourceKind::Buffer(_), &[Step::Index(index)])
                if let Expr::Const(words) = &self.caller[index].expr =>
            {
                Ok(BufferShape::Element(words[0]))
            }
            _ => Err(Fault::new(format!(
                "`{name}` must be given a whole `Workgroup`, a header, or an element of a buffer at a constant index"
            ))),
        }
    }

    fn shape(
        &mut self,
        element: Type,
        header: Option<Type>,
        theirs: Handle<naga::Type>,
    ) -> Attempt<Option<BufferShape>> {
        let (source, types) = (self.source, &self.source.module.types);
        match types[theirs].inner {
            TypeInner::Array { base, .. } if self.twins.try_fit(source, element, base) => {
                Ok(Some(BufferShape::Elements))
            }
            TypeInner::Array { base, size: ArraySize::Dynamic, .. } => {
                self.twins.fits(source, element, base).map(|_| None)
            }
            TypeInner::Struct { ref members, .. }
                if let Some((last, first)) = members.split_last()
                    && let TypeInner::Array { base, size: ArraySize::Dynamic, .. } = types[last.ty].inner =>
            {
                let is_struct = match (first, header) {
                    ([], _) => false,
                    ([only], Some(header)) if self.twins.try_fit(source, header, only.ty) => false,
                    (_, Some(Type::Struct(header))) => {
                        let about = |fault: Fault| Fault {
                            message: format!("the header differs: {}", fault.message),
                            ..fault
                        };
                        self.twins.fields(source, header, first).map(|()| true).map_err(about)?
                    }
                    _ => {
                        return Err(Fault::new(
                            "this needs the `tail` of a `HeadedBuffer` whose header has the members before the array",
                        ));
                    }
                };
                Ok(self
                    .twins
                    .fits(source, element, base)?
                    .then_some(BufferShape::Headed { members: first.len() as u32, is_struct }))
            }
            _ => Ok(self.twins.fits(source, element, theirs)?.then_some(BufferShape::Element(0))),
        }
    }
}
