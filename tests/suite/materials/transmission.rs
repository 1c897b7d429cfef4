//! Glass. The scenes `transmission_*` compare it with three.js.

use super::*;

/// With an index of 1 it neither bends nor reflects head on.
fn pane() -> MaterialBuilder {
    Material::physical().roughness(0.0).ior(1.0).transmission(1.0)
}

#[test]
fn absorption_follows_the_length_of_the_way_in_the_world() -> Result<()> {
    let color = vec3(0.5, 0.25, 0.0);
    let material = pane().color(vec3(1.0, 0.5, 1.0)).thickness(0.5).attenuation_color(color).build()?;
    let twice = Instances::new(&[Mat4::from_scale(vec3(1.0, 1.0, 2.0)).into()]);
    let glass =
        Object::new(&Mesh::plane(1)?, &material).instanced(&twice).at(Mat4::from_scale(vec3(-1.0, 1.0, 3.0)));
    let mut scene = facing([glass]);
    scene.background = Vec4::ONE;
    let distance = material.uniform::<f32>("attenuation_distance")?;
    let clear = vec3(1.0, 0.5, 1.0);
    for (apart, left) in
        [(distance.get(), Vec3::ONE), (f32::INFINITY, Vec3::ONE), (1.5, color * color), (0.0, Vec3::ZERO)]
    {
        distance.set(apart);
        close(at(&draw(&scene), 0.0, 0.0), clear * left);
    }
    Ok(())
}

#[test]
fn a_tilted_slab_shifts_what_is_behind_as_snell_says() -> Result<()> {
    let ruler =
        Patch::new("ruler").color(shader!(|_: Vec4, at: Surface| vec4(at.position.x + 1.0, 1.0, 0.0, 1.0)));
    let ruler = wall(Material::basic().patch(ruler)).at(Mat4::from_translation(-3.0 * Vec3::Z));
    let (tilt, ior) = (0.7_f32, 1.5);
    let slab = wall(pane().ior(ior).thickness(1.0)).at(Mat4::from_rotation_y(tilt));
    let seen = at(&draw(&facing([slab, ruler])), 0.0625, 0.0);
    let shift = -(tilt - (tilt.sin() / ior).asin()).sin();
    assert!((seen.x / seen.y - (1.0625 + shift)).abs() < 3e-3, "{seen}");
    // What glass reflects at 40 degrees is lost.
    assert!((seen.y - 0.957).abs() < 0.01, "{seen}");
    Ok(())
}

#[test]
fn clear_glass_changes_nothing_in_any_target() -> Result<()> {
    let small = Mat4::from_translation(Vec3::NEG_Z) * Mat4::from_scale(Vec3::splat(0.5));
    let lower_half = Mat4::from_translation(Vec3::NEG_Y);
    let mut scene = facing([wall(Material::basic().color(vec3(3.0, 0.5, 0.1))).at(small)]);
    (scene.background, scene.tone_mapping, scene.exposure) =
        (vec4(0.2, 0.4, 0.6, 0.5), ToneMapping::Reinhard, 2.0);
    let glass = wall(pane()).at(lower_half);
    for (format, antialiased) in [
        (TextureFormat::Rgba16Float, false),
        (TextureFormat::Rgba8Unorm, false),
        (TextureFormat::Rgba16Float, true),
    ] {
        let renderer = || if antialiased { Renderer::new(gpu()).antialiased() } else { Renderer::new(gpu()) };
        let without = draw_into(renderer(), &scene, format, SIZE)?;
        scene.objects.insert(0, glass.clone());
        let with = draw_into(renderer(), &scene, format, SIZE)?;
        _ = scene.objects.remove(0);
        // Beside the glass, the object and the background, and through it the object.
        for (x, y) in [(8, 6), (1, 1), (8, 9)] {
            assert!(with.pixel(x, y).abs_diff_eq(without.pixel(x, y), 8e-3), "{format:?} at {x}, {y}");
        }
    }
    Ok(())
}

#[test]
fn the_apps_own_pass_needs_what_lies_behind_drawn_first() -> Result<()> {
    let (gpu, format) = (gpu(), TextureFormat::Rgba16Float);
    let mut scene = facing([wall(pane().color(Vec3::splat(0.5)))]);
    scene.background = Vec4::ONE;
    let (target, mut renderer) = (Texture2d::blank(gpu, [SIZE; 2], format)?, Renderer::new(gpu));
    let view = target.view(gpu)?;
    let mut frame = |behind: Option<&Scene>, scene: &Scene| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        behind.into_iter().try_for_each(|scene| renderer.draw_behind(&mut encoder, scene, [SIZE; 2]))?;
        let color = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        renderer.draw(&mut gpu.record_render(&mut pass, &descriptor), &RenderState::new(format), scene)?;
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
        target.read(gpu)
    };
    refused(frame(None, &scene), ErrorKind::Usage, &["`draw_behind`"]);
    close(at(&frame(Some(&scene), &scene)?, 0.0, 0.0), Vec3::splat(0.5));
    scene.camera = scene.camera.looking(Vec3::ONE, Vec3::ZERO);
    refused(frame(None, &scene), ErrorKind::Usage, &["`draw_behind`"]);

    let material = &scene.objects[0].material;
    refused(material.program(&MaterialPass::color(&scene.camera, &[])?), ErrorKind::Usage, &["behind"]);
    material.program(&MaterialPass::depth(&scene.camera)?)?.compile().map(drop)
}
