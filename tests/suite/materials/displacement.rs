use tsl_runtime::material::patches::{Dissolve, Pulse, Tint, Wind};

use super::*;

/// `z += slope * x`
fn ramp(id: &str, slope: f32) -> Patch {
    Patch::new(id).displace(shader!(
        |p: Position<Local>, _: Vertex| p + Direction::new(Vec3::Z) * (slope * p.to_vec3().x)
    ))
}

fn normal_of(object: Object) -> Vec3 {
    at(&draw(&facing([object])), 0.0, 0.0)
}

#[test]
fn normals_follow_unless_a_patch_opts_out() {
    let tilted = vec3(-1.0, 0.0, 1.0).normalize();
    close(color_of(showing_normals().patch(ramp("a", 1.0))), tilted);
    close(color_of(showing_normals().patch(ramp("a", 1.0).keep_normals())), Vec3::Z);
    let mixed = [ramp("a", 0.25), ramp("b", 2.0).keep_normals(), ramp("c", 0.75)];
    close(color_of(showing_normals().patches(mixed)), tilted);
}

#[test]
fn normals_follow_through_both_slots_and_any_transform() {
    let rise = shader!(|p: Position<World>, _: Vertex| p + Direction::new(Vec3::Z) * p.to_vec3().y);
    let object = wall(showing_normals().patch(ramp("a", 1.0)).patch(Patch::new("b").displace_world(rise)));
    // Stretched to twice its width, the ramp is z = x / 2 + y, and mirrored it slopes the other way.
    for width in [2.0, -2.0] {
        let (stretch, expected) =
            (Mat4::from_scale(vec3(width, 1.0, 1.0)), vec3(-1.0 / width, -1.0, 1.0).normalize());
        close(normal_of(object.clone().at(stretch)), expected);
        close(normal_of(object.clone().instanced(&Instances::new(&[stretch.into()]))), expected);
    }
}

#[test]
fn normals_follow_a_height_map() -> Result<()> {
    // Over the plane's height of 2, v goes down from 0 to 1 and the map up by 1.
    let heights = Texture2d::from_linear(&Image::from_fn(64, 64, |_, y| Vec4::splat(y as f32 / 64.0))?);
    let terrain =
        shader!(|p: Position<Local>, at: Vertex| p + at.normal * heights.sample_level(at.uv, 0.0).r);
    let material = showing_normals().patch(Patch::new("terrain").displace(terrain)).build()?;
    close(normal_of(Object::new(&Mesh::plane(4)?, &material)), vec3(0.0, 0.5, 1.0).normalize());
    Ok(())
}

#[test]
fn normals_follow_a_displacement_along_curved_normals() -> Result<()> {
    let swell = shader!(|p: Position<Local>, at: Vertex| p + at.normal * (1.0 + 0.5 * p.to_vec3().x));
    let material = showing_normals().patch(Patch::new("swell").displace(swell)).build()?;
    let object = Object::new(&Mesh::sphere(32)?, &material).at(Mat4::from_scale(Vec3::splat(0.5)));
    let image = Renderer::new(gpu()).render(&facing([object]), 1, 1)?;
    // At the front the radius is 2, and it grows by 0.5 for each radian towards +x.
    close(image.pixel(0, 0).truncate(), vec3(-0.25, 0.0, 1.0).normalize());
    Ok(())
}

#[test]
fn a_pinched_surface_keeps_a_finite_normal() {
    let pinch = shader!(|p: Position<Local>, _: Vertex| Position::new(
        p.to_vec3() * vec3(0.5 - 0.5 * p.to_vec3().y, 1.0, 1.0)
    ));
    close(color_of(showing_normals().patch(Patch::new("pinch").displace(pinch))), Vec3::Z);
}

