use tsl_runtime::prelude::*;

macro_rules! doubled {
    ([] $($ones:tt)*) => { shader!(|| $($ones)* 1.0) };
    ([$_turn:tt $($turns:tt)*] $($ones:tt)*) => { doubled!([$($turns)*] $($ones)* $($ones)*) };
}

macro_rules! nested {
    ([] $inner:tt) => { shader!(|| $inner) };
    ([$_turn:tt $($turns:tt)*] $inner:tt) => { nested!([$($turns)*] (((((((((((((((($inner))))))))))))))))) };
}

fn main() {
    doubled!([. . . . . . . . . . . . . . .] 1.0 +);
    nested!([. . . . . . . . . . . . . . . . . . . .] 1.0);
    shader!(|__tsl1: f32| 1.0);
    shader!(|a: f32, b: f32, c: f32, d: f32, e: f32, f: f32, g: f32, h: f32, i: f32, j: f32, k: f32, l: f32, m: f32| a);
    shader!(|| (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13));
}
