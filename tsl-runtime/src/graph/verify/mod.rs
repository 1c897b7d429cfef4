//! The graph's invariants, as code.
//!
//! This file checks what is visible where, the jumps and the summaries; `types.rs` checks each value.

mod types;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::*;
use crate::{Error, ErrorKind, Result};

/// How far a function has come on its way to a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Recorded,
    /// It has no `dbg!` or `assert!`. Its end may seem reachable even if it has a result.
    Pruned,
    /// As `Pruned`, and each jump names the innermost statement that can take it.
    Unnested,
}

/// Checks one function, without the bodies of its callees.
pub fn verify(function: &Function, form: Form) -> Result<()> {
    let mut verifier = Verifier {
        function,
        form,
        at: function.at,
        values: vec![Life::Unborn; function.values.len()],
        variables: vec![Life::Unborn; function.variables.len()],
        uses: vec![0; function.values.len()],
        labels: FxHashSet::default(),
        exits: Vec::new(),
    };
    verifier.function().map_err(|flaw| {
        let message =
            format!("the graph of `{}` is invalid, which is a bug in tsl-runtime: {flaw}", function.name);
        Error::new(ErrorKind::Internal, message).at(verifier.at)
    })
}

/// Verifies what `pass` made, if `TSL_VERIFY` is `always`, or is `debug` in a debug build.
#[inline]
pub fn verify_after(pass: &str, function: &Function, form: Form) -> Result<()> {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| {
        std::env::var("TSL_VERIFY")
            .is_ok_and(|when| when == "always" || when == "debug" && cfg!(debug_assertions))
    });
    if !*IS_ON {
        return Ok(());
    }
    verify(function, form).map_err(|error| error.about(format_args!("after {pass}")))
}

/// The error says which invariant is broken.
type Checked<T = ()> = std::result::Result<T, String>;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use require;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Unborn,
    Visible,
    Ended,
}

impl Life {
    fn begin(all: &mut [Self], index: usize, what: &str) -> Checked {
        require!(all.get(index) == Some(&Self::Unborn), "{what} {index} is defined twice, or does not exist");
        all[index] = Self::Visible;
        Ok(())
    }
}

/// An enclosing loop or switch.
struct Enclosure {
    label: Label,
    is_loop: bool,
    is_broken: bool,
}

struct Verifier<'a> {
    function: &'a Function,
    form: Form,
    /// The line of what is being checked.
    at: Location,
    values: Vec<Life>,
    variables: Vec<Life>,
    uses: Vec<u32>,
    labels: FxHashSet<Label>,
    exits: Vec<Enclosure>,
}

