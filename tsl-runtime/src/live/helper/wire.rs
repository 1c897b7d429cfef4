//! Bytes that only the same build of this crate reads. Names, functions and resources cross once, and then by number.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex};

use smallvec::SmallVec;

use super::Stranger;
use crate::graph::*;

/// One request and its answer.
pub struct Exchange {
    /// What stands for the lines that cross, where a `Location` of `std` is asked for.
    anchor: Location,
    names: Vec<&'static str>,
    name_numbers: HashMap<&'static str, u32>,
    files: HashMap<&'static str, Location>,
    functions: Vec<Arc<Function>>,
    resources: Vec<Resource>,
}

pub struct WireWriter<'a> {
    exchange: &'a mut Exchange,
    bytes: Vec<u8>,
    describe: &'a dyn Fn(&Resource) -> Stranger,
}

pub struct WireReader<'a> {
    exchange: &'a mut Exchange,
    bytes: &'a [u8],
    resolve: &'a mut dyn FnMut(Stranger) -> Option<Resource>,
    /// What the ids of the function being read become. Two resources of the helper's may be one of the app's.
    pub resource_ids: Vec<ResourceId>,
}

pub trait Wire: Sized {
    fn put(&self, out: &mut WireWriter);
    fn take(from: &mut WireReader) -> Option<Self>;
}

impl Exchange {
    pub fn new(anchor: Location) -> Self {
        let (names, name_numbers, files, functions, resources) = Default::default();
        Self { anchor, names, name_numbers, files, functions, resources }
    }

    pub fn write(&mut self, value: &impl Wire, describe: &dyn Fn(&Resource) -> Stranger) -> Vec<u8> {
        let mut out = WireWriter { exchange: self, bytes: Vec::new(), describe };
        value.put(&mut out);
        out.bytes
    }

    pub fn read<T: Wire>(
        &mut self,
        bytes: &[u8],
        resolve: &mut dyn FnMut(Stranger) -> Option<Resource>,
    ) -> Option<T> {
        T::take(&mut WireReader { exchange: self, bytes, resolve, resource_ids: Vec::new() })
    }

    fn add_name(&mut self, name: &'static str) {
        self.name_numbers.insert(name, self.names.len() as u32);
        self.names.push(name);
    }
}

impl WireWriter<'_> {
    /// The number of what is known, or else that it follows.
    fn is_new(&mut self, known: Option<usize>) -> bool {
        known.map_or(0, |number| number as u32 + 1).put(self);
        known.is_none()
    }
}

impl WireReader<'_> {
    fn known(&mut self) -> Option<Option<usize>> {
        Some((u32::take(self)? as usize).checked_sub(1))
    }
}

impl Wire for u32 {
    fn put(&self, out: &mut WireWriter) {
        out.bytes.extend_from_slice(&self.to_le_bytes());
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        let (bytes, rest) = from.bytes.split_first_chunk()?;
        from.bytes = rest;
        Some(Self::from_le_bytes(*bytes))
    }
}

impl Wire for String {
    fn put(&self, out: &mut WireWriter) {
        (self.len() as u32).put(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        let length = u32::take(from)? as usize;
        Self::from_utf8(from.bytes.split_off(..length)?.to_vec()).ok()
    }
}

impl Wire for &'static str {
    fn put(&self, out: &mut WireWriter) {
        if out.is_new(out.exchange.name_numbers.get(self).map(|&number| number as usize)) {
            (*self).to_owned().put(out);
            out.exchange.add_name(self);
        }
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
        if let Some(number) = from.known()? {
            return from.exchange.names.get(number).copied();
        }
        let (text, mut names) = (String::take(from)?, lock(&NAMES));
        let name = names.get(&*text).copied().unwrap_or_else(|| text.leak());
        names.insert(name);
        from.exchange.add_name(name);
        Some(name)
    }
}

