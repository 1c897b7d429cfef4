//! Blocks, branches, loops and jumps. Each function that gives a `bool` tells whether its code diverges.

use proc_macro2::Span;
use syn::Lifetime;
use syn::visit::Visit;

use super::Checker;
use super::place::Purpose;
use super::scope::Origin;
use crate::tree::*;

/// What `break` and `continue` can name.
pub struct Target {
    label: Option<Lifetime>,
    is_block: bool,
    takes_value: bool,
    /// For an unrolled loop, how many arms are open around it.
    arms: Option<usize>,
    is_broken: bool,
}

impl Checker {
    /// Code that the GPU may or may not run.
    pub(super) fn arm(&mut self, code: &mut Expr) -> bool {
        self.arms += 1;
        let diverges = self.flow(code);
        self.arms -= 1;
        diverges
    }

    /// Runs `check` in a scope of its own.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.mark();
        let checked = check(self);
        self.scope.restore(mark);
        checked
    }

    pub(super) fn block(&mut self, block: &mut Block) -> bool {
        self.scoped(|this| {
            for statement in &block.statements {
                if let Statement::Item(Item::Function(function)) = statement {
                    this.scope.declare_function(&function.ident);
                }
            }
            let mut diverges = false;
            for statement in &mut block.statements {
                match statement {
                    Statement::Let(local) => this.local(local),
                    Statement::Item(item) => super::item(item),
                    Statement::Expr(expr) => diverges |= this.flow(expr),
                }
            }
            block.tail.as_mut().is_some_and(|tail| this.flow(tail)) || diverges
        })
    }

    fn local(&mut self, Let { binder, value, .. }: &mut Let) {
        match (&binder, &mut value.kind) {
            (_, Kind::Lend(place)) => self.place(place, Purpose::Lend),
            (Binder::Rust(_), Kind::Closure(closure)) => self.function(closure),
            // It may be a function to call.
            (_, Kind::Host(_)) => self.note(HostCode::Chooses),
            _ => self.value(value),
        }
        self.binder(binder);
        if matches!(value.kind, Kind::Closure(_)) {
            self.scope.holds_function();
        }
    }

    pub(super) fn branches(&mut self, branches: &mut [Branch], otherwise: Option<&mut Expr>) -> bool {
        let (arms, mut all_diverge) = (self.arms, true);
        for branch in branches {
            self.value(&mut branch.condition);
            self.arms = arms + 1;
            all_diverge &= self.flow(&mut branch.then);
        }
        self.arms = arms;
        otherwise.is_some_and(|otherwise| self.arm(otherwise)) && all_diverge
    }

    pub(super) fn matched(&mut self, matched: &mut Match) -> bool {
        self.value(&mut matched.scrutinee);
        let (before, mut all_diverge) = (std::mem::take(&mut self.frame.host_code), true);
        for arm in &mut matched.arms {
            all_diverge &= self.scoped(|this| {
                this.shape(&mut arm.pattern.shape);
                arm.guard.iter_mut().for_each(|guard| _ = this.arm(guard));
                this.arm(&mut arm.body)
            });
        }
        matched.runs_host_code = self.frame.host_code != HostCode::None;
        self.note(before);
        all_diverge
    }

    pub(super) fn host_branch(&mut self, branch: &mut HostIf) -> bool {
        self.note(HostCode::Chooses);
        let then_diverges = self.scoped(|this| {
            branch.patterns.iter().for_each(|pattern| this.visit_pat(pattern));
            this.flow(&mut branch.then)
        });
        branch.otherwise.as_mut().is_some_and(|otherwise| self.flow(otherwise)) && then_diverges
    }

    pub(super) fn host_match(&mut self, arms: &mut [HostArm]) -> bool {
        self.note(HostCode::Chooses);
        let mut all_diverge = true;
        for arm in arms {
            all_diverge &= self.scoped(|this| {
                this.visit_pat(&arm.pattern);
                this.flow(&mut arm.body)
            });
        }
        all_diverge
    }

    pub(super) fn repeated(&mut self, Loop { label, turns, body }: &mut Loop) -> bool {
        if let Turns::For(_, chain) = turns {
            self.chain(chain);
        }
        self.frame.targets.push(Target {
            label: label.clone(),
            is_block: matches!(turns, Turns::Once),
            takes_value: matches!(turns, Turns::Once | Turns::Endless),
            arms: matches!(turns, Turns::Unrolled(..)).then_some(self.arms),
            is_broken: false,
        });
        let is_endless = self.scoped(|this| {
            match turns {
                Turns::Once => return this.arm(body),
                Turns::Endless => {}
                Turns::While(condition) => _ = this.arm(condition),
                Turns::For(pattern, ..) => this.shape(&mut pattern.shape),
                Turns::Unrolled(pattern, _) => {
                    this.note(HostCode::Chooses);
                    this.visit_pat(pattern);
                    this.flow(body);
                    return false;
                }
            }
            this.arm(body);
            matches!(turns, Turns::Endless)
        });
        self.frame.targets.pop().is_some_and(|target| is_endless && !target.is_broken)
    }

    pub(super) fn jump(
        &mut self,
        span: Span,
        keyword: &str,
        jump: &mut Jump,
        value: Option<&mut Expr>,
    ) -> Result<(), Error> {
        jump.target = self.target(jump.label.as_ref()).ok_or_else(|| match &jump.label {
            Some(label) => Error::new(
                label.ident.span(),
                format!("no loop or block around this in the shader has the label `{label}`"),
            ),
            None => Error::new(span, format!("`{keyword}` belongs in a loop of the shader")),
        })?;
        let target = &mut self.frame.targets[jump.target];
        target.is_broken |= keyword == "break";
        let message = if target.is_block && keyword == "continue" {
            "`continue` needs a loop, and this label names a block"
        } else if value.is_some() && !target.takes_value {
            "only `loop` can `break` with a value"
        } else if target.arms.is_some_and(|arms| arms != self.arms) {
            &format!(
                "a `{keyword}` that the GPU decides cannot leave a `host!` loop, which is unrolled; remove the `host!`"
            )
        } else {
            value.into_iter().for_each(|value| _ = self.flow(value));
            return Ok(());
        };
        Err(Error::new(span, message))
    }

    fn target(&self, label: Option<&Lifetime>) -> Option<usize> {
        let targets = || self.frame.targets.iter();
        let Some(label) = label else { return targets().rposition(|target| !target.is_block) };
        let origin = Origin::of(&label.ident);
        let is_own = |other: &Lifetime| other == label && Origin::of(&other.ident) == origin;
        // A label that a procedural macro writes has an origin of its own, and yet sees the user's.
        let own = targets().rposition(|target| target.label.as_ref().is_some_and(is_own));
        own.or_else(|| targets().rposition(|target| target.label.as_ref() == Some(label)))
    }

    pub(super) fn return_(&mut self, value: Option<&mut Expr>) -> Result<(), Error> {
        if let Some(value) = value.as_ref().filter(|value| value.discards()) {
            let message =
                "`discard()` gives no value, and does not return: write `discard();` as a statement";
            return Err(Error::new(value.span, message));
        }
        self.frame.returns |= !value.is_some_and(|value| self.flow(value));
        Ok(())
    }
}
