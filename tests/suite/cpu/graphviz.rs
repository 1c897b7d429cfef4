//! Shaders as DOT text.

use tsl_runtime::__private::graph::{Builder, Type};
use tsl_runtime::prelude::*;

shader! {
    fn wave(x: f32) -> f32 {
        sin(x)
    }
}

/// The identifier of the only node whose label starts with `text`.
fn node<'a>(dot: &'a str, text: &str) -> &'a str {
    let start = format!(" [label=\"{text}");
    let found: Vec<_> = dot.lines().filter_map(|line| Some(line.split_once(&start)?.0)).collect();
    assert_eq!(found.len(), 1, "`{text}` in\n{dot}");
    found[0]
}

#[test]
fn values_are_nodes_and_uses_are_edges() {
    let gain = Uniform::new(2.0_f32);
    let shader = shader!(|uv: Vec2| {
        let scaled = uv * gain;
        let mut sum = 0.0;
        for i in 0..3 {
            sum += wave(scaled.x + i as f32) + wave(scaled.y);
        }
        sum
    });
    let dot = shader.graphviz().unwrap();
    assert!(dot.contains(&format!("{} -> {}\n", node(&dot, "uv\\nVec2"), node(&dot, "scaled = uv * "))));
    assert_eq!(dot.matches("fn wave -> f32").count(), 1);
    assert!(dot.contains("for i in 0..3") && dot.contains("`gain`") && dot.contains(file!()));
    for (from, to) in
        dot.lines().filter(|line| !line.contains('"')).filter_map(|line| line.split_once(" -> "))
    {
        for end in [from, to.split(' ').next().unwrap()] {
            assert!(dot.contains(&format!("\n{end} [label=")), "{end} is no node in\n{dot}");
        }
    }
}

#[test]
fn names_cannot_become_code() {
    const HOSTILE: &str = "\"]; evil -> node [x=\"\\\" \\N &lt;\n}\0\\";
    let mut builder = Builder::new(HOSTILE, std::panic::Location::caller());
    let x = builder.param(HOSTILE, Type::BOOL);
    builder.declare(HOSTILE, x);
    builder.debug(x, HOSTILE);
    builder.assert(x, HOSTILE, &[]);
    let dot = Shader::<fn(bool)>::from_function(Ok(builder.finish(Type::Unit))).graphviz().unwrap();
    // In DOT a backslash takes the next character with it, and any other quote opens or ends a string.
    let unescaped = dot.replace("\\\\", "").replace("\\\"", "");
    let code: String = unescaped.split('"').step_by(2).collect();
    assert!(dot.contains("evil") && !code.contains("evil") && code.ends_with("}\n"), "{dot}");
    assert!(!unescaped.contains("\\N") && !dot.contains("&lt;") && !dot.contains('\0'), "{dot}");
}
