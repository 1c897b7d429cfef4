//! What a matrix found.

use std::fmt;

use super::Case;
use super::sheet::{COLUMNS, Canvas, FRAME, LABEL, Pixel, WIDTH};
use crate::{Image, Result};

const GREY: Pixel = [40, 40, 40, 255];
const GREEN: Pixel = [20, 90, 40, 255];
const RED: Pixel = [190, 20, 20, 255];
const MAGENTA: Pixel = [255, 0, 255, 255];

/// How each case of a [`Matrix`](super::Matrix) went. Printed, it counts each layer and lists failures.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # let gpu = Gpu::headless()?;
/// # use tsl_runtime::render::verify::*;
/// # let patches = [tsl_runtime::material::patches::Tint::default().patch()];
/// let report = Matrix::new(patches).baseline(&Image::open("tests/baseline.png")?).run(&gpu)?;
/// if !report.passed() {
///     report.sheet()?.save("what_changed.png")?;
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct Report(pub(super) Vec<CaseResult>);

/// What a case must pass, in order. One that fails a layer does not reach the next.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # let gpu = Gpu::headless()?;
/// # use tsl_runtime::render::verify::*;
/// # let patches = [tsl_runtime::material::patches::Tint::default().patch()];
/// // With no baseline, only the pictures may fail.
/// let report = Matrix::new(patches).pairwise().run(&gpu)?;
/// assert!(report.failures().all(|failure| failure.layer == Layer::Picture), "{report}");
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Layer {
    /// The patches fit each other, the material and the mesh.
    Composition,
    /// Their shaders keep the rules of their stages, and naga validates the WGSL.
    Naga,
    /// The device makes the pipelines and draws with them.
    Pipeline,
    /// Every pixel is finite, and the picture is the baseline's.
    Picture,
}

/// Why a case did not pass.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # let gpu = Gpu::headless()?;
/// # use tsl_runtime::render::verify::*;
/// # let patches = [tsl_runtime::material::patches::Tint::default().patch()];
/// for failure in Matrix::new(patches).run(&gpu)?.failures() {
///     println!("{} fails at {}: {}", failure.case, failure.layer, failure.message);
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The case.
    pub case: Case,
    /// The first layer that it failed.
    pub layer: Layer,
    /// The cause.
    pub message: String,
}

pub(super) struct CaseResult {
    case: Case,
    failure: Option<Failure>,
    /// Empty unless it was drawn.
    picture: Vec<Pixel>,
    /// For each pixel, whether it is not finite or not the baseline's.
    marks: Vec<bool>,
}

impl CaseResult {
    pub fn failed(case: Case, layer: Layer, message: String) -> Self {
        Self { case, failure: Some(Failure { case, layer, message }), picture: Vec::new(), marks: Vec::new() }
    }

    pub fn fails(&self, layer: Layer) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.layer == layer)
    }

    pub fn pass(&mut self) {
        self.failure = None;
        self.marks.fill(false);
    }

    pub fn drawn(
        case: Case,
        frames: &[Image],
        baseline: Option<&Canvas>,
        (levels, share): (u8, f32),
    ) -> Self {
        let picture: Vec<Pixel> = side_by_side(frames, |frame| frame.to_rgba8().as_chunks().0.to_vec());
        let broken = side_by_side(frames, |frame| frame.pixels().map(|pixel| !pixel.is_finite()).collect());
        let differs = |(now, then): (&Pixel, &Pixel)| {
            now.iter().zip(then).any(|(now, &then)| now.abs_diff(then) > levels)
        };
        let count = |marks: &[bool]| marks.iter().filter(|&&is_marked| is_marked).count();

        let (problem, marks) = match baseline.map(|baseline| baseline.picture(case)) {
            _ if count(&broken) > 0 => {
                (Some(format!("{} pixels are NaN or infinite", count(&broken))), broken)
            }
            None => (Some("there is no baseline".to_owned()), broken),
            Some(None) => (Some("the baseline lacks this case".to_owned()), broken),
            Some(Some(expected)) => {
                let marks: Vec<_> = picture.iter().zip(&expected).map(differs).collect();
                let found = count(&marks) as f32 / marks.len() as f32;
                let message = format!(
                    "{:.1}% of the pixels are more than {levels}/255 from the baseline",
                    100.0 * found
                );
                ((found > share).then_some(message), marks)
            }
        };
        Self {
            case,
            failure: problem.map(|message| Failure { case, layer: Layer::Picture, message }),
            picture,
            marks,
        }
    }
}

fn side_by_side<T: Copy>(frames: &[Image], pixels: impl Fn(&Image) -> Vec<T>) -> Vec<T> {
    let ([width, height], frames) =
        (FRAME.map(|side| side as usize), Vec::from_iter(frames.iter().map(pixels)));
    (0..height)
        .flat_map(|row| frames.iter().flat_map(move |frame| &frame[row * width..][..width]))
        .copied()
        .collect()
}

impl Report {
    /// Whether every case passed every layer.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The cases that were run.
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        self.0.iter().map(|outcome| outcome.case)
    }

    /// One for each case that did not pass.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.0.iter().flat_map(|outcome| &outcome.failure)
    }

    /// What was drawn, to save as a PNG and use as a later run's [`baseline`](super::Matrix::baseline).
    /// Each case has a fixed place in it, so one from a whole run serves any part. Those places and
    /// the scenes are a stored format, version 1, which later releases keep reading.
    pub fn pictures(&self) -> Result<Image> {
        let mut canvas = Canvas::for_baseline(self.0[0].case);
        for CaseResult { case, picture, .. } in &self.0 {
            let [left, top] = Canvas::corner(*case);
            canvas.label([left, top], *case, GREY);
            canvas.paste([left, top + LABEL], picture.iter().copied());
        }
        canvas.into_image()
    }

    /// A contact sheet. Each case has a green or red label, its picture, and under that the same
    /// picture darkened, with magenta where it differs from the baseline.
    pub fn sheet(&self) -> Result<Image> {
        let (count, height) = (self.0.len() as u32, LABEL + 2 * FRAME[1]);
        let rows = count.div_ceil(COLUMNS);
        let columns = count.div_ceil(rows);
        let mut canvas = Canvas::new(columns * WIDTH, rows * height);
        for (index, CaseResult { case, failure, picture, marks }) in (0..).zip(&self.0) {
            let (left, top) = (index % columns * WIDTH, index / columns * height);
            canvas.label([left, top], *case, if failure.is_some() { RED } else { GREEN });
            let marked = |(&[r, g, b, _], &is_marked): (&Pixel, &bool)| {
                if is_marked { MAGENTA } else { [r / 3, g / 3, b / 3, 255] }
            };
            canvas.paste(
                [left, top + LABEL],
                picture.iter().copied().chain(picture.iter().zip(marks).map(marked)),
            );
        }
        canvas.into_image()
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["composition", "naga", "pipeline", "picture"][*self as usize])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 10;

        let mut reached = self.0.len();
        for layer in [Layer::Composition, Layer::Naga, Layer::Pipeline, Layer::Picture] {
            let failures: Vec<_> = self.failures().filter(|failure| failure.layer == layer).collect();
            writeln!(f, "{layer:<12}{} of {reached} passed", reached - failures.len())?;
            for Failure { case, message, .. } in failures.iter().take(LISTED) {
                writeln!(f, "    {case}: {message}")?;
            }
            if failures.len() > LISTED {
                writeln!(f, "    and {} more", failures.len() - LISTED)?;
            }
            reached -= failures.len();
        }
        Ok(())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
