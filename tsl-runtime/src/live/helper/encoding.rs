//! The graph and the messages on the wire. No pattern here has a wildcard, so the compiler names what is missing.

use super::wire::{Wire, WireReader, WireWriter};
use super::{RecordingAnswer, RecordingRequest, Stranger};
use crate::graph::*;
use crate::lang::trace::{Obtained, ResourceView};

/// What crosses as one number.
macro_rules! numbers {
    ($($ty:ty: |$value:pat_param| $put:expr, |$number:ident| $take:expr;)*) => {$(
        impl Wire for $ty {
            fn put(&self, out: &mut WireWriter) {
                let $value = *self;
                u32::put(&$put, out);
            }

            fn take(from: &mut WireReader) -> Option<Self> {
                let $number = u32::take(from)?;
                $take
            }
        }
    )*};
}

numbers! {
    bool: |value| value.into(), |number| Some(number != 0);
    u8: |value| value.into(), |number| number.try_into().ok();
    i8: |value| value as u32, |number| Some(number as i8);
    Op: |op| op as u32, |number| Op::ALL.get(number as usize).copied();
    Input: |input| input as u32, |number| Input::ALL.get(number as usize).copied();
    ValueId: |ValueId(id)| id, |id| Some(ValueId(id));
    VariableId: |VariableId(id)| id, |id| Some(VariableId(id));
    CalleeId: |CalleeId(id)| id, |id| Some(CalleeId(id));
    Label: |Label(id)| id, |id| Some(Label(id));
}

impl Wire for ResourceId {
    fn put(&self, out: &mut WireWriter) {
        self.0.put(out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        let id = u32::take(from)?;
        from.resource_ids.get(id as usize).copied()
    }
}

macro_rules! structs {
    ($($ty:ident { $($field:ident)* })*) => {$(
        impl Wire for $ty {
            fn put(&self, out: &mut WireWriter) {
                $(self.$field.put(out);)*
            }

            fn take(from: &mut WireReader) -> Option<Self> {
                Some(Self { $($field: Wire::take(from)?),* })
            }
        }
    )*};
}

structs! {
    Struct { name fields }
    Field { name ty interpolate }
    TextureType { dimension class }
    TextureCall { texture op coordinate layer offset exact_slopes in_any_stage }
    Effects { reads writes debugs discards needs_neighbours }
    ValueData { expr ty name at uses }
    Variable { name ty at }
    ResourceUse { resource name at read written }
    Place { root path }
    SwitchCase { selectors body }
    Range { counter start end }
    ResourceView { resource transform offset exact_slopes }
    RecordingRequest { door captures paths }
}

macro_rules! enums {
    ($($ty:ident { $($variant:ident $(($($part:ident)*))? $({$($field:ident)*})?),* })*) => {$(
        const _: () = {
            enum Tag { $($variant),* }

            impl Wire for $ty {
                fn put(&self, out: &mut WireWriter) {
                    match self {$(
                        Self::$variant $(($($part),*))? $({$($field),*})? => {
                            (Tag::$variant as u32).put(out);
                            $($($part.put(out);)*)? $($($field.put(out);)*)?
                        }
                    )*}
                }

                fn take(from: &mut WireReader) -> Option<Self> {
                    Some(match [$(Tag::$variant),*].get(u32::take(from)? as usize)? {$(
                        Tag::$variant => {
                            $($(let $part = Wire::take(from)?;)*)? $($(let $field = Wire::take(from)?;)*)?
                            Self::$variant $(($($part),*))? $({$($field),*})?
                        }
                    )*})
                }
            }
        };
    )*};
}

enums! {
    Scalar { F32, I32, U32, Bool, F16, I64, U64 }
    Type { Unit, Scalar(a), Vector(a b), Matrix { columns rows }, Array(a b), Struct(a), Atomic(a) }
    Dimension { D1, D2, D2Array, D3, Cube, CubeArray }
    TextureClass { Color { scalar multisampled }, Depth { multisampled }, Storage { scalar format } }
    TextureOp {
        Sample, SampleBias(a), SampleCompare(a), SampleLevel(a), SampleGrad(a b), SampleCompareLevel(a), Gather(a),
        GatherCompare(a), Load(a), Store(a), Size(a), Levels, Layers, Samples, Atomic(a b)
    }
    ResourceKind { Uniform(a), Buffer(a), Workgroup(a), Texture(a), Varying(a), Attribute { ty per_instance }, Private(a) }
    AtomicOp { Load, Store, Add, Sub, Min, Max, And, Or, Xor, Exchange, CompareExchangeWeak }
    Param { Value(a), Mut(a) }
    Root { Variable(a), Resource(a) }
    Step { Part(a), Index(a) }
    Expr {
        Const(a), Param(a), Input(a), Uniform(a), BufferLength(a), Counter, Op(a b), Construct(a), Splat(a), Part(a b),
        Index(a b), Swizzle(a b), Cast(a), Bitcast(a), Load(a), Atomic(a b c), UniformLoad(a), Texture(a), Call(a b)
    }
    Stmt {
        Let(a), Declare(a b), Store { value place at }, If { condition then otherwise at },
        Switch { label selector cases default at }, Loop { label range body at }, Break(a), Continue(a), Return(a),
        Debug { value text at }, Assert { condition message shown at }
    }
    Obtained { Value(a b), Read(a), View(a), Group(a), Shader(a) }
    Stranger { Placeholder(a b c), Number(a), Static(a b) }
    RecordingAnswer { Recorded(a), Mistake(a), Lack(a) }
}

impl Wire for Function {
    fn put(&self, out: &mut WireWriter) {
        macro_rules! put {
            ($($field:expr),*) => { $($field.put(out);)* };
        }
        put!(
            self.callees,
            self.resources,
            Vec::from_iter(self.inputs.iter()),
            self.name,
            self.at,
            self.params
        );
        put!(
            self.result,
            self.body,
            self.values,
            self.constants,
            self.variables,
            self.effects,
            self.call_depth
        );
        put!(self.workgroup_size);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        let (callees, mut resources, mut inputs) =
            (Wire::take(from)?, Vec::<ResourceUse>::new(), InputSet::default());
        from.resource_ids.clear();
        for used in Vec::<ResourceUse>::take(from)? {
            let id =
                resources.iter().position(|known| known.resource == used.resource).unwrap_or(resources.len());
            from.resource_ids.push(ResourceId(id as u32));
            match resources.get_mut(id) {
                Some(known) => {
                    (known.read, known.written) = (known.read | used.read, known.written | used.written)
                }
                None => resources.push(used),
            }
        }
        Vec::take(from)?.into_iter().for_each(|input| inputs.insert(input));
        Some(Self {
            callees,
            resources,
            inputs,
            name: Wire::take(from)?,
            at: Wire::take(from)?,
            params: Wire::take(from)?,
            result: Wire::take(from)?,
            body: Wire::take(from)?,
            values: Wire::take(from)?,
            constants: Wire::take(from)?,
            variables: Wire::take(from)?,
            effects: Wire::take(from)?,
            call_depth: Wire::take(from)?,
            workgroup_size: Wire::take(from)?,
            fingerprint: Fingerprint::UNSET,
            lineage: Lineage::default(),
        })
    }
}
