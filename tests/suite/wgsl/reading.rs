//! The text is what a person would have written.

use super::*;

#[path = "../../../benches/common/pbr.rs"]
mod pbr;

shader! {
    struct Ray { origin: Vec3, direction: Vec3 }

    fn advance(ray: &mut Ray, by: f32) { ray.origin += ray.direction * by; }

    fn only_for_checks(x: f32) -> bool { x < 1e3 }

    fn scaled(x: f32, #[host] factor: f32) -> f32 { x * factor }
}

#[test]
fn names_loops_and_assignments_stay_as_written() {
    let march = shader!(|direction: Vec3, steps: u32| {
        let mut ray = Ray { origin: vec3(0.0), direction };
        let mut travelled = 0.0;
        for i in 0..steps {
            let gap = length(ray.origin - vec3(0.0, 0.0, 5.0)) - 1.0;
            if gap < 0.001 && i > 0 {
                break;
            } else if gap > 100.0 {
                return -1.0;
            }
            advance(&mut ray, gap);
            travelled += gap;
        }
        while travelled > 1.0 {
            travelled *= 0.5;
        }
        (travelled + 1.0) * ray.origin.x
    });
    let expected = "\
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn advance(ray: ptr<function, Ray>, by: f32) {
    (*ray).origin += (*ray).direction * by;
}

fn shader(direction: vec3f, steps: u32) -> f32 {
    var ray = Ray(vec3f(0.0f), direction);
    var travelled = 0.0f;
    for (var i = 0u; i < steps; i++) {
        let gap = length(ray.origin - vec3f(0.0f, 0.0f, 5.0f)) - 1.0f;
        if gap < 0.001f && i > 0u {
            break;
        } else if gap > 100.0f {
            return -1.0f;
        }
        advance(&ray, gap);
        travelled += gap;
    }
    while travelled > 1.0f {
        travelled *= 0.5f;
    }
    return (travelled + 1.0f) * ray.origin.x;
}
";
    assert_eq!(march.wgsl().unwrap(), expected);
}

#[test]
fn a_port_of_handwritten_wgsl_comes_back_line_for_line() {
    let wgsl = pbr::program(&Uniform::new(pbr::Scene::default()), &photo()).wgsl().unwrap();
    let locals = |text: &str| -> Vec<String> {
        let lines = text.lines().filter_map(|line| line.trim().strip_prefix("let "));
        let mut names: Vec<_> = lines.map(|line| line.split(' ').next().unwrap().to_owned()).collect();
        names.sort();
        names
    };
    let mut ours = locals(&wgsl);
    // The entry point has one, and the port needs `1.0 - metallic` twice in two functions.
    ours.retain(|name| name != "out" && name != "difference_1");
    assert_eq!(ours, locals(include_str!("../../../benches/common/pbr.wgsl")), "{wgsl}");
    lacks(&wgsl, &["runtime_", "diagnostic"]);
}

#[test]
fn a_shared_value_is_computed_once_and_a_component_is_not_copied() {
    let wgsl = shader!(|p: Vec2| sin(p.x * p.x) + sin(p.x * p.x)).wgsl().unwrap();
    has(&wgsl, &["let sin_1 = sin(p.x * p.x);", "return sin_1 + sin_1;"]);
}

#[test]
fn work_does_not_move_into_a_loop() {
    let wgsl = shader!(|n: u32| {
        let mut sum = 0;
        for i in 0..n * n {
            sum += i;
        }
        sum
    });
    has(&wgsl.wgsl().unwrap(), &["let product_1 = n * n;", "i < product_1;"]);
}

#[test]
fn a_match_is_a_switch_or_a_chain() {
    let wgsl = shader!(|n: i32| {
        let exact = match n {
            1 | 2 => 10,
            -3 => 20,
            _ => 30,
        };
        let ranged = match n {
            ..0 => 1,
            0..=9 => 2,
            _ => 3,
        };
        exact + ranged
    });
    let wgsl = wgsl.wgsl().unwrap();
    has(&wgsl, &["switch n {", "case 1i, 2i {", "case -3i {", "} else if "]);
    lacks(&wgsl, &["break"]);
}

#[test]
fn checks_and_unused_code_leave_no_trace() {
    let limit = Uniform::new(1.0_f32);
    #[allow(unused)]
    let noisy = shader!(|x: f32| {
        let never_read = exp(x);
        let mut turns = 0;
        for i in 0..4 {
            turns += i;
        }
        if x > limit {
            dbg!(turns);
        }
        assert!(only_for_checks(x));
        dbg!(x * 2.0) + 1.0
    });
    assert_eq!(noisy.wgsl().unwrap(), shader!(|x: f32| x * 2.0 + 1.0).wgsl().unwrap());
    assert!(noisy.compile().unwrap().interface().uniforms.is_none());
}

#[test]
fn each_distinct_body_is_one_function() {
    let wgsl = shader!(|x: f32| scaled(x, 2.0) + scaled(x + 1.0, 2.0) + scaled(x, 3.0)).wgsl().unwrap();
    has(&wgsl, &["return scaled(x) + scaled(x + 1.0f) + scaled_1(x);"]);
    assert_eq!(wgsl.matches("fn scaled").count(), 2);
}

