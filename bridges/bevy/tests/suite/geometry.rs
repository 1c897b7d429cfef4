//! Displacement and holes, in the main pass, the prepasses and shadows.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass};
use bevy::light::{NotShadowCaster, PointLightShadowMap};
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{Indices, VertexAttributeValues};
use bevy::prelude::*;
use tsl_bevy::prelude::*;

use crate::stage::*;

fn wave() -> Patch {
    Patch::new("wave")
        .displace(shader!(|p: Position<Local>, _: Vertex| p.setY(p.y + 0.5 + 0.3 * sin(3.0 * p.x))))
}

/// The same on the host, for a mesh in the xz plane.
fn waved(mesh: Mesh) -> Mesh {
    reshaped(mesh, |p, _, _| {
        (p + Vec3::Y * (0.5 + 0.3 * (3.0 * p.x).sin()), vec3(-0.9 * (3.0 * p.x).cos(), 1.0, 0.0))
    })
}

#[test]
fn shadows_normals_and_depth_follow_a_displacement() {
    on_stage(|stage| {
        let pose = Transform::from_rotation(Quat::from_rotation_y(0.5)).with_scale(vec3(1.3, 0.8, 0.9));
        let material = orange().patch(wave()).build()?;
        for passes in [Passes::Forward, Passes::Prepass, Passes::Deferred] {
            let ours = stage.in_sunlight(passes, |stage| {
                _ = stage.object(sheet(), material.clone()).insert((pose, NoFrustumCulling))
            });
            let truth =
                stage.in_sunlight(passes, |stage| _ = stage.object(waved(sheet()), orange()).insert(pose));
            let without_shadow = stage.in_sunlight(passes, |stage| {
                _ = stage.object(waved(sheet()), orange()).insert((pose, NotShadowCaster))
            });
            ours.assert_like(&truth, &without_shadow);
        }
        Ok(())
    });
}

#[test]
fn a_shadow_alone_moves_with_a_uniform() {
    on_stage(|stage| {
        // The ball is above the camera's view, and a displacement along its normal needs those in the shadow pass.
        let (growth, far_up) = (Uniform::new(0.0_f32), Transform::from_xyz(-4.0, 3.7, -1.2));
        let grow = Patch::new("grow")
            .displace_world(shader!(|p: Position<World>, at: Vertex| p + (at.to_world * at.normal) * growth));
        let material = orange().patch(grow).build()?;
        let ball = |radius| Sphere::new(radius).mesh().uv(24, 12);
        let mut ours = |amount| {
            growth.set(amount);
            stage.in_sunlight(Passes::Forward, |stage| {
                _ = stage.object(ball(0.3), material.clone()).insert((far_up, NoFrustumCulling))
            })
        };
        let (small, large) = (ours(0.0), ours(0.7));
        large.assert_like(
            &stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(ball(1.0), orange()).insert(far_up)),
            &small,
        );
        Ok(())
    });
}

#[test]
fn normals_follow_a_function_of_the_uvs_and_a_change_of_the_mesh() {
    on_stage(|stage| {
        let ridges = Patch::new("ridges")
            .displace(shader!(|p: Position<Local>, at: Vertex| p + at.normal * (0.3 * sin(6.0 * at.uv.x))));
        let ridged = |width: f32| {
            let normal = move |u: f32| vec3(-1.8 * (6.0 * u).cos() / width, 1.0, 0.0);
            reshaped(sheet(), move |p, _, uv| {
                (vec3(0.5 * width * p.x, 0.3 * (6.0 * uv.x).sin(), p.z), normal(uv.x))
            })
        };
        let (material, flat) =
            (orange().patch(ridges.clone()).build()?, orange().patch(ridges.keep_normals()).build()?);
        let wrong = stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(sheet(), flat));
        let truths = [2.0, 3.0].map(|width| {
            stage.in_sunlight(Passes::Forward, |stage| _ = stage.object(ridged(width), orange()))
        });

        let narrowed = stage.in_sunlight(Passes::Forward, |stage| {
            let mesh = stage.object(sheet(), material).get::<Mesh3d>().unwrap().0.clone();
            stage.settled().assert_like(&truths[0], &wrong);
            stage.edit(&mesh, |mesh| *mesh = sheet().scaled_by(vec3(1.5, 1.0, 1.0)));
            stage.next_frame().assert_like(&truths[1], &truths[0]);
            stage.edit(&mesh, |mesh| mesh.scale_by(vec3(1.0 / 1.5, 1.0, 1.0)));
        });
        narrowed.assert_like(&truths[0], &truths[1]);
        Ok(())
    });
}

#[test]
fn a_normal_map_turns_with_the_displaced_surface() {
    on_stage(|stage| {
        let bumps = stage.add(image([
            [220, 128, 215, 255],
            [40, 128, 215, 255],
            [128, 220, 215, 255],
            [128, 40, 215, 255],
        ]));
        let bumpy = StandardMaterial { normal_map_texture: Some(bumps), ..orange() };
        let turn =
            Patch::new("turn").displace(shader!(|p: Position<Local>, _: Vertex| Position::<Local>::new(
                vec3(p.z, p.y + 0.5 * p.x, -p.x)
            )));
        let turned = reshaped(sheet(), |p, _, _| (vec3(p.z, 0.5 * p.x, -p.x), vec3(0.0, 1.0, 0.5)));
        let (mesh, turned) = (sheet().with_generated_tangents()?, turned.with_generated_tangents()?);
        let material = bumpy.clone().patch(turn).build()?;

        let ours = stage.in_sunlight(Passes::Prepass, |stage| _ = stage.object(mesh, material));
        let smooth = stage.in_sunlight(Passes::Prepass, |stage| _ = stage.object(turned.clone(), orange()));
        ours.assert_like(
            &stage.in_sunlight(Passes::Prepass, |stage| _ = stage.object(turned, bumpy)),
            &smooth,
        );
        Ok(())
    });
}

