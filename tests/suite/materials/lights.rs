//! Lighting that three.js's pictures do not cover, against the formulas in `scenes.json`.

use super::*;

#[test]
fn a_light_with_a_range_fades_out() {
    let (position, point) = (vec3(0.3, 0.0, 1.0), vec3(-0.5625, 0.3125, 0.0));
    let mut scene = facing([wall(Material::lambert())]);
    scene.lights.push(Light::point(position, Vec3::splat(PI)).falloff(1.6, 1.5));
    let (image, reach) = (draw(&scene), position.distance(point));
    close(
        at(&image, point.x, point.y),
        Vec3::splat((1.0 - (reach / 1.6).powi(4)).powi(2) / reach.powf(1.5) / reach),
    );
    close(at(&image, -0.9, 0.9), Vec3::ZERO);
}

#[test]
fn a_spot_light_casts_a_shadow_that_grows_with_distance() {
    // The caster is behind the camera, halfway to the light, so its shadow is twice its size.
    let small = Mat4::from_translation(vec3(0.15, 0.15, 12.0)) * Mat4::from_scale(vec3(0.15, 0.15, 0.01));
    let caster = Object::new(&Mesh::cube(1).unwrap(), &Material::basic().build().unwrap()).at(small);
    let mut scene = facing([wall(Material::lambert()), caster]);
    let spot = Light::spot(24.0 * Vec3::Z, Vec3::ZERO, Vec3::splat(PI)).falloff(0.0, 0.0).cone(0.045, 0.0);
    let blue = Light::directional(Vec3::Z, Vec3::ZERO, PI * Vec3::Z);
    scene.lights = vec![blue, spot.shadow(Shadow::default().size(128).intensity(0.75))];
    let image = draw(&scene);
    for (x, y, light) in
        [(0.1, 0.1, 0.25), (0.55, 0.55, 0.25), (0.7, 0.3, 1.0), (0.3, -0.1, 1.0), (-0.9, -0.9, 0.0)]
    {
        close(at(&image, x, y), Vec3::splat(light) + Vec3::Z);
    }

    scene.objects[0].receives_shadow = false;
    close(at(&draw(&scene), 0.3, 0.3), vec3(1.0, 1.0, 2.0));
    (scene.objects[0].receives_shadow, scene.objects[1].casts_shadow) = (true, false);
    close(at(&draw(&scene), 0.3, 0.3), vec3(1.0, 1.0, 2.0));
}

/// The split-sum terms, by plain quadrature over the directions of light.
fn dfg(roughness: f32, n_v: f32) -> Vec2 {
    const STEPS: u32 = 200;
    let view = vec3((1.0 - n_v * n_v).sqrt(), 0.0, n_v);
    let term = |index: u32| {
        let [n_l, turn] = [index / STEPS, index % STEPS].map(|step| (step as f32 + 0.5) / STEPS as f32);
        let light = (Vec2::from_angle(PI * turn) * (1.0 - n_l * n_l).sqrt()).extend(n_l);
        let half = (light + view).normalize();
        let grazing = (1.0 - half.dot(view)).powi(5);
        vec2(1.0 - grazing, grazing) * ggx(roughness, n_l, n_v, half.z) * n_l
    };
    (0..STEPS * STEPS).map(term).sum::<Vec2>() * 2.0 * PI / (STEPS * STEPS) as f32
}

fn ggx(roughness: f32, n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let a2 = roughness.powi(4);
    let lean = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    a2 / (PI * (n_h * n_h * (a2 - 1.0) + 1.0).powi(2)) * 0.5 / (n_l * lean(n_v) + n_v * lean(n_l))
}

