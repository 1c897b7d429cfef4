use tsl_runtime::prelude::*;

pub use private::Ball;

mod private {
    tsl_runtime::shader! {
        pub struct Ball { pub radius: f32 }

        impl Ball {
            pub fn gap(&self, x: f32) -> f32 { x - self.radius }
        }
    }
}

#[shader_item]
pub fn lift(x: f32) -> f32 {
    x + knobs::LIFT
}

shader! {
    #[wgsl(include_str!("halve.wgsl"))]
    pub fn halve(x: f32) -> f32;

    pub fn far(x: f32) -> f32 { /*far*/ x * 0.25 /*end*/ }
}
