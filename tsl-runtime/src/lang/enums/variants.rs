//! Building a variant in a shader, and telling and reading one.

use smallvec::SmallVec;

use super::{EnumVariant, Enums, position_of};
use crate::Result;
use crate::graph::{Expr, Op, Scalar, Type, ValueId};
use crate::lang::operators::all_equal;
use crate::lang::recorder::{Recorder, record, step};
use crate::lang::{Handle, Node, Value};

impl EnumVariant {
    /// The variant at `position` of the enum `T`.
    pub(in crate::lang) const fn of<T: Value>(position: usize) -> &'static Self {
        &T::ENUMS.variants()[position]
    }

    /// The enum `ty` as this variant. `field` gives each by its name.
    #[track_caller]
    pub(in crate::lang) fn build(&self, ty: Type, field: &dyn Fn(&str) -> Handle) -> Node<()> {
        record(|recorder| {
            let mut members: SmallVec<[_; 4]> = SmallVec::new();
            members.push(recorder.scalar(Scalar::U32, self.tag));
            members.extend((1..ty.parts()).map(|member| recorder.zero(ty.part(member))));
            for (payload, member) in self.members(ty) {
                members[member as usize] = recorder.value(field(payload.name))?;
            }
            Ok(recorder.construct(ty, &members))
        })
    }

    /// Whether `whole` is this variant.
    pub(in crate::lang) fn test(&self, recorder: &mut Recorder, whole: ValueId) -> ValueId {
        let tag = recorder.part(whole, 0);
        match recorder.function()[tag].expr {
            // What `Node::some_if` made of a condition.
            Expr::Cast(condition) if self.tag < 2 && recorder.ty(condition) == Type::BOOL => {
                if self.tag == 1 { condition } else { recorder.op(Op::Not, &[condition]) }
            }
            _ => {
                let own = recorder.scalar(Scalar::U32, self.tag);
                recorder.op(Op::Eq, &[tag, own])
            }
        }
    }

    /// The field at `position`. It is some value of its type if `whole` is another variant.
    pub(in crate::lang) fn read(&self, recorder: &mut Recorder, whole: ValueId, position: usize) -> Handle {
        let Some(member) = self.member(recorder.ty(whole), position) else { return Handle::Unit };
        let field = recorder.part(whole, member);
        recorder.handle(field)
    }
}

impl<E: Value> Node<E> {
    /// The variant at `position`, whose only field, if it has any, is `field`.
    #[track_caller]
    pub(in crate::lang) fn variant(position: usize, field: Handle) -> Self {
        EnumVariant::of::<E>(position).build(E::TYPE, &|_| field).retype()
    }
}

/// Whether `node` is the variant at `position`.
#[track_caller]
pub(in crate::lang) fn is_variant<E: Value>(node: Node<E>, position: usize) -> Node<bool> {
    let variant = EnumVariant::of::<E>(position);
    record(|recorder| recorder.value(node.handle).map(|whole| variant.test(recorder, whole)))
}

/// The first field of the variant at `position`.
#[track_caller]
pub(in crate::lang) fn first_field<E: Value, F>(node: Node<E>, position: usize) -> Node<F> {
    let variant = EnumVariant::of::<E>(position);
    let field = step(|recorder| recorder.value(node.handle).map(|whole| variant.read(recorder, whole, 0)));
    Node::new(field.unwrap_or(Handle::Poison))
}

/// Orders two values of an enum with no payloads and these `discriminants`, as `derive(PartialOrd)` does.
#[track_caller]
pub fn compare_tags(op: Op, sides: [Handle; 2], discriminants: &[i128]) -> Node<bool> {
    let scalar =
        if discriminants.iter().any(|&discriminant| discriminant < 0) { Scalar::I32 } else { Scalar::U32 };
    record(|recorder| {
        let sides = recorder.values(&sides)?;
        let sides = [sides[0], sides[1]].map(|tag| recorder.cast(tag, scalar));
        Ok(recorder.op(op, &sides))
    })
}

/// Whether two values of one type are equal, as `derive(PartialEq)` has it. Of an enum, only the members
/// that its variant uses count.
pub(in crate::lang) fn derived_equal(
    recorder: &mut Recorder,
    enums: Enums,
    [left, right]: [ValueId; 2],
) -> Result<ValueId> {
    let ty = recorder.ty(left);
    let part = |recorder: &mut Recorder, index, enums| {
        let parts = [left, right].map(|whole| recorder.part(whole, index));
        derived_equal(recorder, enums, parts)
    };
    let mut tests = Vec::new();
    match (enums, ty) {
        (_, Type::Scalar(_) | Type::Vector(..)) => return Ok(all_equal(recorder, left, right)),
        (Enums::Whole(variants), _) => {
            let known = recorder.as_constant(right).and_then(|words| position_of(variants, words[0]));
            tests.push(match known {
                Some(position) => variants[position].test(recorder, left),
                None => part(recorder, 0, Enums::Nowhere)?,
            });
            for variant in known.map_or(variants, |position| &variants[position..=position]) {
                let fields = variant.members(ty).map(|(field, member)| part(recorder, member, field.enums));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                let Some(mut equal) = all(recorder, fields) else { continue };
                if known.is_none() {
                    let [tag, own] = [recorder.part(left, 0), recorder.scalar(Scalar::U32, variant.tag)];
                    let is_other = recorder.op(Op::Ne, &[tag, own]);
                    equal = recorder.op(Op::Or, &[is_other, equal]);
                }
                tests.push(equal);
            }
        }
        _ => {
            for index in 0..ty.parts() {
                tests.push(part(recorder, index, enums.part(index))?);
            }
        }
    }
    Ok(all(recorder, tests).unwrap_or_else(|| recorder.scalar(Scalar::Bool, 1)))
}

fn all(recorder: &mut Recorder, tests: Vec<ValueId>) -> Option<ValueId> {
    tests.into_iter().reduce(|so_far, test| recorder.op(Op::And, &[so_far, test]))
}
