//! Baselines that the first release drew. Those files are never made again, so these patches never change.

use tsl_runtime::material::Model;
use verify::Matrix;

use super::*;

fn stored(name: &str) -> Result<Image> {
    Image::open(format!("{}/tests/data/baselines/{name}.png", env!("CARGO_MANIFEST_DIR")))
}

/// Uses each slot that all five models have, and most of both contexts.
fn patch() -> Patch {
    let (swell, height) = (Uniform::new(0.12_f32), Varying::<f32>::new());
    Patch::new("version 1")
        .displace(shader!(|p: Position<Local>, at: Vertex| {
            height = sin(9.0 * at.uv.y + at.instance as f32);
            p + at.normal * (swell * height)
        }))
        .displace_world(shader!(|p: Position<World>, _: Vertex| {
            p + Direction::new(Vec3::X) * (0.2 * sin(2.0 * p.to_vec3().y))
        }))
        .keep(shader!(|keep: bool, at: Surface| keep && abs(at.local.to_vec3().x) > 0.2))
        .color(shader!(
            |color: Vec4, at: Surface| color * vec4(0.8 + 0.2 * height, 0.5 + 0.5 * at.uv1.y, 1.0, 1.0)
        ))
        .output(shader!(|color: Vec4, at: Surface| {
            color + vec4(0.0, 0.15, 0.1, 0.0) * (1.0 - abs(at.normal.dot(at.view)))
        }))
}

#[test]
fn a_version_1_baseline_passes_whole_and_keeps_its_layout() -> Result<()> {
    let baseline = stored("version_1")?;
    let report = Matrix::new([patch()]).baseline(&baseline).run(gpu())?;
    assert!(report.passed(), "{report}");

    let models = [Model::Basic, Model::Lambert, Model::Phong, Model::Standard, Model::Physical];
    assert_eq!(report.cases().count(), 160);
    for (index, case) in report.cases().enumerate() {
        let switches = [case.map, case.vertex_colors, case.shadows, case.instancing, case.non_uniform_scale];
        assert_eq!(
            (case.model, switches),
            (models[index / 32], [16, 8, 4, 2, 1].map(|bit| index & bit != 0))
        );
    }

    // Each label names its case, so equal labels show that a new baseline has each in its old place.
    let pictures = report.pictures()?;
    assert_eq!([pictures.width(), pictures.height()], [8 * 128, 20 * (7 + 48)]);
    let labels = |image: &Image| {
        Vec::from_iter(image.to_rgba8().chunks(4 * 1024 * 55).map(|row| row[..4 * 1024 * 7].to_vec()))
    };
    assert!(labels(&pictures) == labels(&baseline));
    Ok(())
}

#[test]
fn a_version_1_baseline_passes_with_the_shadow_of_what_is_discarded() -> Result<()> {
    let cut = |edge: f32| {
        Matrix::new([Patch::new("cut").color(shader!(|color: Vec4, at: Surface| {
            if at.local.to_vec3().x > edge {
                discard();
            }
            color
        }))])
        .only(|case| case.to_string().starts_with("lambert shadows"))
    };
    let baseline = stored("version_1_discard")?;
    let report = cut(0.1).baseline(&baseline).run(gpu())?;
    assert!(report.passed(), "{report}");
    assert!(report.pictures()? != baseline && cut(0.1).baseline(&report.pictures()?).run(gpu())?.passed());
    assert_eq!(cut(0.5).baseline(&baseline).run(gpu())?.failures().count(), 4);
    Ok(())
}
