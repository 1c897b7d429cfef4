//! Traits with methods, defaults and constants.
#![allow(clippy::type_complexity, reason = "one result holds many checks")]

use super::*;

/// Checks `$name` of `twice!` against plain Rust: on the GPU, on the CPU, and called from Rust.
macro_rules! agrees {
    ($name:ident, $ty:ty, $inputs:expr) => {{
        let cases = $inputs.map(|input| (input, rust::$name(input)));
        gives(&shader!(|input: $ty| $name(input)), &cases);
        cases.iter().for_each(|(input, expected)| assert_eq!($name(*input), *expected));
    }};
}
pub(super) use agrees;

twice! {
    pub trait Shape: Value {
        const SIDES: u32;
        const IS_ROUND: bool = Self::SIDES == 0;
        const UNIT: Self;
        type Size: Value;

        fn of(width: f32) -> Self;
        fn size(&self) -> Self::Size;
        fn distance(&self, p: Vec2) -> f32;
        fn grow(&mut self, by: f32);

        fn contains(&self, p: Vec2) -> bool { self.distance(p) <= 0.0 }
        fn corners(self) -> u32 { if Self::IS_ROUND { 100 } else { Self::SIDES } }
        fn grown(mut self, by: f32) -> Self { self.grow(by); self }
        fn grow_twice(&mut self, by: f32, count: &mut u32) { self.grow(by); Self::grow(self, by); *count += 2; }
        fn nearer<S: Shape>(&self, other: &S, p: Vec2) -> f32 { self.distance(p).min(other.distance(p)) }
    }

    #[derive(Clone, Copy)]
    pub struct Disc { radius: f32 }

    impl Disc {
        const MARGIN: f32 = 0.5;
        fn corners(self) -> u32 { 7 }
    }

    impl Shape for Disc {
        const SIDES: u32 = 0;
        const UNIT: Self = Disc { radius: 1.0 };
        type Size = f32;

        fn of(width: f32) -> Self { Disc { radius: width / 2.0 } }
        fn size(&self) -> f32 { self.radius + Self::MARGIN }
        fn distance(&self, p: Vec2) -> f32 { p.x.abs() + p.y.abs() - self.radius }
        fn grow(&mut self, by: f32) { self.radius += by; }
    }

    impl Shape for Vec2 {
        const SIDES: u32 = 4;
        const UNIT: Self = Vec2::ONE;
        type Size = Vec2;

        fn of(width: f32) -> Self { Vec2::splat(width / 2.0) }
        fn size(&self) -> Self::Size { *self * 2.0 }
        fn distance(&self, p: Vec2) -> f32 { (p.abs() - *self).max_element() }
        fn grow(&mut self, by: f32) { *self += by; }
        fn contains(&self, _: Vec2) -> bool { true }
    }

    pub trait Solid: Shape {
        fn depth(&self, p: Vec2) -> f32 { -self.distance(p) * Self::SIDES as f32 }
    }

    impl<S: Shape> Solid for S {}

    pub trait Scale<By> {
        fn scaled(self, by: By) -> Self;
    }

    impl Scale<f32> for f32 { fn scaled(self, by: f32) -> f32 { self * by } }
    impl Scale<u32> for f32 { fn scaled(self, by: u32) -> f32 { self * (1_u32 << by) as f32 } }
    impl Scale<f32> for [Vec3; 2] { fn scaled(self, by: f32) -> Self { [self[0] * by, self[1] * by] } }

    fn probe<S: Shape>(x: f32) -> (f32, bool, u32, S::Size, f32) {
        let (mut shape, mut count, p) = (S::of(x), 0, vec2(1.0, 2.0));
        shape.grow_twice(0.25, &mut count);
        let nearest = shape.nearer(&S::UNIT, p);
        (shape.grown(1.0).distance(p), shape.contains(p), shape.corners() + count, shape.size(), nearest)
    }

    fn gap(a: &impl Shape, b: impl Solid, c: &mut impl Shape) -> f32 {
        c.grow(1.0);
        a.distance(Vec2::X) + b.depth(Vec2::Y) + b.distance(Vec2::ZERO)
    }

    pub fn generic(x: f32) -> ((f32, bool, u32, f32, f32), (f32, bool, u32, Vec2, f32)) {
        (probe::<Disc>(x), probe::<Vec2>(x))
    }

    pub fn concrete(x: f32) -> ([f32; 7], [u32; 3], [Vec3; 2]) {
        let (mut disc, mut half) = (Disc::of(x), [vec2(x, 1.0); 2]);
        disc.grow(1.0);
        half[1].grow(2.0);
        let sum = gap(&Disc::UNIT, half[1], &mut disc);
        let floats = [
            sum,
            disc.size(),
            half[1].distance(vec2(x + 2.0, -1.0)),
            Shape::distance(&half[1], Vec2::ZERO),
            <Vec2 as Shape>::of(x).depth(Vec2::ONE),
            x.scaled(3.0_f32),
            x.scaled(3_u32),
        ];
        (floats, [disc.corners(), Shape::corners(disc), half[0].corners()], [Vec3::X, Vec3::Y].scaled(x))
    }

    pub trait Picker: Value {
        const REACH: usize;

        fn pick(&self, among: &[f32], from: usize) -> Option<usize>;
        fn clear<T: Value>(&self, all: &mut [T], with: T, at: &usize) { all[*at + Self::REACH] = with; }
        fn count(&self, among: &[f32]) -> usize { self.pick(among, 1).map_or(among.len(), |at| at + 1) }
    }

    impl Picker for f32 {
        const REACH: usize = 1;

        fn pick(&self, among: &[f32], from: usize) -> Option<usize> {
            among[from..].iter().position(|x| x > self)
        }
    }

    #[derive(Clone, Copy, PartialEq)]
    pub struct Cursor { at: usize }

    impl From<usize> for Cursor {
        fn from(at: usize) -> Self { Cursor { at } }
    }

    impl From<&Vec2> for Cursor {
        fn from(p: &Vec2) -> Self { Cursor { at: p.y as usize } }
    }

    impl std::ops::Index<usize> for Cursor {
        type Output = f32;
        fn index(&self, _: usize) -> &f32 { &7.0 }
    }

    fn counted(picker: impl Picker, among: &mut [f32]) -> usize {
        picker.clear(among, 0.0, &0);
        picker.count(among)
    }

    pub fn picked(x: f32) -> (u32, u32, [f32; 4], bool, f32) {
        let mut among = [9.0, 5.0, 1.0, 3.0];
        let (first, at) = (x.pick(&among, 1).unwrap_or(9), counted(x, &mut among));
        x.clear(&mut among[1..], -1.0, &1);
        let cursor = Cursor::from(at);
        (first as u32, at as u32, among, cursor == Cursor::from(&vec2(0.0, 3.0)), cursor[at])
    }
}

