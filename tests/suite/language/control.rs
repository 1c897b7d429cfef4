use super::*;

#[test]
fn branches_are_statements_and_values() {
    as_in_rust!(-3..9, |n: i32| {
        let mut total = if n < 0 {
            -n
        } else if n < 3 {
            n * 10
        } else {
            let half = n / 2;
            half * half
        };
        if n % 2 == 0 {
            total += 100;
        }
        let stop = if n == 7 { return -1 } else { n == 5 };
        if stop { 0 } else { total }
    });
}

#[test]
fn and_and_or_skip_their_right_side() {
    as_in_rust!(0..8, |n: i32| {
        let mut effects = 0;
        let a = n > 2 && {
            effects += 1;
            n > 4
        };
        let b = n % 2 == 0 || {
            effects += 10;
            n == 3
        };
        let c = n != 6 || return (false, false, false, -1);
        (a, b, c && (n < 2 || n > 3), effects)
    });
}

#[test]
fn loops_break_and_continue() {
    as_in_rust!(0..12, |n: i32| {
        let (mut sum, mut turns) = (0, 0);
        while {
            turns += 1;
            turns < n
        } {
            if turns % 3 == 0 {
                continue;
            }
            if turns > 8 {
                break;
            }
            let mut fresh = 0;
            fresh += turns;
            sum += fresh;
        }
        let found = loop {
            sum += 7;
            if sum % 5 == 0 {
                break sum * 2;
            }
        };
        (found, turns)
    });
}

#[test]
fn labels_leave_several_levels() {
    as_in_rust!(0..20, |n: i32| {
        let mut log = 0;
        'rows: for row in 0..5 {
            for column in 0..5 {
                match row * column {
                    3 => continue 'rows,
                    4 | 6 if n % 2 == 0 => break,
                    product if product == n => break 'rows,
                    _ => {}
                }
                log = (log * 3 + row + column) % 10_007;
            }
            log += 1;
        }
        let early = 'block: {
            for i in 0..n {
                if i * i > 30 {
                    break 'block i;
                }
            }
            -1
        };
        (log, early)
    });
}

#[test]
fn a_break_in_a_match_leaves_the_loop() {
    as_in_rust!(0..6_u32, |n: u32| {
        let mut count = 0;
        for i in 0..10 {
            match i + n {
                1 | 2 => continue,
                2 | 7 => break,
                _ => count += 1,
            }
            count += 100;
        }
        count
    });
}

#[test]
fn a_range_is_computed_once() {
    as_in_rust!(0..5, |n: i32| {
        let (mut end, mut turns) = (n, 0);
        for mut i in 0..end {
            end += 1;
            i += 10;
            turns += i;
        }
        (end, turns)
    });
}

#[test]
fn ranges_are_exact_at_the_ends_of_the_integers() {
    let ends =
        [(0, 0), (3, 2), (-4, 7), (i32::MAX - 5, i32::MAX), (i32::MIN, i32::MIN + 5), (i32::MIN, i32::MIN)];
    as_in_rust!(ends, |ends: (i32, i32)| {
        let (a, b) = ends;
        let mut logs = [0_u32; 7];
        for i in a..=b {
            logs[0] = logs[0].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in (a..b).rev() {
            logs[1] = logs[1].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in (a..=b).step_by(2) {
            logs[2] = logs[2].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in (a..=b).rev().step_by(3) {
            logs[3] = logs[3].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in (a..b).step_by(3).rev() {
            logs[4] = logs[4].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in (a..b).step_by(2).step_by(2) {
            logs[5] = logs[5].wrapping_mul(31).wrapping_add(i as u32) ^ 1;
        }
        for i in 4_294_967_293_u32..=4_294_967_295 {
            logs[6] += i & 7;
        }
        logs
    });
}

#[test]
fn loops_visit_arrays() {
    as_in_rust!([[1, 2, 3], [-5, 0, 9]], |values: [i32; 3]| {
        let (mut copy, mut log) = (values, 0);
        for value in copy {
            copy[2] = 50;
            log = log * 7 + value;
        }
        for &value in values.iter().rev() {
            log = log * 7 + value;
        }
        for (i, &value) in copy.iter().enumerate() {
            log += i as i32 * value;
        }
        log
    });
}

#[test]
fn patterns_match() {
    const LUCKY: i32 = 7;
    as_in_rust!(-6..14, |n: i32| {
        let kind = match n {
            -3 => 0,
            LUCKY | 8 => 1,
            i32::MIN..0 => 2,
            small @ 0..=3 => small * 10,
            big if big > 10 => -big,
            _ => 3,
        };
        let pair = match (n % 2 == 0, [n, n + 1]) {
            (true, [0, _]) => 1,
            (true, [_, next]) => next,
            (false, [first, ..]) => -first,
        };
        let single = if let 4 | 5 = n { 1 } else { 0 };
        (
            kind,
            pair,
            single,
            match n as f32 {
                1.0 => true,
                _ => false,
            },
        )
    });
}

#[test]
fn a_function_can_end_in_an_endless_loop() {
    as_in_rust!(1..9_u32, |n: u32| {
        let (mut n, mut steps) = (n, 0);
        loop {
            if n == 1 {
                return steps;
            }
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
    });
}

#[test]
fn a_shader_that_never_ends_gives_nothing() {
    let endless: Shader<fn()> = shader!(|| loop {}).clone();
    assert_eq!(Cpu::new().loop_budget(10).eval(&endless, ()).unwrap_err().kind(), ErrorKind::Eval);
}

#[test]
fn a_step_of_zero_is_an_error() {
    let shader = shader!(|n: i32| for _ in (0..n).step_by(0) {});
    fails(&shader, ErrorKind::Shader, "step above zero", "step_by(0)");
}

/// The expansion takes the arms of a long `match` in groups and tables.
#[test]
fn jumps_and_changes_reach_out_of_a_long_match() {
    macro_rules! with_cases {
        ($($case:literal)*) => {
            as_in_rust!([0, 63, 64, 69, 70, 71, 72], |n: u32| {
                let mut sum = 0;
                for turn in 1..4 {
                    sum += match n {
                        $($case => { sum += turn; $case * 100 })*
                        70 => return 7,
                        71 if turn == 2 => break,
                        72 => continue,
                        other => other,
                    };
                }
                sum
            });
            // Literals become tables: returned, given, and between other arms.
            as_in_rust!([0, 63, 69, 70, 71, 72], |n: u32| match n { 70 | 71 => -1, $($case => $case,)* _ => 100 });
            as_in_rust!([0, 63, 69, 70, 71, 72, 73, 80], |n: u32| {
                let found = match n { 70 => n, 71 => return 5, 72 | 73 => { 9 } 74..90 => 4, $($case => $case,)* _ => 0 };
                found * 2
            });
        };
    }
    with_cases!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
        36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69
    );
}
