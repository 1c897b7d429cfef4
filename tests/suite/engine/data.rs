//! Bytes, versions and offsets. The expected ones follow WGSL's rules of layout, worked by hand or by naga.

use std::sync::Arc;

use tsl_runtime::UniformBuffer;
use tsl_runtime::engine::{Bindable, MemoryLayout, TexelFormat};
use tsl_runtime::features::HeadedBuffer;
use tsl_runtime::texture::{D2, Filter};

use super::*;

shader! {
    #[derive(Default)]
    struct Lamp { range: f32, color: Vec3, is_on: bool }

    #[derive(Default)]
    struct Rig { count: u32, lamps: [Lamp; 2], turn: Mat3, weights: [f32; 3], last: Vec2 }
}

#[test]
fn handles_find_their_bindings() -> Result<()> {
    let (first, second, unused) = (Buffer::new(&[1.0_f32]), Buffer::new(&[2.0_f32]), Buffer::new(&[3.0_f32]));
    let (map, shadow, gain) = (ramp(), DepthTexture::from_texels([1, 1], &[0.5])?, Uniform::new(1.0_f32));
    let effect = shader!(|uv: Vec2| map.sample(uv) * second[0] * first[0] * shadow.sample_compare(uv, gain));
    let compiled = RenderProgram::fullscreen(&effect).compile()?;
    for (handle, name) in
        [(first.id(), "first"), (second.id(), "second"), (map.id(), "map"), (shadow.id(), "shadow")]
    {
        let binding = compiled.binding_of(&handle).unwrap();
        let declared = |line: &str| {
            line.starts_with(&format!("@group(1) @binding({})", binding.binding))
                && line.contains(&format!(" {name}:"))
        };
        assert!(compiled.wgsl().lines().any(declared) && binding.handle() == handle, "{name}");
    }
    assert_eq!(compiled.sampler_of(&map).unwrap().name, "map_sampler");
    assert_eq!(compiled.comparison_of(&shadow).unwrap().name, "shadow_sampler_comparison");
    assert!(compiled.sampler_of(&shadow).is_none() && compiled.comparison_of(&map).is_none());
    assert!(compiled.binding_of(&unused).is_none() && compiled.binding_of(&gain).is_none());
    assert_eq!(compiled.member_of(&gain).unwrap().handle(), Some(gain.id()));
    Ok(())
}

#[test]
fn the_block_holds_the_present_values() -> Result<()> {
    let (gain, lamp) =
        (Uniform::new(2.0_f32), Uniform::new(Lamp { range: 3.0, color: vec3(4.0, 5.0, 6.0), is_on: true }));
    let compiled = shader!(|| gain * lamp.range).compile()?;
    let one = f32::from_bits(1);
    assert_eq!(
        floats(&compiled.uniform_bytes()?),
        [2.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 4.0, 5.0, 6.0, one]
    );
    gain.set(7.0);
    assert_eq!(floats(&compiled.uniform_bytes()?)[0], 7.0);
    assert!(shader!(|| 1.0).compile()?.uniform_bytes()?.is_empty());
    assert_error(
        shader!(|| screen_size.x).compile()?.uniform_bytes(),
        ErrorKind::Usage,
        &["set_screen_size"],
    );
    Ok(())
}

#[test]
fn a_kept_block_tells_what_changed() -> Result<()> {
    let (gain, unused) = (Uniform::new(2.0_f32), Uniform::new(0.0_f32));
    let mut uniforms = shader!(|| gain * screen_size).compile()?.uniforms();
    assert!(uniforms.set_screen_size([3, 4]).refresh());
    unused.set(1.0);
    assert!(!uniforms.set_screen_size([3, 4]).set(&unused, 2.0).refresh());
    assert!(uniforms.set_screen_size([5, 4]).refresh());

    assert!(uniforms.set(&gain, 9.0).refresh());
    gain.set(8.0);
    assert!(!uniforms.refresh());
    assert_eq!(floats(uniforms.bytes()?), [9.0, 0.0, 5.0, 4.0]);
    // Looking at the bytes does not hide the change from `refresh`.
    assert_eq!(floats(uniforms.unset(&gain).bytes()?)[0], 8.0);
    assert!(uniforms.refresh() && !uniforms.refresh());
    Ok(())
}

