//! Shaders on the CPU.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2, Vec4};

use super::{ComputeProgram, Shader, Signature};
use crate::cpu::{Bytecode, Checks, RunSettings, compile};
use crate::graph::{Entry, Function, Words, hold};
use crate::lang::{Attribute, Value, Varying, check_tags, words_of};
use crate::{Error, ErrorKind, Image, Result};

/// A shader's code for the CPU with each kind of [`Checks`], compiled when first run.
#[derive(Default)]
pub(super) struct CodeCache {
    code: [OnceLock<Result<Bytecode>>; 3],
    /// What an edit has made of the shader, with its code.
    #[cfg(feature = "live")]
    edited: std::sync::Mutex<Option<(Arc<Function>, Arc<Self>)>>,
}

// Code never changes once it is compiled, so a panic cannot leave it broken.
impl std::panic::RefUnwindSafe for CodeCache {}

impl CodeCache {
    /// Calls `run` with the code of what `function` is now.
    fn with<T>(
        &self,
        function: &Arc<Function>,
        checks: Checks,
        run: impl FnOnce(&Bytecode) -> Result<T>,
    ) -> Result<T> {
        let _hold = hold();
        #[cfg(feature = "live")]
        if let Some((function, cache)) = self.edited(function) {
            return run(cache.get(&function, checks)?);
        }
        run(self.get(function, checks)?)
    }

    fn get(&self, function: &Function, checks: Checks) -> Result<&Bytecode> {
        self.code[checks as usize].get_or_init(|| compile(function, checks)).as_ref().map_err(Error::clone)
    }

    #[cfg(feature = "live")]
    fn edited(&self, function: &Arc<Function>) -> Option<(Arc<Function>, Arc<Self>)> {
        use crate::graph::{latest, lock, revision};

        let newer =
            (revision() > 0).then(|| latest(function)).filter(|newer| !Arc::ptr_eq(newer, function))?;
        let mut edited = lock(&self.edited);
        edited.take_if(|(known, _)| !Arc::ptr_eq(known, &newer));
        Some(edited.get_or_insert_with(|| (newer, Arc::default())).clone())
    }
}

/// Runs shaders on the CPU, with the meaning that they have on a GPU. It needs no adapter.
///
/// Here `dbg!` and `assert!` work, and an endless loop is an error.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let ring = shader!(|uv: Vec2| vec4(vec3(sqrt(0.5 - length(uv - 0.5))), 1.0));
/// let image = Cpu::new().render(&ring, 64, 64)?;
/// assert!(image.pixel(0, 0).is_nan());
///
/// let error = Cpu::new().checked().render(&ring, 64, 64).unwrap_err();
/// assert!(error.message().ends_with("gives NaN (pixel 0, 0)"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Cpu {
    settings: RunSettings,
    checks: Checks,
}

impl Cpu {
    /// The [loop budget](Self::loop_budget) unless another is set.
    pub const DEFAULT_LOOP_BUDGET: u32 = 2_000_000;

    /// Unchecked, with the default loop budget, and `dbg!` going to standard error.
    pub const fn new() -> Self {
        let settings = RunSettings {
            loop_budget: Self::DEFAULT_LOOP_BUDGET,
            subgroup_size: 32,
            log: None,
            given: Vec::new(),
        };
        Self { settings, checks: Checks::None }
    }

    /// Stops at the first operation that gives a NaN, makes an infinity, divides an integer by zero
    /// or indexes out of range. The error has its Rust line and its operands.
    #[must_use]
    pub fn checked(self) -> Self {
        Self { checks: Checks::All, ..self }
    }

    /// Stops at the first operation that gives a NaN, and at nothing else. Use it in place of
    /// [`Self::checked`] where infinities are meant, as in the usual test of a ray against a box.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let to_wall = shader!(|gap: Vec3, ray: Vec3| (gap * ray.recip()).min_element());
    /// let cpu = Cpu::new().checked_for_nan();
    /// assert_eq!(cpu.eval(&to_wall, (Vec3::ONE, Vec3::Z))?, 1.0);
    /// assert!(cpu.eval(&to_wall, (Vec3::Z, Vec3::Z)).is_err());
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn checked_for_nan(self) -> Self {
        Self { checks: Checks::Nans, ..self }
    }

    /// Stops when one invocation has taken more than this many turns, in all its loops together.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let count_down = shader!(|mut n: u32| while n > 0 { n -= 1; assert!(n < 1000); });
    /// assert!(Cpu::new().loop_budget(100).eval(&count_down, 50).is_ok());
    /// assert!(Cpu::new().loop_budget(100).eval(&count_down, 500).is_err());
    /// ```
    #[must_use]
    pub fn loop_budget(mut self, turns: u32) -> Self {
        self.settings.loop_budget = turns;
        self
    }

    /// Runs with subgroups of this size, and not of 32. A GPU may have any power of two from 4 to 128, and
    /// another number is an error here.
    #[must_use]
    pub fn subgroup_size(mut self, size: u32) -> Self {
        self.settings.subgroup_size = size;
        self
    }

