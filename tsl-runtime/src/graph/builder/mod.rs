//! Builds one function, statement by statement, and upholds the graph's invariants.
//!
//! The builder trusts its caller about types. It shares equal values, drops code that cannot be
//! reached, and at the end drops values that nothing needs.

mod control;
mod finish;
mod memory;
#[cfg(feature = "live")]
mod relink;
mod values;

use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::*;

pub use control::Closed;
pub use memory::Argument;

pub struct Builder {
    /// The Rust location that new values and statements are attributed to.
    pub at: Location,
    function: Function,
    /// The open blocks, outermost first.
    blocks: SmallVec<[OpenBlock; 4]>,
    /// Whether each block ever opened is still open.
    is_open: SmallVec<[bool; 16]>,
    /// Whether a reachable `break` names each label.
    is_broken: Vec<bool>,
    /// Where and when each value was computed.
    origins: Vec<Origin>,
    /// The latest value of each distinct expression, with its hash.
    shared: HashTable<(u64, ValueId)>,
    resource_ids: FxHashMap<Resource, ResourceId>,
    callee_ids: HashTable<CalleeId>,
    /// Advances whenever memory may have changed, so that a read from the same epoch still holds.
    epoch: u32,
}

struct OpenBlock {
    id: u32,
    statements: Block,
    /// Control cannot reach the end of `statements`.
    ended: bool,
}

#[derive(Clone, Copy)]
struct Origin {
    block: u32,
    epoch: u32,
}

impl Builder {
    pub fn new(name: &'static str, at: impl Into<Location>) -> Self {
        const TYPICAL_VALUES: usize = 32;
        let at = at.into();
        let function = Function {
            name,
            at,
            params: Vec::new(),
            result: Type::Unit,
            body: Vec::new(),
            values: Vec::with_capacity(TYPICAL_VALUES),
            constants: Vec::new(),
            variables: Vec::new(),
            callees: Vec::new(),
            resources: Vec::new(),
            inputs: InputSet::default(),
            effects: Effects::default(),
            call_depth: 1,
            workgroup_size: None,
            fingerprint: Fingerprint::UNSET,
            #[cfg(feature = "live")]
            lineage: Lineage::default(),
        };
        Self {
            at,
            function,
            blocks: smallvec![OpenBlock {
                id: 0,
                statements: Vec::with_capacity(TYPICAL_VALUES),
                ended: false
            }],
            is_open: smallvec![true],
            is_broken: Vec::new(),
            origins: Vec::with_capacity(TYPICAL_VALUES),
            shared: HashTable::with_capacity(TYPICAL_VALUES * 7 / 8),
            resource_ids: FxHashMap::default(),
            callee_ids: HashTable::new(),
            epoch: 0,
        }
    }

    /// The function so far. Its body and its summaries are filled in by [`Self::finish`].
    pub fn function(&self) -> &Function {
        &self.function
    }

    #[inline]
    pub fn ty(&self, value: ValueId) -> Type {
        self.function[value].ty
    }

    /// Whether the block that computed `value` is still open.
    #[inline]
    pub fn is_visible(&self, value: ValueId) -> bool {
        self.is_open[self.origins[value.index()].block as usize]
    }

    /// Adds a parameter. They may be added at any time.
    pub fn param(&mut self, name: &'static str, ty: Type) -> ValueId {
        let value = self.fresh(Expr::Param(self.function.params.len() as u32), ty, 0);
        self.function.values[value.index()].name = Some(name);
        self.function.params.push(Param::Value(value));
        value
    }

    /// Adds a `&mut` parameter.
    pub fn mut_param(&mut self, name: &'static str, ty: Type) -> VariableId {
        let variable = self.variable(name, ty);
        self.function.params.push(Param::Mut(variable));
        variable
    }

    /// Makes a `&mut` parameter, which nothing has changed, a plain one.
    pub fn take_by_value(&mut self, variable: VariableId) {
        let is_it = |param: &Param| matches!(param, Param::Mut(other) if *other == variable);
        let Some(position) = self.function.params.iter().position(is_it) else { return };
        let value = self.fresh(Expr::Param(position as u32), self.function[variable].ty, 0);
        self.function.values[value.index()].name = Some(self.function[variable].name);
        self.function.params[position] = Param::Value(value);
        self.blocks[0].statements.insert(0, Stmt::Declare(variable, value));
    }

