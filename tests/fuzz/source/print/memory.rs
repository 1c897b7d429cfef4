//! Buffers, textures and workgroup memory, which are statics.
//!
//! In plain Rust each is an array, and its handle a pointer to that. Invocations are threads.

use tsl_runtime::__private::graph::{AtomicOp, Op, Type};

use super::{Printer, builtin, list, scalars_of};
use crate::ast::*;
use crate::texels::{Fetch, Format, Texture, Usage};

fn texture_type(texture: Texture, handle: &str) -> String {
    let texel = match texture.format {
        Format::Depth => "tsl_runtime::texture::Depth".to_owned(),
        _ => texture.texel().to_string(),
    };
    format!("{handle}<tsl_runtime::texture::{:?}, {texel}>", texture.dimension)
}

fn new_texture(texture: Texture, words: &[u32]) -> String {
    let (ty, count) = (texture_type(texture, "Texture"), texture.start(1));
    let words = &words[..count as usize * texture.texel().words()];
    let mut extent = texture.size[..texture.axes()].to_vec();
    extent.extend(texture.is_array().then(|| texture.layers()));
    let made = match texture.format {
        Format::Unorm => format!("from_linear_layers(&crate::images({:?}, &{words:?}))", texture.size),
        Format::Srgb => format!("from_srgb_layers(&crate::images({:?}, &{words:?}))", texture.size),
        _ => format!("from_texels({extent:?}, &crate::read::<[{}; {count}]>(&{words:?}))", texture.texel()),
    };
    let levels = if texture.levels > 1 { ".with_mipmaps().unwrap()" } else { "" };
    format!("<{ty}>::{made}.unwrap(){levels}.with_sampler(Sampler::NEAREST.wrap(Wrap::{:?}))", texture.wrap)
}

fn atomic_method(op: AtomicOp) -> String {
    match op {
        AtomicOp::Load => "load".to_owned(),
        AtomicOp::Store => "store".to_owned(),
        AtomicOp::Exchange => "swap".to_owned(),
        AtomicOp::CompareExchangeWeak => "compare_exchange_weak".to_owned(),
        _ => format!("fetch_{op:?}").to_lowercase(),
    }
}

