use super::*;

#[test]
fn let_else_leaves_or_binds() {
    as_in_rust!(0..12, |n: i32| {
        let mut sum = 0;
        for i in 0..n {
            let Some((half, 0)) = (i > 1).then_some((i / 2, i % 2)) else {
                sum += 100;
                continue;
            };
            let 0..4 = half else { break };
            sum += half;
        }
        let mut pair = (Some(sum), n);
        let (Some(total), 0..=9) = &mut pair else { return -1 };
        *total += 1;
        let Some(total) = pair.0 else { unreachable!() };
        total
    });
}

#[test]
fn while_let_tests_each_turn() {
    as_in_rust!(0..12, |n: i32| {
        let (mut next, mut sum, mut turns) = (Some(n), 0, 0);
        'outer: while let Some(k) = next.take()
            && k > 0
            && let rest @ 0..=8 = k - 1
        {
            next = (k != 3).then_some(rest);
            while let 0 | 1 = turns % 3 {
                turns += 1;
                if k == 5 {
                    continue 'outer;
                }
            }
            turns += 1;
            sum += k;
        }
        (sum, turns, next)
    });
}

#[test]
fn chains_are_lazy_and_bind_as_they_go() {
    as_in_rust!(0..24, |n: i32| {
        let (mut effects, first) = (0, (n % 2 == 0).then_some(n / 2));
        if n > 2
            && let Some(a) = first
            && {
                effects += 1;
                a % 2 == 0
            }
        {
            effects += 10 * a;
        }
        let a = -1;
        let value = if let Some(a) = first
            && let Some(b) = {
                effects += 100;
                (a > 3).then_some(a - 3)
            }
            && b != 2
        {
            a * b
        } else if let Some(1) = first {
            return (0, 0, 0);
        } else {
            a
        };
        let guarded = match n % 3 {
            0 if let Some(half) = first
                && half > 2 =>
            {
                half
            }
            rest => rest,
        };
        (value, effects, guarded)
    });
}

#[test]
fn host_code_takes_part_in_chains() {
    for (limit, expected) in [(Some(2.0_f32), [(1.0, 1.0), (3.0, 2.0)]), (None, [(1.0, 1.0), (3.0, 3.0)])] {
        let capped = shader!(|x: f32| if let Some(limit) = host!(limit)
            && x > limit
        {
            limit
        } else {
            x
        });
        gives(&capped, &expected);
        let capped = shader!(|x: f32| {
            let Some(limit) = host!(limit) else { return x };
            x.min(limit)
        });
        gives(&capped, &expected);
    }
}

#[test]
fn a_let_gets_its_value_later() {
    as_in_rust!(0..8, |n: i32| {
        let (scale, offset);
        let mut found: i32;
        if n > 3 {
            (scale, offset) = (2.0, 1);
        } else if n == 0 {
            return (0.0, 0, 0);
        } else {
            scale = 0.5;
            match n {
                1 => offset = 7,
                _ => offset = 8,
            }
        }
        let mut i = 0;
        loop {
            let square;
            square = i * i;
            if square > n {
                found = square;
                break;
            }
            i += 1;
        }
        found += 1;
        (scale * 3.0, offset, found)
    });
}

#[test]
fn rest_patterns_stand_anywhere() {
    as_in_rust!(0..4, |n: i32| {
        let [first, middle @ .., last] = [n, n + 1, n * 5, 9];
        let (a, .., z) = (n, 2.0, true, n - 1);
        let ([0, x] | [x, _]) = [n, 4];
        (first + last, middle, a * z, x)
    });
}

#[test]
fn a_panic_is_an_arm_a_statement_or_an_operand() {
    as_in_rust!(0..3, |n: i32| {
        let x = match n {
            0 => 1.0,
            1 | 2 => 2.0,
            3 => todo!(),
            _ => unreachable!("{n} is too large"),
        };
        if n < 0 {
            panic!("negative");
        }
        if n > 9 {
            let mut never: Option<f32> = todo!();
            never = todo!();
            never = Some(todo!());
            return never.unwrap_or(todo!()) + (1.0, [2.0, todo!()]).0;
        }
        if n < 5 {
            return x + if n > 7 { vec2(unimplemented!(), 1.0).x } else { 1.0 };
        }
        unreachable!();
    });
}

#[test]
fn eval_reports_a_panic_and_a_gpu_gives_some_value() {
    let shader = shader!(|n: u32| match n {
        0 => unreachable!("got {}", n),
        1 => loop {
            panic!("one")
        },
        _ => (n > 2).then_some(1.0).expect("at least three"),
    });
    for (n, words, source) in [
        (0, "entered unreachable code: got 0", "unreachable!"),
        (1, "one", "panic!"),
        (2, "at least three", "expect"),
    ] {
        let error = shader.eval(n).unwrap_err();
        assert!(error.message().contains(words) && blamed_line(&error).contains(source), "{error}");
    }
    assert_eq!(gpu().map(&shader, &[0, 1, 2, 3]).unwrap()[3], 1.0);
}

#[test]
fn unreachable_leaves_control_flow_uniform() {
    let shared = Workgroup::<f32>::new();
    let kernel = shader!(|| {
        let x = match local_invocation_index {
            0 => 1.0,
            1 => 2.0,
            _ => unreachable!(),
        };
        workgroup_barrier();
        shared = x;
    });
    tsl_runtime::ComputeProgram::new(&kernel, [2, 1, 1]).compile().unwrap();
}
