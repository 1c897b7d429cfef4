//! Chains of iterators give Rust's items, with Rust's effects in Rust's order.

use super::*;

const COUNTS: [u32; 6] = [0, 1, 2, 3, 5, 9];
const ARRAYS: [[i32; 5]; 3] = [[3, -1, 4, -1, 5], [0; 5], [-2, 7, 1, 8, -2]];

/// Checks the items of each chain, and the order in which its closures call `$log`.
macro_rules! chains {
    (|$n:ident, $a:ident, $log:ident| $($chain:expr;)*) => {$(
        as_in_rust!(COUNTS.into_iter().zip(ARRAYS.into_iter().cycle()), |input: (u32, [i32; 5])| {
            let ($n, $a) = (input.0 as usize, input.1);
            let (mut effects, mut items) = (0_u32, 0_u32);
            let mut $log = |x: i32| { effects = effects.wrapping_mul(31).wrapping_add(x as u32).wrapping_add(7); x };
            for item in $chain {
                items = items.wrapping_mul(31).wrapping_add(item as u32).wrapping_add(7);
            }
            (effects, items)
        });
    )*};
}

#[test]
fn adapters_of_ranges_and_arrays() {
    chains! { |n, a, log|
        (-2_i32..4).skip(n).take(3);
        (0..).step_by(3).take(n);
        (0..=n as i32).rev().skip(1).step_by(2);
        a.iter().skip(n).enumerate().rev().map(|(i, &x)| x * 10 + i as i32);
        a.iter().rev().enumerate().skip(1).rev().map(|(i, x)| x * 10 + i as i32);
        a.into_iter().zip(n as i32..7).rev().map(|(x, y)| x * 10 + y);
        a.iter().copied().zip((0..n as i32).rev().step_by(2)).rev().map(|(x, y)| x * 10 + y);
        [a, a].into_iter().flatten().skip(n);
    }
}

#[test]
fn closures_run_as_lazily_as_in_rust() {
    chains! { |n, a, log|
        (0..7).map(&mut log).take(n);
        (0..7).map(|x| log(x)).skip(n).step_by(2).take(2);
        (0..7).map(|x| log(x)).take(n).rev();
        (0..7).map(|x| log(x)).skip(n).rev();
        (0..8).map(|x| log(x)).step_by(n + 1).rev();
        a.iter().cloned().filter(|&x| log(x) > 0).take(n).enumerate().map(|(i, x)| x + i as i32);
        a.into_iter().take_while(|x| log(*x) != 4);
        a.into_iter().skip_while(|x| log(*x) != -1).inspect(|_| {});
        (0..n as i32).zip((0..9).filter(|x| log(*x) % 3 != 1)).map(|(x, y)| x * 10 + y);
        (0..9).filter(|x| log(*x) % 2 == 0).zip(a).take(n).map(|(x, y)| x * 10 + y);
        (0..5).take_while(|x| log(*x) != 2).chain(a).chain((0..3).rev()).skip(n);
        (0..n as i32).filter(|x| x % 2 == 1).chain(a.into_iter().map(|x| log(x))).rev().take(7);
        (1..4).map(|x| log(x)).flat_map(|x| (0..x).map(move |y| x * 10 + y)).take(n);
        (0..5).take(n).flat_map(|x| { let y = log(x); [y, -y] }).rev().step_by(3);
        (0..3).flat_map(|x| (0..9).filter(move |y| y % 2 == x % 2).take(n).flat_map(|y| y..3)).zip(5..).map(|(x, y)| x * y);
    }
}

#[test]
fn consumers() {
    as_in_rust!(ARRAYS, |a: [i32; 5]| {
        let (mut calls, scale) = (0, a[1]);
        let squares = a.iter().map(|x| x * x);
        let sum: i32 = squares.sum();
        let found = (
            a.iter().any(|&x| {
                calls += 1;
                x < 0
            }),
            a.iter().all(|&x| {
                calls += 10;
                x > -2
            }),
        );
        a.iter().for_each(|x| calls += x * 100);
        (
            (sum, found, calls),
            a.iter().map(|&x| vec2(x as f32, 2.0)).product::<Vec2>(),
            a.iter().map(|&x| x as f32).fold(-9.0, f32::max),
            a.iter()
                .fold((0, 1), |(s, p), &x| if x == 0 { return (s + 1, p) } else { (s + x * scale, p * x) }),
            (a.iter().filter(|x| **x > 0).count() as u32, a.iter().step_by(2).skip(1).len() as u32),
            ((0..4).contains(&a[0]), (-2.0..=0.0).contains(&(a[0] as f32))),
        )
    });
}

