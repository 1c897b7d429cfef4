#![allow(clippy::type_complexity, reason = "the types are under test")]
use super::*;

#[test]
fn a_transform_moves_each_kind_of_vector_in_its_own_way() -> Result<()> {
    let shader = shader!(|to_world: Transform<Local, World>, v: Vec3| {
        let point = Position::<Local>::new(v);
        let moved = to_world * point;
        let (offset, normal) = (to_world * Direction::<Local>::new(v), to_world * Normal::<Local>::new(v));
        [
            moved.to_vec3(),
            offset.to_vec3(),
            normal.to_vec3(),
            ((to_world.inverse() * to_world) * point).to_vec3(),
        ]
    });
    let v = vec3(1.0, -2.0, 0.5);
    for scale in [vec3(2.0, 0.5, 3.0), vec3(-2.0, 0.5, 3.0)] {
        let matrix =
            Mat4::from_scale_rotation_translation(scale, Quat::from_rotation_y(0.7), vec3(4.0, 5.0, 6.0));
        let normal = matrix.inverse().transpose().transform_vector3(v).normalize();
        let expected = [matrix.transform_point3(v), matrix.transform_vector3(v), normal, v];
        shader
            .eval((matrix.into(), v))?
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| close(found, expected));
    }
    Ok(())
}

#[test]
fn the_wrappers_cost_nothing() -> Result<()> {
    let typed =
        shader!(|p: Position<World>, q: Position<World>, n: Normal<World>| p + (q - p) * 0.5 - 2.0 * n);
    let bare = shader!(|p: Vec3, q: Vec3, n: Vec3| p + (q - p) * 0.5 - 2.0 * n);
    assert_eq!(typed.wgsl()?, bare.wgsl()?);
    Ok(())
}

#[test]
fn a_normal_has_unit_length_however_it_is_made() -> Result<()> {
    let tilt = shader!(|normal: Normal<World>, _: Surface| (normal
        + Direction::<World>::new(4.0 * Vec3::X / 3.0))
    .normalize());
    close(tilt.eval(((9.0 * Vec3::Z).into(), Surface::default()))?.into(), vec3(0.8, 0.0, 0.6));
    Ok(())
}

#[test]
fn swizzles_and_builtins_take_vectors_with_a_space() -> Result<()> {
    /// With the types, and on bare vectors.
    macro_rules! same {
        (|$p:ident, $d:ident, $n:ident| $($body:tt)*) => {
            let typed = shader!(|$p: Position<World>, $d: Direction<World>, $n: Normal<World>| $($body)*);
            let bare = shader!(|$p: Vec3, $d: Vec3, $n: Vec3| $($body)*);
            assert_eq!(typed.wgsl()?, bare.wgsl()?);
        };
    }
    same!(|p, d, n| (p.y, d.zx, n.zyx, p.xzxz, p.xz(), p.with_y(0), n * 2, d / -2, n + n, p + n));
    same!(|p, d, n| (dot(n, d), d.dot(n), length(d), cross(n, d), n.cross(n), distance(p, p + d)));
    same!(|p, d, n| (
        reflect(-n, normalize(d)),
        d.refract(n, 0.5),
        face_forward(n, d, n),
        mix(p, p + d, 0.25)
    ));
    same!(|p, d, n| {
        let mut moved = p;
        moved.y += mix(n, -n, d.x).z;
        moved
    });
    let _: Shader<fn(Surface) -> (Normal<World>, Direction<World>, Position<World>)> =
        shader!(|at: Surface| {
            (reflect(-at.view, at.normal), at.normal.lerp(at.view, 0.5), mix(at.position, at.position, 1))
        });
    let flattened = shader!(|n: Normal<World>| n.to_direction().with_y(0).normalize());
    close(flattened.eval(vec3(3.0, 9.0, 4.0).into())?.into(), vec3(0.6, 0.0, 0.8));
    Ok(())
}