    /// Gives `value` the user's name for it, unless it has one, and returns the value to use from
    /// here on.
    pub fn name(&mut self, mut value: ValueId, name: &'static str) -> ValueId {
        let ValueData { expr, ty, name: None, .. } = &self.function[value] else { return value };
        if expr.is_leaf() {
            // Leaves are shared by the whole function, and not every `2.0` is the user's `scale`.
            let constant = self.function.constant_name(value);
            value = self.fresh(expr.clone(), *ty, self.block().id);
            constant.inspect(|name| self.name_constant(value, name));
            self.push(Stmt::Let(value));
        }
        self.function.values[value.index()].name = Some(name);
        value
    }

    /// See [`Function::workgroup_size`].
    pub fn need_workgroup_size(&mut self, size: [u32; 3]) {
        self.function.workgroup_size = Some(size);
    }

    pub fn rename(&mut self, variable: VariableId, name: &'static str) {
        self.function.variables[variable.index()].name = name;
    }

    /// Attributes `value` to the current location.
    pub fn relocate(&mut self, value: ValueId) {
        self.function.values[value.index()].at = self.at;
    }

    /// Computes `expr` here, or returns an equal value that is at hand.
    pub fn value(&mut self, expr: Expr, ty: Type) -> ValueId {
        use std::hash::BuildHasher;

        let effects = if expr.is_pure() { Effects::default() } else { self.effects(&expr) };
        if effects.writes || effects.debugs {
            self.epoch += u32::from(effects.writes);
            let value = self.fresh(expr, ty, self.block().id);
            self.push(Stmt::Let(value));
            return value;
        }
        let hash = rustc_hash::FxBuildHasher.hash_one(&expr);
        let values = &self.function.values;
        let same = |&(_, id): &(u64, ValueId)| values[id.index()].expr == expr && values[id.index()].ty == ty;
        let next = ValueId(values.len() as u32);
        let (_, latest) = self.shared.entry(hash, same, |&(hash, _)| hash).or_insert((hash, next)).into_mut();
        if let Some(origin) = self.origins.get(latest.index())
            && self.is_open[origin.block as usize]
            && (!effects.reads || origin.epoch == self.epoch)
        {
            return *latest;
        }
        *latest = next;
        if expr.is_leaf() {
            return self.fresh(expr, ty, 0);
        }
        self.push(Stmt::Let(next));
        self.fresh(expr, ty, self.block().id)
    }

    /// With what it does to variables.
    fn effects(&self, expr: &Expr) -> Effects {
        let properties = expr.properties();
        let mut effects = properties.effects(&self.function);
        effects.reads |= properties.variable().is_some();
        effects.writes |= expr.lent().next().is_some();
        effects
    }

    #[inline]
    fn fresh(&mut self, expr: Expr, ty: Type, block: u32) -> ValueId {
        self.origins.push(Origin { block, epoch: self.epoch });
        self.function.values.push(ValueData { expr, ty, name: None, at: self.at, uses: 0 });
        ValueId(self.origins.len() as u32 - 1)
    }

    fn variable(&mut self, name: &'static str, ty: Type) -> VariableId {
        self.function.add_variable(name, ty, self.at)
    }

    fn block(&self) -> &OpenBlock {
        &self.blocks[self.blocks.len() - 1]
    }

    fn block_mut(&mut self) -> &mut OpenBlock {
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }

    #[inline]
    fn push(&mut self, stmt: Stmt) {
        let block = self.block_mut();
        if !block.ended {
            block.statements.push(stmt);
        }
    }

    /// The id of `resource` in this function.
    pub fn resource(&mut self, resource: &Resource, name: &'static str) -> ResourceId {
        if let Some(&id) = self.resource_ids.get(resource) {
            return id;
        }
        let id = ResourceId(self.function.resources.len() as u32);
        self.function.resources.push(ResourceUse {
            resource: resource.clone(),
            name,
            at: self.at,
            read: false,
            written: false,
        });
        self.resource_ids.insert(resource.clone(), id);
        id
    }

    fn callee(&mut self, callee: &Arc<Function>) -> CalleeId {
        let callees = &mut self.function.callees;
        let same = |id: &CalleeId| callees[id.index()].same_as(callee);
        let next = CalleeId(callees.len() as u32);
        let rehash = |id: &CalleeId| callees[id.index()].identity_hash();
        let id = *self.callee_ids.entry(callee.identity_hash(), same, rehash).or_insert(next).get();
        if id == next {
            self.add_callee(callee);
        }
        #[cfg(feature = "live")]
        self.function.lineage.note_call(&self.function.callees[id.index()], callee);
        id
    }

    fn add_callee(&mut self, callee: &Arc<Function>) {
        self.function.callees.push(callee.clone());
        self.function.call_depth = self.function.call_depth.max(callee.call_depth + 1);
        let at = self.at;
        for used in callee.resources.iter().filter(|used| used.read || used.written) {
            self.at = used.at;
            self.resource(&used.resource, used.name);
        }
        self.at = at;
    }
}
