use tsl_runtime::prelude::*;

fn main() {
    let (gain, tint) = (2.0_f32, Uniform::new(Vec3::ONE));
    shader!(|mut v: Vec3| v.xx = v.yz);
    shader!(|mut v: Vec3| v.xg = v.yz);
    shader!(|mut v: Vec3| v.xy = v);
    shader!(|mut v: Vec3| v.x *= v);
    shader!(|v: Vec3| v.x = 1.0);
    shader!(|x: f32| gain = x);
    shader!(|x: f32| tint.r = x);
    shader!(|v: Vec3| (v + v).x = 1.0);
    shader!(|x: f32| {
        let grow = |by: f32| x += by;
        grow(1.0);
    });
    shader!(|mut x: f32| {
        let r = &mut x;
        r + 1.0
    });
    shader!(|a: [f32; 2]| a[0] = 1.0);
    shader!(|a: [Buffer; 2]| a[0].clear());
}

shader! {
    struct Buffer { size: u32 }

    impl Buffer {
        fn clear(&mut self) { self.size = 0; }
    }

    fn grow(buffer: Buffer) { buffer.size += 1; }
}
