use super::*;

/// Appends `digit` to the number in the red channel.
fn digit(id: &str, digit: f32) -> Patch {
    Patch::new(id).color(shader!(|color: Vec4, _: Surface| color.setR(color.r * 10.0 + digit)))
}

fn number(patches: impl IntoIterator<Item = Patch>) -> f32 {
    color_of(Material::basic().color(vec3(0.0, 0.0, 0.0)).patches(patches)).x
}

fn order(patches: impl IntoIterator<Item = Patch>) -> String {
    Material::basic().patches(patches).build().unwrap().patches().collect()
}

#[track_caller]
fn conflict(patches: impl IntoIterator<Item = Patch>, words: &[&str]) {
    refused(Material::standard().patches(patches).build(), ErrorKind::Material, words);
}

fn owner(id: &str) -> Patch {
    Patch::new(id).replace_color(shader!(|white: Vec4, _: Surface| white * 7.0))
}

#[test]
#[expect(unused_variables, reason = "the first `at`")]
fn a_tint_and_a_glow_show_in_a_preview() -> Result<()> {
    let amount = Uniform::new(0.3_f32);
    let tint = Patch::new("tint")
        .version(1)
        .color(shader!(|color: Vec4, at: Surface| color.setRGB(color.rgb * amount)));
    let glow = Patch::new("glow")
        .after("tint")
        .emissive(shader!(|light: Vec3, at: Surface| light + vec3(at.uv, 0.0)));
    let material = Material::standard().patch(glow).patch(tint).build()?;
    assert!(material.wgsl()?.contains("@fragment"));

    let dim = gpu().preview(&material, 33, 33)?;
    amount.set(0.9);
    let bright = gpu().preview(&material, 33, 33)?;
    assert_eq!(dim.pixel(0, 0), Vec4::W);
    // The middle of the sphere has uv (0.5, 0.5), and blue shows the diffuse light alone.
    let [dim, bright] = [dim, bright].map(|image| image.pixel(16, 16).truncate());
    assert!((dim - dim.z).abs_diff_eq(vec3(0.5, 0.5, 0.0), 0.01), "{dim}");
    assert!((2.7..3.0).contains(&(bright.z / dim.z)), "{bright} {dim}");
    Ok(())
}

#[test]
fn patches_run_in_the_order_given_unless_a_rule_says_otherwise() {
    assert_eq!(number([digit("a", 1.0), digit("b", 2.0), digit("c", 3.0)]), 123.0);
    assert_eq!(number([digit("a", 1.0).after("c"), digit("b", 2.0), digit("c", 3.0)]), 231.0);
    assert_eq!(number([digit("a", 1.0), digit("b", 2.0), owner("c")]), 712.0);
}

#[test]
fn only_patches_with_a_rule_move() {
    let new = Patch::new;
    assert_eq!(order([new("a"), new("b"), new("c").before("a")]), "cab");
    assert_eq!(order([new("a"), new("b"), new("c"), new("d").before("b"), new("e").before("d")]), "aedbc");
    assert_eq!(order([new("a").after("c"), new("b").after("c"), new("c"), new("d")]), "cabd");
    assert_eq!(
        order([
            new("a").after_if_present("b"),
            new("b").before_if_present("z"),
            new("c").before_if_present("b")
        ]),
        "cba"
    );
}

#[test]
fn random_rules_are_all_kept() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20 {
        // Rules that agree with the alphabet cannot form a cycle.
        let mut letters: Vec<_> = ('a'..='h').collect();
        let rules = [(); 6].map(|()| (random.char('a'..='h'), random.char('a'..='h')));
        random.shuffle(&mut letters);
        let patch = |&own: &char| {
            let targets = rules.iter().filter(|rule| rule.0 == own && rule.1 != own).map(|rule| rule.1);
            targets.fold(
                Patch::new(own),
                |patch, other| if other < own { patch.after(other) } else { patch.before(other) },
            )
        };
        let sorted = order(letters.iter().map(patch));
        assert_eq!(sorted.len(), 8);
        assert!(
            rules.iter().all(|&(a, b)| sorted.find(a.min(b)) <= sorted.find(a.max(b))),
            "{sorted} {rules:?}"
        );
    }
}

