//! The vertex stage: displacement, with the normal that follows from it.
//!
//! Two tangents travel with the position through each displacement, by its Jacobian, and their cross
//! product is the normal. A step along a tangent also moves the uvs and turns the normal that the patch
//! sees, so a height map counts as much as a function of the position does.

use super::Setup;
use super::facing::{point_corner, sprite_to_world};
use super::inputs::{INPUTS, MeshVertex, Slopes};
use super::layout::{MorphChannels, OBJECT, ObjectLayout, TANGENT};
use super::pose::{PosedVertex, posed, posed_slopes};
use super::transmission::SCALE;
use crate::Result;
use crate::material::recipe::Recipe;
use crate::material::spaces::{handedness, transform_normal, unit_or};
use crate::material::{PatchSet, Slot, Space};
use crate::prelude::*;

type Move<S> = Shader<fn(Position<S>, Vertex) -> Position<S>>;
type Turn = fn(Normal<World>, Vertex) -> Normal<World>;
type Carry = Shader<fn(Vec3, Mat2x3, Vertex, Slopes) -> (Vec3, Mat2x3)>;

/// One step of `displace` or `displace_world`.
pub(in crate::material) struct Displacement<S: Space> {
    moves: Move<S>,
    /// The same for a point and its tangents, unless the patch keeps normals.
    carries: Option<Carry>,
}

impl<S: Space> Displacement<S> {
    pub fn new(moves: Move<S>, turns_normals: bool) -> Result<Self> {
        let carries = turns_normals.then(|| {
            shader!(|point: Vec3, tangents: Mat2x3, at: Vertex, slopes: Slopes| {
                let moved = |step: Vec2| {
                    moves(Position::<S>::new(point + tangents * step), beside(at, slopes, step)).to_vec3()
                };
                value_and_jacobian(moved, Vec2::ZERO)
            })
        });
        carries.as_ref().map(Shader::fingerprint).transpose()?;
        Ok(Self { moves, carries })
    }
}

pub(in crate::material) fn turns_normals(patches: &PatchSet) -> bool {
    patches.local.iter().any(|step| step.carries.is_some())
        || patches.world.iter().any(|step| step.carries.is_some())
}

#[shader_item]
pub struct Interpolated {
    pub position: Vec3,
    /// In w, zero where the normal map's uvs are constant. Their slopes on screen are only rounding there.
    pub local: Vec4,
    pub normal: Vec3,
    pub uvs: Vec4,
    /// A pixel's centre may lie outside an antialiased triangle, where its colours would overshoot.
    #[interpolate(perspective, centroid)]
    pub color: Vec4,
    pub instance: u32,
}

#[shader_item]
#[inline(always)]
pub(super) fn place(
    vertex: MeshVertex,
    #[host] recipe: &Recipe,
    #[host] setup: &Setup,
    #[host] needs_normal: bool,
) -> (Vec4, Interpolated) {
    let inputs = host!(&*INPUTS);
    let layout = host!(setup.layout);
    let placed =
        if host!(setup.is_instanced) { inputs.to_world * inputs.instance.transform } else { inputs.to_world };
    let to_world = if host!(layout.is_sprite) { sprite_to_world(placed) } else { placed };

    let carries = host!(needs_normal && turns_normals(&recipe.patches));
    let (position, normal, tangent, skin, slopes) = in_pose(vertex, recipe, layout, carries);
    let at = Vertex {
        position: Position::<Local>::new(position),
        normal: Normal::<Local>::of_unit(normal),
        uv: vertex.uvs.xy,
        uv1: vertex.uvs.zw,
        to_world: Transform::<Local, World>::new(to_world),
        instance: instance_index,
        tangent: Direction::<Local>::new(tangent.xyz),
    };
    if host!(recipe.transmits) {
        let scale = host!(&*SCALE);
        let linear = Mat3::from_mat4(to_world);
        let whole = if host!(layout.is_skinned) { linear * skin } else { linear };
        scale = vec3(length(whole[0]), length(whole[1]), length(whole[2]));
    }

    let (position, normal, tangents) = moved(at, slopes, host!(&recipe.patches), carries);
    let normal = if host!(layout.lacks_normals && recipe.patches.user_of(Slot::VertexNormal).is_none()) {
        Vec3::ZERO
    } else {
        normal
    };
    if host!(layout.has_tangents && needs_normal) {
        let along = moved_tangent(tangent.xyz, at, slopes, tangents, carries);
        let carried = host!(&*TANGENT);
        carried = vec4(along, tangent.w * handedness(Mat3::from_mat4(to_world)));
    }

    let mut color = Vec4::ONE;
    if host!(recipe.has_vertex_colors()) {
        color *= inputs.vertex_color;
    }
    let mut clip = inputs.camera.to_clip * vec4(position, 1.0);
    if host!(layout.is_points) {
        clip = point_corner(clip);
    }
    if host!(setup.is_instanced) {
        color *= inputs.instance.color;
        if handedness(Mat3::from_mat4(to_world)) == inputs.skipped {
            clip = vec4(2.0, 2.0, 2.0, 1.0);
        }
    }
    let set = host!(u32::from(recipe.map(Map::Normal).is_some_and(|bound| bound.on_uv1)));
    let local = vec4(vertex.position.xyz, (vertex.position.w as u32 >> set & 1) as f32);
    (clip, Interpolated { position, local, normal, uvs: vertex.uvs, color, instance: at.instance })
}

