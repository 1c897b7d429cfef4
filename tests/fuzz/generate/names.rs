//! Names that WGSL, its compilers or our own output could trip over.

/// For locals and functions.
#[rustfmt::skip]
pub const VALUES: &[&str] = &[
    "a", "b", "x", "i",
    // Reserved in WGSL
    "var", "switch", "case", "default", "alias", "target", "filter", "from", "set", "new", "patch", "shared", "of",
    "continuing", "enable", "r#loop", "r#let", "r#fn", "r#type", "r#true", "r#override", "r#in",
    // Predeclared there
    "min", "max", "select", "abs", "all", "dot", "bitcast", "vec3", "vec4f", "vec2u", "mat2x2f", "array", "ptr",
    "function", "storage", "countOneBits",
    // Not names there
    "__x", "_a", "__", "a__b", "a_", "θ", "色", "größe", "gr_e",
    // Like ours and naga's
    "value", "value_1", "value2", "condition", "next", "more", "lent", "captured", "result", "uniforms", "inputs",
    "outputs", "count", "main", "cs_main", "each_item", "shader", "call", "this", "argument0", "bits", "opaque",
    "jump", "t0", "t1", "v1", "_0", "_1", "_e1", "a_1", "a_2", "x_1", "naga_div", "loop_bound",
];

#[rustfmt::skip]
pub const FIELDS: &[&str] = &[
    "a", "x", "t", "xy", "rgb", "xg", "tag", "pass", "target", "r#type", "r#loop", "__x", "_0", "θ", "色", "f32",
    "value", "x_axis", "flipXY", "a_1",
];

/// Those with a capital can name a tuple struct.
#[rustfmt::skip]
pub const STRUCTS: &[&str] = &[
    "Hit", "Uniforms", "Tuple", "Tuple2", "Output", "Node", "Größe", "Self_", "array", "vec3f", "mat2x2", "sampler",
    "main", "value", "r#struct", "形",
];
