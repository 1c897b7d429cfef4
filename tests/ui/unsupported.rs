use tsl_runtime::prelude::*;

fn main() {
    shader!(|uv| uv);
    shader!(|#[host] n: u32| 1.0);
    shader!(1.0 + 2.0);
    shader!(|| { let x: f32; x });
    shader!(|n: i32| { let 1 = n else {}; });
    shader!(|| 1.0_f64);
    shader!(|| "text");
    shader!(|x: u32| x * 10_000_000_000);
    shader!(|| []);
    shader!(|x: f32| x?);
    shader!(|| unsafe { 1.0 });
    shader!(|| async { 1.0 });
    shader!(|| 0..4);
    shader!(|| (|x: f32| x, 1.0));
    shader!(|mut x: f32| { x += 1.0; let _f = move |y: f32| x + y; });
    shader!(|mut x: f32| (&mut x, 1.0));
    shader!(|| for _ in ..4 {});
    shader!(|| for _ in (0..4).cycle() {});
    shader!(|| while host!(true) {});
    shader!(|x: f32| for _ in host!(0..4) { if x > 0.0 { break; } });
    shader!(|| break);
    shader!(|| loop { continue 'outer; });
    shader!(|| for _ in 0..4 { break 1.0; });
    shader!(|a: [i32; 3]| { let [first, .., last]; a });
    shader!(|t: (i32, i32)| match t { (0, n) | (_, 0) => n, _ => 0 });
    shader!(|x: f32| match host!(1) { 1 if x > 0.0 => 1.0, _ => 0.0 });
    shader!(|| { discard; });
    shader!(|| { println!("hello"); });
    shader!(|| 1.0 + unreachable!());
    shader!(|| vec![1.0]);
    host!(1.0);
}
