//! The traits of std that a shader can implement or derive.
#![allow(
    clippy::from_over_into,
    clippy::needless_late_init,
    clippy::partialeq_to_none,
    reason = "each is tested"
)]

use super::traits::agrees;
use super::*;

twice! {
    use std::ops::{Add, AddAssign, Index, MulAssign};

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Tally { sum: Vec2, count: u32 }

    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Pair<T> { first: T, second: Tally }

    impl Default for Tally {
        fn default() -> Self { Tally { sum: Vec2::ONE * 2.0, count: 1 } }
    }

    impl From<f32> for Tally {
        fn from(x: f32) -> Self { Tally { sum: Vec2::splat(x), ..Default::default() } }
    }

    impl From<Tally> for Vec3 {
        fn from(tally: Tally) -> Vec3 { tally.sum.extend(tally.count as f32) }
    }

    impl Into<u32> for Tally {
        fn into(self) -> u32 { self.count }
    }

    impl Add for Tally {
        type Output = Tally;
        fn add(self, other: Tally) -> Tally { Tally { sum: self.sum + other.sum, count: 1000 } }
    }

    impl AddAssign for Tally {
        fn add_assign(&mut self, other: Self) { self.sum += other.sum; self.count += other.count; }
    }

    impl AddAssign<u32> for Tally {
        fn add_assign(&mut self, count: u32) { self.count += count; }
    }

    impl MulAssign<Tally> for f32 {
        fn mul_assign(&mut self, tally: Tally) { *self *= tally.sum.x; }
    }

    impl Index<bool> for Tally {
        type Output = f32;
        fn index(&self, is_y: bool) -> &f32 { if is_y { &self.sum.y } else { &self.sum.x } }
    }

    impl<T: Value> Index<u32> for Pair<T> {
        type Output = Tally;
        fn index(&self, _: u32) -> &Self::Output { &self.second }
    }

    fn height(point: impl Into<Vec3>) -> f32 { point.into().z }
    fn widened(tally: Tally) -> Vec3 { if tally.count > 0 { tally.into() } else { Default::default() } }
    fn fresh<T: Value + Default>() -> T { T::default() }

    pub fn converted(x: f32) -> (Vec3, Vec3, [f32; 3], u32, [f32; 2]) {
        let tally: Tally = x.into();
        let pair = Pair::<f32> { first: true.into(), second: (x + 1.0).into() };
        let mut v = Vec3::from(Tally::from(x));
        v += widened(x.into()) + widened(fresh::<Pair<u32>>().second);
        let w;
        w = Vec3::from(pair.second) + Vec3::from((tally.sum, pair.first));
        (v, w, [height(tally), height([x, x, 7.0]), Tally::default().sum.y], tally.into(), tally.sum.into())
    }

    pub fn updated(x: f32) -> (Vec3, u32, f32) {
        let (mut tallies, mut product) = ([Tally::default(); 2], 3.0);
        tallies[1] += Tally::from(x);
        tallies[1] += 5;
        product *= tallies[1];
        product *= 2.0;
        (tallies[1].into(), (tallies[0] + tallies[1]).count, product)
    }

    pub fn indexed(x: f32) -> [f32; 2] {
        let pair = Pair { first: x, second: Tally { sum: vec2(x, 5.0), count: 0 } };
        [pair.second[x > 1.0], pair[0][false]]
    }

    impl Tally {
        const ONE: Self = Self::of(1.0);
        const fn of(x: f32) -> Self { Self { sum: Vec2::splat(x), count: 1 } }
    }

    pub fn mapped(x: f32) -> (Vec2, [f32; 2], f32, bool) {
        let sum = Tally::of(x).sum + Tally::ONE.sum;
        let (length, is_less) = (Some(sum).map_or(0.0, Vec2::length_squared), Some(x).is_some_and(f32::is_sign_negative));
        (sum.map(f32::abs), [x, -x].map(f32::abs), length, is_less)
    }

    fn same<T: Value + PartialEq>(a: T, b: T) -> bool { a == b }

    #[derive(Clone, Copy, PartialEq)]
    pub enum Mark { Blank, Counted(Tally) }

    pub fn compared(x: f32) -> [bool; 10] {
        let tally = Tally { sum: vec2(2.0, x), count: 1 };
        [
            tally == Tally::default(),
            tally != Tally::default(),
            Pair { first: [x; 3], second: tally } == Pair { first: [2.0, x, 2.0], second: tally },
            (x, 1) == (2.0, 1),
            [0.0, x] != [-0.0, 2.0],
            Mat2::from_cols(tally.sum, Vec2::X) == Mat2::from_cols(Vec2::splat(2.0), Vec2::X),
            same(tally.sum, Vec2::splat(2.0)),
            Some(x) == Some(2.0),
            Some(tally) != None,
            (if x > 2.0 { Mark::Blank } else { Mark::Counted(tally) }) == Mark::Counted(x.into()),
        ]
    }
}

#[test]
fn default_from_and_into() {
    agrees!(converted, f32, [1.0, -8.0]);
}

#[test]
fn an_assigning_operator_comes_before_the_plain_one() {
    agrees!(updated, f32, [1.0, -8.0]);
}

#[test]
fn a_struct_can_be_indexed() {
    agrees!(indexed, f32, [1.0, 8.0]);
}

#[test]
fn what_derives_partial_eq_is_compared() {
    agrees!(compared, f32, [1.0, 2.0, 3.0]);
    gives(&shader!(|v: Vec2| v == Vec2::X), &[(Vec2::ONE, bvec2(true, false))]);
}

#[test]
fn a_const_fn_and_the_methods_of_numbers_serve_as_in_rust() {
    agrees!(mapped, f32, [2.0, -5.0]);
}

#[test]
fn plain_rust_has_the_same_impls() {
    let mut tally = Tally::default();
    tally += Tally::from(3.0);
    assert_eq!(Vec3::from(tally), vec3(5.0, 5.0, 2.0));
}

#[test]
fn derivatives_flow_through_them() {
    gives(&shader!(|x: f32| gradient(|y: f32| updated(y).2 + indexed(y * y)[1], x)), &[(3.0, 12.0)]);
}

#[test]
fn a_default_of_shaders_reads_its_uniform_when_the_shader_runs() {
    static GAIN: std::sync::LazyLock<Uniform<f32>> = std::sync::LazyLock::new(|| Uniform::new(1.0));
    shader! {
        struct Level(f32);
        impl Default for Level { fn default() -> Self { Level(GAIN) } }
    }
    let shader = shader!(|_: u32| {
        let inferred: Level = Default::default();
        (Level::default().0, inferred.0, fresh::<Level>().0)
    });
    GAIN.set(2.0);
    gives(&shader, &[(0, (2.0, 2.0, 2.0))]);
}

#[test]
fn an_equality_in_plain_rust_is_not_taken_for_the_derived_one() {
    shader! {
        struct Angle(f32);
    }
    impl PartialEq for Angle {
        fn eq(&self, other: &Self) -> bool {
            (self.0 - other.0) % 360.0 == 0.0
        }
    }
    let shader = shader!(|x: f32| [Some(Angle(x))] == [Some(Angle(0.0))]);
    fails(&shader, ErrorKind::Shader, "`PartialEq` of `Angle` is plain Rust", "Some(Angle(x))");
}
