//! An enum as the host writes and reads it.

use super::{EnumVariant, Enums};
use crate::graph::{Type, Words};
use crate::lang::Value;
use crate::{Error, ErrorKind, Result};

/// Appends the words of an enum. `fields` appends those of its fields, and gives the variant's position.
pub fn write_enum(ty: Type, enums: Enums, words: &mut Words, fields: &dyn Fn(&mut Words) -> usize) {
    let (start, mut packed) = (words.len(), Words::new());
    let variant = &enums.variants()[fields(&mut packed)];
    words.push(variant.tag);
    words.resize(start + ty.words(), 0);
    let mut packed = &packed[..];
    for (field, member) in variant.members(ty) {
        let own = packed.split_off(..field.ty.words()).unwrap_or_default();
        words[start + ty.word_offset(member)..][..own.len()].copy_from_slice(own);
    }
}

/// Takes an enum off the front, and gives the position of its variant and the words of that one's fields.
///
/// An unknown tag gives the last variant: `check_tags` comes first wherever there can be one.
pub fn read_enum(ty: Type, enums: Enums, words: &mut &[u32]) -> (usize, Words) {
    let own = words.split_off(..ty.words().min(words.len())).unwrap_or_default();
    let variants = enums.variants();
    let position = position_of(variants, own.first().copied().unwrap_or(0)).unwrap_or(variants.len() - 1);
    let fields = variants[position]
        .members(ty)
        .flat_map(|(field, member)| own.iter().copied().skip(ty.word_offset(member)).take(field.ty.words()));
    (position, fields.collect())
}

/// The position of the variant that has `tag`.
pub(in crate::lang) fn position_of(variants: &[EnumVariant], tag: u32) -> Option<usize> {
    match variants.get(tag as usize) {
        Some(usual) if usual.tag == tag => Some(tag as usize),
        _ => variants.iter().position(|variant| variant.tag == tag),
    }
}

/// Refuses the words of any number of values, if an enum in one has a tag that is no variant's.
pub(crate) fn check_tags<T: Value>(words: &[u32]) -> Result<()> {
    if let Enums::Nowhere = T::ENUMS {
        return Ok(());
    }
    let (count, values) = (words.len() / T::TYPE.words(), words.chunks_exact(T::TYPE.words()));
    for (index, value) in values.enumerate() {
        if let Err((tag, variants)) = check(T::TYPE, T::ENUMS, value) {
            let name = variants[0].name.split_once("::").map_or("", |(name, _)| name);
            let holder = if count == 1 { "the value".to_owned() } else { format!("element {index}") };
            let message = format!("{holder} has the tag {tag} for a `{name}`, which has no such variant");
            return Err(Error::new(ErrorKind::Usage, message));
        }
    }
    Ok(())
}

/// [`Value::read`], unless [`check_tags`] refuses the words.
pub(crate) fn read_checked<T: Value>(words: &mut &[u32]) -> Result<T> {
    check_tags::<T>(words.get(..T::TYPE.words()).unwrap_or_default()).map(|()| T::read(words))
}

fn check(ty: Type, enums: Enums, words: &[u32]) -> Result<(), (u32, &'static [EnumVariant])> {
    let part = |index, enums| check(ty.part(index), enums, &words[ty.word_offset(index)..]);
    match enums {
        Enums::Nowhere => Ok(()),
        Enums::Whole(variants) => {
            let position = position_of(variants, words[0]).ok_or((words[0], variants))?;
            variants[position].members(ty).try_for_each(|(field, member)| part(member, field.enums))
        }
        Enums::Fields(_) | Enums::Elements(_) => {
            (0..ty.parts()).try_for_each(|index| part(index, enums.part(index)))
        }
    }
}

/// Makes one of std's enums a value, as `shader!` does for the user's.
macro_rules! std_enum {
    ($name:ident<$($generic:ident),*>: $($position:literal $variant:ident $(($field:ident $member:literal))?),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($generic: Value),*> Value for $name<$($generic),*> {
            const TYPE: Type = enum_type(&const { enum_struct(stringify!($name), &const { lay_out::<3>(Self::ENUMS) }) });
            const OWN_EQUALITY: Option<&'static str> = crate::lang::operators::first_own_equality(&[$($generic::OWN_EQUALITY),*]);
            const ENUMS: Enums = Enums::Whole(&const {
                [$(EnumVariant {
                    name: concat!(stringify!($name), "::", stringify!($variant)),
                    tag: $position,
                    fields: &const { [$(Payload { name: "0", member: $member, ty: $field::TYPE, enums: $field::ENUMS })?] },
                }),*]
            });

            #[allow(non_snake_case)]
            fn write(&self, words: &mut Words) {
                write_enum(Self::TYPE, Self::ENUMS, words, &|words| match self {
                    $($variant $(($field))? => {
                        $($field.write(words);)?
                        $position
                    })*
                });
            }

            fn read(words: &mut &[u32]) -> Self {
                let (position, fields) = read_enum(Self::TYPE, Self::ENUMS, words);
                match position {
                    $($position => $variant $(($field::read(&mut &fields[..])))?,)*
                    _ => unreachable!("it has two variants"),
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl<Masks, $($generic),*> Members<Masks> for $name<$($generic),*> {
            type View = Self;
            type Kind = Fields;
        }
    };
}
pub(super) use std_enum;
