//! What computing a value does besides giving it.
//!
//! This is the only place that says so, with the sections of the table in `ops.rs`. No match here has a
//! wildcard arm, so the compiler names an expression that is missing.

use super::*;

/// What one expression does itself, without its operands and the body of a function that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    /// How WGSL spells it, if it is an operation or needs a stage or a team. For messages.
    pub name: &'static str,
    pub reach: Reach,
    /// The one stage that has it.
    pub stage: Option<Stage>,
    /// The invocations that must all get here together.
    pub team: Option<Team>,
    pub varies: Varies,
    /// What a device needs for it, apart from its types.
    pub needs: Option<Feature>,
}

/// Where a result can differ within a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varies {
    /// Only where its operands do.
    WithOperands,
    /// Each subgroup gets one result, whatever its operands.
    BySubgroup,
    /// For memory, that holds only if the program writes there.
    ByInvocation,
}

/// What an expression reaches beyond its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    Input(Input),
    Memory(Root, Touch),
    Outcome(Outcome),
    Callee(CalleeId),
}

/// What is done to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Asks for its size.
    Measure,
    /// Reads what no shader can change.
    Look,
    /// As `Look`, through a sampler.
    Sample {
        compares: bool,
    },
    Read,
    Write,
    /// Reads and writes in one step.
    Update,
}

/// What becomes of a fragment, apart from its colours, or of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Discarded,
    Depth,
    SampleMask,
    Clipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// The 2 x 2 pixels that compare their values.
    Quad,
    /// At a barrier, which also orders all that is done to memory.
    Workgroup,
    /// Those that run side by side, and exchange values.
    Subgroup,
}

/// What some code may do, apart from reading and changing variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Depends on memory that shaders can write.
    pub reads: bool,
    /// Must happen even if its result is unused.
    pub writes: bool,
    /// Holds a `dbg!` or an `assert!`, and so must happen on the CPU.
    pub debugs: bool,
    pub discards: bool,
    /// Compares neighbouring pixels, or exchanges values in a subgroup.
    pub needs_neighbours: bool,
}

impl Properties {
    pub const PURE: Self = Self {
        name: "",
        reach: Reach::Nothing,
        stage: None,
        team: None,
        varies: Varies::WithOperands,
        needs: None,
    };
    pub const ACROSS_QUAD: Self = Self { stage: Some(Stage::Fragment), team: Some(Team::Quad), ..Self::PURE };
    pub const BARRIER: Self = Self { stage: Some(Stage::Compute), team: Some(Team::Workgroup), ..Self::PURE };
    pub const ACROSS_SUBGROUP: Self = Self {
        team: Some(Team::Subgroup),
        varies: Varies::ByInvocation,
        needs: Some(Feature::Subgroups),
        ..Self::PURE
    };

    pub const fn deciding(outcome: Outcome) -> Self {
        Self { reach: Reach::Outcome(outcome), stage: Some(Stage::Fragment), ..Self::PURE }
    }

    pub const fn touching(root: Root, touch: Touch) -> Self {
        let varies = if touch.reads() { Varies::ByInvocation } else { Varies::WithOperands };
        Self { reach: Reach::Memory(root, touch), varies, ..Self::PURE }
    }

    /// Whether its operands alone decide what it gives, and that is all it does.
    #[inline]
    pub fn is_pure(&self) -> bool {
        matches!(self.reach, Reach::Nothing) && self.team.is_none() && self.stage.is_none()
    }

    #[inline]
    pub fn resource(&self) -> Option<(ResourceId, Touch)> {
        if let Reach::Memory(Root::Resource(id), touch) = self.reach { Some((id, touch)) } else { None }
    }

    /// The variable that it reads or writes.
    #[inline]
    pub fn variable(&self) -> Option<VariableId> {
        if let Reach::Memory(Root::Variable(id), _) = self.reach { Some(id) } else { None }
    }

    /// In `function`, and with those of a callee.
    #[inline(always)]
    pub fn effects(&self, function: &Function) -> Effects {
        let none = Effects::default();
        let effects = match self.reach {
            Reach::Nothing | Reach::Input(_) | Reach::Memory(Root::Variable(_), _) => none,
            Reach::Memory(Root::Resource(_), touch) => {
                Effects { reads: touch.reads(), writes: touch.writes(), ..none }
            }
            Reach::Outcome(outcome) => {
                Effects { writes: true, discards: outcome == Outcome::Discarded, ..none }
            }
            Reach::Callee(id) => function[id].effects,
        };
        match self.team {
            None => effects,
            Some(Team::Quad | Team::Subgroup) => Effects { needs_neighbours: true, ..effects },
            Some(Team::Workgroup) => Effects { writes: true, ..effects },
        }
    }
}

