//! What has an effect is evaluated in Rust's order.

use super::gives;

/// Declares the items in `shader!` and in plain Rust, and checks that each listed function of a `u32` agrees.
macro_rules! as_rust_does {
    ($($test:ident)*; $($items:tt)*) => {
        #[allow(unused, clippy::all, reason = "the point is what awkward code means")]
        mod rust {
            use std::ops::{Add, AddAssign};
            use tsl_runtime::glam::*;

            pub trait Numeric: Copy + AddAssign {}
            impl<T: Copy + AddAssign> Numeric for T {}

            impl AddAssign for Pair {
                fn add_assign(&mut self, other: Self) {
                    *self = *self + other;
                }
            }

            $($items)*
        }

        #[allow(unused)]
        mod recorded {
            use std::ops::Add;
            use tsl_runtime::prelude::*;

            shader! { $($items)* }
        }

        $(
            #[test]
            fn $test() {
                gives(&tsl_runtime::shader!(|i: u32| recorded::$test(i)), &[0, 1].map(|i| (i, rust::$test(i))));
            }
        )*
    };
}

as_rust_does! {
    a_primitive_takes_its_value_first
    a_vector_takes_its_place_first
    so_do_a_matrix_and_a_struct
    a_type_parameter_is_never_primitive
    an_index_that_only_reads_sees_the_same_order
    a_plain_assignment_takes_its_value_first
    fields_go_as_they_are_written_and_then_the_base
    a_receiver_goes_before_the_arguments
    operands_and_parts_go_from_left_to_right;

    #[derive(Clone, Copy)]
    pub struct Pair { first: u32, second: u32 }

    impl Add for Pair {
        type Output = Self;
        fn add(self, other: Self) -> Self { Pair { first: self.first + other.first, second: self.second + other.second } }
    }

    impl Pair {
        fn raise(&mut self, by: u32) { self.first += by; }
        fn with(self, more: u32) -> u32 { self.first * 100 + more }
    }

    fn next(i: &mut u32) -> u32 {
        *i += 1;
        *i % 5
    }

    fn at(i: &mut u32) -> u32 { next(i) }

    pub fn a_primitive_takes_its_value_first(mut i: u32) -> ([u32; 5], [UVec2; 5], [bool; 5], [f32; 5]) {
        let (mut a, mut v, mut b, mut f) = ([1000, 2000, 3000, 4000, 5000], [UVec2::ONE; 5], [false; 5], [1.0; 5]);
        a[at(&mut i) as usize] += next(&mut i);
        a[at(&mut i) as usize] -= next(&mut i);
        a[at(&mut i) as usize] *= next(&mut i) + 2;
        a[at(&mut i) as usize] /= next(&mut i) + 1;
        a[at(&mut i) as usize] %= next(&mut i) + 900;
        a[at(&mut i) as usize] |= next(&mut i);
        a[at(&mut i) as usize] ^= next(&mut i);
        a[at(&mut i) as usize] &= !next(&mut i);
        a[at(&mut i) as usize] <<= next(&mut i);
        a[at(&mut i) as usize] >>= next(&mut i) as i32;
        v[at(&mut i) as usize].y += next(&mut i);
        v[at(&mut i) as usize][(at(&mut i) % 2) as usize] += next(&mut i);
        b[at(&mut i) as usize] |= next(&mut i) < 9;
        f[at(&mut i) as usize] *= next(&mut i) as f32;
        (a, v, b, f)
    }

    pub fn a_vector_takes_its_place_first(mut i: u32) -> ([UVec2; 5], [[UVec2; 5]; 5]) {
        let (mut a, mut grid) = ([uvec2(1000, 7001); 5], [[UVec2::ZERO; 5]; 5]);
        a[at(&mut i) as usize] += UVec2::splat(next(&mut i));
        a[at(&mut i) as usize] -= next(&mut i);
        a[at(&mut i) as usize] *= next(&mut i) + 2;
        a[at(&mut i) as usize] /= UVec2::splat(next(&mut i) + 1);
        a[at(&mut i) as usize] %= next(&mut i) + 900;
        a[at(&mut i) as usize] |= UVec2::splat(next(&mut i));
        a[at(&mut i) as usize] ^= UVec2::splat(next(&mut i));
        a[at(&mut i) as usize] &= UVec2::splat(!next(&mut i));
        a[at(&mut i) as usize] <<= next(&mut i);
        a[at(&mut i) as usize] >>= next(&mut i);
        grid[at(&mut i) as usize][at(&mut i) as usize] += next(&mut i);
        (a, grid)
    }

    pub fn so_do_a_matrix_and_a_struct(mut i: u32) -> ([Mat2; 5], [u32; 3]) {
        let (mut m, mut p) = ([Mat2::IDENTITY; 5], [Pair { first: 0, second: 0 }; 5]);
        p[at(&mut i) as usize] += Pair { first: next(&mut i), second: 0 };
        m[at(&mut i) as usize] *= next(&mut i) as f32;
        (m, [p[1].first, p[2].first, p[3].first])
    }

    fn add_one_of<N: Numeric>(mut a: [N; 5], values: [N; 5], mut i: u32) -> [N; 5] {
        a[at(&mut i) as usize] += values[at(&mut i) as usize];
        a
    }

    pub fn a_type_parameter_is_never_primitive(i: u32) -> [u32; 5] { add_one_of([0; 5], [1, 2, 3, 4, 5], i) }

    pub fn an_index_that_only_reads_sees_the_same_order(mut i: u32) -> ([u32; 5], [UVec2; 5]) {
        let (mut a, mut v) = ([0; 5], [UVec2::ZERO; 5]);
        v[i as usize] += next(&mut i);
        a[i as usize] += next(&mut i);
        v[at(&mut i) as usize] += UVec2::splat(i);
        a[at(&mut i) as usize] += i;
        (a, v)
    }

    pub fn a_plain_assignment_takes_its_value_first(mut i: u32) -> ([u32; 5], [UVec2; 5]) {
        let (mut a, mut v) = ([9; 5], [UVec2::ZERO; 5]);
        v[at(&mut i) as usize] = UVec2::splat(next(&mut i));
        (a[at(&mut i) as usize], v[at(&mut i) as usize].x) = (next(&mut i), next(&mut i));
        a[0] += { a[0] = 20; 1 };
        (a, v)
    }

    pub fn fields_go_as_they_are_written_and_then_the_base(mut i: u32) -> [u32; 6] {
        let mut a = Pair { second: next(&mut i), first: next(&mut i) };
        let b = Pair { first: { a.second += 10; next(&mut i) }, ..a };
        let c = Pair { second: next(&mut i), ..Pair { first: next(&mut i), second: 0 } };
        [a.first, a.second, b.first, b.second, c.first, c.second]
    }

    pub fn a_receiver_goes_before_the_arguments(mut i: u32) -> [u32; 5] {
        let mut p = [Pair { first: 0, second: 0 }; 5];
        p[at(&mut i) as usize].raise(next(&mut i));
        let copied = p[1].with({ p[1].first += 7; 1 });
        [p[1].first, p[2].first, copied, i.min(next(&mut i) + 9), u32::min(i, next(&mut i) + 9)]
    }

    pub fn operands_and_parts_go_from_left_to_right(mut i: u32) -> (u32, UVec3, [u32; 3], u32, u32) {
        let (mut a, mut sum) = ([1, 2], 0);
        for k in i..next(&mut i) + 2 { sum = sum * 10 + k; }
        (i * 10 + next(&mut i), uvec3(i, next(&mut i), i), [i, next(&mut i), i], a[{ a[0] = 8; 0 }], sum)
    }
}

/// Plain Rust has neither, so each goes as its type does there.
#[test]
fn swizzles_and_buffers_go_by_the_type_of_the_place() {
    use tsl_runtime::prelude::*;
    shader! {
        fn next(i: &mut u32) -> u32 {
            *i += 1;
            *i
        }
    }
    let shader = shader!(|mut i: u32| {
        let mut a = [UVec3::ZERO; 5];
        a[next(&mut i)].zx += next(&mut i);
        a[next(&mut i)].yz = UVec2::splat(next(&mut i));
        (a[1], a[4])
    });
    gives(&shader, &[(0, (uvec3(2, 0, 2), uvec3(0, 3, 3)))]);

    let cells = Buffer::new(&[UVec2::ZERO; 5]);
    let writes = shader!(|mut i: u32| {
        cells[next(&mut i)] += next(&mut i);
        cells[next(&mut i)].x += next(&mut i);
        (cells[1], cells[4])
    });
    assert_eq!(writes.eval(0).unwrap(), (uvec2(2, 2), uvec2(3, 0)));
}
