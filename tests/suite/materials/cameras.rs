//! Each convention for a projection gives the same picture.

use tsl_runtime::glam::camera::{lh, rh};

use super::*;

/// Takes depth `d` to `1 - d`.
const REVERSE: Mat4 = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, vec4(0.0, 0.0, 1.0, 1.0));

/// Shows depth, culling, the order of blending, a shadow, and the direction to the eye in a highlight.
fn still_life() -> Result<Scene> {
    let place = |x: f32, z: f32| Mat4::from_translation(vec3(x, 0.0, z)) * Mat4::from_scale(Vec3::splat(0.6));
    let glass = |color| wall(Material::basic().color(color).opacity(0.5).blend(true));
    let mut scene = facing([
        wall(Material::lambert().color(Vec3::Y)).at(Mat4::from_translation(-2.0 * Vec3::Z)),
        Object::new(&Mesh::sphere(8)?, &Material::phong().specular(Vec3::ONE).shininess(4.0).build()?)
            .at(place(0.0, 0.0)),
        wall(Material::basic()).at(Mat4::from_translation(-3.0 * Vec3::Z)),
        glass(Vec3::X).at(place(0.8, 2.0)),
        glass(Vec3::Z).at(place(0.8, 1.0)),
    ]);
    let sun = Light::directional(vec3(1.0, 1.0, 5.0), Vec3::ZERO, Vec3::splat(2.0));
    scene.lights.push(sun.shadow(Shadow::default().size(64).width(4.0)));
    Ok(scene)
}

#[track_caller]
fn same(found: &Image, expected: &Image, what: &str) {
    let differing = found.pixels().zip(expected.pixels()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.02)).count();
    assert_eq!(differing, 0, "{what}");
}

#[test]
fn handedness_and_the_direction_of_depth_do_not_matter() -> Result<()> {
    let (mut scene, mut renderer) = (still_life()?, Renderer::new(gpu()));
    let view = scene.camera.view;
    let left_view = Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * view;
    let mut seen_by = |view, projection| {
        scene.camera = Camera::new(view, projection);
        renderer.render(&scene, SIZE, SIZE).unwrap()
    };
    let perspectives = [
        (view, rh::proj::directx::perspective(0.2, 1.0, 1.0, 20.0)),
        (view, rh::proj::directx::perspective_infinite(0.2, 1.0, 1.0)),
        (left_view, lh::proj::directx::perspective(0.2, 1.0, 1.0, 20.0)),
        (Mat4::IDENTITY, rh::proj::directx::perspective(0.2, 1.0, 1.0, 20.0) * view),
    ];
    let nearer = Mat4::from_translation(10.0 * Vec3::Z);
    let boxes = [
        (view, rh::proj::directx::orthographic(-1.0, 1.0, -1.0, 1.0, 1.0, 20.0)),
        (nearer * view, rh::proj::directx::orthographic(-1.0, 1.0, -1.0, 1.0, -9.0, 9.0)),
        (left_view, lh::proj::directx::orthographic(-1.0, 1.0, -1.0, 1.0, 0.1, 20.0)),
    ];
    for cameras in [&perspectives[..], &boxes] {
        let usual = seen_by(cameras[0].0, cameras[0].1);
        close(at(&usual, 0.9, 0.0) * vec3(1.0, 0.0, 1.0), vec3(0.5, 0.0, 0.25));
        for (index, &(view, projection)) in cameras.iter().enumerate() {
            same(&seen_by(view, projection), &usual, &format!("{index}"));
            same(&seen_by(view, REVERSE * projection), &usual, &format!("{index} reversed"));
        }
    }
    let usual = seen_by(view, perspectives[0].1);
    same(&seen_by(view, rh::proj::directx::perspective_infinite_reverse(0.2, 1.0, 1.0)), &usual, "endless");
    same(&seen_by(view, rh::proj::opengl::perspective(0.2, 1.0, 1.0, 20.0)), &usual, "OpenGL");
    Ok(())
}

#[test]
fn a_shadow_may_have_a_reversed_or_left_handed_camera() -> Result<()> {
    let (mut scene, from) = (still_life()?, vec3(1.0, 1.0, 5.0));
    let mut cast_by = |camera| {
        let shadow = Shadow::default().size(64).camera(camera);
        scene.lights[0] = Light::directional(from, Vec3::ZERO, Vec3::splat(2.0)).shadow(shadow);
        draw(&scene)
    };
    for lens in [Camera::orthographic(4.0, 4.0, 0.5, 20.0), Camera::perspective(1.0, 1.0, 0.5, 20.0)] {
        let camera @ Camera { view, projection, .. } = lens.looking(from, Vec3::ZERO);
        let (usual, flip) = (cast_by(camera), Mat4::from_scale(vec3(1.0, 1.0, -1.0)));
        assert!(at(&usual, -0.6, -0.6).y < 0.01 && at(&usual, -0.9, 0.9).y > 0.5);
        same(&cast_by(Camera::new(view, REVERSE * projection)), &usual, "reversed");
        same(&cast_by(Camera::new(flip * view, projection * flip)), &usual, "left-handed");
    }
    Ok(())
}

#[test]
fn without_a_projection_z_is_the_depth() {
    let at_depth =
        |color, z: f32| wall(Material::basic().color(color)).at(Mat4::from_translation(z * Vec3::Z));
    let mut scene = facing([at_depth(Vec3::X, 0.25), at_depth(Vec3::Y, 0.5)]);
    scene.camera = Camera::new(Mat4::IDENTITY, Mat4::IDENTITY);
    close(at(&draw(&scene), 0.0, 0.0), Vec3::X);
}
