//! The constructs that programs are made of.
//!
//! A row has a name, the [type](super::types) that it gives, and its text. After a `;;` come the items that it
//! needs, and after another its statics. Only plain Rust sees what is `«like this»`. The holes are:
//!
//! | Hole | Becomes |
//! |---|---|
//! | `$(A)` | An expression |
//! | `$read(A)`, `$calm(A)` | One that changes no variable; one that names none, and so can stay borrowed |
//! | `$const(A)`, `$upto(3)` | A constant; a `usize` up to 3 |
//! | `$set(A)`, `$mut(A)` | A place; one that the rest of the row leaves alone |
//! | `$let(A)`, `$is(A)`, `$ref(A)` | A pattern; one that can fail; one that also has `ref mut` |
//! | `$has(x: A)`, `$lends(x: A)` | Nothing, but `x` is bound too, as a value or as a variable |
//! | `$in`, `$out` | Nothing, but what has been bound comes into scope, and leaves it |
//! | `$body(A)`, `$turn`, `$function(A)` | A block; that of the loop `'l$#`; that of a function, with what has been bound |
//! | `$fn(A, B, C)` | A closure from `A` and `B` to `C` |
//! | `$lazy(A, B)`, `$pure(A, B)` | One that writes only a trace of its own; one that writes nothing |
//! | `$each(A, B)` | As `$lazy`, with no early return, which `flat_map` refuses |
//! | `$trace`, `$tracer` | The trace as an argument, and as a parameter |
//! | `$jump`, `$try(A)` | `break`, `continue` or `return`; an expression with `?` |
//! | `$one(a b)`, `$A`, `$#` | One of the words; the type; a number that no other row has |

