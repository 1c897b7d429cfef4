use tsl_runtime::prelude::*;

shader! {
    struct Counter { count: u32 }

    impl Counter {
        fn tick(&mut self) { self.count += 1; }
    }

    fn layered(x: f32, #[host] layers: u32) -> f32 { x * host!(layers as f32) }
    fn exchange(a: &mut f32, b: &mut f32) { (*a, *b) = (*b, *a); }
    fn apply(f: impl Fn(f32) -> f32, x: f32) -> f32 { f(x) }
    fn wide(v: Vec3) -> f32 { v.x }
}

fn now() -> f64 {
    0.0
}

fn main() {
    let (name, count) = (String::new(), 3_usize);
    shader!(|n: i32| sin(n));
    shader!(|n: i32| n.sqrt());
    shader!(|x: f32, n: i32| pow(x, n));
    shader!(|a: Vec2, b: Vec3| mix(a, b, 0.5));
    shader!(|a: Vec2, b: Vec3| dot(a, b));
    shader!(|x: f32| select(x, x, x));
    shader!(|uv: Vec2| wide(uv));
    shader!(|x: f32, n: u32| layered(x, n));
    shader!(|x: f32| layered(x, count));
    shader!(|x: f32| apply(wide, x));
    shader!(|x: f32, mut y: f32| exchange(x, &mut y));
    shader!(|mut x: f32| exchange(&mut x, &mut x));
    shader!(|counter: Counter| counter.tick());
    shader!(|x: f32| x + now());
    shader!(|m: Mat2| max(m, m));
    shader!(|n: i32| pow(n, n));
    shader!(|a: Vec2, b: Vec3| a.clamp(b, 1.0));
    shader!(|x: f32| x + name);
    shader!(|x: f32| max(x, name));
    shader!(|x: f32| x * count as f32);
    shader!(|x: f32| x.frobnicate());
    shader!(|length: f32, v: Vec2| length(v));
    shader!(|angle: f32| Mat3::from_axis_angle(Vec3::Y, angle));
    shader!(|x: f32| std::num::Wrapping(x));
    wide(Vec2::ONE);
    apply(&|x: f32| x, 1.0);
    shader!(|m: Mat2| mix(m, m, 0.5));
    shader!(|m: Mat2| select(m, m, true));
    shader!(|x: f32| sin(return x));
    shader!(|x: f32| { let y = return x; y + 1.0 });
    shader!(|v: Vec3| layered(v.x + wide(v)));
    shader!(|v: Vec3| wide(v * 2.0, v.x.abs() - 1.0));
}
