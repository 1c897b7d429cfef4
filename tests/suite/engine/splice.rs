//! Functions that the engine's own WGSL calls.

use tsl_runtime::engine::{Bindable, Splice, VariableRole};

use super::plain_wgpu::stranger;
use super::*;

shader! {
    struct Hit { filter: Vec3, pair: (f32, [u32; 2]) }
}

fn validate(text: &str) {
    let module =
        naga::front::wgsl::parse_str(text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all())
        .validate(&module)
        .unwrap();
}

#[test]
fn a_function_tells_its_signature() -> Result<()> {
    let shade = shader!(|hit: Hit| {
        if !front_facing {
            discard();
        }
        (hit.filter, frag_coord.x)
    });
    let function = shade.compile_with(&Placement::new().prefix("a_"))?.function().unwrap();
    let parameters = function.parameters.iter().map(|parameter| (&*parameter.ty.name, parameter.builtin));
    assert_eq!(
        Vec::from_iter(parameters),
        [("a_Hit", None), ("vec4f", Some("position")), ("bool", Some("front_facing"))]
    );
    let [(filter, _), (_, pair)] = &function.parameters[0].ty.fields[..] else { panic!() };
    assert_eq!((&**filter, &*pair.fields[1].1.name), ("filter_", "array<u32, 2>"));
    assert!(function.discards && function.result.unwrap().fields.len() == 2);

    let nothing = shader!(|| {}).compile()?.function().unwrap();
    assert!(nothing.result.is_none() && !nothing.discards);
    assert!(RenderProgram::fullscreen(&shader!(|| Vec4::ONE)).compile()?.function().is_none());
    Ok(())
}

#[test]
fn two_modules_and_their_directives_stand_beside_the_engines_code() -> Result<()> {
    let map = ramp();
    let effect = shader!(|uv: Vec2| if uv.x > 0.5 { map.sample(uv).r } else { 0.0 });
    let [first, second] = [("a_", 0), ("b_", 2)].map(|(prefix, first)| {
        effect.compile_with(&Placement::new().prefix(prefix).bindings(0, first)).unwrap()
    });
    assert_eq!(first.directives().trim(), "diagnostic(off, derivative_uniformity);");
    assert_eq!([first.directives(), first.declarations()].concat(), first.wgsl());
    let [a, b] = [&first, &second].map(|compiled| compiled.function().unwrap().name);
    let theirs = format!(
        "const map = 1.0; @fragment fn main(@location(0) uv: vec2f) -> @location(0) f32 {{ return {a}(uv) + {b}(uv) * map; }}"
    );
    validate(&[first.directives(), &theirs, first.declarations(), second.declarations()].concat());
    assert_eq!(shader!(|| 1.0).compile()?.directives(), "");
    Ok(())
}

#[test]
fn a_splice_runs_between_the_engines_entry_points() -> Result<()> {
    let (gain, worn) = (Uniform::new(2.0_f32), Varying::<(bool, Vec2)>::new());
    let place = shader!(|| {
        worn = (true, vec2(gain, 3.0));
        vec4([vec2(-1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)][vertex_index], 0.0, 1.0)
    });
    let paint = shader!(|| vec4(worn.1 * gain, screen_size.x, if worn.0 { 1.0 } else { 0.0 }));
    let splice =
        Splice::new(&Placement::new().prefix("tsl_")).vertex("place", &place).fragment("paint", &paint);
    let compiled = splice.compile()?;
    let inputs = compiled
        .functions()
        .into_iter()
        .map(|function| (function.name, function.parameters[0].builtin.unwrap()));
    assert_eq!(
        Vec::from_iter(inputs),
        [("tsl_place".into(), "vertex_index"), ("tsl_paint".into(), "screen_size")]
    );
    let (block, variable) =
        (compiled.interface().uniforms.as_ref().unwrap(), compiled.variable_of(&worn).unwrap());
    assert!(block.visibility.vertex && block.visibility.fragment && block.members.len() == 1);
    assert!(
        variable.role == VariableRole::Varying
            && variable.is_read_by_fragment
            && variable.handle() == Some(worn.id())
    );

    let [mut members, mut sent, mut received] = [const { String::new() }; 3];
    for (i, part) in variable.parts.iter().enumerate() {
        let interpolate = if part.interpolate.is_empty() { "perspective" } else { part.interpolate };
        members += &format!("@location({i}) @interpolate({interpolate}) v{i}: {},", part.crossing);
        sent += &format!("out.v{i} = {}({});", part.crossing, part.place);
        received += &format!("{} = {}(in.v{i});", part.place, part.ty);
    }
    let text = format!(
        "{}struct Out {{ @builtin(position) clip: vec4f, {members} }}
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> Out {{ var out: Out; out.clip = tsl_place(i); {sent} return out; }}
        @fragment fn fragment(in: Out) -> @location(0) vec4f {{ {received} return tsl_paint(vec2f(640.0)); }}",
        compiled.wgsl()
    );

    let (engine, format) = (stranger(), float());
    let (device, target) = (&engine.device, engine.blank([1, 1], format));
    let source = wgpu::ShaderSource::Wgsl(text.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let uniforms = engine.filled(&compiled.uniform_bytes()?);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }];
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
    in_pass(crate::support::gpu(), &target, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(engine.read_pixels(target.texture()), [vec4(4.0, 6.0, 640.0, 1.0)]);
    Ok(())
}

