//! The words, variables and functions that GLSL has without declaring them.

use crate::graph::Input;
use crate::import::intern;
use crate::import::source::GlobalRole;

/// naga wants a sampler beside each texture. Ours bring their own, so these two are never bound.
pub const SAMPLERS: &str =
    "layout(binding = 0) uniform sampler __sampler; layout(binding = 0) uniform samplerShadow __comparer;\n";

/// Comes before a swizzle in the name of the function that assigns to it.
pub const SETTER: &str = "__set_";

/// The shortest vector that has all of `swizzle`, if that can be assigned to.
pub fn least_width(swizzle: &str) -> Option<usize> {
    let positions =
        |letters: &str| swizzle.chars().map(|letter| letters.find(letter)).collect::<Option<Vec<_>>>();
    let positions = ["xyzw", "rgba", "stpq"].into_iter().find_map(positions)?;
    let are_apart = (1..positions.len()).all(|last| !positions[..last].contains(&positions[last]));
    positions.iter().max().filter(|_| are_apart).map(|last| 2.max(last + 1))
}

pub fn is_keyword(word: &str) -> bool {
    is_value_type(word)
        || matches!(
            word,
            "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break" | "continue"
        )
        || matches!(
            word,
            "return" | "discard" | "struct" | "const" | "uniform" | "in" | "out" | "inout" | "true" | "false"
        )
        || matches!(word, "precision" | "highp" | "mediump" | "lowp" | "invariant")
}

/// Whether it is a keyword in some versions, and a name in others.
pub fn is_keyword_elsewhere(word: &str) -> bool {
    is_opaque_type(word)
        || matches!(
            word,
            "sample" | "buffer" | "shared" | "smooth" | "flat" | "centroid" | "noperspective" | "layout"
        )
        || matches!(word, "restrict" | "readonly" | "writeonly" | "float16_t")
}

pub fn is_value_type(word: &str) -> bool {
    let size = |digit: &u8| (b'2'..=b'4').contains(digit);
    match word.as_bytes() {
        b"void" | b"bool" | b"int" | b"uint" | b"float" | b"double" => true,
        [b'v', b'e', b'c', width] | [b'b' | b'i' | b'u' | b'd', b'v', b'e', b'c', width] => size(width),
        [b'm', b'a', b't', columns] => size(columns),
        [b'm', b'a', b't', columns, b'x', rows] => size(columns) && size(rows),
        _ => false,
    }
}

/// The component's prefix, the kind and the shape of a texture's type.
fn texture_parts(word: &str) -> Option<(&str, &str, &str)> {
    let (kind, start) =
        ["sampler", "texture", "image"].into_iter().find_map(|kind| Some((kind, word.find(kind)?)))?;
    let (prefix, shape) = (&word[..start], &word[start + kind.len()..]);
    let shape = shape.strip_suffix("Shadow").unwrap_or(shape);
    let is_shape = matches!(
        shape,
        "1D" | "2D" | "3D" | "Cube" | "1DArray" | "2DArray" | "CubeArray" | "2DMS" | "2DMSArray"
    );
    (is_shape && matches!(prefix, "" | "i" | "u")).then_some((prefix, kind, shape))
}

pub fn is_opaque_type(word: &str) -> bool {
    matches!(word, "sampler" | "samplerShadow") || texture_parts(word).is_some()
}

/// naga's type for the texture of a `sampler2D` or one of its kin.
pub fn texture_of(sampler: &str) -> Option<&'static str> {
    let (prefix, _, shape) = texture_parts(sampler).filter(|&(_, kind, _)| kind == "sampler")?;
    Some(intern::name(&format!("{prefix}texture{shape}")))
}

/// Today's name for a function of WebGL 1.
pub fn modern_name(function: &str) -> &str {
    match function.strip_suffix("EXT").unwrap_or(function) {
        "texture2D" | "texture3D" | "textureCube" => "texture",
        "texture2DLod" | "texture3DLod" | "textureCubeLod" => "textureLod",
        "texture2DGrad" | "textureCubeGrad" => "textureGrad",
        "texture2DProj" => "textureProj",
        "texture2DProjLod" => "textureProjLod",
        "texture2DProjGrad" => "textureProjGrad",
        _ => function,
    }
}