#[test]
fn versions_follow_the_data_and_not_the_handle() -> Result<()> {
    let (a, b) = (Buffer::new(&[1_u32]), Buffer::new(&[1_u32]));
    let step = shader!(|| a[0] = b[0] + 1);
    let compiled = step.compile()?;
    let versions = || [&a, &b].map(|buffer| held_buffer(compiled.binding_of(buffer)).version());
    let [first, second] = versions();
    assert!(first != second && versions() == [first.clone(), second.clone()]);
    a.swap(&b);
    assert_eq!(versions(), [second.clone(), first.clone()]);

    step.eval(())?;
    assert!(second.is_outdated() && !first.is_outdated() && versions()[0] != second);
    b.set(&[1]);
    assert!(first.is_outdated());

    let gain = Uniform::new(1.0_f32);
    let pinned = shader!(|| gain).compile_with(&Placement::new().pin(&gain, 0, 0))?;
    let held = held_buffer(pinned.binding_of(&gain));
    assert_eq!(held.version(), held_buffer(pinned.binding_of(&gain)).version());
    gain.set(2.0);
    assert!(held.version().is_outdated());
    assert_eq!(floats(&held_buffer(pinned.binding_of(&gain)).bytes()?), [2.0, 0.0, 0.0, 0.0]);
    assert_error(held.set_bytes(&[0; 16]), ErrorKind::Usage, &["`set`"]);
    Ok(())
}

#[test]
fn bytes_come_back_as_values() -> Result<()> {
    let flags = HeadedBuffer::new(false, &[(0.0_f32, [false; 2])]);
    let compiled = shader!(|| flags.header = flags.tail[0].1[1]).compile()?;
    let held = held_buffer(compiled.binding_of(&flags));
    let version = held.set_bytes(bytemuck::cast_slice(&[2, 1.5_f32.to_bits(), 0, 7]))?;
    assert_eq!(flags.get()?, (true, vec![(1.5, [false, true])]));
    assert_eq!(shader!(|| flags.header == flags.tail[0].1[1]).eval(()), Ok(true));
    assert_eq!(version, held_buffer(compiled.binding_of(&flags)).version());
    assert_error(held.set_bytes(&[0; 12]), ErrorKind::Usage, &["16 bytes, not 12"]);
    Ok(())
}

#[test]
fn what_no_gpu_could_bind_is_an_error() -> Result<()> {
    let (empty, padded) = (Buffer::<f32>::new(&[]), HeadedBuffer::new(Vec4::ZERO, &[0.0_f32]));
    let compiled = shader!(|| empty[0] + padded.tail.len() as f32).compile()?;
    assert_error(compiled.binding_of(&empty).unwrap().held(), ErrorKind::Usage, &["`empty`", "is empty"]);
    assert_error(
        compiled.binding_of(&padded).unwrap().held(),
        ErrorKind::Usage,
        &["pads its 1 elements to 4"],
    );

    let theirs = Texture2d::blank(crate::support::gpu(), [1, 1], wgpu::TextureFormat::Rgba8Unorm)?;
    let held = held_texture(shader!(|| theirs.load(uvec2(0))).compile()?.binding_of(&theirs));
    assert_error(held.bytes(0), ErrorKind::Usage, &["on a GPU alone"]);
    Ok(())
}

