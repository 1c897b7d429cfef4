//! Control flow in which the lanes of a batch part ways, against the same text as plain Rust.

use tsl_runtime::ErrorKind;
use tsl_runtime::prelude::*;

macro_rules! twice {
    ($($item:item)*) => {
        #[allow(clippy::needless_range_loop, clippy::manual_swap, reason = "the text is a shader too")]
        mod plain {
            $($item)*
        }

        mod shaded {
            tsl_runtime::shader! { $($item)* }
        }
    };
}

twice! {
    pub fn collatz(start: u32) -> u32 {
        let mut n = start;
        let mut steps = 0;
        while n > 1 {
            n = if n & 1 == 0 { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        steps
    }

    pub fn jumps(n: u32) -> u32 {
        let mut sum = 0;
        'rows: for row in 0..n % 7 {
            for column in row..n % 11 {
                match (row + column + n) % 9 {
                    0 | 5 => continue,
                    1 => continue 'rows,
                    2 => break,
                    3 => {
                        if sum > 40 {
                            break 'rows;
                        }
                    }
                    4 => {
                        if sum > 70 {
                            return sum + 1000;
                        }
                    }
                    _ => sum += collatz(n + column) % 13,
                }
                sum += 1;
            }
            sum += 7;
        }
        sum
    }

    fn exchange(a: &mut u32, b: &mut u32) -> bool {
        if *a <= *b {
            return false;
        }
        let old = *a;
        *a = *b;
        *b = old;
        true
    }

    pub fn sorted_digits(n: u32) -> u32 {
        let mut digits = [n % 10, n / 10 % 10, n * 7 % 10, n * n % 10];
        let mut swaps = 0;
        loop {
            let before = swaps;
            for i in 0..3 {
                let mut low = digits[i];
                let mut high = digits[i + 1];
                if exchange(&mut low, &mut high) {
                    swaps += 1;
                }
                digits[i] = low;
                digits[i + 1] = high;
            }
            if swaps == before {
                break;
            }
        }
        let mut number = swaps;
        for i in 0..4 {
            number = number * 10 + digits[i];
        }
        number
    }
}

#[track_caller]
fn check(shader: &Shader<fn(u32) -> u32>, plain: fn(u32) -> u32) {
    // Not a whole number of batches.
    let inputs: Vec<u32> = (0..333).collect();
    let expected: Vec<_> = inputs.iter().map(|&n| plain(n)).collect();
    assert_eq!(Cpu::new().map(shader, &inputs).unwrap(), expected);
    assert_eq!(Cpu::new().checked().map(shader, &inputs).unwrap(), expected);
    assert_eq!(inputs.iter().map(|&n| shader.eval(n).unwrap()).collect::<Vec<_>>(), expected);
}

#[test]
fn loops_of_different_lengths() {
    check(&shader!(|n: u32| shaded::collatz(n)), plain::collatz);
}

#[test]
fn jumps_out_of_nested_loops_and_matches() {
    check(&shader!(|n: u32| shaded::jumps(n)), plain::jumps);
}

#[test]
fn arrays_and_lent_variables() {
    check(&shader!(|n: u32| shaded::sorted_digits(n)), plain::sorted_digits);
}

#[test]
fn no_items_give_no_results() {
    assert!(Cpu::new().map(&shader!(|n: u32| n), &[]).unwrap().is_empty());
}

/// The values that WGSL gives on a GPU, where Rust's would differ or panic.
#[test]
fn edge_cases_have_the_meaning_of_wgsl() {
    let rounding = shader!(|x: f32| vec3(round(x), fract(x), sign(x)));
    assert_eq!(rounding.eval(2.5).unwrap(), vec3(2.0, 0.5, 1.0));
    assert_eq!(rounding.eval(-0.25).unwrap(), vec3(0.0, 0.75, -1.0));
    assert_eq!(rounding.eval(-1e-10).unwrap(), vec3(0.0, 1.0, -1.0));
    assert_eq!(rounding.eval(0.0).unwrap(), Vec3::ZERO);
    assert_eq!(rounding.eval(8_388_609.0).unwrap(), vec3(8_388_609.0, 0.0, 1.0));

    let casts = shader!(|x: f32| (x as u32, x as i32));
    assert_eq!(casts.eval(1e20).unwrap(), (4_294_967_040, 2_147_483_520));
    assert_eq!(casts.eval(-1e20).unwrap(), (0, i32::MIN));
    assert_eq!(casts.eval(-1.9).unwrap(), (0, -1));
    assert_eq!(casts.eval(f32::NAN).unwrap().1, i32::MIN);

    let division = shader!(|a: i32, b: i32| (a / b, a % b));
    assert_eq!(division.eval((7, 0)).unwrap(), (7, 0));
    assert_eq!(division.eval((i32::MIN, -1)).unwrap(), (i32::MIN, 0));
    assert_eq!(division.eval((-7, 2)).unwrap(), (-3, -1));

    assert!(shader!(|x: f32| pow(x, 2.0)).eval(-2.0).unwrap().is_nan());

    let indexing = shader!(|i: i32| {
        let mut a = [1, 2, 3];
        let read = a[i];
        a[i] = 9;
        (read, a)
    });
    assert_eq!(indexing.eval(5).unwrap(), (3, [1, 2, 9]));
    assert_eq!(indexing.eval(-1).unwrap(), (3, [1, 2, 9]));
}

#[test]
fn a_uniform_is_read_anew_by_each_run() {
    let gain = Uniform::new(2.0_f32);
    let shader = shader!(|x: f32| x * gain);
    assert_eq!(shader.eval(5.0).unwrap(), 10.0);
    gain.set(3.0);
    assert_eq!(shader.clone().eval(5.0).unwrap(), 15.0);
}

/// 250 calls, each from inside 40 branches, on a stack of an eighth of a test's.
#[test]
fn deep_shaders_need_no_deep_stack() {
    use tsl_runtime::__private::graph::{Argument, Builder, Op, Type};

    let level = |callee: Option<_>, _| {
        let mut builder = Builder::new("level", std::panic::Location::caller());
        let (x, one) = (builder.param("x", Type::F32), builder.float(1.0));
        let positive = builder.op(Op::Ge, &[x, one]);
        (0..40).for_each(|_| builder.open());
        let inner = callee.map_or(x, |callee| builder.call(&callee, &[Argument::Value(x)]));
        let sum = builder.op(Op::Add, &[inner, x]);
        builder.return_(Some(sum));
        for _ in 0..40 {
            let then = builder.close();
            builder.branch(positive, then, Default::default());
        }
        builder.return_(Some(one));
        Some(builder.finish(Type::F32))
    };
    let shader = Shader::<fn(f32) -> f32>::from_function(Ok((0..250).fold(None, level).unwrap()));
    let gradient = std::thread::scope(|scope| {
        let run = || {
            assert_eq!(shader.eval(2.0).unwrap(), 502.0);
            assert!(shader.graphviz().unwrap().contains("level(x)"));
            shader.gradient()
        };
        std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, run).unwrap().join().unwrap()
    });
    assert_eq!(gradient.eval(2.0).unwrap(), 251.0);
}

#[test]
fn shaders_too_large_to_run_are_refused_at_once() {
    let mut doubling = shader!(|x: f32| x + 1.0);
    for _ in 0..60 {
        doubling = shader!(|x: f32| doubling(doubling(x)));
    }
    assert_eq!(doubling.eval(0.0).unwrap_err().kind(), ErrorKind::Limit);

    let huge = Workgroup::<[[f32; 60_000]; 60_000]>::new();
    let program = ComputeProgram::new(&shader!(|| huge[0][0] = 1.0), [1; 3]);
    assert_eq!(Cpu::new().dispatch(&program, [1; 3]).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn casts_between_all_scalars_agree_with_the_gpu() {
    let shader = shader!(|f: f32, i: i32, u: u32, b: bool| {
        (
            vec3(i as f32, u as f32, b as u32 as f32),
            ivec3(f as i32, u as i32, b as i32),
            uvec2(f as u32, i as u32),
        )
    });
    let inputs = [(2.9, -7, u32::MAX, true), (-2.9, i32::MIN, 16_777_217, false), (1e20, i32::MAX, 0, true)];
    assert_eq!(
        Cpu::new().map(&shader, &inputs).unwrap(),
        crate::support::gpu().map(&shader, &inputs).unwrap()
    );
}
