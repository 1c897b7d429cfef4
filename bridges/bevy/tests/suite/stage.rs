//! One app for all tests, which take turns, since Bevy needs seconds to compose its shaders.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{LazyLock, mpsc};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::log::{Level, LogPlugin};
use bevy::mesh::VertexAttributeValues;
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::error_handler::RenderErrorHandler;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::WgpuSettings;
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::shader::ShaderCacheError;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use tsl_bevy::TslError;
use tsl_bevy::prelude::*;

pub const SIZE: u32 = 128;

pub struct Stage {
    pub app: App,
    pub target: Handle<Image>,
}

#[derive(Component)]
struct Prop;

#[derive(Resource, Default)]
struct Errors(Vec<String>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passes {
    Forward,
    Prepass,
    Deferred,
}

/// A blended material that shows the motion vectors behind it.
#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct MotionView {}

impl MotionView {
    const SHADER: Handle<Shader> = bevy::asset::uuid_handle!("0b8f6d52-7c1e-4f39-a6d4-91e35c2b7f08");

    pub fn new(stage: &mut Stage) -> Self {
        let text = "@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(0.25 + 8.0 * bevy_pbr::prepass_utils::prepass_motion_vector(at, 0u), 0.0, 1.0);
        }";
        let mut shaders = stage.app.world_mut().resource_mut::<Assets<Shader>>();
        shaders.insert(&Self::SHADER, Shader::from_wgsl(text, "motion_view.wgsl")).unwrap();
        Self {}
    }
}

impl Material for MotionView {
    fn fragment_shader() -> bevy::shader::ShaderRef {
        Self::SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

/// sRGB bytes, row by row.
#[derive(Clone)]
pub struct Picture(pub Vec<[u8; 4]>);

/// Runs `test` on an empty stage. It fails on any [`TslError`] that it does not take.
pub fn on_stage(test: fn(&mut Stage) -> Result) {
    type Turn = (fn(&mut Stage) -> Result, mpsc::Sender<std::thread::Result<()>>);
    static TURNS: LazyLock<mpsc::Sender<Turn>> = LazyLock::new(|| {
        let (sender, turns) = mpsc::channel::<Turn>();
        let serve = move || {
            let mut kept = None;
            for (test, done) in turns {
                // A panic drops the stage, and the next test gets a new one.
                _ = done.send(catch_unwind(AssertUnwindSafe(|| {
                    let mut stage = kept.take().unwrap_or_else(|| {
                        Stage::new(default(), false, MaterialPlugin::<MotionView>::default())
                    });
                    test(&mut stage).unwrap();
                    assert_eq!(stage.errors(), [""; 0]);
                    stage.clear();
                    kept = Some(stage);
                })));
            }
        };
        std::thread::Builder::new().stack_size(32 << 20).spawn(serve).unwrap();
        sender
    });
    let (done, outcome) = mpsc::channel();
    TURNS.send((test, done)).unwrap();
    outcome.recv().unwrap().unwrap_or_else(|panic| resume_unwind(panic));
}

impl Stage {
    pub fn new<M>(settings: WgpuSettings, is_pipelined: bool, more: impl bevy::app::Plugins<M>) -> Self {
        let mut plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin {
                render_creation: settings.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>();
        if !is_pipelined {
            plugins = plugins.disable::<PipelinedRenderingPlugin>();
        }
        let mut app = App::new();
        app.add_plugins((plugins, TslPlugin))
            .add_plugins(more)
            .insert_resource(RenderErrorHandler(|error, _, _| panic!("{}", error.description)))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(DirectionalLightShadowMap { size: 256 })
            .init_resource::<Errors>()
            .add_systems(Update, |mut new: MessageReader<TslError>, mut all: ResMut<Errors>| {
                for error in new.read() {
                    assert!(error.location().is_some_and(|at| at.file().starts_with("tests")), "{error:?}");
                    all.0.push(error.message().to_owned());
                }
            });
        app.finish();
        app.cleanup();
        let mut target = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8UnormSrgb, None);
        target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        Self { target: app.world_mut().add_asset(target), app }
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.app.world_mut().add_asset(asset)
    }

    pub fn edit<A: Asset>(&mut self, handle: &Handle<A>, edit: impl FnOnce(&mut A)) {
        edit(&mut self.app.world_mut().resource_mut::<Assets<A>>().get_mut(handle).unwrap());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> EntityWorldMut<'_> {
        self.app.world_mut().spawn((Prop, bundle))
    }

    pub fn object(&mut self, mesh: impl Into<Mesh>, material: impl Material) -> EntityWorldMut<'_> {
        let parts = (Mesh3d(self.add(mesh.into())), MeshMaterial3d(self.add(material)));
        self.spawn(parts)
    }

    /// One that fills the view of [`Self::front_camera`], with uv (0, 0) at the top left.
    pub fn wall(&mut self, material: impl Material) -> EntityWorldMut<'_> {
        self.object(Rectangle::new(2.0, 2.0), material)
    }

