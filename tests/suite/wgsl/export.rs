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
fn glsl_declares_two_row_matrices_in_uniforms_as_columns() {
    let (turn, turns) = (Uniform::new(Mat2::IDENTITY), Uniform::new([(1.0_f32, Mat2::IDENTITY); 2]));
    let stored = Buffer::new(&[Mat2::IDENTITY]);
    let fragment = shader!(|uv: Vec2| (turn * turns[1].1 * stored[0] * uv).xyxy);
    let glsl = RenderProgram::fullscreen(&fragment).compile().unwrap().glsl("fs_main").unwrap();
    has(&glsl, &["vec2 turn_column_1", "{ mat2x2 _group_1_binding_0_fs[]; }"]);
    lacks(&glsl, &["mat2x2 turn"]);
}

/// Each instruction of a module, as its opcode and its operands.
fn instructions(words: &[u32]) -> Vec<(u32, &[u32])> {
    let end = |at: usize| at + (words[at] >> 16) as usize;
    let starts = std::iter::successors(Some(5), |&at| Some(end(at)).filter(|&at| at < words.len()));
    starts.map(|at| (words[at] & 0xffff, &words[at + 1..end(at)])).collect()
}

fn count(words: &[u32], opcode: u32) -> usize {
    instructions(words).iter().filter(|instruction| instruction.0 == opcode).count()
}

fn compute(kernel: &Shader<fn()>) -> Compiled {
    ComputeProgram::new(kernel, [1; 3]).compile().unwrap()
}

#[test]
fn the_conversion_of_the_position_can_be_chosen() {
    const OP_F_NEGATE: u32 = 127;
    let program = RenderProgram::depth_only(&shader!(|p: Vec4| p)).compile().unwrap();
    assert_eq!(count(&program.spirv().unwrap(), OP_F_NEGATE), 1);
    assert_eq!(count(&program.export().flip_y(false).spirv().unwrap(), OP_F_NEGATE), 0);

    has(&program.glsl("vs_main").unwrap(), &["-gl_Position.y", "gl_Position.z * 2.0"]);
    for (flips, remaps) in [(true, true), (true, false), (false, true), (false, false)] {
        let glsl = program.export().flip_y(flips).remap_z(remaps).glsl("vs_main").unwrap();
        assert_eq!((glsl.contains("-gl_Position.y"), glsl.contains("* 2.0")), (flips, remaps), "{glsl}");
    }
}

#[test]
fn points_get_a_size_on_request() {
    let program = program();
    let points = program.export().points(true);
    has(&points.msl().unwrap(), &["[[point_size]]"]);
    lacks(&program.msl().unwrap(), &["[[point_size]]"]);
    has(&points.glsl("vs_main").unwrap(), &["gl_PointSize = 1.0"]);
    // `OpDecorate`, `BuiltIn`, `PointSize`.
    let has_size =
        |words: Vec<u32>| instructions(&words).iter().any(|found| matches!(found, (71, [_, 11, 1])));
    assert!(has_size(points.spirv().unwrap()) && !has_size(program.spirv().unwrap()));
}

#[test]
fn hlsl_is_told_what_directx_does_not_know() {
    let sizes = Buffer::new(&[UVec3::ZERO]);
    let hlsl = compute(&shader!(|| sizes[0] = num_workgroups)).hlsl().unwrap();
    has(&hlsl, &["register(b0, space255)", "(uint3(_NagaConstants."]);
    lacks(&compute(&shader!(|| sizes[0] = workgroup_id)).hlsl().unwrap(), &["NagaConstants"]);

    let vertex = shader!(|p: Vec4| p * (vertex_index + instance_index) as f32);
    let program = RenderProgram::depth_only(&vertex).compile().unwrap();
    lacks(&program.hlsl().unwrap(), &["NagaConstants"]);
    has(&program.export().first_indices(true).hlsl().unwrap(), &[".first_vertex + ", ".first_instance + "]);
}

/// naga writes these as a product and as a sum, without parentheses.
#[test]
fn hlsl_finishes_a_builtin_before_it_is_used() {
    let fragment =
        shader!(|uv: Vec2| vec4(7.0 / atanh(uv.x), 7.0 * fwidth_fine(uv.y), 7.0 * fwidth_coarse(uv.y), 1.0));
    let hlsl = RenderProgram::fullscreen(&fragment).compile().unwrap().hlsl().unwrap();
    let builtins: Vec<_> =
        hlsl.lines().filter(|line| line.contains("log(") || line.contains("ddx")).collect();
    assert!(builtins.len() == 3 && builtins.iter().all(|line| !line.contains("7.0")), "{hlsl}");
}

#[test]
fn every_export_keeps_indices_in_range() {
    let (weights, cells) = (Uniform::new([Vec4::ONE; 6]), Buffer::new(&[0_i32]));
    let program = compute(&shader!(|| cells[cells[0]] = weights[cells[0]].x as i32));
    for text in [program.hlsl().unwrap(), program.msl().unwrap(), program.glsl("cs_main").unwrap()] {
        assert!(text.lines().any(|line| line.contains("min(") && line.contains(", 5u)")), "{text}");
    }
    has(&program.glsl("cs_main").unwrap(), &[".length()) - 1u)"]);
}

