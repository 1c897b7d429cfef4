//! Compares the signature of a WGSL function with its declaration in Rust.

use naga::common::wgsl::TypeContext;
use naga::{AddressSpace, Handle, ImageClass, StorageAccess, TypeInner};
use rustc_hash::FxHashMap;

use super::super::Access;
use super::super::names::Names;
use super::super::types::spell_texture;
use crate::graph::*;

/// A parameter that only the WGSL has in its list.
#[derive(Clone, Copy)]
pub enum Extra {
    Texture(ResourceId, Access),
    Sampler { texture: ResourceId, compares: bool },
}

pub struct Matcher<'a> {
    pub module: &'a naga::Module,
    /// The Rust type that each struct of the WGSL stands for.
    pub structs: &'a mut FxHashMap<String, Type>,
}

impl Matcher<'_> {
    /// Gives the textures and samplers with their positions, or else what does not fit.
    pub fn signature(
        &mut self,
        ours: &Function,
        theirs: &naga::Function,
    ) -> Result<Vec<(usize, Extra)>, String> {
        let (mut params, mut textures) = (ours.params.iter(), (0..).map(ResourceId).zip(&ours.resources));
        let mut extras = Vec::new();
        for (position, argument) in theirs.arguments.iter().enumerate() {
            let (name, spelling) = (argument.name.as_deref().unwrap_or_default(), self.spell(argument.ty));
            let missing = || format!("the WGSL takes `{name}: {spelling}`, which Rust does not declare");
            let differs = |rust: String| format!("`{name}` is `{spelling}` in the WGSL, but {rust} in Rust");
            match self.module.types[argument.ty].inner {
                TypeInner::Image { class, .. } => {
                    let (id, used) = textures.next().ok_or_else(missing)?;
                    let ResourceKind::Texture(ty) = used.resource.kind() else { return Err(missing()) };
                    let access = access(class);
                    let given = spell_texture(ty, access);
                    if given.replace(' ', "") != spelling.replace(' ', "") {
                        return Err(differs(format!("a `{given}`")));
                    }
                    extras.push((position, Extra::Texture(id, access)));
                }
                TypeInner::Sampler { comparison: compares } => {
                    let Some(&(_, Extra::Texture(texture, _) | Extra::Sampler { texture, .. })) =
                        extras.last()
                    else {
                        return Err(format!(
                            "the sampler `{name}` must come after the texture that brings it"
                        ));
                    };
                    extras.push((position, Extra::Sampler { texture, compares }));
                }
                ref inner => {
                    let &param = params.next().ok_or_else(missing)?;
                    let ty = ours.param_type(param);
                    let fits = match (inner, param) {
                        (&TypeInner::Pointer { base, space: AddressSpace::Function }, Param::Mut(_)) => {
                            self.fits(ty, base)?
                        }
                        (_, Param::Value(_)) => self.fits(ty, argument.ty)?,
                        _ => false,
                    };
                    if !fits {
                        return Err(differs(format!("`{}{ty}`", param.lent().map_or("", |_| "&mut "))));
                    }
                }
            }
        }
        if params.next().is_some() || textures.next().is_some() {
            let count = ours.params.len() + ours.resources.len();
            let samplers = extras.iter().filter(|(_, extra)| matches!(extra, Extra::Sampler { .. })).count();
            return Err(format!(
                "Rust declares {count} parameters, but the WGSL takes {}",
                theirs.arguments.len() - samplers
            ));
        }
        let result = theirs.result.as_ref().map(|result| result.ty);
        if !result.map_or(Ok(ours.result == Type::Unit), |theirs| self.fits(ours.result, theirs))? {
            let theirs = result.map_or("nothing".into(), |ty| format!("`{}`", self.spell(ty)));
            return Err(format!("it returns {theirs} in the WGSL, but `{}` in Rust", ours.result));
        }
        Ok(extras)
    }

    /// An error says more than `false` could: what differs inside a struct.
    fn fits(&mut self, ours: Type, theirs: Handle<naga::Type>) -> Result<bool, String> {
        let scalar = |ours: Scalar| {
            use naga::Scalar as S;
            [S::F32, S::I32, S::U32, S::BOOL, S::F16, S::I64, S::U64][ours as usize]
        };
        let theirs = &self.module.types[theirs];
        Ok(match (ours, &theirs.inner) {
            (Type::Scalar(ours), &TypeInner::Scalar(theirs)) => scalar(ours) == theirs,
            (Type::Vector(ours, width), &TypeInner::Vector { size, scalar: theirs }) => {
                scalar(ours) == theirs && width == size as u8
            }
            (_, &TypeInner::Matrix { columns, rows, .. }) => {
                ours == Type::Matrix { columns: columns as u8, rows: rows as u8 }
            }
            (
                Type::Array(element, length),
                &TypeInner::Array { base, size: naga::ArraySize::Constant(size), .. },
            ) => length == size.get() && self.fits(*element, base)?,
            (Type::Struct(ty), TypeInner::Struct { members, .. }) => {
                let name = theirs.name.clone().unwrap_or_default();
                match self.structs.insert(name.clone(), ours) {
                    None => self
                        .fields(ty, members)
                        .map_err(|cause| format!("`{ours}` differs from struct `{name}`: {cause}"))?,
                    Some(other) if other != ours => {
                        return Err(format!("struct `{name}` stands for both `{other}` and `{ours}`"));
                    }
                    Some(_) => {}
                }
                true
            }
            _ => false,
        })
    }

    fn fields(&mut self, ours: &Struct, theirs: &[naga::StructMember]) -> Result<(), String> {
        if ours.fields.len() != theirs.len() {
            return Err(format!(
                "it has {} fields in Rust and {} in the WGSL",
                ours.fields.len(),
                theirs.len()
            ));
        }
        let mut names = Names::for_fields();
        for (field, member) in ours.fields.iter().zip(theirs) {
            let (name, theirs) = (names.global(field.name), member.name.as_deref().unwrap_or_default());
            if names[name] != *theirs || !self.fits(field.ty, member.ty)? {
                let spelling = self.spell(member.ty);
                return Err(format!(
                    "Rust has `{}: {}` where the WGSL has `{theirs}: {spelling}`",
                    &names[name], field.ty
                ));
            }
        }
        Ok(())
    }

    fn spell(&self, ty: Handle<naga::Type>) -> String {
        self.module.to_ctx().type_to_string(ty)
    }
}

fn access(class: ImageClass) -> Access {
    match class {
        ImageClass::Storage { access, .. } if access.contains(StorageAccess::LOAD | StorageAccess::STORE) => {
            Access::ReadWrite
        }
        ImageClass::Storage { access, .. } if access.contains(StorageAccess::STORE) => Access::Write,
        _ => Access::Read,
    }
}
