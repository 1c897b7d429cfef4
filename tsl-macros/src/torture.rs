//! No input makes the macro panic, hang or overflow a stack.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::expansion as expand;

/// Between them they use all that the macro knows.
const SAMPLES: &[&str] = &[
    r#"|uv: Vec2, mut n: u32| -> Vec4 { let mut c = photo.sample(uv.flipST()); c.rgb *= mix(vec3(1.0), self.tint.zyx(), -2);
        'rows: for (i, x) in a.iter().enumerate() { while n < 3 && !p { n += 1; continue 'rows; } } c.set_a(1.0) }"#,
    r#"move |x: i32| match (x, [1, 2]) { (0 | 1, [a, ..]) if a > 0 => 1, (k @ 2..=5, _) => k, Hit { t, .. } => return 2,
        _ => 'found: { if let (0, y) = p { break 'found y } else if x == 1 { loop { break 3 } } else { LIMIT } } }"#,
    r#"|| { let n = host!(v.len()); for i in host!(0..n) { if host!(i > 1) && !host!(p) { break; } buffer[i as usize].x += 1; }
        let f = |t: f32| t * 0.5; let r = &mut s.a; (*r, _) = (f(1e3), dbg!(x)); assert_eq!(a, b, "{a} {}", 1);
        match host!(mode) { Some(k) if host!(k > 1) => g(&mut a[0], |t: f32| t, &b), None => discard() }
        for i in (0..=9).rev().step_by(2) { #[cfg(false)] let p = Hit { t: [0; 3][i], ..Hit(1, PhantomData) }; } }"#,
    r#"#[derive(Debug)] #[repr(transparent)] pub struct Hit<T: Value = f32, const N: usize> { #[interpolate(flat)] pub t: [T; N] }
        struct Pair(f32, PhantomData<S>); const K: u32 = 3; use a::{b, c::*};
        impl<T> Hit<T> where T: Float { pub fn light<F: Fn(f32) -> f32>(&mut self, f: F, #[host] n: u32) -> Self { *self } }"#,
    r#"impl Mul<f32> for Pair { type Output = Self; fn mul(self, k: f32) -> Self::Output { Self(self.0 * k) } }
        trait Noise: Value { fn noise(p: Self) -> f32; fn twice(p: &Self) -> f32 { fn inner() {} V::splat(f32::from_bits(1)) } }
        #[wgsl("fn f() {}")] fn f(b: Buffer<u32>, g: impl Fn(&mut u32)); #[inline(always)] #[cfg(test)] fn g((a, b): (f32, f32)) {}"#,
    r#"pub mod sky { #![allow(unused)] use a::{b, c}; const K: Hit = Hit { t: 1.0 }; #[host] fn load() {} m!(x);
        #[cfg(all(test, unix))] mod tests { #[test] fn t() {} } #[shader_item] impl Ring<{ N }> { #[host] fn h(&self) {} } mod far; }"#,
];

const TOKENS: &str = r##"_ self Self r#fn r#self_ 色 'a 'static 0 0.0 1. 1e999 0x1f 0b1f32 1f32 1u8 1e3x 1_e3 99999999999999999999999
    4294967296 "{}" "{r#x} {self} {0} {" 'c' b'c' c"c" true ! ? # $ @ ~ . .. ..= :: -> => & && | || < > = ; , : * -
    async await const dyn else enum extern fn for if impl in let loop macro match mod move mut pub ref return static struct
    try union unsafe where yield become box builtin raw xyzwx flip set_ flipXX"##;

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

/// On a stack far smaller than rustc's.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn all_tokens(source: TokenStream) -> Vec<TokenTree> {
    let inside = |token: &TokenTree| {
        if let TokenTree::Group(group) = token { all_tokens(group.stream()) } else { Vec::new() }
    };
    source.into_iter().flat_map(|token| inside(&token).into_iter().chain([token])).collect()
}

/// Changes the token that `skipped` others stand before.
fn mutate(
    source: TokenStream,
    skipped: &mut isize,
    pool: &[TokenTree],
    random: &mut fastrand::Rng,
) -> TokenStream {
    let mut changed = Vec::new();
    for token in source {
        *skipped -= 1;
        let other = pool[random.usize(..pool.len())].clone();
        match (token, *skipped == -1, random.u8(..8)) {
            (TokenTree::Group(group), false, _) => {
                changed.push(
                    Group::new(group.delimiter(), mutate(group.stream(), skipped, pool, random)).into(),
                );
            }
            (token, false, _) => changed.push(token),
            (_, _, 0) => {}
            (_, _, 1) => break,
            (TokenTree::Group(group), _, 2) => changed.extend(group.stream()),
            (token, _, 2 | 3) => changed.push(Group::new(Delimiter::None, token.into()).into()),
            (token, _, 4) => changed.extend([other, token]),
            _ => changed.push(other),
        }
    }
    changed.into_iter().collect()
}

/// `TSL_FUZZ_MUTANTS` sets their number.
#[test]
fn mutated_and_truncated_input_expands_or_is_refused() {
    let samples = Vec::from_iter(SAMPLES.iter().map(|sample| lex(sample)));
    let pool = all_tokens(samples.iter().cloned().chain([lex(TOKENS), lex(TOKENS)]).collect());
    let (count, mut refused) =
        (std::env::var("TSL_FUZZ_MUTANTS").map_or(600, |count| count.parse().unwrap()), 0);
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut source = samples[random.usize(..samples.len())].clone();
        for _ in 0..random.choice([1, 1, 1, 2, 4]).unwrap() {
            let mut skipped = random.isize(0..=all_tokens(source.clone()).len().cast_signed());
            source = mutate(source, &mut skipped, &pool, &mut random);
        }
        let expanded =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(quote!(tsl; #source))));
        let expanded = expanded.unwrap_or_else(|_| panic!("seed {seed}: {source}"));
        refused += u64::from(expanded.to_string().contains("compile_error"));
    }
    assert!((count / 2..count * 9 / 10).contains(&refused), "{refused} of {count} were refused");
}

/// Each has what comes first, what repeats before the middle, the middle, and what repeats after it.
const CHAINS: &[[&str; 4]] = &[
    ["|| ", "(", "x", ")"],
    ["|| ", "[", "x", "]"],
    ["|| ", "{", "x", "}"],
    ["|| ", "f(", "x", ")"],
    ["|| ", "match x { _ => ", "x", "}"],
    ["|| ", "dbg!(", "x", ")"],
    ["|| ", "- ", "x", ""],
    ["|| ", "* ", "x", ""],
    ["|| ", "& ", "x", ""],
    ["|| ", "return ", "x", ""],
    ["|| ", "break ", "x", ""],
    ["|| ", ".. ", "x", ""],
    ["|| ", "|| ", "x", ""],
    ["|| ", "|a: A, b: B| ", "x", ""],
    ["|| ", "x = ", "x", ""],
    ["|| ", "x += ", "x", ""],
    ["|| ", "if ", "x", " {} else {}"],
    ["|| ", "match ", "x", " {}"],
    ["|| ", "for S {} in ", "x", " {}"],
    ["|| ", "if let 0 = x {} else ", "{}", ""],
    ["|| ", "if host!(p) {} else ", "{}", ""],
    ["|| ", "", "x", ".abs()"],
    ["|| ", "", "x", ".x"],
    ["|| ", "", "x", "[0]"],
    ["|| ", "", "x", " as f32"],
    ["|| ", "", "x", "?"],
    ["|| if let ", "a @ ", "_ = x {}", ""],
    ["|| if let ", "& ", "_ = x {}", ""],
    ["|| x as ", "& ", "T", ""],
    ["|| x as ", "A<B, ", "T", ">"],
    ["|| x as ", "fn() -> ", "T", ""],
    ["|| x as ", "<", "T", " as U>::V"],
    ["|| x as ", "impl Fn() -> ", "T", ""],
    ["use ", "a::", "b;", ""],
    ["", "fn f() {", "", "}"],
    ["", "mod m {", "", "}"],
];

fn chain([first, before, middle, after]: [&str; 4], length: usize) -> String {
    let source = lex(&[first, &before.repeat(length), middle, &after.repeat(length)].concat());
    let expanded = expand(quote!(tsl; #source));
    // Both nest too deep for this stack to print.
    stacker::grow(1 << 28, || (expanded.to_string(), drop((source, expanded)))).0
}

#[test]
fn deep_input_is_refused() {
    on_a_small_stack(|| {
        for parts in CHAINS {
            // The longest that reach the parser, and some that do not.
            let tokens = all_tokens(lex(&[parts[1], parts[3]].concat())).len();
            for length in [130, 9_900 / tokens, 20_000] {
                assert!(
                    chain(*parts, length).contains("name parts of it with `let`"),
                    "{length} of {parts:?}"
                );
            }
        }
    });
}

#[test]
fn long_input_that_is_not_deep_expands() {
    on_a_small_stack(|| {
        for parts in [
            ["|| ", "x * 2.0 + ", "x", ""],
            ["|| ", "x < 1.0 && ", "p", ""],
            ["|| ", "if a < b.x && c < d.y || e == 1 { 0 } else ", "{ 1 }", ""],
            ["", "#[inline] pub fn f<T: Float>(a: T) -> T where T: Value {}", "", ""],
        ] {
            assert!(!chain(parts, 1_000).contains("compile_error"), "{parts:?}");
        }
    });
}

#[test]
fn names_that_would_mean_something_else_are_refused() {
    let expanded = |source: TokenStream| expand(quote!(tsl; #source)).to_string();
    assert!(expanded(quote!(|__tsl1: f32| if p { __tsl1 } else { 0.0 })).contains("for itself"));
    assert!(
        expanded(quote!(
            fn vec2(x: f32) -> Vec2 {}
        ))
        .contains("always builds a `Vec2`")
    );
}
