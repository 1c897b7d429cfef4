//! Calling functions that are written in WGSL.

use super::*;

const LIGHTING: &str = "
diagnostic(off, derivative_uniformity);
const GAIN = 2.0;
const KIND: i32 = 1;
alias Color = vec3f;
struct Lamp { color: Color, GAIN: f32 }
struct Result { lit: Color, lamp: Lamp }
@group(0) @binding(0) var<uniform> scale: f32;

/* fn hidden() { /* nested */ } */
fn saturate(x: f32) -> f32 { return x + 100.0; }
// Doubles, \0 and more.
fn helper(scale: f32) -> f32 {
    var sum = 0.0;
    for (var GAIN = 0; GAIN < 1; GAIN++) { sum += f32(GAIN); }
    switch KIND { case KIND: { sum += GAIN; } default: {} }
    let GAIN = GAIN * 1.0f + sum - 2.;
    return scale * GAIN;
}
fn shine(lamp: Lamp) -> Result { return Result(lamp.color * helper(lamp.GAIN), lamp); }
fn lift(x: ptr<function, f32>) { *x = saturate(*x); }
fn scaled(x: f32) -> f32 { return x * scale; }
fn slope(x: f32) -> f32 { return dpdx(x); }
fn tap(image: texture_2d<f32>, filtering: sampler, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, filtering, uv, 0.0);
}
fn both(a: texture_2d<f32>, b: texture_2d<f32>) -> u32 { return textureDimensions(a).x + textureDimensions(b).y; }
@fragment fn main() -> @location(0) vec4f { return vec4f(scaled(1.0)); }
";

shader! {
    #[derive(Debug, PartialEq)]
    #[allow(non_snake_case)]
    struct Light { color: Vec3, GAIN: f32 }

    #[derive(Debug, PartialEq)]
    struct Shone { lit: Vec3, lamp: Light }

    #[wgsl(LIGHTING)]
    fn shine(lamp: Light) -> Shone;

    #[wgsl(LIGHTING)]
    fn lift(x: &mut f32);

    #[wgsl(LIGHTING)]
    fn tap(image: &Texture2d, uv: Vec2) -> Vec4;

    #[wgsl(LIGHTING)]
    fn both(a: &Texture2d, b: &Texture2d) -> u32;

    #[wgsl("const GAIN = 7.0; fn helper() -> f32 { let helper_1 = GAIN; return helper_1; } @must_use fn other() -> f32 { let helper_2 = 0.0; return helper() + helper_2; }")]
    fn other() -> f32;

    fn helper(x: f32) -> f32 { x + 0.5 }
}

#[test]
fn imports_keep_their_names_apart() {
    let shader = shader!(|lamp: Light| {
        let mut x = saturate(helper(lamp.GAIN));
        lift(&mut x);
        other();
        (shine(lamp), x, other())
    });
    let lamp = Light { color: vec3(1.0, 2.0, 3.0), GAIN: 5.0 };
    gives(&shader, &[(lamp, (Shone { lit: lamp.color * 10.0, lamp }, 101.0, 7.0))]);
    let wgsl = shader.wgsl().unwrap();
    has(&wgsl, &["fn shine(lamp: Light) -> Shone"]);
    lacks(&wgsl, &["@group", "fn main", "fn slope", "diagnostic", "\0"]);
}

#[test]
fn textures_come_with_their_samplers() {
    let (smooth, rough) = (photo(), photo().with_sampler(Sampler::NEAREST));
    let taps =
        shader!(|uv: Vec2| (tap(smooth, uv).r, tap(rough, uv).r, both(smooth, rough), both(rough, rough)));
    let [(blended, nearest, two, same)] = gpu().map(&taps, &[vec2(0.375, 0.5)]).unwrap()[..] else {
        panic!()
    };
    assert!((blended - 0.75).abs() < 0.01, "{blended}");
    assert_eq!((nearest, two, same), (1.0, 3, 3));
    assert_eq!(taps.eval(vec2(0.375, 0.5)).unwrap(), (0.75, 1.0, 3, 3));
}

