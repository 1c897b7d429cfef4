//! A function and its callees in Graphviz's DOT language.
//!
//! Identifiers are numbers of ours. Users' text appears only inside [`Quoted`] strings.

use std::fmt::{self, Display, Write};

use rustc_hash::FxHashSet;

use super::*;

/// Each function is a box, and so is each block in it. An arrow leads from a value to its use.
pub fn graphviz(root: &Function) -> String {
    let mut out = String::from(
        "digraph shader {\ngraph [fontname=Helvetica, labeljust=l, style=rounded, color=gray60]\n",
    );
    out += "node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=white]\nedge [color=gray35]\n";
    let (mut seen, mut waiting, mut number) = (FxHashSet::default(), vec![root], 0);
    while let Some(function) = waiting.pop() {
        let mut drawing = Drawing {
            function,
            number,
            out: &mut out,
            edges: String::new(),
            statements: 0,
            callees: Vec::new(),
        };
        drawing.function();
        waiting.extend(drawing.callees.into_iter().filter(|callee| seen.insert(callee.fingerprint)));
        number += 1;
    }
    out + "}\n"
}

/// Lines of any text, as one DOT string that shows just them.
struct Quoted<'a>(&'a [&'a str]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LINE: usize = 100;
        f.write_char('"')?;
        for (number, line) in self.0.iter().enumerate() {
            f.write_str(if number > 0 { "\\n" } else { "" })?;
            for character in line.chars().take(MAX_LINE) {
                match character {
                    '"' | '\\' => write!(f, "\\{character}")?,
                    '&' => f.write_str("&amp;")?,
                    _ => f.write_char(if character.is_control() { ' ' } else { character })?,
                }
            }
            f.write_str(if line.chars().nth(MAX_LINE).is_some() { "…" } else { "" })?;
        }
        f.write_char('"')
    }
}

/// The colours of what comes in, of variables, and of statements.
const SOURCE: &str = "lightblue";
const MEMORY: &str = "khaki";
const STATEMENT: &str = "gray90";

struct Drawing<'f, 'o> {
    function: &'f Function,
    number: usize,
    out: &'o mut String,
    /// Written last, because an edge would pull a node into the box that it stands in.
    edges: String,
    statements: usize,
    callees: Vec<&'f Function>,
}

impl Drawing<'_, '_> {
    fn function(&mut self) {
        let function = self.function;
        self.open(&format!("fn {} -> {}", function.name, function.result));
        for (id, value) in (0..).map(ValueId).zip(&function.values) {
            let is_source = value.uses > 0 && value.expr.is_leaf() && !self.is_inline(id);
            if is_source || matches!(value.expr, Expr::Param(_)) {
                self.value(id, SOURCE);
            }
        }
        for param in &function.params {
            if let Param::Mut(id) = param {
                self.variable(*id, "&mut");
            }
        }
        self.block(&function.body);
        *self.out += "}\n";
        *self.out += &self.edges;
    }

    fn id(&self, kind: char, index: usize) -> String {
        format!("f{}{kind}{index}", self.number)
    }

    fn open(&mut self, title: &str) {
        self.statements += 1;
        _ = writeln!(
            self.out,
            "subgraph cluster_{} {{\nlabel={}",
            self.id('s', self.statements),
            Quoted(&[title])
        );
    }

    fn node(&mut self, id: &str, lines: &[&str], color: &str, at: Location) {
        let at = at.to_string();
        _ = writeln!(
            self.out,
            "{id} [label={}, fillcolor={color}, tooltip={}]",
            Quoted(lines),
            Quoted(&[&at])
        );
    }

    fn edge(&mut self, from: ValueId, to: &str) {
        if !self.is_inline(from) {
            let from = self.id('v', from.index());
            _ = writeln!(self.edges, "{from} -> {to}");
        }
    }

    /// Dashed, because a variable holds many values in turn.
    fn memory_edge(&mut self, root: Root, node: &str, written: bool) {
        if let Root::Variable(id) = root {
            let variable = self.id('m', id.index());
            let direction = if written { "back" } else { "forward" };
            _ = writeln!(self.edges, "{variable} -> {node} [style=dashed, dir={direction}]");
        }
    }

