//! A compiled program, imported from its own WGSL.

use naga::{AddressSpace, ArraySize, Handle, Module, TypeInner};
use tsl_runtime::__private::graph::{
    Builder, Contents, Location, Resource, ResourceKind, ResourceView, Scalar, Type, Words,
};
use tsl_runtime::__private::import::{Import, Language, Supplied, Translations};
use tsl_runtime::engine::Bindable;
use tsl_runtime::{Compiled, ComputeProgram, Result, Shader};

use crate::generics::{array, structure};

/// Gives the program, and the buffers that it has in place of the first one's. The WGSL stores a `bool` as a `u32`, so
/// they have other types.
pub fn import(compiled: &Compiled) -> Result<(ComputeProgram, Vec<[Resource; 2]>)> {
    let module = naga::front::wgsl::parse_str(&compiled.wgsl_for_naga()).expect("it parsed before");
    let (mut code, mut arguments, mut stand_ins) =
        (Builder::new("imported", Location::caller()), Vec::new(), Vec::new());
    for (_, global) in module.global_variables.iter() {
        let name = leaked(&global.name);
        let bound = || {
            resource(
                &compiled.interface().bindings.iter().find(|binding| binding.name == name).unwrap().handle(),
            )
        };
        let supplied = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Uniform, _) => {
                let mut words = Words::new();
                read(&module, &module.types[global.ty].inner, &compiled.uniform_bytes()?, &mut words);
                let uniform =
                    Resource::new(ResourceKind::Uniform(ours(&module, global.ty)), Contents::Value(words));
                let uniform = code.resource(&uniform, name);
                Supplied::Value(code.read(uniform))
            }
            (AddressSpace::Storage { .. }, inner) => {
                let (header, elements) = match inner {
                    TypeInner::Struct { members, .. } => (Some(ours(&module, members[0].ty)), members[1].ty),
                    _ => (None, global.ty),
                };
                let buffer = Resource::with_header(
                    header,
                    ResourceKind::Buffer(ours(&module, elements).part(0)),
                    Contents::None,
                );
                stand_ins.push([buffer.clone(), bound()]);
                Supplied::View(ResourceView::of(&buffer), name)
            }
            (_, TypeInner::Image { .. }) => Supplied::View(ResourceView::of(&bound()), name),
            _ => continue,
        };
        arguments.push((name, supplied));
    }
    let entry = &module.entry_points[0];
    let (text, name, at) = (compiled.wgsl(), entry.name.clone().leak(), Location::caller());
    let import =
        Import { language: Language::Wgsl, file: "printed.wgsl", text, name, result: Type::Unit, at };
    import.call(&mut code, &arguments, &mut Translations::default())?;
    Ok((
        ComputeProgram::new(&Shader::from_function(Ok(code.finish(Type::Unit))), entry.workgroup_size),
        stand_ins,
    ))
}

fn resource(handle: &impl Bindable) -> Resource {
    handle.resource().clone()
}

fn leaked(name: &Option<String>) -> &'static str {
    name.clone().unwrap_or_default().leak()
}

fn ours(module: &Module, ty: Handle<naga::Type>) -> Type {
    let scalar = |theirs: naga::Scalar| match theirs {
        naga::Scalar::F32 => Scalar::F32,
        naga::Scalar::F16 => Scalar::F16,
        naga::Scalar::I32 => Scalar::I32,
        naga::Scalar::U32 => Scalar::U32,
        naga::Scalar::I64 => Scalar::I64,
        naga::Scalar::U64 => Scalar::U64,
        other => unreachable!("no memory holds {other:?}"),
    };
    match module.types[ty].inner {
        TypeInner::Scalar(theirs) => Type::Scalar(scalar(theirs)),
        TypeInner::Atomic(theirs) => Type::Atomic(scalar(theirs)),
        TypeInner::Vector { size, scalar: theirs } => Type::Vector(scalar(theirs), size as u8),
        TypeInner::Matrix { columns, rows, .. } => Type::Matrix { columns: columns as u8, rows: rows as u8 },
        TypeInner::Array { base, size, .. } => {
            array(ours(module, base), if let ArraySize::Constant(length) = size { length.get() } else { 1 })
        }
        TypeInner::Struct { ref members, .. } => structure(
            leaked(&module.types[ty].name),
            members.iter().map(|member| (leaked(&member.name), ours(module, member.ty))),
        ),
        ref other => unreachable!("no memory holds {other:?}"),
    }
}

/// Adds the value that `bytes` start with.
fn read(module: &Module, ty: &TypeInner, bytes: &[u8], words: &mut Words) {
    let mut parts = |part: &TypeInner, count: u32, stride: u32| {
        (0..count).for_each(|position| read(module, part, &bytes[(position * stride) as usize..], words));
    };
    match *ty {
        TypeInner::Scalar(scalar) => {
            let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
            words.extend(bytes[..scalar.width.into()].chunks(4).map(word));
        }
        TypeInner::Vector { size, scalar } => {
            parts(&TypeInner::Scalar(scalar), size as u32, scalar.width.into())
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            parts(
                &TypeInner::Vector { size: rows, scalar },
                columns as u32,
                4 * (rows as u32).next_power_of_two(),
            );
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
            parts(&module.types[base].inner, length.get(), stride)
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().for_each(|member| {
                read(module, &module.types[member.ty].inner, &bytes[member.offset as usize..], words)
            });
        }
        ref other => unreachable!("no uniform holds {other:?}"),
    }
}
