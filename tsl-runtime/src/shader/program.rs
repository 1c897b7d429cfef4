//! Shaders in the roles of pipeline stages.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::eval::CodeCache;
use super::{Shader, Signature};
use crate::graph::{
    Argument, Basis, Builder, Entry, Follower, Function, Input, Latest, Op, Placement, Program, Scalar, Type,
};
use crate::lang::Value;
use crate::wgsl::{self, Dialect};
use crate::{Compiled, Error, ErrorKind, Result, passes};

/// A vertex shader and a fragment shader that fit each other.
///
/// Each parameter of the vertex shader comes from a vertex buffer of its own. It returns the clip
/// position, or a pair of that and the varyings, which the fragment shader takes. Each scalar or
/// vector that the fragment shader returns goes to one colour target.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let vertex = shader!(|corner: Vec2, offset: Vec2| (vec4(corner + offset, 0.0, 1.0), corner));
/// let fragment = shader!(|corner: Vec2| vec4(corner, 0.0, 1.0));
/// let sprites = RenderProgram::new(&vertex, &fragment).per_instance(1);
/// assert!(sprites.wgsl()?.contains("@vertex"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct RenderProgram(pub(crate) Result<Staged>);

/// A compute shader and the size of its workgroups.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let squares = Buffer::<u32>::zeroed(64);
/// let fill = shader!(|| {
///     let i = global_invocation_id.x;
///     squares[i] = i * i;
/// });
/// assert!(ComputeProgram::new(&fill, [64, 1, 1]).wgsl()?.contains("@compute"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct ComputeProgram(pub(crate) Result<Staged>, pub(super) Arc<CodeCache>);

/// A program, and what only a pipeline needs to know about it.
#[derive(Clone)]
pub(crate) struct Staged {
    pub program: Program,
    /// The vertex shader's parameters that advance with the instance.
    pub per_instance: SmallVec<[u32; 2]>,
    /// The user's shaders in it. While they live, it is worth keeping compiled.
    pub sources: SmallVec<[Arc<Function>; 2]>,
    /// For an entry whose structure depends on the shaders that it calls, so that an edit takes a new one.
    remade: Follower<Entry>,
}

/// What a vertex shader returns: the clip position, or a pair of that and the varyings.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let position_alone = shader!(|p: Vec3| vec4(p, 1.0));
/// let with_varyings = shader!(|p: Vec3| (vec4(p, 1.0), p.xy));
/// RenderProgram::new(&position_alone, &shader!(|| Vec4::ONE)).compile()?;
/// RenderProgram::new(&with_varyings, &shader!(|uv: Vec2| uv.xyxy)).compile()?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a vertex shader cannot return `{Self}`",
    note = "return the clip position as a `Vec4`, or `(position, varyings)`"
)]
pub trait VertexOutput: sealed::Output {
    /// What goes on to the fragment shader.
    type Varyings;
}

/// The signature of a fragment shader that takes the varyings `V`, or nothing.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let vertex = shader!(|p: Vec3| (vec4(p, 1.0), p.xy));
/// RenderProgram::new(&vertex, &shader!(|uv: Vec2| uv.xyxy)).compile()?;
/// RenderProgram::new(&vertex, &shader!(|| Vec4::ONE)).compile()?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a fragment shader of type `{Self}` does not fit the vertex shader",
    note = "it must take what the vertex shader returns beside the position, `{V}`, or nothing"
)]
pub trait FragmentSignature<V>: sealed::Fragment<V> {}

mod sealed {
    pub trait Output {}
    pub trait Fragment<V> {}
}

impl sealed::Output for Vec4 {}
impl<V: Value> sealed::Output for (Vec4, V) {}
impl<V, R: Value> sealed::Fragment<V> for fn() -> R {}
impl<V, R: Value> sealed::Fragment<V> for fn(V) -> R {}

impl VertexOutput for Vec4 {
    type Varyings = ();
}

impl<V: Value> VertexOutput for (Vec4, V) {
    type Varyings = V;
}

