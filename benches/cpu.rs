//! The evaluator against the same functions in plain Rust with glam, on one thread.
//!
//! `cargo bench --bench cpu`

use std::hint::black_box;
use std::time::Instant;

use tsl_runtime::prelude::*;

const SIZE: u32 = 512;

/// Gives one text to rustc and to `shader!`.
macro_rules! twice {
    ($($item:item)*) => {
        mod plain {
            use tsl_runtime::glam::*;
            $($item)*
        }

        mod shaded {
            use tsl_runtime::prelude::*;
            shader! { $($item)* }
        }
    };
}

twice! {
    fn blend(a: f32, b: f32) -> f32 {
        let h = (0.3 - (a - b).abs()).max(0.0) / 0.3;
        a.min(b) - h * h * 0.075
    }

    fn scene(p: Vec3) -> f32 {
        let ball = (p - vec3(-0.5, 0.1, 0.0)).length() - 0.6;
        let q = (p - vec3(0.6, -0.2, 0.0)).abs() - vec3(0.4, 0.4, 0.4);
        let block = q.max(vec3(0.0, 0.0, 0.0)).length() + q.x.max(q.y).max(q.z).min(0.0) - 0.05;
        let ring = vec2(vec2(p.x, p.z).length() - 1.4, p.y + 0.4).length() - 0.12;
        blend(ball, block).min(ring).min(p.y + 0.65)
    }

    fn march(origin: Vec3, direction: Vec3) -> f32 {
        let mut t = 0.02;
        for _ in 0..96 {
            let distance = scene(origin + direction * t);
            if distance < 0.001 {
                return t;
            }
            t += distance;
            if t > 20.0 {
                break;
            }
        }
        -1.0
    }

    pub fn pixel(uv: Vec2) -> Vec4 {
        let origin = vec3(0.0, 1.0, 3.5);
        let direction = vec3(uv.x - 0.5, 0.2 - uv.y, -1.0).normalize();
        let t = march(origin, direction);
        if t < 0.0 {
            return vec4(0.4, 0.6, 0.9, 1.0);
        }
        let p = origin + direction * t;
        let beside = vec3(scene(p + vec3(0.002, 0.0, 0.0)), scene(p + vec3(0.0, 0.002, 0.0)), scene(p + vec3(0.0, 0.0, 0.002)));
        let normal = (beside - scene(p)).normalize();
        let sun = vec3(0.48, 0.8, 0.36);
        let lit = if march(p + normal * 0.01, sun) < 0.0 { normal.dot(sun).max(0.0) } else { 0.0 };
        let color = vec3(0.9, 0.7, 0.5) * (0.1 + lit) * (-0.05 * t).exp();
        vec4(color.x, color.y, color.z, 1.0)
    }
}

/// The least seconds that each job takes, in rounds that take turns so that noise hits all alike.
fn race<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..9 {
        for (best, job) in best.iter_mut().zip(jobs) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let shader = shader!(|uv: Vec2| shaded::pixel(uv));
    let plain = || {
        Image::from_fn(SIZE, SIZE, |x, y| plain::pixel((uvec2(x, y).as_vec2() + 0.5) / SIZE as f32)).unwrap()
    };
    let render = |cpu: Cpu| cpu.render(&shader, SIZE, SIZE).unwrap();

    let (expected, found) = (plain(), render(Cpu::new()));
    let differing = expected.pixels().zip(found.pixels()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.01)).count();
    assert!(differing < 100, "{differing} pixels differ");

    let [native, evaluated, checked] =
        race([&|| _ = black_box(plain()), &|| _ = black_box(render(Cpu::new())), &|| {
            _ = black_box(render(Cpu::new().checked()))
        }]);
    println!("{SIZE} x {SIZE} raymarch, one thread");
    for (name, seconds) in [("plain Rust", native), ("Cpu::render", evaluated), ("checked", checked)] {
        println!("  {name:12} {:7.1} ms  {:5.2} x", seconds * 1e3, seconds / native);
    }

    let add = shader!(|a: Vec3, b: f32| a.zyx + b);
    let [small, large] =
        race([&|| (0..1000).for_each(|_| _ = black_box(add.eval(black_box((Vec3::X, 1.0))))), &|| {
            (0..1000).for_each(|_| _ = black_box(shader.eval(black_box(vec2(0.4, 0.5)))))
        }]);
    println!(
        "one Shader::eval\n  a.zyx + b    {:7.2} us\n  one pixel    {:7.2} us",
        small * 1e3,
        large * 1e3
    );

    println!("ns for each node of a chain: first eval, gradient");
    for nodes in [1_000, 10_000, 100_000] {
        let chain = shader!(|p: Vec3| {
            let mut q = p;
            for _ in host!(0..nodes / 3) {
                q = sin(q) * q.yzx;
            }
            q.x
        });
        // Each size does the same work in all, so that noise hits all alike.
        let repeat = |job: &dyn Fn()| (0..100_000 / nodes).for_each(|_| job());
        let [eval, gradient] = race([
            // A new shader, so that nothing is compiled yet.
            &|| repeat(&|| _ = black_box(shader!(|p: Vec3| chain(p)).eval(Vec3::ONE).unwrap())),
            &|| repeat(&|| _ = black_box(chain.gradient())),
        ])
        .map(|seconds| seconds * 1e4);
        println!("  {nodes:7} nodes {eval:7.0} {gradient:7.0}");
    }
}
