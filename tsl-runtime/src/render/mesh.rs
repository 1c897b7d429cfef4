//! Triangles, made from slices.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec4};

use super::{triangles, usage};
#[cfg(feature = "wgpu")]
use crate::Draw;
use crate::engine::{Bindable, HandleId, HeldBuffer};
use crate::material::AnyHandle;
use crate::material::shading::inputs::{INPUTS, MeshVertex, Slopes};
use crate::material::shading::slopes::fit;
use crate::reflect::VertexBuffer;
use crate::{Attribute, Buffer, Result, Value};

/// Indexed triangles whose front is counter-clockwise. It needs no device, and is cheap to clone.
///
/// ```
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::render::Mesh;
///
/// let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
/// let triangle = Mesh::builder(&corners).uvs(&corners.map(Vec3::truncate)).build()?;
/// assert_eq!(triangle.vertex_count(), 3);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    pub(super) shape: Arc<Geometry>,
    pub(super) colors: Option<Buffer<Vec4>>,
    pub(super) streams: Streams,
}

pub(super) struct Geometry {
    vertices: Buffer<MeshVertex>,
    indices: Buffer<u32>,
    pub index_count: u32,
    pub has_uvs: [bool; 2],
    /// Of the box around its triangles.
    pub centre: Vec3,
    /// Only displacement needs them.
    slopes: OnceLock<Result<Buffer<Slopes>>>,
}

/// The slices of a [`Mesh`] that is not built yet. All but the indices have one element for each vertex.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct MeshBuilder<'a> {
    positions: &'a [Vec3],
    indices: Option<&'a [u32]>,
    normals: Option<&'a [Vec3]>,
    uvs: [Option<&'a [Vec2]>; 2],
}

/// The values of patches' attributes.
#[derive(Clone, Default)]
pub(super) struct Streams(Vec<AttributeValues>);

#[derive(Clone)]
struct AttributeValues {
    attribute: AnyHandle,
    buffer: HandleId,
    #[cfg(feature = "wgpu")]
    feed: FeedAttribute,
}

#[cfg(feature = "wgpu")]
pub(super) type FeedAttribute = Arc<dyn Fn(&mut Draw<'_, '_>) + Send + Sync>;

impl<'a> MeshBuilder<'a> {
    /// Three for each triangle. Without them, each three vertices are one.
    pub fn indices(self, indices: &'a [u32]) -> Self {
        Self { indices: Some(indices), ..self }
    }

    /// Without them, each vertex gets the mean of its triangles' normals.
    pub fn normals(self, normals: &'a [Vec3]) -> Self {
        Self { normals: Some(normals), ..self }
    }

    /// The first set of texture coordinates. (0, 0) is the top left of a picture.
    pub fn uvs(self, uvs: &'a [Vec2]) -> Self {
        Self { uvs: [Some(uvs), self.uvs[1]], ..self }
    }

    /// The second set.
    pub fn uvs1(self, uvs: &'a [Vec2]) -> Self {
        Self { uvs: [self.uvs[0], Some(uvs)], ..self }
    }

    /// Checks the slices and copies them.
    #[track_caller]
    pub fn build(self) -> Result<Mesh> {
        let Self { positions, normals, uvs, .. } = self;
        let count = positions.len();
        let lengths = [
            ("normals", normals.map(<[_]>::len)),
            ("uvs", uvs[0].map(<[_]>::len)),
            ("uvs1", uvs[1].map(<[_]>::len)),
        ];
        for (what, length) in lengths {
            check_length(what, length.unwrap_or(count), count, "vertices")?;
        }
        if let Some(index) = positions.iter().position(|position| !position.is_finite()) {
            return Err(usage(format!("position {index} of the mesh is {}", positions[index])).here());
        }
        let indices = self.indices.map_or_else(|| (0..count as u32).collect(), <[u32]>::to_vec);
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(usage(format!("the mesh has the index {index}, but only {count} vertices")).here());
        }
        let Some(index_count) = u32::try_from(indices.len()).ok().filter(|count| count.is_multiple_of(3))
        else {
            return Err(usage(format!(
                "the mesh has {} corners, which are not whole triangles",
                indices.len()
            ))
            .here());
        };

        let computed = std::cell::LazyCell::new(|| triangles::smooth_normals(positions, &indices));
        let changing = triangles::changing_uvs(count, uvs, &indices);
        let vertex = |(index, &position): (usize, &Vec3)| {
            let normal =
                normals.and_then(|normals| normals[index].try_normalize()).unwrap_or_else(|| computed[index]);
            let [uv, uv1] = uvs.map(|uvs| uvs.map_or(Vec2::ZERO, |uvs| uvs[index]));
            MeshVertex { position: position.extend(changing[index].into()), normal, uvs: (uv, uv1).into() }
        };
        let corners = indices.iter().map(|&index| positions[index as usize]);
        let [least, most] =
            [Vec3::min, Vec3::max].map(|pick| corners.clone().reduce(pick).unwrap_or_default());
        let shape = Geometry {
            vertices: Buffer::new(&positions.iter().enumerate().map(vertex).collect::<Vec<_>>()),
            indices: Buffer::new(&indices),
            index_count,
            has_uvs: uvs.map(|uvs| uvs.is_some()),
            centre: least.midpoint(most),
            slopes: OnceLock::new(),
        };
        Ok(Mesh { shape: Arc::new(shape), colors: None, streams: Streams::default() })
    }
}

