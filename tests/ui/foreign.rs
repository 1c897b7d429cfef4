//! Rust types that shaders lack.

use tsl_runtime::prelude::*;

struct Settings { count: usize, names: Vec<String>, weights: Vec<f32> }

shader! {
    fn index(x: u32, y: u32) -> u8 { if x > 3 { return 0; } y * 4 + x }
    fn lookup(cells: [f32; 16], at: i16) -> f32 { cells[index(at as u32, 1)] }
    fn first(weights: [f32; 1]) -> &[f32] { weights }
    fn total(settings: &Settings) -> f32 { settings.weights[0] + settings.weights[1] }
    fn reset(settings: &mut Settings) { settings.count = 0; }

    impl Vec3 {
        fn height(self) -> f32 { self.y }
    }
}

fn record(settings: &Settings) {
    shader!(|x: f32| x * settings.count as f32);
    shader!(|i: u32| settings.names[i]);
    shader!(|a: [f32; 2]| { let i: u8 = 1; a[i] });
    shader!(|n: u32| n as f64 * 2.0);
    shader!(|n: u32| -> Settings { n });
    shader!(|settings: Settings| settings.count + 1);
}

fn main() {}
