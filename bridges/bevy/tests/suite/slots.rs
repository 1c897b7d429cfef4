//! The slots of the fragment stage, and what patches pass to them.

use bevy::light::NotShadowReceiver;
use bevy::mesh::{MeshTag, MeshVertexAttribute};
use bevy::prelude::*;
use bevy::render::render_resource::VertexFormat;
use tsl_bevy::prelude::*;

use crate::stage::*;

fn ball() -> Mesh {
    Sphere::new(1.2).mesh().uv(24, 12)
}

#[test]
fn each_slot_is_the_setting_of_that_name() {
    on_stage(|stage| {
        let map = stage.add(image([[255; 4], [60, 255, 60, 255], [60, 60, 255, 255], [255; 4]]));
        let base = StandardMaterial {
            base_color_texture: Some(map),
            metallic: 0.2,
            emissive: LinearRgba::BLUE * 0.1,
            ..orange()
        };
        let patch = Patch::new("all")
            .color(shader!(|color: Vec4, _: Surface| color.gbra))
            .roughness(shader!(|roughness: f32, _: Surface| 0.5 * roughness))
            .metalness(shader!(|metalness: f32, _: Surface| 3.0 * metalness))
            .emissive(shader!(|light: Vec3, _: Surface| light.bgr));
        let turned = stage.add(image([[255; 4], [255, 60, 60, 255], [60, 255, 60, 255], [255; 4]]));
        let changed = StandardMaterial {
            base_color: Color::linear_rgb(0.3, 0.1, 0.8),
            base_color_texture: Some(turned),
            perceptual_roughness: 0.3,
            metallic: 0.6,
            emissive: LinearRgba::RED * 0.1,
            ..default()
        };
        let (patched, bare) = (base.clone().patch(patch).build()?, base.clone().patches([]).build()?);
        for passes in [Passes::Forward, Passes::Deferred] {
            let [truth, before] = [&changed, &base]
                .map(|plain| stage.in_sunlight(passes, |stage| _ = stage.object(ball(), plain.clone())));
            stage
                .in_sunlight(passes, |stage| _ = stage.object(ball(), patched.clone()))
                .assert_like(&truth, &before);
            stage
                .in_sunlight(passes, |stage| _ = stage.object(ball(), bare.clone()))
                .assert_like(&before, &truth);
        }
        Ok(())
    });
}

#[test]
fn the_normal_slot_runs_once_also_behind_a_prepass() {
    on_stage(|stage| {
        let lean = Patch::new("lean")
            .normal(shader!(|n: Normal<World>, _: Surface| Normal::<World>::new(n.xyz + vec3(0.4, 0, 0))));
        let material = orange().patch(lean).build()?;
        for passes in [Passes::Forward, Passes::Prepass] {
            let [once, twice] = [0.4, 0.83].map(|x| {
                let leaning = reshaped(sheet(), |p, n, _| (p, n + x * Vec3::X));
                stage.in_sunlight(passes, |stage| {
                    _ = stage.object(leaning, orange()).insert(NotShadowReceiver)
                })
            });
            let ours = stage.in_sunlight(passes, |stage| {
                _ = stage.object(sheet(), material.clone()).insert(NotShadowReceiver)
            });
            ours.assert_like(&once, &twice);
        }
        Ok(())
    });
}

#[test]
fn patched_alpha_masks_and_blends_with_its_shadow() {
    on_stage(|stage| {
        let alphas =
            stage.add(image([[255, 255, 255, 0], [255, 255, 255, 102], [255, 255, 255, 204], [255; 4]]));
        let fade = Patch::new("fade").color(shader!(|color: Vec4, at: Surface| {
            color.setA(min(1.0, 0.4 * floor(2.0 * at.uv.x) + 0.8 * floor(2.0 * at.uv.y)))
        }));
        let whole = stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(sheet(), orange()));
        for alpha_mode in [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend] {
            let base = StandardMaterial { alpha_mode, ..orange() };
            let (ours, mapped) = (
                base.clone().patch(fade.clone()).build()?,
                StandardMaterial { base_color_texture: Some(alphas.clone()), ..base },
            );
            let ours = stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(sheet(), ours));
            match alpha_mode {
                AlphaMode::Opaque => assert_eq!(ours.differences(&whole), 0),
                _ => ours.assert_like(
                    &stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(sheet(), mapped)),
                    &whole,
                ),
            }
        }
        Ok(())
    });
}

