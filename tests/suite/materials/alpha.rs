//! Blending: where alpha is straight, in which colour space it mixes, and in which order.

use TextureFormat::*;
use tsl_runtime::texture::Alpha;

use super::*;
use crate::support::scratch;

fn glass(color: Vec3) -> MaterialBuilder {
    Material::basic().color(color).opacity(0.5).blend(true)
}

/// Covers the right half of the view, and so half the samples of a single pixel.
fn half_wall() -> Object {
    wall(Material::basic()).at(Mat4::from_translation(Vec3::X))
}

#[track_caller]
fn bytes_are(image: &Image, expected: [u8; 4]) {
    let found = &image.to_rgba8()[..4];
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1), "{found:?}");
}

#[test]
fn an_image_has_straight_alpha() -> Result<()> {
    let mut scene = facing([wall(glass(Vec3::ONE))]);
    scene.background = Vec4::ZERO;
    draw(&scene).save(scratch("half_white.png"))?;
    assert_eq!(Image::open(scratch("half_white.png"))?.to_rgba8()[..4], [255, 255, 255, 128]);

    // Porter and Duff's "over".
    for (background, expected) in [
        (vec4(0.0, 0.0, 1.0, 0.0), vec4(1.0, 1.0, 1.0, 0.5)),
        (vec4(0.0, 0.0, 1.0, 0.5), vec4(2.0 / 3.0, 2.0 / 3.0, 1.0, 0.75)),
    ] {
        scene.background = background;
        assert!(draw(&scene).pixel(0, 0).abs_diff_eq(expected, 2e-3));
    }
    (scene.background, scene.tone_mapping) = (Vec4::ZERO, ToneMapping::Reinhard);
    assert_eq!(draw(&scene).pixel(0, 0), Vec4::splat(0.5));

    let mut scene = facing([half_wall()]);
    scene.background = vec4(1.0, 0.0, 0.0, 0.0);
    let edge = pollster::block_on(Renderer::new(gpu()).antialiased().render_async(&scene, 1, 1))?;
    assert_eq!(edge.to_rgba8(), [255, 255, 255, 128]);
    scene.background = vec4(0.5, 0.25, 1.0, 0.25);
    assert_eq!(draw(&scene).pixel(0, 0), scene.background);
    Ok(())
}

#[test]
fn a_target_holds_premultiplied_alpha() -> Result<()> {
    let (mut pane, mut backdrop) = (facing([wall(glass(Vec3::splat(0.2)))]), facing([]));
    (pane.background, backdrop.background) = (Vec4::ZERO, vec4(0.2, 0.2, 0.2, 0.5));
    // A canvas multiplies after encoding, and 0.2 is 0.4845 in sRGB.
    for (format, stored) in [(Rgba16Float, 0.1), (Rgba8UnormSrgb, 0.1), (Rgba8Unorm, 0.2423)] {
        for scene in [&pane, &backdrop] {
            let image = draw_into(Renderer::new(gpu()), scene, format, 1)?;
            assert!(image.pixel(0, 0).abs_diff_eq(Vec3::splat(stored).extend(0.5), 4e-3), "{format:?}");
            bytes_are(&image.unpremultiplied(), [124, 124, 124, 128]);
        }
    }
    Ok(())
}

#[test]
fn half_clear_white_is_white_again_from_a_canvas() -> Result<()> {
    let (mut pane, mut backdrop) = (facing([wall(glass(Vec3::ONE))]), facing([]));
    (pane.background, backdrop.background) = (Vec4::ZERO, vec4(1.0, 1.0, 1.0, 0.5));
    for scene in [&pane, &backdrop] {
        let image = draw_into(Renderer::new(gpu()), scene, Rgba8Unorm, 1)?;
        assert_eq!(image.unpremultiplied().to_rgba8(), [255, 255, 255, 128]);
    }
    Ok(())
}