#[test]
fn each_contradiction_names_its_patches() {
    let (a, b) = (|| digit("a", 1.0), || digit("b", 2.0));
    conflict([a(), b(), a()], &["\"a\" is installed twice"]);
    conflict([a().after("z")], &["\"a\" must run after \"z\"", "lacks"]);
    conflict([a().before("z")], &["\"a\" must run before \"z\"", "lacks"]);
    conflict([a().after("a")], &["cycle: \"a\" before \"a\""]);
    let bystander = digit("d", 4.0).after("a");
    let ring = [bystander, a().after("c"), b().after("a"), digit("c", 3.0).after_if_present("b")];
    let message = Material::basic().patches(ring).build().unwrap_err().to_string();
    assert!(
        ["\"a\" before \"b\"", "\"b\" before \"c\"", "\"c\" before \"a\""]
            .iter()
            .all(|link| message.contains(link))
    );
    assert!(!message.contains("\"d\""), "{message}");

    let sway = Patch::new("sway").displace(shader!(|p: Position<Local>, _: Vertex| p));
    conflict([a(), sway.clone().after("a")], &["`displace` of \"sway\"", "`color` of \"a\""]);
    conflict([a().before_if_present("sway"), sway], &["`displace` of \"sway\"", "`color` of \"a\""]);
    conflict([owner("x"), a(), owner("y")], &["\"x\" and \"y\" both replace `color`"]);
    conflict([a(), owner("x").after("a")], &["\"x\" must run after \"a\"", "replacement runs first"]);
    conflict([a().written_for(Patch::INTERFACE + 1)], &["\"a\"", "interface 2, but this is 1"]);
}

#[test]
fn a_model_refuses_what_it_lacks() {
    let rough = Patch::new("worn").roughness(shader!(|roughness: f32, _: Surface| roughness));
    refused(
        Material::phong().patch(rough).build(),
        ErrorKind::Material,
        &["\"worn\"", "`roughness`", "phong"],
    );
    refused(Material::standard().clearcoat(1.0).build(), ErrorKind::Material, &["standard", "`clearcoat`"]);
    refused(
        Material::basic().map(Map::Normal, &solid(Vec4::ONE)).build(),
        ErrorKind::Material,
        &["basic", "normal map"],
    );
}

#[test]
fn varyings_and_attributes_carry_data_or_name_who_is_left_without() -> Result<()> {
    let (weight, shade, heat) =
        (Attribute::<f32>::per_vertex(), Attribute::<f32>::per_instance(), Varying::<Vec2>::new());
    let writer = Patch::new("writer").displace(shader!(|p: Position<Local>, _: Vertex| {
        heat = vec2(weight, shade);
        p
    }));
    let reader = Patch::new("reader").color(shader!(|color: Vec4, _: Surface| color.setRG(heat)));
    conflict([reader.clone()], &["\"reader\" reads the varying `heat`"]);
    let late = Patch::new("late").color(shader!(|color: Vec4, _: Surface| {
        heat = color.xy;
        color
    }));
    conflict([late], &["\"late\" writes the varying `heat` in `color`"]);

    let mut object = wall(Material::basic().patch(reader).patch(writer));
    refused(
        try_draw(&facing([object.clone()])),
        ErrorKind::Material,
        &["\"writer\"", "`weight`", "mesh lacks"],
    );
    object.mesh = object.mesh.with_attribute(&weight, &[0.25; 4])?;
    refused(
        try_draw(&facing([object.clone()])),
        ErrorKind::Material,
        &["\"writer\"", "`shade`", "instances lack"],
    );
    refused(object.mesh.with_attribute(&shade, &[0.0; 4]), ErrorKind::Usage, &["`Instances`"]);
    refused(object.mesh.with_attribute(&weight, &[0.0; 3]), ErrorKind::Usage, &["3 values", "4 vertices"]);
    let one = Instances::new(&[Mat4::IDENTITY.into()]).with_attribute(&shade, &[0.5])?;
    close(at(&draw(&facing([object.instanced(&one)])), 0.0, 0.0), vec3(0.25, 0.5, 1.0));
    Ok(())
}

#[test]
fn a_mesh_must_have_the_uvs_and_colours_that_are_read() -> Result<()> {
    shader! {
        fn second(at: Surface) -> Vec2 { at.uv1 }
    }
    let bare = Mesh::builder(&[Vec3::ZERO, Vec3::X, Vec3::Y]).build()?;
    let on_bare = |material: MaterialBuilder| try_draw(&facing([Object::new(&bare, &material.build()?)]));
    let reader = Patch::new("baked").color(shader!(|color: Vec4, at: Surface| color.setRG(second(at))));
    refused(on_bare(Material::basic().patch(reader)), ErrorKind::Material, &["\"baked\" reads `uv1`"]);
    refused(
        on_bare(Material::basic().map(Map::Color, &solid(Vec4::ONE))),
        ErrorKind::Material,
        &["color map reads `uv`"],
    );
    refused(on_bare(Material::basic().vertex_colors(true)), ErrorKind::Material, &["vertex colours"]);
    close(at(&on_bare(Material::basic().color(Vec3::ZERO).patch(digit("a", 1.0)))?, 0.2, 0.2), Vec3::X);
    Ok(())
}