#[test]
fn texels_go_out_and_come_back() -> Result<()> {
    let bright = Texture2d::from_linear(&Image::from_fn(3, 1, |x, _| vec4(x as f32, 0.5, -2.0, 1e6))?)
        .with_mipmaps()?;
    let load = shader!(|level: u32| bright.load_level(uvec2(0), level));
    let held = held_texture(load.compile()?.binding_of(&bright));
    assert_eq!(
        (held.format()?, held.level_count(), held.level_size(1)),
        (TexelFormat::Rgba16Float, 2, [1, 1, 1])
    );
    assert_eq!(*held.bytes(1)?, [0x3c00_u16, 0x3800, 0xc000, 0x7bff].map(u16::to_le_bytes).concat());
    assert_eq!(floats(&held.clone().precise().bytes(0)?)[4..8], [1.0, 0.5, -2.0, 1e6]);

    held.set_bytes(1, bytemuck::cast_slice(&[0x4000_u16, 0, 0x3c00, 0xbc00]))?;
    assert_eq!((load.eval(1)?, load.eval(0)?.w), (vec4(2.0, 0.0, 1.0, -1.0), 1e6));
    assert!(held.version().is_outdated());
    assert_error(held.set_bytes(0, &[0; 8]), ErrorKind::Usage, &["24 bytes, not 8"]);
    assert_error(held.bytes(2), ErrorKind::Usage, &["no level 2"]);

    let (depth, ids) =
        (DepthTexture::from_texels([1, 1], &[1.0])?, Texture::<D2, IVec4>::from_integers([1, 1], &[-1])?);
    let load = shader!(|| (depth.load(uvec2(0)), ids.load(uvec2(0))));
    let compiled = load.compile()?;
    let (depth, ids) = (held_texture(compiled.binding_of(&depth)), held_texture(compiled.binding_of(&ids)));
    assert_eq!((depth.format()?, &*depth.bytes(0)?), (TexelFormat::Depth16Unorm, &[255; 2][..]));
    assert_eq!((ids.format()?, &*ids.bytes(0)?), (TexelFormat::R32Sint, &[255; 4][..]));
    depth.set_bytes(0, &13107_u16.to_le_bytes())?;
    ids.set_bytes(0, &(-5_i32).to_le_bytes())?;
    assert_eq!(load.eval(())?, (0.2, ivec4(-5, 0, 0, 1)));
    Ok(())
}

#[test]
fn a_blended_draw_gets_no_colour_from_clear_texels() -> Result<()> {
    let sprite = Texture2d::from_srgb(&Image::from_rgba8(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0])?);
    let sampled =
        held_texture(shader!(|uv: Vec2| sprite.sample_level(uv, 0.0)).compile()?.binding_of(&sprite));
    assert_eq!(sampled.bytes(0)?[4..], [0, 255, 0, 0]);
    assert_eq!(sampled.clone().blended().bytes(0)?[4..], [255, 0, 0, 0]);
    assert_ne!(sampled.version(), sampled.blended().version());
    let loaded = held_texture(shader!(|| sprite.load(uvec2(1, 0))).compile()?.binding_of(&sprite));
    assert_eq!(loaded.blended().bytes(0)?[4..], [0, 255, 0, 0]);
    Ok(())
}

#[test]
fn samplers_are_as_webgpu_takes_them() -> Result<()> {
    let mut mixed = Sampler::LINEAR.wrap(Wrap::Mirror).anisotropy(8);
    mixed.mipmap = Filter::Nearest;
    let (steep, map) = (ramp().with_sampler(Sampler::LINEAR.anisotropy(200)), ramp().with_sampler(mixed));
    let depth = DepthTexture::from_texels([1, 1], &[0.5])?;
    let exact = Texture2d::from_texels([1, 1], &[Vec4::ONE])?.with_sampler(Sampler::NEAREST);
    let effect = shader!(|uv: Vec2| steep.sample(uv) * map.sample(uv) * exact.sample(uv) * depth.sample(uv));
    let compiled = effect.compile()?;
    let settings = |binding: Option<&Binding>| match binding.unwrap().held() {
        Ok(Held::Sampler(sampler)) => (sampler, binding.unwrap().filters),
        other => panic!("{other:?}"),
    };
    assert_eq!(settings(compiled.sampler_of(&steep)), (Sampler::LINEAR.anisotropy(16), true));
    assert_eq!(settings(compiled.sampler_of(&map)), (mixed.anisotropy(1), true));
    assert_eq!(settings(compiled.sampler_of(&depth)), (Sampler::NEAREST, false));
    assert_eq!(settings(compiled.sampler_of(&exact)), (Sampler::NEAREST, false));
    exact.set_sampler(Sampler::LINEAR);
    assert_error(compiled.sampler_of(&exact).unwrap().held(), ErrorKind::Usage, &["compile again"]);
    assert!(effect.compile()?.binding_of(&exact).unwrap().filters);
    Ok(())
}