#[test]
fn stage_rules_hold_inside() {
    shader! { #[wgsl(LIGHTING)] fn slope(x: f32) -> f32; }
    let vertex = shader!(|x: f32| vec4(slope(x)));
    refused(
        RenderProgram::depth_only(&vertex).wgsl(),
        ErrorKind::Shader,
        "`dpdx` works only in a fragment shader",
        "fn slope",
    );
    let fragment = shader!(|uv: Vec2| if uv.x > 0.5 { vec4(slope(uv.y)) } else { Vec4::ZERO });
    has(&RenderProgram::fullscreen(&fragment).wgsl().unwrap(), &["diagnostic(off, derivative_uniformity);"]);
}

#[test]
fn what_does_not_fit_is_named() {
    macro_rules! refuses {
        ($words:literal, $shader:expr) => {
            refused($shader.wgsl(), ErrorKind::Shader, $words, "#[wgsl(")
        };
    }
    mod wrong {
        use super::*;

        shader! {
            pub struct Renamed { pub colour: Vec3, pub gain: f32 }

            #[wgsl(LIGHTING)] pub fn absent();
            #[wgsl(LIGHTING)] pub fn helper(x: Vec2) -> f32;
            #[wgsl(LIGHTING)] pub fn saturate(x: f32) -> u32;
            #[wgsl(LIGHTING)] pub fn slope(x: f32, y: f32) -> f32;
            #[wgsl(LIGHTING)] pub fn lift(x: f32);
            #[wgsl(LIGHTING)] pub fn shine(lamp: Renamed) -> Shone;
            #[wgsl(LIGHTING)] pub fn tap(uv: Vec2) -> Vec4;
            #[wgsl(LIGHTING)] pub fn scaled(x: f32) -> f32;
            #[wgsl("fn broken() {\n let x = nothing; }")] pub fn broken();
            #[wgsl("fn sized(t: texture_3d<f32>) {}")] pub fn sized(t: &Texture2d);
        }
    }
    let photo = photo();
    refuses!("no function of that name; it has `saturate`, `helper`", shader!(|| wrong::absent()));
    refuses!("`scale` is `f32` in the WGSL, but `Vec2` in Rust", shader!(|x: Vec2| wrong::helper(x)));
    refuses!("it returns `f32` in the WGSL, but `u32` in Rust", shader!(|x: f32| wrong::saturate(x)));
    refuses!("Rust declares 2 parameters, but the WGSL takes 1", shader!(|x: f32| wrong::slope(x, x)));
    refuses!("`x` is `ptr<function, f32>` in the WGSL, but `f32` in Rust", shader!(|x: f32| wrong::lift(x)));
    refuses!(
        "Rust has `colour: Vec3` where the WGSL has `color:",
        shader!(|x: wrong::Renamed| wrong::shine(x))
    );
    refuses!("takes `image: texture_2d<f32>`, which Rust does not declare", shader!(|x: Vec2| wrong::tap(x)));
    refuses!(
        "it uses the global `scale`; add the parameter `scale: f32`",
        shader!(|x: f32| wrong::scaled(x))
    );
    refuses!("let x = nothing;", shader!(|| wrong::broken()));
    refuses!(
        "`t` is `texture_3d<f32>` in the WGSL, but a `texture_2d<f32>`",
        shader!(|| wrong::sized(photo))
    );
}

#[test]
fn what_an_import_does_is_not_guessed_from_its_words() {
    const SOURCE: &str = "
        var<private> calls: u32;
        // Nothing private happens here.
        fn dpdx_private(n: u32) -> u32 { return n + 1u; }
        fn count() -> u32 { calls++; return calls; }
        fn counted(n: u32) -> u32 { return n + count(); }";
    shader! {
        #[wgsl(SOURCE)] fn dpdx_private(n: u32) -> u32;
        #[wgsl(SOURCE)] fn counted(n: u32) -> u32;
    }
    let pure = shader!(|| if dpdx_private(workgroup_id.x) > 1 {
        workgroup_barrier()
    });
    lacks(&ComputeProgram::new(&pure, [1; 3]).wgsl().unwrap(), &["diagnostic"]);
    let stateful = shader!(|| {
        if local_invocation_index == 0 {
            counted(0);
        }
        if counted(workgroup_id.x) > 1 {
            workgroup_barrier()
        }
    });
    refused(
        ComputeProgram::new(&stateful, [1; 3]).wgsl(),
        ErrorKind::Shader,
        "`local_invocation_index`",
        "workgroup_barrier",
    );
}

#[test]
fn a_sampler_is_that_of_the_texture_before_it() {
    shader! {
        #[wgsl("fn first(a: texture_2d<f32>, b: texture_2d<f32>, s: sampler) -> f32 {
            return textureSampleLevel(a, s, vec2(0.375, 0.5), 0).r;
        }")]
        fn first(a: &Texture2d, b: &Texture2d) -> f32;
    }
    let (a, b) = (photo(), photo().with_sampler(Sampler::NEAREST));
    let red = shader!(|_: u32| first(a, b));
    gives(&red, &[(0, 1.0)]);
    let grey = Image::from_pixels(2, 1, vec![Vec4::splat(0.5), Vec4::ZERO.with_w(1.0)]).unwrap();
    a.point_at(&Texture2d::from_linear(&grey));
    gives(&red, &[(0, 0.5)]);
    b.set_sampler(a.sampler());
    assert_eq!(red.eval(0).unwrap(), 0.375);
}

