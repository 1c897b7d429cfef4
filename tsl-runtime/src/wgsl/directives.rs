//! The lines that open a module, and the one that naga cannot read.

use std::borrow::Cow;

use super::text::Text;
use crate::graph::Feature;

/// `diverges` says that code compares neighbouring pixels where they may have gone different ways.
pub fn print(features: &[Feature], diverges: bool) -> Text {
    let mut text = Text::default();
    for extension in features.iter().filter_map(|feature| feature.extension()) {
        text.add(None, &["enable ", extension, ";\n"].concat());
    }
    if features.contains(&Feature::Subgroups) {
        // We have checked that each subgroup stays together. Older browsers ask that of the whole workgroup.
        text.add(None, "diagnostic(off, subgroup_uniformity);\n");
    }
    if diverges {
        // GLSL allows this, and so do we. Tint refuses it unless told.
        text.add(None, "diagnostic(off, derivative_uniformity);\n");
    }
    if !text.lines.is_empty() {
        text.space();
    }
    text
}

/// WGSL demands `enable subgroups`. naga 31 has subgroups without that line, and refuses it. It and the diagnostic
/// that naga would warn of become empty lines, which leave all others their numbers.
pub fn for_naga<'a>(text: &'a str, features: &[Feature]) -> Cow<'a, str> {
    if !features.contains(&Feature::Subgroups) {
        return text.into();
    }
    let hide = |text: String, line| text.replacen(line, "", 1);
    ["enable subgroups;", "diagnostic(off, subgroup_uniformity);"]
        .into_iter()
        .fold(text.to_owned(), hide)
        .into()
}