impl<V, R: Value> FragmentSignature<V> for fn() -> R {}
impl<V, R: Value> FragmentSignature<V> for fn(V) -> R {}

impl Staged {
    pub fn new(entry: Entry) -> Self {
        let sources = entry.roots().map(|(_, function)| function.clone()).collect();
        Self {
            program: Program::new(entry),
            per_instance: SmallVec::new(),
            sources,
            remade: Follower::default(),
        }
    }

    /// For an entry that is our own code around `source`.
    pub fn around(source: &Arc<Function>, entry: Entry) -> Self {
        Self { sources: SmallVec::from_elem(source.clone(), 1), ..Self::new(entry) }
    }

    /// The functions that an edit of changes it.
    #[cfg_attr(not(feature = "wgpu"), expect(dead_code))]
    pub fn basis(&self) -> Basis {
        self.remade
            .basis()
            .unwrap_or_else(|| Basis::of(self.program.entry.roots().map(|(_, function)| function)))
    }

    /// With its code as it is now.
    pub fn latest(&self) -> Latest<'_, Self> {
        #[cfg(feature = "live")]
        {
            use crate::graph::latest;

            if !self.program.entry.roots().any(|(_, function)| function.lineage.follows)
                && self.remade.basis().is_none()
            {
                return Latest::Borrowed(self);
            }
            let mut staged = self.clone();
            match self.remade.newer() {
                Some(entry) => {
                    (staged.sources, staged.program.entry) = (Self::new(entry.clone()).sources, entry)
                }
                None if self.remade.basis().is_some() => {}
                None => staged
                    .program
                    .entry
                    .roots_mut()
                    .into_iter()
                    .chain(&mut staged.sources)
                    .for_each(|it| *it = latest(it)),
            }
            Latest::Owned(staged)
        }
        #[cfg(not(feature = "live"))]
        Latest::Borrowed(self)
    }

    fn compile(&self) -> Result<Compiled> {
        let mut module = wgsl::compile(&self.program, Dialect::of(&self.program.placement))?;
        module.interface.flat.check(&self.per_instance)?;
        if let Some(vertex) = &mut module.interface.vertex {
            self.per_instance.iter().for_each(|&slot| vertex.buffers[slot as usize].per_instance = true);
        }
        Ok(Compiled::of(module))
    }

    /// Calls `shader` for every pixel of the target, with the very uv that the CPU computes.
    #[cfg_attr(not(feature = "wgpu"), expect(dead_code))]
    pub fn per_pixel(shader: &Arc<Function>) -> Self {
        static VERTEX: LazyLock<Arc<Function>> = LazyLock::new(|| cover_viewport(false));
        let mut code = Builder::new("each_pixel", shader.at);
        let [position, size] = [Input::FragCoord, Input::ScreenSize].map(|input| code.input(input));
        let position = code.swizzle(position, &[0, 1]);
        let uv = code.op(Op::Div, &[position, size]);
        let color = code.call(shader, &[Argument::Value(uv)]);
        code.return_(Some(color));
        let fragment = Some(code.finish(shader.result));
        Self::around(shader, Entry::Render { vertex: VERTEX.clone(), fragment })
    }
}

/// A vertex shader for one counter-clockwise triangle that holds the whole viewport.
fn cover_viewport(with_uv: bool) -> Arc<Function> {
    let mut code = Builder::new("cover_viewport", Location::caller());
    let index = code.input(Input::VertexIndex);
    let two = code.float(2.0);
    let uv = [2, 1].map(|corner| {
        let corner = code.scalar(Scalar::U32, corner);
        let is_far = code.op(Op::Eq, &[index, corner]);
        let is_far = code.cast(is_far, Scalar::F32);
        code.op(Op::Mul, &[is_far, two])
    });
    let uv = code.construct(Vec2::TYPE, &uv);
    let uv = code.name(uv, "uv");
    let [scale, corner, depth] = [[2.0, -2.0], [-1.0, 1.0], [0.0, 1.0]]
        .map(|pair: [f32; 2]| code.constant(Vec2::TYPE, pair.into_iter().map(f32::to_bits).collect()));
    let clip = code.op(Op::Mul, &[uv, scale]);
    let clip = code.op(Op::Add, &[clip, corner]);
    let mut result = code.construct(Vec4::TYPE, &[clip, depth]);
    if with_uv {
        result = code.construct(<(Vec4, Vec2)>::TYPE, &[result, uv]);
    }
    code.return_(Some(result));
    let ty: Type = code.ty(result);
    code.finish(ty)
}