    pub fn view(&self) -> impl Bundle + use<> {
        (RenderTarget::from(self.target.clone()), Msaa::Off, Tonemapping::None, DebandDither::Disabled)
    }

    /// Sees x and y from -1 to 1, from +z.
    pub fn front_camera(&mut self) -> EntityWorldMut<'_> {
        let scaling_mode = ScalingMode::Fixed { width: 2.0, height: 2.0 };
        let lens =
            Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
        self.spawn((Camera3d::default(), self.view(), lens, Transform::from_xyz(0.0, 0.0, 5.0)))
    }

    /// What `build` puts near the origin, above a floor that the sun throws its shadow on.
    pub fn in_sunlight(&mut self, passes: Passes, build: impl FnOnce(&mut Self)) -> Picture {
        let method = match passes {
            Passes::Deferred => DefaultOpaqueRendererMethod::deferred(),
            _ => DefaultOpaqueRendererMethod::forward(),
        };
        self.app.insert_resource(method);
        let eye = Transform::from_xyz(0.3, 4.0, 4.5).looking_at(vec3(0.5, -0.6, 0.0), Vec3::Y);
        let mut camera = self.spawn((Camera3d::default(), self.view(), eye));
        match passes {
            Passes::Forward => &mut camera,
            Passes::Prepass => camera.insert((DepthPrepass, NormalPrepass, MotionVectorPrepass)),
            Passes::Deferred => camera.insert((DepthPrepass, DeferredPrepass)),
        };
        self.spawn((
            DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() },
            CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 10.0, ..default() }.build(),
            Transform::from_xyz(-1.0, 1.3, -0.3).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        self.object(Plane3d::new(Vec3::Y, Vec2::splat(6.0)), StandardMaterial::default())
            .insert(Transform::from_xyz(0.0, -1.5, 0.0));
        build(self);
        let picture = self.settled();
        self.clear();
        picture
    }

    pub fn clear(&mut self) {
        let world = self.app.world_mut();
        for prop in Vec::from_iter(world.query_filtered::<Entity, With<Prop>>().iter(world)) {
            world.despawn(prop);
        }
        self.app.insert_resource(DefaultOpaqueRendererMethod::forward()).update();
    }

    pub fn errors(&mut self) -> Vec<String> {
        self.app.update();
        std::mem::take(&mut self.app.world_mut().resource_mut::<Errors>().0)
    }

    /// The picture once no more pipelines come.
    pub fn settled(&mut self) -> Picture {
        let (mut last, mut calm_frames) = (0, 0);
        while calm_frames < 4 {
            self.app.update();
            let states = self.app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines();
            let progress = states.map(|pipeline| match &pipeline.state {
                CachedPipelineState::Err(error @ ShaderCacheError::ProcessShaderError(_)) => {
                    panic!("{error}")
                }
                CachedPipelineState::Ok(_) => 2,
                _ => 1,
            });
            let progress: usize = progress.sum();
            calm_frames =
                if std::mem::replace(&mut last, progress) == progress { calm_frames + 1 } else { 0 };
        }
        self.next_frame()
    }

    /// The picture after exactly one update.
    pub fn next_frame(&mut self) -> Picture {
        self.app.update();
        let world = self.app.sub_app(RenderApp).world();
        let (device, image) = (
            world.resource::<RenderDevice>(),
            world.resource::<RenderAssets<GpuImage>>().get(&self.target).unwrap(),
        );
        let buffer = device.create_buffer(&BufferDescriptor {
            label: None,
            size: (4 * SIZE * SIZE).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            image.texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            image.texture.size(),
        );
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        buffer.slice(..).map_async(MapMode::Read, Result::unwrap);
        device.poll(PollType::wait_indefinitely()).unwrap();
        Picture(buffer.slice(..).get_mapped_range().as_chunks().0.to_vec())
    }
}

