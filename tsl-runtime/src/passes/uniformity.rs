//! Checks that all invocations of a workgroup reach each barrier together, and all of a subgroup each of
//! its operations.
//!
//! This is the uniformity analysis of the WGSL specification, which browsers enforce
//! and naga does not. Each function becomes a graph of what depends on what: the nodes are values
//! and states of control flow. No barrier may depend on anything that differs between invocations.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stages::{refuse, snake_case};
use super::{Code, Routine};
use crate::Result;
use crate::graph::*;

pub fn check(code: &Code) -> Result<()> {
    check_team(code, Team::Workgroup, code.is_spliced)?;
    check_team(
        code,
        Team::Subgroup,
        code.is_spliced || code.roots.iter().any(|&(stage, _)| stage == Some(Stage::Fragment)),
    )
}

/// For a function whose parameters differ between invocations.
pub fn check_subgroups_in(function: Arc<Function>) -> Result<()> {
    check_team(&Code::gather(&Entry::Function(function))?, Team::Subgroup, true)
}

/// `params_vary` is about those of the last root, or of each in a splice.
fn check_team(code: &Code, team: Team, params_vary: bool) -> Result<()> {
    if !code.has(team) {
        return Ok(());
    }
    let roots = &code.roots[if code.is_spliced { 0 } else { code.roots.len() - 1 }..];
    let mut summaries = Vec::with_capacity(code.routines.len());
    for (position, routine) in code.routines.iter().enumerate() {
        let summary = Analysis::new(code, team, routine, &summaries)
            .summarize(params_vary && roots.iter().any(|&(_, root)| root == position))?;
        summaries.push(summary);
    }
    Ok(())
}

type DependencyId = usize;

/// Control flow on entry to the function. The parameters follow, in order.
const START: DependencyId = 0;

/// Something that may differ between invocations.
#[derive(Clone, Copy)]
enum Divergence {
    Input(&'static str),
    /// A position in [`Code::resources`].
    Memory(usize),
    /// An operation of a subgroup.
    Exchange(&'static str),
}

/// Or an operation of a subgroup.
#[derive(Clone, Copy)]
struct Barrier {
    name: &'static str,
    /// Whether it is the second operand that must be uniform, and not control flow.
    is_operand: bool,
    at: Location,
}

/// What a function asks of its callers, and gives them. Both name [`START`] and parameters alone.
#[derive(Default)]
struct Summary {
    demands: Vec<(DependencyId, Barrier)>,
    /// The result, then what each `&mut` parameter holds afterwards.
    outputs: Vec<Origins>,
}

#[derive(Default)]
struct Origins {
    entries: Vec<DependencyId>,
    /// With the first branch on the way to it.
    source: Option<(Divergence, Option<Location>)>,
}

#[derive(Default)]
struct Dependencies {
    on: SmallVec<[DependencyId; 3]>,
    source: Option<Divergence>,
    branch: Option<Location>,
}

/// How a statement can end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Ends {
    next: bool,
    breaks: bool,
    continues: bool,
    returns: bool,
}

const NEXT: Ends = Ends { next: true, breaks: false, continues: false, returns: false };

impl Ends {
    fn or(self, other: Self) -> Self {
        Self {
            next: self.next || other.next,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
            returns: self.returns || other.returns,
        }
    }
}

/// Where paths meet: a node for each variable that they may have changed.
type Join = Vec<(VariableId, DependencyId)>;

struct Analysis<'a> {
    code: &'a Code,
    team: Team,
    routine: &'a Routine,
    summaries: &'a [Summary],
    nodes: Vec<Dependencies>,
    /// Control flow at the current statement.
    flow: DependencyId,
    values: Vec<DependencyId>,
    /// What each declared variable holds now.
    variables: Vec<Option<DependencyId>>,
    /// The joins after each open loop or switch, and at the start of each loop.
    targets: FxHashMap<(Label, bool), Join>,
    result: DependencyId,
    lent: Join,
    /// What must be uniform, for which barrier, and the line here that leads to it.
    demands: Vec<(DependencyId, Barrier, Location)>,
}