    fn variable(&mut self, id: VariableId, kind: &str) {
        let Variable { name, ty, at } = self.function[id];
        self.node(&self.id('m', id.index()), &[&format!("{kind} {name}"), &ty.to_string()], MEMORY, at);
    }

    fn value(&mut self, id: ValueId, color: &str) {
        let (ValueData { expr, ty, at, .. }, node) = (&self.function[id], self.id('v', id.index()));
        let text = match self.expression(id) {
            text if *ty == Type::Unit => text,
            text if text.is_empty() => self.name(id),
            text => format!("{} = {text}", self.name(id)),
        };
        self.node(&node, &[&text, &ty.to_string()], color, *at);
        expr.operands(|operand| self.edge(operand, &node));
        match expr {
            Expr::Load(place) => self.memory_edge(place.root, &node, false),
            Expr::Call(callee, arguments) => {
                self.callees.push(&self.function[*callee]);
                for argument in arguments {
                    if let Param::Mut(id) = argument {
                        self.memory_edge(Root::Variable(*id), &node, true);
                    }
                }
            }
            _ => {}
        }
    }

    fn block(&mut self, block: &Block) {
        with_room(|| block.iter().for_each(|stmt| self.statement(stmt)));
    }

    fn statement(&mut self, stmt: &Stmt) {
        let name = |id: &ValueId| self.name(*id);
        let (text, at) = match stmt {
            Stmt::Let(id) if self.function[*id].expr.is_leaf() => return,
            Stmt::Let(id) => return self.value(*id, "white"),
            Stmt::Declare(id, start) => {
                (format!("{} = {}", self.function[*id].name, name(start)), self.function[*id].at)
            }
            Stmt::Store { place, value, at } => (format!("{} = {}", self.place(place), name(value)), *at),
            Stmt::If { condition, at, .. } => (format!("if {}", name(condition)), *at),
            Stmt::Switch { label, selector, at, .. } => {
                (format!("'{}: match {}", label.0, name(selector)), *at)
            }
            Stmt::Loop { label, range: None, at, .. } => (format!("'{}: loop", label.0), *at),
            Stmt::Loop { label, range: Some(Range { counter, start, end }), at, .. } => {
                (format!("'{}: for {} in {}..{}", label.0, name(counter), name(start), name(end)), *at)
            }
            Stmt::Break(label) => (format!("break '{}", label.0), self.function.at),
            Stmt::Continue(label) => (format!("continue '{}", label.0), self.function.at),
            Stmt::Return(value) => {
                (format!("return {}", value.as_ref().map(name).unwrap_or_default()), self.function.at)
            }
            Stmt::Debug { text, at, .. } => (format!("dbg!({text})"), *at),
            Stmt::Assert { condition, message, at, .. } => {
                (format!("assert!({}, {message})", name(condition)), *at)
            }
        };
        self.statements += 1;
        let node = match *stmt {
            Stmt::Loop { range: Some(range), .. } => self.id('v', range.counter.index()),
            Stmt::Declare(id, _) => self.id('m', id.index()),
            _ => self.id('s', self.statements),
        };
        stmt.operands(|operand| self.edge(operand, &node));
        match stmt {
            Stmt::Declare(id, _) => {
                return self.node(
                    &node,
                    &[&format!("let mut {text}"), &self.function[*id].ty.to_string()],
                    MEMORY,
                    at,
                );
            }
            Stmt::Store { place, .. } => self.memory_edge(place.root, &node, true),
            _ => {}
        }
        self.node(&node, &[&text], STATEMENT, at);
        for (position, block) in stmt.blocks().enumerate().filter(|(_, block)| !block.is_empty()) {
            self.open(&match stmt {
                Stmt::If { .. } if position > 0 => format!("else of {text}"),
                Stmt::Switch { cases, .. } => match cases.get(position) {
                    Some(case) => format!("{text} in {:?}", case.selectors),
                    None => format!("{text}, default"),
                },
                _ => text.clone(),
            });
            self.block(block);
            *self.out += "}\n";
        }
    }

