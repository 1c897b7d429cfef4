use super::*;

/// Declares items twice: as plain Rust in `rust`, and for shaders in `shaded`.
macro_rules! twice {
    ($($items:tt)*) => {
        #[allow(unused, clippy::all, reason = "the point is what awkward code means")]
        mod rust {
            use std::marker::Copy as Value;

            use tsl_runtime::glam::*;
            $($items)*
        }
        #[allow(unused)]
        mod shaded {
            use tsl_runtime::prelude::*;
            shader! { $($items)* }
        }
    };
}

/// Checks that a function of a `u32` gives the same in both.
macro_rules! agree {
    ($function:ident, $inputs:expr) => {
        let cases = Vec::from_iter($inputs.map(|n| (n, rust::$function(n))));
        gives(&shader!(|n: u32| shaded::$function(n)), &cases);
    };
}

twice! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
    pub enum Side { Left = -2, #[default] Middle = 5, Right, Far = 1 << 20 }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Shape { Point, Circle(Vec2, f32), Rect { size: Vec2, centre: Vec2, turns: u32 }, Edge(Side) }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Either<A, B> { A(A), B(B), Neither }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u32)]
    pub enum Coded { Small(f32) = 7, Large { by: f32 } = 0xffff_fff0, Last }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Thing { pub shape: Shape, pub sides: [Side; 2], pub weight: Option<f32> }

    use Shape::{Circle as Round, Point};

    const HOME: Shape = Shape::Edge(Side::Right);

    impl Side {
        pub fn nth(n: u32) -> Self {
            match n % 4 { 0 => Self::Left, 1 => Side::default(), 2 => Self::Right, _ => Self::Far }
        }
    }

    impl Shape {
        pub fn nth(n: u32) -> Self {
            let x = n as f32;
            match n % 5 {
                0 => Point,
                1 => Round(vec2(x, 1.0), x * 0.5),
                2 => Self::Rect { turns: n, centre: vec2(1.0, x), size: vec2(x, 3.0) },
                _ => Shape::Edge(Side::nth(n / 5)),
            }
        }

        pub fn area(&self) -> f32 {
            match self {
                Self::Point | Self::Edge(_) => 0.0,
                Round(_, radius) => 3.0 * radius * radius,
                Shape::Rect { size, .. } => size.x * size.y,
            }
        }

        pub fn grow(&mut self, by: f32) {
            match self {
                Point => *self = Round(Vec2::ZERO, by),
                Self::Circle(centre, _) | Self::Rect { centre, turns: 0..10, .. } => centre.x += by,
                Self::Rect { size, turns, .. } if *turns > 20 => *size *= by,
                Self::Edge(side @ Side::Left) => *side = Side::Far,
                _ => {}
            }
        }

        pub fn summary(self) -> (u32, Vec2, Vec2) {
            match self {
                Point => (0, Vec2::ZERO, Vec2::ZERO),
                Round(centre, radius) => (1, centre, vec2(radius, 0.0)),
                Self::Rect { size, centre, turns } => (turns, centre, size),
                Self::Edge(side) => (side as u32, Vec2::ONE, Vec2::ONE),
            }
        }
    }

    impl<A: Value, B: Value> Either<A, B> {
        pub fn swapped(self) -> Either<B, A> {
            match self { Self::A(a) => Either::B(a), Self::B(b) => Either::A(b), Self::Neither => Either::Neither }
        }
    }

    pub fn casts(n: u32) -> (u32, i32, bool) {
        let side = Side::nth(n);
        (side as u32, side as i32 + Side::Right as i32, matches!(side, Side::Left | Side::Far))
    }

    pub fn order(n: u32) -> [bool; 5] {
        let (a, b) = (Side::nth(n), Side::nth(n / 4));
        [a < b, a <= b, a > b, a >= b, a > Side::Left]
    }

    pub fn areas(n: u32) -> f32 { Shape::nth(n).area() }

    pub fn patterns(n: u32) -> f32 {
        match (Shape::nth(n), Side::nth(n / 3)) {
            (HOME, _) => -7.0,
            (Shape::Edge(Side::Left | Side::Far), Side::Middle) => 1.0,
            (whole @ Round(.., radius), _) if radius > 8.0 => whole.area(),
            (Round(at, _) | Shape::Rect { centre: at, .. }, Side::Left) => at.x + 10.0 * at.y,
            (Shape::Rect { size: at, .. } | Shape::Rect { centre: at, .. }, _) if at.y > 20.0 => at.y,
            (Shape::Rect { turns: turns @ 2..=17, .. }, ..) => turns as f32,
            (.., side) => side as i32 as f32,
        }
    }

    pub fn through_references(n: u32) -> ((u32, Vec2, Vec2), f32, i32) {
        let mut things = [Thing { shape: Shape::nth(n), sides: [Side::Left; 2], weight: Some(1.0) }; 2];
        let at = (n % 2) as usize;
        things[at].shape.grow(2.0);
        if let Round(_, radius) = &mut things[at].shape {
            *radius += 1.0;
        }
        match things[1].weight {
            Some(ref mut weight) if n > 4 => *weight *= 3.0,
            _ => {}
        }
        let Thing { sides: [.., last], weight, .. } = &mut things[at];
        *last = Side::nth(n);
        if let Some(weight) = weight.as_mut() {
            *weight += 0.5;
        }
        (things[at].shape.summary(), things[1].weight.unwrap(), things[1].sides[1] as i32)
    }

    pub fn in_pairs(n: u32) -> ((u32, Vec2, Vec2), Option<f32>) {
        let (mut shape, mut weight) = (Shape::nth(n), (n > 6).then_some(2.0));
        match (&mut shape, n % 2, &mut weight) {
            (Round(_, radius), 0, Some(weight)) => (*radius, *weight) = (*weight, *radius),
            (Shape::Rect { turns, .. }, odd, ..) => *turns += odd,
            (.., none @ None) => *none = Some(1.0),
            _ => {}
        }
        (shape.summary(), weight)
    }

    pub fn as_functions(n: u32) -> f32 {
        let side = (n > 0).then_some(Side::nth(n));
        let either: Result<Shape, Coded> = side.map(Shape::Edge).ok_or(n as f32).map_err(Coded::Small);
        match either.map(Some) {
            Ok(Some(Shape::Edge(side))) => side as i32 as f32,
            Err(Coded::Small(x)) => x + 0.5,
            _ => -1.0,
        }
    }

    pub fn generic(n: u32) -> f32 {
        let inner = if n % 2 == 0 { Either::A(n as f32) } else { Either::B(Shape::nth(n)) };
        let outer = match n % 3 { 0 => Either::A(inner), 1 => Either::B(()), _ => Either::Neither };
        match outer.swapped() {
            Either::B(Either::A(x)) => x,
            Either::B(Either::B(shape)) => shape.area(),
            Either::A(()) => -1.0,
            Either::B(Either::Neither) | Either::Neither => -2.0,
        }
    }

    pub fn coded(n: u32) -> f32 {
        let code = match n { 0 => Coded::Small(2.0), 1 => Coded::Large { by: 3.0 }, _ => Coded::Last };
        match code { Coded::Last => 0.0, Coded::Small(x) | Coded::Large { by: x } => x }
    }
}

