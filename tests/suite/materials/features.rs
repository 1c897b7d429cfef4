use super::*;

fn lit(object: Object) -> Image {
    let mut scene = facing([object]);
    scene.lights = vec![
        Light::directional(vec3(1.0, 0.5, 2.0), Vec3::ZERO, Vec3::splat(2.0)),
        Light::ambient(Vec3::splat(0.3)),
    ];
    draw(&scene)
}

#[test]
fn maps_and_patches_are_the_same_as_the_values_that_they_give() {
    let (base, glow) = (vec3(0.8, 0.4, 0.2), vec3(0.1, 0.0, 0.2));
    let expected = at(
        &lit(wall(Material::standard().color(base).roughness(0.4).metalness(0.25).emissive(glow))),
        0.0,
        0.0,
    );
    let packed = solid(vec4(0.0, 0.8, 0.5, 0.0));
    let mapped = Material::standard()
        .roughness(0.5)
        .metalness(0.5)
        .map(Map::Color, &solid(base.extend(1.0)))
        .map(Map::Roughness, &packed)
        .map(Map::Metalness, &packed)
        .map(Map::Emissive, &solid(glow.extend(1.0)));
    close(at(&lit(wall(mapped.clone())), 0.0, 0.0), expected);

    let replaced = Patch::new("all")
        .replace_color(shader!(|white: Vec4, _: Surface| white.setRGB(white.rgb * base)))
        .replace_roughness(shader!(|one: f32, _: Surface| one * 0.4))
        .replace_metalness(shader!(|zero: f32, _: Surface| zero + 0.25))
        .replace_emissive(shader!(|black: Vec3, _: Surface| black + glow))
        .replace_normal(shader!(|normal: Normal<World>, _: Surface| normal))
        .replace_keep(shader!(|keep: bool, _: Surface| keep));
    let spoiled = mapped.color(Vec3::Z).alpha_test(2.0).map(Map::Normal, &solid(Vec4::ONE));
    close(at(&lit(wall(spoiled.patch(replaced))), 0.0, 0.0), expected);
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up_on_either_side() {
    let bump = vec3(0.36, 0.48, 0.8);
    let object =
        wall(showing_normals().double_sided(true).map(Map::Normal, &solid((0.5 * bump + 0.5).extend(1.0))));
    let (turned, mirrored) = (Mat4::from_rotation_z(1.0), Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
    for (transform, side) in
        [(Mat4::IDENTITY, 1.0), (turned, 1.0), (mirrored, 1.0), (Mat4::from_rotation_y(PI), -1.0)]
    {
        close(
            at(&draw(&facing([object.clone().at(transform)])), 0.0, 0.0),
            side * transform.transform_vector3(bump),
        );
    }
    object.material.uniform("normal_scale").unwrap().set(vec2(0.0, -1.0));
    close(at(&draw(&facing([object])), 0.0, 0.0), vec3(0.0, -0.48, 0.8).normalize());
}

#[test]
fn a_normal_map_turns_with_its_transform() {
    let (bump, transform) = (vec3(0.36, 0.48, 0.8), Uniform::new(Mat3::IDENTITY));
    let map = solid((0.5 * bump + 0.5).extend(1.0)).with_transform(&transform);
    let scene = facing([wall(showing_normals().map(Map::Normal, &map))]);
    for (matrix, expected) in [
        (Mat3::from_angle(0.5 * PI), vec3(-0.48, 0.36, 0.8)),
        (Mat3::from_angle(1.0), Mat3::from_rotation_z(1.0) * bump),
        (Mat3::from_scale(vec2(-1.0, 1.0)), vec3(-0.36, 0.48, 0.8)),
        (Mat3::from_scale(vec2(1.0, -1.0)), vec3(0.36, -0.48, 0.8)),
        (Mat3::from_scale_angle_translation(vec2(40.0, 0.01), 0.0, vec2(7.0, -3.0)), bump),
        (Mat3::from_scale(Vec2::ZERO), Vec3::Z),
    ] {
        transform.set(matrix);
        close(at(&draw(&scene), 0.0, 0.0), expected);
    }
}

#[test]
fn a_normal_map_leaves_the_normal_alone_where_uvs_do_not_change() -> Result<()> {
    let material = showing_normals().map(Map::Normal, &solid(vec4(0.8, 0.5, 0.9, 1.0))).build()?;
    for (size, uv) in
        [(1.0, Vec2::ZERO), (1.0, vec2(0.3, 0.7)), (1.0, vec2(-123.4, 0.01)), (40.0, vec2(0.3, 0.7))]
    {
        let corners =
            [vec3(-3.0, -2.0, 0.0), vec3(3.0, -1.0, 0.0), 3.0 * Vec3::Y].map(|corner| corner * size);
        let mut scene = facing([Object::new(&Mesh::builder(&corners).uvs(&[uv; 3]).build()?, &material)]);
        for eye in [vec3(0.0, 0.0, 3.0), vec3(1.0, -3.0, 2.0), vec3(2.0, -1.0, 0.3)] {
            scene.camera = Camera::perspective(0.9, 1.0, 0.1, 200.0).looking(eye, Vec3::ZERO);
            let image = Renderer::new(gpu()).render(&scene, 96, 96)?;
            let drawn =
                Vec::from_iter(image.pixels().map(Vec4::truncate).filter(|&normal| normal != Vec3::ZERO));
            let noisy = drawn.iter().filter(|normal| !normal.abs_diff_eq(Vec3::Z, 2e-3)).count();
            assert!(
                drawn.len() > 500 && noisy == 0,
                "{noisy} of {} at {uv} from {eye}, size {size}",
                drawn.len()
            );
        }
    }
    Ok(())
}

#[test]
fn a_map_can_use_the_second_uv_set() -> Result<()> {
    let corners = [vec3(-3.0, -1.0, 0.0), vec3(3.0, -1.0, 0.0), vec3(0.0, 3.0, 0.0)];
    let mesh = Mesh::builder(&corners).uvs(&[Vec2::ZERO; 3]).uvs1(&[Vec2::ONE; 3]).build()?;
    let texture = Texture2d::from_texels([2, 1], &[Vec4::X, Vec4::Y])?.with_sampler(Sampler::NEAREST);
    let material =
        Material::lambert().map(Map::Color, &texture).map_on_uv1(Map::Emissive, &texture).build()?;
    let mut scene = facing([Object::new(&mesh, &material)]);
    scene.lights.push(Light::ambient(Vec3::splat(0.5 * PI)));
    close(at(&draw(&scene), 0.0, 0.0), vec3(0.5, 1.0, 0.0));
    Ok(())
}

#[test]
fn backs_are_culled_unless_double_sided_and_mirroring_keeps_the_front() {
    let away = Mat4::from_rotation_y(PI - 0.5);
    let shown = |material, transform| at(&draw(&facing([wall(material).at(transform)])), 0.0, 0.0);
    close(shown(showing_normals(), away), Vec3::ZERO);
    close(shown(showing_normals().double_sided(true), away), -away.transform_vector3(Vec3::Z));
    close(shown(showing_normals(), Mat4::from_scale(vec3(1.0, -1.0, 1.0))), Vec3::Z);
    close(shown(showing_normals(), Mat4::from_scale(vec3(1.0, 1.0, 0.0))), Vec3::Z);
}

#[test]
fn plain_and_mirrored_instances_mix_in_one_object() -> Result<()> {
    let cube = |x: f32, width: f32| Instance {
        transform: Mat4::from_translation(x * Vec3::X) * Mat4::from_scale(vec3(width, 1.0, 1.0)),
        color: Vec4::splat(0.5),
    };
    let all = [cube(-0.5, 0.4), cube(0.5, -0.4)];
    // Blending shows a face that is drawn twice, or one that should have been culled.
    let material = Material::lambert().blend(true).build()?;
    for instances in [Instances::new(&all), Instances::from_buffer(&Buffer::new(&all))] {
        for mirror in [1.0, -1.0] {
            let object = Object::new(&Mesh::cube(1)?, &material).instanced(&instances);
            let mut scene = facing([object.at(Mat4::from_scale(vec3(1.0, mirror, 1.0)))]);
            scene.lights.push(Light::directional(Vec3::Z, Vec3::ZERO, Vec3::splat(PI)));
            let image = draw(&scene);
            [-0.5, 0.5].into_iter().for_each(|x| close(at(&image, x, 0.0), Vec3::splat(0.25)));
        }
    }
    Ok(())
}

#[test]
fn blended_objects_are_drawn_last_and_from_back_to_front() {
    let pane = |material: MaterialBuilder, z: f32| {
        wall(material.opacity(0.5)).at(Mat4::from_translation(z * Vec3::Z))
    };
    let glass = |color| Material::basic().color(color).blend(true);
    let image = draw(&facing([
        pane(glass(Vec3::X), 2.0),
        pane(glass(Vec3::Y), 1.0),
        pane(Material::basic().color(Vec3::Z), 0.0),
        pane(glass(Vec3::ONE), -1.0),
    ]));
    assert_eq!(image.pixel(8, 8), vec4(0.5, 0.25, 0.25, 1.0));
}

#[test]
fn the_output_slot_comes_before_exposure_and_tone_mapping() {
    let boost = Patch::new("boost").output(shader!(|color: Vec4, _: Surface| color + 1.0));
    let mut scene = facing([wall(Material::basic().color(vec3(0.0, 0.5, 1.0)).patch(boost))]);
    scene.exposure = 2.0;
    close(at(&draw(&scene), 0.0, 0.0), vec3(2.0, 3.0, 4.0));
    scene.tone_mapping = ToneMapping::Reinhard;
    close(at(&draw(&scene), 0.0, 0.0), vec3(2.0 / 3.0, 3.0 / 4.0, 4.0 / 5.0));

    scene.exposure = 0.25;
    let curves = shader!(|c: Vec3, e: f32| [
        linear_tone_mapping(c, e),
        cineon_tone_mapping(c, e),
        aces_filmic_tone_mapping(c, e),
        agx_tone_mapping(c, e),
        neutral_tone_mapping(c, e)
    ]);
    let names = [
        ToneMapping::Linear,
        ToneMapping::Cineon,
        ToneMapping::AcesFilmic,
        ToneMapping::Agx,
        ToneMapping::Neutral,
    ];
    for (name, expected) in names.into_iter().zip(curves.eval((vec3(1.0, 1.5, 2.0), 0.25)).unwrap()) {
        scene.tone_mapping = name;
        close(at(&draw(&scene), 0.0, 0.0), expected);
    }
}
