//! Closures that infer their parameters, and that change what they capture.

use super::*;

twice! {
    #[derive(Clone, Copy)]
    pub struct Rng { pub state: u32 }

    impl Rng {
        pub fn draw(&mut self) -> u32 { self.state = self.state % 1000 * 7 + 3; self.state }
        pub fn peek(&self) -> u32 { self.state }
        pub fn with<R: Copy + tsl_runtime::Value>(self, f: impl Fn(Rng) -> R) -> R { f(self) }
    }

    fn thrice(mut f: impl FnMut(u32)) { for i in 0..3 { f(i); } }
    fn six_times<F: FnMut(u32)>(mut f: F) { thrice(&mut f); thrice(|i| f(i + 3)); }
    fn both(f: impl Fn((u32, Vec2), &f32) -> f32) -> f32 { f((2, vec2(3.0, 4.0)), &-0.5) }
    fn skip(rng: &mut Rng) { rng.draw(); }

    pub fn inferred(n: u32) -> (u32, f32, u32) {
        let twice = |x| x + x;
        (Rng { state: n }.with(|rng| rng.state.min(5)), both(|(i, v), &x| v.length() * x.abs() + i as f32), twice(n))
    }

    pub fn changes(n: u32) -> (u32, [u32; 3], UVec2) {
        let (mut sum, mut seen, mut v) = (n, [0; 3], uvec2(1, 2));
        let mut add = |k: u32| { sum += k; sum };
        let total = add(1) * 100 + add(2);
        six_times(|i| { seen[(i % 3) as usize] += sum; sum += i; v.y += v.x + i; });
        (total + sum, seen, v)
    }

    pub fn receivers(n: u32) -> (u32, u32, u32) {
        let (mut rng, mut sum) = (Rng { state: n }, 0);
        thrice(|_| { sum += rng.state; sum += rng.draw(); sum += rng.state; });
        thrice(|_| for _ in 0..2 { sum += rng.state; rng.draw(); });
        thrice(|_| for _ in 0..2 { sum += rng.peek(); });
        thrice(|_| { sum += rng.state; thrice(|_| sum += rng.draw()); sum += rng.state; });
        let mut all = [rng, rng];
        let one = &mut all[(n % 2) as usize];
        thrice(|_| skip(one));
        (sum, all[0].state, all[1].state)
    }
}

#[test]
fn parameters_are_inferred() {
    gives(&shader!(|n: u32| inferred(n)), &[0, 9].map(|n| (n, rust::inferred(n))));
}

#[test]
fn closures_change_what_they_capture() {
    gives(&shader!(|n: u32| changes(n)), &[0, 9].map(|n| (n, rust::changes(n))));
    gives(&shader!(|n: u32| receivers(n)), &[0, 9].map(|n| (n, rust::receivers(n))));
}

#[test]
fn derivatives_flow_through_captured_variables() {
    let slope = shader!(|x: f32| {
        let power = |x: f32| {
            let mut product = 1.0;
            thrice(|_| product *= x);
            product
        };
        let mut scale = 1.0;
        scale += 1.0;
        (
            gradient(power, x),
            gradient(
                |x: f32| {
                    let mut sum = 0.0;
                    for _ in 0..2 {
                        sum += scale.abs() * x;
                    }
                    sum
                },
                x,
            ),
        )
    });
    gives(&slope, &[(2.0, (12.0, 4.0))]);
    let counted = shader!(|mut x: f32| {
        gradient(
            |y: f32| {
                x += y;
                x
            },
            1.0,
        )
    });
    fails(&counted, ErrorKind::Shader, "cannot be differentiated", "gradient(");
}

#[test]
fn a_variable_has_one_writer_in_a_call() {
    shader! {
        fn pair(f: impl Fn() -> u32, mut g: impl FnMut()) { for _ in 0..2 { f(); g(); } }
        fn lent(n: &mut u32, mut g: impl FnMut()) { g(); *n += 1; }
    }
    fails(&shader!(|mut n: u32| pair(|| n, || n += 1)), ErrorKind::Shader, "another argument", "pair(");
    fails(&shader!(|mut n: u32| lent(&mut n, || n += 1)), ErrorKind::Shader, "another argument", "lent(");
}
