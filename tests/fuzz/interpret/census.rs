//! Tells which constructs of a program run, and whether a fault in them would show.

use std::collections::HashSet;

use tsl_runtime::__private::graph::AtomicOp;

use crate::arithmetic::Word;

macro_rules! constructs {
    ($($(#[$doc:meta])* $name:ident)*; $($atomic:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Construct {
            $($(#[$doc])* $name,)*
            Atomic(AtomicOp),
        }

        impl Construct {
            pub const ALL: &[Self] = &[$(Self::$name,)* $(Self::Atomic(AtomicOp::$atomic)),*];
        }
    };
}

constructs! {
    WideShift RotationByZero VectorIndexRead VectorIndexWrite
    GenericCall GenericStruct ConstGeneric
    BufferRead BufferWrite BufferLength
    /// Through a `&mut`.
    LentMemory
    /// Through a parameter.
    PassedHandle
    TextureLoad TextureSample TextureGather TextureCompare TextureSize TextureStore
    TextureAtomic
    /// The parts of a buffer with a header, like the next.
    Header Tail
    /// An operation or a cast, like the next two.
    F16 Int64 PackedDot
    F16InMemory Int64InMemory
    /// Of a subgroup, like the next four.
    Vote Reduction Scan Shuffle Quad
    WorkgroupRead WorkgroupWrite Barrier UniformLoad
    BufferAtomic WorkgroupAtomic
    /// One that another invocation updates too.
    ContendedAtomic;
    Load Store Add Sub Min Max And Or Xor Exchange CompareExchangeWeak
}

/// A construct shows if the program's result changes when all that the construct gives is open.
#[derive(Default)]
pub struct Census {
    pub ran: HashSet<Construct>,
    pub spoiled: Option<Construct>,
}

impl Census {
    /// Notes that `construct` runs, and says whether it is to work.
    pub fn note(&mut self, construct: Construct) -> bool {
        self.ran.insert(construct);
        self.spoiled != Some(construct)
    }

    /// Notes that `construct` gives `words`, and gives what to go on with.
    pub fn spoil(&mut self, construct: Construct, words: Vec<Word>) -> Vec<Word> {
        if self.note(construct) { words } else { vec![None; words.len()] }
    }
}
