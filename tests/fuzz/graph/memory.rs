//! Buffers, textures and workgroup memory: made, used and read back.

use std::panic::Location;
use std::sync::Arc;

use tsl_runtime::__private::graph::{
    self, AtomicOp, BufferData, Builder, Contents, Dimension, Place, Resource,
};
use tsl_runtime::__private::graph::{ResourceId, ResourceKind, Root, Sampler, Scalar, Step, Texels};
use tsl_runtime::__private::graph::{
    TextureCall, TextureClass, TextureData, TextureOp, TextureType, Type, ValueId,
};
use tsl_runtime::{Gpu, Result, Shader, UVec3, UVec4, Value};

use super::{Bound, Lowering};
use crate::ast::*;
use crate::texels::{Fetch, Format, Texture, Usage};

fn storage_format(texture: Texture) -> Option<&'static str> {
    match texture.format {
        Format::Uint if let Usage::Atomic(_) = texture.usage => Some("r32uint"),
        Format::Sint if let Usage::Atomic(_) = texture.usage => Some("r32sint"),
        Format::Uint => Some("rgba32uint"),
        Format::Sint => Some("rgba32sint"),
        Format::Float => Some("rgba32float"),
        Format::Unorm => Some("rgba8unorm"),
        Format::Srgb | Format::Depth => None,
    }
}

fn texture_kind(texture: Texture) -> ResourceKind {
    let scalar = texture.texel().scalar().unwrap_or(Scalar::F32);
    let class = match (texture.usage, storage_format(texture)) {
        (Usage::Loaded | Usage::Stored | Usage::Atomic(_), Some(format)) => {
            TextureClass::Storage { scalar, format }
        }
        _ if texture.format == Format::Depth => TextureClass::Depth { multisampled: false },
        _ => TextureClass::Color { scalar, multisampled: false },
    };
    ResourceKind::Texture(TextureType { dimension: texture.dimension, class })
}

/// That of one of a program's [bindings](Program::bindings).
pub fn resource(binding: &[Memory]) -> Resource {
    let (memory, header) = binding.split_last().expect("a memory");
    let kind = match memory.handle.role {
        Role::Handle(Space::Texture(texture)) => texture_kind(texture),
        Role::Handle(Space::Workgroup) => ResourceKind::Workgroup(memory.handle.ty),
        _ => ResourceKind::Buffer(memory.handle.ty.part(0)),
    };
    Resource::with_header(header.first().map(|header| header.handle.ty), kind, contents(binding))
}

/// What it holds at first.
pub fn contents(binding: &[Memory]) -> Contents {
    let handle = binding[binding.len() - 1].handle;
    let words = Vec::from_iter(binding.iter().flat_map(|memory| memory.words.iter().copied()));
    let texture = match handle.role {
        Role::Handle(Space::Texture(texture)) => texture,
        Role::Handle(Space::Workgroup) => return Contents::None,
        _ => return Contents::Buffer(BufferData::new(handle.ty.parts(), words)),
    };
    let level = |level| {
        let texels = texture.coordinates(level).filter_map(|at| texture.locate(level, at)).map(|start| {
            [0, 1, 2, 3]
                .map(|channel| if channel < texture.texel().words() { words[start + channel] } else { 0 })
        });
        let bytes = |texel: [u32; 4]| texel.map(|word| f32::from_bits(word) as u8 * 255);
        match texture.format {
            Format::Unorm => Texels::Unorm(texels.map(bytes).collect()),
            Format::Srgb => Texels::Srgb(texels.map(bytes).collect()),
            _ => Texels::Words(texels.collect()),
        }
    };
    let mut data = TextureData::new(texture.size, (0..texture.levels).map(level).collect());
    Arc::get_mut(&mut data).expect("it is new").storage_format = storage_format(texture);
    Contents::Texture(data, Sampler::NEAREST.wrap(texture.wrap))
}

/// The size and alignment in bytes, by the table of the WGSL specification, and the offset of each
/// word. A `bool` is a `u32`.
fn layout(ty: Type) -> (usize, usize, Vec<usize>) {
    if let Type::Scalar(_) | Type::Atomic(_) | Type::Vector(..) = ty {
        let bytes = if ty.part(0) == Type::F16 { 2 } else { 4 };
        let size = bytes * ty.words();
        return (size, size.next_power_of_two(), (0..size).step_by(bytes).collect());
    }
    let (mut end, mut alignment, mut offsets) = (0_usize, 1, Vec::new());
    for (size, own, inner) in (0..ty.parts()).map(|part| layout(ty.part(part))) {
        let start = end.next_multiple_of(own);
        offsets.extend(inner.into_iter().map(|offset| start + offset));
        (end, alignment) = (start + size, alignment.max(own));
    }
    (end.next_multiple_of(alignment), alignment, offsets)
}

/// A shader, and the resource that it reads.
type Reader = (Resource, Shader<fn(UVec3) -> UVec4>);

/// Reads memory back, with a small shader for each kind that is compiled once.
#[derive(Default)]
pub struct Readers(Vec<Reader>);

