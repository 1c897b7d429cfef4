use tsl_runtime::prelude::*;

shader! {
    fn ends(xs: &[f32]) -> f32 {
        match xs { [] => 0.0, [only] => *only, [first, .., last] => first + last }
    }

    fn paired(xs: &mut [f32; 2]) -> f32 { xs.into_iter().zip(0..2).map(|(x, _)| x).sum() }
}

fn main() {
    shader!(|mut a: [f32; 4]| a.sort());
    shader!(|a: [u32; 4]| a.sort());
    shader!(|a: [f32; 4]| a.chunks(2).enumerate().count());
    shader!(|mut a: [f32; 4]| { let _ = a.chunks_mut(2); });
    shader!(|a: [f32; 4]| { let _: () = a.split_at(2); });
    shader!(|a: [u32; 4]| a.binary_search(&2).is_ok());
    shader!(|a: [u32; 4]| a.is_sorted());
    shader!(|mut a: [u32; 4]| a.push(1));
    shader!(|mut a: [u32; 4]| *a.last_mut().unwrap() = 1);
    shader!(|mut a: [u32; 4]| a.iter_mut().find(|x| **x > 1).is_some());
    shader!(|a: [u32; 4]| a.iter().scan(0, |_, x| Some(x)).last().unwrap().pow(2));
    shader!(|a: [u32; 4]| std::iter::zip(a, a).count());
    shader!(|a: [u32; 2]| { let (x, y) = (a[0], a[1]); [x, y] = [y, x]; x });
    shader!(|n: i32| u32::try_from(n).is_ok());
    shader!(|a: [f32; 4]| Quat::from_slice(&a));
    shader!(|x: f32| std::cmp::max(x, 1.0));
}
