use tsl_runtime::prelude::*;

fn main() {
    shader!(|a: [f32; 4]| a.iter().map(|x| x * x));
    shader!(|a: [f32; 4]| { let _: [f32; 4] = a.iter().map(|x| x * x).collect(); });
    shader!(|a: [f32; 4]| a.iter().peekable().map(|x| x * x).sum::<f32>());
    shader!(|a: [f32; 4]| a.iter().fold(0.0, |x| x));
    shader!(|a: [f32; 4]| a.iter().take().count());
    shader!(|a: [f32; 4]| a.iter().filter(|x| x + 1.0).count());
    shader!(|a: [f32; 4]| a.iter().sum::<u32>());
    shader!(|a: [bool; 4]| a.iter().sum::<bool>());
    shader!(|a: [f32; 4]| for x in a.iter_mut() { *x = 1.0; });
    shader!(|mut a: [f32; 4]| for x in a.iter() { *x = 1.0; });
    shader!(|mut n: u32| { n += 1; (0..4).map(move |i| i + n).sum::<u32>() });
    shader!(|n: u32| (0..n).flat_map(|i| { if i == 2 { return 0; } 0..i }).count());
    shader!(|a: [f32; 4]| a.iter().min());
    shader!(|n: u32| { let mut odd = (1..n).step_by(2); odd.next() });
    shader!(|x: f32| x.iter().count());
}
