//! The slots that patches go into.

use super::{DirectLight, ExtraOutput, IndirectLight, OutputValue, Shading};
use crate::prelude::*;
use crate::shader::reflect::AnyShader;

macro_rules! slots {
    ($($(#[$doc:meta])* $slot:ident: $append:ident, $(#[$start:meta])* $replace:ident ($value:ty, $($context:ty),+);)*) => {
        /// A place in a material where patches run. Slots compare in the order in which they run.
        ///
        /// ```
        /// # use tsl_runtime::prelude::*;
        /// # use tsl_runtime::material::Slot;
        /// assert!(Slot::Displace < Slot::Color);
        /// assert_eq!(Slot::ClearcoatRoughness.name(), "clearcoat_roughness");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Slot {
            $($(#[$doc])* $slot,)*
            /// Changes what goes to an [`ExtraOutput`].
            ExtraOutput,
        }

        impl Slot {
            pub(super) const ALL: &[Self] = &[$(Self::$slot,)* Self::ExtraOutput];

            /// The name of its method of [`Patch`].
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$slot => stringify!($append),)*
                    Self::ExtraOutput => "extra_output",
                }
            }
        }

        impl Patch {$(
            $(#[$doc])*
            pub fn $append(self, step: Shader<fn($value, $($context),+) -> $value>) -> Self {
                self.step(Slot::$slot, false, AnyShader::of(&step), None)
            }

            #[doc = concat!("As [`", stringify!($append), "`](Self::", stringify!($append), "), but first in the slot, and")]
            $(#[$start])*
            pub fn $replace(self, step: Shader<fn($value, $($context),+) -> $value>) -> Self {
                self.step(Slot::$slot, true, AnyShader::of(&step), None)
            }
        )*}
    };
}

slots! {
    /// Moves a vertex before instancing. Normals, shadows and depth follow.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let inflate = shader!(|position: Position<Local>, at: Vertex| position + at.normal * 0.1);
    /// let material = Material::lambert().patch(Patch::new("inflate").displace(inflate)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Displace: displace,
    /// so given the mesh's own position.
    replace_displace(Position<Local>, Vertex);

    /// Moves a vertex in the world. Normals, shadows and depth follow.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let waves = shader!(|p: Position<World>, _: Vertex| p + Direction::new(Vec3::Y * sin(p.x)));
    /// let material = Material::lambert().patch(Patch::new("waves").displace_world(waves)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    DisplaceWorld: displace_world,
    /// so given the result of `displace`, in the world.
    replace_displace_world(Position<World>, Vertex);

    /// Changes a vertex's normal, after it has followed the displacements. The triangle interpolates it.
    VertexNormal: vertex_normal,
    /// given the mesh's own normal, in the world, in place of the one that followed.
    replace_vertex_normal(Normal<World>, Vertex);

    /// Discards the fragment if the slot ends as false. Shadows and depth follow.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let below_the_cut = shader!(|keep: bool, at: Surface| keep && at.position.y < 0.5);
    /// let material = Material::basic().patch(Patch::new("cut").keep(below_the_cut)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Keep: keep,
    /// given `true` in place of the alpha test.
    replace_keep(bool, Surface);

    /// Changes the normal that lighting uses.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let dented = shader!(|normal: Normal<World>, at: Surface| {
    ///     Normal::<World>::new(normal.to_vec3() + 0.2 * mx_noise_vec3(8.0 * at.local.xyz))
    /// });
    /// let material = Material::phong().patch(Patch::new("dents").normal(dented)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Normal: normal,
    /// given the geometry's normal in place of the normal map's.
    replace_normal(Normal<World>, Surface);

    /// Changes the base colour, which is linear, and its straight alpha.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let squares = shader!(|color: Vec4, at: Surface| color.setRGB(color.rgb * checker(4.0 * at.uv)));
    /// let material = Material::basic().patch(Patch::new("squares").color(squares)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Color: color,
    /// given white in place of the material's colour, map, and vertex and instance colours.
    replace_color(Vec4, Surface);

    /// Changes the perceptual roughness.
    Roughness: roughness,
    /// given 1 in place of the material's value and map.
    replace_roughness(f32, Surface);

    /// Changes the metalness.
    Metalness: metalness,
    /// given 0 in place of the material's value and map.
    replace_metalness(f32, Surface);

    /// Changes the light that the surface gives off.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let rim = shader!(|light: Vec3, at: Surface| light + pow4(1.0 - at.normal.dot(at.view)));
    /// let material = Material::lambert().patch(Patch::new("rim").emissive(rim)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Emissive: emissive,
    /// given black in place of the material's value and map.
    replace_emissive(Vec3, Surface);

    /// Changes the share of indirect light that reaches the surface.
    Occlusion: occlusion,
    /// given 1 in place of the material's map.
    replace_occlusion(f32, Surface);

    /// Phong: changes the colour of the highlight.
    Specular: specular,
    /// given 0.04 in place of the material's value.
    replace_specular(Vec3, Surface);

    /// Phong: changes the exponent of the highlight.
    Shininess: shininess,
    /// given 30 in place of the material's value.
    replace_shininess(f32, Surface);

    /// Physical: changes the index of refraction.
    Ior: ior,
    /// given 1.5 in place of the material's value.
    replace_ior(f32, Surface);

    /// Physical: changes how much a dielectric reflects.
    SpecularIntensity: specular_intensity,
    /// given 1 in place of the material's value and map.
    replace_specular_intensity(f32, Surface);

    /// Physical: changes the tint of what a dielectric reflects head on.
    SpecularColor: specular_color,
    /// given white in place of the material's value and map.
    replace_specular_color(Vec3, Surface);

    /// Physical: changes the strength of the varnish.
    Clearcoat: clearcoat,
    /// given 0 in place of the material's value and map.
    replace_clearcoat(f32, Surface);

    /// Physical: changes the roughness of the varnish.
    ClearcoatRoughness: clearcoat_roughness,
    /// given 0 in place of the material's value and map.
    replace_clearcoat_roughness(f32, Surface);

    /// Physical: changes the colour of cloth's glow at grazing angles.
    Sheen: sheen,
    /// given black in place of the material's value and map.
    replace_sheen(Vec3, Surface);

    /// Physical: changes the roughness of the sheen.
    SheenRoughness: sheen_roughness,
    /// given 1 in place of the material's value and map.
    replace_sheen_roughness(f32, Surface);

    /// Physical: changes the share of light that passes through.
    Transmission: transmission,
    /// given 0 in place of the material's value and map.
    replace_transmission(f32, Surface);

    /// Physical: changes how far that light travels inside, in the mesh's units.
    Thickness: thickness,
    /// given 0 in place of the material's value and map.
    replace_thickness(f32, Surface);

    /// Physical: changes what is left of white light after `attenuation_distance`.
    AttenuationColor: attenuation_color,
    /// given white in place of the material's value.
    replace_attenuation_color(Vec3, Surface);

    /// Physical: changes that distance, which is in the world's units.
    AttenuationDistance: attenuation_distance,
    /// given 1e18 in place of the material's value.
    replace_attenuation_distance(f32, Surface);

    /// Changes what one direct light adds to the lit colour. It runs once for each light, also where the surface
    /// faces away from it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::DirectLight;
    /// let banded = shader!(|light: Vec3, _: Surface, _: DirectLight| posterize(light, 4.0));
    /// let material = Material::lambert().patch(Patch::new("bands").light(banded)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Light: light,
    /// given black in place of the model's reflection.
    replace_light(Vec3, Surface, DirectLight);

    /// Changes what the light from all around adds to the lit colour.
    Indirect: indirect,
    /// given black in place of the model's reflection.
    replace_indirect(Vec3, Surface, IndirectLight);

    /// Changes the lit colour, before fog and tone mapping.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let grey = shader!(|lit: Vec4, _: Surface| lit.setRGB(vec3(luminance(lit.rgb))));
    /// let material = Material::lambert().patch(Patch::new("grey").output(grey)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Output: output,
    /// given the result of `color` in place of the lit colour.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let normals = shader!(|_: Vec4, at: Surface| vec4(pack_normal_to_rgb(at.normal.to_vec3()), 1.0));
    /// let material = Material::basic().patch(Patch::new("normals").replace_output(normals)).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    replace_output(Vec4, Surface);
}

impl Patch {
    /// Changes what goes to `output`, in passes that have it. The material then writes it even if it writes no depth.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::*;
    /// let ids = ExtraOutput::object_id();
    /// let ghost = Patch::new("ghost").extra_output(&ids, shader!(|_: u32, _: Surface, _: Shading| 0_u32));
    /// ```
    pub fn extra_output<T: OutputValue>(
        self,
        output: &ExtraOutput<T>,
        step: Shader<fn(T, Surface, Shading) -> T>,
    ) -> Self {
        self.step(Slot::ExtraOutput, false, AnyShader::of(&step), Some(output.any.clone()))
    }

    /// As [`extra_output`](Self::extra_output), but first in the slot, and given zero in place of what the output's own
    /// function gives.
    pub fn replace_extra_output<T: OutputValue>(
        self,
        output: &ExtraOutput<T>,
        step: Shader<fn(T, Surface, Shading) -> T>,
    ) -> Self {
        self.step(Slot::ExtraOutput, true, AnyShader::of(&step), Some(output.any.clone()))
    }
}

impl Slot {
    pub(super) fn moves_vertices(self) -> bool {
        self <= Self::DisplaceWorld
    }

    pub(super) fn is_of_vertices(self) -> bool {
        self <= Self::VertexNormal
    }

    /// Whether it is a part of the lighting, which is the material's own part of `output`.
    pub(super) fn is_of_lighting(self) -> bool {
        (Self::Occlusion..=Self::Indirect).contains(&self)
    }

    pub(super) fn is_of_transmission(self) -> bool {
        (Self::Transmission..=Self::AttenuationDistance).contains(&self)
    }
}