#[test]
fn a_splice_tells_its_other_variables() -> Result<()> {
    let bones = Attribute::<Mat2>::per_instance();
    let compiled = Splice::new(&Placement::new())
        .vertex("place", &shader!(|p: Vec2| bones * p))
        .fragment("sink", &shader!(|| set_frag_depth(0.5)))
        .compile()?;
    let told = compiled.variables().iter().map(|variable| {
        (variable.name, variable.role, Vec::from_iter(variable.parts.iter().map(|part| &*part.place)))
    });
    let [bones, depth] = &Vec::from_iter(told)[..] else { panic!() };
    assert!(
        matches!(bones, ("bones", VariableRole::Attribute { per_instance: true }, parts) if *parts == ["bones[0]", "bones[1]"])
    );
    assert_eq!((depth.1, depth.2.len()), (VariableRole::Output("frag_depth"), 1));
    Ok(())
}

#[test]
fn each_function_keeps_the_rules_of_its_stage() -> Result<()> {
    let (map, new) = (ramp(), || Splice::new(&Placement::new()));
    let sample = shader!(|uv: Vec2| map.sample(uv));
    assert_error(new().vertex("a", &sample).compile(), ErrorKind::Shader, &["only in a fragment shader"]);
    assert_error(new().compile(), ErrorKind::Usage, &["no functions"]);
    // The engine may pass each invocation something else.
    let waits = shader!(|i: u32| if i > 0 {
        workgroup_barrier()
    });
    assert_error(
        new().compute("a", &waits).compute("b", &shader!(|| {})).compile(),
        ErrorKind::Shader,
        &["barrier"],
    );

    // No stage's boundary limits the parameters, and any name is safe.
    let wide = shader!(|all: [u64; 600]| all[0]);
    let compiled = new().vertex("fn", &wide).fragment("again", &wide).fragment("a b;", &sample).compile()?;
    assert_eq!(
        Vec::from_iter(compiled.functions().into_iter().map(|function| function.name)),
        ["fn_", "fn_", "a_b_"]
    );
    Ok(())
}

#[test]
fn equal_code_shares_its_text_but_not_its_handles() -> Result<()> {
    let make = |value: f32, factor: f32, shares: bool| {
        let (gain, map, lights) = (Uniform::new(value), ramp(), Buffer::new(&[value]));
        let other = if shares { gain.clone() } else { Uniform::new(value) };
        let lift = |gain: &Uniform<f32>| shader!(|| gain * factor);
        let splice = Splice::new(&Placement::new().pin(&lights, 0, 0))
            .vertex("a", &lift(&other))
            .fragment("b", &shader!(|uv: Vec2| map.sample(uv) * gain * lights[0]));
        (splice, gain, map, lights)
    };
    let ((first, old_gain, ..), (second, gain, map, lights)) = (make(1.0, 3.0, true), make(2.0, 3.0, true));
    assert_eq!(first.fingerprint()?, second.fingerprint()?);
    let known = first.compile()?;
    let compiled = second.compile_like(&second.compile_like(&known)?)?;
    assert!(std::ptr::eq(compiled.wgsl(), known.wgsl()));
    assert!(
        compiled.member_of(&gain).is_some()
            && compiled.member_of(&old_gain).is_none()
            && compiled.sampler_of(&map).is_some()
    );
    assert_eq!((floats(&compiled.uniform_bytes()?)[0], floats(&known.uniform_bytes()?)[0]), (2.0, 1.0));
    assert_eq!(floats(&held_buffer(compiled.binding_of(&lights)).bytes()?), [2.0]);

    for (other, ..) in [make(1.0, 4.0, true), make(1.0, 3.0, false)] {
        assert_ne!(other.fingerprint()?, first.fingerprint()?);
        assert_eq!(other.compile_like(&known)?.wgsl(), other.compile()?.wgsl());
    }
    Ok(())
}
