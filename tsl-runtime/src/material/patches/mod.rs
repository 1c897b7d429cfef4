//! Patches that are ready to use, and that use nothing but the public interface.
//!
//! Each is a struct of uniforms. Set them at any time, through the struct or by name through
//! [`Material::uniform`]. To drive several from one clock, assign it to their `time` first.
//!
//! ```
//! use tsl_runtime::material::patches::{Dissolve, Wind};
//! use tsl_runtime::prelude::*;
//!
//! let time = Uniform::new(0.0_f32);
//! let wind = Wind { time: time.clone(), ..Default::default() };
//! let grass = Material::lambert().patch(wind.patch()).patch(Dissolve::default().patch()).build()?;
//!
//! time.set(1.5);
//! grass.uniform("dissolve.amount")?.set(0.25_f32);
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

use std::f32::consts::TAU;

use crate::prelude::*;

mod looks;

pub use looks::{Matcap, Toon};

macro_rules! uniforms {
    ($($(#[$doc:meta])* $name:ident $id:literal { $($(#[$about:meta])* $field:ident: $ty:ty = $default:expr,)* })*) => {$(
        $(#[$doc])*
        ///
        #[doc = concat!("Its id is `", $id, "`, and it exposes each field as `", $id, ".FIELD`.")]
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$about])* pub $field: Uniform<$ty>,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: Uniform::new($default),)* }
            }
        }

        impl $name {
            fn empty(&self) -> Patch {
                Patch::new($id).version(1).written_for(1)$(.expose(concat!($id, ".", stringify!($field)), &self.$field))*
            }
        }
    )*};
}

uniforms! {
    /// Multiplies the base colour.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::patches::*;
    /// let night = Tint { color: Uniform::new(vec3(0.2, 0.3, 0.8)), ..Default::default() };
    /// let material = Material::lambert().patch(night.patch()).build()?;
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Tint "tint" {
        /// The colour to multiply by. The default is a warm orange.
        color: Vec3 = vec3(1.0, 0.55, 0.25),
        /// From 0 for no change to 1, the default.
        amount: f32 = 1.0,
    }

    /// Swings the base colour to another and back.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::patches::*;
    /// let alarm = Pulse::default();
    /// let material = Material::basic().patch(alarm.patch()).build()?;
    /// alarm.time.set(0.5);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Pulse "pulse" {
        /// In seconds. At zero the base colour is unchanged.
        time: f32 = 0.0,
        /// The colour at the height of each pulse. The default is red.
        color: Vec3 = vec3(1.0, 0.05, 0.05),
        /// Pulses per second. The default is 1.
        frequency: f32 = 1.0,
    }

    /// Eats holes into the surface and its shadow, with a glow along their edges.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::patches::*;
    /// let burn = Dissolve::default();
    /// let material = Material::basic().patch(burn.patch()).build()?;
    /// burn.amount.set(0.75);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Dissolve "dissolve" {
        /// From 0 for untouched to 1 for gone. The default is 0.4.
        amount: f32 = 0.4,
        /// About how many holes fit into one unit of the mesh's own space. The default is 3.
        scale: f32 = 3.0,
        /// How far the glow reaches, in the units of `amount`. The default is 0.08.
        edge_width: f32 = 0.08,
        /// The light that the edge gives off. The default is a bright orange.
        edge_color: Vec3 = vec3(4.0, 1.0, 0.15),
    }

    /// Bends what stands above the mesh's own y = 0, in gusts that travel over the world's xz plane.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::material::patches::*;
    /// let gale = Wind { strength: Uniform::new(1.2), ..Default::default() };
    /// let grass = Material::lambert().patch(gale.patch()).build()?;
    /// gale.time.set(2.0);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Wind "wind" {
        /// In seconds.
        time: f32 = 0.0,
        /// How fast the gusts travel along x and z, which is also where things bend to. The default
        /// is (1.5, 0.5).
        velocity: Vec2 = vec2(1.5, 0.5),
        /// The angle in radians by which a strong gust leans a point at the mesh's own y = 1. The
        /// default is 0.5.
        strength: f32 = 0.5,
        /// The size of a gust in the world. The default is 3.
        gust_size: f32 = 3.0,
    }
}

impl Tint {
    /// The patch, which uses the slot `color`.
    pub fn patch(&self) -> Patch {
        self.empty().color(shader!(|color: Vec4, _: Surface| {
            color.setRGB(color.rgb * mix(Vec3::ONE, self.color, self.amount))
        }))
    }
}

impl Pulse {
    /// The patch, which uses the slot `color`.
    pub fn patch(&self) -> Patch {
        self.empty().color(shader!(|color: Vec4, _: Surface| {
            let swing = 0.5 - 0.5 * cos(TAU * fract(self.time * self.frequency));
            color.setRGB(mix(color.rgb, self.color, swing))
        }))
    }
}

impl Dissolve {
    /// The patch, which uses the slots `keep` and `output`.
    pub fn patch(&self) -> Patch {
        // How far `amount` may still rise before this point goes. The front starts a whole edge below
        // the noise, so that nothing glows at zero.
        let margin = shader!(|at: Surface| {
            let own_pattern = 64.0 * hash(at.instance);
            let noise = saturate(0.5 + 0.7 * mx_noise_float(at.local.to_vec3() * self.scale + own_pattern));
            noise - mix(-self.edge_width, 1.001, self.amount)
        });
        self.empty().keep(shader!(|keep: bool, at: Surface| keep & (margin(at) >= 0.0))).output(shader!(
            |color: Vec4, at: Surface| {
                let glow = saturate((self.edge_width - margin(at)) / max(self.edge_width, 1e-6));
                color.setRGB(color.rgb + self.edge_color * glow * glow)
            }
        ))
    }
}

impl Wind {
    /// The patch, which uses the slot `displace_world`.
    pub fn patch(&self) -> Patch {
        self.empty().displace_world(shader!(|position: Position<World>, at: Vertex| {
            let root = at.to_world.origin().to_vec3().xz;
            let gust = 0.5 + 0.8 * mx_noise_float((root - self.velocity * self.time) / self.gust_size);
            let flutter = 0.12 * sin(5.0 * self.time + TAU * hash(at.instance));
            let downwind = self.velocity * inverse_sqrt(max(dot(self.velocity, self.velocity), 1e-8));

            // Leaning about the root keeps each point's distance from it, so nothing stretches.
            let rise = max(at.position.to_vec3().y, 0.0);
            let height = rise * (at.to_world * Direction::<Local>::new(Vec3::Y)).length();
            let lean = self.strength * (gust + gust * flutter) * rise;
            let sink = (cos(lean) - 1.0) * dot(downwind, downwind);
            position
                + Direction::<World>::new(vec3(downwind.x * sin(lean), sink, downwind.y * sin(lean))) * height
        }))
    }
}
