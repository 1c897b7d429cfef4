//! Sorting, windows and chunks, Rust's slices as constants, and loops over a `&mut` or an `Option`.

#![allow(clippy::type_complexity, reason = "the types are under test")]

use std::cmp;

use super::*;

/// Sorted, reversed, all equal, with the greatest number, and at random with ties.
fn rows() -> Vec<[u32; 7]> {
    let mut random = fastrand::Rng::with_seed(7);
    let special = [[0, 1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1, 0], [3; 7], [9, u32::MAX, 0, 1 << 31, 2, 2, 1]];
    special.into_iter().chain((0..30).map(|_| [(); 7].map(|()| random.u32(..10)))).collect()
}

#[test]
fn sorts_are_stable_and_keep_to_their_slice() {
    as_in_rust!(rows(), |a: [u32; 7]| {
        let (mut whole, mut part, mut keyed, mut falling) = (a, a, a, a);
        whole.sort();
        part[2..2 + a[0] as usize % 5].sort_unstable();
        keyed.sort_by_key(|x| *x % 3);
        falling.sort_by(|x, y| (y / 4).cmp(&(x / 4)).then_with(|| (x % 2).cmp(&(y % 2))));
        (whole, part, keyed, falling, whole.partition_point(|x| *x < a[1]) as u32)
    });
    as_in_rust!([[2.0, -0.5, 8.0], [-1.0, -3.0, 0.0]], |a: [f32; 3]| {
        let mut a = a;
        a.sort_unstable_by(f32::total_cmp);
        (a, a[..0].partition_point(|_| true) as u32, a[1..].partition_point(|_| true) as u32)
    });
}

#[test]
fn a_buffer_can_be_sorted() {
    let depths = Buffer::new(&[3, -1, 2, -7]);
    gpu().map(&shader!(|_: u32| depths.sort()), &[0]).unwrap();
    assert_eq!(depths.read(gpu()).unwrap(), [-7, -1, 2, 3]);
}

#[test]
fn a_derivative_follows_its_element_through_a_sort() {
    let slope = shader!(|x: f32| {
        let median = |x: f32| {
            let mut three = [3.0 * x, 1.0, x * x];
            three.sort_by(f32::total_cmp);
            three[1]
        };
        gradient(median, x)
    });
    gives(&slope, &[(0.25, 3.0), (0.5, 0.0), (2.0, 4.0), (4.0, 3.0)]);
}

#[test]
fn windows_and_chunks_are_those_of_rust() {
    let sized = rows().into_iter().zip([1, 2, 3, 6, 7, 8, u32::MAX].into_iter().cycle());
    as_in_rust!(sized, |input: ([u32; 7], u32)| {
        let (a, size) = (input.0.map(|x| x % 10), input.1 as usize);
        let mut digits = 0;
        for chunk in a[1..].chunks(size).rev() {
            digits = digits * 10 + chunk[chunk.len() - 1];
        }
        let exact = a.chunks_exact(size).map(|chunk| chunk.iter().product::<u32>());
        (
            digits,
            exact.sum::<u32>(),
            a.windows(size).map(|window| window.iter().sum::<u32>()).max(),
            a.windows(2).all(|pair| pair[0] <= pair[1]),
            a[..0].chunks(size).count() as u32,
            a.chunks(3).skip(1).flatten().fold(0, |number, x| number * 10 + x),
        )
    });
}

#[test]
fn a_size_of_zero_is_reported() {
    let error = shader!(|size: u32| [1, 2].chunks(size).count()).eval(0).unwrap_err();
    assert!(error.message().contains("must not be 0") && blamed_line(&error).contains(".chunks("), "{error}");
}

#[test]
fn a_slice_or_a_vec_of_rust_is_a_constant() {
    const WEIGHTS: &[f32] = &[0.25, 0.5, 0.25];
    let (offsets, nothing) = (Vec::from([IVec2::X, IVec2::NEG_Y]), Vec::<f32>::new());
    as_in_rust!(0..2, |i: u32| {
        let blurred = WEIGHTS.iter().zip(i..).map(|(weight, x)| weight * x as f32).sum::<f32>();
        (blurred, WEIGHTS[i as usize], offsets[i as usize], nothing.len() as u32, nothing.first().copied())
    });
}

twice! {
    pub fn raised(values: &mut [u32], grid: &mut [[u32; 2]; 2]) {
        for value in values {
            *value /= 2;
        }
        for row in grid.iter_mut() {
            for cell in row {
                *cell += 1;
            }
        }
        for cell in grid.iter_mut().flatten() {
            *cell *= 3;
        }
    }

    pub fn swapped(pairs: &mut [(u32, u32); 2]) {
        for (first, second) in pairs {
            std::mem::swap(first, second);
        }
    }

    pub fn changed(mut a: [u32; 7]) -> ([u32; 7], [[u32; 2]; 2], [(u32, u32); 2]) {
        let (mut grid, mut pairs) = ([[1, 2], [3, 4]], [(a[0], a[1]), (a[2], a[3])]);
        raised(&mut a[3..], &mut grid);
        swapped(&mut pairs);
        (a, grid, pairs)
    }
}

#[test]
fn a_loop_over_a_mutable_reference_changes_its_elements() {
    let cases = Vec::from_iter(rows().into_iter().map(|a| (a, rust::changed(a))));
    gives(&shader!(|a: [u32; 7]| changed(a)), &cases);
}

#[test]
fn an_option_has_one_item_or_none() {
    as_in_rust!([[Some(2), None], [None, None], [Some(1), Some(5)]], |options: [Option<u32>; 2]| {
        (options.iter().flatten().sum::<u32>(), options[0].into_iter().chain(options[1]).last())
    });
}

#[test]
fn functions_of_std_and_move_closures_mean_what_they_do_in_rust() {
    as_in_rust!([1, 4, 9], |n: u32| {
        let shifted = move |x: u32| x + n;
        (cmp::max(n, 3), std::cmp::min(5, shifted(1)), (n > 1).then_some(-(n as f32)).map(f32::abs))
    });
    gives(&shader!(|x: f32| (x.log(4.0).round(), x.log(2).round())), &[(64.0, (3.0, 6.0))]);
    gives(
        &shader!(|x: f32| (select(0, x, x > 1), select(x, -1, x > 1))),
        &[(2.5, (2.5, -1.0)), (0.5, (0.0, 0.5))],
    );
}

shader! {
    struct Facade { floors: f32 }

    impl Facade {
        fn windows(&self, across: f32) -> Vec2 { vec2(across, self.floors) }
        fn log(&self, x: f32) -> f32 { self.floors + x }
    }

    fn select_own(a: i32, b: i32) -> i32 {
        fn select(a: i32, b: i32, c: i32) -> i32 { a + b + c }
        select(1, a, b)
    }
}

#[test]
fn the_names_stay_free_for_the_user() {
    let own = shader!(|facade: Facade| (
        facade.windows(3.0).max(Vec2::ZERO).length(),
        facade.log(1),
        select_own(2, 3)
    ));
    assert_eq!(own.eval(Facade { floors: 4.0 }).unwrap(), (5.0, 5.0, 6));
}