    /// Sends each line that `dbg!` prints to `log` instead of standard error.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let (sender, lines) = std::sync::mpsc::channel();
    /// let cpu = Cpu::new().log(move |line| sender.send(line.to_owned()).unwrap());
    /// cpu.eval(&shader!(|x: u32| dbg!(x + 1)), 2)?;
    /// assert!(lines.recv().unwrap().contains("x + 1 = 3"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn log(mut self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.settings.log = Some(Arc::new(log));
        self
    }

    /// Gives `attribute` a value, in place of the one that a vertex buffer would.
    #[must_use]
    pub fn attribute<T: Value>(mut self, attribute: &Attribute<T>, value: T) -> Self {
        self.settings.given.push((attribute.resource.clone(), words_of(&value)));
        self
    }

    /// Gives `varying` a value, in place of the one that a vertex shader would.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let height = Varying::<f32>::new();
    /// assert_eq!(Cpu::new().varying(&height, 3.0).eval(&shader!(|| 2.0 * height), ())?, 6.0);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn varying<T: Value>(mut self, varying: &Varying<T>, value: T) -> Self {
        self.settings.given.push((varying.resource.clone(), words_of(&value)));
        self
    }

    /// Runs `shader` once. Several parameters travel as a tuple.
    ///
    /// With no neighbouring pixels, a sample reads the texture's first level.
    pub fn eval<F: Signature>(&self, shader: &Shader<F>, input: F::Input) -> Result<F::Output> {
        let words = self.with_code(shader, |code| self.run(code, &words_of(&input)))?;
        check_tags::<F::Output>(&words)?;
        Ok(F::Output::read(&mut &words[..]))
    }

    /// Runs `shader` for each of `inputs`, on all cores. It is much faster than many calls of
    /// [`Self::eval`].
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// assert_eq!(Cpu::new().map(&shader!(|a: u32, b: u32| a * b), &[(2, 3), (4, 5)])?, [6, 20]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn map<F: Signature>(&self, shader: &Shader<F>, inputs: &[F::Input]) -> Result<Vec<F::Output>> {
        let read = |mut words: &[u32]| F::Output::read(&mut words);
        let checked = |words: &[u32]| check_tags::<F::Output>(words).map(|()| read(words));
        let mut outputs = vec![read(&vec![0; F::Output::TYPE.words()]); inputs.len()];
        self.with_code(shader, |code| {
            code.map(&self.settings, |item| words_of(&inputs[item]), checked, &mut outputs)
        })?;
        Ok(outputs)
    }

    /// Runs `shader` at the centre of each pixel, on all cores. The uv (0, 0) is the top left, and
    /// a discarded pixel is transparent black.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let image = Cpu::new().render(&shader!(|uv: Vec2| vec4(uv, 0.0, 1.0)), 2, 2)?;
    /// assert_eq!(image.pixel(1, 0), vec4(0.75, 0.25, 0.0, 1.0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn render(&self, shader: &Shader<fn(Vec2) -> Vec4>, width: u32, height: u32) -> Result<Image> {
        let mut pixels = vec![Vec4::ZERO; Image::pixel_count(width, height)?];
        self.with_code(shader, |code| code.render(&self.settings, UVec2::new(width, height), &mut pixels))?;
        Image::from_pixels(width, height, pixels)
    }

    /// Runs this many workgroups of `program` along x, y and z, one after another, on the buffers
    /// and textures that its handles point at. What it wrote before an error stays written.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let squares = Buffer::<u32>::zeroed(4);
    /// let fill = shader!(|| {
    ///     let i = global_invocation_id().x;
    ///     squares[i] = i * i;
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&fill, [2, 1, 1]), [2, 1, 1])?;
    /// assert_eq!(squares.get()?, [0, 1, 4, 9]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn dispatch(&self, program: &ComputeProgram, groups: [u32; 3]) -> Result<()> {
        let Entry::Compute { function, workgroup_size } = &program.staged()?.program.entry else {
            return Err(Error::new(ErrorKind::Internal, "this is not a compute program"));
        };
        if workgroup_size.contains(&0) {
            let message = format!("a workgroup of size {workgroup_size:?} is empty");
            return Err(Error::new(ErrorKind::Usage, message).here());
        }
        let dispatch =
            |code: &Bytecode| code.dispatch(&self.settings, (*workgroup_size).into(), groups.into());
        program.1.with(function, self.checks, dispatch)
    }

    pub(super) fn run(&self, code: &Bytecode, input: &[u32]) -> Result<Words> {
        code.eval(&self.settings, input)
    }

    fn with_code<F: Signature, T>(
        &self,
        shader: &Shader<F>,
        run: impl FnOnce(&Bytecode) -> Result<T>,
    ) -> Result<T> {
        shader.code.with(shader.recorded()?, self.checks, run)
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Cpu");
        fields.field("checks", &self.checks).field("loop_budget", &self.settings.loop_budget);
        fields.finish_non_exhaustive()
    }
}

impl<F: Signature> Shader<F> {
    /// Runs it once on the CPU. Several parameters travel as a tuple. [`Cpu`] has more ways to run it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let add = shader!(|a: Vec3, b: f32| a.zyx + b);
    /// assert_eq!(add.eval((Vec3::X, 1.0))?, vec3(1.0, 1.0, 2.0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn eval(&self, input: F::Input) -> Result<F::Output> {
        Cpu::new().eval(self, input)
    }
}
