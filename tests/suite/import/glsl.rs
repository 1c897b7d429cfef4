//! GLSL as people paste it. `mesa.rs` checks what its constructs compute.

use super::*;

#[test]
fn shadertoy_needs_no_declarations() {
    const TOY: &str = "
        float pulse = iTime * 2.;
        float unused() { return iMouse.x + texture(iChannel1, vec2(0)).r; }
        void mainImage(out vec4 O, in vec2 U) {
            O = vec4(texture(iChannel0, U / iResolution.xy).rg, pulse, 0);
            for (float j; j++ < 2.;) for (float i; i++ < 3.;) O.a++;
        }";
    shader! {
        #[glsl(TOY)]
        fn main_image(color: &mut Vec4, at: Vec2, i_time: f32, i_resolution: Vec2, i_channel0: &Texture2d);
    }
    let (time, map) = (Uniform::new(1.5_f32), photo().with_sampler(Sampler::NEAREST));
    let toy = shader!(|at: Vec2| {
        let mut color = Vec4::ZERO;
        main_image(&mut color, at, time, vec2(2.0, 1.0), map);
        color
    });
    // A compute shader has no neighbours, and samples the first level.
    gives(&toy, &[(vec2(0.5, 0.5), vec4(1.0, 0.0, 3.0, 6.0)), (vec2(1.5, 0.5), vec4(0.0, 1.0, 3.0, 6.0))]);
    let drawn = gpu().render(&shader!(|_: Vec2| toy(frag_coord.xy)), 2, 1).unwrap();
    assert_eq!(drawn.pixel(1, 0), vec4(0.0, 1.0, 3.0, 6.0));
}

const VERTEX: &str = "
    precision mediump float;
    uniform sampler2D texture;
    uniform highp float lift, scale;
    varying vec2 vUv;
    void main() {
        vUv = uv * scale;
        gl_Position = modelViewMatrix * vec4(position.xy, texture2D(texture, uv).g * lift, 1.0);
    }";

