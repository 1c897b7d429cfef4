use std::collections::HashSet;

use tsl_runtime::material::patches::{Dissolve, Pulse, Tint, Wind};

use super::*;

fn scale(id: &str, factor: f32) -> Patch {
    Patch::new(id).color(shader!(|color: Vec4, _: Surface| color * factor))
}

fn gain(id: &str, gain: &Uniform<f32>) -> Patch {
    Patch::new(id).color(shader!(|color: Vec4, _: Surface| color * gain))
}

#[test]
fn a_key_covers_all_structure() {
    let (basic, white) = (Material::basic, solid(Vec4::ONE));
    let (first, second) = (Uniform::new(1.0), Uniform::new(1.0));
    let moved = Patch::new("a").displace(shader!(|p: Position<Local>, _: Vertex| p));
    let materials = [
        basic(),
        Material::lambert(),
        basic().vertex_colors(true),
        basic().double_sided(true),
        basic().blend(true),
        basic().alpha_test(0.5),
        basic().map(Map::Color, &white),
        basic().map_on_uv1(Map::Color, &white),
        basic().patch(Patch::new("a")),
        basic().patch(scale("a", 0.5)),
        basic().patch(scale("b", 0.5)),
        basic().patch(scale("a", 0.25)),
        basic().patch(scale("a", 0.5).version(2)),
        basic().patch(scale("a", 0.5)).patch(scale("b", 0.5)),
        basic().patch(scale("b", 0.5)).patch(scale("a", 0.5)),
        basic().patch(gain("a", &first)).patch(gain("b", &first)),
        basic().patch(gain("a", &first)).patch(gain("b", &second)),
        basic().patch(moved.clone()),
        basic().patch(moved.keep_normals()),
    ];
    let count = materials.len();
    assert_eq!(
        HashSet::<_>::from_iter(materials.map(|material| material.build().unwrap().key())).len(),
        count
    );
}

#[test]
fn equal_keys_share_a_pipeline_and_draw_with_their_own_values() -> Result<()> {
    // Its own device, so that no other test adds to the count.
    let gpu = Gpu::headless()?;
    let (first, second) = (Uniform::new(0.5), Uniform::new(0.25));
    let red = Material::basic()
        .color(Vec3::X)
        .map(Map::Color, &solid(Vec4::ONE))
        .patch(gain("a", &first))
        .build()?;
    let green = Material::basic().map(Map::Color, &solid(Vec4::Y)).patch(gain("a", &second)).build()?;
    assert_eq!(red.key(), green.key());

    let stripe =
        |material, x| Ok(Object::new(&Mesh::plane(1)?, material).at(Mat4::from_translation(x * Vec3::X)));
    let stripes: [Result<Object>; 4] =
        [stripe(&red, 0.0), stripe(&red, 0.5), stripe(&red, 1.0), stripe(&green, 1.5)];
    let [a, b, c, d] = stripes.map(Result::unwrap);
    let (mut renderer, mut scene) = (Renderer::new(&gpu), facing([a]));
    renderer.render(&scene, SIZE, SIZE)?;
    let pipelines = gpu.counters().pipelines_created;

    scene.objects.extend([b.with(&first, 9.0).with(&first, 2.0), c, d]);
    let image = renderer.render(&scene, SIZE, SIZE)?;
    let colors = [-0.75, -0.25, 0.25, 0.75].map(|x| at(&image, x, 0.0));
    assert_eq!(colors, [0.5 * Vec3::X, 2.0 * Vec3::X, 0.5 * Vec3::X, 0.25 * Vec3::Y]);
    assert_eq!(gpu.counters().pipelines_created, pipelines);

    gpu.preview(&red, 4, 4)?;
    let pipelines = gpu.counters().pipelines_created;
    first.set(0.1);
    for material in [&green, &red].repeat(10) {
        gpu.preview(material, 4, 4)?;
    }
    assert_eq!(gpu.counters().pipelines_created, pipelines);
    Ok(())
}

#[test]
fn a_key_is_the_same_in_another_process() {
    let patches = [
        Wind::default().patch(),
        Tint::default().patch(),
        Pulse::default().patch(),
        Dissolve::default().patch(),
    ];
    let key = Material::physical().patches(patches).build().unwrap().key().to_string();
    if std::env::var_os("PRINT_KEY").is_some() {
        return println!("{key}");
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child
        .args(["a_key_is_the_same_in_another_process", "--nocapture"])
        .env("PRINT_KEY", "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(&key));
}

#[test]
fn reconfiguring_leaves_the_old_material_alone() -> Result<()> {
    let old = Material::basic().patch(scale("half", 0.5)).build()?;
    old.uniform("color")?.set(vec3(1.0, 0.5, 0.0));
    refused(old.reconfigure().patch(scale("half", 0.5)).build(), ErrorKind::Material, &["twice"]);
    let new = old.reconfigure().without_patch("half").patch(scale("double", 2.0)).build()?;
    assert_eq!(old.reconfigure().build()?.key(), old.key());

    let shown = |material| at(&draw(&facing([Object::new(&Mesh::plane(1).unwrap(), material)])), 0.0, 0.0);
    close(shown(&new), vec3(2.0, 1.0, 0.0));
    new.uniform("color")?.set(Vec3::Z);
    close(shown(&old), vec3(0.5, 0.25, 0.0));
    Ok(())
}
