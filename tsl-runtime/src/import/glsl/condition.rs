//! The conditions of `#if` and `#elif`.

use super::token::{Token, TokenKind, integer, precedence};

/// `tokens` have no macros left. None if they are no condition.
pub fn holds(mut tokens: &[Token]) -> Option<bool> {
    const DEPTH: u32 = 64;
    let value = binary(&mut tokens, 0, DEPTH)?;
    Some(value.filter(|_| tokens.is_empty())? != 0)
}

/// The inner option is none after a division by zero, which `&&` and `||` can skip.
fn binary(tokens: &mut &[Token], least: u8, depth: u32) -> Option<Option<i64>> {
    let mut left = unary(tokens, depth)?;
    while let Some(binding) =
        tokens.first().and_then(|token| precedence(token.text)).filter(|&binding| binding >= least)
    {
        let operator = tokens.split_off_first()?.text;
        let right = binary(tokens, binding + 1, depth.checked_sub(1)?)?;
        left = match (operator, left) {
            ("&&", Some(0)) => Some(0),
            ("||", Some(value)) if value != 0 => Some(1),
            _ => left.zip(right).and_then(|(left, right)| apply(operator, left, right)),
        };
    }
    Some(left)
}

fn unary(tokens: &mut &[Token], depth: u32) -> Option<Option<i64>> {
    let (token, depth) = (tokens.split_off_first()?, depth.checked_sub(1)?);
    Some(match token.text {
        "(" => binary(tokens, 0, depth)
            .filter(|_| tokens.split_off_first().is_some_and(|end| end.text == ")"))?,
        "+" => unary(tokens, depth)?,
        "-" => unary(tokens, depth)?.map(i64::wrapping_neg),
        "~" => unary(tokens, depth)?.map(|value| !value),
        "!" => unary(tokens, depth)?.map(|value| (value == 0).into()),
        // A name that is no macro.
        _ if token.kind == TokenKind::Word => Some(0),
        number => Some(integer(number)?.into()),
    })
}

fn apply(operator: &str, a: i64, b: i64) -> Option<i64> {
    Some(match operator {
        "&&" | "||" => (b != 0).into(),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "<<" => a.wrapping_shl(b as u32),
        ">>" => a.wrapping_shr(b as u32),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        _ => return None,
    })
}
