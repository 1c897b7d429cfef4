//! The container and its JSON.
//!
//! The `gltf` crate's types hold it. Its validator and its readers are not used, since they refuse valid files and
//! panic on broken ones: each index and each range is checked where it is followed.

use std::collections::BTreeSet;

use gltf::json::{Root, Value, deserialize};

use super::fault;
use crate::Result;

pub const EXTENSIONS: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub struct Document<'a> {
    pub root: Root,
    /// The same, for what `root` has no field for.
    pub json: Value,
    /// A GLB's own buffer.
    pub blob: Option<&'a [u8]>,
    /// Those that it declares, and those that it has without saying so.
    pub extensions: BTreeSet<String>,
    pub has_extras: bool,
    /// Of the whole file, in bytes.
    pub size: usize,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let (text, blob) = if file.starts_with(b"glTF") { chunks(file)? } else { (file, None) };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut json: Value = deserialize::from_slice(text)
            .map_err(|error| fault(format!("it is not JSON in UTF-8: {error}")))?;
        check_version(&json["asset"])?;

        let (mut extensions, mut has_extras) = (BTreeSet::new(), false);
        tidy(&mut json, &mut extensions, &mut has_extras);
        let root = typed(&json)?;
        if let Some(name) = root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str()))
        {
            return Err(fault(format!(
                "it cannot be drawn without the extension {name}, which is not supported"
            )));
        }
        extensions.extend(root.extensions_used.iter().cloned());
        Ok(Self { root, json, blob, extensions, has_extras, size: file.len() })
    }
}

/// A GLB's JSON and its buffer. Chunks of other types are skipped, as the format asks.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], index: usize| {
        bytes.as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word) as usize)
    };
    let cut_short = || fault("it is cut short, or a length in it is wrong");
    let (version, length) = word(file, 1).zip(word(file, 2)).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(fault(format!("it is a GLB of version {version}, and not 2")));
    }
    let (mut rest, mut text, mut blob) = (file.get(12..length).ok_or_else(cut_short)?, None, None);
    while let Some((header, after)) = rest.split_first_chunk::<8>() {
        let (chunk, after) =
            word(header, 0).and_then(|size| after.split_at_checked(size)).ok_or_else(cut_short)?;
        match &header[4..] {
            b"JSON" => _ = text.get_or_insert(chunk),
            b"BIN\0" => _ = blob.get_or_insert(chunk),
            _ => {}
        }
        rest = after;
    }
    // Some exporters pad the text with zeros in place of spaces.
    let text = text.ok_or_else(|| fault("it has no JSON chunk"))?;
    Ok((&text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], blob))
}

fn check_version(asset: &Value) -> Result<()> {
    match (asset["version"].as_str(), asset["minVersion"].as_str()) {
        (None, _) => Err(fault("it has no `asset.version`, so it is not glTF")),
        (Some(version), _) if !version.starts_with("2.") => {
            Err(fault(format!("it is glTF {version}, and not 2")))
        }
        (_, Some(least)) if least != "2.0" => {
            Err(fault(format!("it needs glTF {least}, and only 2.0 is read")))
        }
        _ => Ok(()),
    }
}

/// Notes the extensions, and rewrites what glTF allows anywhere but the crate's types refuse: `extras` of any type,
/// and whole numbers with a decimal point.
fn tidy(value: &mut Value, extensions: &mut BTreeSet<String>, has_extras: &mut bool) {
    match value {
        Value::Object(fields) => {
            *has_extras |= fields.remove("extras").is_some();
            let names =
                fields.get("extensions").and_then(Value::as_object).into_iter().flat_map(|all| all.keys());
            extensions.extend(names.cloned());
            fields.values_mut().for_each(|field| tidy(field, extensions, has_extras));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, extensions, has_extras)),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = Value::from(whole as u32);
            }
        }
        _ => {}
    }
}

fn typed(json: &Value) -> Result<Root> {
    let mut json = json.clone();
    // The crate requires these two, and glTF does not.
    for scene in list(&mut json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channel in list(&mut json, "animations").flat_map(|animation| list(animation, "channels")) {
        if let Some(target) = channel.get_mut("target").and_then(Value::as_object_mut) {
            target.entry("node").or_insert(Value::from(u32::MAX));
        }
    }
    deserialize::from_value(json.clone()).map_err(|error| {
        // The error has no place, so each field and each item of a list is tried by itself.
        let error_in = |key: &str, value: Value| {
            let alone = [("asset", Value::from_iter([("version", "2.0")])), (key, value)];
            deserialize::from_value::<Root>(Value::from_iter(alone)).err()
        };
        let placed =
            json.as_object().into_iter().flatten().find_map(|(key, field)| {
                let whole = error_in(key, field.clone())?;
                let mut items = field.as_array().into_iter().flatten().enumerate();
                let inner =
                    items.find_map(|(at, item)| Some((at, error_in(key, Value::from_iter([item.clone()]))?)));
                Some(inner.map_or_else(
                    || format!("`{key}`: {whole}"),
                    |(at, error)| format!("`{key}[{at}]`: {error}"),
                ))
            });
        fault(placed.unwrap_or_else(|| error.to_string()))
    })
}

fn list<'a>(owner: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    owner.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}