#[test]
fn keep_and_discard_cut_shadows_and_depth() {
    on_stage(|stage| {
        let mut cut = sheet();
        let Some(VertexAttributeValues::Float32x2(uvs)) = cut.attribute(Mesh::ATTRIBUTE_UV_0) else {
            panic!()
        };
        let indices = Vec::from_iter(cut.indices().unwrap().iter().map(|index| index as u32));
        let is_kept = |corners: &&[u32]| {
            (2.0 * corners.iter().map(|&index| uvs[index as usize][0]).sum::<f32>() / 3.0).fract() < 0.5
        };
        cut.insert_indices(Indices::U32(indices.chunks(3).filter(is_kept).flatten().copied().collect()));

        let by_keep =
            Patch::new("cut").keep(shader!(|keep: bool, at: Surface| keep && fract(2.0 * at.uv.x) < 0.5));
        let by_discard = Patch::new("cut").output(shader!(|color: Vec4, at: Surface| {
            if fract(2.0 * at.uv.x) >= 0.5 {
                discard();
            }
            color
        }));
        for (passes, patch) in
            [(Passes::Prepass, &by_keep), (Passes::Deferred, &by_keep), (Passes::Forward, &by_discard)]
        {
            let material = orange().patch(patch.clone()).build()?;
            let ours = stage.in_sunlight(passes, |stage| _ = stage.object(sheet(), material));
            let whole = stage.in_sunlight(passes, |stage| _ = stage.object(sheet(), orange()));
            ours.assert_like(
                &stage.in_sunlight(passes, |stage| _ = stage.object(cut.clone(), orange())),
                &whole,
            );
        }
        Ok(())
    });
}

#[test]
fn a_displacement_comes_after_morphs_and_before_the_skin() {
    fn skinned(stage: &mut Stage, mesh: Mesh, material: impl Material) -> EntityWorldMut<'_> {
        let positions =
            mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3).unwrap();
        let weights =
            Vec::from_iter(positions.iter().map(|p| [0.5 - 0.5 * p[2], 0.5 + 0.5 * p[2], 0.0, 0.0]));
        let mesh = mesh
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_INDEX,
                VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; weights.len()]),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
        let poses =
            [Transform::from_xyz(0.3, 0.0, 0.0), Transform::from_rotation(Quat::from_rotation_z(0.7))];
        let joints = poses.map(|pose| stage.spawn(pose).id()).to_vec();
        let inverse_bindposes = stage.add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; 2]));
        let mut object = stage.object(mesh, material);
        object.insert((SkinnedMesh { inverse_bindposes, joints }, NoFrustumCulling));
        object
    }

    on_stage(|stage| {
        let shift = MorphAttributes { position: Vec3::X, ..default() };
        let morphed = sheet().with_morph_targets(vec![shift; sheet().count_vertices()]);
        let shifted = sheet().translated_by(0.5 * Vec3::X);
        let material = orange().patch(wave()).build()?;

        let weights = MeshMorphWeights::Value { weights: vec![0.5] };
        let ours =
            stage.in_sunlight(Passes::Prepass, |stage| _ = skinned(stage, morphed, material).insert(weights));
        let truth =
            stage.in_sunlight(Passes::Prepass, |stage| _ = skinned(stage, waved(shifted.clone()), orange()));
        let stiff = stage.in_sunlight(Passes::Prepass, |stage| _ = stage.object(waved(shifted), orange()));
        ours.assert_like(&truth, &stiff);
        Ok(())
    });
}

#[test]
fn motion_vectors_are_those_of_the_displaced_surface() {
    fn turning(stage: &mut Stage, mesh: Mesh, material: impl Material) -> Picture {
        let overlay = MotionView::new(stage);
        stage.front_camera().insert((DepthPrepass, MotionVectorPrepass));
        stage.wall(overlay).insert(Transform::from_xyz(0.0, 0.0, 3.0));
        let pose = |turn| Transform::from_rotation(Quat::from_rotation_x(turn));
        let object = stage.object(mesh, material).insert(pose(0.8)).id();
        stage.settled();
        stage.app.world_mut().entity_mut(object).insert(pose(0.86));
        let picture = stage.next_frame();
        stage.clear();
        picture
    }

    on_stage(|stage| {
        let ours = turning(stage, sheet(), orange().patch(wave()).build()?);
        ours.assert_like(&turning(stage, waved(sheet()), orange()), &turning(stage, sheet(), orange()));
        Ok(())
    });
}

#[test]
fn point_lights_and_multisampling_see_the_same_shape() {
    fn lamplit(stage: &mut Stage, mesh: Mesh, material: impl Material) -> Picture {
        stage.in_sunlight(Passes::Prepass, |stage| {
            let world = stage.app.world_mut();
            *world.query::<&mut Msaa>().single_mut(world).unwrap() = Msaa::Sample4;
            world.insert_resource(PointLightShadowMap { size: 128 });
            world.query::<&mut DirectionalLight>().single_mut(world).unwrap().illuminance = 0.0;
            stage.spawn((
                PointLight { shadow_maps_enabled: true, ..default() },
                Transform::from_xyz(-1.5, 3.0, 0.0),
            ));
            stage.object(mesh, material).insert(NoFrustumCulling);
        })
    }

    on_stage(|stage| {
        let ours = lamplit(stage, sheet(), orange().patch(wave()).build()?);
        ours.assert_like(&lamplit(stage, waved(sheet()), orange()), &lamplit(stage, sheet(), orange()));
        Ok(())
    });
}