use shaded::{Coded, Either, Shape, Side, Thing};

#[test]
fn an_enum_with_no_payloads_is_its_discriminant() {
    agree!(casts, 0..4);
    agree!(order, 0..16);
    let wgsl = shader!(|side: Side| side as u32).wgsl().unwrap();
    assert!(!wgsl.contains("struct Side") && wgsl.contains("side: u32"), "{wgsl}");
}

#[test]
fn variants_are_built_and_matched() {
    agree!(areas, 0..20);
    agree!(patterns, 0..120);
    agree!(coded, 0..3);
    agree!(as_functions, 0..4);
}

#[test]
fn patterns_reach_through_mut() {
    agree!(through_references, 0..40);
    agree!(in_pairs, 0..20);
}

#[test]
fn enums_are_generic_and_nested() {
    agree!(generic, 0..30);
}

#[test]
fn a_match_on_a_tag_is_a_switch_over_shared_members() {
    let wgsl = shader!(|shape: Shape| shape.area()).wgsl().unwrap();
    assert!(wgsl.contains("switch shape.tag {") && wgsl.contains("case 0u, 3u {"), "{wgsl}");
    let members =
        "tag: u32,\n    circle_0: vec2f,\n    circle_1: f32,\n    centre: vec2f,\n    turns: u32,\n}";
    assert!(wgsl.contains(members) && !wgsl.contains("if "), "{wgsl}");
}

fn things() -> Vec<Thing> {
    let shapes = [
        Shape::Point,
        Shape::Circle(vec2(1.0, 2.0), 3.0),
        Shape::Rect { size: vec2(4.0, 5.0), centre: vec2(6.0, 7.0), turns: 8 },
        Shape::Edge(Side::Left),
    ];
    let thing = |(n, shape)| Thing {
        shape,
        sides: [Side::Far, Side::Left],
        weight: (n % 2 == 0).then_some(n as f32),
    };
    shapes.into_iter().enumerate().map(thing).collect()
}

