use super::*;

#[test]
fn a_mask_gets_a_round_line_of_its_width_outside() -> Result<()> {
    let outline = MaskOutline::new(&shader!(|_uv: Vec2| all(abs(frag_coord.xy - 8.0) < 2.0)));
    outline.color.set(vec4(1.0, 0.0, 0.0, 0.5));
    let mut effects = EffectChain::new(gpu()).with(&outline);
    for (width, size) in [(3.0, [19, 17]), (1.5, [19, 17]), (0.0, [19, 17]), (64.0, [9, 9])] {
        outline.width.set(width);
        assert_pixels(
            &effects.apply(&picture([1, 1], |_, _| vec4(0.0, 0.0, 1.0, 1.0)), size[0], size[1])?,
            |x, y| {
                let at = vec2(x as f32, y as f32);
                let distance = at.distance(at.clamp(Vec2::splat(6.0), Vec2::splat(9.0)));
                let ink = if distance == 0.0 { 0.0 } else { 0.5 * (width + 1.0 - distance).clamp(0.0, 1.0) };
                vec4(ink, 0.0, 1.0 - ink, 1.0)
            },
        );
    }
    assert_pixels(&effects.apply(&picture([1, 1], |_, _| Vec4::ZERO), 1, 1)?, |_, _| Vec4::ZERO);
    Ok(())
}

#[test]
fn ink_is_on_silhouettes_steps_and_creases_and_not_on_slopes() -> Result<()> {
    let ink = Outline::default();
    ink.width.set(1.0);
    let (mut effects, mut renderer) = (EffectChain::new(gpu()).with(&ink), Renderer::new(gpu()));
    let mut scene = flat_scene();
    scene.background = Vec4::ONE;
    // A wall from x = -0.75 to 0.75, and before it an edge of a tall box, whose sides end at x = ±0.25.
    scene.objects.push(square(Vec3::ONE, Vec3::ZERO, 1.0).at(Mat4::from_scale(vec3(0.75, 9.0, 1.0))));
    let size = vec3(0.25 * 0.5_f32.sqrt(), 9.0, 0.25 * 0.5_f32.sqrt());
    let turned =
        Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(45_f32.to_radians()), Vec3::Z);
    scene.objects.push(Object::new(&Mesh::cube(1)?, &scene.objects[0].material).at(turned));

    for (crease, columns) in [(0.7, &[4, 12, 15, 19, 27][..]), (1.7, &[4, 12, 19, 27])] {
        ink.crease.set(crease);
        let image = effects.render(&mut renderer, &scene, 32, 7)?;
        assert_pixels(&image, |x, _| grey(if columns.contains(&x) { 0.0 } else { 1.0 }));
    }
    assert_pixels(&effects.render(&mut renderer, &scene, 1, 1)?, |_, _| Vec4::ONE);
    Ok(())
}
