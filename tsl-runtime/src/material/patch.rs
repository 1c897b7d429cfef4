//! Patches: their functions, rules and names.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::Slot;
use super::extra_output::AnyOutput;
use crate::prelude::*;
use crate::shader::reflect::AnyShader;

/// A named change to a material: functions for any of its slots, and how they are ordered.
///
/// Each function takes the slot's value so far and a context, and returns the new value. The methods
/// named after slots append to the material's own part of the slot. Those named `replace_..` stand in
/// for that part, which only one patch may do.
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let amount = Uniform::new(0.3_f32);
/// let tint = Patch::new("tint").version(1)
///     .color(shader!(|color: Vec4, at: Surface| color.setRGB(color.rgb * amount)));
/// let glow = Patch::new("glow").after("tint")
///     .emissive(shader!(|light: Vec3, at: Surface| light + vec3(at.uv, 0.0)));
///
/// let material = Material::standard().patch(glow).patch(tint).build()?;
/// assert!(material.patches().eq(["tint", "glow"]));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Patch {
    pub(super) id: String,
    pub(super) version: u32,
    pub(super) interface: u32,
    pub(super) steps: Vec<PatchFunction>,
    pub(super) rules: Vec<Constraint>,
    pub(super) exposed: Vec<(String, AnyUniform)>,
    pub(super) keeps_normals: bool,
}

/// A `Uniform<T>` of any `T`.
pub(super) type AnyUniform = Arc<dyn Any + Send + Sync>;

/// One function of a patch.
#[derive(Clone)]
pub(super) struct PatchFunction {
    pub slot: Slot,
    pub replaces: bool,
    pub code: AnyShader,
    /// In the slot `extra_output`, which one. Each is a slot of its own.
    pub output: Option<AnyOutput>,
}

impl PatchFunction {
    /// Whether both change the same value.
    pub fn shares_slot(&self, other: &Self) -> bool {
        self.slot == other.slot && self.output == other.output
    }

    /// Its slot, for messages.
    pub fn place(&self) -> String {
        match &self.output {
            Some(output) => format!("the extra output {:?}", output.name()),
            None => format!("`{}`", self.slot.name()),
        }
    }
}

/// Where a patch runs in relation to another.
#[derive(Clone)]
pub(super) struct Constraint {
    pub target: String,
    pub is_after: bool,
    pub is_required: bool,
}

impl Patch {
    /// The version of the slots, their values and their contexts. It rises when the meaning of one
    /// changes, and not when one is added.
    pub const INTERFACE: u32 = 1;

    /// A patch that does nothing yet. No two patches of a material may have the same `id`.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            version: 0,
            interface: Self::INTERFACE,
            steps: Vec::new(),
            rules: Vec::new(),
            exposed: Vec::new(),
            keeps_normals: false,
        }
    }

    /// Its id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Gives it another id, to install a second copy of it. The names that it exposes under the old
    /// id and a dot move with it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::patches::Tint;
    /// let dirt = Tint::default().patch().renamed("dirt");
    /// let twice = Material::basic().patch(Tint::default().patch()).patch(dirt).build()?;
    /// twice.uniform("dirt.amount")?.set(0.2_f32);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn renamed(mut self, id: impl Into<String>) -> Self {
        let old = std::mem::replace(&mut self.id, id.into());
        for (name, _) in &mut self.exposed {
            if let Some(rest) = name.strip_prefix(&old).filter(|rest| rest.starts_with('.')) {
                *name = format!("{}{rest}", self.id);
            }
        }
        self
    }

    /// Sets its version, which is part of a material's key. The default is 0.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// States the [`INTERFACE`](Self::INTERFACE) that it was written for. Any other refuses it.
    pub fn written_for(self, interface: u32) -> Self {
        Self { interface, ..self }
    }

    /// Runs after the patch `id`, which the material must have.
    pub fn after(self, id: impl Into<String>) -> Self {
        self.rule(Constraint { target: id.into(), is_after: true, is_required: true })
    }

    /// Runs before the patch `id`, which the material must have.
    pub fn before(self, id: impl Into<String>) -> Self {
        self.rule(Constraint { target: id.into(), is_after: false, is_required: true })
    }

    /// Runs after the patch `id`, if the material has it.
    pub fn after_if_present(self, id: impl Into<String>) -> Self {
        self.rule(Constraint { target: id.into(), is_after: true, is_required: false })
    }

    /// Runs before the patch `id`, if the material has it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let rust = Patch::new("rust").before_if_present("snow");
    /// let material = Material::basic().patch(Patch::new("snow")).patch(rust).build()?;
    /// assert!(material.patches().eq(["rust", "snow"]));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn before_if_present(self, id: impl Into<String>) -> Self {
        self.rule(Constraint { target: id.into(), is_after: false, is_required: false })
    }

    /// Lets [`Material::uniform`] find `uniform` under `name`, which must be free.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let dim = Uniform::new(1.0_f32);
    /// let patch = Patch::new("dim").color(shader!(|color: Vec4, _: Surface| color * dim));
    /// let material = Material::basic().patch(patch.expose("dim.amount", &dim)).build()?;
    /// material.uniform("dim.amount")?.set(0.5_f32);
    /// assert_eq!(dim.get(), 0.5);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn expose<T: Value>(mut self, name: impl Into<String>, uniform: &Uniform<T>) -> Self {
        self.exposed.push((name.into(), Arc::new(uniform.clone())));
        self
    }

    /// Makes its displacements move vertices without turning their normals.
    pub fn keep_normals(self) -> Self {
        Self { keeps_normals: true, ..self }
    }

    fn rule(mut self, rule: Constraint) -> Self {
        self.rules.push(rule);
        self
    }

    pub(super) fn step(
        mut self,
        slot: Slot,
        replaces: bool,
        code: AnyShader,
        output: Option<AnyOutput>,
    ) -> Self {
        self.steps.push(PatchFunction { slot, replaces, code, output });
        self
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slots: Vec<_> = self.steps.iter().map(|step| step.slot.name()).collect();
        f.debug_struct("Patch")
            .field("id", &self.id)
            .field("version", &self.version)
            .field("slots", &slots)
            .finish()
    }
}
