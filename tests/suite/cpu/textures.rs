//! Every texture function on every shape, with the GPU as the reference.

use std::panic::Location;

use tsl_runtime::__private::graph::*;
use tsl_runtime::glam::{Vec2, Vec3, Vec4, vec2};
use tsl_runtime::{Cpu, Shader, Value};

use crate::support::gpu;

const COLOR: TextureClass = TextureClass::Color { scalar: Scalar::F32, multisampled: false };
const DEPTH: TextureClass = TextureClass::Depth { multisampled: false };
const SHAPES: [(Dimension, [u32; 3]); 6] = [
    (Dimension::D1, [7, 1, 1]),
    (Dimension::D2, [12, 7, 1]),
    (Dimension::D2Array, [8, 5, 3]),
    (Dimension::D3, [8, 5, 6]),
    (Dimension::Cube, [8, 8, 6]),
    (Dimension::CubeArray, [4, 4, 12]),
];

fn samplers() -> [Sampler; 4] {
    let mut mixed = Sampler::LINEAR.compare(Compare::Greater);
    (mixed.magnify, mixed.mipmap) = (Filter::Nearest, Filter::Nearest);
    mixed.wrap = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
    [Sampler::LINEAR, Sampler::LINEAR.wrap(Wrap::Mirror), Sampler::NEAREST.wrap(Wrap::Repeat), mixed]
}

/// Noise, and other noise in each level.
fn texture(dimension: Dimension, class: TextureClass, size: [u32; 3], sampler: Sampler) -> Resource {
    let mut random = fastrand::Rng::with_seed(3);
    let levels = (0..if dimension == Dimension::D1 { 1 } else { 3 }).map(|level| {
        let [width, height, depth] = size.map(|side| (side >> level).max(1));
        let texels = 0..width * height * if dimension == Dimension::D3 { depth } else { size[2] };
        match class {
            DEPTH => Texels::Words(texels.map(|_| [random.f32().to_bits(), 0, 0, 0]).collect()),
            _ => Texels::Unorm(texels.map(|_| random.u32(..).to_le_bytes()).collect()),
        }
    });
    let contents = Contents::Texture(TextureData::new(size, levels.collect()), sampler);
    Resource::new(ResourceKind::Texture(TextureType { dimension, class }), contents)
}

/// A coordinate, a layer, a level, and two slopes.
type Site = (Vec3, i32, f32, Vec3, Vec3);
type Access = Shader<fn(Vec3, i32, f32, Vec3, Vec3) -> Vec4>;
/// Makes the operation from the level and the slopes.
type MakeOp = fn(&mut Builder, ValueId, [ValueId; 2]) -> TextureOp;

fn shader_of(texture: &Resource, make: MakeOp, offset: [i8; 3]) -> Access {
    let ResourceKind::Texture(TextureType { dimension, .. }) = texture.kind() else { unreachable!() };
    let mut builder = Builder::new("access", Location::caller());
    let [coordinate, layer, level, x, y] =
        [0, 1, 2, 3, 4].map(|index| builder.param("site", Site::TYPE.part(index)));
    let axes: &[u8] = match dimension {
        Dimension::D1 => &[0],
        Dimension::D2 | Dimension::D2Array => &[0, 1],
        _ => &[0, 1, 2],
    };
    let [mut coordinate, x, y] = [coordinate, x, y].map(|vector| builder.swizzle(vector, axes));
    let op = make(&mut builder, level, [x, y]);
    if let TextureOp::Load(_) = op {
        coordinate = builder.cast(coordinate, Scalar::I32);
    }
    let is_array = matches!(dimension, Dimension::D2Array | Dimension::CubeArray);
    let coordinate = Some(coordinate)
        .filter(|_| !matches!(op, TextureOp::Size(_) | TextureOp::Levels | TextureOp::Layers));
    let texture = builder.resource(texture, "texture");
    let result = builder.texture(TextureCall {
        in_any_stage: false,
        texture,
        op,
        coordinate,
        layer: coordinate.and(is_array.then_some(layer)),
        offset,
        exact_slopes: false,
    });
    let result = builder.cast(result, Scalar::F32);
    let last = builder.ty(result).width() - 1;
    let result = builder.swizzle(result, &[0, 1, 2, 3].map(|component| last.min(component)));
    builder.return_(Some(result));
    Shader::from_function(Ok(builder.finish(Vec4::TYPE)))
}

/// A GPU weighs texels in 256ths and estimates levels, so near a boundary it may land on the other side.
#[track_caller]
fn assert_close(what: &str, on_cpu: &[Vec4], on_gpu: &[Vec4], tolerance: f32) {
    let differing: Vec<_> =
        on_cpu.iter().zip(on_gpu).enumerate().filter(|(_, (a, b))| !a.abs_diff_eq(**b, tolerance)).collect();
    assert!(
        differing.len() * 50 <= on_cpu.len(),
        "{what}: {} differ, such as {:?}",
        differing.len(),
        differing[0]
    );
    assert!(on_cpu.iter().any(|&value| value != Vec4::ZERO), "{what}: all are zero");
}

fn compare(what: &str, texture: &Resource, make: MakeOp, offset: [i8; 3], sites: &[Site]) {
    let shader = shader_of(texture, make, offset);
    let (on_cpu, on_gpu) = (Cpu::new().map(&shader, sites).unwrap(), gpu().map(&shader, sites).unwrap());
    assert_close(&format!("{what} of {texture:?}"), &on_cpu, &on_gpu, 0.02);
}

