//! What is kept while a file is read: its buffers, what has been decoded, and what was left out.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use gltf::json::buffer::View;
use gltf::json::{Index, Root, Value};

use super::document::{Document, EXTENSIONS};
use super::materials::MaterialUse;
use super::textures::TextureCache;
use super::uri::{self, Fetch};
use super::{PlacedFault, fault, item};
use crate::material::Material;
use crate::{Error, ErrorKind, Result};

/// How many numbers any file may decode to, and how many more for each of its bytes.
const ALLOWANCE: [u64; 2] = [1 << 22, 64];

pub struct FileReader<'a, 'f> {
    pub root: &'a Root,
    pub json: &'a Value,
    pub fetch: &'a mut Fetch<'f>,
    /// One that cannot be read is an error only if it is used.
    buffers: Vec<Result<Rc<[u8]>>>,
    /// How many more numbers may be decoded or copied.
    allowance: u64,
    pub floats: HashMap<usize, Arc<[f32]>>,
    pub integers: HashMap<usize, Rc<[u32]>>,
    pub textures: TextureCache,
    pub materials: Vec<(Option<String>, Material)>,
    pub material_positions: HashMap<MaterialUse, usize>,
    /// Each with the first place that has it, and the number of others.
    left_out: BTreeMap<String, (String, usize)>,
}

impl<'a, 'f> FileReader<'a, 'f> {
    pub fn new(document: &'a Document<'_>, fetch: &'a mut Fetch<'f>) -> Result<Self> {
        let mut files: HashMap<&str, Result<Rc<[u8]>>> = HashMap::new();
        let buffers = document.root.buffers.iter().enumerate().map(|(index, buffer)| {
            let bytes = match (&buffer.uri, document.blob) {
                (Some(uri), _) => {
                    files.entry(uri).or_insert_with(|| uri::read(uri, fetch).map(Rc::from)).clone()?
                }
                (None, Some(blob)) if index == 0 => Rc::from(blob),
                (None, _) => return Err(fault("it has no `uri`, and is not a GLB's own")),
            };
            match (bytes.len() as u64, buffer.byte_length.0) {
                (has, claimed) if has < claimed => Err(fault(format!("it has {has} of its {claimed} bytes"))),
                _ => Ok(bytes),
            }
        });
        let buffers = Vec::from_iter(buffers);
        let size = document.size + files.values().flatten().map(|bytes| bytes.len()).sum::<usize>();
        let mut reader = Self {
            root: &document.root,
            json: &document.json,
            fetch,
            buffers,
            allowance: ALLOWANCE[0] + ALLOWANCE[1] * size as u64,
            floats: HashMap::new(),
            integers: HashMap::new(),
            textures: TextureCache::default(),
            materials: Vec::new(),
            material_positions: HashMap::new(),
            left_out: BTreeMap::new(),
        };
        for name in document.extensions.iter().filter(|name| !EXTENSIONS.contains(&name.as_str())) {
            reader.leave_out(format!("the extension {name}"), "the file");
        }
        if document.has_extras {
            reader.leave_out("an application's own `extras`", "the file");
        }
        Ok(reader)
    }

    /// Call it before making room for this many numbers. A count may lie, and many things may name one accessor.
    pub fn spend(&mut self, numbers: u64) -> Result<()> {
        let [any, each] = ALLOWANCE;
        self.allowance = self.allowance.checked_sub(numbers).ok_or_else(|| {
            let message =
                format!("the file decodes to more than {any} numbers and {each} for each of its bytes");
            Error::new(ErrorKind::Limit, message)
        })?;
        Ok(())
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let bytes = || {
            let length = item(&self.root.buffers, view.buffer, "buffer")?.byte_length.0;
            let buffer = self.buffers[view.buffer.value()].as_ref().map_err(Error::clone);
            let buffer = buffer.within(|| format!("buffer {}", view.buffer))?;
            let start = view.byte_offset.map_or(0, |offset| offset.0);
            match start.checked_add(view.byte_length.0).filter(|&end| end <= length) {
                Some(end) => Ok(&buffer[start as usize..end as usize]),
                None => Err(fault(format!("it lies outside the {length} bytes of buffer {}", view.buffer))),
            }
        };
        bytes().within(|| format!("buffer view {index}"))
    }

    pub fn leave_out(&mut self, what: impl Into<String>, place: impl Display) {
        let entry = self.left_out.entry(what.into());
        entry.and_modify(|(_, others)| *others += 1).or_insert_with(|| (place.to_string(), 0));
    }

    pub fn finish(self) -> (Vec<(Option<String>, Material)>, Vec<String>) {
        let line = |(what, (place, others))| match others {
            0 => format!("{what}, in {place}"),
            _ => format!("{what}, in {place} and {others} more"),
        };
        (self.materials, self.left_out.into_iter().map(line).collect())
    }
}
