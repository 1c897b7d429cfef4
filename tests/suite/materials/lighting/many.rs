//! The number of lights is no part of any program.

use tsl_runtime::engine::{Placement, Platform};
use tsl_runtime::material::DirectLight;

use super::*;

/// One of each kind in turn, with the irradiance that it gives a point of a wall.
fn light(index: u32) -> (Light, impl Fn(Vec3) -> Vec3) {
    let position = (Vec2::from_angle(index as f32) * (0.2 + index as f32 / 64.0)).extend(1.5);
    let color = vec3(0.1, index as f32 / 1280.0, 0.02 * (index % 5) as f32);
    let light = match index % 4 {
        0 => Light::point(position, color),
        1 => Light::hemisphere(position, color, 0.5 * color),
        2 => Light::spot(position, Vec3::ZERO, color).cone(0.6, 1.0),
        _ => Light::directional(position, Vec3::ZERO, color),
    };
    (light, move |point: Vec3| {
        let (way, axis) = ((position - point).normalize(), position.normalize());
        let from_point = way.z / position.distance_squared(point);
        let inside = ((way.dot(axis) - 0.6_f32.cos()) / (1.0 - 0.6_f32.cos())).max(0.0);
        let shares =
            [from_point, 0.75 + 0.25 * axis.z, from_point * inside * inside * (3.0 - 2.0 * inside), axis.z];
        color * shares[index as usize % 4]
    })
}

#[test]
fn up_to_128_lights_add_up_and_build_nothing_on_the_least_device() -> Result<()> {
    let gpu = own_gpu(wgpu::Limits::downlevel_webgl2_defaults());
    let (mut renderer, mut scene) = (Renderer::new(&gpu), facing([wall(Material::lambert())]));
    let mut built = Vec::new();
    for count in [4, 5, 17, 128, 6] {
        let (lights, formulas): (_, Vec<_>) = (0..count).map(light).unzip();
        scene.lights = lights;
        for (pixel, point) in renderer.render(&scene, SIZE, SIZE)?.pixels().zip(points()) {
            close(pixel.truncate(), formulas.iter().map(|formula| formula(point)).sum::<Vec3>() / PI);
        }
        built.push(gpu.counters().pipelines_created);
    }
    assert_eq!(built, [built[0]; 5]);

    // Nor does one more shadow, or one more light without.
    built.clear();
    for count in [1, 2, 9] {
        let lamp = |index| Light::point(vec3(0.1 * index as f32, 0.0, 2.0), Vec3::ONE);
        scene.lights =
            (0..count).map(|index| lamp(index).shadow(Shadow::default().size(16 << (index % 3)))).collect();
        scene.lights.extend((1..count).map(lamp));
        renderer.render(&scene, SIZE, SIZE)?;
        built.push(gpu.counters().pipelines_created);
    }
    assert_eq!(built, [built[0]; 3]);
    Ok(())
}

#[test]
fn another_engine_gets_one_program_for_any_number_which_fits_webgl2() -> Result<()> {
    let (material, camera) = (Material::physical().build()?, facing([]).camera);
    let compile = |count| {
        let mut lights = Vec::from_iter((0..count).map(|index| light(index).0));
        lights[0] = lights[0].shadow(Shadow::default());
        let program = material.program(&MaterialPass::color(&camera, &lights)?)?;
        program.placed(&Placement::new().platform(Platform::WebGl2)).compile()
    };
    let (few, many) = (compile(5)?, compile(128)?);
    assert_eq!(few.wgsl(), many.wgsl());
    assert!(many.uniform_bytes()?.len() <= 16384);
    Ok(())
}

#[test]
fn each_pass_keeps_the_lights_that_it_was_recorded_with() -> Result<()> {
    let gpu = own_gpu(wgpu::Limits::default());
    let (mut renderer, mut scene) = (Renderer::new(&gpu), facing([wall(Material::lambert())]));
    let targets = [(); 3].map(|()| Texture2d::blank(&gpu, [2, 2], TextureFormat::Rgba16Float).unwrap());
    let mut groups = Vec::new();
    for frame in 0..4 {
        let brightness = |pass: usize| (1 + 3 * frame + pass) as f32;
        let mut recorded = Vec::new();
        for (pass, target) in targets.iter().enumerate() {
            scene.lights = vec![Light::directional(Vec3::Z, Vec3::ZERO, Vec3::splat(PI * brightness(pass)))];
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            renderer.render_into(&mut encoder, &target.view(&gpu)?, &scene)?;
            recorded.push(encoder.finish());
        }
        for (pass, commands) in recorded.into_iter().enumerate().rev() {
            gpu.queue().submit([commands]);
            close(targets[pass].read(&gpu)?.pixel(0, 0).truncate(), Vec3::splat(brightness(pass)));
        }
        groups.push(gpu.counters().bind_groups);
    }
    assert_eq!(groups[1..], [groups[1]; 3], "lights that move make nothing new");
    Ok(())
}

#[test]
fn a_patch_sees_where_each_light_is_in_the_scene() {
    let by_index = Patch::new("index")
        .replace_light(shader!(|_: Vec3, _: Surface, light: DirectLight| light.color * light.index as f32));
    let mut scene = facing([wall(Material::lambert().patch(by_index))]);
    scene.lights = vec![
        Light::ambient(Vec3::ZERO),
        Light::spot(Vec3::Z, Vec3::ZERO, Vec3::X).falloff(0.0, 0.0),
        Light::point(Vec3::Z, Vec3::Y).falloff(0.0, 0.0),
        Light::directional(Vec3::Z, Vec3::ZERO, Vec3::Z),
    ];
    close(at(&draw(&scene), 0.0, 0.0), vec3(1.0, 2.0, 3.0));
}

#[test]
fn a_material_has_no_code_for_what_the_scene_lacks() -> Result<()> {
    let wgsl = Material::standard().build()?.wgsl()?;
    assert_eq!(wgsl.matches("for (").count() + wgsl.matches("loop {").count(), 1, "{wgsl}");
    assert!(
        ["texture_cube", "texture_depth", "Fog", "Shadow"].iter().all(|word| !wgsl.contains(word)),
        "{wgsl}"
    );
    Ok(())
}

#[test]
fn a_hemisphere_that_makes_no_sense_is_refused() {
    let hemisphere = |up, ground| Light::hemisphere(up, Vec3::ONE, ground);
    for (light, words) in [
        (hemisphere(Vec3::ZERO, Vec3::ONE), "`up` is zero"),
        (hemisphere(Vec3::Y, Vec3::NAN), "not finite"),
        (hemisphere(Vec3::Y, Vec3::ONE).shadow(Shadow::default()), "cast shadows"),
        (hemisphere(Vec3::Y, Vec3::ONE).falloff(1.0, 1.0), "falloff"),
    ] {
        let mut scene = facing([]);
        scene.lights.push(light);
        refused(try_draw(&scene), ErrorKind::Usage, &["light 0", words]);
    }
}
