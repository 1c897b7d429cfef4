use tsl_runtime::glam::EulerRot;
use tsl_runtime::prelude::*;

fn main() {
    shader!(|v: Vec3| v.as_dvec3());
    shader!(|q: Quat| q.mul_vec3a(q.xyz));
    shader!(|n: u32| n.to_le_bytes());
    shader!(|m: Mat2| m.set_row(0, Vec2::X));
    shader!(|x: f32| x.total_cmp(&1.0));
    shader!(|q: Quat| q.to_euler(EulerRot::XYZ));
    shader!(|n: i32| n.saturating_div(2));
    shader!(|n: i32| n.strict_add(2));
    shader!(|m: Mat3| Mat2::from_mat3_minor(m, 0, 0));

    shader!(|color: Vec4| color.luminance());
    shader!(|uv: Vec2| uv.rotate(Vec3::Z));
    shader!(|q: Quat| q * Vec2::X);
    shader!(|v: IVec2| v.pow(2));
}
