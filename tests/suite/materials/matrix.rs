#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/verify.rs"]
pub mod example;

use tsl_runtime::material::Model;
use verify::{Case, Layer, Matrix, Report};

use super::*;
use crate::support::scratch;

/// The whole matrix is the `verify` example.
#[test]
fn each_shipped_patch_passes_every_pair_of_choices() -> Result<()> {
    for patch in example::shipped() {
        let baseline = Image::open(example::baseline(patch.id()))?;
        let report = Matrix::new([patch]).pairwise().baseline(&baseline).run(gpu())?;
        assert!(report.passed(), "{report}");

        let choices = |case: Case| {
            let switches =
                [case.map, case.vertex_colors, case.shadows, case.instancing, case.non_uniform_scale];
            Vec::from_iter(switches.map(u8::from).into_iter().chain([case.model as u8]).enumerate())
        };
        let pairs = report
            .cases()
            .map(choices)
            .flat_map(|all| Vec::from_iter(all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b)))));
        let pairs: std::collections::HashSet<_> = pairs.filter(|(a, b)| a.0 < b.0).collect();
        assert_eq!(pairs.len(), 10 * 4 + 5 * 2 * 5);
    }
    Ok(())
}

fn layers(report: &Report) -> Vec<(String, Layer)> {
    report.failures().map(|failure| (failure.case.to_string(), failure.layer)).collect()
}

#[test]
fn it_catches_a_wrong_normal_and_a_missing_shadow() -> Result<()> {
    let wanted = ["basic", "standard", "standard shadows", "standard map shadows instanced stretched"];
    let matrix = |patch| Matrix::new([patch]).only(|case| wanted.contains(&&*case.to_string()));
    let waves = Patch::new("waves").displace(shader!(|p: Position<Local>, _: Vertex| {
        p + Direction::new(Vec3::X) * (0.15 * sin(4.0 * p.to_vec3().y))
    }));
    let baseline = matrix(waves.clone()).run(gpu())?.pictures()?;
    let failing =
        |names: &[&str]| Vec::from_iter(names.iter().map(|&name| (name.to_owned(), Layer::Picture)));
    assert!(matrix(waves.clone()).baseline(&baseline).run(gpu())?.passed());

    let stale_normals = matrix(waves.clone().keep_normals()).baseline(&baseline).run(gpu())?;
    assert_eq!(layers(&stale_normals), failing(&wanted[1..]));
    stale_normals.sheet()?.save(scratch("wrong_normal.png"))?;

    // Shadow passes draw back faces, so this looks the same and casts nothing.
    let fronts_only = waves.keep(shader!(|keep: bool, at: Surface| keep && at.is_front));
    let no_shadow = matrix(fronts_only).baseline(&baseline).run(gpu())?;
    assert_eq!(layers(&no_shadow), failing(&wanted[2..]));
    let sheet = no_shadow.sheet()?;
    sheet.save(scratch("missing_shadow.png"))?;
    let marks = |cell: u32| {
        (0..)
            .zip(sheet.pixels())
            .filter(|&(index, pixel)| index % 512 / 128 == cell && pixel == vec4(1.0, 0.0, 1.0, 1.0))
            .count()
    };
    assert!(marks(1) == 0 && marks(2) > 300);
    Ok(())
}

#[test]
fn each_layer_is_reported_apart() -> Result<()> {
    let matrix = |patch| Matrix::new([patch]).only(|case| case.to_string() == "basic");
    let failure = |matrix: Matrix, layer, words: &str| {
        let report = matrix.run(gpu()).unwrap();
        assert!(
            report.failures().any(|failure| failure.layer == layer && failure.message.contains(words)),
            "{report}"
        );
    };
    failure(matrix(Patch::new("a").after("b")), Layer::Composition, "lacks");
    let in_fragment = Patch::new("a").color(shader!(|color: Vec4, _: Surface| color * vertex_index as f32));
    failure(matrix(in_fragment), Layer::Naga, "vertex_index");
    let empty = Buffer::<Vec4>::new(&[]);
    failure(matrix(Patch::new("a").color(shader!(|_: Vec4, _: Surface| empty[0]))), Layer::Pipeline, "empty");
    let poison = Uniform::new(f32::NAN);
    failure(
        matrix(Patch::new("a").color(shader!(|color: Vec4, _: Surface| color * poison))),
        Layer::Picture,
        "NaN",
    );

    let (lift, size) = (Attribute::<f32>::per_vertex(), Attribute::<f32>::per_instance());
    let swell = matrix(
        Patch::new("a").displace(shader!(|p: Position<Local>, at: Vertex| p + at.normal * (lift * size))),
    );
    failure(swell.clone(), Layer::Composition, "`lift`");
    failure(
        swell.attribute(&lift, |_| 0.1).attribute(&size, |index| index as f32),
        Layer::Picture,
        "no baseline",
    );

    let others = Matrix::new([]).only(|case| case.to_string() == "basic map").run(gpu())?.pictures()?;
    failure(matrix(Patch::new("a")).baseline(&others), Layer::Picture, "lacks this case");
    assert!(
        matrix(Patch::new("a")).baseline(&Image::from_pixels(1, 1, vec![Vec4::ONE])?).run(gpu()).is_err()
    );
    let rough = Patch::new("a").roughness(shader!(|roughness: f32, _: Surface| roughness));
    assert!(Matrix::new([rough]).only(|case| case.model == Model::Phong).run(gpu()).is_err());
    Ok(())
}