#[test]
fn every_layer_of_a_physical_material_at_once() {
    // The roughnesses and N·V are at the centres of the table's texels.
    let (roughness, coat_roughness, n_v, q) = (8.5 / 16.0, 6.5 / 16.0, 7.5 / 16.0_f32, 0.6_f32);
    let (base, metalness, coat, sheen) = (vec3(0.8, 0.3, 0.1), 0.4, 0.7, vec3(0.2, 0.5, 0.6));
    let (ior, intensity, tint, glow) = (1.8_f32, 0.6, vec3(1.0, 0.5, 0.8), vec3(0.0, 0.1, 0.05));
    let (direct, ambient, light) =
        (vec3(2.0, 2.5, 3.0), vec3(1.5, 1.0, 0.5), vec3(0.9, 0.3, 0.1).normalize());
    let material = Material::physical().color(base).roughness(roughness).metalness(metalness).emissive(glow);
    let material = material.ior(ior).specular_intensity(intensity).specular_color(tint);
    let material =
        material.clearcoat(coat).clearcoat_roughness(coat_roughness).sheen(sheen).sheen_roughness(q);
    let turn = Mat4::from_rotation_y(n_v.acos());
    let mut scene = facing([wall(material).at(turn)]);
    scene.lights = vec![Light::directional(light, Vec3::ZERO, direct), Light::ambient(ambient)];

    let (normal, half) = (turn.transform_vector3(Vec3::Z), (light + Vec3::Z).normalize());
    let (n_l, n_h, v_h) = (normal.dot(light), normal.dot(half), half.z);
    let fresnel =
        |f0: Vec3, f90: f32, c: f32| f0.lerp(Vec3::splat(f90), ((-5.55473 * c - 6.98316) * c).exp2());
    let f0d = ((ior - 1.0) / (ior + 1.0)).powi(2) * tint * intensity;
    let (f0, f90) = (f0d.lerp(base, metalness), intensity + (1.0 - intensity) * metalness);
    let ([a, b], coat_terms) = (dfg(roughness, n_v).to_array(), dfg(coat_roughness, n_v));
    let total = |f: Vec3| {
        let (s, average) = (f * a + f90 * b, f + (1.0 - f) / 21.0);
        s + s * average * (1.0 - a - b) / (1.0 - average * (1.0 - a - b))
    };
    let w = |c: f32| {
        let slope = -1.9362 + 1.0678 * q + 0.4573 * q * q - 0.8469 / (q + 0.1);
        (slope * c - 0.6014 + 0.5538 * q - 0.467 * q * q - 0.1255 / (q + 0.1)).exp().min(1.0)
    };
    let (e, c, diffuse) = (direct * n_l, ambient / PI, base * (1.0 - metalness));
    let specular = fresnel(f0, f90, v_h) * ggx(roughness, n_l, n_v, n_h) * (1.0 + f0 * (1.0 / (a + b) - 1.0));
    let under = e
        * (specular + diffuse / PI * (1.0 - fresnel(f0d, f90, v_h)))
        * (1.0 - sheen.max_element() * w(n_v).max(w(n_l)))
        + c * (diffuse * (1.0 - total(f0d)) + total(f0d).lerp(total(base), metalness))
            * (1.0 - sheen.max_element() * w(n_v));
    let varnish = Vec3::splat(0.04);
    let lobe = e * fresnel(varnish, 1.0, v_h) * ggx(coat_roughness, n_l, n_v, n_h)
        + c * (0.04 * coat_terms.x + coat_terms.y);
    let charlie = (2.0 + 1.0 / (q * q)) * (1.0 - n_h * n_h).max(1.0 / 128.0).powf(0.5 / (q * q)) / (2.0 * PI);
    let cloth = e * sheen * charlie * (0.25 / (n_l + n_v - n_l * n_v)).min(1.0) + c * sheen * w(n_v);
    close(
        at(&draw(&scene), 0.0, 0.0),
        under * (1.0 - coat * fresnel(varnish, 1.0, n_v)) + coat * lobe + cloth + glow,
    );
}

#[test]
fn extreme_values_give_finite_pixels() -> Result<()> {
    let sharp =
        Material::physical().roughness(0.0).clearcoat(1.0).sheen(Vec3::ONE).sheen_roughness(0.0).ior(1.0);
    for material in [sharp, Material::phong().shininess(0.0)] {
        let mut scene = facing([Object::new(&Mesh::sphere(8)?, &material.build()?)]);
        let sun = |from| Light::directional(from, Vec3::ZERO, Vec3::ONE);
        scene.lights =
            vec![sun(Vec3::Z), sun(Vec3::NEG_Z), Light::spot(Vec3::Z, Vec3::ZERO, Vec3::ONE).cone(0.0, 0.0)];
        assert!(draw(&scene).pixels().all(Vec4::is_finite));
    }
    Ok(())
}

