//! Globals, which Rust's parameters name, and entry points.

use tsl_runtime::features::HeadedBuffer;
use tsl_runtime::texture::D2;
use tsl_runtime::{Atomic, StorageTexture, Workgroup};

use super::*;

/// Runs `program` over fresh data on the CPU and on the GPU.
#[track_caller]
fn leaves<T: Value + PartialEq + std::fmt::Debug>(
    program: &ComputeProgram,
    groups: u32,
    buffer: &Buffer<T>,
    expected: &[T],
) {
    let first = buffer.get().unwrap();
    Cpu::new().dispatch(program, [groups, 1, 1]).unwrap();
    assert_eq!(buffer.get().unwrap(), expected, "CPU");
    buffer.set(&first);
    dispatch(program, groups);
    assert_eq!(buffer.read(gpu()).unwrap(), expected, "GPU");
}

const TINT: &str = "
    struct Params { baseColor: vec3f, weights: array<vec4f, 2> }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var map: texture_2d<f32>;
    @group(0) @binding(2) var filtering: sampler;
    @group(3) @binding(0) var<uniform> unused: f32;
    override gain = 2.0;
    override bias = gain + 1;
    fn weight(i: u32) -> f32 { return params.weights[i].y * gain + bias; }
    fn tint(i: u32) -> vec3f { return params.baseColor * weight(i); }
    fn tap(u: f32) -> f32 { return textureSampleLevel(map, filtering, vec2(u, 0.5), 0).r; }

    struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    @vertex fn corner(@builtin(vertex_index) index: u32) -> Varyings {
        let uv = vec2f(vec2(index & 1, index >> 1)) * 2;
        return Varyings(vec4(uv * vec2(2, -2) + vec2(-1, 1), 0, 1), uv);
    }
    @fragment fn main(@builtin(position) position: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
        return vec4(textureSample(map, filtering, uv).rg, position.x, gain);
    }";

shader! {
    struct Params { base_color: Vec3, weights: [Vec4; 2] }
    struct Corner { position: Vec4, uv: Vec2 }

    #[wgsl(TINT)] fn tint(params: Params, i: u32) -> Vec3;
    #[wgsl(TINT)] fn weight(i: u32, gain: f32, params: Params) -> f32;
    #[wgsl(TINT)] fn tap(u: f32, map: &Texture2d) -> f32;
    #[wgsl(TINT)] fn corner() -> Corner;
    #[wgsl(TINT)] fn main(uv: Vec2, map: &Texture2d) -> Vec4;
}

#[test]
fn uniforms_and_overrides_take_any_value() {
    let value = Params { base_color: vec3(1.0, 2.0, 3.0), weights: [Vec4::ONE, Vec4::splat(5.0)] };
    let params = Uniform::new(value);
    let shader =
        shader!(|i: u32| (tint(params, i), weight(i, i as f32, Params { weights: [Vec4::Y; 2], ..params })));
    gives(&shader, &[(0, (value.base_color * 5.0, 1.0)), (1, (value.base_color * 13.0, 3.0))]);
    params.set(Params { base_color: Vec3::X, ..value });
    gives(&shader, &[(0, (Vec3::X * 5.0, 1.0))]);
    // A uniform is read in place.
    has(&shader.wgsl().unwrap(), &["fn tint(i: u32) -> vec3f", "uniforms.params.base_color"]);
}

