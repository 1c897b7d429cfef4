//! Where the parts of a value lie in a uniform block or a buffer.

use crate::graph::{Input, Type};
use crate::wgsl::{Binding, BindingKind, BufferLayout, Components, Memory, UniformMember};

/// Where a value lies in a uniform block or a buffer, and the way to its parts.
///
/// An enum is a struct whose first field is its tag.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let pairs = Uniform::new([(0.0_f32, Vec3::ZERO); 4]);
/// let compiled = shader!(|i: u32| pairs[i].1).compile()?;
/// let second = compiled.member_of(&pairs).and_then(|member| member.layout().element(2)?.field("1")).unwrap();
/// assert_eq!((second.offset(), second.size(), &*second.type_name()), (80, 12, "Vec3"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLayout {
    ty: Type,
    memory: Memory,
    offset: u32,
}

impl MemoryLayout {
    /// The bytes before it in the whole block or buffer.
    pub fn offset(self) -> u32 {
        self.offset
    }

    /// Its size in bytes.
    pub fn size(self) -> u32 {
        self.memory.extent(self.ty).size
    }

    /// Its type as Rust spells it.
    pub fn type_name(self) -> String {
        self.ty.to_string()
    }

    /// Its type, if it is a scalar, a vector or an atomic. A `bool` lies in memory as a `u32`.
    pub fn components(self) -> Option<Components> {
        let scalar = self.ty.scalar().filter(|_| !matches!(self.ty, Type::Matrix { .. }))?;
        Some(Components { scalar, count: self.ty.width() })
    }

    /// The fields of a struct or a tuple, each with its name in Rust.
    pub fn fields(self) -> impl Iterator<Item = (&'static str, Self)> {
        let whole = if let Type::Struct(ty) = self.ty { Some(ty) } else { None };
        let fields = whole.into_iter().flat_map(move |ty| ty.fields.iter().zip(self.memory.offsets(ty)));
        fields.map(move |(field, offset)| (field.name, self.part(field.ty, offset)))
    }

    /// One of its [`fields`](Self::fields).
    pub fn field(self, name: &str) -> Option<Self> {
        self.fields().find_map(|(own, field)| (own == name).then_some(field))
    }

    /// The number of elements of an array, columns of a matrix or components of a vector, and otherwise 0.
    pub fn element_count(self) -> u32 {
        if let Type::Struct(_) = self.ty { 0 } else { self.ty.parts() }
    }

    /// One of those.
    pub fn element(self, index: u32) -> Option<Self> {
        let element = (index < self.element_count()).then(|| self.ty.part(0))?;
        let stride = match self.ty {
            Type::Array(..) => self.memory.stride(element),
            _ => self.memory.extent(element).padded(2),
        };
        Some(self.part(element, index * stride))
    }

    fn part(self, ty: Type, offset: u32) -> Self {
        Self { ty, offset: self.offset + offset, ..self }
    }
}

impl UniformMember {
    /// Where it and its parts lie in its block.
    pub fn layout(&self) -> MemoryLayout {
        let ty = self.resource.as_ref().map_or(Input::ScreenSize.ty(), |uniform| uniform.kind().ty());
        MemoryLayout { ty, memory: Memory::Uniform, offset: self.offset }
    }
}

impl Binding {
    /// Where the value of a uniform buffer lies, or the first element of a storage buffer.
    pub fn layout(&self) -> Option<MemoryLayout> {
        let BufferLayout { element, memory, offset, .. } = self.buffer_layout()?;
        Some(MemoryLayout { ty: element, memory, offset })
    }

    /// Where the header of a storage buffer lies, if it has one.
    pub fn header_layout(&self) -> Option<MemoryLayout> {
        Some(MemoryLayout { ty: self.resource.header()?, memory: Memory::Storage, offset: 0 })
    }

    fn buffer_layout(&self) -> Option<BufferLayout> {
        matches!(self.kind, BindingKind::Buffer { .. } | BindingKind::UniformBuffer)
            .then(|| BufferLayout::of(&self.resource))
    }
}