/// Moves a wall half a unit to the right, and keeps its upper half.
fn shifted_and_cut() -> [Patch; 3] {
    let step = || Uniform::new(0.25 * Vec3::X);
    let (first, second) = (step(), step());
    [
        Patch::new("a").displace(shader!(|p: Position<Local>, _: Vertex| p + Direction::new(first))),
        Patch::new("b").displace_world(shader!(|p: Position<World>, _: Vertex| p + Direction::new(second))),
        Patch::new("c").keep(shader!(|keep: bool, at: Surface| keep && at.uv.y < 0.5)),
    ]
}

#[test]
fn shadows_follow_displacement_keep_and_the_alpha_test() {
    let fade = Patch::new("d").color(shader!(|color: Vec4, at: Surface| color.setA(1.0 - at.uv.x)));
    let caster = Material::basic().double_sided(true).alpha_test(0.5).patches(shifted_and_cut()).patch(fade);
    // It is behind the camera, and what is left of it covers x from -0.5 to 0.5 and y from 0 up.
    let mut scene =
        facing([wall(Material::lambert()), wall(caster).at(Mat4::from_translation(12.0 * Vec3::Z))]);
    scene.lights.push(
        Light::directional(15.0 * Vec3::Z, Vec3::ZERO, Vec3::splat(PI))
            .shadow(Shadow::default().width(3.0).size(256)),
    );
    let image = draw(&scene);
    for (x, y, light) in
        [(-0.3, 0.5, 0.0), (0.3, 0.5, 0.0), (-0.7, 0.5, 1.0), (0.7, 0.5, 1.0), (0.0, -0.5, 1.0)]
    {
        close(at(&image, x, y), Vec3::splat(light));
    }
}

#[test]
fn a_depth_pass_follows_displacement_and_keep() -> Result<()> {
    let scene =
        facing([wall(Material::standard().patches(shifted_and_cut())), wall(Material::basic().blend(true))]);
    let image = depth_of(&scene)?;
    for (x, y, depth) in [(-0.4, 0.5, 9.0 / 19.0), (-0.6, 0.5, 1.0), (0.0, -0.5, 1.0)] {
        close(at(&image, x, y), Vec3::splat(depth));
    }
    Ok(())
}

#[test]
fn tint_and_pulse_do_their_sums() {
    let (tint, pulse) = (Tint::default(), Pulse::default());
    tint.color.set(vec3(0.0, 0.5, 1.0));
    tint.amount.set(0.5);
    pulse.color.set(Vec3::X);
    let scene = facing([wall(Material::basic().patch(tint.patch()).patch(pulse.patch()))]);
    for (time, expected) in [(0.0, vec3(0.5, 0.75, 1.0)), (0.25, vec3(0.75, 0.375, 0.5)), (1000.5, Vec3::X)] {
        pulse.time.set(time);
        close(at(&draw(&scene), 0.0, 0.0), expected);
    }
}

#[test]
fn dissolve_goes_from_untouched_to_gone_with_a_glow_between() {
    let dissolve = Dissolve::default();
    let scene = facing([wall(Material::basic().color(Vec3::Y).patch(dissolve.patch()))]);
    let [none, half, all] = [0.0, 0.5, 1.0].map(|amount| {
        dissolve.amount.set(amount);
        let image = draw(&scene);
        let count = |is: fn(Vec3) -> bool| image.pixels().filter(|pixel| is(pixel.truncate())).count();
        [count(|pixel| pixel == Vec3::Y), count(|pixel| pixel.x > 0.0), count(|pixel| pixel == Vec3::ZERO)]
    });
    assert_eq!((none, all), ([256, 0, 0], [0, 0, 256]));
    assert!(half.iter().all(|&count| count > 16), "{half:?}");
}

