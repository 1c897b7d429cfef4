//! Whole numbers that stand for floats: `vec3(0, y, 1)`, `pow(x, 2)`.
//!
//! Only a literal by itself is read so. `1 / 2` is an integer, and no float parameter takes it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{ExprPath, Lit, LitFloat};

use crate::swizzle::{self, Method};
use crate::tree::{Arguments, Expr, Kind, Literal, last_name};

/// The generic functions of the prelude that take only floats.
const OF_FLOATS: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh degrees difference distance exp \
    exp2 fma inverse_sqrt log log2 mix modulo mx_add mx_atan2 mx_contrast mx_divide mx_invert \
    mx_modulo mx_multiply mx_power mx_safepower mx_smoothstep mx_subtract pow pow2 pow3 pow4 radians reciprocal remap remap_clamp sin sinh \
    smoothstep sqrt step tan tanh";

/// Those that take any numbers of one kind.
const OF_NUMBERS: [&str; 3] = ["min", "max", "clamp"];

/// What is a method only, or is generic only as a method.
const METHODS: [&str; 2] = ["lerp", "rotate"];

/// What tells the runtime whether a callee is the builtin that its name suggests.
pub struct Wholes {
    callee: TokenStream,
    follows_others: bool,
}

impl Wholes {
    /// For a call of `path`, to which `function` refers.
    pub fn of_function(path: &ExprPath, function: &Ident, arguments: &Arguments) -> Option<Self> {
        let (name, span) = (last_name(&path.path), function.span());
        let is_whole = |position: usize| arguments.list.get(position).is_some_and(|it| is_whole(&it.0));
        let is_select = name == "select";
        let follows_others = (OF_NUMBERS.contains(&&*name) || is_select) && !(is_whole(0) && is_whole(1));
        ((0..arguments.list.len()).any(is_whole) && (follows_others || takes_floats(&name))).then(|| {
            let builtin = Ident::new(&name, span);
            let callee = quote_spanned!(span=> __tsl::namesake::<_, _, #is_select>(#function, &__tsl::prelude::#builtin));
            Self { callee, follows_others }
        })
    }

    /// For a call of `method` on the node `receiver`.
    pub fn of_method(method: &Ident, receiver: &Ident, arguments: &Arguments) -> Option<Self> {
        let name = method.to_string();
        let is_known = || {
            takes_floats(&name)
                || OF_NUMBERS.iter().chain(&METHODS).any(|known| *known == name)
                || matches!(swizzle::method(&name), Some((Method::Set, Ok(_))))
        };
        (arguments.list.iter().any(|(argument, _)| is_whole(argument)) && is_known()).then(|| Self {
            callee: quote_spanned!(method.span()=> __tsl::MethodOf(#receiver)),
            follows_others: OF_NUMBERS.contains(&&*name),
        })
    }
}

fn takes_floats(name: &str) -> bool {
    OF_FLOATS.split_ascii_whitespace().any(|known| known == name)
}

/// `expr` as an argument, if it is a whole number.
pub fn argument(expr: &Expr, wholes: Option<&Wholes>) -> Option<TokenStream> {
    let (Kind::Literal(Literal { minus, token }), true) = (&expr.kind, is_whole(expr)) else { return None };
    let span = expr.span;
    let Some(Wholes { callee, follows_others }) = wholes else {
        return Some(quote_spanned!(span=> __tsl::whole(#minus #token)));
    };
    let preferred = match (follows_others, minus) {
        (false, _) => quote_spanned!(span=> ::core::primitive::f32),
        (true, None) => quote_spanned!(span=> __tsl::operators::IntegerLiteral),
        (true, Some(_)) => quote_spanned!(span=> __tsl::operators::NegativeLiteral),
    };
    Some(quote_spanned!(span=> #callee.callee().whole::<#preferred, _>(#minus #token)))
}

/// `expr` as a part of a `built`, if it is a whole number and that is made of floats.
pub fn part(expr: &Expr, built: &impl ToTokens) -> Option<TokenStream> {
    let Kind::Literal(Literal { minus, token: Lit::Int(digits) }) = &expr.kind else { return None };
    let name = built.to_token_stream().into_iter().last()?.to_string();
    let is_of_floats = matches!(&*name, "Vec2" | "Vec3" | "Vec4") || name.starts_with("Mat");
    (is_whole(expr) && is_of_floats && crate::tree::is_builtin_type(&name)).then(|| {
        let float = LitFloat::new(&format!("{}f32", digits.base10_digits()), digits.span());
        quote_spanned!(expr.span=> __tsl::constant(#minus #float))
    })
}

/// Whether it is an integer literal with no suffix that an `i32` can hold.
fn is_whole(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Literal(Literal { token: Lit::Int(digits), .. })
        if digits.suffix().is_empty() && digits.base10_parse::<i32>().is_ok())
}
