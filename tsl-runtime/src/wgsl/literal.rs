//! Constants, bit for bit.

use std::fmt::Write;

use half::f16;

use super::printer::{Generated, Printer};
use super::text::push_number;
use super::types::stem;
use crate::graph::*;

/// Whether WGSL has a literal for this float. Tint reads `-0.0` as `0.0`.
pub fn has_literal(bits: u32) -> bool {
    f32::from_bits(bits).is_finite() && bits != (-0.0_f32).to_bits()
}

fn has_half_literal(bits: u32) -> bool {
    has_literal(f16::from_bits(bits as u16).to_f32().to_bits())
}

impl Printer<'_> {
    /// `name` is that of the Rust `const`, if it is one.
    pub fn push_constant(&mut self, name: Option<&'static str>, ty: Type, words: &[u32]) {
        /// Longer arrays and structs are declared once, outside the functions.
        const INLINE_WORDS: usize = 16;
        let is_zero = || words.iter().all(|&word| word == 0);
        let is_table = words.len() > INLINE_WORDS && !is_zero();
        // An empty constructor stays out of constant expressions, as in `push_literal`.
        let Some(wish) = name.filter(|_| ty.scalar().is_some() || !is_zero()).or(is_table.then_some("TABLE"))
        else {
            return self.push_literal(ty, words);
        };
        let has_literals = |float: Type, test: fn(u32) -> bool| {
            !ty.contains(&|part| part == float) || words.iter().all(|&word| test(word))
        };
        let is_plain = || has_literals(Type::F32, has_literal) && has_literals(Type::F16, has_half_literal);
        let constant = Generated::Constant(wish, ty, words.into());
        let is_const = self.has_generated(&constant) || is_plain() && self.admits_numbers(words.len());
        if !is_const && !is_table {
            return self.push_literal(ty, words);
        }
        let name = self.generate(constant, wish, |this, name| {
            let outer = std::mem::take(&mut this.out.string);
            this.push_literal(ty, words);
            let literal = std::mem::replace(&mut this.out.string, outer);
            if is_const {
                return this.constants.add(None, &format!("const {name} = {literal};\n"));
            }
            this.table_functions.insert(name.to_owned());
            let function = format!("fn {name}() -> {} {{\n    return {literal};\n}}\n", this.spell(ty));
            this.helpers.declare(None, &function);
        });
        self.out.push(&name);
        self.out.push(if self.table_functions.contains(&name) { "()" } else { "" });
    }

    pub fn push_zero(&mut self, ty: Type) {
        self.push_literal(ty, &vec![0; ty.words()]);
    }

    fn push_literal(&mut self, ty: Type, mut words: &[u32]) {
        if let Type::Scalar(scalar) = ty {
            return self.push_scalar(scalar, words);
        }
        self.push_type(ty);
        self.out.push("(");
        let is_uniform = words.iter().all(|&word| word == words[0]);
        match ty {
            // naga miscompiles an empty vector constructor inside another.
            Type::Vector(scalar, _) if is_uniform => self.push_scalar(scalar, words),
            Type::Array(..) | Type::Struct(_) if is_uniform && words[0] == 0 => {}
            _ => {
                let count = if let Type::Matrix { .. } = ty { words.len() as u32 } else { ty.parts() };
                for index in 0..count {
                    let part = ty.scalar().map_or_else(|| ty.part(index), Type::Scalar);
                    let (first, rest) = words.split_at(part.words());
                    self.out.push(if index == 0 { "" } else { ", " });
                    self.push_literal(part, first);
                    words = rest;
                }
            }
        }
        self.out.push(")");
    }

    /// Every literal has a suffix, because WGSL computes with the others at a higher precision.
    pub fn push_scalar(&mut self, scalar: Scalar, words: &[u32]) {
        let (text, bits) = (&mut self.out.string, words[0]);
        match scalar {
            Scalar::Bool => text.push_str(if bits == 0 { "false" } else { "true" }),
            Scalar::U32 if bits > 0xff_ffff => _ = write!(text, "{bits:#x}u"),
            Scalar::U32 => {
                push_number(text, bits);
                text.push('u');
            }
            Scalar::I32 if bits.cast_signed() == i32::MIN => text.push_str("i32(-2147483648)"),
            Scalar::I32 => {
                text.push_str(if bits.cast_signed() < 0 { "-" } else { "" });
                push_number(text, bits.cast_signed().unsigned_abs());
                text.push('i');
            }
            Scalar::F32 if has_literal(bits) => push_float(text, f32::from_bits(bits)),
            Scalar::F32 => {
                let runtime = self.runtime(Type::U32);
                _ = write!(self.out.string, "bitcast<f32>({runtime}({bits:#x}u))");
            }
            // All its digits, because WGSL may round any others either way.
            Scalar::F16 if has_half_literal(bits) => {
                _ = write!(text, "{:?}h", f16::from_bits(bits as u16).to_f64())
            }
            Scalar::F16 => {
                text.push_str("f16(");
                self.push_scalar(Scalar::F32, &[f16::from_bits(bits as u16).to_f32().to_bits()]);
                self.out.push(")");
            }
            Scalar::I64 => match scalar.bits_in(words).cast_signed() {
                i64::MIN => text.push_str("i64(-9223372036854775807 - 1)"),
                number => _ = write!(text, "{number}li"),
            },
            Scalar::U64 => match scalar.bits_in(words) {
                small @ ..=0xff_ffff => _ = write!(text, "{small}lu"),
                large => _ = write!(text, "{large:#x}lu"),
            },
        }
    }

    /// A function that returns its argument. WGSL compilers cannot see through it, and drivers can.
    pub fn runtime(&mut self, ty: Type) -> String {
        self.generate(Generated::Runtime(ty), &format!("runtime_{}", stem(ty)), |this, name| {
            let ty = this.spell(ty);
            let [value] = this.scratch(["value"]);
            let comment =
                "// Keeps a constant from being evaluated, and perhaps refused, while the shader compiles.";
            let function =
                format!("{comment}\nfn {name}({value}: {ty}) -> {ty} {{\n    return {value};\n}}\n");
            this.helpers.declare(None, &function);
        })
    }
}

/// Tint reads a literal as an `f64` and then rounds, so the digits must survive that.
fn push_float(text: &mut String, value: f32) {
    let survives = |read: f64| read as f32 == value && read.abs() <= f64::from(f32::MAX);
    // Most literals are short, and much quicker to find this way than by the general algorithm.
    let scaled = (f64::from(value.abs()) * 1e4 + 0.5) as u32;
    if value.abs() < 100.0 && survives((f64::from(scaled) / 1e4).copysign(value.into())) {
        text.push_str(if value < 0.0 { "-" } else { "" });
        push_number(text, scaled / 10_000);
        text.push('.');
        let mut fraction = scaled % 10_000;
        loop {
            push_number(text, fraction / 1_000);
            fraction = fraction % 1_000 * 10;
            if fraction == 0 {
                break;
            }
        }
    } else {
        let start = text.len();
        _ = write!(text, "{value:?}");
        if !text[start..].parse().is_ok_and(survives) {
            text.truncate(start);
            _ = write!(text, "{:e}", f64::from(value));
        }
    }
    text.push('f');
}
