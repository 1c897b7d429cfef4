use std::sync::LazyLock;

use tsl_runtime::prelude::*;

pub type Curve = Shader<fn(f32) -> f32>;

const OFFSET: f32 = /*offset*/ 0.5 /*end*/;
pub const SHARED: f32 = 7.0;
pub static TIME: LazyLock<Uniform<f32>> = LazyLock::new(|| Uniform::new(0.0));

shader! {
    fn square(x: f32) -> f32 { x * x }

    fn later(x: f32) -> f32 { x + TIME }

    fn steps(x: f32, #[host] count: u32, #[host] size: f32) -> f32 { x + host!(count as f32 * size) }

    pub fn near(x: f32) -> f32 { /*near*/ shapes::far(x) + OFFSET /*end*/ }
}

pub struct Wind {
    pub strength: Uniform<f32>,
    pub gusts: (String, Buffer<f32>),
}

impl Wind {
    const CALM: f32 = 0.25;

    fn curve(&self) -> Curve {
        shader!(|x: f32| self.strength * x + self.gusts.1[1] + Self::CALM)
    }
}

fn generic<T: tsl_runtime::Float>() -> Shader<fn(T) -> T> {
    shader!(|x: T| x * 4.0)
}

pub fn curves(gain: &Uniform<f32>) -> Vec<(&'static str, Curve)> {
    let plain = shader!(|x: f32| x * 1.5 + gain);
    let caller = shader!(|x: f32| 2.0 * plain(x));
    let bent = shader!(|x: f32| square(x) + OFFSET);
    let ball = Uniform::new(shapes::Ball { radius: 1.0 });
    let wind = Wind { strength: gain.clone(), gusts: (String::new(), Buffer::new(&[1.0, 20.0])) };
    let photo = Texture2d::from_linear(&Image::from_fn(1, 1, |_, _| vec4(0.25, 0.5, 0.75, 1.0)).unwrap());
    let (weights, is_on, name) = (vec![1.0_f32, 2.0, 4.0], true, Some("four"));
    let unrolled = shader!(|x: f32| {
        let mut sum = 0.0;
        for (i, weight) in host!(weights.iter().enumerate()) {
            if host!(is_on && i > 0) {
                sum += weight * x + host!(i as f32);
            }
        }
        match host!(name) {
            Some(name) => sum + host!(name.len() as f32),
            None => sum,
        }
    });
    let scaled = |by: f32| shader!(|x: f32| x * by);
    let (spare, count) = (5.0_f32, 2_u32);
    assert!(spare > 0.0);
    vec![
        ("slope", bent.gradient()),
        ("inner", shader!(|x: f32| gradient(bent, x))),
        ("crates", shader!(|x: f32| shapes::lift(x) + ball.gap(x))),
        ("wind", wind.curve()),
        ("photo", shader!(|x: f32| photo.sample(vec2(x, x)).r)),
        ("twice", scaled(2.0)),
        ("thrice", scaled(3.0)),
        ("timed", shader!(|x: f32| later(x))),
        ("stepped", shader!(|x: f32| steps(x, count, 0.125))),
        ("imported", shader!(|x: f32| shapes::halve(x))),
        ("shared", shader!(|x: f32| x + SHARED)),
        ("generic", generic()),
        ("random", shader!(|x: f32| /*random*/ near(x) * gain /*end*/)),
        ("unrolled", unrolled),
        ("plain", plain),
        ("caller", caller),
        ("bent", bent),
        ("baked", shader!(|x: f32| tenth(x) + host!(tenth(20.0)))),
    ]
}

#[shader_item]
fn tenth(x: f32) -> f32 {
    x / 10.0
}

/// It is first recorded when it is asked for.
pub fn late(by: f32) -> Curve {
    shader!(|x: f32| x - by)
}
