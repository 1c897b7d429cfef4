//! WGSL, reflection and `eval` in a stranger's crate. `scripts/package` builds and runs it.

use tsl_runtime::prelude::*;

#[shader_item]
struct Ramp {
    start: Vec2,
    end: Vec2,
}

#[tsl_runtime::shader_item]
impl Ramp {
    fn at(&self, uv: Vec2) -> Vec2 {
        mix(self.start, self.end, uv)
    }
}

shader! {
    fn repeat(f: impl Fn(Vec2) -> Vec2, uv: Vec2, #[host] times: u32) -> Vec2 {
        let mut value = uv;
        for _ in host!(0..times) {
            value = f(value);
        }
        value
    }
}

fn main() -> tsl_runtime::Result<()> {
    let ramp = Uniform::new(Ramp { start: Vec2::ZERO, end: vec2(2.0, 4.0) });
    let effect = shader!(|uv: Vec2| vec4(repeat(|p: Vec2| ramp.at(p), uv.flipST(), 2), 0.0, 1.0));
    assert_eq!(effect.eval(vec2(0.25, 0.5))?, vec4(3.0, 8.0, 0.0, 1.0));

    let compiled = RenderProgram::fullscreen(&effect).compile()?;
    assert!(compiled.wgsl().contains("@fragment"));
    let block = compiled.interface().uniforms.as_ref().expect("the program has a uniform");
    assert_eq!((block.size, &*block.members[0].name), (16, "ramp"));
    Ok(())
}
