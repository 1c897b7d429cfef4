//! Each posed mesh is held against a plain one whose vertices were moved in Rust.

use tsl_runtime::glam::camera::rh::proj::directx;

use super::*;
use crate::support::own_gpu;

const ROWS: u32 = 12;

/// A square from -0.5 to 0.5 that faces +z, taken through `surface`, which gives a position and a normal.
fn sheet(surface: impl Fn(Vec3) -> (Vec3, Vec3)) -> Mesh {
    let uvs = Vec::from_iter(rest().map(|at| vec2(at.x + 0.5, 0.5 - at.y)));
    let (positions, normals): (Vec<_>, Vec<_>) = rest().map(surface).unzip();
    let indices = Mesh::plane(ROWS).unwrap().indices().unwrap();
    Mesh::builder(&positions).indices(&indices).normals(&normals).uvs(&uvs).build().unwrap()
}

fn rest() -> impl Iterator<Item = Vec3> {
    let along = |step: u32| step as f32 / ROWS as f32 - 0.5;
    (0..=ROWS).flat_map(move |row| (0..=ROWS).map(move |column| vec3(along(column), -along(row), 0.0)))
}

/// With all its weight on one joint.
fn rigid(joint: u16) -> Mesh {
    let count = rest().count();
    sheet(|at| (at, Vec3::Z))
        .with_skin(&vec![[9999, joint, 0, 0]; count], &vec![3.0 * Vec4::Y; count])
        .unwrap()
}

fn moved_by(transform: Mat4) -> Mesh {
    let normal = transform.inverse().transpose().transform_vector3(Vec3::Z);
    sheet(|at| (transform.transform_point3(at), normal))
}

fn askew() -> Mat4 {
    shifted(0.1, -0.1, 0.3)
        * Mat4::from_scale(vec3(1.7, 1.0, 0.6))
        * Mat4::from_rotation_y(0.6)
        * Mat4::from_rotation_z(0.4)
}

fn picture(gpu: &Gpu, scene: &Scene) -> Image {
    Renderer::new(gpu).render(scene, 48, 48).unwrap()
}

#[track_caller]
fn alike(found: &Image, expected: &Image) {
    let misses = found.pixels().zip(expected.pixels()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.004)).count();
    assert!(misses <= 2 && covered(expected).2 > 100, "{misses} of {} pixels differ", covered(expected).2);
}

#[track_caller]
fn same(posed: Object, baked: Object) {
    alike(&picture(gpu(), &facing([posed])), &picture(gpu(), &facing([baked])));
}

fn ridges() -> Patch {
    Patch::new("ridges").displace(shader!(|p: Position<Local>, at: Vertex| {
        p + at.normal * (0.05 * sin(6.0 * at.uv.x + 3.0 * at.uv.y))
    }))
}

#[test]
fn morphs_come_before_the_skin_and_both_before_instances_even_within_webgl2s_limits() -> Result<()> {
    let joints = [Mat4::from_rotation_x(0.5), shifted(0.2, 0.0, 0.0) * Mat4::from_rotation_y(-0.7)];
    let bulge = |at: Vec3| vec3(0.2 * at.y, 0.0, 0.3 - at.length_squared());
    let (offsets, tilts): (Vec<_>, Vec<_>) = rest().map(|at| (bulge(at), at)).unzip();
    let wild = vec![Vec3::splat(9.0); offsets.len()];
    let weights = Vec::from_iter(rest().map(|at| vec4(0.5 - at.x, 0.5 + at.x, 0.0, 0.0)));
    let mesh = sheet(|at| (at, Vec3::Z))
        .with_skin(&vec![[0, 1, 0, 0]; weights.len()], &weights)?
        .with_morph_targets(&[MorphTarget::new(&wild), MorphTarget::new(&offsets).normals(&tilts)])?;
    let baked = sheet(|at| {
        let skin = joints[0] * (0.5 - at.x) + joints[1] * (0.5 + at.x);
        (skin.transform_point3(at - 1.5 * bulge(at)), skin.transform_vector3(Vec3::Z - 1.5 * at))
    });

    let material = showing_normals().build()?;
    let two = Instances::new(
        &[shifted(-0.4, 0.3, 0.0), Mat4::from_scale(vec3(1.0, -0.5, 2.0)) * shifted(0.3, 1.0, 0.0)]
            .map(Into::into),
    );
    let posed = Object::new(&mesh, &material).posed(&Pose::new(&joints, &[0.0, -1.5])?).instanced(&two);
    let small = own_gpu(wgpu::Limits::downlevel_webgl2_defaults());
    alike(
        &picture(&small, &facing([posed])),
        &picture(gpu(), &facing([Object::new(&baked, &material).instanced(&two)])),
    );
    same(Object::new(&mesh, &material), Object::new(&moved_by(Mat4::IDENTITY), &material));
    Ok(())
}