impl Touch {
    /// Whether its result depends on earlier writes.
    pub const fn reads(self) -> bool {
        match self {
            Self::Read | Self::Update => true,
            Self::Measure | Self::Look | Self::Sample { .. } | Self::Write => false,
        }
    }

    pub const fn writes(self) -> bool {
        match self {
            Self::Write | Self::Update => true,
            Self::Measure | Self::Look | Self::Sample { .. } | Self::Read => false,
        }
    }
}

impl Effects {
    #[inline]
    pub fn extend(&mut self, other: Self) {
        let Self { reads, writes, debugs, discards, needs_neighbours } = self;
        *reads |= other.reads;
        *writes |= other.writes;
        *debugs |= other.debugs;
        *discards |= other.discards;
        *needs_neighbours |= other.needs_neighbours;
    }
}

impl Expr {
    /// Most are, and every pass asks. Alone, the question compiles to far less than all of the properties do.
    #[inline]
    pub fn is_pure(&self) -> bool {
        self.properties().is_pure()
    }

    #[inline(always)]
    pub fn properties(&self) -> Properties {
        let touching = Properties::touching;
        match *self {
            Self::Const(_) | Self::Param(_) | Self::Counter => Properties::PURE,
            Self::Construct(_) | Self::Splat(_) | Self::Cast(_) | Self::Bitcast(_) => Properties::PURE,
            Self::Part(..) | Self::Index(..) | Self::Swizzle(..) => Properties::PURE,
            Self::Op(op, _) => *op.properties(),
            Self::Input(input) => input.properties(),
            Self::Uniform(id) => touching(Root::Resource(id), Touch::Look),
            Self::BufferLength(id) => touching(Root::Resource(id), Touch::Measure),
            Self::Load(Place { root, .. }) => touching(root, Touch::Read),
            // Even a load must be made each time, since other invocations write meanwhile.
            Self::Atomic(_, Place { root, .. }, _) => touching(root, Touch::Update),
            Self::UniformLoad(Place { root, .. }) => Properties {
                name: "workgroupUniformLoad",
                reach: Reach::Memory(root, Touch::Read),
                ..Properties::BARRIER
            },
            Self::Texture(ref call) => call.properties(),
            Self::Call(callee, _) => Properties { reach: Reach::Callee(callee), ..Properties::PURE },
        }
    }

    /// The variables that it passes as `&mut`, and so may read and write.
    #[inline]
    pub fn lent(&self) -> impl Iterator<Item = VariableId> {
        let arguments: &[Param] = if let Self::Call(_, arguments) = self { arguments } else { &[] };
        arguments.iter().filter_map(|argument| argument.lent())
    }
}

impl TextureCall {
    fn properties(&self) -> Properties {
        use TextureOp::*;
        let (root, sample) = (Root::Resource(self.texture), |compares| Touch::Sample { compares });
        let stated = |touch| Properties::touching(root, touch);
        let implied = |touch| Properties { reach: Reach::Memory(root, touch), ..Properties::ACROSS_QUAD };
        match self.op {
            Sample | SampleBias(_) => implied(sample(false)),
            SampleCompare(_) => implied(sample(true)),
            SampleLevel(_) | SampleGrad(..) | Gather(_) => stated(sample(false)),
            SampleCompareLevel(_) | GatherCompare(_) => stated(sample(true)),
            Load(Some(_)) => stated(Touch::Look),
            Load(None) => stated(Touch::Read),
            Store(_) => stated(Touch::Write),
            Atomic(..) => Properties {
                name: "textureAtomic",
                needs: Some(Feature::TextureAtomics),
                ..stated(Touch::Update)
            },
            Size(_) | Levels | Layers | Samples => stated(Touch::Measure),
        }
    }
}

impl Stmt {
    /// As [`Expr::properties`], and without those of its blocks.
    #[inline(always)]
    pub fn properties(&self, function: &Function) -> Properties {
        match *self {
            Self::Let(value) => function[value].expr.properties(),
            Self::Declare(variable, _) => Properties::touching(Root::Variable(variable), Touch::Write),
            Self::Store { place: Place { root, .. }, .. } => Properties::touching(root, Touch::Write),
            Self::If { .. } | Self::Switch { .. } | Self::Loop { .. } => Properties::PURE,
            Self::Break(_) | Self::Continue(_) | Self::Return(_) => Properties::PURE,
            Self::Debug { .. } | Self::Assert { .. } => Properties::PURE,
        }
    }
}