    /// A nameless constant reads better in place than at the end of an arrow.
    fn is_inline(&self, id: ValueId) -> bool {
        matches!(self.function[id], ValueData { expr: Expr::Const(_), name: None, .. })
    }

    fn name(&self, id: ValueId) -> String {
        match self.function[id].name {
            _ if self.is_inline(id) => self.expression(id),
            Some(name) if !name.is_empty() => name.to_owned(),
            _ => format!("%{}", id.0),
        }
    }

    fn place(&self, place: &Place) -> String {
        let (name, mut ty) = match place.root {
            Root::Variable(id) => (self.function[id].name, Some(self.function[id].ty)),
            Root::Resource(id) => match self.function[id].resource.kind() {
                ResourceKind::Buffer(_) => (self.function[id].name, None),
                kind => (self.function[id].name, Some(kind.ty())),
            },
        };
        let mut walked = Place { root: place.root, path: Default::default() };
        place.path.iter().fold(name.to_owned(), |text, &step| {
            let step_text = self.step(ty.unwrap_or(Type::Unit), step);
            walked.path.push(step);
            ty = Some(self.function.place_type(&walked));
            text + &step_text
        })
    }

    fn step(&self, whole: Type, step: Step) -> String {
        match (whole, step) {
            (_, Step::Index(index)) => format!("[{}]", self.name(index)),
            (Type::Struct(ty), Step::Part(index)) => format!(".{}", ty.fields[index as usize].name),
            (Type::Vector(..), Step::Part(index)) => format!(".{}", component(index as u8)),
            (_, Step::Part(index)) => format!("[{index}]"),
        }
    }

    fn expression(&self, id: ValueId) -> String {
        let (function, ValueData { expr, ty, .. }) = (self.function, &self.function[id]);
        let mut operands = Vec::new();
        expr.operands(|operand| operands.push(self.name(operand)));
        let all = operands.join(", ");
        match expr {
            Expr::Const(words) if words.len() > 16 => format!("const {ty}"),
            Expr::Const(words) => format!("{:?}", Shown(*ty, words)),
            Expr::Param(_) | Expr::Counter => String::new(),
            Expr::Input(input) => format!("{}()", input.name()),
            Expr::Uniform(id) => function[*id].to_string(),
            Expr::BufferLength(id) => format!("{}.len()", function[*id].name),
            Expr::Op(op, _) => op.applied_to(&operands),
            Expr::Construct(_) | Expr::Splat(_) => format!("{ty}({all})"),
            Expr::Part(base, index) => all + &self.step(function[*base].ty, Step::Part(*index)),
            Expr::Index(..) => format!("{}[{}]", operands[0], operands[1]),
            Expr::Swizzle(_, components) => {
                all + "." + &components.iter().copied().map(component).collect::<String>()
            }
            Expr::Cast(_) => format!("{all} as {ty}"),
            Expr::Bitcast(_) => format!("bitcast({all})"),
            Expr::Load(place) | Expr::UniformLoad(place) => self.place(place),
            Expr::Atomic(op, place, own) => {
                format!("{}.{op:?}({})", self.place(place), operands[operands.len() - own.len()..].join(", "))
            }
            Expr::Texture(call) => {
                let op = format!("{:?}", call.op);
                format!("{}.{}({all})", function[call.texture].name, op.split('(').next().unwrap_or_default())
            }
            Expr::Call(callee, arguments) => {
                let argument = |argument: &Param| match *argument {
                    Param::Value(id) => self.name(id),
                    Param::Mut(id) => format!("&mut {}", function[id].name),
                };
                format!(
                    "{}({})",
                    function[*callee].name,
                    arguments.iter().map(argument).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

fn component(index: u8) -> char {
    ['x', 'y', 'z', 'w'][usize::from(index)]
}