#[test]
fn wind_bends_the_top_downwind_and_leaves_the_root() {
    let wind = Wind::default();
    wind.velocity.set(Vec2::X);
    let place = Patch::new("place")
        .color(shader!(|_: Vec4, at: Surface| vec4(at.position.to_vec3() - at.local.to_vec3(), 1.0)));
    let material = Material::basic().patch(wind.patch()).patch(place).build().unwrap();
    let scene = facing([Object::new(&Mesh::plane(16).unwrap(), &material)]);
    let [first, later] = [0.0, 1.3].map(|time| {
        wind.time.set(time);
        draw(&scene)
    });
    close(at(&first, 0.0, -0.5), Vec3::ZERO);
    let (low, high) = (at(&first, 0.0, 0.3), at(&first, 0.0, 0.8));
    assert!(low.x > 0.01 && high.x > 3.0 * low.x && high.y < 0.0 && high.z == 0.0, "{low} {high}");
    assert!(!high.abs_diff_eq(at(&later, 0.0, 0.8), 0.01));
}

#[test]
fn an_imported_displacement_bends_the_normals() {
    shader! {
        #[wgsl("fn shear(p: vec3f) -> vec3f { return p + vec3f(0, 0, 0.75 * p.x); }")]
        fn shear(p: Position<Local>) -> Position<Local>;
    }
    let shear = Patch::new("shear").displace(shader!(|p: Position<Local>, _: Vertex| shear(p)));
    let image = draw(&facing([wall(showing_normals().patch(shear))]));
    close(at(&image, 0.0625, 0.0625), vec3(-0.6, 0.0, 0.8));
}

#[test]
fn imported_glsl_displaces_by_a_texture() {
    const HEIGHTS: &str = "
        uniform sampler2D heights;
        float latest;
        void look(vec3 p) { latest = texture2D(heights, p.xy * 0.25 + 0.5).r; }
        vec3 raise(vec3 p) { look(p); p.z += 3.0 * latest; return p; }";
    shader! { #[glsl(HEIGHTS)] fn raise(p: Position<Local>, heights: &Texture2d) -> Position<Local>; }
    let ramp = Image::from_fn(16, 1, |x, _| Vec4::ONE.with_x(x as f32 / 16.0)).unwrap();
    let heights = Texture2d::from_linear(&ramp);
    let raise = Patch::new("raise").displace(shader!(|p: Position<Local>, _: Vertex| raise(p, heights)));
    let image = draw(&facing([wall(showing_normals().patch(raise))]));
    close(at(&image, 0.0625, 0.0625), vec3(-0.6, 0.0, 0.8));
}

/// `Vertex` and `Surface` as the first release had them. The mesh has no uvs, and nothing reads them.
#[test]
fn imported_wgsl_may_know_only_some_fields_of_a_context() {
    const RELEASED: &str = "
        struct Vertex { position: vec3f, normal: vec3f, uv: vec2f, uv1: vec2f, to_world: mat4x4f, instance: u32 }
        struct Surface {
            position: vec3f, local: vec3f, normal: vec3f, view: vec3f, uv: vec2f, uv1: vec2f, instance: u32, is_front: bool,
        }
        fn shear(p: vec3f, vertex: Vertex) -> vec3f { return p + vertex.normal * 0.75 * p.x; }
        fn height(at: Surface) -> f32 { return at.position.z; }
        fn shown(color: vec4f, at: Surface) -> vec4f { return vec4(at.normal.xz, height(at), f32(at.is_front)); }";
    shader! {
        #[wgsl(RELEASED)] fn shear(p: Position<Local>, vertex: Vertex) -> Position<Local>;
        #[wgsl(RELEASED)] fn shown(color: Vec4, at: Surface) -> Vec4;
    }
    let patch = Patch::new("released")
        .displace(shader!(|p: Position<Local>, vertex: Vertex| shear(p, vertex)))
        .replace_output(shader!(|color: Vec4, at: Surface| shown(color, at)));
    let mesh =
        Mesh::builder(&[vec3(-2.0, -2.0, 0.0), vec3(4.0, -2.0, 0.0), vec3(-2.0, 4.0, 0.0)]).build().unwrap();
    let image = draw(&facing([Object::new(&mesh, &Material::lambert().patch(patch).build().unwrap())]));
    close(at(&image, 0.5625, 0.0625), vec3(-0.6, 0.8, 0.75 * 0.5625));
}