#[test]
fn only_glsl_guards_what_naga_guards_elsewhere() {
    let (signed, unsigned) = (Buffer::new(&[IVec2::ONE]), Buffer::new(&[1_u32]));
    let program = compute(&shader!(|| {
        let (a, b) = (signed[0], unsigned[0]);
        signed[0] /= a.x;
        signed[1] = 7 % a + a / 3 + (a as Vec2 * 0.5) as IVec2;
        unsigned[0] = 7 / b + 7 % b + abs(b) + (b as f32 * 0.5) as u32;
    }));
    lacks(program.wgsl(), &["guarded"]);
    let glsl = program.glsl("cs_main").unwrap();
    for name in ["div_vec2i", "rem_vec2i", "cast_vec2i", "div_u32", "rem_u32", "abs_u32", "cast_u32"] {
        // The definition, and one call.
        assert_eq!(glsl.matches(&format!("guarded_{name}")).count(), 2, "{name} in\n{glsl}");
    }
}

#[test]
fn glsl_either_compares_with_depth_or_reads_it() {
    let depth = DepthTexture::from_texels([1, 1], &[0.5]).unwrap();
    let glsl =
        |fragment: &Shader<fn(Vec2) -> Vec4>| RenderProgram::fullscreen(fragment).compile()?.glsl("fs_main");
    let read = shader!(|uv: Vec2| depth.gather(uv) * depth.sample(uv) * depth.load(uv as UVec2));
    has(&glsl(&read).unwrap(), &["uniform sampler2D ", "texelFetch("]);
    let both = shader!(|uv: Vec2| vec4(depth.sample(uv) * depth.sample_compare(uv, 0.5)));
    refused(glsl(&both), ErrorKind::Shader, "`depth` is a depth texture", "let both");
    let compared = shader!(|uv: Vec2| depth.gather_compare(uv, 0.5) * depth.sample_compare(uv, 0.5));
    has(&glsl(&compared).unwrap(), &["sampler2DShadow"]);
}

#[test]
fn sample_masks_are_arrays() {
    let fragment = shader!(|uv: Vec2| {
        set_sample_mask(sample_mask() & 5);
        uv.xyxy
    });
    let program = RenderProgram::fullscreen(&fragment).compile().unwrap();
    has(&program.glsl("fs_main").unwrap(), &["gl_SampleMaskIn[0]", "gl_SampleMask[0] = int("]);

    let words = program.spirv().unwrap();
    let all = instructions(&words);
    // `OpDecorate`, `BuiltIn`, `SampleMask`; then `OpVariable`, `OpTypePointer` and `OpTypeArray`.
    let masks: Vec<_> =
        all.iter().filter(|found| matches!(found, (71, [_, 11, 20]))).map(|found| found.1[0]).collect();
    let find = |opcode, at: usize, id| {
        all.iter().find(|found| found.0 == opcode && found.1[at] == id).map(|found| found.1)
    };
    assert_eq!(masks.len(), 2);
    for mask in masks {
        let pointer = find(32, 0, find(59, 1, mask).unwrap()[0]).unwrap();
        assert!(find(28, 0, pointer[2]).is_some());
    }
}

#[test]
fn a_storage_array_is_measured_without_a_level() {
    const OP_IMAGE_QUERY_SIZE_LOD: u32 = 103;
    const OP_IMAGE_QUERY_SIZE: u32 = 104;
    let (sampled, counts) =
        (Texture2dArray::from_texels([1, 1, 2], &[Vec4::ZERO; 2]).unwrap(), Buffer::new(&[0_u32]));
    let storage = Texture2dArray::from_texels([1, 1, 2], &[Vec4::ZERO; 2]).unwrap().storage().unwrap();
    let program = compute(&shader!(|| counts[0] = storage.layers() + sampled.layers()));
    let words = program.spirv().unwrap();
    assert_eq!((count(&words, OP_IMAGE_QUERY_SIZE), count(&words, OP_IMAGE_QUERY_SIZE_LOD)), (1, 1));
    let glsl = program.glsl("cs_main").unwrap();
    assert_eq!((glsl.matches(", 0).z").count(), glsl.matches(").z").count()), (1, 2), "{glsl}");
}

#[test]
fn glsl_compares_with_arrays_and_cubes_as_its_core_allows() {
    use tsl_runtime::texture::{Cube, CubeArray, D2Array, Depth};
    let layers = Texture::<D2Array, Depth>::from_texels([1, 1, 2], &[0.5; 2]).unwrap();
    let cube = Texture::<Cube, Depth>::from_texels([1, 1], &[0.5; 6]).unwrap();
    let fragment = shader!(|uv: Vec2| layers.gather_compare(uv, 1, 0.5) + cube.gather_compare(uv.xyx, 0.5));
    let glsl = RenderProgram::fullscreen(&fragment).compile().unwrap().glsl("fs_main").unwrap();
    let gathers: Vec<_> = glsl.lines().filter(|line| line.contains("textureGather(")).collect();
    assert!(gathers.len() == 2 && gathers.iter().all(|line| line.ends_with(", 0.5);")), "{glsl}");

    let cubes = Texture::<CubeArray, Depth>::from_texels([1, 1, 1], &[0.5; 6]).unwrap();
    let glsl =
        |fragment: &Shader<fn(Vec2) -> Vec4>| RenderProgram::fullscreen(fragment).compile()?.glsl("fs_main");
    lacks(&glsl(&shader!(|uv: Vec2| cubes.gather_compare(uv.xyx, 0, 0.5))).unwrap(), &["GL_EXT"]);
    let level = shader!(|uv: Vec2| vec4(cubes.sample_compare_level(uv.xyx, 0, 0.5)));
    refused(glsl(&level), ErrorKind::Shader, "an array of cubes", "let level");
}
