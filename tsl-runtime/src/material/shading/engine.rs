//! The slots around shading that another engine does.

use super::inputs::{MeshVertex, Slopes};
use super::slopes::fit;
use super::surface::patched_normal;
use super::values::patched;
use super::vertex::{moved, moved_tangent, turns_normals};
use crate::material::spaces::unit_or;
use crate::material::{PatchSet, Slot};
use crate::prelude::*;

/// A vertex after both displacements of a [`PatchSet`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::material::*;
/// let lift = Patch::new("lift").displace(shader!(|p: Position<Local>, _: Vertex| p + Direction::new(Vec3::Y)));
/// let vertex = PatchSet::new(Model::Basic, [lift])?.vertex();
/// let displaced: Displaced = vertex.eval((Vertex::default(), Vec3::X.into(), [Vec4::ZERO; 4]))?;
/// assert_eq!(Vec3::from(displaced.position), Vec3::Y);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Displaced {
    /// Where it is.
    pub position: Position<World>,
    /// Of length one, or zero where its transform leaves it no normal.
    pub normal: Direction<World>,
    /// The tangent that was given, turned with the surface. Of length one, or zero if it was zero.
    pub tangent: Direction<World>,
}

/// What a material has found for a point, before any light. The slots `light`, `indirect` and `extra_output` read it,
/// and an engine passes its own through the slots of a [`PatchSet`].
///
/// Start from the default, which is what a replacement of each slot starts from, and assign fields.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::material::*;
/// let diffuse_color = shader!(|shading: Shading| shading.color.rgb * (1.0 - shading.metalness));
/// let mut alloy = Shading::default();
/// alloy.metalness = 0.75;
/// assert_eq!(diffuse_color.eval(alloy)?, Vec3::splat(0.25));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Shading {
    /// The normal to light, with any normal map.
    pub normal: Normal<World>,
    /// The linear base colour, with straight alpha.
    pub color: Vec4,
    /// The perceptual roughness.
    pub roughness: f32,
    /// The metalness.
    pub metalness: f32,
    /// The light that it gives off.
    pub emissive: Vec3,
    /// `keep` starts as whether the alpha that `color` ends with is at least this.
    pub alpha_test: Option<f32>,
    /// The share of indirect light that reaches it. A [`PatchSet`] leaves it as it is.
    pub occlusion: f32,
}

#[shader_item]
#[inline(always)]
fn unpacked(normal: Vec3, slopes: [Vec4; 4]) -> Slopes {
    // A morph may have turned the normal since these were fitted.
    let tangent =
        unit_or(slopes[0].xyz - normal * dot(normal, slopes[0].xyz), normal.any_orthonormal_vector());
    Slopes { tangent, uvs: Mat2x4::from_cols(slopes[1], slopes[2]), normal: slopes[3] }
}

/// What a slot ends with. A replacement starts from `neutral`.
#[shader_item]
#[inline(always)]
fn slot<T: Value>(own: T, neutral: T, at: Surface, #[host] patches: &PatchSet, #[host] slot: Slot) -> T {
    patched(if host!(patches.is_replaced(slot)) { neutral } else { own }, at, patches, slot)
}

impl Default for Shading {
    fn default() -> Self {
        Self {
            normal: Vec3::Z.into(),
            color: Vec4::ONE,
            roughness: 1.0,
            metalness: 0.0,
            emissive: Vec3::ZERO,
            alpha_test: None,
            occlusion: 1.0,
        }
    }
}

pub fn slopes(vertices: &[Vertex], indices: &[u32]) -> Vec<[Vec4; 4]> {
    let plain = |at: &Vertex| MeshVertex {
        position: Vec3::from(at.position).extend(0.0),
        normal: Vec3::from(at.normal).normalize_or(Vec3::Z),
        uvs: Vec4::from((at.uv, at.uv1)),
    };
    let packed = |Slopes { tangent, uvs, normal }| [tangent.extend(0.0), uvs.x_axis, uvs.y_axis, normal];
    fit(&Vec::from_iter(vertices.iter().map(plain)), indices).into_iter().map(packed).collect()
}

#[expect(clippy::type_complexity, reason = "that of `PatchSet::vertex`")]
pub fn vertex(patches: &PatchSet) -> Shader<fn(Vertex, Direction<Local>, [Vec4; 4]) -> Displaced> {
    let (carries, level) = (turns_normals(patches), Slopes::default());
    shader!(|at: Vertex, tangent: Direction<Local>, slopes: [Vec4; 4]| {
        let rest = at.normal.to_vec3();
        let slopes = if host!(patches.needs_slopes()) {
            unpacked(rest, slopes)
        } else {
            Slopes { tangent: rest.any_orthonormal_vector(), ..level }
        };
        let (position, normal, tangents) = moved(at, slopes, patches, carries);
        let tangent = moved_tangent(tangent.to_vec3(), at, slopes, tangents, carries);
        Displaced {
            position: Position::<World>::new(position),
            normal: Direction::<World>::new(normal),
            tangent: Direction::<World>::new(tangent),
        }
    })
}

pub fn surface(patches: &PatchSet) -> Shader<fn(Shading, Surface) -> Shading> {
    let neutral = Shading::default();
    shader!(|own: Shading, geometry: Surface| {
        let mut normal = if host!(patches.is_replaced(Slot::Normal)) { geometry.normal } else { own.normal };
        if host!(patches.user_of(Slot::Normal).is_some()) {
            normal = patched_normal(normal, geometry, patches);
        }
        let at = Surface { normal, ..geometry };
        let color = slot(own.color, neutral.color, at, patches, Slot::Color);
        let passes = match own.alpha_test {
            Some(least) => color.a >= least,
            None => true,
        };
        if !slot(passes, true, geometry, patches, Slot::Keep) {
            discard();
        }
        Shading {
            normal,
            color,
            roughness: slot(own.roughness, neutral.roughness, at, patches, Slot::Roughness),
            metalness: saturate(slot(own.metalness, neutral.metalness, at, patches, Slot::Metalness)),
            emissive: slot(own.emissive, neutral.emissive, at, patches, Slot::Emissive),
            ..own
        }
    })
}

pub fn output(patches: &PatchSet) -> Shader<fn(Vec4, Shading, Surface) -> Vec4> {
    shader!(|lit: Vec4, shading: Shading, geometry: Surface| {
        slot(lit, shading.color, Surface { normal: shading.normal, ..geometry }, patches, Slot::Output)
    })
}