/// The type of a variable that GLSL, Shadertoy or three.js declares.
pub fn variable(name: &str) -> Option<(&'static str, GlobalRole)> {
    use GlobalRole::{Builtin, Incoming, Outgoing};
    Some(match name {
        "gl_FragCoord" => ("vec4", Builtin(Input::FragCoord)),
        "gl_FrontFacing" => ("bool", Builtin(Input::FrontFacing)),
        "gl_SampleID" => ("int", Builtin(Input::SampleIndex)),
        "gl_PrimitiveID" => ("int", Builtin(Input::PrimitiveIndex)),
        "gl_VertexID" | "gl_VertexIndex" => ("int", Builtin(Input::VertexIndex)),
        "gl_InstanceID" | "gl_InstanceIndex" => ("int", Builtin(Input::InstanceIndex)),
        "gl_GlobalInvocationID" => ("uvec3", Builtin(Input::GlobalInvocationId)),
        "gl_LocalInvocationID" => ("uvec3", Builtin(Input::LocalInvocationId)),
        "gl_LocalInvocationIndex" => ("uint", Builtin(Input::LocalInvocationIndex)),
        "gl_WorkGroupID" => ("uvec3", Builtin(Input::WorkgroupId)),
        "gl_NumWorkGroups" => ("uvec3", Builtin(Input::NumWorkgroups)),
        "gl_Position" | "gl_FragColor" => ("vec4", Outgoing),
        "gl_FragDepth" | "gl_PointSize" => ("float", Outgoing),
        "gl_PointCoord" | "uv" => ("vec2", Incoming),
        "gl_WorkGroupSize" => ("uvec3", Incoming),

        "iTime" | "iTimeDelta" | "iFrameRate" | "iSampleRate" | "iGlobalTime" => ("float", Incoming),
        "iFrame" => ("int", Incoming),
        "iResolution" | "cameraPosition" | "position" | "normal" => ("vec3", Incoming),
        "iMouse" | "iDate" => ("vec4", Incoming),
        "iChannelTime" => ("float[4]", Incoming),
        "iChannelResolution" => ("vec3[4]", Incoming),
        "iChannel0" | "iChannel1" | "iChannel2" | "iChannel3" => ("sampler2D", Incoming),

        "modelMatrix" | "viewMatrix" | "projectionMatrix" | "modelViewMatrix" | "instanceMatrix" => {
            ("mat4", Incoming)
        }
        "normalMatrix" => ("mat3", Incoming),
        "isOrthographic" => ("bool", Incoming),
        _ => return None,
    })
}

/// The overloads of `function` that naga lacks or gets wrong.
pub fn definitions(function: &str, has_scalar_geometry: bool) -> String {
    let each =
        |types: &[&str], define: &dyn Fn(&str) -> String| types.iter().map(|ty| define(ty) + "\n").collect();
    let matrices = |parameters: &dyn Fn(&str, u8, u8) -> String, column: &dyn Fn(u8) -> String| {
        let define = |(columns, rows)| {
            let (ty, all) =
                (format!("mat{columns}x{rows}"), Vec::from_iter((0..columns).map(column)).join(", "));
            format!("{ty} {function}({}) {{ return {ty}({all}); }}\n", parameters(&ty, columns, rows))
        };
        (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))).map(define).collect()
    };
    match function {
        "__mat2" => {
            let others: String = each(&["float", "mat2", "mat3", "mat4"], &|ty| {
                format!("mat2 __mat2({ty} x) {{ return mat2(x); }}")
            });
            others + "mat2 __mat2(vec4 v) { return mat2(v.xy, v.zw); }"
        }
        "__unfolded" => "float __unfolded(float x) { return x; }".into(),
        "dot" | "normalize" | "reflect" if !has_scalar_geometry => String::new(),
        "dot" => "float dot(float a, float b) { return a * b; }".into(),
        "normalize" => "float normalize(float x) { return x / abs(x); }".into(),
        "reflect" => "float reflect(float i, float n) { return i - 2.0 * n * i * n; }".into(),
        "modf" => each(&["float", "vec2", "vec3", "vec4"], &|ty| {
            format!("{ty} modf({ty} x, out {ty} whole) {{ whole = trunc(x); return x - whole; }}")
        }),
        "matrixCompMult" => {
            matrices(&|ty, _, _| format!("{ty} a, {ty} b"), &|column| format!("a[{column}] * b[{column}]"))
        }
        "outerProduct" => matrices(&|_, columns, rows| format!("vec{rows} a, vec{columns} b"), &|column| {
            format!("a * b[{column}]")
        }),
        "texelFetchOffset" => each(&["", "i", "u"], &|kind| {
            let shapes =
                [("2D", 2, 2, "offset"), ("3D", 3, 3, "offset"), ("2DArray", 3, 2, "ivec3(offset, 0)")];
            String::from_iter(shapes.map(|(shape, width, axes, offset)| {
                format!(
                    "{kind}vec4 texelFetchOffset({kind}texture{shape} map, ivec{width} at, int level, ivec{axes} offset) \
                     {{ return texelFetch(map, at + {offset}, level); }}"
                )
            }))
        }),
        // They come with a `barrier`, which does their work.
        "memoryBarrierShared" => "void memoryBarrierShared() {}".into(),
        _ if let Some(swizzle) = function.strip_prefix(SETTER) => {
            let ty = ["float", "vec2", "vec3", "vec4"][swizzle.len() - 1];
            each(&["vec2", "vec3", "vec4"][least_width(swizzle).unwrap_or(2) - 2..], &|column| {
                format!(
                    "{ty} {function}(inout {column} column, {ty} value) {{ return column.{swizzle} = value; }}"
                )
            })
        }
        _ => String::new(),
    }
}
