use tsl_runtime::material::patches::Pulse;
use tsl_runtime::render::{Camera, Mesh, Object, Scene};
use tsl_runtime::viewer::{Frame, Viewer, snapshot};

use super::*;
use crate::support::scratch;

#[test]
fn uniforms_that_are_named_for_the_clock_follow_it() -> Result<()> {
    let [time, seconds, timeout] = [9.0_f32; 3].map(Uniform::new);
    let shader = shader!(|uv: Vec2| {
        if uv.x > 0.5 {
            discard();
        }
        vec4(time, seconds, timeout, 0.5)
    });
    let image = snapshot(gpu(), &shader, [2, 1], 2.5)?;
    assert_eq!(Vec::from_iter(image.pixels()), [vec4(2.5, 2.5, 9.0, 0.5), Vec4::ZERO]);

    // At half of its period a pulse has its own colour.
    let pulse = Pulse::default();
    pulse.color.set(vec3(0.1, 0.2, 0.3));
    let image =
        snapshot(gpu(), scene_of(&Material::basic().patch(pulse.patch()).build()?, 1.0)?, [3, 3], 0.5)?;
    assert!(image.pixel(1, 1).abs_diff_eq(vec4(0.1, 0.2, 0.3, 1.0), 1e-3), "{}", image.pixel(1, 1));
    Ok(())
}

#[test]
fn a_closure_sets_its_own_time_and_keeps_its_camera() -> Result<()> {
    let time = Uniform::new(0.0_f32);
    let shader = shader!(|_: Vec2| vec4(time));
    let camera = Camera::perspective(1.0, 2.0, 0.1, 9.0).looking(Vec3::ONE, Vec3::X);
    let record = |frame: Frame| {
        assert_eq!((frame.orbit(camera, Vec3::X), frame.aspect()), (camera, 2.0));
        time.set(2.0 * frame.seconds);
        frame.gpu.fill(frame.encoder, frame.target, &shader)
    };
    assert_eq!(snapshot(gpu(), record, [2, 1], 3.0)?.pixel(0, 0), Vec4::splat(6.0));
    Ok(())
}

/// A square of side 2, from a camera that sees a height of 4.
fn scene_of(material: &Material, aspect: f32) -> Result<Scene> {
    let mut scene =
        Scene::new(Camera::orthographic(4.0 * aspect, 4.0, 1.0, 3.0).looking(2.0 * Vec3::Z, Vec3::ZERO));
    scene.objects.push(Object::new(&Mesh::plane(1)?, material));
    Ok(scene)
}

#[test]
fn a_scene_keeps_square_pixels_and_gives_straight_alpha() -> Result<()> {
    let mut scene = scene_of(&Material::basic().color(Vec3::X).build()?, 3.0)?;
    scene.background = vec4(0.0, 1.0, 0.0, 0.5);
    for width in [12, 40] {
        let image = snapshot(gpu(), &scene, [width, 16], 0.0)?;
        assert_eq!(image.pixels().filter(|&pixel| pixel == vec4(1.0, 0.0, 0.0, 1.0)).count(), 8 * 8);
        assert_eq!(image.pixel(0, 0), scene.background);
    }
    Ok(())
}

#[test]
fn a_frame_is_saved_without_a_display() -> Result<()> {
    let (path, time) = (scratch("viewer.png"), Uniform::new(0.0_f32));
    let shader = shader!(|uv: Vec2| vec4(step(0.5, uv), time, 1.0));
    for (viewer, blue) in [(Viewer::new(&shader), 255), (Viewer::new(&shader).paused_at(0.5), 188)] {
        viewer.size(2, 1).save(&path)?;
        assert_eq!(Image::open(&path)?.to_rgba8(), [0, 255, blue, 255, 255, 255, blue, 255]);
    }
    Ok(())
}

#[test]
fn what_cannot_be_shown_is_an_error_with_a_line() {
    let shader = shader!(|uv: Vec2| vec4(uv, 0.0, 1.0));
    let in_a_thread =
        || std::thread::scope(|scope| scope.spawn(|| Viewer::new(&shader).open()).join().unwrap());
    for (error, cause) in [
        (Viewer::new(&shader).size(0, 4).save(scratch("none.png")).unwrap_err(), "is empty"),
        (Viewer::new(&shader).paused_at(f32::NAN).open().unwrap_err(), "NaN"),
        (snapshot(gpu(), &shader, [1, u32::MAX], 0.0).unwrap_err(), "max_texture_dimension_2d"),
        (
            snapshot(gpu(), &shader!(|_: Vec2| vec4(vertex_index as f32)), [1, 1], 0.0).unwrap_err(),
            "vertex_index",
        ),
        (in_a_thread().unwrap_err(), "main thread"),
    ] {
        assert!(error.message().contains(cause) && blamed_line(&error).contains("shader"), "{error}");
    }
}
