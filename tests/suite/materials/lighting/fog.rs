//! Fog under each camera and each way of blending.

use tsl_runtime::glam::camera::rh::proj::directx;
use tsl_runtime::material::Blending;

use super::*;

const MIST: Vec3 = vec3(0.2, 0.4, 0.8);

#[test]
fn fog_goes_by_the_depth_along_the_axis_of_any_camera() -> Result<()> {
    let mut scene = facing([wall(Material::basic().color(Vec3::X))]);
    let (view, mut renderer) = (scene.camera.view, Renderer::new(gpu()));
    let lens = directx::perspective(0.19, 1.0, 1.0, 20.0);
    let cameras = [
        scene.camera,
        Camera::new(view, lens),
        Camera::new(view, directx::perspective(0.19, 1.0, 20.0, 1.0)),
        Camera::new(Mat4::IDENTITY, lens * view),
    ];
    for (fog, amount) in [
        (Fog::linear(MIST, 8.0, 16.0), 0.15625),
        (Fog::linear(MIST, 11.0, 12.0), 0.0),
        (Fog::linear(MIST, 1.0, 2.0), 1.0),
        (Fog::exp2(MIST, 0.05), 1.0 - (-0.25_f32).exp()),
        (Fog::exp2(MIST, 0.0), 0.0),
    ] {
        for camera in cameras {
            (scene.fog, scene.camera) = (Some(fog), camera);
            let image = renderer.render(&scene, 4, 4)?;
            image.pixels().for_each(|pixel| close(pixel.truncate(), Vec3::X.lerp(MIST, amount)));
        }
    }
    Ok(())
}

#[test]
fn what_is_blended_vanishes_in_deep_fog() {
    for blending in [Blending::Alpha, Blending::Additive, Blending::Multiply, Blending::Premultiplied] {
        let mut scene = facing([wall(Material::basic().color(Vec3::X).opacity(0.5).blending(blending))]);
        (scene.fog, scene.background) = (Some(Fog::exp2(MIST, 1.0)), MIST.extend(1.0));
        close(at(&draw(&scene), 0.0, 0.0), MIST);
    }
}

#[test]
fn a_material_can_stay_out_of_fog() {
    let mut scene = facing([wall(Material::basic().color(Vec3::X).fog(false))]);
    scene.fog = Some(Fog::exp2(MIST, 1.0));
    close(at(&draw(&scene), 0.0, 0.0), Vec3::X);
    assert!(scene.objects[0].material.explain().contains("no fog"));
}

#[test]
fn fog_that_makes_no_sense_is_refused() {
    for (fog, words) in [
        (Fog::linear(MIST, 2.0, 2.0), "less than its `far`"),
        (Fog::linear(MIST, 3.0, 2.0), "less than its `far`"),
        (Fog::linear(MIST, f32::NAN, 2.0), "`near`"),
        (Fog::exp2(MIST, -1.0), "density"),
        (Fog::exp2(Vec3::INFINITY, 1.0), "colour"),
    ] {
        let mut scene = facing([]);
        scene.fog = Some(fog);
        refused(try_draw(&scene), ErrorKind::Usage, &["fog", words]);
    }
}