#[test]
fn searches() {
    as_in_rust!(ARRAYS, |a: [i32; 5]| {
        let (mut calls, n) = (0, a[0].max(0) as usize);
        let first = a.iter().copied().find(|&x| {
            calls += 1;
            x < 0
        });
        let place = a
            .iter()
            .position(|&x| {
                calls += 10;
                x > 3
            })
            .map(|i| i as u32);
        let halves = a.iter().filter_map(|&x| if x % 2 == 0 { Some(x / 2) } else { None });
        (
            (first, place, calls, halves.last()),
            a.iter().find_map(|&x| (x > 3).then_some(x * 2)),
            (a.into_iter().take(n).min(), a.into_iter().skip(n).max(), a.into_iter().nth(n + 2)),
            a.into_iter().take(n).reduce(|s, x| s * 3 - x),
            a.into_iter().map_while(|x| (x != 4).then_some(x + 1)).sum::<i32>(),
            a.into_iter().enumerate().min_by_key(|(_, x)| x.abs()).map(|(i, _)| i as u32),
            a.into_iter().enumerate().max_by_key(|&(_, x)| -x).map(|(i, _)| i as u32),
            a.into_iter().zip(0..).max_by(|x, y| x.0.cmp(&y.0).reverse()),
        )
    });
    as_in_rust!([[2.0, -3.0, -1.0, -3.0], [0.5, 7.0, 7.0, 1.0]], |a: [f32; 4]| (
        a.into_iter().min_by(f32::total_cmp),
        a.into_iter().zip(0..).min_by(|x, y| x.0.total_cmp(&y.0)),
        a.into_iter().zip(0..).max_by(|x, y| x.0.partial_cmp(&y.0).unwrap()),
        match a[0].total_cmp(&a[1]) {
            std::cmp::Ordering::Less => 1,
            std::cmp::Ordering::Equal => 2,
            std::cmp::Ordering::Greater => 3,
        },
    ));
}

#[test]
fn jumps_leave_and_continue_the_whole_chain() {
    as_in_rust!(COUNTS, |n: u32| {
        let mut sum = 0;
        'outer: for k in 0..3 {
            for (x, y) in (0..4_u32).flat_map(|x| (0..3).map(move |y| (x, y))) {
                if y == k {
                    continue;
                }
                if x + y == n {
                    break;
                }
                if x * y == n + 1 {
                    continue 'outer;
                }
                sum = sum * 3 % 1000 + x + y;
            }
            sum += 1;
        }
        sum
    });
}

#[test]
fn iter_mut_changes_the_elements() {
    as_in_rust!(ARRAYS, |a: [i32; 5]| {
        let (mut b, mut pairs) = (a, [(1, IVec2::ONE); 3]);
        for x in &mut b {
            *x += 1;
            *x *= *x;
        }
        for (i, x) in b.iter_mut().enumerate().rev().skip(1) {
            *x -= i as i32;
        }
        b.iter_mut().zip(a).filter(|(_, y)| *y > 0).for_each(|(x, y)| *x *= y);
        for ((count, v), x) in pairs.iter_mut().zip(b.iter_mut().skip(1)) {
            *count += *x;
            v.y = *count;
            *x = 0;
        }
        let mut grid = [a, b];
        for x in grid.iter_mut().flat_map(|row| row.iter_mut().step_by(2)) {
            *x = -*x;
        }
        (grid, pairs)
    });
    let buffer = Buffer::new(&[1, 2, 3]);
    let doubled = shader!(|| {
        buffer.iter_mut().skip(1).for_each(|x| *x *= 2);
        buffer.iter().zip(buffer.iter().rev()).map(|(a, b)| a * b).sum::<i32>()
    });
    assert_eq!((doubled.eval(()).unwrap(), buffer.get().unwrap()), (28, vec![1, 4, 6]));
}

#[test]
fn a_chain_is_one_loop() {
    let dot = shader!(|a: [f32; 4], b: [f32; 4]| a
        .iter()
        .zip(b)
        .map(|(x, y)| x * y)
        .filter(|x| *x > 0.0)
        .sum::<f32>());
    let wgsl = dot.wgsl().unwrap();
    assert_eq!(
        [" for (", "fn ", "var ", "struct "].map(|text| wgsl.matches(text).count()),
        [1, 1, 2, 0],
        "{wgsl}"
    );
}

#[test]
fn derivatives_flow_through_chains() {
    let slope = shader!(|x: f32| gradient(|x: f32| (1..4).map(|k| x + k as f32).product::<f32>(), x));
    gives(&slope, &[(0.0, 11.0), (1.0, 26.0)]);
}

#[test]
fn what_one_loop_cannot_do_is_an_error() {
    let nested = shader!(|| (0..2).chain((0..2).flat_map(|x| 0..x)).count());
    fails(&nested, ErrorKind::Shader, "`chain` cannot take this iterator of `flat_map`", ".chain(");
    let lent = shader!(|mut a: [u32; 2], mut b: [u32; 2]| a.iter_mut().chain(&mut b).for_each(|x| *x = 0));
    fails(&lent, ErrorKind::Shader, "`iter_mut`", ".chain(");
    let unknown = shader!(|| (0..4).filter(|x| *x > 1).enumerate().rev().count());
    fails(&unknown, ErrorKind::Shader, "needs the length", ".rev(");
}