#[test]
fn no_light_is_too_bright_for_a_16_bit_target() -> Result<()> {
    let (mirror, huge) = (Material::standard().metalness(1.0).roughness(0.0), Vec3::splat(1e9));
    let walls =
        [mirror, Material::lambert().emissive(huge), Material::basic().color(Vec3::INFINITY)].map(wall);
    for object in walls.into_iter().map(Some).chain([None]) {
        let mut scene = facing(object);
        scene.lights.push(Light::directional(Vec3::Z, Vec3::ZERO, Vec3::splat(10.0)));
        scene.background = huge.extend(1.0);
        // A 32-bit target shows what a driver that does not clamp would be given.
        let image = draw_into(Renderer::new(gpu()), &scene, crate::gpu::float(), SIZE)?;
        assert_eq!(at(&image, 0.0, 0.0), Vec3::splat(65504.0));
    }
    Ok(())
}

#[test]
fn degenerate_normals_and_lights_give_finite_pixels() -> Result<()> {
    let nothing = Uniform::new(Vec3::ZERO);
    let no_normal = Patch::new("none").normal(shader!(|_: Normal<World>, _: Surface| Normal::new(nothing)));
    let no_bump = solid(Vec4::splat(0.5));
    for material in [showing_normals().patch(no_normal), showing_normals().map(Map::Normal, &no_bump)] {
        close(color_of(material), Vec3::Z);
    }

    let disc = Object::new(&Mesh::cube(1)?, &showing_normals().build()?);
    let ball = Object::new(
        &Mesh::builder(&[Vec3::NEG_ONE, vec3(3.0, -1.0, 0.0), vec3(-1.0, 3.0, 0.0)])
            .normals(&[Vec3::Z, Vec3::X, Vec3::Y])
            .build()?,
        &disc.material,
    );
    for object in [disc, ball] {
        let image = draw(&facing([object.at(Mat4::from_scale(vec3(1.0, 1.0, 0.0)))]));
        close(at(&image, 0.0, 0.0), Vec3::Z);
    }
    for scale in [1e-12, 1e12] {
        let corners =
            [vec3(-3.0, -1.0, 0.0), vec3(3.0, -1.0, 0.0), 3.0 * Vec3::Y].map(|corner| corner / scale);
        let mesh = Mesh::builder(&corners).normals(&[Vec3::Z; 3]).build()?;
        let object = Object::new(&mesh, &showing_normals().build()?).at(Mat4::from_scale(Vec3::splat(scale)));
        close(at(&draw(&facing([object])), 0.0, 0.0), Vec3::Z);
    }

    let mut scene = facing([wall(Material::physical().clearcoat(1.0))]);
    let on_a_pixel = vec3(0.0625, 0.0625, 0.0);
    let spot = Light::spot(on_a_pixel, Vec3::X, Vec3::ONE).shadow(Shadow::default().size(16));
    scene.lights = vec![Light::point(on_a_pixel, Vec3::ONE), spot];
    assert!(draw(&scene).pixels().all(Vec4::is_finite));
    Ok(())
}

#[test]
fn a_light_that_makes_no_sense_is_refused() {
    let with = |lights: Vec<Light>| {
        let mut scene = facing([]);
        scene.lights = lights;
        try_draw(&scene)
    };
    let (point, spot) = (Light::point(Vec3::Y, Vec3::ONE), Light::spot(Vec3::Y, Vec3::ZERO, Vec3::ONE));
    refused(
        with(vec![spot, Light::ambient(Vec3::ONE).shadow(Shadow::default())]),
        ErrorKind::Usage,
        &["light 1", "cast shadows"],
    );
    refused(with(vec![point.cone(0.5, 0.0)]), ErrorKind::Usage, &["only spot"]);
    refused(with(vec![spot.cone(30.0, 0.0)]), ErrorKind::Usage, &["radians"]);
    refused(with(vec![Light::directional(Vec3::Y, Vec3::Y, Vec3::ONE)]), ErrorKind::Usage, &["no direction"]);
    refused(with(vec![spot.shadow(Shadow::default().size(1 << 20))]), ErrorKind::Limit, &["shadow map"]);
    refused(with(vec![point; 129]), ErrorKind::Limit, &["129 lights"]);
}
