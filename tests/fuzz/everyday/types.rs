//! The types that rows name.

use std::fmt;

/// A name and its arguments. One capital letter is a variable.
///
/// Values have the types that [`Ty::is_value`] takes. The others are `Unit`, `usize`, `Ref<A>`, `Mut<A>`,
/// `Slice<A>` and `Iter<Kind, A>`. The kinds are `Exact`, which has a length and two ends; `Back`, which has two
/// ends; `Flat`, which has no `flat_map` in it; and `Any`. Each is one of the later kinds too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ty {
    pub name: &'static str,
    pub args: Vec<Ty>,
}

pub const PLAIN: [&str; 10] = ["u32", "f32", "i32", "bool", "Vec2", "Vec3", "Quat", "Side", "Shape", "Hit"];
/// With how many arguments each takes. A `Pair` is a tuple, and an `Array` has three elements.
pub const GENERIC: [(&str, usize); 5] =
    [("Option", 1), ("Array", 1), ("Pair", 2), ("Result", 2), ("Either", 2)];

/// What a variable may stand for, unless that is any value.
pub fn range_of(variable: &str) -> Option<&'static [&'static str]> {
    Some(match variable {
        "Z" => &["u32", "i32"],
        "N" => &["u32", "f32", "i32"],
        "V" => &["Vec2", "Vec3"],
        "D" => &PLAIN,
        "I" => &["Exact", "Back", "Flat", "Any"],
        "J" => &["Back", "Flat", "Any"],
        "K" => &["Flat", "Any"],
        _ => return None,
    })
}

/// What the variables of one row stand for.
pub type Bindings = Vec<(&'static str, Ty)>;

impl Ty {
    pub fn named(name: &'static str) -> Self {
        Self::of(name, [])
    }

    pub fn of(name: &'static str, args: impl IntoIterator<Item = Self>) -> Self {
        Self { name, args: args.into_iter().collect() }
    }

    pub fn parse(text: &'static str) -> Self {
        match text.trim().split_once('<') {
            Some((name, rest)) => Self::of(name, Self::parse_all(&rest[..rest.len() - 1])),
            None => Self::named(text.trim()),
        }
    }

    /// A list with commas.
    pub fn parse_all(text: &'static str) -> Vec<Self> {
        let mut depth = 0;
        let is_between = |letter| {
            depth += i32::from(letter == '<') - i32::from(letter == '>');
            letter == ',' && depth == 0
        };
        text.split(is_between).map(Self::parse).collect()
    }

    pub fn is_variable(&self) -> bool {
        self.name.len() == 1
    }

    pub fn is_value(&self) -> bool {
        let is_known = PLAIN.contains(&self.name) || GENERIC.iter().any(|(name, _)| *name == self.name);
        is_known && self.args.iter().all(Self::is_value)
    }

    pub fn size(&self) -> usize {
        1 + self.args.iter().map(Self::size).sum::<usize>() * if self.name == "Array" { 2 } else { 1 }
    }

    /// Binds its variables so that it is `ty`. Only `R` can be `Unit`.
    pub fn unify(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        if !self.is_variable() {
            return self.name == ty.name
                && self.args.iter().zip(&ty.args).all(|(own, ty)| own.unify(ty, bindings));
        }
        if let Some((_, bound)) = bindings.iter().find(|(name, _)| *name == self.name) {
            return bound == ty;
        }
        bindings.push((self.name, ty.clone()));
        let is_any = ty.is_value() || (self.name, ty.name) == ("R", "Unit");
        range_of(self.name).map_or(is_any, |range| range.contains(&ty.name))
    }

    /// The text that picks each field or element, with its type.
    pub fn parts(&self) -> Vec<(&'static str, Self)> {
        let named = |parts: &[(&'static str, &'static str)]| {
            parts.iter().map(|&(path, ty)| (path, Self::parse(ty))).collect()
        };
        match (self.name, &self.args[..]) {
            ("Pair", [first, second]) => vec![(".0", first.clone()), (".1", second.clone())],
            ("Array", [element]) => ["[0]", "[1]", "[2]"].map(|path| (path, element.clone())).into(),
            ("Hit", _) => named(&[(".t", "f32"), (".side", "Side"), (".id", "Option<u32>")]),
            ("Vec2", _) => named(&[(".x", "f32"), (".y", "f32")]),
            ("Vec3", _) => named(&[(".x", "f32"), (".z", "f32")]),
            ("Quat", _) => named(&[(".y", "f32"), (".w", "f32")]),
            _ => Vec::new(),
        }
    }

    /// The ways to write a value or a pattern: text with a `{}` for each of the types.
    pub fn forms(&self) -> Vec<(&'static str, Vec<Self>)> {
        let (args, [a, b]) =
            (|| self.args.clone(), [0, 1].map(|position| move || vec![self.args[position].clone()]));
        let of = Self::parse_all;
        match self.name {
            "Side" => vec![("Side::Left", vec![]), ("Side::Middle", vec![]), ("Side::Right", vec![])],
            "Shape" => vec![
                ("Shape::Point", vec![]),
                ("Shape::Disc({}, {})", of("Vec2, f32")),
                ("Shape::Bar { turns: {}, width: {}, length: {} }", of("u32, f32, f32")),
                ("Shape::Edge({})", of("Side")),
            ],
            "Hit" => vec![("Hit { t: {}, side: {}, id: {} }", of("f32, Side, Option<u32>"))],
            "Option" => vec![("None", vec![]), ("Some({})", a()), ("Some({})", a())],
            "Result" => vec![("Ok({})", a()), ("Ok({})", a()), ("Err({})", b())],
            "Either" => vec![
                ("Either::Neither", vec![]),
                ("Either::First({})", a()),
                ("Either::Second { value: {} }", b()),
                ("Either::Both({}, {})", args()),
            ],
            "Pair" => vec![("({}, {})", args())],
            "Array" => vec![("[{}, {}, {}]", [a(), a(), a()].concat())],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, &self.args[..]) {
            ("Unit", _) => write!(f, "()"),
            ("Pair", [first, second]) => write!(f, "({first}, {second})"),
            ("Array", [element]) => write!(f, "[{element}; 3]"),
            (name, []) => write!(f, "{name}"),
            (name, args) => {
                write!(f, "{name}<{}>", Vec::from_iter(args.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}
