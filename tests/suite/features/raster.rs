//! `primitive_index`, clip distances and two sources for one target.

use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::*;

#[test]
fn each_triangle_knows_its_index() -> Result<()> {
    // Each covers the row from one pixel further right.
    let vertex = shader!(|| corner(vertex_index % 3) * vec4(1.0, 2.0, 1.0, 1.0)
        + vec4((vertex_index / 3) as f32 * 0.5, 0.0, 0.0, 0.0));
    let program = RenderProgram::new(&vertex, &shader!(|| vec4(primitive_index as f32)));
    with(Feature::PrimitiveIndex, |gpu| {
        draw(gpu, &program, BlendState::REPLACE, 9)
            .map(|row| assert_eq!(row, [0.0, 1.0, 2.0, 2.0].map(Vec4::splat)))
    });
    assert_eq!(
        Cpu::new().render(&shader!(|_uv: Vec2| vec4(primitive_index as f32 + 1.0)), 1, 1)?.pixel(0, 0),
        Vec4::ONE
    );
    refusal(
        RenderProgram::depth_only(&shader!(|| vec4(primitive_index as f32))).wgsl(),
        "only in a fragment",
    );
    Ok(())
}

#[test]
fn clip_distances_cut_triangles() -> Result<()> {
    let vertex = shader!(|index: u32| {
        let position = corner(index);
        set_clip_distance(0, position.x + 0.5);
        set_clip_distance(5, 0.5 - position.x);
        (position, 0.5)
    });
    let program = RenderProgram::new(&shader!(|| vertex(vertex_index)), &shader!(|grey: f32| vec4(grey)));
    assert_eq!(program.compile()?.interface().vertex.as_ref().unwrap().clip_distances, 6);
    with(Feature::ClipDistances, |gpu| {
        draw(gpu, &program, BlendState::REPLACE, 3)
            .map(|row| assert_eq!(row, [1.0, 0.5, 0.5, 1.0].map(Vec4::splat)))
    });
    assert_eq!(vertex.eval(1)?, (vec4(3.0, -1.0, 0.0, 1.0), 0.5));
    refusal(shader!(|| set_clip_distance(8, 1.0)).wgsl(), "numbered 0 to 7");
    refusal(RenderProgram::fullscreen(&shader!(|| set_clip_distance(0, 1.0))).wgsl(), "only in a vertex");
    Ok(())
}

#[test]
fn the_second_source_weighs_what_is_behind() -> Result<()> {
    let glass = shader!(|| (vec4(0.125), vec4(0.25, 0.5, 0.0, 0.75)));
    let both = BlendComponent { dst_factor: BlendFactor::Src1, ..BlendComponent::REPLACE };
    let program = RenderProgram::fullscreen(&glass).dual_source();
    let (added, passed) = glass.eval(())?;
    with(Feature::DualSourceBlending, |gpu| {
        draw(gpu, &program, BlendState { color: both, alpha: both }, 3)
            .map(|row| assert_eq!(row, [added + passed; 4]))
    });
    // The same shaders without it are another pipeline.
    refusal(
        draw(gpu_with_features(), &RenderProgram::fullscreen(&glass), BlendState::REPLACE, 3),
        "writes 2 colour",
    );
    refusal(
        RenderProgram::fullscreen(&shader!(|| vec4(1.0))).dual_source().wgsl(),
        "two `Vec4`s, not `Vec4`",
    );
    Ok(())
}
