//! Any Rust name is safe, and stays as it is where WGSL allows that.
#![allow(non_snake_case, non_camel_case_types)]

use tsl_runtime::__private::graph::{Builder, Op, Type};

use super::*;

/// `|x| x + 1 + 1 + ..`, with a function of the first name and a local of each.
fn named(names: &[&'static str]) -> Shader<fn(f32) -> f32> {
    let mut code = Builder::new(names[0], std::panic::Location::caller());
    let mut sum = code.param(names[0], Type::F32);
    for name in names {
        let one = code.float(1.0);
        sum = code.op(Op::Add, &[sum, one]);
        sum = code.name(sum, name);
    }
    // These would break if a local hid a builtin function or type.
    let pair = code.splat(Type::Vector(tsl_runtime::__private::graph::Scalar::F32, 2), sum);
    let pair = code.op(Op::Max, &[pair, sum]);
    let result = code.part(pair, 0);
    code.return_(Some(result));
    Shader::from_function(Ok(code.finish(Type::F32)))
}

#[test]
fn every_reserved_word_and_builtin_can_name_a_local() {
    let words =
        [naga::keywords::wgsl::RESERVED, naga::keywords::wgsl::BUILTIN_IDENTIFIERS, &["vec2f", "mat2x2f"]]
            .concat();
    gives(&named(&words), &[(0.0, words.len() as f32)]);
}

#[test]
fn no_text_becomes_code() {
    let texts = [
        "a; } fn evil() { //",
        "",
        "_",
        "__",
        "__x",
        "0",
        "r#",
        "a\0b",
        "a\u{2028}b",
        "\u{feff}",
        "/*",
        "\u{11f04}",
    ];
    let shader = named(&texts);
    gives(&shader, &[(0.0, texts.len() as f32)]);
    let wgsl = shader.wgsl().unwrap();
    assert!(wgsl.is_ascii() && wgsl.matches("fn ").count() == 1 && !wgsl.contains('/'), "{wgsl}");
}

#[test]
fn what_a_patch_is_called_stays_out_of_wgsl() {
    let amount = Uniform::new(0.5_f32);
    let wgsl = |text: &str| {
        let patch = Patch::new(text).expose(text, &amount).before_if_present(format!("{text}2"));
        let patch = patch.color(shader!(|color: Vec4, _: Surface| color * amount));
        Material::basic().patch(patch).build().unwrap().wgsl().unwrap()
    };
    assert_eq!(wgsl("*/ }\nfn evil() {\u{2028}//\0"), wgsl("tint"));
}

#[test]
fn numbered_names_do_not_collide() {
    gives(&named(&["a", "a_1", "a", "a", "a_2", "a_1", "set", "set_", "set", "set_1"]), &[(0.0, 10.0)]);
}

#[test]
fn items_fields_and_resources_may_have_any_name() {
    shader! {
        struct storage { filter: f32, filter_: f32, length: f32, r#type: bool }
        struct Uniforms(f32);
        fn vec3f(from: storage) -> Uniforms { Uniforms(from.filter + from.filter_ * from.length + from.r#type as u32 as f32) }
        fn cs_main(λ: f32, 色: f32) -> f32 { λ - 色 }
    }
    let (target, uniforms) = (
        Uniform::new(storage { filter: 1.0, filter_: 2.0, length: 3.0, r#type: true }),
        Uniform::new(100.0_f32),
    );
    let read = Buffer::new(&[1000.0_f32]);
    let shader = shader!(|r#loop: f32| {
        let __hidden = vec3f(target).0;
        let step = cs_main(__hidden, r#loop);
        vec3(step + uniforms + read[0])
    });
    gives(&shader, &[(0.5, Vec3::splat(1107.5))]);
    has(
        &shader.wgsl().unwrap(),
        &["λ - 色", "    length: f32,", "uniforms.target_", "loop_: f32", "let step_ ="],
    );
}

#[test]
fn structs_of_one_name_are_kept_apart() {
    mod a {
        tsl_runtime::shader! { pub struct Hit { pub t: f32 } }
    }
    mod b {
        tsl_runtime::shader! { pub struct Hit { pub id: u32, pub t: f32 } }
    }
    let both = shader!(|x: f32| {
        let (near, far) = (a::Hit { t: x }, b::Hit { id: 2, t: x + 1.0 });
        near.t + far.t * far.id as f32
    });
    gives(&both, &[(1.0, 5.0)]);
}
