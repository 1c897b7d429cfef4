//! Texels that many invocations change at once.

use std::sync::Arc;

use crate::Result;
use crate::graph::{
    AtomicOp, ResourceKind, Sampler, Texels, TextureCall, TextureClass, TextureData, TextureOp, TextureType,
    Type,
};
use crate::lang::recorder::{mistake, record};
use crate::lang::texture::{D1, D2, D2Array, D3, Shape, StorageTexture, Texel, TexelAt, Texture};
use crate::lang::{Arg, Counter, Handle, In, Integer, Node, Value, words_of_all};

impl<S: Shape, T: Texel + Integer> Texture<S, T> {
    /// A texture of one integer in each texel, x fastest: R32Uint or R32Sint, the formats that have atomics.
    ///
    /// ```
    /// use tsl_runtime::{prelude::*, texture::D2};
    ///
    /// let hits = Texture::<D2, UVec4>::from_integers([2, 1], &[0, 0])?.storage()?;
    /// Cpu::new().map(&shader!(|x: u32| hits.atomic_add(uvec2(x, 0), 1)), &[1, 0, 1])?;
    /// assert_eq!(shader!(|| hits.load(uvec2(1, 0)).r).eval(())?, 2);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn from_integers(extent: S::Extent, integers: &[T::Scalar]) -> Result<Self> {
        let size = Self::size_for(extent, integers.len())?;
        let texels = words_of_all(integers).into_iter().map(|word| [word, 0, 0, 1]).collect();
        let format = if T::Scalar::TYPE == Type::I32 { "r32sint" } else { "r32uint" };
        let data = TextureData {
            storage_format: Some(format),
            ..TextureData::on_host(size, vec![Texels::Words(texels)])
        };
        Ok(Self::from_data(Arc::new(data), Sampler::LINEAR))
    }
}

macro_rules! atomics {
    ($($shape:ident $layer:tt)*) => {$(
        /// These need a device with `TEXTURE_ATOMIC`, and the format R32Uint or R32Sint.
        impl<T: Texel + Integer> Node<StorageTexture<$shape, T>> {
            atomics!(@one $shape $layer atomic_add Add "Adds to one texel");
            atomics!(@one $shape $layer atomic_min Min "Keeps the lesser in one texel");
            atomics!(@one $shape $layer atomic_max Max "Keeps the greater in one texel");
            atomics!(@one $shape $layer atomic_and And "Applies `&` to one texel");
            atomics!(@one $shape $layer atomic_or Or "Applies `|` to one texel");
            atomics!(@one $shape $layer atomic_xor Xor "Applies `^` to one texel");
        }
    )*};
    (@one $shape:ident [$($layer:ident)?] $name:ident $op:ident $what:literal) => {
        #[doc = concat!($what, ", in one step.")]
        #[track_caller]
        pub fn $name<C: TexelAt<$shape> $(, $layer: Counter)?>(
            self,
            texel: In<C>,
            $(layer: In<$layer>,)?
            value: In<T::Scalar>,
        ) -> Node<()> {
            let place = [texel.node().handle $(, Arg::<$layer>::node(layer).handle)?];
            update(AtomicOp::$op, self.handle, &place, value.node().handle)
        }
    };
}

atomics!(D1[] D2[] D2Array[L] D3[]);

#[track_caller]
fn update(op: AtomicOp, texture: Handle, place: &[Handle], value: Handle) -> Node<()> {
    record(|recorder| {
        let (texture, place, value) =
            (recorder.resource_id(texture)?, recorder.values(place)?, recorder.value(value)?);
        match recorder.function()[texture].resource.kind() {
            ResourceKind::Texture(TextureType { class: TextureClass::Storage { format, .. }, .. })
                if !matches!(format, "r32uint" | "r32sint") =>
            {
                Err(mistake(format!(
                    "atomics need a texture of format R32Uint or R32Sint, such as `from_integers` makes, and this is {format}"
                )))
            }
            _ => {
                let call = TextureCall::new(texture, TextureOp::Atomic(op, value), Some(place[0]));
                Ok(recorder.texture(TextureCall { layer: place.get(1).copied(), ..call }))
            }
        }
    })
}