impl Picture {
    /// The linear colour at a uv.
    pub fn at(&self, u: f32, v: f32) -> Vec3 {
        let [x, y] = [u, v].map(|share| (share * SIZE as f32) as usize);
        LinearRgba::from(Srgba::from_u8_array(self.0[y * SIZE as usize + x])).to_vec3()
    }

    #[track_caller]
    pub fn assert_at(&self, u: f32, v: f32, expected: impl Into<Vec3>) {
        let (found, expected) = (self.at(u, v), expected.into());
        assert!(found.abs_diff_eq(expected, 0.01), "{found} is not {expected}");
    }

    /// How many pixels are more than 3 of 255 apart.
    pub fn differences(&self, other: &Self) -> usize {
        self.0
            .iter()
            .zip(&other.0)
            .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 3))
            .count()
    }

    /// Rounding may move an edge across a few pixels. `wrong` is what a likely fault would give, and shows that
    /// the picture can tell.
    #[track_caller]
    pub fn assert_like(&self, truth: &Self, wrong: &Self) {
        let (faults, contrast) = (self.differences(truth), truth.differences(wrong));
        let (at, folder) = (std::panic::Location::caller(), env!("CARGO_TARGET_TMPDIR"));
        let all = [self, truth, wrong].map(|picture| picture.0.as_flattened()).concat();
        let name =
            format!("{}-{}.png", std::path::Path::new(at.file()).file_stem().unwrap().display(), at.line());
        tsl::Image::from_rgba8(SIZE, 3 * SIZE, all).unwrap().save(format!("{folder}/{name}")).unwrap();
        assert!(
            faults <= 8 && contrast >= 200,
            "{faults} pixels are wrong, and {contrast} could be: see {folder}/{name}"
        );
    }
}

/// Changes the position and the normal of each vertex, given those and its uv.
pub fn reshaped(mut mesh: Mesh, change: impl Fn(Vec3, Vec3, Vec2) -> (Vec3, Vec3)) -> Mesh {
    let vectors = |attribute| mesh.attribute(attribute).and_then(VertexAttributeValues::as_float3).unwrap();
    let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) else {
        panic!("no uvs")
    };
    let vertices = vectors(Mesh::ATTRIBUTE_POSITION).iter().zip(vectors(Mesh::ATTRIBUTE_NORMAL)).zip(uvs);
    let changed =
        vertices.map(|((&position, &normal), &uv)| change(position.into(), normal.into(), uv.into()));
    let (positions, normals): (Vec<_>, Vec<_>) =
        changed.map(|(position, normal)| (position, normal.normalize())).unzip();
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}

/// From -1 to 1 along x and z, in 16 by 16 squares. u goes with x, and v with z.
pub fn sheet() -> Mesh {
    Plane3d::new(Vec3::Y, Vec2::ONE).mesh().subdivisions(15).build()
}

pub fn orange() -> StandardMaterial {
    StandardMaterial { base_color: Color::linear_rgb(0.8, 0.3, 0.1), perceptual_roughness: 0.6, ..default() }
}

/// Two by two linear texels, which are not blended.
pub fn image(texels: [[u8; 4]; 4]) -> Image {
    let size = Extent3d { width: 2, height: 2, depth_or_array_layers: 1 };
    let image = Image::new(size, TextureDimension::D2, texels.concat(), TextureFormat::Rgba8Unorm, default());
    Image { sampler: bevy::image::ImageSampler::nearest(), ..image }
}
