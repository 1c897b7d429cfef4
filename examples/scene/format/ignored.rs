//! Finds the keys that the format does not have, which are often misspelled ones.

use std::collections::BTreeSet;

use serde_json::Value;

/// Words for the reader, and what the pictures are judged by.
const NOTES: [&str; 10] = [
    "name",
    "shows",
    "source",
    "conventions",
    "shading",
    "dfgLut",
    "tolerance",
    "toleranceSameMethod",
    "evidence",
    "groundTruth",
];

/// The keys of `text` that are not in `file`, which was read from it.
pub fn ignored_keys(text: &str, file: &super::File) -> serde_json::Result<BTreeSet<String>> {
    let (mut given, mut ignored) = (serde_json::from_str::<Value>(text)?, BTreeSet::new());
    // Beside its file, an environment says how that was made.
    given.as_object_mut().and_then(|keys| keys.remove("environments"));
    compare(&given, &serde_json::to_value(file)?, &mut ignored);
    Ok(ignored)
}

fn compare(given: &Value, read: &Value, ignored: &mut BTreeSet<String>) {
    match (given, read) {
        (Value::Array(given), Value::Array(read)) => {
            given.iter().zip(read).for_each(|(given, read)| compare(given, read, ignored));
        }
        (Value::Object(given), Value::Object(read)) => {
            for (key, given) in given {
                match read.get(key) {
                    Some(read) => compare(given, read, ignored),
                    None if NOTES.contains(&&key[..]) => {}
                    None => _ = ignored.insert(key.clone()),
                }
            }
        }
        _ => {}
    }
}