pub type Row = (&'static str, &'static str, &'static str);

/// Rows have these in common, so they are tallied apart.
pub const PATTERNS: [&str; 10] = [
    "pattern: variant",
    "pattern: literal",
    "pattern: range",
    "pattern: constant",
    "pattern: |",
    "pattern: @",
    "pattern: ..",
    "pattern: &",
    "pattern: through &",
    "pattern: through &mut",
];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    ("integer operators", "Z", "$(Z) $one(+ - * ^ & |) $(Z)"),
    ("integer methods", "Z", "$(Z).$one(min max midpoint wrapping_mul saturating_add saturating_sub saturating_mul)($(Z))"),
    ("integer division", "Z", "$(Z).$one(div_euclid rem_euclid wrapping_div wrapping_rem)($(Z) & 6 | 1)"),
    ("integer powers and shifts", "Z", "$(Z).$one(pow rotate_left unbounded_shl unbounded_shr)($(u32) % 40)"),
    ("counting methods", "u32", "$(Z).$one(count_ones() leading_zeros() trailing_ones() abs_diff(3))"),
    ("u32 methods", "u32", "($(u32) | 1).$one(isqrt() ilog2() ilog10() div_ceil(3) swap_bytes())"),
    ("checked_", "Option<Z>", "$(Z).checked_$one(add sub mul div rem)($(Z))"),
    ("overflowing_", "Pair<Z, bool>", "$(Z).overflowing_$one(add sub mul)($(Z))"),
    ("casts", "N", "($(Z) & 7) as $N"),
    ("float to integer", "Z", "$(f32).clamp(-9«.0», 9«.0») as $Z"),
    ("float operators", "f32", "$(f32) $one(+ - *) $(f32)"),
    ("float methods", "f32", "$(f32).$one(abs() powi(2) floor() midpoint(1.5) copysign(-1.0) mul_add(2.0,0.5) lerp(3.0,0.5))"),
    ("min and max", "f32", "$(f32).$one(min max)($(f32))"),
    ("whole numbers", "Vec3", "vec3(0«.0», $(f32) * 2«.0», 1«.0» - $(f32))"),
    ("vector operators", "V", "$(V) $one(+ - *) $(V) * $(f32)"),
    ("vector to float", "f32", "$(V).$one(max_element min_element element_sum element_product length_squared)()"),
    ("dot", "f32", "$(V).$one(dot distance_squared)($(V))"),
    ("vector methods", "V", "$(V).$one(min max midpoint project_onto_normalized reject_from_normalized)($(V))"),
    ("map of a vector", "V", "$(V).map($pure(f32, f32))"),
    ("Vec2 methods", "Vec2", "$(Vec3).truncate().perp().rotate($(Vec2)).with_y($(f32))"),
    ("Vec3 methods", "Vec3", "$(Vec2).extend($(f32)).cross(Vec3::from_array($(Array<f32>)))"),
    ("Quat operators", "Quat", "$(Quat) $one(* * + -) $(Quat).conjugate()"),
    ("Quat times Vec3", "Vec3", "Quat::from_xyzw(0.5, -0.5, $one(0.5 -0.5), 0.5).inverse() * $(Vec3) + $(Quat).xyz()"),
    ("comparisons", "bool", "$read(N) $one(< <= > >= == !=) $read(N)"),
    ("&& and ||", "bool", "$(bool) $one(&& ||) !$(bool)"),
    ("if", "R", "if $(bool) $body(R) else $body(R)"),
    ("assignment", "Unit", "$set(A) = $(A)"),
    ("assigning operators", "Unit", "$set(N) $one(+= -= *=) $(N)"),
    ("assignment to a tuple", "Unit", "($mut(A), $mut(B)) = $(Pair<A, B>)"),
    ("jump", "Unit", "if $(u32) % 4 == 1 { $jump; }"),

    ("match", "R", "match $(A) { $is(A)$in => $body(R),$out $is(A)$in => $body(R),$out $let(A)$in => $body(R) }"),
    ("match on all variants", "R", "match $(Either<A, B>) { Either::Both($let(A), $let(B))$in => $body(R),$out \
        Either::Neither | Either::Second { .. } => $body(R), Either::First($let(A))$in => $body(R) }"),
    ("match with guards", "R", "match $(A) { $is(A)$in if $read(bool) => $body(R),$out $is(A)$in => $body(R),$out _ => $body(R) }"),
    ("if let guard", "R", "match $(A) { $is(A)$in if let $is(B) = $read(B)$in => $body(R),$out _ => $body(R) }"),
    ("match on &", "R", "match &$calm(A) { $is(Ref<A>)$in => $body(R),$out _ => $body(R) }"),
    ("match on &mut", "R", "match &mut $mut(A) { $is(Mut<A>)$in => $body(R),$out $let(Mut<A>)$in => $body(R) }"),
    ("match on two &mut", "R", "match (&mut $mut(A), &mut $mut(B)) { ($is(Mut<A>), $is(Mut<B>))$in => $body(R),$out _ => $body(R) }"),
    ("ref mut", "R", "match $mut(A) { $ref(A)$in => $body(R),$out _ => $body(R) }"),
    ("matches!", "bool", "matches!($(A), $is(A)$in if $read(bool))"),
    ("if let", "R", "if let $is(A) = $(A)$in $body(R)$out else $body(R)"),
    ("let chain", "R", "if let $is(A) = $(A)$in && $(bool) && let $is(B) = $(B)$in $body(R)$out else $body(R)"),
    ("let else", "R", "{ let $is(A) = $(A) else { $jump; };$in $body(R) }"),
    ("let with no value", "R", "{ let late$#; if $(bool) { late$# = $(A); } else { $(Unit); late$# = $(A); } $has(late$#: A)$in $body(R) }"),
    ("while let", "Unit", "{ let mut fuel$# = 0_u32; 'l$#: while let Some($let(A)) = (fuel$# < 3).then_some($(A))$in { fuel$# += 1; $turn } }"),
    ("while let chain", "Unit", "{ let mut fuel$# = 0_u32; 'l$#: while fuel$# < 3 && let $is(A) = $(A)$in { fuel$# += 1; $turn } }"),
    ("?", "A", "$try(A)"),
    ("enum as integer", "Z", "$(Side) as $Z"),
    ("order of enums", "bool", "$read(Side) $one(< >= == !=) $read(Side)"),
    ("struct update", "Hit", "Hit { t: $(f32), ..$(Hit) }"),

    ("is_some", "bool", "$(Option<A>).$one(is_some is_none)()"),
    ("is_some_and", "bool", "$(Option<A>).$one(is_some_and is_none_or)($fn(A, bool))"),
    ("Option::unwrap", "A", "$(Option<A>).or(Some($(A))).$one(unwrap() expect(\"there\"))"),
    ("Option::unwrap_or", "A", "$(Option<A>).unwrap_or($(A))"),
    ("Option::unwrap_or_else", "A", "$(Option<A>).unwrap_or_else($fn(A))"),
    ("unwrap_or_default", "D", "$(Option<D>).unwrap_or_default()"),
    ("Option::map", "Option<B>", "$(Option<A>).map($fn(A, B))"),
    ("Option::map_or", "B", "$(Option<A>).map_or($(B), $fn(A, B))"),
    ("Option::map_or_else", "B", "$(Option<A>).map_or_else($lazy(B), $fn(A, B))"),
    ("Option::and, or, xor", "Option<A>", "$(Option<A>).$one(and or xor)($(Option<A>))"),
    ("Option::and_then", "Option<B>", "$(Option<A>).and_then($fn(A, Option<B>))"),
    ("Option::or_else", "Option<A>", "$(Option<A>).or_else($fn(Option<A>))"),
    ("Option::filter", "Option<A>", "$(Option<A>).filter($fn(Ref<A>, bool))"),
    ("Option::zip", "Option<Pair<A, B>>", "$(Option<A>).zip($(Option<B>))"),
    ("Option::flatten", "Option<A>", "$(Option<Option<A>>).flatten()"),
    ("Option::take", "Option<A>", "$mut(Option<A>).take()"),
    ("Option::replace", "Option<A>", "$mut(Option<A>).replace($(A))"),
    ("Option::insert", "A", "*$mut(Option<A>).$one(insert get_or_insert)($(A))"),
    ("get_or_insert_with", "A", "*$mut(Option<A>).get_or_insert_with($fn(A))"),
    ("Option::as_mut", "Unit", "if let Some($let(Mut<A>)) = $mut(Option<A>).as_mut()$in $body(Unit)"),
    ("ok_or", "Result<A, B>", "$(Option<A>).ok_or($(B))"),
    ("ok_or_else", "Result<A, B>", "$(Option<A>).ok_or_else($fn(B))"),
    ("then", "Option<A>", "$(bool).then($fn(A))"),
    ("then_some", "Option<A>", "$(bool).then_some($(A))"),
    ("variant as function", "Option<Shape>", "$(Option<Side>).map(Shape::Edge)"),
    ("is_ok_and", "bool", "$(Result<A, A>).$one(is_ok_and is_err_and)($fn(A, bool))"),
    ("Result::ok", "Option<A>", "$(Result<A, B>).ok()"),
    ("Result::err", "Option<B>", "$(Result<A, B>).err()"),
    ("Result::unwrap_or", "A", "$(Result<A, B>).unwrap_or($(A))"),
    ("Result::unwrap_or_else", "A", "$(Result<A, B>).unwrap_or_else($fn(B, A))"),
    ("Result::map", "Result<C, B>", "$(Result<A, B>).map($fn(A, C))"),
    ("Result::map_err", "Result<A, C>", "$(Result<A, B>).map_err($fn(B, C))"),
    ("Result::map_or_else", "C", "$(Result<A, B>).map_or_else($lazy(B, C), $fn(A, C))"),
    ("Result::and, or", "Result<A, B>", "$(Result<A, B>).$one(and or)($(Result<A, B>))"),
    ("Result::and_then", "Result<C, B>", "$(Result<A, B>).and_then($fn(A, Result<C, B>))"),
    ("Result::or_else", "Result<A, C>", "$(Result<A, B>).or_else($fn(B, Result<A, C>))"),

    ("a..b", "Iter<I, Z>", "($(Z) % 3..$(Z) % 3 + 3)"),
    ("a..=b", "Iter<J, Z>", "($(Z) % 3..=$(Z) % 4)"),
    ("a..", "Iter<K, Z>", "($(Z) % 3..).take($upto(4))"),
    ("iter", "Iter<I, A>", "$(Slice<A>).iter().$one(copied cloned)()"),
    // Without the `inspect` here and below, std may skip a closure whose item is dropped, and promises nothing there.
    ("iter and map", "Iter<I, B>", "$(Slice<A>).iter().map($lazy(Ref<A>, B))«.inspect(|_| {})»"),
    ("map", "Iter<I, B>", "$(Iter<I, A>).map($lazy(A, B))«.inspect(|_| {})»"),
    ("inspect", "Iter<I, A>", "$(Iter<I, A>).inspect($lazy(Ref<A>, Unit))"),
    ("filter", "Iter<J, A>", "$(Iter<J, A>).filter($lazy(Ref<A>, bool))"),
    ("filter_map", "Iter<J, B>", "$(Iter<J, A>).filter_map($lazy(A, Option<B>))"),
    ("enumerate", "Iter<I, B>", "$(Iter<Counted<I>, A>).enumerate().map($pure(Pair<usize, A>, B))"),
    ("zip", "Iter<I, C>", "$(Iter<Counted<I>, A>).zip($(Iter<Single<Counted<I>>, B>)).map($pure(Pair<A, B>, C))"),
    ("chain", "Iter<J, A>", "$(Iter<Single<J>, A>).chain($(Iter<Single<J>, A>))"),
    ("rev", "Iter<I, A>", "$(Iter<Exact, A>).rev()"),
    ("rev with no length", "Iter<J, A>", "$(Iter<Back, A>).rev()"),
    ("step_by", "Iter<I, A>", "$(Iter<Counted<I>, A>).step_by($upto(2) + 1)"),
    ("skip", "Iter<I, A>", "$(Iter<Counted<I>, A>).skip($upto(2))"),
    ("take", "Iter<I, A>", "$(Iter<Counted<I>, A>).take($upto(4))"),
    ("skip_while, take_while", "Iter<K, A>", "$(Iter<K, A>).$one(skip_while take_while)($lazy(Ref<A>, bool))"),
    ("map_while", "Iter<K, B>", "$(Iter<K, A>).map_while($lazy(A, Option<B>))"),
    ("flat_map", "Iter<Any, B>", "$(Iter<Any, A>).flat_map($each(A, Array<B>))«.inspect(|_| {})»"),
    ("flat_map of a chain", "Iter<Any, B>", "$(Iter<Any, A>).flat_map(|outer$#| $has(outer$#: A)$in (0..$one(1 2 3)_u32).map(move $pure(u32, B)))"),
    ("flatten", "Iter<Any, A>", "$(Iter<Back, Array<A>>).flatten().rev()"),
    ("for", "Unit", "'l$#: for $let(A) in $calm(Iter<Any, A>)$in $turn"),
    ("for over a slice", "Unit", "'l$#: for $let(Ref<A>) in &$calm(Slice<A>)$in $turn"),
    ("for over &mut", "Unit", "'l$#: for $let(Mut<A>) in &mut $mut(Slice<A>)$in $turn"),
    ("iter_mut", "Unit", "'l$#: for ($let(usize), $let(Mut<A>)) in $mut(Slice<A>).iter_mut().enumerate().$one(rev() skip(1) step_by(2))$in $turn"),
    ("iter_mut and zip", "Unit", "$mut(Slice<A>).iter_mut().zip($calm(Iter<Flat, B>)).for_each($fn(Pair<Mut<A>, B>, Unit))"),
    ("for_each", "Unit", "$calm(Iter<Any, A>).for_each($fn(A, Unit))"),
    ("fold", "B", "$calm(Iter<Any, A>).fold($(B), $fn(B, A, B))"),
    ("reduce", "Option<A>", "$calm(Iter<Any, A>).reduce($fn(A, A, A))"),
    ("sum, product", "N", "$calm(Iter<Any, N>).$one(sum sum product)::<$N>()"),
    ("sum of vectors", "V", "$calm(Iter<Any, V>).sum::<$V>()"),
    ("count", "u32", "$calm(Iter<Any, A>).count() as u32"),
    ("len", "u32", "$calm(Iter<Exact, A>).len() as u32"),
    ("any, all", "bool", "$calm(Iter<Any, A>).$one(any all)($fn(A, bool))"),
    ("find", "Option<A>", "$calm(Iter<Any, A>).find($fn(Ref<A>, bool))"),
    ("find_map", "Option<B>", "$calm(Iter<Any, A>).find_map($fn(A, Option<B>))"),
    ("position", "Option<u32>", "$calm(Iter<Any, A>).position($fn(A, bool)).map(|i| i as u32)"),
    ("next, last", "Option<A>", "$calm(Iter<Any, A>).$one(next last)()"),
    ("nth", "Option<A>", "$calm(Iter<Any, A>).nth($upto(3))"),
    ("min, max", "Option<Z>", "$calm(Iter<Any, Z>).$one(min max)()"),
    ("min_by_key", "Option<A>", "$calm(Iter<Any, A>).$one(min max)_by_key($fn(Ref<A>, Z))"),
    ("min_by", "Option<Hit>", "$calm(Iter<Any, Hit>).$one(min max)_by(|a, b| a.t.partial_cmp(&b.t).unwrap())"),
    ("total_cmp", "Option<f32>", "$calm(Iter<Any, f32>).$one(min max)_by(|a, b| (a + 0.0).total_cmp(&(b + 0.0)))"),
    ("contains of a range", "bool", "($(N)$one(.. ..=)$(N)).contains(&$(N))"),

    ("a[i..]", "Slice<A>", "$(Array<A>)[$upto(3)..]"),
    ("a[i..j]", "Slice<A>", "$(Array<A>)[$upto(1)$one(.. ..=)$upto(1) + 1]"),
    ("buffer", "Slice<A>", "BUFFER$#[..$upto(2) + 1] ;; ;; \
        static BUFFER$#: LazyLock<Buffer<$A>> = LazyLock::new(|| buffer(&[$const(A), $const(A), $const(A)]));"),
    ("element of a buffer", "A", "BUFFER$#[$upto(2)] ;; ;; \
        static BUFFER$#: LazyLock<Buffer<$A>> = LazyLock::new(|| buffer(&[$const(A), $const(A), $const(A)]));"),
    ("uniform", "A", "«*»UNIFORM$# ;; ;; static UNIFORM$#: LazyLock<Uniform<$A>> = LazyLock::new(|| uniform($const(A)));"),
    ("struct of resources", "B", "GROUP$#.visit($upto(2), $trace) ;; \
        pub struct Group$# { items: Buffer<$A>, skipped: usize } impl Group$# { fn visit(&self, i: usize, $tracer) -> $B \
        $has(self.items[i]: A)$has(self.items[self.skipped..]: Slice<A>)$function(B) } ;; static GROUP$#: LazyLock<Group$#> = \
        LazyLock::new(|| Group$# { items: buffer(&[$const(A), $const(A), $const(A)]), skipped: $one(0 1 3) });"),
    ("index", "A", "$read(Array<A>)[$upto(2)]"),
    ("get", "Option<A>", "$calm(Slice<A>).get($upto(3)).copied()"),
    ("first, last", "Option<A>", "$calm(Slice<A>).$one(first last)().copied()"),
    ("length of a slice", "u32", "$calm(Slice<A>).$one(len is_empty)() as u32"),
    ("contains", "bool", "$calm(Slice<N>).contains(&$(N))"),
    ("swap", "Unit", "$mut(Array<A>).swap($upto(2), $upto(2))"),
    ("fill", "Unit", "$mut(Slice<A>).fill($(A))"),
    ("reverse", "Unit", "$mut(Slice<A>).reverse()"),
    ("copy_from_slice", "Unit", "$mut(Array<A>)[1..].copy_from_slice(&$(Array<A>)[..2])"),
    ("map of an array", "Array<B>", "$(Array<A>).map($fn(A, B))"),
    ("array::from_fn", "Array<A>", "{ let made: [$A; 3] = std::array::from_fn($fn(usize, A)); made }"),
    ("mem::swap", "Unit", "std::mem::swap(&mut $mut(A), &mut $mut(A))"),
    ("mem::replace", "A", "std::mem::replace(&mut $mut(A), $(A))"),
    ("mem::take", "D", "std::mem::take(&mut $mut(D))"),
    ("slice in a let", "R", "{ let part$# = &mut $mut(Slice<A>);$lends((*part$#): Slice<A>)$in $body(R) }"),
    ("slice as parameter", "B", "read$#(&$calm(Slice<A>), $trace) ;; fn read$#(all: &[$A], $tracer) -> $B \
        $has((*all): Slice<A>)$has(all[all.len() / 2..]: Slice<A>)$function(B)"),
    ("&mut slice as parameter", "R", "change$#(&mut $mut(Slice<A>), $(A), $trace) ;; fn change$#(all: &mut [$A], new: $A, $tracer) -> $R { \
        for i in 1..all.len() { all[i - 1] = if i % 2 == 0 { new } else { all[i] }; } $lends((*all): Slice<A>)$function(R) }"),

    ("function", "B", "call$#($(A), &mut $mut(C), $trace) ;; \
        $one(#[inline] #[inline(always)]) fn call$#($let(A): $A, lent: &mut $C, $tracer) -> $B $lends((*lent): C)$function(B)"),
    ("function with ?", "Option<B>", "find$#($(Option<A>), $trace) ;; $one(#[inline] #[inline(always)]) \
        fn find$#(given: Option<$A>, $tracer) -> Option<$B> { let $let(A) = given?; $function(Option<B>) }"),
    ("closure that writes", "Pair<B, B>", "{ let mut turn$# = |$let(A): $A| -> $B $function(B); (turn$#($calm(A)), turn$#($calm(A))) }"),
    ("impl FnMut", "A", "twice$#($(A), $fn(A, usize, A)) ;; fn twice$#(mut value: $A, mut step: impl FnMut($A, usize) -> $A) -> $A { \
        for i in 0..2 { value = step(value, i); } value }"),
    ("trait method", "B", "$calm(A).look$#($(C), $trace) ;; trait Look$# { fn look$#(&self, other: $C, trace: &mut Trace) -> $B; } \
        impl Look$# for $A { fn look$#(&self, $let(C): $C, $tracer) -> $B $has((*self): A)$function(B) }"),
    ("trait method on &mut", "R", "$mut(A).touch$#($trace) ;; trait Touch$# { fn touch$#(&mut self, trace: &mut Trace) -> $R; } \
        impl Touch$# for $A { fn touch$#(&mut self, $tracer) -> $R $lends((*self): A)$function(R) }"),
    ("default method", "Pair<A, Z>", "$(A).again$#($trace) ;; trait Step$#: Value { const BY: $Z; fn step$#(&mut self, trace: &mut Trace); \
        fn again$#(mut self, trace: &mut Trace) -> (Self, $Z) { self.step$#(trace); Self::step$#(&mut self, trace); (self, Self::BY) } } \
        impl Step$# for $A { const BY: $Z = $const(Z); fn step$#(&mut self, $tracer) $lends((*self): A)$function(Unit) }"),
    ("trait as bound", "Pair<B, B>", "both$#($(A), &$calm(Trace)) ;; trait Make$#: Value { const BASE: $B = $const(B); fn make$#(self) -> $B { Self::BASE } } \
        impl Make$# for Trace {} impl Make$# for $A { const BASE: $B = $const(B); fn make$#(self) -> $B $has(self: A)$has((<Self as Make$#>::BASE): B)$function(B) } \
        fn both$#<T: Make$#>(first: T, second: &impl Make$#) -> ($B, $B) { (first.make$#(), second.make$#()) }"),
    ("Default", "D", "{ let made: $D = $one(Default::default() std::default::Default::default()); made }"),
    ("..Default::default()", "Hit", "Hit { side: $(Side), ..Default::default() }"),
    ("From", "B", "Made$#::from($(A)).0 ;; #[derive(Clone, Copy)] struct Made$#($B); \
        impl From<$A> for Made$# { fn from(given: $A) -> Self { Made$#(make$#(given)) } } fn make$#($let(A): $A) -> $B $function(B)"),
    ("Into", "B", "take$#($(A)) ;; #[derive(Clone, Copy)] struct Made$#($B); fn take$#(given: impl Into<Made$#>) -> $B { given.into().0 } \
        impl From<$A> for Made$# { fn from(given: $A) -> Self { let make = |$let(A): $A| $function(B); Made$#(make(given)) } }"),
    ("Index", "A", "Table$#($(A), $(A))[$(B)] ;; #[derive(Clone, Copy)] struct Table$#($A, $A); impl std::ops::Index<$B> for Table$# { \
        type Output = $A; fn index(&self, key: $B) -> &$A { if matches!(key, $is(B)) { &self.0 } else { &self.1 } } }"),
    ("AddAssign", "Unit", "$mut(A) -= Step$#($(B)) ;; #[derive(Clone, Copy)] struct Step$#($B); \
        impl std::ops::SubAssign<Step$#> for $A { fn sub_assign(&mut self, step: Step$#) $lends((*self): A)$has(step.0: B)$function(Unit) }"),
    ("derived ==", "bool", "Some($(A)) $one(== !=) $(Option<A>)"),
    ("derived == of a copy", "bool", "{ let first = [$(A); 2]; let mut second = first; if $(bool) { second[1] = $(A); } first == second }"),
];