#[test]
fn uniforms_of_one_name_stay_apart_until_they_are_exposed() -> Result<()> {
    let adder = |id: &str, value: f32| {
        let amount = Uniform::new(value);
        Patch::new(id)
            .color(shader!(|color: Vec4, _: Surface| color + amount))
            .expose(format!("{id}.amount"), &amount)
    };
    let material = Material::basic()
        .patches([adder("a", 1.0), adder("b", 2.0), adder("a", 4.0).renamed("c")])
        .build()?;
    material.uniform("c.amount")?.set(8.0_f32);
    close(at(&draw(&facing([Object::new(&Mesh::plane(1)?, &material)])), 0.0, 0.0), Vec3::splat(12.0));

    let any = Uniform::new(0.0_f32);
    conflict(
        [adder("a", 1.0), Patch::new("b").expose("a.amount", &any)],
        &["\"b\"", "\"a.amount\"", "the patch \"a\""],
    );
    conflict([Patch::new("b").expose("roughness", &any)], &["\"b\"", "\"roughness\"", "the material"]);
    refused(material.uniform::<Vec3>("a.amount"), ErrorKind::Usage, &["does not hold"]);
    refused(material.uniform::<f32>("roughness"), ErrorKind::Usage, &["no uniform named", "\"b.amount\""]);
    Ok(())
}

#[test]
fn a_mistake_in_a_shader_is_found_by_build() {
    let noise = solid(Vec4::ONE);
    let bumpy = shader!(|p: Position<Local>, at: Vertex| p + at.normal * noise.sample(at.uv).r);
    let error = Material::basic().patch(Patch::new("bumpy").displace(bumpy)).build().unwrap_err();
    assert!(crate::support::blamed_line(&error).contains("noise.sample"), "{error}");
}

#[test]
fn imported_wgsl_is_checked_against_its_stated_slot() -> Result<()> {
    shader! {
        #[wgsl("fn shear(p: vec3f, amount: f32) -> vec3f { return p + vec3f(0.0, 0.0, amount * p.x); }")]
        fn shear(p: Position<Local>, amount: f32) -> Position<Local>;

        #[wgsl("fn fade(color: vec3f) -> vec3f { return color; }")]
        fn fade(color: Vec4) -> Vec4;
    }
    let amount = Uniform::new(0.5);
    let patch = Patch::new("shear").displace(shader!(|p: Position<Local>, _: Vertex| shear(p, amount)));
    let depth = Patch::new("depth").color(shader!(|_: Vec4, at: Surface| vec4(at.position.to_vec3(), 1.0)));
    let image = draw(&facing([wall(Material::basic().patch(patch).patch(depth))]));
    close(at(&image, 0.5625, 0.0625), vec3(0.5625, 0.0625, 0.28125));

    let wrong = Patch::new("fade").color(shader!(|color: Vec4, _: Surface| fade(color)));
    refused(Material::basic().patch(wrong).build(), ErrorKind::Shader, &["fade"]);
    Ok(())
}

#[test]
fn an_id_never_becomes_code() -> Result<()> {
    let [odd, plain] =
        ["*/ }\n\0 fn \u{2028} 色", "a"].map(|id| Material::basic().patch(digit(id, 1.0)).build());
    assert_eq!(odd?.wgsl()?, plain?.wgsl()?);
    Ok(())
}

#[test]
fn explain_lists_each_slot_in_its_final_order() -> Result<()> {
    let amount = Uniform::new(0.5_f32);
    let dim = Patch::new("dim")
        .version(3)
        .color(shader!(|color: Vec4, _: Surface| color * amount))
        .expose("dim", &amount);
    let material =
        Material::basic().alpha_test(0.5).patches([digit("a", 1.0).after("dim"), dim, owner("x")]).build()?;
    let expected = format!(
        "basic material, alpha test
key {}
displace
    material
displace_world
    material
keep
    material; uniforms alpha_test
color
    patch \"x\" v0 replaces
    patch \"dim\" v3 appends; uniforms amount
    patch \"a\" v0 appends
output
    material
patch \"dim\" exposes \"dim\"
",
        material.key()
    );
    assert_eq!(material.explain(), expected);
    Ok(())
}