#[test]
fn a_sampler_is_the_textures_own_unless_rust_names_another() {
    mod named {
        use super::*;
        shader! { #[wgsl(TINT)] pub fn tap(u: f32, map: &Texture2d, filtering: &Texture2d) -> f32; }
    }
    let (smooth, rough) = (photo(), photo().with_sampler(Sampler::NEAREST));
    let taps = shader!(|u: f32| vec3(tap(u, smooth), tap(u, rough), named::tap(u, smooth, rough)));
    assert_eq!(taps.eval(0.375).unwrap(), vec3(0.75, 1.0, 1.0));
    assert!(gpu().map(&taps, &[0.375]).unwrap()[0].abs_diff_eq(vec3(0.75, 1.0, 1.0), 0.01));
}

#[test]
fn entry_points_take_the_builtins_that_rust_leaves_out() {
    let map = photo();
    let vertex = shader!(|| {
        let corner = corner();
        (corner.position, corner.uv)
    });
    let fragment = shader!(|uv: Vec2| main(uv, map));
    let expected = [vec4(1.0, 0.0, 0.5, 2.0), vec4(0.0, 1.0, 1.5, 2.0)];
    assert_eq!(Vec::from_iter(Cpu::new().render(&fragment, 2, 1).unwrap().pixels()), expected);
    let pipeline = gpu()
        .render_pipeline(&RenderProgram::new(&vertex, &fragment), &RenderState::new(crate::gpu::float()))
        .unwrap();
    assert_eq!(
        crate::gpu::row(gpu(), 2, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1)).unwrap(),
        expected
    );
}

const SUMS: &str = "
    override SIZE = 4u;
    struct Totals { calls: atomic<u32>, scale: u32, sums: array<u32> }
    @group(0) @binding(0) var<storage> numbers: array<u32>;
    @group(0) @binding(1) var<storage, read_write> totals: Totals;
    var<workgroup> tile: array<u32, SIZE>;
    var<private> stride = SIZE / 2;

    @compute @workgroup_size(SIZE)
    fn sum(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        tile[lane] = select(0, numbers[id.x], id.x < arrayLength(&numbers));
        for (; stride > 0; stride /= 2) {
            workgroupBarrier();
            if lane < stride { tile[lane] += tile[lane + stride]; }
        }
        totals.sums[id.x / SIZE] = workgroupUniformLoad(&tile[0]) * totals.scale;
        atomicAdd(&totals.calls, 1u);
    }";

#[test]
fn a_compute_entry_point_has_buffers_workgroup_memory_and_barriers() {
    shader! {
        #[derive(Debug, PartialEq)]
        struct Counts { calls: Atomic<u32>, scale: u32 }
        #[wgsl(SUMS)] fn sum(numbers: &Buffer<u32>, totals: &Buffer<u32>);
    }
    let (numbers, start) = (Buffer::new(&[1_u32, 2, 3, 4, 5, 6]), Counts { calls: Atomic(0), scale: 10 });
    let totals = HeadedBuffer::new(start, &[0_u32; 2]);
    let program = ComputeProgram::new(&shader!(|| sum(numbers, totals.tail)), [4, 1, 1]);
    let expected = (Counts { calls: Atomic(8), scale: 10 }, vec![100, 110]);
    Cpu::new().dispatch(&program, [2, 1, 1]).unwrap();
    assert_eq!(totals.get().unwrap(), expected);
    totals.set(start, &[0; 2]);
    dispatch(&program, 2);
    assert_eq!(totals.read(gpu()).unwrap(), expected);

    let wider = ComputeProgram::new(&shader!(|| sum(numbers, totals.tail)), [8, 1, 1]);
    refused(wider.wgsl(), ErrorKind::Shader, "written for workgroups of [4, 1, 1]", "fn sum");
    let diverging = shader!(|| if local_invocation_index > 1 {
        sum(numbers, totals.tail)
    });
    refused(
        ComputeProgram::new(&diverging, [4, 1, 1]).wgsl(),
        ErrorKind::Shader,
        "SUMS:13:13",
        "sum(numbers",
    );
}

const SHARED: &str = "
    struct Cell { value: u32 }
    override SIZE: u32;
    var<workgroup> tile: array<Cell, SIZE * 2>;
    @group(0) @binding(0) var<storage, read_write> cell: Cell;
    @group(0) @binding(1) var<storage, read_write> four: array<u32, 4>;
    @group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
    fn put(at: u32, cell: Cell) { tile[at] = cell; }
    fn take(at: u32) -> u32 { workgroupBarrier(); return tile[at].value; }
    fn raise(at: u32) { four[at] += cell.value; }
    fn paint(at: vec2u) { textureStore(picture, at, vec4f(vec2f(at), 0, 1)); }";

