//! Methods that habit writes, from three.js's TSL, glam or the host. Each is only an error with the fix.

use crate::lang::texture::{StorageTexture, Texture};
use crate::lang::{Fallback, Handle, Node};

macro_rules! habits {
    ($generics:tt $ty:ty: $($name:ident $arguments:tt $fix:literal;)*) => {
        $(habits!(@one $generics $ty: $name $arguments $fix);)*
    };
    (@one [$($generic:ident),*] $ty:ty: $name:ident($($argument:ident),*) $fix:literal) => {
        #[allow(non_snake_case, reason = "TSL's spelling")]
        const _: () = {
            #[diagnostic::on_unimplemented(message = $fix, label = "not a method in a shader")]
            pub trait Method {}

            impl<$($generic),*> dyn Fallback<$ty> {
                // It gives any type, and so causes no second error.
                #[doc(hidden)]
                pub fn $name<$($argument,)* O>(&self, $(_: $argument),*) -> Node<O>
                where
                    $ty: Method,
                {
                    Node::new(Handle::Poison)
                }
            }
        };
    };
}

habits! { [T] T:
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
    and(B) "write `a && b`, or for vectors `a & b`";
    or(B) "write `a || b`, or for vectors `a | b`";
    toVar() "write `let mut a = value;`";
    toConst() "write `let a = value;`";
    assign(B) "write `a = b`";
    addAssign(B) "write `a += b`";
    subAssign(B) "write `a -= b`";
    mulAssign(B) "write `a *= b`";
    divAssign(B) "write `a /= b`";
    element(I) "write `a[i]`";
    mix(B, C) "`mix` is a function: write `mix(a, b, t)` or `a.lerp(b, t)`";
    step(B) "glam and TSL give the method `step` opposite meanings: write `step(edge, x)`";
    select(B, C) "write `if condition {{ a }} else {{ b }}` or `select(if_false, if_true, condition)`";
    inverse() "only a `Mat2`, a `Mat3`, a `Mat4` and a `Quat` have an `inverse`; for `1 / x`, write `x.recip()`";
    get() "a shader reads a uniform by its name alone: remove `.get()`";
    iter() "in a shader, `.iter()` must follow `for .. in`, or have another method after it";
}

habits! { [T] Option<T>:
    as_mut() "in a shader, `as_mut()` can only be matched: write `if let Some(x) = option.as_mut()`";
}

habits! { [T, E] Result<T, E>:
    as_mut() "in a shader, `as_mut()` can only be matched: write `if let Ok(x) = result.as_mut()`";
}

habits! { [S, T] StorageTexture<S, T>:
    sample(C) "a storage texture cannot be sampled: `load` a texel, or capture the `Texture` itself";
    sample_level(C, L) "a storage texture cannot be sampled: `load` a texel, or capture the `Texture` itself";
}

habits! { [S, T] Texture<S, T>:
    store(C, V) "a shader cannot write to a `Texture`: capture what its `storage()` gives";
}
