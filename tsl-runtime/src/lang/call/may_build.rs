//! Calls whose spelling does not tell whether they build a value: `float3::new(..)`, where `float3` may be
//! an alias of `Vec3`, and `RGB(..)`, which may be a tuple struct.

use std::any::type_name;
use std::marker::PhantomData;

use crate::lang::recorder::{inspect, mistake};
use crate::lang::{EnumVariant, Handle, In, Node, Parts, Record, Value, assemble, for_each_tuple};

pub struct TupleStruct;
pub struct VectorOrMatrix;

/// A value of this kind.
pub trait Built<Kind>: Value {}

impl<T: Record + Value> Built<TupleStruct> for T {}
impl<T: Value> Built<VectorOrMatrix> for T where (): Parts<T> {}

/// A Rust function from values to such a value.
pub trait Builds<Kind, Arguments> {
    type InShader;

    const IN_SHADER: Self::InShader;
}

/// A `fn` of `shader!`, whose parameters take the references that a shader passes.
pub trait Declared<Arguments> {}

macro_rules! builds {
    ($($name:ident $position:tt)*) => {
        impl<'a, Function, $($name: ?Sized,)* R: Value> Declared<($(&'a $name,)*)> for Function
        where
            Function: Fn($(&'a $name),*) -> R,
        {
        }

        impl<Function, Kind, $($name,)* R> Builds<Kind, ($($name,)*)> for Function
        where
            Function: Fn($($name),*) -> R,
            R: Built<Kind>,
            $($name: Value,)*
        {
            type InShader = &'static fn($(In<$name>),*) -> Node<R>;

            #[allow(non_snake_case)]
            const IN_SHADER: Self::InShader = &((|$($name),*| build(type_name::<Function>(), &[$($name.node().handle),*])) as fn($(In<$name>),*) -> Node<R>);
        }
    };
}

for_each_tuple!(builds);

/// Any function of the user's can have the signature of a constructor, but not its name.
fn build<R: Value>(function: &str, parts: &[Handle]) -> Node<R> {
    let own_name = function.strip_prefix(type_name::<R>());
    if let Some(variant) = named_variant::<R>(function) {
        let field = |name: &str| name.parse().map_or(Handle::Poison, |position: usize| parts[position]);
        return variant.build(R::TYPE, &field).retype();
    }
    if matches!(own_name, Some("" | "::new" | "::splat" | "::from_cols"))
        || function.contains("::{{constructor}}")
    {
        // A transparent struct is its field.
        let is_whole = |&part: &Handle| {
            inspect(|recorder| recorder.value(part).is_ok_and(|part| recorder.ty(part) == R::TYPE))
        };
        return match parts {
            [only] if is_whole(only) == Some(true) => Node::new(*only),
            _ => assemble(R::TYPE, parts).retype(),
        };
    }
    let advice = "declare it in `shader!`, or write `host!(..)` around the call";
    let error = mistake(format!("`{function}` is a Rust function, which a shader cannot call; {advice}"));
    // `returned` gives it the line of the call.
    inspect(|recorder| _ = recorder.error.get_or_insert(error));
    Node::new(Handle::Poison)
}

/// The variant of `R` that `function` is.
fn named_variant<R: Value>(function: &str) -> Option<&'static EnumVariant> {
    let name = function.strip_prefix(type_name::<R>())?.strip_prefix("::")?.split("::").next()?;
    let is_named = |variant: &&EnumVariant| variant.name.rsplit("::").next() == Some(name);
    R::ENUMS.variants().iter().find(is_named)
}

/// rustc tries three methods `function` in turn. That of [`BuiltByFunction`] builds the value, and the others
/// give the function itself.
pub struct MayBuild<'a, F, Kind, Arguments>(&'a F, PhantomData<(Kind, Arguments)>);

#[inline]
pub fn may_build<F, Kind, Arguments>(function: &F, _: Kind) -> MayBuild<'_, F, Kind, Arguments> {
    MayBuild(function, PhantomData)
}

impl<'a, F: Declared<Arguments>, Kind, Arguments> MayBuild<'a, F, Kind, Arguments> {
    #[inline]
    pub fn function(self) -> &'a F {
        self.0
    }
}

pub trait BuiltByFunction<InShader> {
    fn function(self) -> InShader;
}

impl<F: Builds<Kind, Arguments>, Kind, Arguments> BuiltByFunction<F::InShader>
    for MayBuild<'_, F, Kind, Arguments>
{
    fn function(self) -> F::InShader {
        F::IN_SHADER
    }
}

pub trait OtherFunction<'a, F> {
    fn function(&self) -> &'a F;
}

impl<'a, F, Kind> OtherFunction<'a, F> for MayBuild<'a, F, Kind, ()> {
    #[inline]
    fn function(&self) -> &'a F {
        self.0
    }
}