#[test]
fn each_line_leads_back_to_its_rust() {
    let compiled = shader!(|x: f32| {
        let mut ray = Ray { origin: vec3(x), direction: Vec3::Z };
        if x > 2.0 {
            advance(&mut ray, x);
        }
        let far = length(ray.origin);
        far * far
    })
    .compile()
    .unwrap();
    let rust = |wgsl: &str| {
        let line = compiled.wgsl().lines().position(|line| line.contains(wgsl)).unwrap() + 1;
        compiled.rust_location(line).map(rust_line)
    };
    for (wgsl, expected) in [
        ("fn advance", "fn advance"),
        ("(*ray).origin +=", "ray.origin +="),
        ("var ray", "let mut ray"),
        ("if x >", "if x > 2.0"),
        ("advance(&ray", "advance(&mut ray"),
        ("let far", "let far"),
        ("return far", "far * far"),
    ] {
        assert!(rust(wgsl).unwrap().contains(expected), "`{wgsl}` leads to {:?}", rust(wgsl));
    }
    assert_eq!(rust("struct Ray"), None);
    assert_eq!([0, usize::MAX].map(|line| compiled.rust_location(line)), [None; 2]);

    let annotated = format!("{compiled:#}");
    has(&annotated, &[&format!("let far = length(ray.origin); // {}:", file!())]);
    naga::front::wgsl::parse_str(&annotated).unwrap();
}

#[test]
fn constants_keep_their_names() {
    const FAR: f32 = 30.0;
    const SKY: Vec3 = vec3(0.5, 0.25, 1.0);
    const STEPS: usize = 3;
    const NEVER: f32 = f32::INFINITY;
    const WEIGHTS: [f32; 3] = [0.25, 0.5, 0.25];
    struct Lens;
    impl Lens {
        const FAR: f32 = -2.0;
    }
    let shader = shader!(|x: f32| {
        let mut color = max(SKY * x, FAR) + vec3(FAR, SKY.y, 30.0) + Vec3::ONE;
        for i in 0..STEPS {
            color.x -= Lens::FAR * WEIGHTS[i];
        }
        let limit = FAR;
        (color, x < NEVER, limit)
    });
    gives(&shader, &[(40.0, (vec3(63.0, 31.25, 71.0), true, 30.0))]);
    let wgsl = shader.wgsl().unwrap();
    has(
        &wgsl,
        &["const FAR = 30.0f;\n", "const SKY = vec3f(0.5f, 0.25f, 1.0f);\n", "const FAR_1 = -2.0f;\n"],
    );
    has(&wgsl, &["max(SKY * x, vec3f(FAR)) + vec3f(FAR, SKY.y, 30.0f) + vec3f(1.0f)", "let limit = FAR;"]);
    has(&wgsl, &["i < STEPS;", "FAR_1 * WEIGHTS[i]"]);
    let slope = shader!(|x: f32| gradient(|y: f32| sin(y * FAR), x));
    has(&slope.wgsl().unwrap(), &["y * FAR"]);
}

#[test]
fn an_array_of_zeros_needs_no_loop() {
    let shader = shader!(|i: u32| {
        let (mut stack, signed) = ([0; 32], [-0.0; 32]);
        stack[i] = 7;
        (stack[1] + stack[2], signed[i])
    });
    gives(&shader, &[(1, (7, 0.0))]);
    has(&shader.wgsl().unwrap(), &["var stack = array<i32, 32>();", "repeat_f32x32("]);
}

#[test]
fn an_element_with_a_name_is_read_once() {
    let (rays, rows) =
        (Buffer::new(&[Ray { origin: Vec3::X, direction: Vec3::Y }]), Buffer::new(&[[2.0; 64]]));
    let shader = shader!(|i: u32| {
        let (ray, row) = (rays[i], &rows[i]);
        let reach = row[i];
        let mut near = [ray; 2];
        near[1].origin.x = 5.0;
        let other = near[i + 1];
        ray.origin + ray.direction * reach + other.origin * other.direction.y
    });
    gives(&shader, &[(0, vec3(6.0, 2.0, 0.0))]);
    let wgsl = shader.wgsl().unwrap();
    has(&wgsl, &["let ray = rays[i];", "ray.origin + ray.direction * ", "other.origin * other.direction.y"]);
    assert_eq!(wgsl.matches("rays[").count(), 1, "{wgsl}");
    // A long array is not copied for the sake of one element.
    has(&wgsl, &["rows[i][i]"]);
}

#[test]
fn named_constants_of_every_shape_keep_their_values() {
    const TURN: Mat2 = Mat2::from_cols(Vec2::Y, Vec2::NEG_X);
    const GREY: Vec3 = Vec3::splat(0.5);
    const BLACK: Vec3 = Vec3::ZERO;
    const NOTHING: Mat2 = Mat2::ZERO;
    const RAYS: [Ray; 2] =
        [Ray { origin: BLACK, direction: GREY }, Ray { origin: Vec3::X, direction: BLACK }];
    const MASK: BVec2 = BVec2::new(true, false);
    const LEAST: i32 = i32::MIN;
    const ZERO: u32 = 0;
    const HUGE: f32 = f32::MAX;
    const STEP: i32 = 1;
    let photo = photo();
    let shader = shader!(|i: u32| {
        let turned = TURN * TURN * GREY.xy + TURN[i] + TURN[1].yx + NOTHING * GREY.zx;
        let joined =
            vec4(GREY, GREY.y) + vec4(BLACK.zy, GREY.xx) + RAYS[i].origin.extend(RAYS[0].direction[i]);
        let texel = photo.offset(ivec2(STEP, 0)).sample_level(vec2(0.25, 0.5), 0.0);
        (turned, joined, MASK[i], LEAST - STEP, i / ZERO, if i > 5 { HUGE * HUGE } else { texel.y })
    });
    gives(&shader, &[(1, (vec2(-1.5, -1.5), vec4(1.5, 0.5, 1.0, 1.5), false, i32::MAX, 1, 1.0))]);
}
