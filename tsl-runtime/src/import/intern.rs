//! Names and types for the graph, which wants them `'static`. Each is leaked once, however often it is imported.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::graph::{Field, Struct, Type, lock};

struct Interned<T: ?Sized + 'static>(Mutex<FxHashSet<&'static T>>);

impl<T: ?Sized + Hash + Eq> Interned<T> {
    const fn new() -> Self {
        Self(Mutex::new(FxHashSet::with_hasher(FxBuildHasher)))
    }

    fn get(&self, value: &T, own: impl FnOnce() -> Box<T>) -> &'static T {
        let mut all = lock(&self.0);
        all.get(value).copied().unwrap_or_else(|| {
            let leaked = &*Box::leak(own());
            all.insert(leaked);
            leaked
        })
    }
}

pub fn name(name: &str) -> &'static str {
    static NAMES: Interned<str> = Interned::new();
    NAMES.get(name, || name.into())
}

pub fn array(element: Type, length: u32) -> Type {
    static ELEMENTS: Interned<Type> = Interned::new();
    Type::Array(ELEMENTS.get(&element, || element.into()), length)
}

pub fn structure(name: &'static str, parts: &[(&'static str, Type)]) -> Type {
    static FIELDS: Interned<[Field]> = Interned::new();
    static STRUCTS: Interned<Struct> = Interned::new();
    let fields = || parts.iter().map(|&(name, ty)| Field { name, ty, interpolate: "" }).collect::<Box<_>>();
    let fields = FIELDS.get(&fields(), fields);
    Type::Struct(STRUCTS.get(&Struct { name, fields }, || Struct { name, fields }.into()))
}
