//! The state that all parts of one module's text share.

use rustc_hash::{FxHashMap, FxHashSet};

use super::function::Body;
use super::names::{Name, Names};
use super::resources::GlobalNames;
use super::text::Text;
use super::types::Structs;
use super::{Dialect, Interface, Memory, directives};
use crate::Result;
use crate::graph::{Program, Team, Type, Words};
use crate::passes::{Code, FirstUse, limits};

pub struct Printer<'a> {
    pub code: &'a Code,
    pub dialect: Dialect,
    pub uniform_memory: Memory,
    pub has_barriers: bool,
    pub names: Names,
    pub structs: Structs,
    /// The name of each routine.
    pub functions: Vec<Name>,
    pub bound: GlobalNames,
    pub interface: Interface,
    /// Whether code compares neighbouring pixels where they may have gone different ways.
    pub diverges: bool,
    /// How many numbers stand outside the functions, in tables and as the lengths of arrays.
    global_numbers: usize,
    /// The tables that are functions, and not constants.
    pub table_functions: FxHashSet<String>,
    generated: FxHashMap<Generated, Name>,

    /// The sections of the module, in order.
    pub types: Text,
    pub constants: Text,
    pub globals: Text,
    pub helpers: Text,
    pub out: Text,
}

/// A declaration that the printer adds when it is first needed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Generated {
    /// The struct that stands for this one in some memory.
    Stored(Type, Memory),
    /// The struct that pads an array element in a uniform.
    Padded(Type),
    Load(Type, Memory),
    Store(Type),
    Runtime(Type),
    Repeat(Type),
    Constant(&'static str, Type, Words),
    /// A short name for an array type.
    Alias(Type),
    /// With the types of its result and its operands.
    Guard(&'static str, Type, Vec<Type>),
    /// A function around a texture: its body, and the types of its operands.
    Texture(String, Vec<Type>),
}

pub fn print(
    program: &Program,
    code: &Code,
    needs: Vec<FirstUse>,
    dialect: Dialect,
) -> Result<(Text, Interface)> {
    let values: usize = code.routines.iter().map(|routine| routine.function.values.len() + 4).sum();
    let mut printer = Printer {
        code,
        dialect,
        uniform_memory: dialect.uniform_memory(code),
        has_barriers: code.has(Team::Workgroup),
        names: Names::with_capacity(56),
        structs: Structs::default(),
        functions: vec![Name::default(); code.routines.len()],
        bound: GlobalNames::new(program),
        interface: Interface {
            features: needs.iter().map(|need| need.feature).collect(),
            needs,
            ..Interface::default()
        },
        diverges: false,
        global_numbers: 0,
        table_functions: FxHashSet::default(),
        generated: FxHashMap::default(),
        types: Text::with_capacity(32),
        constants: Text::default(),
        globals: Text::with_capacity(8),
        helpers: Text::default(),
        out: Text::with_capacity(values / 2 + 16),
    };
    if let Some((prefix, _)) = &program.placement.prefix {
        printer.names.prefix.clone_from(prefix);
    }
    printer.reserve_entry_points(&program.entry);
    for (name, routine) in printer.functions.iter_mut().zip(&code.routines) {
        if name.is_empty() {
            *name = printer.names.global(routine.function.name);
        }
    }
    printer.bind(program);
    for (position, routine) in code.routines.iter().enumerate() {
        Body::new(&mut printer, routine).print(position)?;
    }
    printer.entry_points(&program.entry);
    limits::check_declarations(code, printer.structs.len() + printer.generated.len())?;

    let Printer { types, mut constants, globals, helpers, out, mut interface, diverges, .. } = printer;
    if !constants.lines.is_empty() {
        constants.space();
    }
    let directives = directives::print(&interface.features, diverges);
    interface.directives = directives.string.len();
    Ok((Text::join([directives, types, constants, globals, helpers, out]), interface))
}

impl Printer<'_> {
    /// The name of `what`, which `declare` prints under that name if it is new.
    pub fn generate(&mut self, what: Generated, wish: &str, declare: impl FnOnce(&mut Self, &str)) -> String {
        if let Some(&name) = self.generated.get(&what) {
            return self.names[name].to_owned();
        }
        let name = self.names.global(wish);
        self.generated.insert(what, name);
        let name = self.names[name].to_owned();
        declare(self, &name);
        name
    }

    pub fn has_generated(&self, what: &Generated) -> bool {
        self.generated.contains_key(what)
    }

    /// Whether `count` more numbers may stand outside the functions. For each, naga walks all before it.
    pub fn admits_numbers(&mut self, count: usize) -> bool {
        let admits = self.global_numbers < 2_048;
        self.global_numbers += count;
        admits
    }

    /// Names for the locals of a generated function. Ask after naming all that it refers to.
    pub fn scratch<const N: usize>(&mut self, wishes: [&str; N]) -> [String; N] {
        let scope = self.names.open();
        let names = wishes.map(|wish| self.names.local(wish));
        self.names.close(scope);
        names.map(|name| self.names[name].to_owned())
    }

    #[inline]
    pub fn push_name(&mut self, name: Name) {
        self.out.push(&self.names[name]);
    }
}