#[test]
fn methods_take_slices_and_sizes() {
    agrees!(picked, f32, [0.5, 2.0, 8.0]);
    let mut among = [9.0, 5.0, 1.0, 3.0];
    2.0.clear(&mut among, 0.0, &0);
    assert_eq!((2.0.pick(&among, 1), 4.0.count(&among), among[1]), (Some(2), 4, 0.0));
}

#[test]
fn a_struct_of_resources_has_traits() {
    shader! {
        trait Lookup {
            fn at(&self, index: usize) -> f32;
            fn first_two(&self) -> f32 { self.at(0) + self.at(1) }
        }

        struct Table { rows: Buffer<f32>, scale: Uniform<f32> }

        impl Lookup for Table {
            fn at(&self, index: usize) -> f32 { self.rows[index] * self.scale }
        }

        fn last(table: &impl Lookup) -> f32 { table.at(2) }
    }
    let table = Table { rows: Buffer::new(&[1.0, 2.0, 4.0]), scale: Uniform::new(2.0) };
    gives(&shader!(|x: f32| x * table.first_two() + last(&table)), &[(10.0, 68.0)]);
    assert_eq!(table.first_two(), 6.0);
}

#[test]
fn generic_code_reaches_each_impl_and_default() {
    agrees!(generic, f32, [1.0, 8.0]);
}

#[test]
fn a_types_own_method_comes_before_a_traits() {
    agrees!(concrete, f32, [1.0, 8.0]);
}

#[test]
fn the_arguments_of_a_method_see_self_as_it_is() {
    shader! {
        trait Least { fn least(self) -> f32; }
        impl Least for Vec2 {
            fn least(self) -> f32 {
                let this = self * 10.0;
                self.x.min(self.y) + this.min(self).x
            }
        }
    }
    gives(&shader!(|v: Vec2| v.least()), &[(vec2(3.0, 2.0), 5.0)]);
}

#[test]
fn a_method_changes_an_array() {
    shader! {
        trait Shift { fn shift(&mut self); }
        impl Shift for [u32; 2] { fn shift(&mut self) { *self = [self[1], self[0] + 1]; } }
    }
    let shifted = shader!(|mut grid: [[u32; 2]; 2]| {
        let mut row = grid[0];
        row.shift();
        grid[1].shift();
        (row, grid)
    });
    gives(&shifted, &[([[1, 2], [5, 7]], ([2, 2], [[1, 2], [7, 6]]))]);
}

#[test]
fn plain_rust_calls_a_traits_methods() {
    fn larger<S: Solid>(mut shape: S) -> (f32, u32) {
        let mut count = 1;
        shape.grow_twice(1.0, &mut count);
        (shape.depth(Vec2::ZERO), count)
    }
    assert_eq!(larger(vec2(1.0, 5.0)), (12.0, 3));
    assert_eq!(
        (Disc::of(4.0).grown(1.0).size(), Disc::UNIT.contains(Vec2::ONE), 2.0.scaled(2_u32)),
        (3.5, false, 8.0)
    );
}

#[test]
fn derivatives_flow_through_methods() {
    gives(
        &shader!(|x: f32| gradient(|w: f32| Disc::of(w * w).grown(w).distance(Vec2::X), x)),
        &[(3.0, -4.0)],
    );
}

#[test]
fn a_method_is_named_after_its_type() {
    let wgsl = shader!(|x: f32| (generic(x), Disc::of(x).corners())).wgsl().unwrap();
    for name in ["Disc_distance", "Vec2_distance", "Disc_grown", "Vec2_grown", "Disc_of", "Disc_corners"] {
        assert!(wgsl.contains(&format!("fn {name}(")), "{name} in {wgsl}");
    }
}

#[test]
fn a_trait_comes_with_its_name_alone() {
    mod elsewhere {
        use tsl_runtime::prelude::*;

        shader! {
            pub trait Total { fn total(&self) -> u32; }
            impl Total for Buffer<u32> { fn total(&self) -> u32 { self[0] + self[1] } }
            impl Total for Option<u32> { fn total(&self) -> u32 { self.unwrap_or(9) } }
        }
    }
    use elsewhere::Total as Summed;
    let cells = Buffer::new(&[3, 4]);
    gives(&shader!(|n: Option<u32>| cells.total() + n.total()), &[(None, 16), (Some(1), 8)]);
    assert_eq!(cells.total(), 7);
}