/// Types are `'static`, so each is made once.
macro_rules! interned {
    ($($ty:ty),*) => {$(
        impl Wire for &'static $ty {
            fn put(&self, out: &mut WireWriter) {
                <$ty>::put(self, out);
            }

            fn take(from: &mut WireReader) -> Option<Self> {
                static MADE: LazyLock<Mutex<HashSet<&'static $ty>>> = LazyLock::new(Mutex::default);
                let (value, mut made) = (<$ty>::take(from)?, lock(&MADE));
                let value = made.get(&value).copied().unwrap_or_else(|| Box::leak(Box::new(value)));
                made.insert(value);
                Some(value)
            }
        }
    )*};
}

interned!(Type, Struct, Vec<Field>);

impl Wire for &'static [Field] {
    fn put(&self, out: &mut WireWriter) {
        put_all(self, out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        <&'static Vec<Field>>::take(from).map(Vec::as_slice)
    }
}

impl Wire for Location {
    fn put(&self, out: &mut WireWriter) {
        (self.file(), [self.line(), self.column()]).put(out);
        self.imported().map(|(file, line, column)| (file, [line, column])).put(out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        type InFile = (&'static str, [u32; 2]);
        let ((file, [line, column]), imported) = <(InFile, Option<InFile>)>::take(from)?;
        let anchor = from.exchange.anchor;
        let rust =
            from.exchange.files.entry(file).or_insert_with(|| anchor.edited(file)).moved_to(line, column);
        Some(imported.map_or(rust, |(file, [line, column])| rust.importing(file).moved_to(line, column)))
    }
}

impl Wire for Resource {
    fn put(&self, out: &mut WireWriter) {
        if out.is_new(out.exchange.resources.iter().position(|known| known == self)) {
            let private = Some(self.kind()).filter(|kind| matches!(kind, ResourceKind::Private(_)));
            let stranger = (private.is_none() && self.followed().is_none()).then(|| (out.describe)(self));
            (private, (self.followed().cloned(), stranger)).put(out);
            out.exchange.resources.push(self.clone());
        }
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        if let Some(number) = from.known()? {
            return from.exchange.resources.get(number).cloned();
        }
        let resource = match <(Option<ResourceKind>, (Option<[Self; 2]>, Option<Stranger>))>::take(from)? {
            (Some(private), _) => Self::new(private, Contents::None),
            (_, (Some([texels, sampler]), _)) => texels.sampled_like(&sampler),
            (_, (_, stranger)) => (from.resolve)(stranger?)?,
        };
        from.exchange.resources.push(resource.clone());
        Some(resource)
    }
}

impl Wire for Arc<Function> {
    fn put(&self, out: &mut WireWriter) {
        if out.is_new(out.exchange.functions.iter().position(|known| Arc::ptr_eq(known, self))) {
            with_room(|| Function::put(self, out));
            out.exchange.functions.push(self.clone());
        }
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        if let Some(number) = from.known()? {
            return from.exchange.functions.get(number).cloned();
        }
        let function = with_room(|| Function::take(from))?.sealed();
        verify(&function, Form::Recorded).ok()?;
        from.exchange.functions.push(function.clone());
        Some(function)
    }
}

fn put_all<T: Wire>(all: &[T], out: &mut WireWriter) {
    (all.len() as u32).put(out);
    with_room(|| all.iter().for_each(|item| item.put(out)));
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut WireWriter) {
        put_all(self, out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        let length = u32::take(from)?;
        with_room(|| (0..length).map(|_| T::take(from)).collect())
    }
}

impl<A: smallvec::Array<Item: Wire>> Wire for SmallVec<A> {
    fn put(&self, out: &mut WireWriter) {
        put_all(self, out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        Vec::take(from).map(Self::from_iter)
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn put(&self, out: &mut WireWriter) {
        put_all(self, out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        Vec::take(from)?.try_into().ok()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut WireWriter) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        if bool::take(from)? { T::take(from).map(Some) } else { Some(None) }
    }
}

impl<T: Wire> Wire for Box<T> {
    fn put(&self, out: &mut WireWriter) {
        T::put(self, out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        T::take(from).map(Self::new)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut WireWriter) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(from: &mut WireReader) -> Option<Self> {
        Some((A::take(from)?, B::take(from)?))
    }
}
