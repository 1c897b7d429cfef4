//! Bevy's images and our textures in materials.

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use tsl_bevy::prelude::*;

use crate::stage::*;

const CORNERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];

fn showing(texture: &Texture2d) -> tsl::Result<TslMaterial> {
    TslMaterial::unlit(&shader!(|at: Surface| texture.sample(at.uv)))
}

#[test]
fn a_material_waits_for_its_image_and_follows_it() {
    on_stage(|stage| {
        let late = stage.app.world().resource::<Assets<Image>>().reserve_handle();
        let texture = late.to_tsl();
        stage.front_camera();
        stage.wall(showing(&texture)?);
        stage.settled().assert_at(0.45, 0.45, [0.0; 3]);

        stage.app.world_mut().resource_mut::<Assets<Image>>().insert(&late, image(CORNERS))?;
        let picture = stage.settled();
        picture.assert_at(0.45, 0.45, Vec3::X);
        picture.assert_at(0.45, 0.55, Vec3::Z);

        stage.edit(&late, |old| *old = image([[0, 255, 255, 255]; 4]));
        stage.next_frame().assert_at(0.45, 0.45, [0.0, 1.0, 1.0]);

        let ramp = tsl::Image::from_fn(2, 1, |x, _| tsl::Vec4::splat(x as f32))?;
        texture.point_at(&Texture2d::from_linear(&ramp));
        stage.next_frame().assert_at(0.5, 0.5, [0.508; 3]);
        texture.set_sampler(Sampler::NEAREST);
        stage.next_frame().assert_at(0.5, 0.5, [1.0; 3]);
        Ok(())
    });
}

#[test]
fn mip_levels_layers_and_integers_arrive() {
    on_stage(|stage| {
        let halves = |value: f32| tsl::Image::from_fn(2, 2, move |x, _| tsl::Vec4::splat(value * x as f32));
        let layers = Texture2dArray::from_linear_layers(&[halves(1.0)?, halves(0.5)?])?.with_mipmaps()?;
        let ids = Texture::<tsl::texture::D2, tsl::UVec4>::from_texels([1, 1], &[tsl::UVec4::splat(3)])?;
        stage.front_camera();
        stage.wall(TslMaterial::unlit(&shader!(|at: Surface| {
            vec4(
                layers.sample_level(at.uv, 0, 1.0).r,
                layers.sample_level(at.uv, 1, 1.0).r,
                0.25 * ids.load(uvec2(0, 0)).r as f32,
                1.0,
            )
        }))?);
        stage.settled().assert_at(0.1, 0.1, [0.5, 0.25, 0.75]);
        Ok(())
    });
}

#[test]
fn an_image_that_does_not_fit_is_reported_once() {
    on_stage(|stage| {
        let mut whole_numbers = image(CORNERS);
        whole_numbers.texture_descriptor.format = TextureFormat::Rgba8Uint;
        let sky: TextureCube = tsl_bevy::texture(stage.add(image(CORNERS)));
        let materials = [
            (
                showing(&stage.add(whole_numbers).to_tsl())?,
                "`texture`: the shader takes Float { filterable: true } texels, not Rgba8Uint with a sample count of 1",
            ),
            (
                TslMaterial::unlit(&shader!(|at: Surface| sky.sample(at.view.xyz)))?,
                "`sky`: the shader takes a Cube texture, and the image is D2",
            ),
        ];
        for (material, message) in materials {
            stage.front_camera();
            stage.wall(material);
            stage.settled().assert_at(0.5, 0.5, [0.0; 3]);
            assert_eq!(stage.errors(), [message]);
            stage.clear();
        }
        Ok(())
    });
}
