use tsl_runtime::prelude::*;

fn main() {
    shader!(|v: Vec3| v.mul(2.0).add(1.0));
    shader!(|v: Vec3| { let w = v.toVar(); w.x });
    shader!(|v: Vec3| v.mix(v, 0.5) * 2.0);
    shader!(|c: bool| c.select(1.0, 2.0));
    shader!(|v: Vec3| v.inverse());
    shader!(|v: Vec3| v.step(v));
    shader!(|n: i32| f32(n));
    shader!(|n: i32| bool(n));
    shader!(|x: f32| { var y = x; y *= 2.0; y });
    shader!(|mut n: i32| { n++; n });
    shader!(|x: f32| x * PI);
    shader!(|x: f32| assert!(x > 0.0, "{} and {}", x));
    shader!(|v: Vec2| v.with_z(1.0));
    shader!(|a: [f32; 4]| { let each = a.iter(); });
    shader!(|p: Vec3| if p.x > 0.0 { discard() } else { p });
    shader!(|p: Vec3| { if p.x > 0.0 { return discard(); } p });
    shader!(|t: (i32, i32)| { let y; if t.0 > 0 { y = 1; } y });
    shader!(|t: (i32, i32)| { let y; y = t.0; y = t.1; y });
}
