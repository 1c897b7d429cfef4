//! Enums.

use quote::{ToTokens, quote};
use syn::{Fields, ItemEnum};

use super::Parser;
use super::item::derive_copy;
use crate::tree::{Enum, Item, derives, last_name, listed};

const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

impl Parser {
    pub(super) fn enumeration(&mut self, mut item: ItemEnum) -> Item {
        for field in item.variants.iter_mut().flat_map(|variant| &mut variant.fields) {
            field.ty = self.field_type(&field.ty);
        }
        derive_copy(&mut item.attrs);
        let refusal = match item.generics.lifetimes().next() {
            Some(param) => Some((
                param.lifetime.ident.span(),
                "an enum in a shader cannot borrow; hold the value itself",
            )),
            None if item.variants.is_empty() => Some((
                item.ident.span(),
                "an enum in a shader needs a variant; write `#[host]` before a marker",
            )),
            None => None,
        };
        if let Some((span, message)) = refusal {
            self.refuse(span, message);
            return Item::Rust(item.into_token_stream());
        }
        let repr = listed(&item.attrs, "repr").find(|path| INTEGERS.contains(&&*last_name(path)));
        let derives_order = derives(&item.attrs, "PartialOrd");
        Item::Enum(Box::new(Enum {
            discriminant: repr.map_or_else(|| quote!(isize), ToTokens::into_token_stream),
            can_be_cast: item.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit)),
            derives_order,
            item,
        }))
    }
}
