// Each shader has one error, and what it declares stays usable.
use tsl_runtime::prelude::*;

shader! {
    fn dangling(v: Vec3) -> f32 {
        let a = v.
        let b = a * 2.0;
        b + v.x
    }
}

shader! {
    fn unterminated(v: Vec3) -> f32 {
        let a = v.x
        if a > 0.0 { return a; }
        v.y
    }
}

shader! {
    struct Kept { x: f32 }

    fn open_call(v: Vec3) -> Kept {
        let x = max(v.x, v.y +);
        match x > 0.0 { true => Kept { x }, false => Kept { x: 0.0 } }
    }
}

shader! {
    fn half_signature(v: ) {}

    fn after(v: Vec3) -> f32 { v.z }
}

fn main() {
    shader!(|v: Vec3| dangling(v) + unterminated(v) + open_call(v).x + after(v));
    shader!(|v: Vec3| v.).eval(Vec3::ONE);
    shader!(|kept: Kept| kept.);
    let tint = Uniform::new(Vec3::ONE);
    shader!(|| tint.);
    shader!(|mut v: Vec3| { v.x = ; v }).eval(Vec3::ONE);
    shader!(|v: Vec3| max(v, ));
}