#[test]
fn main_gives_its_output() {
    const FRAGMENT: &str = "#version 300 es
        precision highp sampler2D;
        layout(std140) uniform Look { vec3 tint; bool isDim; };
        in vec2 vUv;
        layout(location = 0) out vec4 color;
        void main(void) { color = vec4(tint * (isDim ? .5 : 1.), vUv.x + extra); }";
    mod vertex {
        use super::*;
        shader! {
            #[glsl(VERTEX)]
            pub fn main(position: Vec3, uv: Vec2, model_view_matrix: Mat4, texture: &Texture2d, lift: f32, scale: f32, v_uv: &mut Vec2) -> Vec4;
        }
    }
    shader! { #[glsl(FRAGMENT)] fn main(v_uv: Vec2, tint: Vec3, is_dim: bool, extra: f32) -> Vec4; }
    let map = photo().with_sampler(Sampler::NEAREST);
    let stage = shader!(|uv: Vec2| {
        let mut v_uv = Vec2::ZERO;
        (vertex::main(Vec3::ONE, uv, Mat4::IDENTITY, map, 3.0, 2.0, &mut v_uv), v_uv)
    });
    gives(&stage, &[(vec2(0.75, 0.5), (vec4(1.0, 1.0, 3.0, 1.0), vec2(1.5, 1.0)))]);
    let fragment = shader!(|v_uv: Vec2| main(v_uv, Vec3::ONE, true, 1.0));
    gives(&fragment, &[(Vec2::ONE, vec4(0.5, 0.5, 0.5, 2.0))]);
    has(&RenderProgram::new(&stage, &fragment).wgsl().unwrap(), &["textureSampleLevel"]);

    mod forgetful {
        use super::*;
        shader! {
            #[glsl(VERTEX)]
            pub fn main(position: Vec3, uv: Vec2, model_view_matrix: Mat4, texture: &Texture2d, lift: f32, scale: f32) -> Vec4;
        }
    }
    let lost = shader!(|| forgetful::main(Vec3::ONE, Vec2::ONE, Mat4::IDENTITY, map, 3.0, 2.0));
    refused(lost.wgsl(), ErrorKind::Shader, "add the parameter `vUv: &mut Vec2`", "fn main");
}

const HASH: &str = "
    float seed = 1.0;
    float next(float by) { return seed *= by; }
    vec2 next(vec2 by) { return vec2(next(by.x), next(by.y)); }";

#[test]
fn rust_chooses_the_overload_and_may_hold_a_global() {
    shader! { #[glsl(HASH)] fn next(by: Vec2) -> Vec2; }
    mod held {
        use super::*;
        shader! { #[glsl(HASH)] pub fn next(by: f32, seed: &mut f32) -> f32; }
    }
    let both = shader!(|by: f32| {
        let mut own = vec2(10.0, 0.0);
        (next(vec2(by)), held::next(by, &mut own.x), next(vec2(by)), own)
    });
    gives(&both, &[(2.0, (vec2(2.0, 4.0), 20.0, vec2(8.0, 16.0), vec2(20.0, 0.0)))]);
}

#[test]
fn buffers_shared_memory_and_depth() {
    const REVERSE: &str = "
        layout(local_size_x = 4) in;
        layout(std430, binding = 0) buffer Numbers { int numbers[]; };
        layout(std430, binding = 1) readonly buffer Unused { float unused[]; };
        uniform sampler2D depth;
        uniform highp sampler2DShadow shadow;
        shared int tile[4];
        void main() {
            tile[gl_LocalInvocationIndex] = numbers[gl_GlobalInvocationID.x];
            memoryBarrierShared();
            barrier();
            numbers[gl_GlobalInvocationID.x] = tile[3u - gl_LocalInvocationIndex] + numbers.length();
        }
        float lit(sampler2DShadow map, float z) { return texture(map, vec3(0.5, 0.5, z)); }
        vec2 depths(float z) { return vec2(texture(depth, vec2(0.5)).r, lit(shadow, z)); }";
    shader! {
        #[glsl(REVERSE)] fn main(numbers: &Buffer<i32>);
        #[glsl(REVERSE)] fn depths(z: f32, depth: &DepthTexture, shadow: &DepthTexture) -> Vec2;
    }
    let numbers = Buffer::new(&[1, 2, 3, 4]);
    dispatch(&ComputeProgram::new(&shader!(|| main(numbers)), [4, 1, 1]), 1);
    assert_eq!(numbers.read(gpu()).unwrap(), [8, 7, 6, 5]);

    let far = DepthTexture::from_texels([1, 1], &[1.0]).unwrap();
    gives(&shader!(|z: f32| depths(z, far, far)), &[(0.5, Vec2::ONE)]);
}

#[test]
fn discard_ends_the_invocation() {
    shader! { #[glsl("float cut(float x) { for (;;) { if (x > 1.) discard; if (x < 1.) return x; } }")] fn cut(x: f32) -> f32; }
    let shader = shader!(|_: Vec2| vec4(cut(frag_coord.x)));
    for image in [Cpu::new().render(&shader, 2, 1), gpu().render(&shader, 2, 1)] {
        assert_eq!(Vec::from_iter(image.unwrap().pixels()), [Vec4::splat(0.5), Vec4::ZERO]);
    }
}

#[test]
fn a_checked_run_skips_what_logic_skips_and_names_the_line_of_a_nan() {
    let text = "#define ROOT(x) sqrt(x)\nfloat f(float x) {\n if (x > 0. && ROOT(x) > 1.) return 1.;\n return ROOT(x + 2.);\n}";
    let shader = function_f(Language::Glsl, text).unwrap();
    assert_eq!(Cpu::new().checked().eval(&shader, -1.0).unwrap(), 1.0);
    let error = Cpu::new().checked().eval(&shader, -3.0).unwrap_err().to_string();
    assert!(error.contains(": text:4:"), "{error}");
    assert_eq!(shader.gradient().eval(-1.0).unwrap(), 0.5);
}

#[test]
fn a_mistake_names_its_line() {
    let wrong =
        |text, words, line| assert_eq!(refuses(Language::Glsl, text, words, line).kind(), ErrorKind::Shader);
    wrong("float f(float x) {\n return x\n}", "expected `;`, found `}`", 2);
    wrong("#define BAD nothing\n\nfloat f(float x) { return BAD; }", "`nothing` is not declared", 3);
    wrong("float f(float x) {\n vec2 v = vec3(x);\n return v.x; }", "is not valid", 2);
    wrong("float f(float x) {\n return sin(x, x); }", "no function `sin` takes these arguments", 2);
    wrong("float f(float x) {\n return f(x); }", "no function `f` takes", 2);
    wrong("\nColor c;", "there is no type `Color`", 2);
    wrong("\n#include <common>", "`#include` cannot find files", 2);
    wrong("\n\n#ifdef A\nfloat f(float x) { return x; }", "no `#endif`", 3);
    wrong("float f(float x) {\n return \u{2212}x; }", "\\u{2212}", 2);
    wrong("uniform float k;\nfloat f(float x) {\n return k; }", "add the parameter `k: f32`", 3);
    wrong("float f(float x) {\n return iTime; }", "add the parameter `iTime: f32`", 2);
    wrong(
        "void g(out float y) {}\nfloat f(float x) { float a[2]; int i;\n g(a[i++]); }",
        "compute it first",
        3,
    );
}
