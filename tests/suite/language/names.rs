//! A name means what it does in Rust, however it is spelled and whichever macro wrote it.

use super::*;

#[test]
fn a_buffer_is_one_under_any_name() {
    use tsl_runtime::Buffer as Storage;
    type Cells = Buffer<u32>;
    shader! {
        struct Tally { count: u32 }

        impl Tally {
            fn tick(&mut self) { self.count += 100; }
        }

        fn double(cell: &mut u32) { *cell *= 2; }

        fn fill(cells: &Cells, more: Storage<u32>, tallies: &Storage<Tally>) {
            cells[0] = 3;
            double(&mut cells[0]);
            let same = more;
            same[0] += 10;
            tallies[0].tick();
        }
    }
    let (cells, more, tallies) = (Buffer::new(&[0]), Buffer::new(&[1]), Buffer::new(&[Tally { count: 5 }]));
    let shader = shader!(|_: u32| {
        fill(cells, more, tallies);
        [cells[0], more[0], tallies[0].count]
    });
    assert_eq!(shader.eval(0).unwrap(), [6, 11, 105]);
}

#[test]
fn structs_and_traits_can_have_the_names_of_others() {
    shader! {
        struct Buffer { size: u32 }
        struct Shader<T> { cost: T }
        trait Neg: Value { fn neg(value: Self) -> u32; }
        impl Neg for Buffer { fn neg(value: Self) -> u32 { 100 - value.size } }
        fn total(buffer: Buffer, shader: &Shader<u32>) -> u32 { Buffer::neg(buffer) + shader.cost }
    }
    gives(&shader!(|n: u32| total(Buffer { size: n }, Shader { cost: 1000 })), &[(1, 1099)]);
}

#[test]
fn an_alias_has_the_constructors_of_its_type() {
    type Color = Vec3;
    type Turn = Mat2;
    use tsl_runtime::UVec2 as Texel;
    as_in_rust!([1.5], |x: f32| {
        (Color::new(x, 2.0, 3.0), Color::splat(x), Texel::new(1, 2), Turn::from_cols(Vec2::Y, Vec2::X * x))
    });
    type Tall = tsl_runtime::Mat2x3;
    gives(&shader!(|v: Vec3| Tall::from_cols(v, -v)), &[(Vec3::X, Tall::from_cols(Vec3::X, -Vec3::X))]);
}

#[test]
fn a_rust_function_is_not_taken_for_the_constructor_that_it_looks_like() {
    #[allow(non_camel_case_types)]
    struct polar;
    impl polar {
        #[allow(clippy::new_ret_no_self)]
        fn new(radius: f32, angle: f32) -> Vec2 {
            Vec2::from_angle(angle) * radius
        }
    }
    fails(&shader!(|x: f32| polar::new(x, 1.0)), ErrorKind::Shader, "is a Rust function", "polar::new(x");
}

#[test]
#[allow(non_snake_case, non_camel_case_types, clippy::upper_case_acronyms)]
fn capitals_do_not_decide_between_a_struct_and_a_function() {
    shader! {
        struct RGB(f32, f32, f32);
        struct Two_Of<T>(T, T);
        #[repr(transparent)]
        struct UV(Vec2);
        fn F_Schlick<V: Float>(f0: V, c: f32) -> V { f0 + c }
        fn GGX(a: f32) -> f32 { a * a }
    }
    let shader = shader!(|x: f32| {
        [RGB(1.0, x, 3.0).1, Two_Of(x, 5.0).1, UV(vec2(x, 7.0)).0.y, F_Schlick(x, 1.0), GGX(x)]
    });
    gives(&shader, &[(4.0, [4.0, 5.0, 7.0, 5.0, 16.0])]);
}

#[test]
fn host_can_be_named_by_its_path() {
    gives(&shader!(|x: u32| x + tsl_runtime::host!("four".len() as u32)), &[(1, 5)]);
}

/// The names that a procedural macro writes reach a local in the same way.
#[test]
#[allow(unused_mut)]
fn a_local_that_comes_back_from_rust_is_itself() {
    let shader = shader!(|x: u32| {
        let mut sum = x;
        host!(&sum) += host!(x) * 10;
        sum
    });
    gives(&shader, &[(2, 22)]);
}

#[test]
fn the_labels_of_a_macro_are_not_its_callers() {
    macro_rules! in_a_loop {
        ($n:ident, $count:ident, $label:lifetime, $($inner:tt)*) => {
            as_in_rust!(0..4, |$n: i32| {
                let mut $count = 0;
                $label: for _ in 0..3 {
                    'rows: for _ in 0..3 {
                        $count += 1;
                        $($inner)*
                        if $count == 5 { continue 'rows; }
                        $count += 10;
                    }
                }
                $count
            })
        };
    }
    in_a_loop!(n, count, 'rows, if count > n * 11 { break 'rows; });
    in_a_loop!(n, count, 'rows, if count > n * 11 { continue 'rows; });
}

#[test]
fn the_locals_of_a_macro_are_not_its_callers() {
    macro_rules! scaled {
        ($by:expr) => {
            shader!(|gain: f32| {
                let mut sum = gain;
                sum += 1.0;
                sum * $by
            })
        };
    }
    let (gain, sum) = (10.0_f32, Uniform::new(100.0));
    gives(&scaled!(gain + sum), &[(1.0, 220.0)]);

    macro_rules! beside {
        ($theirs:ident) => {
            as_in_rust!([3], |n: u32| {
                let mut $theirs = n;
                let total = 100;
                $theirs += total;
                ($theirs, total)
            })
        };
    }
    beside!(total);
}
