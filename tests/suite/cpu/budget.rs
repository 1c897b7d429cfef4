//! Endless loops in many invocations at once, and long ones that do end.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tsl_runtime::prelude::*;

use crate::support::blamed_line;

const BUDGET: u32 = 50_000;

/// Each endless invocation logs its turn 10,000, which a whole batch would take long to pass.
#[test]
fn an_endless_loop_is_refused_before_its_batch_has_spent_the_budget() {
    let late = Arc::new(AtomicU32::new(0));
    let counter = late.clone();
    let cpu = Cpu::new().loop_budget(BUDGET).log(move |_| _ = counter.fetch_add(1, Relaxed));
    let spin = shader!(|forever: bool| {
        let mut turn = 0_u32;
        while forever {
            turn += 1;
            if turn == 10_000 {
                dbg!(turn);
            }
        }
        turn as f32
    });
    let picture = shader!(|uv: Vec2| vec4(spin(frag_coord().x > 10.0 && dpdx(uv.x) > 0.0)));
    let (input, output) = (Buffer::new(&[1_u32]), Buffer::<f32>::zeroed(64));
    let job = shader!(|| {
        let i = local_invocation_index();
        output[i] += spin(i >= 3 && input[0] == 1);
    });
    let errors = [
        (cpu.render(&picture, 64, 64).unwrap_err(), "(pixel 10, 0)"),
        (cpu.map(&spin, &Vec::from_iter((0..500).map(|item| item > 69))).unwrap_err(), "(item 70)"),
        (
            cpu.dispatch(&ComputeProgram::new(&job, [64, 1, 1]), [9, 1, 1]).unwrap_err(),
            "(invocation 3, 0, 0)",
        ),
    ];
    for (error, who) in errors {
        assert!(error.message().ends_with(who) && blamed_line(&error).contains("while forever"), "{error}");
    }
    assert_eq!(late.load(Relaxed), 0);
}

#[test]
fn long_loops_end_with_each_effect_once() {
    let counts = Buffer::<u32>::zeroed(2);
    let count = shader!(|item: u32, turns: u32| {
        for _ in 0..turns {
            counts[item] += 1;
        }
    });
    Cpu::new().loop_budget(BUDGET).map(&count, &[(0, 5_000), (1, BUDGET)]).unwrap();
    assert_eq!(counts.get().unwrap(), [5_000, BUDGET]);
}

#[test]
fn a_loop_may_wait_for_another_invocation() {
    let progress = Buffer::<u32>::zeroed(1);
    let job = shader!(|| {
        while progress[0] < 10_000 {
            if local_invocation_index() == 1 {
                progress[0] += 1;
            }
        }
    });
    Cpu::new().loop_budget(BUDGET).dispatch(&ComputeProgram::new(&job, [2, 1, 1]), [1; 3]).unwrap();
    assert_eq!(progress.get().unwrap(), [10_000]);
}

#[test]
fn what_fails_late_in_an_endless_loop_comes_before_the_budget() {
    let count = shader!(|step: u32| {
        let mut sum = 1_u32;
        while sum != 0 {
            sum += step;
            assert!(sum < 9_000, "too far");
        }
    });
    let error = Cpu::new().loop_budget(BUDGET).map(&count, &[1, 1]).unwrap_err();
    assert!(error.message().contains("too far"), "{error}");
}
