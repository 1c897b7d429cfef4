//! Constants, bit for bit.

use std::fmt::Write;

use super::printer::{Generated, Printer};
use super::text::push_number;
use super::types::stem;
use crate::graph::*;

/// Whether WGSL has a literal for this float. Tint reads `-0.0` as `0.0`.
pub fn has_literal(bits: u32) -> bool {
    f32::from_bits(bits).is_finite() && bits != (-0.0_f32).to_bits()
}

impl Printer<'_> {
    pub fn push_constant(&mut self, ty: Type, words: &[u32]) {
        /// Longer arrays and structs are declared once, outside the functions.
        const INLINE_WORDS: usize = 16;
        if words.len() <= INLINE_WORDS || words.iter().all(|&word| word == 0) {
            return self.push_literal(ty, words);
        }
        let name = self.generate(Generated::Table(ty, words.into()), "TABLE", |this, name| {
            let is_plain =
                words.iter().all(|&word| has_literal(word)) || !ty.contains(&|part| part == Type::F32);
            let is_const = is_plain && this.admits_numbers(words.len());
            let outer = std::mem::take(&mut this.out.string);
            this.push_literal(ty, words);
            let literal = std::mem::replace(&mut this.out.string, outer);
            let declaration = if is_const {
                format!("const {name} = {literal};\n")
            } else {
                this.table_functions.insert(name.to_owned());
                format!("fn {name}() -> {} {{\n    return {literal};\n}}\n", this.spell(ty))
            };
            this.helpers.declare(None, &declaration);
        });
        self.out.push(&name);
        self.out.push(if self.table_functions.contains(&name) { "()" } else { "" });
    }

    pub fn push_zero(&mut self, ty: Type) {
        self.push_literal(ty, &vec![0; ty.words()]);
    }

    fn push_literal(&mut self, ty: Type, mut words: &[u32]) {
        if let Type::Scalar(scalar) = ty {
            return self.push_scalar(scalar, words[0]);
        }
        self.push_type(ty);
        self.out.push("(");
        let is_uniform = words.iter().all(|&word| word == words[0]);
        match ty {
            // naga miscompiles an empty vector constructor inside another.
            Type::Vector(scalar, _) if is_uniform => self.push_scalar(scalar, words[0]),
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
    pub fn push_scalar(&mut self, scalar: Scalar, bits: u32) {
        let text = &mut self.out.string;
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
