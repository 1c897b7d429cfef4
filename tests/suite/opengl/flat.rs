//! WGSL takes a flat varying from the first vertex, and OpenGL from the last.

use super::*;

shader! {
    struct Either { #[interpolate(flat, either)] id: u32 }
    #[derive(Default)]
    struct Mixed { place: Vec4, id: u32 }

    fn mixed(index: u32, id: u32) -> Mixed {
        let mut all = Mixed { place: corner(index), id: 0 };
        all.id = id;
        all
    }

    fn bump(id: &mut u32, by: u32) {
        *id += by;
    }
}

/// The id that the pixel of a triangle gets, in instance 7.
fn id_of(vertex: &Shader<fn() -> (Vec4, u32)>) -> Result<f32> {
    let program = RenderProgram::new(vertex, &shader!(|id: u32| vec4(id as f32)));
    Ok(pixel(&program, plain(), |draw| draw.draw(0..3, 7..8))?.x)
}

#[test]
fn what_all_vertices_agree_on_is_taken() -> Result<()> {
    assert_eq!(id_of(&shader!(|| (corner(vertex_index), instance_index)))?, 7.0);
    let through_calls = shader!(|| {
        let mut all = mixed(vertex_index, instance_index);
        bump(&mut all.id, 2);
        for _ in 0..3 {
            if vertex_index > 5 {
                break;
            }
            all.place.z += 0.1;
        }
        (all.place, all.id)
    });
    assert_eq!(id_of(&through_calls)?, 9.0);

    let vertex = shader!(|id: u32| (corner(vertex_index), id));
    let program = RenderProgram::new(&vertex, &shader!(|id: u32| vec4(id as f32))).per_instance(0);
    let ids = Buffer::new(&[4_u32, 5]);
    assert_eq!(pixel(&program, plain(), |draw| draw.vertex_buffer(0, &ids).draw(0..3, 1..2))?.x, 5.0);
    Ok(())
}

#[test]
fn what_may_differ_comes_from_the_first_vertex_or_is_refused() {
    let differing = [
        shader!(|| (corner(vertex_index), vertex_index + 1)),
        shader!(|| (corner(vertex_index), if vertex_index == 0 { 1_u32 } else { 2 })),
        shader!(|| (corner(vertex_index), mixed(0, vertex_index + 1).id)),
        shader!(|| {
            let mut id = 1_u32;
            bump(&mut id, vertex_index);
            (corner(vertex_index), id)
        }),
        shader!(|| {
            let (mut id, mut late) = (1_u32, 0_u32);
            for _ in 0..2 {
                id += late;
                late = vertex_index;
            }
            (corner(vertex_index), id)
        }),
        shader!(|| {
            let mut id = 0_u32;
            loop {
                id += 1;
                if id > vertex_index {
                    break;
                }
            }
            (corner(vertex_index), id)
        }),
        shader!(|| {
            if vertex_index == 0 {
                return (corner(0), 1_u32);
            }
            (corner(vertex_index), 2_u32)
        }),
    ];
    for vertex in &differing {
        let id = unless_lacking(is_opengl(), "flat values from the first vertex", id_of(vertex));
        assert!(id.is_none_or(|id| id == 1.0));
    }

    let passed = Varying::<u32>::new();
    let vertex = shader!(|| {
        passed = vertex_index + 1;
        corner(vertex_index)
    });
    let program = RenderProgram::new(&vertex, &shader!(|| vec4(passed as f32)));
    let drawn =
        unless_lacking(is_opengl(), "`passed`", pixel(&program, plain(), |draw| draw.draw(0..3, 0..1)));
    assert!(drawn.is_none_or(|color| color.x == 1.0));
}

#[test]
fn either_vertex_and_points_are_never_refused() -> Result<()> {
    let vertex = shader!(|| (corner(vertex_index), Either { id: vertex_index + 1 }));
    let program = RenderProgram::new(&vertex, &shader!(|either: Either| vec4(either.id as f32)));
    assert!([1.0, 3.0].contains(&pixel(&program, plain(), |draw| draw.draw(0..3, 0..1))?.x));

    let program =
        RenderProgram::new(&shader!(|| (Vec4::W, vertex_index)), &shader!(|id: u32| vec4(id as f32)));
    let points = plain().topology(wgpu::PrimitiveTopology::PointList);
    assert_eq!(pixel(&program, points, |draw| draw.draw(5..6, 0..1))?.x, 5.0);
    Ok(())
}
