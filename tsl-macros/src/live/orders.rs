//! Which shaders the helper is to record, and over what. The runtime's `live/orders.rs` writes that.

use std::sync::LazyLock;

use proc_macro2::{Group, Span, TokenStream, TokenTree};

const VARIABLE: &str = "TSL_LIVE_ORDERS";

#[derive(Default)]
pub struct Order {
    pub door: u32,
    /// The file, line and column of the closure's first bar, or of the function's name.
    place: [String; 3],
    /// If the closure's is still this, its `host!` code is replayed.
    pub skeleton: Option<u64>,
    pub self_type: String,
    /// The Rust that stands for each variable, and for the third `host!` under `#2`.
    pub inputs: Vec<(String, String)>,
    pub arms: Vec<[u32; 2]>,
}

pub fn are_given() -> bool {
    std::env::var_os(VARIABLE).is_some()
}

static ORDERS: LazyLock<Vec<Order>> = LazyLock::new(|| {
    let text =
        std::env::var_os(VARIABLE).and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
    let (mut orders, number) = (Vec::<Order>::new(), |text: &str| text.parse().unwrap_or_default());
    for line in text.lines() {
        match (&Vec::from_iter(line.split('\t'))[..], orders.last_mut()) {
            (&["site", door, file, line, column, skeleton, self_type], _) => orders.push(Order {
                door: number(door),
                place: [file, line, column].map(str::to_owned),
                skeleton: skeleton.parse().ok(),
                self_type: self_type.to_owned(),
                ..Order::default()
            }),
            (&["input", name, code], Some(order)) => order.inputs.push((name.to_owned(), code.to_owned())),
            (&["arm", construct, arm], Some(order)) => order.arms.push([construct, arm].map(number)),
            _ => {}
        }
    }
    orders
});

impl Order {
    pub fn at(span: Span) -> Option<&'static Self> {
        let span = (!ORDERS.is_empty()).then(|| span.unwrap())?;
        let place = [span.file(), span.line().to_string(), span.column().to_string()];
        ORDERS.iter().find(|order| order.place == place)
    }

    pub fn input(&self, name: &str, span: Span) -> Option<TokenStream> {
        self.inputs.iter().find(|(other, _)| other == name).map(|(_, code)| written_at(code, span))
    }
}

/// With the user's span, names mean what the user's do, and errors are on the user's line.
pub fn written_at(code: &str, span: Span) -> TokenStream {
    moved(code.parse().unwrap_or_default(), span)
}

fn moved(tokens: TokenStream, span: Span) -> TokenStream {
    let each = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), moved(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(each).collect()
}
