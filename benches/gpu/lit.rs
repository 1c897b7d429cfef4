//! The renderer's own lighting: its speed on the GPU, and the time to build it.

use std::f32::consts::TAU;
use std::time::Instant;

use tsl_runtime::Result;
use tsl_runtime::engine::Held;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Environment, Light, MaterialPass, Mesh, Object, Renderer, Scene};
use tsl_runtime::viewer::{FORMAT, render_pass};
use tsl_runtime::wgpu::{self, BindingResource, BufferUsages as Usage};

use super::{Bench, by_hand};

const EYE: Vec3 = vec3(0.0, 0.0, 2.0);
const CONE: f32 = 0.8;
const LAYERS: usize = 4;

/// A position and a colour.
fn lamp(index: usize, count: usize) -> (Vec3, Vec3) {
    let turn = Vec2::from_angle(TAU * index as f32 / count as f32);
    (turn.extend(1.0), (0.5 + 0.5 * turn).extend(0.5))
}

/// One sun, a quarter spot lights, and the rest point lights.
fn lights(count: usize) -> Vec<Light> {
    let light = |(index, (position, color))| match index {
        0 => Light::directional(position, Vec3::ZERO, color),
        _ if index < count - count / 4 => Light::point(position, color).falloff(9.0, 2.0),
        _ => Light::spot(position, Vec3::ZERO, color).falloff(9.0, 2.0).cone(CONE, 0.5),
    };
    (0..count).map(|index| lamp(index, count)).enumerate().map(light).collect()
}

fn camera() -> Camera {
    Camera::perspective(0.9, 1.0, 0.1, 9.0).looking(EYE, Vec3::ZERO)
}

impl Bench {
    /// A standard material that fills the view four times over, under an environment and eight lights.
    pub fn material(&self) -> Result<()> {
        let (gpu, device) = (&self.gpu, self.gpu.device());
        let sky = Image::decode(include_bytes!("../../tests/data/lighting/sky.hdr"))?;
        let environment = Environment::from_image(gpu, &sky)?;
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(Vec2::from);
        let (positions, normals) =
            (corners.map(|at| at.extend(0.0)), corners.map(|at| at.extend(1.0).normalize()));
        let (color, roughness, metalness) = (vec3(0.8, 0.5, 0.3), 0.35, 0.6);
        let material = Material::standard().color(color).roughness(roughness).metalness(metalness).build()?;
        let mut scene = Scene::new(camera());
        scene.objects =
            vec![Object::new(&Mesh::builder(&positions).normals(&normals).build()?, &material); LAYERS];
        (scene.lights, scene.environment) = (lights(8), Some(environment.clone()));

        let Camera { view, projection, .. } = scene.camera;
        let columns = |matrix: Mat4| [0, 1, 2, 3].map(|index| matrix.col(index));
        let mut uniforms = [projection * view, view, Mat4::IDENTITY, Mat4::IDENTITY].map(columns).concat();
        uniforms.extend([EYE.extend(1.0), color.extend(roughness), Vec3::ZERO.extend(metalness), Vec4::W]);
        uniforms.push(Vec4::from([1, 6, 8, 0].map(f32::from_bits)));
        let mut lamps = Vec::from_iter((0..8).map(|index| lamp(index, 8)).flat_map(|(position, color)| {
            let cone = vec4(CONE.cos(), (0.5 * CONE).cos(), 0.0, 0.0);
            [color.extend(9.0), position.extend(2.0), position.normalize().extend(0.0), cone]
        }));
        lamps.resize(4 * 128, Vec4::ZERO);
        let vertices = Vec::from_iter(
            (0..6).flat_map(|index| [positions[index], normals[index]].map(|it| it.extend(0.0))),
        );
        let layout = wgpu::VertexBufferLayout {
            array_stride: 32,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
        };
        let (linear, mipmap_filter) = (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            mipmap_filter,
            ..Default::default()
        };
        let (state, mut renderer) = (RenderState::new(FORMAT).cull(wgpu::Face::Back), Renderer::new(gpu));
        let draw = by_hand::draw(
            device,
            include_str!("material.wgsl"),
            &[
                by_hand::buffer(device, Usage::UNIFORM, &uniforms).as_entire_binding(),
                by_hand::buffer(device, Usage::UNIFORM, &lamps).as_entire_binding(),
                BindingResource::TextureView(&split_sum_table(&material)?.view(gpu)?),
                BindingResource::TextureView(&baked(gpu, &environment)?),
                BindingResource::Sampler(&device.create_sampler(&sampler)),
            ],
            &state,
            Some((by_hand::buffer(device, Usage::VERTEX, &vertices), layout)),
            [6, LAYERS as u32],
        );
        self.compare(
            "material, 8 lights",
            &mut |encoder| {
                render_pass(gpu, encoder, Some(&self.view), None, |pass| renderer.draw(pass, &state, &scene))
            },
            &mut |encoder| self.raw_pass(encoder, &draw),
        )
    }