/// Holds `ours` against the offsets that naga gives the declared type.
fn assert_offsets(
    module: &naga::Module,
    theirs: naga::Handle<naga::Type>,
    offset: u32,
    ours: MemoryLayout,
) -> usize {
    assert_eq!(ours.offset(), offset, "{}", ours.type_name());
    match &module.types[theirs].inner {
        naga::TypeInner::Struct { members, .. } => {
            let fields = members.iter().zip(ours.fields());
            fields
                .map(|(member, (_, field))| assert_offsets(module, member.ty, offset + member.offset, field))
                .sum()
        }
        naga::TypeInner::Array { base, stride, .. } => (0..ours.element_count())
            .map(|index| {
                assert_offsets(module, *base, offset + index * stride, ours.element(index).unwrap()).max(1)
            })
            .sum(),
        _ => 1,
    }
}

#[test]
fn nested_offsets_are_those_of_the_wgsl() -> Result<()> {
    let (first, in_block, apart) =
        (Uniform::new(0.0_f32), Uniform::<Rig>::default(), UniformBuffer::new(Rig::default()));
    let stored = HeadedBuffer::new(Lamp::default(), &[Rig::default()]);
    let compiled = shader!(|| first * in_block.last * apart.last * stored.tail[0].last).compile()?;
    let module = naga::front::wgsl::parse_str(compiled.wgsl()).unwrap();
    let declared = |name: &str| {
        module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some(name)).unwrap().1.ty
    };
    let members = |ty| match &module.types[ty].inner {
        naga::TypeInner::Struct { members, .. } => members,
        other => panic!("{other:?}"),
    };
    let (member, layout) =
        (&members(declared("uniforms"))[1], compiled.member_of(&in_block).unwrap().layout());
    assert_eq!(assert_offsets(&module, member.ty, member.offset, layout), 12);
    assert_eq!(
        assert_offsets(&module, declared("apart"), 0, compiled.binding_of(&apart).unwrap().layout().unwrap()),
        12
    );

    let (binding, [header, tail]) = (compiled.binding_of(&stored).unwrap(), &members(declared("headed"))[..])
    else {
        panic!()
    };
    let naga::TypeInner::Array { base, .. } = module.types[tail.ty].inner else { panic!() };
    assert_eq!(assert_offsets(&module, header.ty, 0, binding.header_layout().unwrap()), 3);
    assert_eq!(assert_offsets(&module, base, tail.offset, binding.layout().unwrap()), 12);

    let column = layout.field("turn").and_then(|turn| turn.element(2)).unwrap();
    assert_eq!(
        (column.offset(), column.element(1).unwrap().offset(), column.components().unwrap().count),
        (128, 132, 3)
    );
    assert!(layout.field("nothing").is_none() && layout.element(0).is_none() && column.element(3).is_none());
    Ok(())
}

#[test]
fn an_external_handle_is_no_use_to_the_cpu_or_a_gpu() -> Result<()> {
    let (map, heights) = (Texture2d::external(Arc::new(7_u32)), Buffer::<f32>::external(Arc::new(())));
    let (size, length) = (shader!(|| map.size()), shader!(|| heights.len()));
    assert_error(size.eval(()), ErrorKind::Eval, &["`map`", "engine's own"]);
    assert_error(length.eval(()), ErrorKind::Eval, &["`heights`", "engine's own"]);
    assert_error(crate::support::gpu().map(&size, &[()]), ErrorKind::Usage, &["another engine's"]);
    let Held::External(payload) = size.compile()?.binding_of(&map).unwrap().held()? else { panic!() };
    assert_eq!(payload.downcast_ref(), Some(&7_u32));

    assert_error(map.storage(), ErrorKind::Usage, &["needs a format"]);
    assert_error(Texture2d::external_storage(Arc::new(()), "r32uint"), ErrorKind::Usage, &["r32float"]);
    let canvas = Texture2d::external_storage(Arc::new(()), "rgba16float")?.storage()?;
    assert!(
        shader!(|| canvas.store(uvec2(0), Vec4::ONE))
            .wgsl()?
            .contains("texture_storage_2d<rgba16float, write>")
    );
    Ok(())
}