impl<'a> Analysis<'a> {
    fn new(code: &'a Code, team: Team, routine: &'a Routine, summaries: &'a [Summary]) -> Self {
        let function = &*routine.function;
        Self {
            code,
            team,
            routine,
            summaries,
            nodes: (0..=function.params.len() + 1).map(|_| Dependencies::default()).collect(),
            flow: START,
            values: vec![START; function.values.len()],
            variables: vec![None; function.variables.len()],
            targets: FxHashMap::default(),
            result: function.params.len() + 1,
            lent: Vec::new(),
            demands: Vec::new(),
        }
    }

    fn summarize(mut self, params_vary: bool) -> Result<Summary> {
        let function = &*self.routine.function;
        for (node, param) in (1..).zip(&function.params) {
            match *param {
                Param::Value(value) => {
                    self.values[value.index()] = node;
                    let name = function[value].name.unwrap_or("_");
                    self.nodes[node].source = params_vary.then_some(Divergence::Input(name));
                }
                Param::Mut(variable) => {
                    self.variables[variable.index()] = Some(node);
                    let after = self.node(&[]);
                    self.lent.push((variable, after));
                }
            }
        }
        for (id, value) in function.values.iter().enumerate() {
            if let Properties { reach: Reach::Input(_), varies, name, .. } = value.expr.properties()
                && varies != Varies::WithOperands
                && !self.agrees_on(varies)
            {
                self.values[id] = self.source(Divergence::Input(name));
            }
        }
        let outputs: Vec<_> =
            [self.result].into_iter().chain(self.lent.iter().map(|&(_, node)| node)).collect();
        if self.block(&function.body).next {
            self.arrive(&self.lent.clone());
        }

        let mut summary = Summary::default();
        let mut visited = vec![false; self.nodes.len()];
        for &(node, barrier, at) in &self.demands {
            let reach = self.reach(node, &mut visited);
            if let Some((source, branch)) = reach.source {
                return Err(refuse(at, self.explain(barrier, at, source, branch)));
            }
            summary.demands.extend(reach.entries.iter().map(|&entry| (entry, barrier)));
        }
        summary.outputs =
            outputs.iter().map(|&node| self.reach(node, &mut vec![false; self.nodes.len()])).collect();
        Ok(summary)
    }

    /// Whether the whole team gets the same, whatever its operands.
    fn agrees_on(&self, varies: Varies) -> bool {
        self.team == Team::Subgroup && varies == Varies::BySubgroup
    }

    fn reach(&self, from: DependencyId, visited: &mut [bool]) -> Origins {
        let mut reach = Origins::default();
        let mut pending = vec![(from, None)];
        while let Some((node, branch)) = pending.pop() {
            if std::mem::replace(&mut visited[node], true) {
                continue;
            }
            let here = &self.nodes[node];
            let branch = here.branch.or(branch);
            reach.entries.extend((node < self.result).then_some(node));
            reach.source = reach.source.or(here.source.map(|source| (source, branch)));
            pending.extend(here.on.iter().map(|&next| (next, branch)));
        }
        reach
    }

    fn explain(
        &self,
        barrier: Barrier,
        at: Location,
        source: Divergence,
        branch: Option<Location>,
    ) -> String {
        let mut barrier_name = format!("`{}`", snake_case(barrier.name));
        if barrier.at != at {
            barrier_name = format!("the {barrier_name} at {}", barrier.at);
        }
        let source = match source {
            Divergence::Input(name) => format!("`{name}`"),
            Divergence::Memory(position) => self.code.resources[position].to_string(),
            Divergence::Exchange(name) => format!("the result of `{}`", snake_case(name)),
        };
        let subject = branch.map_or("it".into(), |branch| format!("the branch at {branch}"));
        let (team, advice) = match self.team {
            Team::Subgroup if barrier.is_operand => {
                return format!(
                    "all invocations of a subgroup must give {barrier_name} the same second argument, but it \
                     depends on {source}, which can differ between them; use `subgroup_shuffle`"
                );
            }
            Team::Subgroup => {
                ("subgroup", "move it out of the branch, and give it a neutral value where it is idle")
            }
            _ => ("workgroup", "move the barrier out of the branch, or make the condition uniform"),
        };
        format!(
            "all invocations of a {team} must reach {barrier_name} together, but {subject} depends on {source}, \
             which can differ between them; {advice}"
        )
    }

