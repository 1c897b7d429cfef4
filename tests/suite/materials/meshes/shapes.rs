use super::*;

/// The position and the normal of each corner.
fn corners(mesh: &Mesh) -> Result<Vec<[Vec3; 2]>> {
    let (positions, normals) = (mesh.positions()?, mesh.normals()?);
    Ok(mesh
        .indices()?
        .into_iter()
        .map(|index| [positions[index as usize], normals[index as usize]])
        .collect())
}

#[test]
fn shapes_are_closed_and_have_their_volumes_and_normals() -> Result<()> {
    for (mesh, volume, height) in [
        (Mesh::cylinder(32)?, 2.0 * PI, 1.0),
        (Mesh::cone(32)?, 2.0 * PI / 3.0, 1.0),
        (Mesh::torus(32, 0.25)?, 2.0 * PI * PI * 0.75 * 0.25 * 0.25, 0.25),
    ] {
        let (corners, mut found) = (corners(&mesh)?, 0.0);
        for &[[a, normal], [b, _], [c, _]] in corners.as_chunks().0 {
            // From any point, the cones over a closed surface add up to its volume.
            let across = (b - a).cross(c - a);
            found += (a - vec3(1.0, 2.0, 3.0)).dot(across) / 6.0;
            assert!(across.length() < 1e-6 || across.normalize().dot(normal) > 0.99, "{mesh:?} at {a}");
        }
        assert!((found / volume - 1.0).abs() < 0.01, "{found} is not {volume}");
        close(
            corners.iter().fold(Vec3::ZERO, |most, corner| most.max(corner[0].abs())),
            vec3(1.0, height, 1.0),
        );
    }
    refused(Mesh::cone(0), ErrorKind::Usage, &["segments"]);
    for radius in [0.0, 0.6, f32::NAN] {
        refused(Mesh::torus(8, radius), ErrorKind::Usage, &["tube"]);
    }
    Ok(())
}

#[test]
fn no_picture_on_a_shape_is_mirrored() -> Result<()> {
    let show = Patch::new("hand").output(shader!(|_: Vec4, at: Surface| {
        vec4(vec3(sign(dpdx(at.uv.x) * dpdy(at.uv.y) - dpdy(at.uv.x) * dpdx(at.uv.y))), 1.0)
    }));
    let material = Material::basic().patch(show).build()?;
    for mesh in [Mesh::cylinder(8)?, Mesh::cone(8)?, Mesh::torus(8, 0.4)?] {
        for tilt in [-1.0, 1.0] {
            let image = draw(&facing([Object::new(&mesh, &material).at(Mat4::from_rotation_x(tilt))]));
            assert!(covered(&image).2 > 100 && image.pixels().all(|pixel| pixel.x >= 0.0), "{mesh:?}");
        }
    }
    Ok(())
}