#[test]
fn light_is_mixed_and_not_its_srgb_numbers() -> Result<()> {
    let (pane, glaring) = (facing([wall(glass(Vec3::ONE))]), facing([wall(glass(Vec3::splat(9.0)))]));
    for format in [Rgba8Unorm, Bgra8Unorm, Rgb10a2Unorm, Rgba8UnormSrgb] {
        for (renderer, scene) in [
            (Renderer::new(gpu()), &pane),
            (Renderer::new(gpu()), &glaring),
            (Renderer::new(gpu()).antialiased(), &pane),
            (Renderer::new(gpu()).antialiased(), &facing([half_wall()])),
        ] {
            bytes_are(&draw_into(renderer, scene, format, 1)?, [188, 188, 188, 255]);
        }
    }
    bytes_are(&draw_in_own_pass(&pane, &RenderState::new(Rgba8UnormSrgb))?, [188, 188, 188, 128]);
    let in_gamma = draw_in_own_pass(&pane, &RenderState::new(Bgra8Unorm));
    refused(in_gamma, ErrorKind::Usage, &["object 0", "sRGB view"]);
    Ok(())
}

#[test]
fn alpha_covers_its_share_of_the_samples() -> Result<()> {
    let mut state = RenderState::new(Rgba16Float).samples(4);
    state.multisample.alpha_to_coverage_enabled = true;
    for (opacity, blend) in [(0.0, false), (0.25, false), (0.5, false), (1.0, false), (0.5, true)] {
        let scene = facing([wall(Material::basic().opacity(opacity).blend(blend))]);
        assert_eq!(draw_in_own_pass(&scene, &state)?.pixel(3, 3), Vec4::splat(opacity));
    }
    refused(draw_in_own_pass(&facing([]), &state.samples(1)), ErrorKind::Usage, &["more than one sample"]);
    Ok(())
}

#[test]
fn a_clear_texel_lends_no_colour_to_a_filter() -> Result<()> {
    let white_and_clear = Image::from_rgba8(2, 1, [[255; 4], [0; 4]].concat())?;
    let (plain, tiled) = (Uniform::new(Mat3::IDENTITY), Uniform::new(Mat3::from_scale(Vec2::splat(64.0))));
    let map = Texture2d::from_srgb(&white_and_clear);
    let mut covering = RenderState::new(Rgba16Float).samples(4);
    covering.multisample.alpha_to_coverage_enabled = true;
    for (material, state) in [
        (Material::basic().blend(true), RenderState::new(Rgba16Float)),
        (Material::basic().alpha_test(0.25), RenderState::new(Rgba16Float)),
        (Material::basic(), covering),
    ] {
        for (transform, has_levels) in [(&plain, false), (&plain, true), (&tiled, true)] {
            let sprite = wall(material.clone().map(Map::Color, &map.with_transform(transform)));
            let scene = facing([wall(Material::basic()), sprite]);
            for source in [Texture2d::from_srgb(&white_and_clear), Texture2d::from_linear(&white_and_clear)] {
                map.point_at(&if has_levels { source.with_mipmaps()? } else { source });
                draw_in_own_pass(&scene, &state)?
                    .pixels()
                    .for_each(|pixel| close(pixel.truncate(), Vec3::ONE));
            }
        }
    }
    // An opaque material shows what the texels hold.
    map.point_at(&Texture2d::from_linear(&white_and_clear));
    close(at(&draw(&facing([wall(Material::basic().map(Map::Color, &map))])), 0.9, 0.0), Vec3::ZERO);
    Ok(())
}

#[test]
fn each_material_filters_a_map_by_what_it_does_with_alpha() -> Result<()> {
    let white_and_clear = Image::from_rgba8(2, 1, [[255; 4], [0; 4]].concat())?;
    let tiled = Uniform::new(Mat3::from_scale(Vec2::splat(64.0)));
    let (srgb, linear) = (Texture2d::from_srgb(&white_and_clear), Texture2d::from_linear(&white_and_clear));
    for source in [srgb, linear] {
        let levels = source.with_mipmaps()?;
        for near in [Alpha::Straight, Alpha::Data].map(|alpha| levels.with_alpha(alpha)) {
            let far = near.with_transform(&tiled);
            // Where alpha is ignored, the black texel shows like any other.
            close(at(&draw(&facing([wall(Material::basic().map(Map::Color, &near))])), 0.9, 0.0), Vec3::ZERO);
            for opaque in [
                Material::basic().map(Map::Color, &far),
                Material::lambert().emissive(Vec3::ONE).map(Map::Emissive, &far),
            ] {
                assert!(color_of(opaque).abs_diff_eq(Vec3::splat(0.5), 0.01));
            }
            close(color_of(Material::basic().alpha_test(0.25).map(Map::Color, &far)), Vec3::ONE);
            // A patch may do either, so there the texture decides.
            let patch = Patch::new("any").color(shader!(|color: Vec4, _: Surface| color));
            let mean = Vec3::splat(if source.alpha() == Alpha::Straight { 1.0 } else { 0.5 });
            assert!(color_of(Material::basic().patch(patch).map(Map::Color, &far)).abs_diff_eq(mean, 0.01));
        }
    }
    Ok(())
}