#[test]
fn workgroup_memory_is_the_sources_own_or_a_handle() {
    shader! {
        struct Boxed { value: u32 }
        #[wgsl(SHARED)] fn put(at: u32, cell: Boxed, size: u32);
        #[wgsl(SHARED)] fn take(at: u32, size: u32) -> u32;
    }
    mod named {
        use super::*;
        shader! {
            pub struct Mine { pub value: u32 }
            #[wgsl(SHARED)] pub fn take(at: u32, size: u32, tile: &mut [Mine; 4]) -> u32;
        }
    }
    let (out, mine) = (Buffer::<UVec2>::zeroed(4), Workgroup::<[named::Mine; 4]>::new());
    let swap = shader!(|| {
        let lane = local_invocation_index;
        put(lane, Boxed { value: lane }, 2);
        mine[lane].value = 10 * lane;
        out[lane] = uvec2(take(3 - lane, 2), named::take(3 - lane, 2, &mut mine));
    });
    leaves(&ComputeProgram::new(&swap, [4, 1, 1]), 1, &out, &[3, 2, 1, 0].map(|lane| uvec2(lane, 10 * lane)));
    refused(
        shader!(|size: u32| take(0, size)).wgsl(),
        ErrorKind::Shader,
        "pass a positive constant",
        "fn take",
    );
}

#[test]
fn storage_of_a_fixed_size_is_a_buffer_or_a_value() {
    shader! {
        struct Boxed { value: u32 }
        #[wgsl(SHARED)] fn raise(at: u32, four: &Buffer<u32>, cell: &Buffer<Boxed>);
        #[wgsl(SHARED)] fn paint(at: UVec2, picture: &StorageTexture<D2>);
    }
    mod values {
        use super::*;
        shader! {
            pub struct Boxed { pub value: u32 }
            #[wgsl(SHARED)] pub fn raise(at: u32, four: [u32; 4], cell: Boxed);
        }
    }
    let (four, cell) = (Buffer::new(&[1_u32, 2, 3, 4]), Buffer::new(&[Boxed { value: 10 }]));
    let all = shader!(|| raise(local_invocation_index, four, cell));
    leaves(&ComputeProgram::new(&all, [4, 1, 1]), 1, &four, &[11, 12, 13, 14]);
    let copied = shader!(|| values::raise(0, [0; 4], values::Boxed { value: 1 }));
    refused(
        copied.wgsl(),
        ErrorKind::Shader,
        "it changes `four`, so Rust must pass that as a `&mut`",
        "fn raise",
    );

    let picture = Texture2d::blank(gpu(), [2, 1], tsl_runtime::wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let stored = picture.storage().unwrap();
    dispatch(&ComputeProgram::new(&shader!(|| paint(global_invocation_id.xy, stored)), [2, 1, 1]), 1);
    assert_eq!(Vec::from_iter(picture.read(gpu()).unwrap().pixels()), [Vec4::W, Vec4::X + Vec4::W]);
}

#[test]
fn a_global_that_does_not_fit_is_named() {
    shader! {
        #[wgsl(TINT)] fn weight(i: u32, params: Vec3) -> f32;
        #[wgsl(TINT)] fn tint(i: u32, param: Params) -> Vec3;
        #[wgsl(TINT)] fn tap(u: f32) -> f32;
        #[wgsl(SUMS)] fn sum(numbers: &Buffer<f32>);
    }
    let floats = Buffer::new(&[0.0_f32]);
    let wrong = |result, words, code| refused(result, ErrorKind::Shader, words, code);
    wrong(
        shader!(|| weight(0, Vec3::ONE)).wgsl(),
        "`params` is `Params` in the WGSL, but `Vec3` in Rust",
        "fn weight",
    );
    wrong(
        shader!(|p: Params| tint(0, p)).wgsl(),
        "`param` is not among its globals: `params`, `map`",
        "fn tint",
    );
    wrong(shader!(|| tap(0.0)).wgsl(), "add a parameter `map` for its `texture_2d<f32>`", "fn tap");
    wrong(
        shader!(|| sum(floats)).wgsl(),
        "`numbers` is `array<u32>` in the WGSL, but a `Buffer<f32>`",
        "fn sum",
    );
}