fn sites() -> Vec<Site> {
    let mut random = fastrand::Rng::with_seed(4);
    let mut signed = move || random.f32() * 2.0 - 1.0;
    let site = |number| {
        let coordinate = Vec3::new(signed(), signed(), signed()) * 1.5;
        // Whole levels for each of the three axes in turn, since GPUs only estimate those between.
        let slope = Vec3::AXES[number as usize % 3] * [0.01, 50.0][number as usize % 2];
        (coordinate, number % 5 - 1, 1.0 + 1.5 * signed(), slope, slope * signed())
    };
    (0..400).map(site).collect()
}

#[test]
fn samples_and_gathers_of_colours() {
    for (dimension, size) in SHAPES {
        let is_cube = matches!(dimension, Dimension::Cube | Dimension::CubeArray);
        for (number, sampler) in samplers().into_iter().enumerate() {
            let texture = texture(dimension, COLOR, size, sampler);
            let offset = if is_cube || dimension == Dimension::D1 || number == 0 {
                [0; 3]
            } else {
                [2, -3, i8::from(dimension == Dimension::D3)]
            };
            let name = |op| format!("{op} with sampler {number}");
            compare(&name("level"), &texture, |_, level, _| TextureOp::SampleLevel(level), offset, &sites());
            if dimension != Dimension::D1 && number == 0 {
                compare(
                    &name("grad"),
                    &texture,
                    |_, _, [x, y]| TextureOp::SampleGrad(x, y),
                    offset,
                    &sites(),
                );
            }
            if !matches!(dimension, Dimension::D1 | Dimension::D3) && number < 2 {
                compare(&name("gather"), &texture, |_, _, _| TextureOp::Gather(2), offset, &sites());
            }
        }
    }
}

#[test]
fn samples_and_comparisons_of_depth() {
    let sites: Vec<Site> =
        sites().into_iter().map(|(at, layer, level, x, y)| (at, layer, level / 2.0, x, y)).collect();
    for (dimension, size) in
        SHAPES.into_iter().filter(|shape| !matches!(shape.0, Dimension::D1 | Dimension::D3))
    {
        for sampler in [Sampler::LINEAR, Sampler::NEAREST.wrap(Wrap::Repeat).compare(Compare::Greater)] {
            let texture = texture(dimension, DEPTH, size, sampler);
            compare("compare", &texture, |_, depth, _| TextureOp::SampleCompareLevel(depth), [0; 3], &sites);
            compare("gather", &texture, |_, depth, _| TextureOp::GatherCompare(depth), [0; 3], &sites);
            compare(
                "level",
                &texture,
                |builder, level, _| TextureOp::SampleLevel(builder.cast(level, Scalar::I32)),
                [0; 3],
                &sites,
            );
        }
    }
}

#[test]
fn loads_and_sizes() {
    let site = |number: i32| {
        let texel = Vec3::new((number % 2) as f32, (number % 3 / 2) as f32, (number % 5 / 2) as f32);
        (texel, number % 3, (number % 7 / 4) as f32, Vec3::ZERO, Vec3::ZERO)
    };
    for (dimension, size) in SHAPES {
        let sites: Vec<Site> = (0..if dimension == Dimension::D1 { 4 } else { 49 }).map(site).collect();
        let texture = texture(dimension, COLOR, size, Sampler::LINEAR);
        if !matches!(dimension, Dimension::Cube | Dimension::CubeArray) {
            compare(
                "load",
                &texture,
                |builder, level, _| TextureOp::Load(Some(builder.cast(level, Scalar::I32))),
                [0; 3],
                &sites,
            );
        }
        // One at a time, because Mesa's software driver answers a whole batch for its first level.
        for site in sites.chunks(1).step_by(4).take(2) {
            compare(
                "size",
                &texture,
                |builder, level, _| TextureOp::Size(Some(builder.cast(level, Scalar::U32))),
                [0; 3],
                site,
            );
        }
        compare("levels", &texture, |_, _, _| TextureOp::Levels, [0; 3], &sites);
        if matches!(dimension, Dimension::D2Array | Dimension::CubeArray) {
            compare("layers", &texture, |_, _, _| TextureOp::Layers, [0; 3], &sites);
        }
    }
}

#[test]
fn pixels_choose_their_level_from_their_neighbours() {
    let texture = texture(Dimension::D2, COLOR, [16, 16, 1], Sampler::LINEAR.wrap(Wrap::Repeat));
    // In 17 x 9 pixels, these make a pixel as large as half a texel, and as 1, 2 and 4 texels.
    for (texels, bias) in [(0.5, 0.0), (1.0, 1.0), (2.0, 0.0), (4.0, 0.0), (4.0, -1.5)] {
        let mut builder = Builder::new("scaled", Location::caller());
        let uv = builder.param("uv", Vec2::TYPE);
        let scale = (vec2(17.0, 9.0) / 16.0 * texels).to_array().map(f32::to_bits);
        let scale = builder.constant(Vec2::TYPE, scale.into_iter().collect());
        let (coordinate, texture) =
            (Some(builder.op(Op::Mul, &[uv, scale])), builder.resource(&texture, "noise"));
        let op = if bias == 0.0 { TextureOp::Sample } else { TextureOp::SampleBias(builder.float(bias)) };
        let color = builder.texture(TextureCall::new(texture, op, coordinate));
        builder.return_(Some(color));
        let shader = Shader::from_function(Ok(builder.finish(Vec4::TYPE)));
        let [on_cpu, on_gpu] = [Cpu::new().render(&shader, 17, 9), gpu().render(&shader, 17, 9)]
            .map(|image| image.unwrap().pixels().collect::<Vec<_>>());
        assert_close(&format!("{texels} texels, bias {bias}"), &on_cpu, &on_gpu, 0.02);
    }
}