impl Mesh {
    /// Starts a mesh with these vertices.
    pub fn builder(positions: &[Vec3]) -> MeshBuilder<'_> {
        MeshBuilder { positions, ..Default::default() }
    }

    /// The number of its vertices.
    pub fn vertex_count(&self) -> usize {
        self.shape.vertices.len()
    }

    /// The same triangles with a linear colour and a straight alpha for each vertex, for materials with
    /// `vertex_colors`.
    #[track_caller]
    pub fn with_colors(&self, colors: &[Vec4]) -> Result<Self> {
        check_length("colours", colors.len(), self.vertex_count(), "vertices")?;
        Ok(Self { colors: Some(Buffer::new(colors)), ..self.clone() })
    }

    /// The same triangles with a value of a patch's `attribute` for each vertex.
    #[track_caller]
    pub fn with_attribute<T: Value>(&self, attribute: &Attribute<T>, values: &[T]) -> Result<Self> {
        let streams = self.streams.with(attribute, values, self.vertex_count(), false)?;
        Ok(Self { streams, ..self.clone() })
    }

    /// Three for each triangle.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.shape.indices.get()
    }

    /// What it has for a vertex buffer of a [material's program](crate::material::Material::program), or else
    /// what that buffer's attribute points at.
    ///
    /// # Errors
    /// If there is neither, as for instances.
    #[track_caller]
    pub fn held(&self, slot: &VertexBuffer) -> Result<HeldBuffer> {
        let own = match slot.handle() {
            None => Some(self.shape.vertices.id()),
            Some(handle) if handle == INPUTS.vertex_color.id() => self.colors.as_ref().map(Bindable::id),
            Some(handle) if handle == INPUTS.slopes.id() => Some(self.slopes()?.id()),
            Some(handle) => {
                let mut streams = self.streams.0.iter();
                streams.find(|values| values.attribute.id() == handle).map(|values| values.buffer.clone())
            }
        };
        match own.map_or_else(|| slot.held(), |buffer| slot.held_from(&buffer)) {
            Some(held) => Ok(held),
            None => Err(usage(format!("the mesh has nothing for the vertex buffer `{}`", slot.name)).here()),
        }
    }

    fn slopes(&self) -> Result<&Buffer<Slopes>> {
        let Geometry { vertices, indices, slopes, .. } = &*self.shape;
        let slopes = slopes.get_or_init(|| Ok(Buffer::new(&fit(&vertices.get()?, &indices.get()?))));
        slopes.as_ref().map_err(Clone::clone)
    }

    #[cfg(feature = "wgpu")]
    pub(super) fn feed(&self, draw: &mut Draw<'_, '_>, needs_slopes: bool) -> Result<()> {
        let Geometry { vertices, indices, .. } = &*self.shape;
        draw.vertex_buffer(0, vertices).index_buffer(indices);
        if let Some(colors) = &self.colors {
            draw.attribute(&INPUTS.vertex_color, colors);
        }
        if needs_slopes {
            draw.attribute(&INPUTS.slopes, self.slopes()?);
        }
        self.streams.feed(draw);
        Ok(())
    }
}

impl Streams {
    #[track_caller]
    pub fn with<T: Value>(
        &self,
        attribute: &Attribute<T>,
        values: &[T],
        count: usize,
        per_instance: bool,
    ) -> Result<Self> {
        let handle = AnyHandle::from(attribute);
        if handle.is_per_instance() != per_instance {
            let (step, owner) = if per_instance { ("vertex", "Mesh") } else { ("instance", "Instances") };
            return Err(usage(format!(
                "the attribute has a value for each {step}, so give it to the `{owner}`"
            ))
            .here());
        }
        check_length(
            "values of the attribute",
            values.len(),
            count,
            if per_instance { "instances" } else { "vertices" },
        )?;
        let buffer = Buffer::new(values);
        let new = AttributeValues {
            attribute: handle.clone(),
            buffer: buffer.id(),
            #[cfg(feature = "wgpu")]
            feed: {
                let attribute = attribute.clone();
                Arc::new(move |draw| _ = draw.attribute(&attribute, &buffer))
            },
        };
        Ok(Self(self.0.iter().filter(|other| other.attribute != handle).cloned().chain([new]).collect()))
    }

    pub fn has(&self, attribute: &AnyHandle) -> bool {
        self.0.iter().any(|values| values.attribute == *attribute)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cfg(feature = "wgpu")]
    pub fn feed(&self, draw: &mut Draw<'_, '_>) {
        self.0.iter().for_each(|values| (values.feed)(draw));
    }
}

#[track_caller]
fn check_length(what: &str, length: usize, count: usize, of: &str) -> Result<()> {
    if length == count {
        Ok(())
    } else {
        Err(usage(format!("there are {length} {what} for {count} {of}")).here())
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertex_count())
            .field("triangles", &(self.shape.index_count / 3))
            .finish()
    }
}
