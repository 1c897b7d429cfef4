use tsl_runtime::prelude::*;

shader! {
    struct Ball { radius: f32 }

    impl Ball {
        fn boxed(self: Box<Self>) {}
        fn grow(&self) { self.radius += 1.0; }
    }

    impl std::ops::Add for Ball {
        fn add(self, other: Self) -> Self { other }
    }

    union Either { x: f32 }
    extern crate core;
    extern "C" fn external() {}
    fn free(self) {}
    fn vec3() {}
    fn changes(_: impl Fn(&mut f32)) {}

    #[wgsl]
    fn sourceless();

    #[wgsl("fn doubled() {}")]
    fn doubled() {}
}

macro_rules! pattern {
    () => { 1 };
}

fn main() {
    shader!(|v: Vec2| { let Vec2 { ref mut x, .. } = v; });
    shader!(|n: i32| match n { pattern!() => 1, _ => 0 });
    shader!(|n: i32| match n {});
    shader!(|mut v: (f32, f32)| { let (ref mut a, b) = (v.0, 1); });
    shader!(|n: i32| if n > 0 || let 1 = n {});
    shader!(|| 'block: { continue 'block; });
    shader!(|x: f32| (x + x)(1.0));
    shader!(|| { let later = async |x: f32| x; });
    shader!(|| _);
    shader!(|| shader!(|| 1.0));
    shader!(|| dbg!());
    shader!(|| assert!());
    shader!(|x: f32| assert!(x > 0.0, x));
    shader!(|n: i32| match n { _ if !let 1 = n => 1, _ => 0 });
}