#[test]
fn enums_cross_in_parameters_uniforms_and_constants() {
    for thing in things() {
        let uniform = Uniform::new((Either::<Thing, bool>::A(thing), Coded::Large { by: 2.0 }));
        gives(&shader!(|given: Thing| (given, uniform, thing)), &[(thing, (thing, uniform.get(), thing))]);
    }
}

#[test]
fn enums_change_in_a_buffer() {
    let buffer = Buffer::new(&things());
    let kernel = shader!(|i: u32| {
        buffer[i].shape.grow(2.0);
        match &mut buffer[i].weight {
            Some(weight) => *weight += 1.0,
            none => *none = Some(-1.0),
        }
        i
    });
    let mut expected = things();
    (expected[0].shape, expected[3].shape) = (Shape::Circle(Vec2::ZERO, 2.0), Shape::Edge(Side::Far));
    expected[1].shape = Shape::Circle(vec2(3.0, 2.0), 3.0);
    expected[2].shape = Shape::Rect { size: vec2(4.0, 5.0), centre: vec2(8.0, 7.0), turns: 8 };
    expected.iter_mut().zip([1.0, -1.0, 3.0, -1.0]).for_each(|(thing, weight)| thing.weight = Some(weight));
    gpu().map(&kernel, &[0, 1, 2, 3]).unwrap();
    assert_eq!(buffer.read(gpu()).unwrap(), expected);
    buffer.set(&things());
    tsl_runtime::Cpu::new().map(&kernel, &[0, 1, 2, 3]).unwrap();
    assert_eq!(buffer.get().unwrap(), expected);
}

#[test]
fn the_layout_is_a_tag_and_shared_members() {
    let words = |bytes: Vec<u8>| bytemuck::pod_collect_to_vec::<u8, u32>(&bytes);
    let bits = f32::to_bits;
    let shapes = Buffer::new(&Vec::from_iter(things().iter().map(|thing| thing.shape)));
    let expected = [
        [0; 10],
        [1, 0, bits(1.0), bits(2.0), bits(3.0), 0, 0, 0, 0, 0],
        [2, 0, bits(4.0), bits(5.0), 0, 0, bits(6.0), bits(7.0), 8, 0],
        [3, 0, 0, 0, 0, 0, 0, 0, -2_i32 as u32, 0],
    ];
    assert_eq!(words(shapes.bytes().unwrap()), expected.as_flattened());
    let codes = Buffer::new(&[Coded::Small(1.0), Coded::Last]);
    assert_eq!(words(codes.bytes().unwrap()), [7, bits(1.0), 0xffff_fff1, 0]);
    assert_eq!((Buffer::<Result<f32, f32>>::stride(), Buffer::<Option<()>>::stride()), (8, 4));
}

#[test]
fn a_tag_that_is_no_variant_is_an_error_when_read_back() {
    let is_refused = |error: tsl_runtime::Error| {
        assert!(
            error.kind() == ErrorKind::Usage && error.message().contains("tag 0 for a `Side`"),
            "{error}"
        );
    };
    let zeros = Buffer::<Thing>::zeroed(2);
    is_refused(zeros.get().unwrap_err());
    is_refused(zeros.read(gpu()).unwrap_err());
    let first = shader!(|i: u32| Some(zeros[i].sides));
    is_refused(first.eval(0).unwrap_err());
    is_refused(tsl_runtime::Cpu::new().map(&first, &[0]).unwrap_err());
    is_refused(gpu().map(&first, &[0]).unwrap_err());
    // What another variant would hold there is of no concern.
    assert_eq!(Buffer::<Shape>::zeroed(1).get().unwrap(), [Shape::Point]);
    let edge = [3_u32, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    is_refused(Buffer::<Shape>::from_bytes(bytemuck::cast_slice(&edge)).unwrap_err());
}

#[test]
fn plain_rust_calls_methods_of_enums() {
    let mut shape = Shape::nth(0);
    shape.grow(2.0);
    assert_eq!((shape, shape.area()), (Shape::Circle(Vec2::ZERO, 2.0), 12.0));
}

#[test]
fn derivatives_flow_through_payloads() {
    let area = shader!(|x: f32| {
        let mut shape = if x > 0.0 { Shape::Circle(Vec2::ZERO, x) } else { Shape::Point };
        if let Shape::Circle(_, radius) = &mut shape {
            *radius *= 2.0;
        }
        Some(shape.area()).unwrap_or(0.0)
    });
    gives(&area.gradient(), &[(2.0, 48.0), (-1.0, 0.0)]);
}