impl RenderProgram {
    /// Makes it what `record` gives after each edit of `basis`.
    pub(crate) fn remade_by<F>(mut self, basis: &Basis, record: impl FnOnce() -> F) -> Self
    where
        F: Fn() -> Result<Self> + Send + Sync + 'static,
    {
        let remade = Follower::on_demand(basis, || {
            let record = record();
            move || Ok(record()?.0?.program.entry)
        });
        self.0.iter_mut().for_each(|staged| staged.remade = remade.clone());
        self
    }

    /// Joins two shaders.
    pub fn new<V, F>(vertex: &Shader<V>, fragment: &Shader<F>) -> Self
    where
        V: Signature<Output: VertexOutput>,
        F: Signature + FragmentSignature<<V::Output as VertexOutput>::Varyings>,
    {
        Self::join(vertex.recorded(), fragment.recorded().map(Some))
    }

    /// A vertex shader alone, which draws nothing but depth.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let to_light = Uniform::new(Mat4::IDENTITY);
    /// let shadow = RenderProgram::depth_only(&shader!(|position: Vec3| to_light * vec4(position, 1.0)));
    /// assert!(shadow.compile()?.interface().fragment.is_none());
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn depth_only<V: Signature<Output: VertexOutput>>(vertex: &Shader<V>) -> Self {
        Self::join(vertex.recorded(), Ok(None))
    }

    /// Runs `fragment` on the whole viewport, with uv (0, 0) at its top left. Draw vertices `0..3`.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let vignette = RenderProgram::fullscreen(&shader!(|uv: Vec2| vec4(1.0 - length(uv - 0.5))));
    /// assert!(vignette.compile()?.interface().vertex.as_ref().unwrap().buffers.is_empty());
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn fullscreen<F: Signature + FragmentSignature<Vec2>>(fragment: &Shader<F>) -> Self {
        static VERTEX: LazyLock<Arc<Function>> = LazyLock::new(|| cover_viewport(true));
        Self::join(Ok(&VERTEX), fragment.recorded().map(Some))
    }

    pub(super) fn join(vertex: Result<&Arc<Function>>, fragment: Result<Option<&Arc<Function>>>) -> Self {
        Self(
            vertex
                .cloned()
                .and_then(|vertex| Ok(Staged::new(Entry::Render { vertex, fragment: fragment?.cloned() }))),
        )
    }

    /// Makes the vertex shader's parameter at this position, counted from 0, advance with the
    /// instance instead of the vertex.
    #[must_use]
    #[track_caller]
    pub fn per_instance(self, parameter: u32) -> Self {
        let at = Location::caller();
        Self(self.0.and_then(|mut staged| {
            let count = staged.program.entry.roots().next().map_or(0, |(_, vertex)| vertex.params.len());
            if parameter as usize >= count {
                let message = format!("the vertex shader has no parameter {parameter}: it has {count}");
                return Err(Error::new(ErrorKind::Usage, message).at(at));
            }
            staged.per_instance.push(parameter);
            Ok(staged)
        }))
    }

    /// Takes the two `Vec4`s that the fragment shader returns as the two sources of one colour target. Its
    /// blend state reaches the second through the factors `Src1` and `Src1Alpha`.
    ///
    /// It needs a device with `DUAL_SOURCE_BLENDING`.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let glass = shader!(|uv: Vec2| (vec4(0.1), vec4(uv, 0.5, 1.0)));
    /// assert!(RenderProgram::fullscreen(&glass).dual_source().wgsl()?.contains("@blend_src(1)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn dual_source(self) -> Self {
        let at = Location::caller();
        Self(self.0.and_then(|mut staged| {
            let result =
                staged.program.entry.roots().nth(1).map_or(Type::Unit, |(_, fragment)| fragment.result);
            if result.parts() != 2
                || result.scalar().is_some()
                || [0, 1].iter().any(|&part| result.part(part) != Vec4::TYPE)
            {
                let message =
                    format!("for two sources, a fragment shader returns two `Vec4`s, not `{result}`");
                return Err(Error::new(ErrorKind::Usage, message).at(at));
            }
            staged.program.dual_source = true;
            Ok(staged)
        }))
    }
}

