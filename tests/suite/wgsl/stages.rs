//! What crosses the boundaries of stages, and what each stage may do.

use ErrorKind::{Limit, Shader as Rule};

use super::*;

shader! {
    struct Carried { id: u32, on: bool, #[interpolate(linear, centroid)] uv: Vec2, turn: Mat2, inner: (i32, [f32; 2]) }

    fn pixel() -> Vec2 { frag_coord().xy }

    fn far_away() -> Vec2 { pixel() * screen_size() }

    fn edge(x: f32) -> f32 { fwidth(x) }

    fn outline(x: f32) -> f32 { edge(x) * 2.0 }

    /// A triangle over the whole target.
    fn cover() -> Vec4 { vec4((vertex_index() / 2) as f32 * 4.0 - 1.0, (vertex_index() % 2) as f32 * 4.0 - 1.0, 0.0, 1.0) }
}

fn in_vertex(shader: &Shader<fn() -> Vec4>) -> Result<String, Error> {
    RenderProgram::depth_only(shader).wgsl()
}

fn in_fragment(shader: &Shader<fn() -> Vec4>) -> Result<String, Error> {
    RenderProgram::new(&shader!(|| cover()), shader).wgsl()
}

fn in_compute(shader: &Shader<fn()>) -> Result<String, Error> {
    ComputeProgram::new(shader, [1, 1, 1]).wgsl()
}

#[test]
fn inputs_reach_the_functions_that_read_them() {
    let image = gpu().render(&shader!(|_: Vec2| vec4(far_away(), 0.0, 1.0)), 4, 2).unwrap();
    assert_eq!(image.pixel(3, 1), vec4(3.5 * 4.0, 1.5 * 2.0, 0.0, 1.0));
}

#[test]
fn any_value_can_be_a_varying() {
    let (tag, unread) = (Varying::<(bool, u32)>::new(), Varying::<f32>::new());
    let vertex = shader!(|| {
        tag = (true, 9);
        unread = 1.0;
        (
            cover(),
            Carried {
                id: 7,
                on: true,
                uv: vec2(0.5),
                turn: mat2(1.0, 2.0, 3.0, 4.0),
                inner: (-3, [5.0, 6.0]),
            },
        )
    });
    let fragment = shader!(|c: Carried| {
        let whole = vec4(c.id as f32, (c.on && tag.0) as u32 as f32, c.inner.0 as f32, tag.1 as f32);
        (whole, vec4(c.uv.x, c.turn[1].x, c.inner.1[1], 1.0), c.id)
    });
    let compiled = RenderProgram::new(&vertex, &fragment).compile().unwrap();
    let interpolations = [
        "@location(0) @interpolate(flat) id: u32",
        "@interpolate(flat) on: u32",
        "@interpolate(linear, centroid) uv",
    ];
    has(compiled.wgsl(), &interpolations);
    let interface = compiled.interface();
    assert_eq!(interface.vertex.as_ref().unwrap().varyings, 10);
    assert_eq!(
        interface.fragment.as_ref().unwrap().targets.iter().map(|target| target.count).collect::<Vec<_>>(),
        [4, 4, 1]
    );

    let sum = shader!(|c: Carried| fragment(c).0 * 100.0 + fragment(c).1);
    let state = RenderState::new(crate::gpu::float());
    let pipeline = gpu().render_pipeline(&RenderProgram::new(&vertex, &sum), &state).unwrap();
    let got = crate::gpu::row(gpu(), 1, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1)).unwrap()[0];
    assert!(got.abs_diff_eq(vec4(700.5, 103.0, -294.0, 901.0), 1e-3), "{got}");
}

#[test]
fn attributes_and_parameters_are_packed_vertex_buffers() {
    let place = Attribute::<Mat2>::per_instance();
    let vertex = shader!(|corner: (Vec3, bool)| vec4(place * corner.0.xy, corner.1 as u32 as f32, 1.0));
    let compiled = RenderProgram::depth_only(&vertex).compile().unwrap();
    let buffers = &compiled.interface().vertex.as_ref().unwrap().buffers;
    let layout = buffers.iter().map(|buffer| {
        (
            buffer.name,
            buffer.stride,
            Vec::from_iter(buffer.attributes.iter().map(|part| (part.location, part.offset))),
        )
    });
    assert_eq!(
        Vec::from_iter(layout),
        [("corner", 16, vec![(0, 0), (1, 12)]), ("place", 16, vec![(2, 0), (3, 8)])]
    );
}

#[test]
fn depth_and_coverage_can_be_set_on_some_paths() {
    let fragment = shader!(|| {
        if front_facing() {
            set_frag_depth(0.25);
            set_sample_mask(sample_mask() >> sample_index());
        }
    });
    let compiled = RenderProgram::new(&shader!(|| cover()), &fragment).compile().unwrap();
    has(compiled.wgsl(), &["@builtin(frag_depth)", "frag_depth = in.clip.z;", "frag_mask = 0xffffffffu;"]);
    let stage = compiled.interface().fragment.as_ref().unwrap();
    assert!(
        stage.writes_depth && stage.per_sample && stage.targets.is_empty() && stage.builtin_varyings == 3
    );
}

