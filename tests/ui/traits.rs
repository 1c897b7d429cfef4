use std::ops::Index;

use tsl_runtime::prelude::*;

shader! {
    struct Disc { radius: f32 }

    trait Shape: Value {
        fn area(&self) -> f32;
        fn grow(&mut self);
    }

    impl Shape for Disc {
        fn area(&self) -> f32 { self.radius }
        fn grow(&mut self) { self.radius += 1.0; }
    }

    impl Shape for Vec2 {
        fn area(&self) -> f32 { self.x * self.y }
    }

    impl Index<u32> for Disc {
        type Output = f32;
        fn index(&self, _: u32) -> &f32 { &self.radius }
    }

    impl std::ops::IndexMut<u32> for Disc {
        fn index_mut(&mut self, _: u32) -> &mut f32 { &mut self.radius }
    }

    impl PartialEq for Disc {
        fn eq(&self, _: &Self) -> bool { true }
    }

    impl Shape for [Disc] {}

    fn dynamic(shape: &dyn Shape) -> f32 { shape.area() }
    fn opaque() -> impl Shape { loop {} }
    fn unchanging(shape: impl Shape) { shape.grow(); }
}

impl Disc {
    fn in_rust() -> f32 {
        1.0
    }
}

fn main() {
    shader!(|x: f32| x.area());
    shader!(|disc: Disc| disc.grow());
    shader!(|disc: Disc| disc == disc);
    shader!(|x: f32| (x, x) == [x, x]);
    shader!(|x: f32| -> Disc { x.into() });
    shader!(|disc: Disc| Vec3::from(disc));
    shader!(|mut disc: Disc| disc[0] = 1.0);
    shader!(|mut disc: Disc| disc += 1.0);
    shader!(|| Disc::in_rust());
}
