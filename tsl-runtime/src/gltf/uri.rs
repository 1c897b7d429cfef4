//! The bytes that a URI names.

use std::io;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::fault;
use crate::Result;

pub type Fetch<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

pub fn read(uri: &str, fetch: &mut Fetch<'_>) -> Result<Vec<u8>> {
    if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
        return embedded(uri);
    }
    let name = percent_decode_str(uri).decode_utf8();
    // Exporters on Windows write backslashes.
    let name =
        name.map_err(|_| fault(format!("the escapes in its URI {uri:?} are not UTF-8")))?.replace('\\', "/");
    if name.starts_with('/') || name.split('/').next().is_some_and(|first| first.contains(':')) {
        return Err(fault(format!("its URI {uri:?} is neither data nor a relative path")));
    }
    fetch(&name).map_err(|error| fault(format!("cannot read `{name}`: {error}")))
}

fn embedded(uri: &str) -> Result<Vec<u8>> {
    let (kind, data) = uri.split_once(',').ok_or_else(|| fault("its data URI has no comma"))?;
    let data = std::borrow::Cow::from(percent_decode_str(data));
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data.into_owned());
    }
    STANDARD_PAD_INDIFFERENT
        .decode(data)
        .map_err(|error| fault(format!("its data URI is not base64: {error}")))
}

/// A pipe or a device might never end.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if path.metadata()?.is_file() {
        std::fs::read(path)
    } else {
        Err(io::Error::other("it is not a plain file"))
    }
}