    fn block(&mut self, block: &Block) -> Ends {
        let mut ends = NEXT;
        for stmt in block {
            if ends.next {
                ends = Ends { next: false, ..ends }.or(self.stmt(stmt));
            }
        }
        ends
    }

    fn stmt(&mut self, stmt: &Stmt) -> Ends {
        let mut operands = SmallVec::<[DependencyId; 4]>::from_slice(&[self.flow]);
        stmt.operands(|operand| operands.push(self.values[operand.index()]));
        match *stmt {
            Stmt::Let(value) if !self.routine.function[value].expr.is_leaf() => {
                self.values[value.index()] = self.value(&self.routine.function[value]);
            }
            Stmt::Declare(variable, _) => self.variables[variable.index()] = Some(self.node(&operands)),
            Stmt::Store { place: Place { root: Root::Variable(variable), ref path }, .. } => {
                operands.extend(self.variables[variable.index()].filter(|_| !path.is_empty()));
                self.variables[variable.index()] = Some(self.node(&operands));
            }
            Stmt::If { at, .. } => return self.branch(stmt, None, &operands, at),
            Stmt::Switch { label, at, .. } => return self.branch(stmt, Some(label), &operands, at),
            Stmt::Loop { label, range, ref body, at } => {
                let (before, after, start) = (self.flow, self.join(stmt), self.join(stmt));
                self.arrive(&start);
                self.resume(&start);
                let turn = self.node(&operands);
                self.nodes[turn].branch = range.map(|_| at);
                self.flow = turn;
                if let Some(range) = range {
                    self.values[range.counter.index()] = turn;
                    self.arrive(&after);
                }
                self.targets.extend([((label, false), after.clone()), ((label, true), start.clone())]);
                let ends = self.block(body);
                if ends.next {
                    self.arrive(&start);
                }
                if range.is_none() && !ends.breaks {
                    // It is printed as `while true`, which the analysis believes can end.
                    self.resume(&start);
                    self.arrive(&after);
                }
                if ends.next || ends.continues {
                    self.nodes[turn].on.push(self.flow);
                }
                self.resume(&after);
                self.flow = if ends.returns { self.node(&[turn, self.flow]) } else { before };
                return Ends { returns: ends.returns, ..NEXT };
            }
            Stmt::Break(label) | Stmt::Continue(label) => {
                let continues = matches!(stmt, Stmt::Continue(_));
                self.arrive(&self.targets[&(label, continues)].clone());
                return Ends { breaks: !continues, continues, ..Ends::default() };
            }
            Stmt::Return(_) => {
                self.nodes[self.result].on.extend(operands);
                self.arrive(&self.lent.clone());
                return Ends { returns: true, ..Ends::default() };
            }
            _ => {}
        }
        NEXT
    }

    /// An `if`, or a switch with its label.
    fn branch(&mut self, stmt: &Stmt, label: Option<Label>, operands: &[DependencyId], at: Location) -> Ends {
        let (before, after) = (self.flow, self.join(stmt));
        let entry: Join =
            after.iter().filter_map(|&(id, _)| Some((id, self.variables[id.index()]?))).collect();
        self.targets.extend(label.map(|label| ((label, false), after.clone())));
        let (condition, merged) = (self.node(operands), self.node(&[]));
        self.nodes[condition].branch = Some(at);
        let mut ends = Ends::default();
        for block in stmt.blocks() {
            self.flow = condition;
            self.resume(&entry);
            let arm = self.block(block);
            if arm.next {
                self.arrive(&after);
            }
            self.nodes[merged].on.push(self.flow);
            ends = ends.or(arm);
        }
        if label.is_some() {
            ends = Ends { next: ends.next || ends.breaks, breaks: false, ..ends };
        }
        self.resume(&after);
        // Invocations come together again only if none can have jumped away.
        self.flow = if ends == NEXT { before } else { merged };
        ends
    }

