//! The numbers of accessors: strided, normalised, sparse, or with no buffer view.

use std::rc::Rc;
use std::sync::Arc;

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::{Accessor, Index};

use super::reader::FileReader;
use super::{PlacedFault, fault, item, known};
use crate::Result;

impl FileReader<'_, '_> {
    /// Of an accessor of one of these types, with how many numbers each element has.
    pub fn floats(&mut self, index: Index<Accessor>, types: &[Type]) -> Result<(Arc<[f32]>, usize)> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let mut read = || {
            let (component, width) = format_of(accessor, types)?;
            if !self.floats.contains_key(&index.value()) {
                let numbers = self.numbers(accessor, component, width, |bytes| {
                    float(bytes, component, accessor.normalized)
                })?;
                self.floats.insert(index.value(), numbers.into());
            }
            Ok((self.floats[&index.value()].clone(), width))
        };
        read().within(|| format!("accessor {index}"))
    }

    /// Of an accessor of unsigned integers.
    pub fn integers(&mut self, index: Index<Accessor>, ty: Type) -> Result<Rc<[u32]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let mut read = || {
            let (component, width) = format_of(accessor, &[ty])?;
            check_unsigned(component)?;
            if !self.integers.contains_key(&index.value()) {
                let numbers = self.numbers(accessor, component, width, unsigned)?;
                self.integers.insert(index.value(), numbers.into());
            }
            Ok(self.integers[&index.value()].clone())
        };
        read().within(|| format!("accessor {index}"))
    }

    fn numbers<T: Copy + Default>(
        &mut self,
        accessor: &Accessor,
        component: ComponentType,
        width: usize,
        number: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let (count, size) = (accessor.count.0, component.size());
        if count == 0 {
            return Err(fault("its count is 0"));
        }
        let elements = |reader: &Self| -> Result<Option<Vec<T>>> {
            let Some(view) = accessor.buffer_view else { return Ok(None) };
            let bytes = reader.view(view)?;
            let stride = reader.root.buffer_views[view.value()].byte_stride.map_or(0, |stride| stride.0);
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            let elements = strided(bytes, offset, count, size * width, stride)?;
            Ok(Some(elements.flat_map(|element| element.chunks(size).map(&number)).collect()))
        };
        // What a view holds is no larger than the file, and its own error says more.
        let given = elements(self)?;
        self.spend(count.saturating_mul(width as u64))?;
        let mut numbers = given.unwrap_or_else(|| vec![T::default(); count as usize * width]);

        let Some(sparse) = &accessor.sparse else { return Ok(numbers) };
        let mut replace = || {
            let (indices, values, given) = (&sparse.indices, &sparse.values, sparse.count.0);
            let index_type = known(indices.component_type, "componentType")?.0;
            check_unsigned(index_type)?;
            if given > count {
                return Err(fault(format!("there are {given} for {count} elements")));
            }
            let indices =
                strided(self.view(indices.buffer_view)?, indices.byte_offset.0, given, index_type.size(), 0)?;
            let values =
                strided(self.view(values.buffer_view)?, values.byte_offset.0, given, size * width, 0)?;
            for (index, value) in indices.map(unsigned).zip(values) {
                let element = numbers.chunks_mut(width).nth(index as usize);
                let element =
                    element.ok_or_else(|| fault(format!("one is for element {index} of {count}")))?;
                element.iter_mut().zip(value.chunks(size)).for_each(|(old, new)| *old = number(new));
            }
            Ok(())
        };
        replace().within(|| "its sparse values")?;
        Ok(numbers)
    }
}

fn format_of(accessor: &Accessor, types: &[Type]) -> Result<(ComponentType, usize)> {
    let ty = known(accessor.type_, "type")?;
    if !types.contains(&ty) {
        let name = |ty: &Type| format!("{ty:?}").to_uppercase();
        let wanted = Vec::from_iter(types.iter().map(name)).join(" or ");
        return Err(fault(format!("its type is {}, where it must be {wanted}", name(&ty))));
    }
    Ok((known(accessor.component_type, "componentType")?.0, ty.multiplicity()))
}

fn check_unsigned(component: ComponentType) -> Result<()> {
    match component {
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Ok(()),
        other => Err(fault(format!("its components are {other:?}, where they must be unsigned integers"))),
    }
}

/// `count` elements of `size` bytes. With a `stride` of zero they are packed.
fn strided(
    view: &[u8],
    offset: u64,
    count: u64,
    size: usize,
    stride: usize,
) -> Result<impl Iterator<Item = &[u8]>> {
    let stride = if stride == 0 { size } else { stride };
    if stride < size {
        return Err(fault(format!("its elements have {size} bytes, but its view's stride is {stride}")));
    }
    let end = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
    if end > view.len() as u128 {
        return Err(fault(format!("its {count} elements end at byte {end} of a view of {}", view.len())));
    }
    Ok(view[offset as usize..].chunks(stride).take(count as usize).map(move |element| &element[..size]))
}

fn unsigned(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

fn float(bytes: &[u8], component: ComponentType, is_normalized: bool) -> f32 {
    let bits = unsigned(bytes);
    let (number, most) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32767.0),
        ComponentType::U16 => (bits as f32, 65535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if is_normalized { (number / most).max(-1.0) } else { number }
}