#[test]
fn access_follows_from_use() {
    let [source, sink, measured, idle] = [(); 4].map(|()| Buffer::<u32>::zeroed(1));
    let counters = Buffer::new(&[Atomic(0_u32)]);
    #[allow(unused)]
    let wgsl = in_compute(&shader!(|| {
        let unused = idle[0];
        sink[0] = source[0] + measured.len() + counters.len();
    }))
    .unwrap();
    has(&wgsl, &["read> source", "read_write> sink", "read> measured", "read_write> counters"]);
    lacks(&wgsl, &["idle"]);
}

#[test]
fn fragment_work_is_refused_elsewhere() {
    let (photo, cells) = (photo(), Buffer::<f32>::zeroed(1));
    let sample = shader!(|| if false { photo.sample(Vec2::ZERO) } else { Vec4::ZERO });
    refused(in_vertex(&sample), Rule, "the texture `photo` at an implicit level", "photo.sample(");
    let throws = shader!(|| {
        discard();
        Vec4::ZERO
    });
    refused(
        in_vertex(&throws),
        Rule,
        "`discard` works only in a fragment shader, and this is a vertex",
        "discard()",
    );
    let slope = shader!(|| cells[0] = dpdx_fine(cells[0]));
    refused(in_compute(&slope), Rule, "`dpdx_fine` works only in a fragment shader", "dpdx_fine(");
    let depth = shader!(|| set_frag_depth(0.0));
    refused(in_compute(&depth), Rule, "`set_frag_depth` works only in a fragment shader", "set_frag_depth(");
    let size = shader!(|| cells[0] = screen_size().x);
    refused(
        in_compute(&size),
        Rule,
        "`screen_size` works only in a vertex or fragment shader",
        "screen_size()",
    );
    refused(
        in_vertex(&shader!(|| pixel().xyxy)),
        Rule,
        "`frag_coord` works only in a fragment",
        "fn pixel()",
    );
}

#[test]
fn an_error_in_a_function_names_the_calls_that_lead_there() {
    let (vertex, line) = (shader!(|| vec4(outline(vertex_index() as f32))), line!());
    refused(in_vertex(&vertex), Rule, &format!("in `outline`, called at {}:{line}:", file!()), "fwidth(x)");
    refused(in_vertex(&vertex), Rule, "in `edge`, called at", "fwidth(x)");
}

#[test]
fn compute_and_vertex_work_is_refused_elsewhere() {
    let (tile, normal) = (Workgroup::<Vec4>::new(), Attribute::<Vec4>::per_vertex());
    let waits = shader!(|| {
        workgroup_barrier();
        Vec4::ZERO
    });
    refused(
        in_fragment(&waits),
        Rule,
        "`workgroup_barrier` works only in a compute shader",
        "workgroup_barrier()",
    );
    let shares = shader!(|| tile * 2.0);
    refused(in_fragment(&shares), Rule, "memory `tile` works only in a compute shader", "tile * 2.0");
    let counts = shader!(|| vec4(instance_index() as f32));
    refused(in_fragment(&counts), Rule, "`instance_index` works only in a vertex shader", "instance_index()");
    let peeks = shader!(|| normal * 2.0);
    refused(in_fragment(&peeks), Rule, "hand it on in a varying", "normal * 2.0");
}

#[test]
fn a_vertex_shader_cannot_use_writable_memory() {
    let (cells, counters) = (Buffer::<Vec4>::zeroed(1), Buffer::new(&[Atomic(0_u32)]));
    let writes = shader!(|| {
        let old = cells[0];
        cells[0] = Vec4::ONE;
        old
    });
    refused(in_vertex(&writes), Rule, "cannot write to the buffer `cells`", "cells[0] = ");
    let counts = shader!(|| vec4(counters[0].load() as f32));
    refused(in_vertex(&counts), Rule, "or use its atomics", ".load()");
    let reads = shader!(|| cells[0] * 2.0);
    refused(
        RenderProgram::new(&reads, &writes).wgsl(),
        Rule,
        "because the fragment shader writes",
        "cells[0] * 2.0",
    );
}

#[test]
fn a_varying_goes_from_vertex_to_fragment() {
    let glow = Varying::<Vec4>::new();
    let reads = shader!(|| glow * 2.0);
    refused(
        in_fragment(&reads),
        Rule,
        "reads the varying `glow`, but the vertex shader never writes it",
        "glow * 2.0",
    );
    let writes = shader!(|| {
        glow = Vec4::ONE;
        Vec4::ONE
    });
    refused(in_fragment(&writes), Rule, "only a vertex shader can write", "glow = ");
    let computes = shader!(|| glow = Vec4::ONE);
    refused(in_compute(&computes), Rule, "no meaning in a compute shader", "glow = ");
}

#[test]
fn atomics_stay_in_shared_memory() {
    let counters = Buffer::new(&[(Atomic(0_u32), 1_u32)]);
    let copies = shader!(|| counters[1] = counters[0]);
    refused(in_compute(&copies), Rule, "cannot be copied", "counters[1] = ");
}

#[test]
fn absurd_interfaces_are_refused() {
    let wide = shader!(|| (Vec4::ZERO, [0.0; 1000]));
    refused(RenderProgram::depth_only(&wide).wgsl(), Limit, "gives 1001 scalars and vectors", "let wide");
    let empty = shader!(|| {});
    refused(ComputeProgram::new(&empty, [4, 0, 1]).wgsl(), ErrorKind::Usage, "not [4, 0, 1]", "let empty");
}
