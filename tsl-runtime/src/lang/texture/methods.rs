//! What a shader can do with a texture: WGSL's `texture*` functions, as methods.

use glam::{IVec2, IVec3, Vec4};

use super::{
    Cube, CubeArray, D1, D2, D2Array, D3, Depth, Multisampled, Shape, StorageTexture, Texel, Texture,
};
use crate::Result;
use crate::graph::{Location, TextureCall, TextureOp, ValueId};
use crate::lang::recorder::{Recorder, ResourceView, mistake, record, step};
use crate::lang::{
    self, Arg, AsResource, Capture, Counter, Handle, In, Integer, Node, Passable, Value, refer_to,
};

#[diagnostic::do_not_recommend]
impl<S: Shape, T: Texel> Capture<AsResource> for Texture<S, T> {
    type Output = Self;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self> {
        let transform = self.transform.as_ref().map(|transform| transform.resource.clone());
        refer_to(ResourceView { transform, ..ResourceView::of(&self.resource) }, name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Shape, T: Texel> Capture<AsResource> for StorageTexture<S, T> {
    type Output = Self;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self> {
        refer_to(ResourceView::of(&self.resource), name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Shape, T: Texel> Passable for Texture<S, T> {
    fn as_resource(&self, at: Location) -> Handle {
        Capture::<AsResource>::capture(self, "argument", at).handle
    }
}

#[diagnostic::do_not_recommend]
impl<S: Shape, T: Texel> Passable for StorageTexture<S, T> {
    fn as_resource(&self, at: Location) -> Handle {
        Capture::<AsResource>::capture(self, "argument", at).handle
    }
}

/// Makes the operation from the operands after the coordinate and the layer.
type MakeOp = fn(&mut Recorder, &[ValueId]) -> Result<TextureOp>;

/// `place` is the coordinate, if there is one, and then the layer, if there is one.
#[track_caller]
fn call<R>(texture: Handle, place: &[Handle], rest: &[Handle], make: MakeOp) -> Node<R> {
    record(|recorder| {
        let (place, rest) = (recorder.values(place)?, recorder.values(rest)?);
        let (op, (view, name)) = (make(recorder, &rest)?, recorder.view(texture)?);
        let call = TextureCall::new(recorder.resource(&view.resource, name), op, place.first().copied());
        recorder.texture_through(&view, TextureCall { layer: place.get(1).copied(), ..call }).map_err(mistake)
    })
}

fn gather(recorder: &mut Recorder, component: &[ValueId]) -> Result<TextureOp> {
    match recorder.as_constant(component[0]) {
        Some(&[component @ 0..=3]) => Ok(TextureOp::Gather(component as u8)),
        _ => Err(mistake("the component to gather must be a constant in 0..=3")),
    }
}

#[track_caller]
fn shifted<T>(texture: Handle, offset: Handle) -> Node<T> {
    let shifted = step(|recorder| {
        let (offset, (mut view, name)) = (recorder.value(offset)?, recorder.view(texture)?);
        let refusal = || mistake("an offset must be a constant, with each component in -8..=7");
        for (total, &texels) in view.offset.iter_mut().zip(recorder.as_constant(offset).ok_or_else(refusal)?)
        {
            let sum = texels.cast_signed().saturating_add((*total).into());
            *total = (-8..=7).contains(&sum).then_some(sum as i8).ok_or_else(refusal)?;
        }
        Ok(recorder.add_resource(view, name))
    });
    Node::new(shifted.unwrap_or(Handle::Poison))
}

#[track_caller]
fn with_exact_slopes<T>(texture: Handle) -> Node<T> {
    let exact = step(|recorder| {
        let (view, name) = recorder.view(texture)?;
        Ok(recorder.add_resource(ResourceView { exact_slopes: true, ..view }, name))
    });
    Node::new(exact.unwrap_or(Handle::Poison))
}

/// An integer coordinate in a texture of shape `S`.
#[diagnostic::on_unimplemented(
    message = "a texel of this texture is not at a `{Self}`",
    label = "needs one integer for each axis of the texture",
    note = "pick the axes with a swizzle, as in `global_invocation_id.xy`, or convert with `as`"
)]
pub trait TexelAt<S> {}

#[diagnostic::do_not_recommend]
impl<S: Shape, C: Integer + lang::Shape<Uints = S::Size>> TexelAt<S> for C {}

/// Declares methods that take a coordinate. If the first bracket names a type for it, a `layer`
/// follows the coordinate.
macro_rules! methods {
    ($layer:tt $($(#[$meta:meta])* fn $name:ident $generics:tt $inputs:tt -> $result:ty = $make:expr;)*) => {
        $(methods!(@one $layer $(#[$meta])* $name $generics $inputs $result, $make);)*
    };
    (@one [$($layer:ident)?] $(#[$meta:meta])* $name:ident [$($generic:tt)*]
        ($at:ident: $coordinate:ty $(, $operand:ident: $ty:ty)*) $result:ty, $make:expr) => {
        $(#[$meta])*
        #[track_caller]
        pub fn $name<$($layer: Counter,)? $($generic)*>(
            self,
            $at: In<$coordinate>,
            $(layer: In<$layer>,)?
            $($operand: In<$ty>),*
        ) -> Node<$result> {
            let place = [$at.node().handle $(, Arg::<$layer>::node(layer).handle)?];
            call(self.handle, &place, &[$($operand.node().handle),*], $make)
        }
    };
}

type Uv<S> = <S as Shape>::Coordinate;

macro_rules! colors {
    ($($shape:ident $layer:tt)*) => {$(
        impl Node<Texture<$shape>> {
            methods! { $layer
                /// In the fragment stage, the filtered colour at the level that suits the pixel.
                #[doc(alias = "textureSample")]
                fn sample[](uv: Uv<$shape>) -> Vec4 = |_, _| Ok(TextureOp::Sample);
                /// As `sample`, with `bias` added to the level.
                #[doc(alias = "textureSampleBias")]
                fn sample_bias[](uv: Uv<$shape>, bias: f32) -> Vec4 = |_, a| Ok(TextureOp::SampleBias(a[0]));
                /// In any stage, the filtered colour at this level.
                ///
                /// ```
                /// # use tsl_runtime::prelude::*;
                /// let stripes = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?.with_mipmaps()?;
                /// let blurred = shader!(|level: f32| stripes.sample_level(vec2(0.25, 0.5), level).r);
                /// assert_eq!([blurred.eval(0.0)?, blurred.eval(0.5)?, blurred.eval(1.0)?], [0.0, 0.25, 0.5]);
                /// # Ok::<(), tsl_runtime::Error>(())
                /// ```
                #[doc(alias = "textureSampleLevel")]
                fn sample_level[](uv: Uv<$shape>, level: f32) -> Vec4 = |_, a| Ok(TextureOp::SampleLevel(a[0]));
                /// In any stage, the filtered colour for a pixel across which `uv` changes by so much.
                ///
                /// ```
                /// # use tsl_runtime::prelude::*;
                /// let stripes = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?.with_mipmaps()?;
                /// // A pixel that covers both texels reads the second level.
                /// let from_afar = shader!(|uv: Vec2| stripes.sample_grad(uv, Vec2::X, Vec2::Y).r);
                /// assert_eq!(from_afar.eval(vec2(0.25, 0.5))?, 0.5);
                /// # Ok::<(), tsl_runtime::Error>(())
                /// ```
                #[doc(alias = "textureSampleGrad")]
                fn sample_grad[](uv: Uv<$shape>, dx: Uv<$shape>, dy: Uv<$shape>) -> Vec4 =
                    |_, a| Ok(TextureOp::SampleGrad(a[0], a[1]));
            }
        }
    )*};
}

colors!(D2[] D2Array[L] D3[] Cube[] CubeArray[L]);

impl Node<Texture<D1>> {
    methods! { []
        /// In the fragment stage, the filtered colour.
        fn sample[](u: f32) -> Vec4 = |_, _| Ok(TextureOp::Sample);
    }
}

macro_rules! surfaces {
    ($($shape:ident $layer:tt)*) => {$(
        impl<T: Texel + Value> Node<Texture<$shape, T>> {
            methods! { $layer
                /// One component of each of the four texels around `uv`, counter-clockwise from the
                /// bottom left. `component` is a constant from 0 to 3.
                ///
                /// ```
                /// # use tsl_runtime::prelude::*;
                /// let four = Texture2d::from_texels([2, 2], &[1.0, 2.0, 3.0, 4.0].map(Vec4::splat))?;
                /// assert_eq!(shader!(|uv: Vec2| four.gather(uv, 0)).eval(vec2(0.5, 0.5))?, vec4(3.0, 4.0, 2.0, 1.0));
                /// # Ok::<(), tsl_runtime::Error>(())
                /// ```
                #[doc(alias = "textureGather")]
                fn gather[N: Counter](uv: Uv<$shape>, component: N) -> T = gather;
            }
        }

        impl Node<Texture<$shape, Depth>> {
            methods! { $layer
                /// In the fragment stage, the nearest depth.
                fn sample[](uv: Uv<$shape>) -> f32 = |_, _| Ok(TextureOp::Sample);
                /// In any stage, the nearest depth at this level.
                fn sample_level[N: Counter](uv: Uv<$shape>, level: N) -> f32 = |_, a| Ok(TextureOp::SampleLevel(a[0]));
                /// In the fragment stage, the filtered share of the texels against which `depth`
                /// passes the sampler's comparison.
                #[doc(alias = "textureSampleCompare")]
                fn sample_compare[](uv: Uv<$shape>, depth: f32) -> f32 = |_, a| Ok(TextureOp::SampleCompare(a[0]));
                /// In any stage, `sample_compare` at the first level.
                #[doc(alias = "textureSampleCompareLevel")]
                fn sample_compare_level[](uv: Uv<$shape>, depth: f32) -> f32 =
                    |_, a| Ok(TextureOp::SampleCompareLevel(a[0]));
                /// The four depths around `uv`, counter-clockwise from the bottom left.
                fn gather[](uv: Uv<$shape>) -> Vec4 = |_, _| Ok(TextureOp::Gather(0));
                /// For each depth of `gather`, 1 if `depth` passes the sampler's comparison, or else 0.
                ///
                /// ```
                /// # use tsl_runtime::prelude::*;
                /// let depths = DepthTexture::from_texels([2, 2], &[1.0, 0.0, 0.0, 0.0])?;
                /// assert_eq!(shader!(|uv: Vec2| depths.gather_compare(uv, 0.5)).eval(vec2(0.5, 0.5))?, Vec4::W);
                /// # Ok::<(), tsl_runtime::Error>(())
                /// ```
                #[doc(alias = "textureGatherCompare")]
                fn gather_compare[](uv: Uv<$shape>, depth: f32) -> Vec4 = |_, a| Ok(TextureOp::GatherCompare(a[0]));
            }
        }
    )*};
}

surfaces!(D2[] D2Array[L] Cube[] CubeArray[L]);

macro_rules! grids {
    ($($shape:ident $layer:tt)*) => {$(
        impl<T: Texel> Node<Texture<$shape, T>> {
            methods! { $layer
                /// One texel of the first level, unfiltered.
                #[doc(alias = "textureLoad")]
                fn load[C: TexelAt<$shape>](texel: C) -> T::Value =
                    |recorder, _| Ok(TextureOp::Load(Some(recorder.zero(u32::TYPE))));
                /// One texel of this level, unfiltered.
                fn load_level[C: TexelAt<$shape>, N: Counter](texel: C, level: N) -> T::Value =
                    |_, a| Ok(TextureOp::Load(Some(a[0])));
            }
        }

        impl<T: Texel> Node<StorageTexture<$shape, T>> {
            methods! { $layer
                /// One texel.
                fn load[C: TexelAt<$shape>](texel: C) -> T::Value = |_, _| Ok(TextureOp::Load(None));
                /// Replaces one texel.
                #[doc(alias = "textureStore")]
                fn store[C: TexelAt<$shape>](texel: C, value: T::Value) -> () = |_, a| Ok(TextureOp::Store(a[0]));
            }
        }
    )*};
}

grids!(D1[] D2[] D2Array[L] D3[]);

impl<T: Texel> Node<Texture<Multisampled, T>> {
    methods! { []
        /// One sample of one texel.
        fn load_sample[C: TexelAt<D2>, N: Counter](texel: C, sample: N) -> T::Value =
            |_, a| Ok(TextureOp::Load(Some(a[0])));
    }
}

macro_rules! offsets {
    ($($shape:ident $offset:ident),*) => {$(
        impl<T: Texel> Node<Texture<$shape, T>> {
            /// The same texture, with its samples and gathers moved by whole texels. Each component
            /// is a constant in -8..=7.
            #[must_use]
            #[track_caller]
            pub fn offset(self, texels: In<$offset>) -> Self {
                shifted(self.handle, texels.node().handle)
            }

            /// The same texture, but the derivative of a sample is that of the linear filter itself:
            /// exact, and so with a step at the centre of each texel.
            ///
            /// ```
            /// # use tsl_runtime::prelude::*;
            /// let ramp = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?;
            /// let height = shader!(|uv: Vec2| ramp.exact_slopes().sample_level(uv, 0.0).r);
            /// assert_eq!(height.gradient().eval(vec2(0.3, 0.5))?, vec2(2.0, 0.0));
            /// # Ok::<(), tsl_runtime::Error>(())
            /// ```
            #[must_use]
            #[track_caller]
            pub fn exact_slopes(self) -> Self {
                with_exact_slopes(self.handle)
            }
        }
    )*};
}

offsets!(D2 IVec2, D2Array IVec2, D3 IVec3);

impl<S: Shape, T: Texel> Node<Texture<S, T>> {
    /// The size of the first level in texels.
    #[doc(alias = "textureDimensions", alias = "textureSize")]
    #[track_caller]
    pub fn size(self) -> Node<S::Size> {
        call(self.handle, &[], &[], |_, _| Ok(TextureOp::Size(None)))
    }
}

impl<S: Shape, T: Texel> Node<StorageTexture<S, T>> {
    /// The size in texels.
    #[track_caller]
    pub fn size(self) -> Node<S::Size> {
        call(self.handle, &[], &[], |_, _| Ok(TextureOp::Size(None)))
    }
}

macro_rules! levels {
    ($($shape:ident)*) => {$(
        impl<T: Texel> Node<Texture<$shape, T>> {
            /// The size of this level in texels.
            #[track_caller]
            pub fn level_size<N: Counter>(self, level: In<N>) -> Node<<$shape as Shape>::Size> {
                call(self.handle, &[], &[level.node().handle], |_, a| Ok(TextureOp::Size(Some(a[0]))))
            }
        }

        count!(levels Levels "textureNumLevels" "mip levels": Texture<$shape>);
    )*};
}

macro_rules! count {
    ($name:ident $op:ident $wgsl:literal $what:literal: $($handle:ident<$shape:ident>),*) => {$(
        impl<T: Texel> Node<$handle<$shape, T>> {
            #[doc = concat!("The number of its ", $what, ".")]
            #[doc(alias = $wgsl)]
            #[track_caller]
            pub fn $name(self) -> Node<u32> {
                call(self.handle, &[], &[], |_, _| Ok(TextureOp::$op))
            }
        }
    )*};
}

levels!(D1 D2 D2Array D3 Cube CubeArray);
count!(layers Layers "textureNumLayers" "layers": Texture<D2Array>, Texture<CubeArray>, StorageTexture<D2Array>);
count!(samples Samples "textureNumSamples" "samples in each texel": Texture<Multisampled>);