#[test]
fn an_opaque_object_blends_as_the_state_says() -> Result<()> {
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let state = RenderState::new(Rgba16Float).blend(wgpu::BlendState { color: add, alpha: add });
    let scene = facing([Vec3::X, Vec3::Y].map(|color| wall(Material::basic().color(color))));
    close(at(&draw_in_own_pass(&scene, &state)?, 0.0, 0.0), vec3(1.0, 1.0, 0.0));
    Ok(())
}

#[test]
fn antialiased_vertex_colours_stay_between_those_of_the_corners() -> Result<()> {
    // A sliver over the samples on the left of one pixel, and not over its centre.
    let corners = [vec3(-0.9, -9.0, 0.0), vec3(-0.6, 0.0, 0.0), vec3(-0.9, 9.0, 0.0)];
    let mesh = Mesh::builder(&corners).build()?.with_colors(&[Vec4::X, Vec4::Y, Vec4::X])?;
    let mut scene = facing([Object::new(&mesh, &Material::basic().vertex_colors(true).build()?)]);
    scene.background = Vec4::ZERO;
    let pixel = Renderer::new(gpu()).antialiased().render(&scene, 1, 1)?.pixel(0, 0);
    assert!(pixel.w == 0.25 && pixel.min_element() >= 0.0 && pixel.max_element() <= 1.0, "{pixel}");
    Ok(())
}

#[test]
fn panes_are_sorted_by_where_their_triangles_are() -> Result<()> {
    // Both meshes have all the vertices, and their origins are in the other order.
    let corners = [4.0, -4.0].map(|z| [vec3(-3.0, -1.0, z), vec3(3.0, -1.0, z), vec3(0.0, 3.0, z)]).concat();
    let pane = |indices: &[u32], color, z: f32| -> Result<_> {
        let mesh = Mesh::builder(&corners).indices(indices).build()?;
        Ok(Object::new(&mesh, &glass(color).build()?).at(Mat4::from_translation(z * Vec3::Z)))
    };
    let (red, blue) = (pane(&[0, 1, 2], Vec3::X, -1.0)?, pane(&[3, 4, 5], Vec3::Z, 1.0)?);
    for objects in [[red.clone(), blue.clone()], [blue, red]] {
        close(at(&draw(&facing(objects)), 0.0, 0.0), vec3(0.5, 0.0, 0.25));
    }
    Ok(())
}

#[test]
fn instances_are_sorted_among_all_that_is_blended_and_keep_their_data() -> Result<()> {
    let (red, green) = (Attribute::<f32>::per_instance(), Varying::<f32>::new());
    let paint = Patch::new("paint")
        .displace(shader!(|p: Position<Local>, _: Vertex| {
            green = 1.0 - red;
            p
        }))
        .color(shader!(|color: Vec4, at: Surface| color.setRGB(vec3(
            1.0 - green,
            green,
            at.instance as f32
        ))));
    let place =
        |z: f32, width: f32| Mat4::from_translation(z * Vec3::Z) * Mat4::from_scale(vec3(width, 1.0, 1.0));
    let all = [place(3.0, -1.0), place(-2.0, 1.0), place(-1.0, 1.0)].map(Instance::from);
    for (instances, double_sided) in
        [(Instances::new(&all), false), (Instances::from_buffer(&Buffer::new(&all)), true)]
    {
        let copies = wall(glass(Vec3::ONE).double_sided(double_sided).patch(paint.clone()));
        let scene = facing([
            copies.instanced(&instances.with_attribute(&red, &[1.0, 0.0, 0.0])?),
            wall(glass(Vec3::ZERO)),
        ]);
        let front_to_back = [vec3(1.0, 0.0, 0.0), Vec3::ZERO, vec3(0.0, 1.0, 2.0), vec3(0.0, 1.0, 1.0)];
        let expected = front_to_back.into_iter().rfold(Vec3::ZERO, Vec3::midpoint);
        close(at(&draw(&scene), 0.0, 0.0), expected);
    }
    Ok(())
}
