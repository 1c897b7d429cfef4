//! Methods that habit writes, from three.js's TSL or from glam. Each is only an error with the fix.

use crate::lang::{Handle, In, Node};

macro_rules! habits {
    ($($name:ident($($argument:ident),*) $fix:literal;)*) => {$(
        #[allow(non_snake_case, clippy::should_implement_trait, reason = "TSL's spelling")]
        const _: () = {
            #[diagnostic::on_unimplemented(message = $fix, label = "not a method in a shader")]
            pub trait Method {}

            impl<T> Node<T> {
                // It gives any type, and so causes no second error.
                #[doc(hidden)]
                pub fn $name<$($argument,)* O>(self, $(_: In<$argument>),*) -> Node<O>
                where
                    T: Method,
                {
                    Node::new(Handle::Poison)
                }
            }
        };
    )*};
}

habits! {
    add(B) "write `a + b`";
    sub(B) "write `a - b`";
    mul(B) "write `a * b`";
    div(B) "write `a / b`";
    negate() "write `-a`";
    equal(B) "write `a == b`";
    notEqual(B) "write `a != b`";
    lessThan(B) "write `a < b`";
    lessThanEqual(B) "write `a <= b`";
    greaterThan(B) "write `a > b`";
    greaterThanEqual(B) "write `a >= b`";
    and(B) "write `a && b`";
    or(B) "write `a || b`";
    toVar() "write `let mut a = value;`";
    toConst() "write `let a = value;`";
    assign(B) "write `a = b`";
    addAssign(B) "write `a += b`";
    subAssign(B) "write `a -= b`";
    mulAssign(B) "write `a *= b`";
    divAssign(B) "write `a /= b`";
    element(I) "write `a[i]`";
    mix(B, C) "`mix` is a function: write `mix(a, b, t)` or `a.lerp(b, t)`";
    step(B) "`step` is a function: write `step(edge, x)`";
    select(B, C) "write `if condition {{ a }} else {{ b }}` or `select(if_false, if_true, condition)`";
    inverse() "`inverse` is a function: write `inverse(matrix)`";
}
