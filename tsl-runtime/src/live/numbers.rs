//! The uniforms that stand for float literals.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::build::Project;
use super::source::{Snapshot, SourceItem};
use crate::graph::{Contents, Location, Resource};

/// The versions of a definition that differ only in numbers have the same uniforms.
#[derive(Default)]
pub struct Numbers {
    uniforms: HashMap<(Arc<Path>, String, u64), Arc<[Resource]>>,
    /// Those that the app's own code has read. Any other literal may be one that Rust computes with.
    pub read: HashSet<Resource>,
}

/// A uniform, and the bits to give it.
pub type NumberValue = (Resource, u32);

impl Numbers {
    pub fn of(&mut self, path: &Arc<Path>, definition: &SourceItem) -> Arc<[Resource]> {
        let make = || definition.numbers.iter().map(|&(_, bits)| Resource::literal(bits)).collect();
        self.uniforms
            .entry((path.clone(), definition.key.clone(), definition.shape))
            .or_insert_with(make)
            .clone()
    }

    /// For the literal that the app's own code has at this place.
    pub fn at(&mut self, project: &Project, at: Location, bits: u32) -> Option<Resource> {
        let path = project.file_of(at)?;
        let outline = project.built.get(path)?.outline()?;
        let token = outline.tokens.at(at.line(), at.column())?;
        let definition = outline.around(token);
        let position = definition.numbers.binary_search(&(token, bits)).ok()?;
        let uniform = self.of(path, definition)[position].clone();
        self.read.insert(uniform.clone());
        Some(uniform)
    }

    /// Each literal in `files`: its file, its line, column and bits, and its uniform.
    pub fn all(&mut self, project: &Project, files: &Snapshot) -> Vec<((String, [u32; 3]), Resource)> {
        let mut all = Vec::new();
        for (spelling, path) in project.spellings() {
            let [built, now] =
                [&project.built, files].map(|files| files.get(path).and_then(|text| text.outline()));
            let Some(now) = now else { continue };
            for definition in now.definitions.iter().filter(|definition| !definition.numbers.is_empty()) {
                // Until `files` are shown, uniforms that the app's code shares must have its values.
                built.and_then(|built| built.get(&definition.key)).inspect(|built| _ = self.of(path, built));
                for (&(token, bits), uniform) in definition.numbers.iter().zip(&*self.of(path, definition)) {
                    let token = &now.tokens.list[token];
                    all.push(((spelling.clone(), [token.line, token.column, bits]), uniform.clone()));
                }
            }
        }
        all
    }

    /// Forgets those of all other versions.
    pub fn keep(&mut self, versions: [&Snapshot; 2]) {
        self.uniforms.retain(|(path, key, shape), _| {
            let definition = |files: &&Snapshot| Some(files.get(path)?.outline()?.get(key)?.shape);
            versions.iter().filter_map(definition).any(|kept| kept == *shape)
        });
    }
}

pub fn set_numbers(values: Vec<NumberValue>) {
    for (uniform, bits) in values {
        let mut contents = uniform.contents();
        if !matches!(&*contents, Contents::Value(words) if words[..] == [bits]) {
            *contents = Contents::Value([bits][..].into());
        }
    }
}
