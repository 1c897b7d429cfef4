//! What a slot may know about the place that it runs for.

use crate::prelude::*;

/// The vertex that a `displace` or `displace_world` slot moves, as the mesh has it.
///
/// For `eval`, start from the default and assign fields.
#[shader_item]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its position before any displacement.
    pub position: Position<Local>,
    /// Its normal before any displacement.
    pub normal: Normal<Local>,
    /// The first set of texture coordinates.
    pub uv: Vec2,
    /// The second set.
    pub uv1: Vec2,
    /// The object's transform times the instance's.
    pub to_world: Transform<Local, World>,
    /// The index of the instance, or zero.
    pub instance: u32,
}

/// The point of a surface that a fragment slot shades.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let rim = shader!(|light: Vec3, at: Surface| light + (1.0 - at.normal.dot(at.view)));
/// let mut edge_on = Surface::default();
/// edge_on.normal = Vec3::X.into();
/// assert_eq!(rim.eval((Vec3::ZERO, edge_on))?, Vec3::ONE);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Where it is, after displacement.
    pub position: Position<World>,
    /// Where it is on the mesh, before displacement. A pattern made from this sticks to the object.
    pub local: Position<Local>,
    /// In `keep` and `normal`, the geometry's normal, and after them the result of `normal`. On the
    /// back of a double-sided material it is turned round.
    pub normal: Normal<World>,
    /// Towards the camera, or in a shadow pass towards the light.
    pub view: Normal<World>,
    /// The first set of texture coordinates.
    pub uv: Vec2,
    /// The second set.
    pub uv1: Vec2,
    /// The index of the instance, or zero.
    pub instance: u32,
    /// Whether `view` is on the front side of its triangle. Shadow passes draw only the backs of a
    /// material that is not double-sided.
    pub is_front: bool,
}

/// At the origin, facing +z.
impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO.into(),
            normal: Vec3::Z.into(),
            uv: Vec2::ZERO,
            uv1: Vec2::ZERO,
            to_world: Mat4::IDENTITY.into(),
            instance: 0,
        }
    }
}

/// At the origin, facing a camera on +z.
impl Default for Surface {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO.into(),
            local: Vec3::ZERO.into(),
            normal: Vec3::Z.into(),
            view: Vec3::Z.into(),
            uv: Vec2::ZERO,
            uv1: Vec2::ZERO,
            instance: 0,
            is_front: true,
        }
    }
}
