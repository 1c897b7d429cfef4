//! The values that the GPU hands to a stage.

use super::{Feature, Properties, Reach, Scalar, Stage, Type, Varies};

macro_rules! inputs {
    ($($(#[$doc:meta])* $variant:ident $name:literal $stage:ident $varies:ident $ty:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Input {
            $($(#[$doc])* $variant,)*
        }

        impl Input {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that shaders use.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub const fn properties(self) -> Properties {
                let (stage, varies) = match self {
                    $(Self::$variant => ($stage, $varies),)*
                };
                let (name, reach, needs) = (self.name(), Reach::Input(self), self.feature());
                Properties { name, reach, stage, team: None, varies, needs }
            }

            pub const fn ty(self) -> Type {
                match self {
                    $(Self::$variant => $ty,)*
                }
            }
        }
    };
}

const VERTEX: Option<Stage> = Some(Stage::Vertex);
const FRAGMENT: Option<Stage> = Some(Stage::Fragment);
const COMPUTE: Option<Stage> = Some(Stage::Compute);
const SEVERAL: Option<Stage> = None;
const VARIES: Varies = Varies::ByInvocation;
const BY_SUBGROUP: Varies = Varies::BySubgroup;
const UNIFORM: Varies = Varies::WithOperands;
const UVEC3: Type = Type::Vector(Scalar::U32, 3);

inputs! {
    VertexIndex "vertex_index" VERTEX VARIES Type::U32;
    InstanceIndex "instance_index" VERTEX VARIES Type::U32;
    /// WGSL's `position`.
    FragCoord "frag_coord" FRAGMENT VARIES Type::Vector(Scalar::F32, 4);
    FrontFacing "front_facing" FRAGMENT VARIES Type::BOOL;
    SampleIndex "sample_index" FRAGMENT VARIES Type::U32;
    SampleMask "sample_mask" FRAGMENT VARIES Type::U32;
    /// The target's size in pixels. WGSL has no such builtin, so it travels with the uniforms and
    /// vertex shaders may read it too.
    ScreenSize "screen_size" SEVERAL UNIFORM Type::Vector(Scalar::F32, 2);
    GlobalInvocationId "global_invocation_id" COMPUTE VARIES UVEC3;
    LocalInvocationId "local_invocation_id" COMPUTE VARIES UVEC3;
    LocalInvocationIndex "local_invocation_index" COMPUTE VARIES Type::U32;
    WorkgroupId "workgroup_id" COMPUTE UNIFORM UVEC3;
    NumWorkgroups "num_workgroups" COMPUTE UNIFORM UVEC3;
    PrimitiveIndex "primitive_index" FRAGMENT VARIES Type::U32;
    SubgroupSize "subgroup_size" SEVERAL UNIFORM Type::U32;
    SubgroupInvocationId "subgroup_invocation_id" SEVERAL VARIES Type::U32;
    SubgroupId "subgroup_id" COMPUTE BY_SUBGROUP Type::U32;
    NumSubgroups "num_subgroups" COMPUTE UNIFORM Type::U32;
}

impl Input {
    const fn feature(self) -> Option<Feature> {
        match self {
            Self::PrimitiveIndex => Some(Feature::PrimitiveIndex),
            Self::SubgroupSize | Self::SubgroupInvocationId | Self::SubgroupId | Self::NumSubgroups => {
                Some(Feature::Subgroups)
            }
            _ => None,
        }
    }
}

/// A set of [`Input`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InputSet(u32);

impl InputSet {
    pub fn insert(&mut self, input: Input) {
        self.0 |= 1 << input as u32;
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn contains(self, input: Input) -> bool {
        self.0 & (1 << input as u32) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::ALL.iter().copied().filter(move |&input| self.contains(input))
    }
}