#[test]
fn unlit_materials_coexist_and_follow_their_uniforms_in_the_next_frame() {
    on_stage(|stage| {
        let glow = |level: &Uniform<f32>| TslMaterial::unlit(&shader!(|at: Surface| vec4(level, at.uv, 1.0)));
        let (left, middle) = (Uniform::new(0.25), Uniform::new(0.5));
        let other = TslMaterial::unlit(&shader!(|_: Surface| vec4(screen_uv, left, 1.0)))?;
        stage.front_camera();
        for (x, material) in [(-0.6, glow(&left)?), (0.0, glow(&middle)?), (0.6, other)] {
            stage.object(Rectangle::new(0.5, 2.0), material).insert(Transform::from_xyz(x, 0.0, 0.0));
        }
        let red =
            |picture: Picture| vec3(picture.at(0.2, 0.5).x, picture.at(0.5, 0.5).x, picture.at(0.8, 0.5).z);
        let picture = stage.settled();
        picture.assert_at(0.5, 0.25, [0.5, 0.516, 0.254]);
        picture.assert_at(0.8, 0.25, [0.801, 0.254, 0.25]);
        assert!(red(picture).abs_diff_eq(vec3(0.25, 0.5, 0.25), 0.01));
        left.set(1.0);
        assert!(red(stage.next_frame()).abs_diff_eq(vec3(1.0, 0.5, 1.0), 0.01));
        Ok(())
    });
}

#[test]
fn the_base_and_the_patches_of_an_asset_can_change() {
    on_stage(|stage| {
        let base = StandardMaterial { unlit: true, ..orange() };
        let material =
            base.clone().patch(Patch::new("half").output(shader!(|c: Vec4, _: Surface| 0.5 * c))).build()?;
        stage.front_camera();
        let handle = stage.wall(material).get::<MeshMaterial3d<TslMaterial>>().unwrap().0.clone();
        stage.settled().assert_at(0.5, 0.5, [0.4, 0.15, 0.05]);
        stage.edit(&handle, |material| material.base.base_color = Color::WHITE);
        stage.next_frame().assert_at(0.5, 0.5, [0.5; 3]);

        let other = base.patch(Patch::new("turn").color(shader!(|c: Vec4, _: Surface| c.bgra))).build()?;
        stage.edit(&handle, |material| *material = other);
        stage.settled().assert_at(0.5, 0.5, [0.1, 0.3, 0.8]);
        Ok(())
    });
}

#[test]
fn attributes_varyings_and_tags_reach_the_fragment_stage() {
    const WEAR: MeshVertexAttribute = MeshVertexAttribute::new("Wear", 77, VertexFormat::Float32);
    on_stage(|stage| {
        let (wear, passed) = (Attribute::<f32>::per_vertex(), Varying::<(f32, u32, bool)>::new());
        // These two names are also Bevy's, in the shader that this becomes a part of.
        let (view, mesh) = (Uniform::new(0.1_f32), Uniform::new(1.0_f32));
        let patch = Patch::new("worn")
            .displace(shader!(|p: Position<Local>, at: Vertex| {
                passed = (wear, at.instance, true);
                p
            }))
            .replace_color(shader!(|_: Vec4, at: Surface| {
                vec4(
                    passed.0,
                    view * (passed.1 + at.instance) as f32,
                    if passed.2 && at.is_front { mesh } else { 0.0 },
                    1.0,
                )
            }));
        let material =
            StandardMaterial { unlit: true, ..default() }.patch(patch).attribute(&wear, WEAR).build()?;
        stage.front_camera();
        // The corners go anticlockwise from the top right.
        let wall =
            Mesh::from(Rectangle::new(2.0, 2.0)).with_inserted_attribute(WEAR, vec![1.0, 0.0, 0.0, 1.0]);
        stage.object(wall, material).insert(MeshTag(3));
        stage.settled().assert_at(0.25, 0.5, [0.254, 0.6, 1.0]);
        Ok(())
    });
}
