//! Statements, calls, branches and loops, which both dialects spell alike.

use tsl_runtime::__private::graph::Type;

use super::{Printer, is_method, length, list};
use crate::ast::*;

/// Like the labels that the macro makes.
fn label(label: Label) -> String {
    format!("'arm{label}")
}

impl Printer<'_> {
    pub(super) fn control(&mut self, expr: &Expr) -> String {
        let style = expr.style;
        let named = |target| {
            if self.innermost == Some(target) && style % 3 < 2 {
                String::new()
            } else {
                format!(" {}", label(target))
            }
        };
        match &expr.kind {
            Kind::Block(name, exprs) => {
                let (outside, mut text) = (self.innermost, String::new());
                self.innermost = outside.filter(|_| name.is_none());
                self.indent += 1;
                for (position, inner) in exprs.iter().enumerate() {
                    let is_value =
                        position + 1 == exprs.len() && inner.ty != Type::Unit && expr.ty != Type::Unit;
                    let inner = self.expr(inner);
                    text +=
                        &format!("\n{}{inner}{}", "  ".repeat(self.indent), if is_value { "" } else { ";" });
                }
                (self.indent, self.innermost) = (self.indent - 1, outside);
                format!("{}{{{text} }}", name.map(|name| format!("{}: ", label(name))).unwrap_or_default())
            }
            Kind::Let(pattern, value) => {
                let ty = if style % 2 == 1 { format!(": {}", self.ty(value.ty)) } else { String::new() };
                // A `let` of `host!` would keep the Rust value.
                let text = self.expr(value);
                let text = if text.starts_with("host!") { format!("{{ {text} }}") } else { text };
                format!("let {}{ty} = {text}", self.pattern(pattern, value.ty))
            }
            Kind::Closure(closure) => format!("let {} = {}", closure.name, self.closure(closure)),
            Kind::Call(callee, arguments) => {
                let (name, rest) = (callee.name, usize::from(is_method(callee)));
                let function = match arguments.first().filter(|_| rest == 1) {
                    Some(Expr { kind: Kind::Lend(place), .. }) if self.is_rust() => {
                        format!("({}).{name}", self.borrowed(place))
                    }
                    Some(Expr { kind: Kind::Lend(place), .. }) => format!("{}.{name}", self.operand(place)),
                    Some(receiver) => format!("{}.{name}", self.operand(receiver)),
                    None if callee.form == Form::Closure => name.to_owned(),
                    None if let Some(seed) = callee.seed(arguments).filter(|_| style.is_multiple_of(3)) => {
                        format!("self::{name}::<{}, {}>", self.ty(seed.ty.part(0)), length(seed.ty.parts()))
                    }
                    None => format!("self::{name}"),
                };
                let call = format!("{function}({})", list(self.all(&arguments[rest..])));
                // This ends the swizzles that it borrows.
                if self.is_rust() { format!("{{ let called = {call}; called }}") } else { call }
            }
            Kind::If(parts) => {
                let then = format!("if {} {}", self.gpu_value(&parts[0]), self.expr(&parts[1]));
                match &parts[2].kind {
                    Kind::Block(_, exprs) if exprs.is_empty() => then,
                    Kind::Block(_, exprs) if let [chained @ Expr { kind: Kind::If(_), .. }] = &exprs[..] => {
                        format!("{then} else {}", self.expr(chained))
                    }
                    _ => format!("{then} else {}", self.expr(&parts[2])),
                }
            }
            Kind::Match(scrutinee, arms) => self.matched(scrutinee, arms, style),
            Kind::Loop(name, turns, body) => {
                let innermost = Some(*name).filter(|_| !matches!(**turns, Turns::Unrolled(..)));
                format!("{}: {} {}", label(*name), self.turns(turns), self.within(innermost, body))
            }
            Kind::Break(target, None) => format!("break{}", named(*target)),
            Kind::Break(target, Some(value)) => format!("break{} {}", named(*target), self.operand(value)),
            Kind::Continue(target) => format!("continue{}", named(*target)),
            Kind::Return(value) if value.ty == Type::Unit => "return".to_owned(),
            Kind::Return(value) => format!("return {}", self.expr(value)),
            _ => unreachable!("each dialect has its own"),
        }
    }

    /// What follows `if`, `while`, `match` or `in`: never a place, nor a `host!` that would decide.
    fn gpu_value(&mut self, expr: &Expr) -> String {
        let text = self.within(None, expr);
        if self.is_rust() || text.contains("host!") { format!("{{ {text} }}") } else { format!("({text})") }
    }

    fn matched(&mut self, scrutinee: &Expr, arms: &[Arm], style: u32) -> String {
        let value = self.gpu_value(scrutinee);
        if let [first @ Arm { guard: None, .. }, last @ Arm { pattern: Pattern::Wild, .. }] = arms
            && !style.is_multiple_of(3)
        {
            let pattern = self.pattern(&first.pattern, scrutinee.ty);
            return format!(
                "if let {pattern} = {value} {} else {}",
                self.expr(&first.body),
                self.expr(&last.body)
            );
        }
        let indent = "  ".repeat(self.indent);
        let arm = |arm: &Arm| {
            let guard =
                arm.guard.as_ref().map(|guard| format!(" if {}", self.operand(guard))).unwrap_or_default();
            format!(
                "\n{indent}{}{guard} => {}",
                self.pattern(&arm.pattern, scrutinee.ty),
                self.expr(&arm.body)
            )
        };
        format!("match {value} {{{} }}", list(arms.iter().map(arm)))
    }

    fn turns(&mut self, turns: &Turns) -> String {
        match turns {
            Turns::Endless => "loop".to_owned(),
            Turns::While(condition) => format!("while {}", self.gpu_value(condition)),
            Turns::Each(pattern, array) => {
                format!("for {} in {}", self.pattern(pattern, array.ty.part(0)), self.gpu_value(array))
            }
            Turns::Unrolled(counter, count) if self.is_rust() => {
                format!("for {} in 0..{count}u32", counter.name)
            }
            Turns::Unrolled(counter, count) => format!("for {} in host!(0..{count}u32)", counter.name),
            Turns::Range { counter, ends, is_inclusive, adaptors } => {
                let dots = if *is_inclusive { "..=" } else { ".." };
                let mut range = format!("({}{dots}{})", self.operand(&ends[0]), self.operand(&ends[1]));
                for adaptor in adaptors {
                    // An inclusive range of 32-bit integers has no exact size, which `rev` needs of `step_by`.
                    if self.is_rust() {
                        range = format!("Vec::from_iter({range}).into_iter()");
                    }
                    range += &match adaptor {
                        Adaptor::Rev => ".rev()".to_owned(),
                        Adaptor::StepBy(step) => format!(".step_by({} as usize)", self.operand(step)),
                    };
                }
                format!("for {} in {range}", counter.name)
            }
        }
    }
}
