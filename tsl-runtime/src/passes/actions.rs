//! Lists what a function does beyond computing with its own values.

use crate::graph::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Call(CalleeId),
    Input(Input),
    /// A screen derivative or an effect.
    Op(Op),
    /// Asks for the size of a resource.
    Measure(ResourceId),
    Read(ResourceId),
    Write(ResourceId),
    /// Reads workgroup memory behind a barrier.
    UniformLoad(ResourceId),
    /// Reads a texture through a sampler, at an `implicit` level or a stated one.
    Sample {
        texture: ResourceId,
        compares: bool,
        implicit: bool,
    },
}

impl Action {
    pub fn resource(self) -> Option<ResourceId> {
        match self {
            Self::Measure(id) | Self::Read(id) | Self::Write(id) | Self::UniformLoad(id) => Some(id),
            Self::Sample { texture, .. } => Some(texture),
            Self::Call(_) | Self::Input(_) | Self::Op(_) => None,
        }
    }

    /// Whether it compares neighbouring pixels.
    pub fn needs_neighbours(self) -> bool {
        match self {
            Self::Op(op) => op.is_screen_derivative(),
            action => matches!(action, Self::Sample { implicit: true, .. }),
        }
    }

    pub fn is_barrier(self) -> bool {
        matches!(self, Self::UniformLoad(_)) || matches!(self, Self::Op(op) if op.is_barrier())
    }

    /// Reports the actions of `expr` itself, without those of its operands.
    #[inline]
    pub fn of(expr: &Expr, mut report: impl FnMut(Self)) {
        match *expr {
            Expr::Input(input) => report(Self::Input(input)),
            Expr::Uniform(id) | Expr::Load(Place { root: Root::Resource(id), .. }) => report(Self::Read(id)),
            Expr::BufferLength(id) => report(Self::Measure(id)),
            Expr::Op(op, _) if op.is_screen_derivative() || op.is_effect() => report(Self::Op(op)),
            Expr::Atomic(_, Place { root: Root::Resource(id), .. }, _) => {
                report(Self::Read(id));
                report(Self::Write(id));
            }
            Expr::UniformLoad(Place { root: Root::Resource(id), .. }) => report(Self::UniformLoad(id)),
            Expr::Texture(ref call) => report(Self::of_texture(call)),
            Expr::Call(callee, _) => report(Self::Call(callee)),
            _ => {}
        }
    }

    fn of_texture(&TextureCall { texture, op, .. }: &TextureCall) -> Self {
        use TextureOp::*;
        match op {
            Load(_) => Self::Read(texture),
            Store(_) => Self::Write(texture),
            Size(_) | Levels | Layers | Samples => Self::Measure(texture),
            _ => Self::Sample {
                texture,
                compares: matches!(op, SampleCompare(_) | SampleCompareLevel(_) | GatherCompare(_)),
                implicit: matches!(op, Sample | SampleBias(_) | SampleCompare(_)),
            },
        }
    }
}

pub fn list(function: &Function) -> Vec<(Action, Location)> {
    let mut actions = Vec::new();
    if function.foreign.is_some() {
        // What it does with its textures shows only in its WGSL.
        let textures = (0..).zip(&function.resources);
        actions.extend(textures.map(|(id, used)| (Action::Measure(ResourceId(id)), used.at)));
    }
    for value in function.values.iter().filter(|value| value.uses > 0 && value.expr.is_leaf()) {
        Action::of(&value.expr, |action| actions.push((action, value.at)));
    }
    list_block(function, &function.body, &mut actions);
    actions
}

fn list_block(function: &Function, block: &Block, actions: &mut Vec<(Action, Location)>) {
    for stmt in block {
        match *stmt {
            Stmt::Let(id) => Action::of(&function[id].expr, |action| actions.push((action, function[id].at))),
            Stmt::Store { place: Place { root: Root::Resource(id), .. }, at, .. } => {
                actions.push((Action::Write(id), at));
            }
            _ => stmt.blocks().for_each(|block| list_block(function, block, actions)),
        }
    }
}