    fn value(&mut self, value: &ValueData) -> DependencyId {
        if let Expr::Call(callee, arguments) = &value.expr {
            return self.call(self.routine.callee(*callee), arguments, value.at);
        }
        let node = self.node(&[self.flow]);
        let (Properties { name, reach, team, varies, .. }, at) = (value.expr.properties(), value.at);
        if team == Some(self.team) {
            let needed = if self.team == Team::Workgroup { node } else { self.flow };
            self.demands.push((needed, Barrier { name, is_operand: false, at }, at));
            if let Expr::Op(
                Op::SubgroupShuffleXor | Op::SubgroupShuffleUp | Op::SubgroupShuffleDown,
                operands,
            ) = &value.expr
            {
                self.demands.push((
                    self.values[operands[1].index()],
                    Barrier { name, is_operand: true, at },
                    at,
                ));
            }
        }
        if self.agrees_on(varies) {
            return node;
        }
        match reach {
            _ if varies == Varies::WithOperands => {}
            Reach::Memory(Root::Variable(id), _) => self.nodes[node].on.extend(self.variables[id.index()]),
            Reach::Memory(Root::Resource(id), _) => self.read(node, id),
            Reach::Nothing | Reach::Input(_) | Reach::Outcome(_) | Reach::Callee(_) => {
                self.nodes[node].source = Some(Divergence::Exchange(name));
            }
        }
        value.expr.operands(|operand| self.nodes[node].on.push(self.values[operand.index()]));
        node
    }

    fn read(&mut self, node: DependencyId, id: ResourceId) {
        let position = self.routine.resource(id);
        let usage = &self.code.resources[position];
        if usage.is_writable()
            || !matches!(usage.resource.kind(), ResourceKind::Buffer(_) | ResourceKind::Texture(_))
        {
            self.nodes[node].source = Some(Divergence::Memory(position));
        }
    }

    fn call(&mut self, callee: usize, arguments: &[Param], at: Location) -> DependencyId {
        let summary = &self.summaries[callee];
        let mut entries = vec![self.flow];
        let mut lent = Vec::new();
        for argument in arguments {
            let passed = match *argument {
                Param::Value(value) => self.values[value.index()],
                Param::Mut(variable) => {
                    lent.push(variable);
                    self.variables[variable.index()].unwrap_or(START)
                }
            };
            entries.push(self.node(&[self.flow, passed]));
        }
        self.demands.extend(summary.demands.iter().map(|&(entry, barrier)| (entries[entry], barrier, at)));
        let result = self.nodes.len();
        for reach in &summary.outputs {
            let on = reach.entries.iter().map(|&entry| entries[entry]).chain([self.flow]).collect();
            self.nodes.push(Dependencies {
                on,
                source: reach.source.map(|(source, _)| source),
                branch: None,
            });
        }
        for (variable, node) in lent.into_iter().zip(result + 1..) {
            self.variables[variable.index()] = Some(node);
        }
        result
    }

    /// A join for the variables from outside `stmt` that it may change.
    fn join(&mut self, stmt: &Stmt) -> Join {
        let mut changed = Vec::new();
        self.list_changed(stmt, &mut changed);
        changed.retain(|id| self.variables[id.index()].is_some());
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().map(|id| (id, self.node(&[]))).collect()
    }

    fn list_changed(&self, stmt: &Stmt, changed: &mut Vec<VariableId>) {
        match *stmt {
            Stmt::Store { place: Place { root: Root::Variable(id), .. }, .. } => changed.push(id),
            Stmt::Let(value) => changed.extend(self.routine.function[value].expr.lent()),
            _ => stmt.blocks().flatten().for_each(|stmt| self.list_changed(stmt, changed)),
        }
    }

    fn arrive(&mut self, join: &Join) {
        for &(variable, node) in join {
            self.nodes[node].on.extend(self.variables[variable.index()]);
        }
    }

    fn resume(&mut self, join: &Join) {
        for &(variable, node) in join {
            self.variables[variable.index()] = Some(node);
        }
    }

    fn node(&mut self, on: &[DependencyId]) -> DependencyId {
        self.nodes.push(Dependencies { on: on.into(), ..Dependencies::default() });
        self.nodes.len() - 1
    }

    fn source(&mut self, source: Divergence) -> DependencyId {
        self.nodes.push(Dependencies { source: Some(source), ..Dependencies::default() });
        self.nodes.len() - 1
    }
}