impl ComputeProgram {
    /// Runs `shader` in workgroups of this many invocations along x, y and z.
    pub fn new(shader: &Shader<fn()>, workgroup_size: [u32; 3]) -> Self {
        let entry = |function: &Arc<Function>| {
            passes::check_workgroup_size(function, workgroup_size)?;
            Ok(Entry::Compute { function: function.clone(), workgroup_size })
        };
        Self(shader.recorded().and_then(entry).map(Staged::new), shader.code.clone())
    }
}

macro_rules! programs {
    ($($program:ident),*) => {$(
        impl $program {
            /// Leaves the first `count` bind groups to the app, at most 30. The program takes up to two
            /// after them.
            ///
            /// ```
            /// # use tsl_runtime::prelude::*;
            /// let time = Uniform::new(0.0_f32);
            /// let program = RenderProgram::fullscreen(&shader!(|_uv: Vec2| vec4(time))).reserve_groups(2);
            /// assert!(program.wgsl()?.contains("@group(2) @binding(0)"));
            /// # Ok::<(), tsl_runtime::Error>(())
            /// ```
            #[must_use]
            #[track_caller]
            pub fn reserve_groups(mut self, count: u32) -> Self {
                if count > 30 {
                    let message = format!("at most 30 bind groups can be reserved, not {count}");
                    self.0 = Err(Error::new(ErrorKind::Limit, message).here());
                }
                self.0.iter_mut().for_each(|staged| staged.program.first_group = count);
                self
            }

            /// Gives it the groups, binding numbers and names that `placement` asks for.
            #[must_use]
            pub fn placed(mut self, placement: &Placement) -> Self {
                self.0.iter_mut().for_each(|staged| staged.program.placement = placement.clone());
                self
            }

            /// Its WGSL, with the entry points, bindings and layouts that the text expects.
            pub fn compile(&self) -> Result<Compiled> {
                self.staged()?.latest().compile()
            }

            /// A complete and validated WGSL module.
            pub fn wgsl(&self) -> Result<String> {
                Ok(self.compile()?.wgsl().to_owned())
            }

            pub(crate) fn staged(&self) -> Result<&Staged> {
                self.0.as_ref().map_err(Error::clone)
            }
        }

        impl fmt::Debug for $program {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let stages = |staged: &Staged| -> Vec<_> {
                    staged.program.entry.roots().map(|(_, function)| function.fingerprint).collect()
                };
                f.debug_tuple(stringify!($program)).field(&self.0.as_ref().map(stages)).finish()
            }
        }
    )*};
}

programs!(RenderProgram, ComputeProgram);

impl<F: Signature> Shader<F> {
    /// Its WGSL, with the bindings that the text expects and the Rust behind each line.
    pub fn compile(&self) -> Result<Compiled> {
        self.compile_with(&Placement::default())
    }

    /// [`compile`](Self::compile), with the groups, binding numbers and names that `placement` asks for.
    pub fn compile_with(&self, placement: &Placement) -> Result<Compiled> {
        let entry = Entry::Function(self.function()?);
        Compiled::new(&Program { placement: placement.clone(), ..Program::new(entry) })
    }

    /// A validated WGSL module with this shader as a function, and all that it uses.
    ///
    /// For entry points, make it part of a [`RenderProgram`] or a [`ComputeProgram`].
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// assert!(shader!(|x: f32| x.to_radians()).wgsl()?.contains("radians(x)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn wgsl(&self) -> Result<String> {
        Ok(self.compile()?.wgsl().to_owned())
    }
}
