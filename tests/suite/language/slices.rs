//! Slices, `usize`, and the functions on arrays and in `std::mem`.

#![allow(clippy::needless_range_loop, reason = "indexing is under test")]

use super::*;

const ARRAYS: [[i32; 5]; 3] = [[3, -1, 4, -1, 5], [0; 5], [1, 7, 1, 8, -2]];

twice! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Run { pub first: usize, pub counts: [usize; 2], pub next: Option<usize>, pub weight: f32 }

    #[derive(Clone, Copy)]
    pub enum Step { Skip(usize), Stop }

    impl Run {
        pub fn total(&self, xs: &[i32], extra: usize) -> i32 { total(&xs[self.first..self.first + self.counts[0] + extra]) }
    }

    pub fn total(xs: &[i32]) -> i32 {
        let mut sum = if xs.len() > 3 { xs[3] } else { 0 };
        for i in 0..xs.len() { sum = sum * 2 + xs[i]; }
        sum + xs.iter().rev().fold(0, |s, x| s * 3 + x)
    }

    pub fn sort(xs: &mut [i32]) {
        for i in 1..xs.len() {
            let mut j = i;
            while j > 0 && xs[j - 1] > xs[j] { xs.swap(j - 1, j); j -= 1; }
        }
    }

    fn rotate(xs: &mut [i32], by: usize) -> i32 {
        xs[..by].reverse();
        xs[by..].reverse();
        xs.reverse();
        let mut bump = |i: usize| xs[i] += 1;
        bump(0);
        for x in xs.iter_mut().skip(1) { *x *= 2; }
        sort(&mut xs[1..]);
        total(xs)
    }

    pub fn windows(a: [i32; 5]) -> ([i32; 6], [i32; 5]) {
        let (n, mut b) = (a[0] as usize, a);
        let (all, tail): (i32, i32) = (total(&a), total(&[1, 2]));
        let middle: &[i32] = &a[1..=3];
        let part = &mut b[1..];
        let turned = rotate(part, n);
        part[0] -= 1;
        ([all, tail, total(&a[..n]), total(&middle[1..]), total(&a[n..n]), turned], b)
    }

    pub fn deepest(xs: &[i32], from: usize) -> Option<(usize, i32)> {
        let (mut stack, mut depth) = ([0usize; 8], 0);
        for i in from..xs.len() { stack[depth] = i; depth += 1; }
        stack[..depth].iter().map(|&i| (i, xs[i])).min_by_key(|pair| pair.1)
    }

    const NONE: usize = 0;

    pub fn runs(a: [i32; 5]) -> (i32, u32) {
        let mut run = Run { first: 1, counts: [a.len() - 3, 0], next: deepest(&a, 2).map(|found| found.0), weight: 0.5 };
        run.counts[1] += run.first;
        let Run { first, next, .. } = Run { first: usize::min(2, run.counts[1] + 4), ..run };
        let step = if a[0] > 0 { Step::Skip(first + next.unwrap_or(usize::MAX)) } else { Step::Stop };
        (run.total(&a, 1usize) + run.total(&a, NONE), match step { Step::Skip(n) => n as u32, Step::Stop => 0 })
    }
}

#[test]
fn a_slice_is_any_part_of_any_array() {
    gives(&shader!(|a: [i32; 5]| windows(a)), &ARRAYS.map(|a| (a, rust::windows(a))));
}

#[test]
fn a_slice_can_be_of_a_buffer() {
    let (mut plain, buffer) = (ARRAYS[2], Buffer::new(&ARRAYS[2]));
    gives(
        &shader!(|n: u32| total(&buffer) - total(&buffer[n..])),
        &[0, 2, 5].map(|n| (n, rust::total(&plain) - rust::total(&plain[n as usize..]))),
    );
    shader!(|| sort(&mut buffer[1..])).eval(()).unwrap();
    rust::sort(&mut plain[1..]);
    assert_eq!(buffer.get().unwrap(), plain);
}

#[test]
fn a_range_out_of_bounds_is_reported_and_ends() {
    let beyond = shader!(|a: [i32; 5], n: u32| a[n..3].iter().count());
    assert!(beyond.eval((ARRAYS[0], 4)).unwrap_err().message().contains("4..3 is out of range"));
    assert_eq!(gpu().map(&beyond, &[(ARRAYS[0], 4)]).unwrap(), [0]);
    let outside = shader!(|a: [i32; 5], n: u32| a[..2][n]);
    assert!(outside.eval((ARRAYS[0], 2)).unwrap_err().message().contains("index 2 is out of range"));
}

#[test]
fn usize_is_a_type() {
    gives(&shader!(|a: [i32; 5]| runs(a)), &ARRAYS.map(|a| (a, rust::runs(a))));
    let run = Run { first: 2_usize, counts: [1, usize::MAX], next: Some(7), weight: 1.0 };
    gives(&shader!(|run: Run| Run { first: run.first + 1, ..run }), &[(run, Run { first: 3, ..run })]);
}

#[test]
fn plain_rust_passes_slices_and_sizes() {
    let (mut sorted, from) = (ARRAYS[2].to_vec(), 1_usize);
    assert_eq!(deepest(&sorted, from), Some((4_usize, -2)));
    sort(&mut sorted);
    assert_eq!(sorted, [-2, 1, 1, 7, 8]);
    assert_eq!((total(&sorted[..0]), total(&ARRAYS[0])), (0, rust::total(&ARRAYS[0])));
    let run = Run { first: 1, counts: [1, 0], next: None, weight: 0.0 };
    assert_eq!(run.total(&sorted, from), rust::total(&sorted[1..3]));
}

#[test]
fn functions_of_arrays_and_memory() {
    use std::{array, mem};

    as_in_rust!(ARRAYS, |a: [i32; 5]| {
        let (n, mut b, mut c) = (a[0] as usize, a.map(|x| x * x), [0; 5]);
        let squares: [f32; 3] = array::from_fn(|i| (i * i) as f32);
        b.swap(0, n);
        b.reverse();
        b[n..4].fill(a[1]);
        c[1..3].copy_from_slice(&b[..2]);
        let (mut x, mut y) = (a[1], a[2]);
        mem::swap(&mut x, &mut y);
        mem::swap(&mut b[4], &mut c[4]);
        let taken = (mem::replace(&mut x, y + 1), std::mem::take(&mut y));
        (
            (squares, b, c, x, y, taken),
            (a[..n].is_empty(), a.contains(&-1), b[n..].contains(&1)),
            (a[..n].first().copied(), a[..n].last().copied(), a.get(n + 2).copied()),
        )
    });
}

#[test]
fn derivatives_flow_through_slices() {
    shader! {
        fn square(xs: &mut [f32]) { xs.iter_mut().for_each(|x| *x *= *x); }
        fn least(xs: &[f32]) -> f32 { xs.iter().copied().min_by(f32::total_cmp).unwrap() }
    }
    let slope = shader!(|x: f32| gradient(
        |x: f32| {
            let mut a = [x, x, 3.0].map(|y| y + 1.0);
            square(&mut a[1..]);
            least(&a[1..])
        },
        x
    ));
    gives(&slope, &[(1.0, 4.0), (5.0, 0.0)]);
}