impl Printer<'_> {
    pub(super) fn handle_type(&self, space: Space, ty: Type) -> String {
        match space {
            Space::Readable | Space::Writable => format!("Buffer<{}>", self.ty(ty.part(0))),
            Space::Workgroup => format!("Workgroup<{}>", self.ty(ty)),
            Space::Texture(texture) if texture.usage == Usage::Sampled => texture_type(texture, "Texture"),
            Space::Texture(texture) => texture_type(texture, "StorageTexture"),
        }
    }

    pub fn statics(&self) -> String {
        let lazy = |name: &str, ty: &str, value: &str| {
            format!("static {name}: std::sync::LazyLock<{ty}> = std::sync::LazyLock::new(|| {value});\n")
        };
        let declare = |&Memory { handle: Local { name, ty, role, .. }, ref words, .. }: &Memory| {
            let Role::Handle(space) = role else { unreachable!("it is a handle") };
            let handle = self.handle_type(space, ty);
            match space {
                _ if self.is_rust() => {
                    format!("static mut {name}: {} = {};\n", self.ty(ty), self.constant(ty, 0, words))
                }
                Space::Readable | Space::Writable => {
                    lazy(name, &handle, &format!("Buffer::new(&crate::read::<{}>(&{words:?}))", self.ty(ty)))
                }
                Space::Workgroup => lazy(name, &handle, "Workgroup::new()"),
                Space::Texture(texture) if texture.usage == Usage::Sampled => {
                    lazy(name, &handle, &new_texture(texture, words))
                }
                Space::Texture(texture) => {
                    lazy(
                        &format!("{name}_TEXELS"),
                        &texture_type(texture, "Texture"),
                        &new_texture(texture, words),
                    ) + &lazy(name, &handle, &format!("{name}_TEXELS.storage().unwrap()"))
                }
            }
        };
        self.program.memories.iter().map(declare).collect()
    }

    /// A function that gives the words of the program's outputs.
    pub fn outputs(&self) -> String {
        let output = |handle @ Local { name, ty, role, .. }: Local| match role {
            _ if self.is_rust() => {
                let words = scalars_of("whole", ty).join("), crate::words(");
                format!("{{ let whole = *crate::at(&raw mut {name}); [crate::words({words})].concat() }}")
            }
            Role::Handle(Space::Writable) => format!("crate::elements(gpu, &{name})"),
            _ => {
                let texture = handle.texture();
                let at = if texture.is_array() { "at.xy, at.z" } else { &"at.xyz"[..3 + texture.axes()] };
                let coordinates = Vec::from_iter(texture.coordinates(0));
                format!(
                    "crate::texels(gpu, &tsl_runtime::shader!(|at: UVec3| {name}_TEXELS.load({at})), &{coordinates:?})"
                )
            }
        };
        let outputs = list(self.program.outputs().map(output));
        format!("pub fn written(gpu: Option<&tsl_runtime::Gpu>) -> Vec<Vec<u32>> {{ vec![{outputs}] }}\n")
    }

    /// As an argument.
    fn handle(&self, handle: Local) -> String {
        let is_static = self.program.memories.iter().any(|memory| memory.handle.id == handle.id);
        format!(
            "{}{}",
            if !is_static {
                ""
            } else if self.is_rust() {
                "&raw mut "
            } else {
                "&"
            },
            handle.name
        )
    }

    pub(super) fn memory(&mut self, expr: &Expr) -> Option<String> {
        let is_rust = self.is_rust();
        Some(match &expr.kind {
            Kind::Local(handle @ Local { role: Role::Handle(_), .. }) if is_rust => {
                format!("*crate::at({})", self.handle(*handle))
            }
            Kind::Lend(place)
                if let Kind::Local(handle @ Local { role: Role::Handle(_), .. }) = place.kind =>
            {
                self.handle(handle)
            }
            Kind::Lane => if is_rust { "crate::LANE.get()" } else { "local_invocation_index" }.to_owned(),
            Kind::Length(Local { role: Role::Value, .. }) if expr.style.is_multiple_of(2) => {
                "(N as u32)".to_owned()
            }
            Kind::Length(local) if is_rust => {
                format!("({}.len() as u32)", self.operand(&Expr::new(Kind::Local(*local), local.ty)))
            }
            Kind::Length(local) => format!("{}.len()", local.name),
            Kind::Barrier(_) if is_rust => "crate::barrier()".to_owned(),
            Kind::Barrier(op) => format!("{}()", builtin(*op)),
            Kind::UniformLoad(place) if is_rust => {
                let barrier = self.expr(&Expr::new(Kind::Barrier(Op::WorkgroupBarrier), Type::Unit));
                format!("{{ {barrier}; let loaded = {}; {barrier}; loaded }}", self.expr(place))
            }
            Kind::UniformLoad(place) => format!("workgroup_uniform_load({})", self.expr(place)),
            Kind::Atomic(op, operands) => self.atomic(*op, operands),
            Kind::Texture(handle, fetch, operands) if is_rust => {
                let Texture { dimension, format, usage, size, levels, wrap } = handle.texture();
                let texture = format!(
                    "crate::Texture {{ dimension: crate::Dimension::{dimension:?}, format: crate::Format::{format:?}, \
                     usage: crate::Usage::{usage:?}, size: {size:?}, levels: {levels}, wrap: crate::Wrap::{wrap:?} }}"
                );
                let operands = list(operands.iter().map(|operand| self.data(operand)));
                let ty = self.ty(expr.ty);
                format!(
                    "crate::fetch::<{ty}, _>({texture}, crate::Fetch::{fetch:?}, &[{operands}], {})",
                    self.handle(*handle)
                )
            }
            Kind::Texture(handle, fetch, operands) => self.fetch(*handle, *fetch, operands),
            _ => return None,
        })
    }

    fn atomic(&mut self, op: AtomicOp, operands: &[Expr]) -> String {
        let (place, mut given, method) =
            (self.operand(&operands[0]), self.all(&operands[1..]), atomic_method(op));
        if !self.is_rust() {
            return format!("{place}.{method}({})", list(given));
        }
        let compares = op == AtomicOp::CompareExchangeWeak;
        given.extend(vec!["crate::Relaxed".to_owned(); 1 + usize::from(compares)]);
        let ty = scalars(operands[0].ty)[0];
        let call = format!("crate::atomic_{ty}(&raw mut {place}).{method}({})", list(given));
        if compares { format!("crate::exchanged({call})") } else { call }
    }

    fn fetch(&mut self, handle: Local, fetch: Fetch, operands: &[Expr]) -> String {
        let (texture, mut operands) = (handle.texture(), self.all(operands));
        let (method, offset) = match fetch {
            Fetch::Load if operands.len() > 1 + usize::from(texture.is_array()) => ("load_level", [0; 3]),
            Fetch::Load => ("load", [0; 3]),
            Fetch::Sample(offset) => ("sample_level", offset),
            Fetch::Gather(component, offset) => {
                operands.extend((texture.format != Format::Depth).then(|| component.to_string()));
                ("gather", offset)
            }
            Fetch::Compare(offset) => ("sample_compare_level", offset),
            Fetch::GatherCompare(offset) => ("gather_compare", offset),
            Fetch::Store if let Usage::Atomic(op) = texture.usage => {
                return format!(
                    "{}.atomic_{}({})",
                    handle.name,
                    format!("{op:?}").to_lowercase(),
                    list(operands)
                );
            }
            Fetch::Store => ("store", [0; 3]),
            Fetch::Size => (if operands.is_empty() { "size" } else { "level_size" }, [0; 3]),
            Fetch::Levels => ("levels", [0; 3]),
            Fetch::Layers => ("layers", [0; 3]),
        };
        let (axes, mut receiver) = (texture.axes(), handle.name.to_owned());
        if offset != [0; 3] {
            receiver += &format!(".offset(ivec{axes}({}))", list(offset[..axes].iter().map(i8::to_string)));
        }
        format!("{receiver}.{method}({})", list(operands))
    }
}
