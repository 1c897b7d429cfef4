//! `#[shader_item]`, modules, and `#[host]` items.

use std::ops::Mul;

use super::*;

/// The same items in the macro, in a module with the attribute, and each with the attribute.
macro_rules! thrice {
    ($($item:item)*) => {
        mod in_macro {
            use super::*;
            shader! { $($item)* }
        }

        #[shader_item]
        mod in_module {
            use super::*;
            $($item)*
        }

        mod apart {
            use super::*;
            $(#[shader_item] $item)*
        }
    };
}

thrice! {
    pub const GAIN: f32 = 3.0;

    pub struct Ramp<const N: usize> { pub stops: [f32; N], #[interpolate(flat)] pub bias: f32 }

    pub enum Fade { Off, By(f32) }

    pub trait Level { fn level(&self) -> f32; }

    impl Level for Ramp<{ 1 + 1 }> {
        fn level(&self) -> f32 { self.stops[1] + self.bias }
    }

    impl Mul<f32> for Fade {
        type Output = f32;
        fn mul(self, x: f32) -> f32 { if let Fade::By(share) = self { share * x } else { 0.0 } }
    }

    pub fn lit(x: f32, #[host] times: u32) -> f32 {
        let fade = if x > 0.0 { Fade::By(0.5) } else { Fade::Off };
        fade * Ramp { stops: [0.0, x], bias: GAIN }.level() * host!(times as f32)
    }
}

#[test]
fn all_forms_give_the_same_wgsl() {
    let [by_macro, by_module, apart] = [
        shader!(|x: f32| in_macro::lit(x, 4)),
        shader!(|x: f32| in_module::lit(x, 4)),
        shader!(|x: f32| apart::lit(x, 4)),
    ];
    gives(&apart, &[(1.0, 8.0), (-1.0, 0.0)]);
    assert_eq!([by_module.wgsl().unwrap(), apart.wgsl().unwrap()], [0; 2].map(|_| by_macro.wgsl().unwrap()));
}

#[shader_item]
#[wgsl("fn halved(x: f32) -> f32 { return x / 2.0; }")]
fn halved(x: f32) -> f32;

#[test]
fn a_function_without_a_body_imports_wgsl() {
    assert_eq!(gpu().map(&shader!(|x: f32| halved(x)), &[5.0]).unwrap(), [2.5]);
}

#[derive(
    Clone,
    Copy, // A comment, and several lines.
    Debug,
)]
/// Between them.
#[derive(Default, PartialEq, PartialOrd)]
#[shader_item]
enum Quality {
    Low,
    #[default]
    High,
}

#[derive(Clone, serde::Serialize)]
#[shader_item]
#[derive(Debug, PartialEq)]
struct Settings {
    #[serde(skip)]
    quality: Quality,
    #[serde(rename = "n")]
    #[interpolate(flat)]
    samples: u32,
}

#[test]
fn derives_work_above_it_and_below() {
    let compared = shader!(|settings: Settings| {
        (settings.quality < Quality::High, settings == Settings { quality: Quality::default(), samples: 2 })
    });
    let [low, high] = [Quality::Low, Quality::High].map(|quality| Settings { quality, samples: 2 });
    gives(&compared, &[(low, (true, false)), (high, (false, true))]);
    assert_eq!(serde_json::to_string(&low).unwrap(), r#"{"n":2}"#);
}

#[shader_item]
mod sky {
    //! An inner attribute.

    use std::sync::LazyLock;
    use tsl_runtime::prelude::*;

    pub const DAWN: Sun = Sun { height: 0.25 };
    pub static HAZE: LazyLock<Uniform<f32>> = LazyLock::new(|| Uniform::new(0.5));

    macro_rules! plain {
        (#[cfg($when:meta)] $name:ident) => {
            #[cfg($when)]
            pub fn $name() -> String {
                "plain".into()
            }
        };
    }

    plain!(
        #[cfg(test)]
        from_a_macro
    );

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Sun {
        pub height: f32,
    }

    impl Sun {
        pub fn light(self) -> f32 {
            clouds::dimmed(self.height.flipX()) + HAZE
        }

        #[host]
        pub fn parse(text: &str) -> Option<Self> {
            text.parse().ok().map(|height| Self { height })
        }
    }

    #[host]
    impl std::fmt::Display for Sun {
        fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(formatter, "{} high", self.height)
        }
    }

    mod clouds {
        #[cfg(test)]
        #[shader_item]
        pub fn dimmed(light: f32) -> f32 {
            #[host]
            fn cover() -> f32 {
                "0.5".parse().unwrap()
            }
            light.xx.y * host!(cover())
        }

        #[cfg(not(test))]
        pub fn dimmed(light: f32) -> f32 {
            light
        }
    }

    #[test]
    fn a_test_is_plain_rust() {
        assert_eq!(format!("{DAWN}, {}", from_a_macro()), "0.25 high, plain");
    }

    #[cfg(all(test, not(false)))]
    mod tests {
        use super::*;

        fn suns() -> Vec<Sun> {
            vec![DAWN, Sun::parse("1").unwrap()]
        }

        #[test]
        fn so_is_all_of_a_module_for_tests() {
            assert_eq!(Cpu::new().map(&shader!(|sun: Sun| sun.light()), &suns()).unwrap(), [0.875, 0.5]);
        }
    }
}

shader! {
    #[host]
    fn word() -> String { "four".into() }

    mod inner {
        pub fn negated(x: f32) -> f32 { -x.x }
    }
}

#[test]
fn the_macro_takes_modules_and_host_items_too() {
    gives(&shader!(|x: f32| inner::negated(x) * host!(word().len() as f32)), &[(1.0, -4.0)]);
}

/// Each has a scope with nothing else of the library's in it.
mod paths {
    pub mod qualified {
        #[::tsl_runtime::shader_item]
        pub struct One(pub f32);

        #[cfg_attr(test, tsl_runtime::prelude::shader_item)]
        pub fn one(x: f32) -> One {
            One(x.x)
        }
    }

    pub mod renamed {
        use tsl_runtime::shader_item as on_gpu;

        #[on_gpu]
        pub struct Two(pub f32);

        #[on_gpu]
        pub mod deep {
            pub fn two(x: f32) -> super::Two {
                super::Two(2.0 * x.x)
            }
        }
    }

    pub mod through_a_macro {
        pub use tsl_runtime as facade;

        macro_rules! declare {
            ($item:item) => {
                #[$crate::language::attribute::paths::through_a_macro::facade::shader_item]
                $item
            };
        }

        declare! { pub fn three(x: f32) -> f32 { 3.0 * x.x } }
    }
}

#[test]
fn any_path_to_it_leads_to_the_runtime() {
    use paths::{qualified::one, renamed::deep::two, through_a_macro::three};
    gives(&shader!(|x: f32| one(x).0 + two(x).0 + three(x)), &[(1.0, 6.0)]);
}

#[shader_item]
fn slope(x: f32) -> f32 {
    let steep = x * 2.0;
    dpdx(steep)
}

#[test]
fn an_error_has_the_line_of_its_cause() {
    let out = Buffer::new(&[0.0]);
    let error = ComputeProgram::new(&shader!(|| out[0] = slope(out[0])), [1, 1, 1]).wgsl().unwrap_err();
    assert!(blamed_line(&error).contains("dpdx(steep)"), "{error}");
}
