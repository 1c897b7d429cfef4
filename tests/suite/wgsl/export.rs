//! SPIR-V, MSL, HLSL and GLSL.

use tsl_runtime::Compiled;

use super::*;

fn program() -> Compiled {
    let (photo, tint, weights) = (photo(), Uniform::new(Vec4::ONE), Buffer::new(&[1.0_f32]));
    let fragment = shader!(|uv: Vec2| photo.sample(uv) * tint * weights[weights.len() - 1]);
    RenderProgram::fullscreen(&fragment).compile().unwrap()
}

#[test]
fn spirv_has_both_entry_points() {
    const MAGIC: u32 = 0x0723_0203;
    const OP_ENTRY_POINT: u32 = 15;
    let words = program().spirv().unwrap();
    assert_eq!(words[0], MAGIC);
    // After the header, each instruction starts with its length and its opcode.
    let starts = std::iter::successors(Some(5), |&at| {
        Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len())
    });
    let entries = starts.filter(|&at| words[at] & 0xffff == OP_ENTRY_POINT);
    let names: Vec<&[u8]> = entries.map(|at| bytemuck::cast_slice(&words[at + 3..at + 5])).collect();
    assert_eq!(names, [b"vs_main\0", b"fs_main\0"]);
}

#[test]
fn msl_numbers_each_kind_of_binding() {
    let slots = [
        "uniforms [[buffer(0)]]",
        "weights [[buffer(1)]]",
        "sizes [[buffer(2)]]",
        "[[texture(0)]]",
        "[[sampler(0)]]",
    ];
    let msl = program().msl().unwrap();
    has(&msl, &slots);
    has(&msl, &[" vs_main(", " fs_main("]);
}

#[test]
fn hlsl_has_a_register_space_for_each_group() {
    has(&program().hlsl().unwrap(), &[" vs_main(", " fs_main(", "register(b0)", "space1)"]);
}

#[test]
fn glsl_has_one_stage_at_a_time() {
    let program = program();
    has(&program.glsl("vs_main").unwrap(), &["#version 450", "gl_Position"]);
    has(
        &program.glsl("fs_main").unwrap(),
        &["layout(binding = 0) uniform sampler2D", "layout(std430, binding = 1)"],
    );
    let error = program.glsl("main").unwrap_err();
    assert!(
        error.kind() == ErrorKind::Usage && error.message().contains(r#"["vs_main", "fs_main"]"#),
        "{error}"
    );
}

/// In both languages `a | b + 7` is `a | (b + 7)`, so the bytes must be joined before the sum.
#[test]
fn packed_bytes_are_joined_before_they_are_used() {
    let (bytes, sums) = (Uniform::new(UVec4::ONE), Buffer::new(&[0_u32; 2]));
    let kernel = shader!(|| {
        sums[0] = pack4xu8(bytes) + 7;
        sums[1] = 7 + pack4xu8_clamp(bytes);
    });
    let program = ComputeProgram::new(&kernel, [1; 3]).compile().unwrap();
    for text in [program.hlsl().unwrap(), program.glsl("cs_main").unwrap()] {
        let joins: Vec<_> = text.lines().filter(|line| line.contains("<< 24)")).collect();
        assert!(joins.len() == 2 && joins.iter().all(|line| !line.contains('+')), "{text}");
    }
}

/// std140 puts a matrix's columns 16 bytes apart. WGSL and std430 put columns of two floats 8 apart.
#[test]
fn glsl_refuses_two_row_matrices_in_uniforms_only() {
    fn glsl(fragment: &Shader<fn(Vec2) -> Vec4>) -> Result<String, Error> {
        RenderProgram::fullscreen(fragment).compile()?.glsl("fs_main")
    }
    let (turn, turns) = (Uniform::new(Mat2::IDENTITY), Uniform::new([(1.0_f32, Mat2::IDENTITY); 2]));
    let plain = shader!(|uv: Vec2| (turn * uv).xyxy);
    refused(glsl(&plain), ErrorKind::Shader, "the uniform `turn` holds", "let plain");
    let nested = shader!(|uv: Vec2| (turns[1].1 * uv).xyxy);
    refused(glsl(&nested), ErrorKind::Shader, "the uniform `turns` holds", "let nested");

    let (stored, square) = (Buffer::new(&[Mat2::IDENTITY]), Uniform::new(Mat3::IDENTITY));
    let allowed = shader!(|uv: Vec2| (square * (stored[0] * uv).xyx).xyzz);
    has(&glsl(&allowed).unwrap(), &["mat2x2", "mat3x3"]);
}
