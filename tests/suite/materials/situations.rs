//! The matrix's extended sheet.

use std::collections::HashSet;

use tsl_runtime::material::{ExtraOutput, Model, Shading};
use verify::{Case, Layer, Matrix, Situation};

use super::matrix::example;
use super::*;

/// The whole sheet is the `verify` example.
#[test]
fn the_shipped_patches_pass_in_each_situation() -> Result<()> {
    let cases = [
        "standard environment",
        "phong fog",
        "lambert point shadow",
        "physical transmission",
        "lambert skinning",
        "basic morphs map colors shadows instanced stretched",
        "basic blending",
        "basic extra outputs",
    ];
    let baseline = Image::open(example::baseline("extended"))?;
    let matrix = Matrix::extended(example::shipped()).only(|case| cases.contains(&&*case.to_string()));
    let report = matrix.baseline(&baseline).run(gpu())?;
    assert!(report.passed() && report.cases().count() == 8, "{report}");

    // Each label names its case, so equal labels show that a new baseline has each in its old place.
    let pictures = report.pictures()?;
    assert_eq!([pictures.width(), pictures.height()], [1024, 550]);
    let (now, then) = (pictures.to_rgba8(), baseline.to_rgba8());
    for cell in [48, 33, 18, 67, 20, 13, 6, 7] {
        let rows = (0..7).map(|row| 4 * ((cell / 8 * 55 + row) * 1024 + cell % 8 * 128));
        assert!(rows.clone().all(|at| now[at + 3] == 255 && now[at..][..512] == then[at..][..512]), "{cell}");
    }
    refused(
        Matrix::new([]).baseline(&baseline).run(gpu()),
        ErrorKind::Usage,
        &["no baseline", "`Matrix::new`"],
    );
    Ok(())
}

#[test]
fn it_catches_a_change_that_only_an_extra_output_shows() -> Result<()> {
    let (tags, tag) =
        (ExtraOutput::new("tags", shader!(|_: Surface, _: Shading| UVec2::ZERO)), Uniform::new(1_u32));
    let patch =
        Patch::new("tag").extra_output(&tags, shader!(|tags: UVec2, _: Surface, _: Shading| tags.setY(tag)));
    let matrix = Matrix::extended([patch])
        .only(|case| ["basic fog", "basic extra outputs"].contains(&&*case.to_string()));
    let baseline = matrix.run(gpu())?.pictures()?;
    tag.set(2);
    let report = matrix.baseline(&baseline).run(gpu())?;
    let failures = Vec::from_iter(report.failures().map(|failure| (failure.case.situation, failure.layer)));
    assert_eq!(failures, [(Some(Situation::ExtraOutputs), Layer::Picture)]);
    Ok(())
}

#[test]
fn every_two_choices_meet_in_half_of_its_cases() -> Result<()> {
    // It fails to compose, so nothing is drawn.
    let broken = Patch::new("a").after("b");
    let rough = broken.clone().roughness(shader!(|own: f32, _: Surface| own));
    let coated = broken.clone().clearcoat(shader!(|own: f32, _: Surface| own));
    for (patch, models, count) in [(broken, 5, 40), (rough, 2, 16), (coated, 1, 16)] {
        let cases: Vec<Case> = Matrix::extended([patch]).pairwise().run(gpu())?.cases().collect();
        type Pair = (Option<Model>, Option<Situation>, Option<bool>);
        let pairs = |pair: fn(&Case) -> Pair| HashSet::<_>::from_iter(cases.iter().map(pair)).len();
        assert_eq!(cases.len(), count);
        assert_eq!(pairs(|case| (Some(case.model), case.situation, None)), 8 * models);
        assert_eq!(pairs(|case| (Some(case.model), None, Some(case.shadows))), 2 * models);
        assert_eq!(pairs(|case| (None, case.situation, Some(case.shadows))), 16);
    }
    Ok(())
}