#[test]
fn a_joint_may_stretch_and_mirror_and_there_may_be_thousands() -> Result<()> {
    let material = showing_normals().build()?;
    for joint in [askew(), askew() * Mat4::from_scale(vec3(-1.0, 1.0, 1.0))] {
        let joints = Vec::from_iter((0..=3000).map(|index| shifted(3000.0 - index as f32, 0.0, 0.0) * joint));
        let posed = Object::new(&rigid(3000), &material).posed(&Pose::new(&joints, &[])?);
        same(posed, Object::new(&moved_by(Mat4::IDENTITY), &material).at(joint));
    }
    Ok(())
}

#[test]
fn displacement_starts_from_the_pose_and_normals_follow_both() -> Result<()> {
    let material = showing_normals().patch(ridges()).build()?;
    let baked = Object::new(&moved_by(askew()), &material);
    same(Object::new(&rigid(0), &material).posed(&Pose::new(&[askew()], &[])?), baked.clone());

    // This target's normals are found from its triangles.
    let offsets = Vec::from_iter(rest().map(|at| askew().transform_point3(at) - at));
    let morphing = sheet(|at| (at, Vec3::Z)).with_morph_targets(&[MorphTarget::new(&offsets)])?;
    same(Object::new(&morphing, &material).posed(&Pose::new(&[], &[1.0])?), baked);
    Ok(())
}

#[test]
fn all_at_once_fits_a_devices_sixteen_attributes() -> Result<()> {
    let bumps = solid(vec4(0.7, 0.4, 0.9, 1.0));
    let material = showing_normals().vertex_colors(true).map(Map::Normal, &bumps).patch(ridges()).build()?;
    let dressed = |mesh: Mesh| {
        let mesh = mesh.with_colors(&vec![Vec4::ONE; mesh.vertex_count()])?.with_tangents_from_uvs()?;
        Ok(Object::new(&mesh, &material).instanced(&Instances::new(&[shifted(0.1, 0.0, 0.0).into()])))
    };
    let (turn, offsets) = (Mat4::from_rotation_x(0.5), Vec::from_iter(rest()));
    let mesh = rigid(0).with_morph_targets(&[MorphTarget::new(&offsets)])?;
    let baked = moved_by(turn * Mat4::from_scale(Vec3::splat(1.5)));
    same(dressed(mesh)?.posed(&Pose::new(&[turn], &[0.5])?), dressed(baked)?);
    Ok(())
}

#[test]
fn a_pattern_sticks_to_the_mesh_at_rest() -> Result<()> {
    let show = Patch::new("local").color(shader!(|_: Vec4, at: Surface| vec4(at.local.to_vec3(), 1.0)));
    let object = Object::new(&rigid(0), &Material::basic().patch(show).build()?);
    same(object.clone().posed(&Pose::new(&[askew()], &[])?), object.at(askew()));
    Ok(())
}

#[test]
fn shadows_and_depth_follow_the_pose() -> Result<()> {
    let (lifted, caster) = (shifted(0.0, 0.0, 1.0) * askew(), Material::basic().double_sided(true).build()?);
    let [posed, baked] = [
        Object::new(&rigid(0), &caster).posed(&Pose::new(&[lifted], &[])?),
        Object::new(&moved_by(lifted), &caster),
    ]
    .map(|object| {
        let mut scene = facing([object, wall(Material::lambert())]);
        let lens = Camera::new(Mat4::IDENTITY, directx::orthographic(-2.0, 2.0, -2.0, 2.0, 1.0, 20.0));
        let (from, shadow) = (vec3(2.0, 3.0, 6.0), Shadow::default().size(256));
        let shadow = shadow.camera(lens.looking(from, Vec3::ZERO));
        scene.lights.push(Light::directional(from, Vec3::ZERO, Vec3::ONE).shadow(shadow));
        scene
    });
    let expected = picture(gpu(), &baked);
    assert!(covered(&expected).2 < 48 * 48 - 100, "there is no shadow");
    alike(&picture(gpu(), &posed), &expected);
    alike(&depth_of(&posed)?, &depth_of(&baked)?);
    Ok(())
}