#[test]
fn a_nan_is_reported_at_its_own_file_and_line() {
    shader! { #[wgsl(include_str!("../../data/ring.wgsl"))] fn ring(p: Vec2, radius: f32) -> f32; }
    let shader = shader!(|p: Vec2| ring(p, 1.0));
    assert_eq!(shader.eval(vec2(0.0, 0.6)).unwrap(), 0.8);
    let error = Cpu::new().checked().eval(&shader, vec2(3.0, 0.0)).unwrap_err();
    assert!(
        error.to_string().contains("data/ring.wgsl:3:12: ") && error.message().contains("sqrt"),
        "{error}"
    );
    assert!(blamed_line(&error).contains("fn ring"), "{error}");
}

#[test]
fn imported_code_has_derivatives() {
    shader! {
        #[wgsl("var<private> total = 1.0;
            override scale: f32;
            fn grow(by: ptr<function, f32>) { total *= *by * scale; }
            fn cube(x: f32) -> f32 { var by = x; for (var i = 0; i < 3; i++) { grow(&by); } return total; }")]
        fn cube(x: f32, scale: f32) -> f32;
    }
    gives(&shader!(|x: f32| cube(x, 1.0)).gradient(), &[(2.0, 12.0), (-1.0, 3.0)]);
    gives(&shader!(|x: f32| cube(x, 1.0)).gradient().gradient(), &[(2.0, 12.0), (-1.0, -6.0)]);
    gives(&shader!(|scale: f32| cube(1.0, scale)).gradient(), &[(3.0, 27.0)]);
    // The second call goes on from the first.
    gives(&shader!(|x: f32| cube(x, 1.0) * 0.0 + cube(x, 1.0)).gradient(), &[(2.0, 192.0)]);
}

#[test]
fn imported_code_is_guarded() {
    shader! {
        #[wgsl("fn risky(x: f32, n: u32) -> vec2f { return vec2(smoothstep(x, 0, 0.25), f32(1u << n)); }")]
        fn risky(x: f32, n: u32) -> Vec2;
    }
    let shader = shader!(|x: f32, n: u32| risky(x, n));
    has(&shader.wgsl().unwrap(), &["& 31u"]);
    gives(&shader, &[((0.5, 33), vec2(0.5, 2.0))]);
}

#[test]
fn files_from_windows_and_the_web_work_like_clean_ones() {
    shader! {
        #[wgsl("\u{feff}// one\r\nfn one() -> f32 {\r\n return 1; }\r\n")] fn one() -> f32;
        #[glsl("\u{feff}#define TWO \\\r\n 2.0\r\n// two\r\u{feff}float two() {\r\n return\u{a0}TWO; }")] fn two() -> f32;
        #[wgsl("\u{feff}\r\n\r\nfn wrong() { let x = y; }")] fn wrong();
    }
    assert_eq!((one(), two()), (1.0, 2.0));
    let error = shader!(|| wrong()).wgsl().unwrap_err().to_string();
    assert!(error.contains("<wgsl>:3:22: "), "{error}");
}

#[test]
fn a_parameter_may_have_only_some_fields_of_its_struct() {
    shader! {
        #[derive(Debug, PartialEq)]
        struct Body { id: u32, lamp: Light, mass: f32 }

        #[wgsl("struct Gain { GAIN: f32 }
            struct Part { mass: f32, lamp: Gain }
            fn weigh(body: ptr<function, Part>, other: Part) { (*body).lamp.GAIN *= other.mass + (*body).mass; }")]
        fn weigh(body: &mut Body, other: Body);
    }
    let body = Body { id: 7, lamp: Light { color: Vec3::X, GAIN: 2.0 }, mass: 3.0 };
    let weighed = shader!(|body: Body| {
        let mut changed = body;
        weigh(&mut changed, Body { mass: 1.0, ..body });
        changed
    });
    gives(&weighed, &[(body, Body { lamp: Light { GAIN: 8.0, ..body.lamp }, ..body })]);
}