impl Verifier<'_> {
    fn function(&mut self) -> Checked {
        let function = self.function;
        for (position, param) in (0..).zip(&function.params) {
            match *param {
                Param::Value(id) => {
                    let expr = function.values.get(id.index()).map(|value| &value.expr);
                    require!(expr == Some(&Expr::Param(position)), "parameter {position} is another value");
                }
                Param::Mut(id) => Life::begin(&mut self.variables, id.index(), "variable")?,
            }
        }
        for value in function.values.iter().filter(|value| value.uses > 0 && value.expr.is_leaf()) {
            self.value(value)?;
        }
        let completes = self.block(&function.body)?;
        let may_complete = function.result == Type::Unit || self.form > Form::Recorded;
        require!(may_complete || !completes, "it can reach its end without a result");

        for (index, (value, &uses)) in function.values.iter().zip(&self.uses).enumerate() {
            self.at = value.at;
            // The printer would lose or repeat the effects of a value that is miscounted. A leaf has none.
            let is_counted = value.uses == uses || value.uses > uses && value.expr.is_leaf();
            require!(is_counted, "value {index} claims {} uses, and has {uses}", value.uses);
        }
        Ok(())
    }

    /// Gives whether control can reach its end.
    fn block(&mut self, block: &Block) -> Checked<bool> {
        let mut completes = true;
        for stmt in block {
            require!(completes, "a statement follows one that cannot complete");
            completes = self.stmt(stmt)?;
        }
        for stmt in block {
            match *stmt {
                Stmt::Let(id) => self.values[id.index()] = Life::Ended,
                Stmt::Declare(id, _) => self.variables[id.index()] = Life::Ended,
                _ => {}
            }
        }
        Ok(completes)
    }

    fn stmt(&mut self, stmt: &Stmt) -> Checked<bool> {
        let function = self.function;
        self.at = stmt.location(function).unwrap_or(self.at);
        let mut operands = Operands::new();
        stmt.operands(|operand| operands.push(operand));
        operands.iter().try_for_each(|&operand| self.note_use(operand))?;
        let ty = |id: ValueId| function[id].ty;
        match *stmt {
            Stmt::Let(id) => self.define(id)?,
            Stmt::Declare(variable, value) => {
                Life::begin(&mut self.variables, variable.index(), "variable")?;
                require!(ty(value) != Type::Unit, "a variable holds `()`");
                types::agree("a variable's first value", ty(value), function[variable].ty)?;
            }
            Stmt::Store { value, ref place, .. } => {
                self.reach(stmt.properties(function))?;
                types::agree("a stored value", ty(value), types::of_place(function, place)?)?;
            }
            Stmt::If { condition, .. } => {
                types::agree("a condition", ty(condition), Type::BOOL)?;
                return self.any_completes(stmt);
            }
            Stmt::Switch { label, selector, ref cases, .. } => {
                types::integer("a selector", ty(selector))?;
                let mut seen = FxHashSet::default();
                for SwitchCase { selectors, .. } in cases {
                    let are_new = selectors.iter().all(|&selector| seen.insert(selector));
                    require!(are_new && !selectors.is_empty(), "a case has no selector, or repeats one");
                }
                let (completes, is_broken) = self.enclosed(stmt, label)?;
                return Ok(completes || is_broken);
            }
            Stmt::Loop { label, range: None, .. } => return Ok(self.enclosed(stmt, label)?.1),
            Stmt::Loop { label, range: Some(Range { counter, start, end }), .. } => {
                Life::begin(&mut self.values, counter.index(), "value")?;
                require!(function[counter].expr == Expr::Counter, "a loop counts with another value");
                types::integer("a counter", ty(counter))?;
                [start, end].iter().try_for_each(|&bound| types::agree("a bound", ty(bound), ty(counter)))?;
                self.enclosed(stmt, label)?;
                self.values[counter.index()] = Life::Ended;
            }
            Stmt::Break(label) => self.jump(label, false)?,
            Stmt::Continue(label) => self.jump(label, true)?,
            Stmt::Return(value) => types::agree("a result", value.map_or(Type::Unit, ty), function.result)?,
            Stmt::Debug { .. } | Stmt::Assert { .. } => {
                require!(self.form == Form::Recorded, "a `dbg!` or `assert!` is left");
                require!(function.effects.debugs, "its effects leave out a `dbg!` or `assert!`");
                if let Stmt::Assert { condition, .. } = *stmt {
                    types::agree("a condition", ty(condition), Type::BOOL)?;
                }
            }
        }
        Ok(!matches!(stmt, Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_)))
    }

    fn any_completes(&mut self, stmt: &Stmt) -> Checked<bool> {
        with_room(|| stmt.blocks().try_fold(false, |any, block| Ok(self.block(block)? || any)))
    }

    /// Gives whether a block of the loop or switch `stmt` completes, and whether a `break` leaves it.
    fn enclosed(&mut self, stmt: &Stmt, label: Label) -> Checked<(bool, bool)> {
        require!(self.labels.insert(label), "two statements have {label:?}");
        self.exits.push(Enclosure { label, is_loop: matches!(stmt, Stmt::Loop { .. }), is_broken: false });
        let completes = self.any_completes(stmt)?;
        Ok((completes, self.exits.pop().is_some_and(|exit| exit.is_broken)))
    }

    fn jump(&mut self, label: Label, continues: bool) -> Checked {
        let mut takers = self.exits.iter_mut().rev().filter(|exit| exit.is_loop || !continues).enumerate();
        let Some((passed, exit)) = takers.find(|(_, exit)| exit.label == label) else {
            return Err(format!("no statement around a jump to {label:?} can take it"));
        };
        require!(passed == 0 || self.form < Form::Unnested, "a jump passes a statement that WGSL would end");
        exit.is_broken |= !continues;
        Ok(())
    }

    fn define(&mut self, id: ValueId) -> Checked {
        Life::begin(&mut self.values, id.index(), "value")?;
        let value = &self.function[id];
        require!(value.expr != Expr::Counter, "a counter has a `Let`");
        let mut operands = Operands::new();
        value.expr.operands(|operand| operands.push(operand));
        for operand in operands {
            require!(operand < id, "value {} has the later operand {}", id.0, operand.0);
            self.note_use(operand)?;
        }
        let mut lent = FxHashSet::default();
        for variable in value.expr.lent() {
            self.see(variable)?;
            require!(lent.insert(variable), "a call is lent variable {} twice", variable.0);
        }
        self.value(value)
    }

    fn value(&mut self, value: &ValueData) -> Checked {
        self.at = value.at;
        self.reach(value.expr.properties())?;
        types::check(self.function, value)
    }

    fn note_use(&mut self, id: ValueId) -> Checked {
        let is_visible = |value: &ValueData| value.expr.is_leaf() || self.values[id.index()] == Life::Visible;
        require!(
            self.function.values.get(id.index()).is_some_and(is_visible),
            "value {} is out of scope",
            id.0
        );
        self.uses[id.index()] += 1;
        Ok(())
    }

    fn see(&self, id: VariableId) -> Checked {
        require!(self.variables.get(id.index()) == Some(&Life::Visible), "variable {} is out of scope", id.0);
        Ok(())
    }

    /// What something reaches must exist, and be in the function's summaries.
    fn reach(&self, properties: Properties) -> Checked {
        let function = self.function;
        let lists =
            |used: &ResourceUse, read: bool, written: bool| used.read >= read && used.written >= written;
        match properties.reach {
            Reach::Nothing | Reach::Outcome(_) => {}
            Reach::Input(input) => {
                require!(function.inputs.contains(input), "its inputs leave out {input:?}")
            }
            Reach::Memory(Root::Variable(id), _) => self.see(id)?,
            Reach::Memory(Root::Resource(id), touch) => {
                let used = function.resources.get(id.index());
                let is_listed = used.is_some_and(|used| lists(used, touch != Touch::Write, touch.writes()));
                require!(is_listed, "its resources leave out a {touch:?} of resource {}", id.0);
            }
            Reach::Callee(id) => {
                let Some(callee) = function.callees.get(id.index()) else {
                    return Err(format!("callee {} does not exist", id.0));
                };
                let is_listed = |theirs: &ResourceUse| {
                    let mut ours = function.resources.iter().filter(|ours| ours.resource == theirs.resource);
                    ours.any(|ours| lists(ours, theirs.read, theirs.written))
                };
                let covers = callee.resources.iter().filter(|used| used.read || used.written).all(is_listed)
                    && callee.inputs.iter().all(|input| function.inputs.contains(input))
                    && callee.call_depth < function.call_depth;
                require!(covers, "its summaries leave out something of `{}`", callee.name);
            }
        }
        let mut effects = function.effects;
        effects.extend(properties.effects(function));
        require!(
            effects == function.effects,
            "its effects are {:?}, and should be {effects:?}",
            function.effects
        );
        Ok(())
    }
}