impl Readers {
    /// The words of `resource`, whose elements or texels make up a `ty`.
    pub fn read(
        &mut self,
        gpu: Option<&Gpu>,
        resource: &Resource,
        ty: Type,
        texture: Option<Texture>,
    ) -> Result<Vec<u32>> {
        let on_host = match &*resource.contents() {
            Contents::Buffer(data) => data.copies.host().map(|words| words.to_vec()),
            Contents::Texture(data, _) => data
                .copies
                .host()
                .map(|levels| (0..ty.words() / 4).flat_map(|at| levels[0].get(at)).collect()),
            _ => None,
        };
        let Some(gpu) = gpu.filter(|_| on_host.is_none()) else { return Ok(on_host.unwrap_or_default()) };
        let (kind, coordinates): (_, Vec<_>) = match texture {
            Some(texture) => (
                texture_kind(Texture { usage: Usage::Sampled, ..texture }),
                texture.coordinates(0).map(UVec3::from).collect(),
            ),
            None => (
                ResourceKind::Buffer(Type::U32),
                layout(ty).2.into_iter().map(|at| UVec3::X * (at / 4) as u32).collect(),
            ),
        };
        let known = self.0.iter().position(|(source, _)| source.kind() == kind).unwrap_or_else(|| {
            self.0.push(reader(kind));
            self.0.len() - 1
        });
        let (source, reader) = &self.0[known];
        source.point_at(resource);
        let words = gpu.map(reader, &coordinates)?.into_iter();
        if texture.is_some() {
            return Ok(words.flat_map(|texel| texel.to_array()).collect());
        }
        let cut = |((word, at), scalar): ((UVec4, usize), Type)| {
            if scalar == Type::F16 { word.x >> (at % 4 * 8) & 0xffff } else { word.x }
        };
        Ok(words.zip(layout(ty).2).zip(scalars(ty)).map(cut).collect())
    }
}

fn reader(kind: ResourceKind) -> Reader {
    let (mut code, source) = (Builder::new("read", Location::caller()), Resource::new(kind, Contents::None));
    let (at, id) = (code.param("at", UVec3::TYPE), code.resource(&source, "source"));
    let words = if let ResourceKind::Texture(TextureType { dimension, .. }) = kind {
        let axes = match dimension {
            Dimension::D1 => 1,
            Dimension::D3 => 3,
            _ => 2,
        };
        let (coordinate, level) = (code.swizzle(at, &[0, 1, 2][..axes]), code.zero(Type::U32));
        let layer = (dimension == Dimension::D2Array).then(|| code.part(at, 2));
        let texel = code.texture(TextureCall {
            layer,
            ..TextureCall::new(id, TextureOp::Load(Some(level)), Some(coordinate))
        });
        code.bitcast(texel, Scalar::U32)
    } else {
        let index = code.part(at, 0);
        let word = code.load(Place::from(id).then(Step::Index(index)));
        code.splat(UVec4::TYPE, word)
    };
    code.return_(Some(words));
    (source, Shader::from_function(Ok(code.finish(UVec4::TYPE))))
}

impl Lowering<'_> {
    fn in_memory(&mut self, expr: &Expr) -> Place {
        let Bound::Place(place, _) = self.place(expr) else { unreachable!("it is in memory") };
        place
    }

    pub(super) fn resource(&mut self, handle: Local) -> ResourceId {
        let Bound::Place(Place { root: Root::Resource(id), .. }, _) = self.local(handle) else {
            unreachable!("it is a handle")
        };
        id
    }

    pub(super) fn uniform_load(&mut self, place: &Expr) -> ValueId {
        let load = graph::Expr::UniformLoad(self.in_memory(place));
        self.code.value(load, place.ty)
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, operands: &[Expr], ty: Type) -> ValueId {
        let (place, given) = (self.in_memory(&operands[0]), self.all(&operands[1..]));
        let ty = if ty == Type::Unit && op != AtomicOp::Store { operands[1].ty } else { ty };
        self.code.value(graph::Expr::Atomic(op, place, given.into()), ty)
    }

    pub(super) fn texture(&mut self, handle: Local, fetch: Fetch, operands: &[Expr]) -> ValueId {
        let (texture, mut operands) = (handle.texture(), self.all(operands).into_iter());
        let coordinate = (fetch != Fetch::Size).then(|| operands.next()).flatten();
        let layer = coordinate.filter(|_| texture.is_array()).and_then(|_| operands.next());
        let (op, offset) = match (fetch, operands.next()) {
            (Fetch::Load, None) if texture.usage == Usage::Sampled => {
                (TextureOp::Load(Some(self.code.zero(Type::U32))), [0; 3])
            }
            (Fetch::Load, level) => (TextureOp::Load(level), [0; 3]),
            (Fetch::Sample(offset), Some(level)) => (TextureOp::SampleLevel(level), offset),
            (Fetch::Gather(component, offset), _) => (TextureOp::Gather(component), offset),
            (Fetch::Compare(offset), Some(depth)) => (TextureOp::SampleCompareLevel(depth), offset),
            (Fetch::GatherCompare(offset), Some(depth)) => (TextureOp::GatherCompare(depth), offset),
            (Fetch::Store, Some(value)) if let Usage::Atomic(op) = texture.usage => {
                (TextureOp::Atomic(op, value), [0; 3])
            }
            (Fetch::Store, Some(texel)) => (TextureOp::Store(texel), [0; 3]),
            (Fetch::Size, level) => (TextureOp::Size(level), [0; 3]),
            (Fetch::Levels, _) => (TextureOp::Levels, [0; 3]),
            (Fetch::Layers, _) => (TextureOp::Layers, [0; 3]),
            (_, None) => unreachable!("an operand is missing"),
        };
        let call = TextureCall { layer, offset, ..TextureCall::new(self.resource(handle), op, coordinate) };
        self.code.texture(call)
    }
}