    /// From a new standard material to its first picture, the driver's compiler included.
    pub fn first_frames(&self) -> Result<()> {
        let (ball, mut times) = (Mesh::sphere(8)?, [Vec::new(), Vec::new()]);
        for round in 0..14 {
            // A constant of its own keeps each out of every cache, those on disk too.
            let (which, tint) = ((round + round / 2) % 2, fastrand::f32());
            let mut scene = Scene::new(camera());
            scene.lights = lights([4, 128][which]);
            let start = Instant::now();
            let unique = Patch::new("unique").color(shader!(|color: Vec4, _: Surface| color * tint));
            scene.objects.push(Object::new(&ball, &Material::standard().patch(unique).build()?));
            self.time(&mut |encoder| Renderer::new(&self.gpu).render_into(encoder, &self.view, &scene))?;
            times[which].push(start.elapsed().as_secs_f64() * 1e3);
        }
        let [few, many] = times.map(|mut times| *times.select_nth_unstable_by(3, f64::total_cmp).1);
        println!(
            "first frame: {few:.0} ms with 4 lights, {many:.0} ms with 128, a ratio of {:.3}",
            many / few
        );
        Ok(())
    }
}

/// A copy of the one 2D texture that a plain standard material reads.
fn split_sum_table(material: &Material) -> Result<Texture2d> {
    let compiled = material.program(&MaterialPass::color(&camera(), &[])?)?.compile()?;
    let table = compiled.interface().bindings.iter().find_map(|binding| match binding.held() {
        Ok(Held::Texture(table)) => Some(table.precise()),
        _ => None,
    });
    let table = table.expect("a standard material has a table");
    let ([width, height, _], bytes) = (table.size(), table.bytes(0)?);
    let texels = bytes.chunks(16).map(bytemuck::pod_read_unaligned).collect();
    Ok(Texture2d::from_linear(&Image::from_pixels(width, height, texels)?))
}

/// A copy of the prefiltered cube.
fn baked(gpu: &Gpu, environment: &Environment) -> Result<wgpu::TextureView> {
    let (cube, radiance) =
        (TextureCube::blank_with_levels(gpu, [512; 2], FORMAT, 6)?, environment.radiance()?);
    let (face, roughness) = (Uniform::new(0_u32), Uniform::new(0.0_f32));
    let copy = shader!(|uv: Vec2| {
        let (s, t) = (2.0 * uv.x - 1.0, 2.0 * uv.y - 1.0);
        let ways = [
            vec3(1, -t, -s),
            vec3(-1, -t, s),
            vec3(s, 1, t),
            vec3(s, -1, -t),
            vec3(s, -t, 1),
            vec3(-s, -t, -1),
        ];
        vec4(radiance(ways[face], roughness), 1.0)
    });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    for (layer, level) in (0..36).map(|index| (index % 6, index / 6)) {
        face.set(layer);
        roughness.set(if level == 0 { 0.0 } else { 3_f32.powf(0.5 * (level as f32 - 5.0)) });
        gpu.fill(&mut encoder, &cube.slice(gpu, layer, level)?, &copy)?;
    }
    gpu.queue().submit([encoder.finish()]);
    let dimension = Some(wgpu::TextureViewDimension::Cube);
    Ok(cube
        .view(gpu)?
        .texture()
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
}