/// The position, normal and tangent that displacement starts from, how the skin turns and stretches those, and their
/// slopes if it `carries` them. A struct would be built even for a plain mesh.
#[shader_item]
#[inline(always)]
fn in_pose(
    vertex: MeshVertex,
    #[host] recipe: &Recipe,
    #[host] layout: ObjectLayout,
    #[host] carries: bool,
) -> (Vec3, Vec3, Vec4, Mat3, Slopes) {
    let inputs = host!(&*INPUTS);
    let object = host!(&*OBJECT);
    let has_tangents = host!(layout.has_tangents || recipe.needs_tangents_for().is_some());
    let slopes = if host!(carries) { inputs.slopes } else { host!(Slopes::default()) };
    let tangent = if host!(has_tangents) { object.tangent } else { Vec4::ZERO };
    let (position, normal, skin) = (vertex.position.xyz, vertex.normal, Mat3::IDENTITY);
    if host!(!layout.is_posed()) {
        return (position, normal, tangent, skin, slopes);
    }
    let channels = host!(MorphChannels { tangent: has_tangents, slopes: turns_normals(&recipe.patches) });
    let steps = rest_tangents(normal, slopes.tangent);
    let own = posed(PosedVertex { position, normal, tangent, steps, skin }, layout, channels);
    let slopes = if host!(carries) { posed_slopes(slopes, own.normal, own.steps) } else { slopes };
    (own.position, own.normal, own.tangent, own.skin, slopes)
}

/// A `tangent` in the world, of length one or zero. `tangents` are what [`moved`] gave.
#[shader_item]
#[inline(always)]
pub(super) fn moved_tangent(
    tangent: Vec3,
    at: Vertex,
    slopes: Slopes,
    tangents: Mat2x3,
    #[host] carries: bool,
) -> Vec3 {
    let turned = if host!(carries) {
        tangents * (transpose(rest_tangents(at.normal.to_vec3(), slopes.tangent)) * tangent)
    } else {
        Mat3::from_mat4(at.to_world.to_mat4()) * tangent
    };
    unit_or(turned, Vec3::ZERO)
}

/// A vertex's position and normal in the world. If it `carries` them, also what becomes of its
/// [`rest_tangents`].
#[shader_item]
#[inline(always)]
pub(super) fn moved(
    at: Vertex,
    slopes: Slopes,
    #[host] patches: &PatchSet,
    #[host] carries: bool,
) -> (Vec3, Vec3, Mat2x3) {
    let to_world = at.to_world.to_mat4();
    let linear = Mat3::from_mat4(to_world);
    let flat = host!(Mat2x3::default());
    let rest = if host!(carries) { rest_tangents(at.normal.to_vec3(), slopes.tangent) } else { flat };
    let (local, tangents) =
        displace(at.position.to_vec3(), rest, at, slopes, host!(&patches.local[..]), carries);
    let placed = (to_world * vec4(local, 1.0)).xyz;
    let (position, tangents) =
        displace(placed, linear * tangents, at, slopes, host!(&patches.world[..]), carries);

    // A normal that a flat scale takes away leaves it to the other corners of its triangles.
    let mut normal = unit_or(transform_normal(linear, at.normal.to_vec3()), Vec3::ZERO);
    if host!(carries && patches.owns(Slot::VertexNormal)) {
        let across = cross(tangents[0], tangents[1]) * handedness(linear);
        // Where a displacement pinches the surface to a line, it has no normal of its own.
        normal = unit_or(across, normal);
    }
    for step in host!(patches.steps(Slot::VertexNormal).map(|(_, step)| step.code.shader::<Turn>())) {
        let so_far = unit_or(normal, at.normal.to_vec3());
        normal = unit_or(step(Normal::<World>::of_unit(so_far), at).to_vec3(), so_far);
    }
    (position, normal, tangents)
}

#[shader_item]
#[inline(always)]
fn displace<S: Space>(
    point: Vec3,
    tangents: Mat2x3,
    at: Vertex,
    slopes: Slopes,
    #[host] steps: &[Displacement<S>],
    #[host] carries: bool,
) -> (Vec3, Mat2x3) {
    if host!(steps.is_empty()) {
        return (point, tangents);
    }
    let (mut point, mut tangents) = (point, tangents);
    for step in host!(steps) {
        if let Some(carry) = host!(step.carries.as_ref().filter(|_| carries)) {
            (point, tangents) = carry(point, tangents, at, slopes);
        } else {
            point = (step.moves)(Position::<S>::new(point), at).to_vec3();
        }
    }
    (point, tangents)
}

#[shader_item]
#[inline(always)]
pub(super) fn rest_tangents(normal: Vec3, tangent: Vec3) -> Mat2x3 {
    Mat2x3::from_cols(tangent, cross(normal, tangent))
}

/// The vertex that the mesh would have a small `step` away along its surface.
#[shader_item]
#[inline(always)]
fn beside(at: Vertex, slopes: Slopes, step: Vec2) -> Vertex {
    let tangents = rest_tangents(at.normal.to_vec3(), slopes.tangent);
    let (shift, turn) = (slopes.uvs * step, mat2(slopes.normal.xy, slopes.normal.zw) * step);
    Vertex {
        position: at.position + Direction::<Local>::new(tangents * step),
        normal: Normal::<Local>::of_unit(at.normal.to_vec3() + tangents * turn),
        uv: at.uv + shift.xy,
        uv1: at.uv1 + shift.zw,
        ..at
    }
}