#[test]
fn each_instance_may_have_its_own_pose_and_blended_ones_are_sorted_by_it() -> Result<()> {
    let rise = vec![0.25 * Vec3::Y; rest().count()];
    let mesh = rigid(0).with_morph_targets(&[MorphTarget::new(&rise)])?;
    let poses =
        [Pose::new(&[shifted(-0.25, 0.0, 1.0)], &[0.0])?, Pose::new(&[shifted(0.25, 0.0, 0.0)], &[2.0])?];
    let two = [vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0)]
        .map(|color| Instance { transform: Mat4::IDENTITY, color });
    let crowd =
        Object::new(&mesh, &Material::basic().blend(true).build()?).posed(&Pose::per_instance(&poses)?);
    let image = draw(&facing([crowd.clone().instanced(&Instances::new(&two))]));
    assert_eq!(covered(&image), (uvec2(2, 0), uvec2(13, 11), 64 + 64 - 16));
    assert_eq!([(0.0, 0.2), (0.5, 0.8)].map(|(x, y)| at(&image, x, y)), [Vec3::X, Vec3::Y]);

    refused(try_draw(&facing([crowd])), ErrorKind::Usage, &["2 poses for 1 instances"]);
    refused(Pose::per_instance(&[poses[0].clone(), Pose::new(&[], &[])?]), ErrorKind::Usage, &["pose 1"]);
    Ok(())
}

#[test]
fn what_does_not_fit_is_refused() -> Result<()> {
    let triangle = Mesh::builder(&[Vec3::ZERO, Vec3::X, Vec3::Y]).build()?;
    let usage = ErrorKind::Usage;
    refused(triangle.with_skin(&[[0; 4]; 2], &[Vec4::X; 3]), usage, &["2 sets of joints", "3 vertices"]);
    for bad in [Vec4::NEG_X, Vec4::NAN, Vec4::INFINITY] {
        refused(triangle.with_skin(&[[0; 4]; 3], &[Vec4::X, bad, Vec4::X]), usage, &["vertex 1"]);
    }
    refused(triangle.with_morph_targets(&[MorphTarget::new(&[Vec3::X])]), usage, &["morph target 0"]);
    refused(triangle.with_morph_targets(&[MorphTarget::new(&[Vec3::NAN; 3])]), usage, &["position 0"]);
    let (ball, still) = (Mesh::sphere(ROWS)?, vec![MorphTarget::new(&[]); 50_000]);
    refused(ball.with_morph_targets(&still), ErrorKind::Limit, &["50000 morph targets"]);
    refused(Pose::new(&[Mat4::NAN], &[]), usage, &["joint 0"]);
    refused(Pose::new(&[], &[0.0, f32::INFINITY]), usage, &["weight 1"]);

    let material = Material::basic().build()?;
    for (mesh, pose, words) in [
        (&triangle, Pose::new(&[Mat4::IDENTITY], &[])?, "no skin"),
        (&triangle, Pose::new(&[], &[1.0])?, "0 morph targets"),
        (&rigid(2), Pose::new(&[Mat4::IDENTITY; 2], &[])?, "uses joint 2"),
    ] {
        refused(try_draw(&facing([Object::new(mesh, &material).posed(&pose)])), usage, &["object 0", words]);
    }
    // A vertex without weights stays where it is.
    let loose = Object::new(&triangle.with_skin(&[[7; 4]; 3], &[Vec4::ZERO; 3])?, &material);
    same(loose.posed(&Pose::new(&[askew()], &[])?), Object::new(&triangle, &material));
    Ok(())
}

#[test]
fn a_plain_mesh_has_none_of_this_in_its_code() -> Result<()> {
    let material = Material::standard().map(Map::Normal, &solid(Vec4::ONE)).build()?;
    let compiled = material.program(&MaterialPass::color(&facing([]).camera, &[])?)?.compile()?;
    assert_eq!(compiled.interface().vertex.as_ref().unwrap().buffers.len(), 1);
    let text = compiled.wgsl().to_lowercase().replace("transpose", "").replace("expose", "");
    for word in ["pose", "morph", "skin", "sprite", "point_size", "vertex_index"] {
        assert!(!text.contains(word), "{word}");
    }
    Ok(())
}
