//! What casts a shadow, and that nothing shadows itself.

use super::*;

fn sun(degrees: f32) -> Light {
    Light::directional(8.0 * toward(degrees), Vec3::ZERO, Vec3::splat(PI))
}

/// This far from +z, and along neither axis of a map.
fn toward(degrees: f32) -> Vec3 {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    vec3(0.8 * sine, 0.6 * sine, cosine)
}

#[test]
fn a_lone_object_is_as_bright_with_a_shadow_as_without() -> Result<()> {
    let (sheet, solid) = (Material::lambert().double_sided(true).build()?, Material::lambert().build()?);
    let objects = [
        ("plane", Object::new(&Mesh::plane(1)?, &sheet).at(Mat4::from_scale(Vec3::splat(3.0)))),
        ("back", Object::new(&Mesh::plane(1)?, &sheet).at(Mat4::from_scale(vec3(3.0, 3.0, -3.0)))),
        ("slab", Object::new(&Mesh::cube(1)?, &solid).at(Mat4::from_scale(vec3(3.0, 3.0, 0.001)))),
        (
            "cube",
            Object::new(&Mesh::cube(1)?, &sheet)
                .at(Mat4::from_rotation_x(0.3) * Mat4::from_scale(Vec3::splat(0.6))),
        ),
        ("ball", Object::new(&Mesh::sphere(24)?, &sheet)),
        ("solid ball", Object::new(&Mesh::sphere(24)?, &solid)),
    ];
    let small = Shadow::default().size(256);
    let shadows = [
        Shadow::default().width(30.0),
        small,
        small.width(500.0).far(5000.0),
        small.size(32),
        small.radius(8.0),
    ];
    let (mut renderer, mut failures) = (Renderer::new(gpu()), Vec::new());
    for (name, object) in objects {
        let mut scene = facing([object]);
        let spot = |degrees| Light::spot(8.0 * toward(degrees), Vec3::ZERO, Vec3::splat(64.0 * PI));
        let lamp = Light::point(6.0 * toward(50.0), Vec3::splat(36.0 * PI));
        for light in [sun(0.0), sun(45.0), sun(85.0), spot(30.0), spot(75.0).cone(1.5, 0.0), lamp] {
            scene.lights = vec![light];
            let plain = renderer.render(&scene, 32, 32)?;
            for shadow in shadows {
                scene.lights = vec![light.shadow(shadow)];
                let image = renderer.render(&scene, 32, 32)?;
                let loss = plain.pixels().zip(image.pixels()).map(|(a, b)| a.x - b.x).fold(0.0, f32::max);
                if loss > 0.01 {
                    failures.push(format!("{name} loses {loss}: {:?}", scene.lights[0]));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    Ok(())
}

#[test]
fn a_caster_close_to_the_floor_keeps_its_shadow() -> Result<()> {
    let sheet = || wall(Material::lambert().double_sided(true));
    let light = toward(45.0);
    for (width, gap) in [(10.0, 0.05), (30.0, 0.1), (100.0, 0.3)] {
        let mut scene = facing([sheet(), sheet().at(Mat4::from_translation(gap * Vec3::Z))]);
        // From between the two.
        scene.camera = Camera::orthographic(1.0, 1.0, 0.0, 1.0).looking(0.5 * gap * Vec3::Z, Vec3::ZERO);
        scene.lights.push(sun(45.0).shadow(Shadow::default().width(width)));
        assert!(draw(&scene).pixels().all(|pixel| pixel.x < 0.01), "{width}");
    }
    // A box on the floor, whose side is 0.06 from the middle of the nearest pixel in its shadow.
    let block = Mat4::from_translation(vec3(0.5, 0.0, 0.5)) * Mat4::from_scale(vec3(0.5, 1.0, 0.5));
    let mut scene = facing([sheet(), Object::new(&Mesh::cube(1)?, &Material::lambert().build()?).at(block)]);
    scene.lights.push(sun(45.0).shadow(Shadow::default().width(20.0)));
    let image = draw(&scene);
    close(at(&image, -0.06, 0.0), Vec3::ZERO);
    close(at(&image, -0.95, 0.0), Vec3::splat(light.z));
    Ok(())
}

/// The light on a floor at x = -0.5 and 0.5, under a caster behind the camera.
fn light_under(caster: MaterialBuilder) -> [f32; 2] {
    let caster = wall(caster.double_sided(true)).at(Mat4::from_translation(12.0 * Vec3::Z));
    let mut scene = facing([wall(Material::lambert()), caster]);
    let shadow = Shadow::default().size(64).width(3.0);
    scene.lights.push(Light::directional(15.0 * Vec3::Z, Vec3::ZERO, Vec3::splat(PI)).shadow(shadow));
    let image = draw(&scene);
    [-0.5, 0.5].map(|x| (at(&image, x, 0.0).x * 100.0).round() / 100.0)
}

shader! {
    fn cut_right<T: Value>(value: T, at: Surface) -> T {
        if at.uv.x > 0.5 { discard(); }
        value
    }

    #[wgsl("fn cut_in_wgsl(u: f32) -> f32 { if u > 0.5 { discard; } return 1.0; }")]
    fn cut_in_wgsl(u: f32) -> f32;
}

fn cutting_in_each_slot() -> [Patch; 8] {
    let patch = || Patch::new("cut");
    [
        patch().keep(shader!(|keep: bool, at: Surface| cut_right(keep, at))),
        patch().normal(shader!(|normal: Normal<World>, at: Surface| cut_right(normal, at))),
        patch().color(shader!(|color: Vec4, at: Surface| cut_right(color, at))),
        patch().roughness(shader!(|roughness: f32, at: Surface| cut_right(roughness, at))),
        patch().metalness(shader!(|metalness: f32, at: Surface| cut_right(metalness, at))),
        patch().emissive(shader!(|light: Vec3, at: Surface| cut_right(light, at))),
        patch().output(shader!(|color: Vec4, at: Surface| cut_right(color, at))),
        patch().color(shader!(|color: Vec4, at: Surface| color * cut_in_wgsl(at.uv.x))),
    ]
}

#[test]
fn what_is_not_seen_casts_no_shadow() -> Result<()> {
    let glass = || Material::lambert().blend(true);
    assert_eq!(light_under(glass().opacity(0.0)), [1.0; 2]);
    assert_eq!(light_under(glass().opacity(0.5)), [0.0; 2]);
    assert_eq!(light_under(Material::lambert().opacity(0.0)), [0.0; 2]);

    let half_clear = Texture2d::from_texels([2, 1], &[Vec4::ONE, Vec4::ZERO])?.with_sampler(Sampler::NEAREST);
    assert_eq!(light_under(glass().map(Map::Color, &half_clear)), [0.0, 1.0]);
    let fade = Patch::new("fade").output(shader!(|color: Vec4, at: Surface| color * step(at.uv.x, 0.5)));
    assert_eq!(light_under(glass().patch(fade)), [0.0, 1.0]);
    for patch in cutting_in_each_slot() {
        assert_eq!(light_under(Material::standard().patch(patch.clone())), [0.0, 1.0], "{patch:?}");
    }
    Ok(())
}

#[test]
fn what_is_discarded_leaves_no_depth() -> Result<()> {
    for patch in cutting_in_each_slot() {
        let image = depth_of(&facing([wall(Material::standard().patch(patch))]))?;
        close(at(&image, -0.5, 0.0), Vec3::splat(9.0 / 19.0));
        close(at(&image, 0.5, 0.0), Vec3::ONE);
    }
    Ok(())
}
