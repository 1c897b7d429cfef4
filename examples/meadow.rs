//! 10,000 instanced blades of grass at sunset, with wind, tint and dissolve in one material.
//!
//!     cargo run --release --example meadow [-- OUT.png]
//!
//! No line here mentions the blades' normals or shadows: both follow the wind and the holes.

use std::f32::consts::TAU;

use tsl_runtime::Result;
use tsl_runtime::material::patches::{Dissolve, Tint, Wind};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{
    Camera, Instance, Instances, Light, Mesh, Object, Renderer, Scene, Shadow, ToneMapping,
};
use tsl_runtime::viewer::{Frame, Viewer};

const BLADES: usize = 10_000;
/// The blades are drawn in this many rings around the wisp, each with its own amount of dissolve.
const RINGS: usize = 16;
const RING_WIDTH: f32 = 0.1;
const WISP: Vec2 = vec2(0.85, 0.0);
const EYE: Vec2 = vec2(0.0, 3.6);
const TO_SUN: Vec3 = vec3(-0.3887, 0.11, -0.9148);

shader! {
    fn ground_height(place: Vec2) -> f32 {
        let far = smoothstep(14.0, 70.0, length(place));
        let knoll = 0.16 * sin(0.55 * place.x + 2.4) * cos(0.4 * place.y) - 0.02 * pow2(clamp(-2.0 - place.y, 0.0, 12.0));
        knoll + far * (1.5 + 9.0 * mx_fractal_noise_float(place * 0.022 + 3.0, 3, 2.1, 0.45, 1.0))
    }

    /// The sky without its sun and clouds, which is also the colour of haze.
    fn air(direction: Vec3) -> Vec3 {
        let (height, sunward) = (max(direction.y, 0.0), max(dot(direction, TO_SUN), 0.0));
        let low = mix(vec3(0.62, 0.3, 0.27), vec3(1.15, 0.5, 0.16), pow(sunward, 5.0));
        let high = mix(vec3(0.2, 0.2, 0.38), vec3(0.04, 0.09, 0.27), saturate(2.5 * height));
        mix(low, high, 1.0 - exp(-6.5 * height)) + vec3(1.0, 0.55, 0.2) * pow(sunward, 90.0)
    }

    fn sky(direction: Vec3) -> Vec3 {
        let overhead = direction.xz / (max(direction.y, 0.0) + 0.12);
        let cloud = smoothstep(0.05, 0.7, mx_fractal_noise_float(overhead * vec2(0.45, 1.1), 4, 2.2, 0.5, 1.0));
        let sunward = max(dot(direction, TO_SUN), 0.0);
        let lining = mix(vec3(0.55, 0.25, 0.3), vec3(1.7, 0.8, 0.35), pow(sunward, 9.0));
        let sun = vec3(9.0, 6.0, 3.0) * smoothstep(0.9996, 0.99985, sunward) + vec3(1.6, 0.9, 0.3) * pow(sunward, 900.0);
        mix(air(direction), lining, 0.8 * cloud * smoothstep(0.02, 0.15, direction.y)) + sun
    }
}

/// One unit high, tapering to a point, curved along its length and folded along its middle.
fn blade() -> Result<Mesh> {
    const LEVELS: u32 = 5;
    let level = |index: u32| {
        let up = index as f32 / LEVELS as f32;
        let half_width = 0.021 * (1.02 - up * up * up);
        [-1.0, 1.0].map(|side| (vec3(side * half_width, up, 0.3 * up * up), vec3(0.6 * side, -0.6 * up, 1.0)))
    };
    let (positions, normals): (Vec<_>, Vec<_>) = (0..=LEVELS).flat_map(level).unzip();
    let indices: Vec<_> =
        (0..LEVELS).flat_map(|level| [0, 1, 2, 1, 3, 2].map(|corner| 2 * level + corner)).collect();
    Mesh::builder(&positions).normals(&normals).indices(&indices).build()
}

/// The blades in the camera's view, by ring. The last ring has all that are out of the wisp's reach.
pub fn plant() -> Result<Vec<Vec<Instance>>> {
    let terrain = shader!(|place: Vec2| (ground_height(place), 0.5 + mx_noise_float(0.7 * place)));
    let (mut random, mut rings) = (fastrand::Rng::with_seed(7), vec![Vec::new(); RINGS]);
    for _ in 0..BLADES {
        let range = 1.5 + 8.5 * random.f32().powf(1.1);
        let place = EYE + Vec2::from_angle(1.25 * (random.f32() - 0.5) - 0.25 * TAU) * range;
        let (floor, lushness) = terrain.eval(place)?;
        let height = (0.3 + 0.3 * lushness) * (0.65 + 0.7 * random.f32());
        // Far ones are wider, to cover the ground with fewer.
        let size = vec3(0.5 + 0.085 * range, height, height);
        let turn = Quat::from_rotation_y(TAU * random.f32()) * Quat::from_rotation_x(0.25 * random.f32());
        let color = vec3(0.46, 0.38, 0.09)
            .lerp(vec3(0.14, 0.27, 0.07), (lushness + 0.7 * random.f32() - 0.2).clamp(0.0, 1.0));
        let transform = Mat4::from_scale_rotation_translation(size, turn, vec3(place.x, floor, place.y));
        let ring = (place.distance(WISP) / RING_WIDTH) as usize;
        rings[ring.min(RINGS - 1)].push(Instance { transform, color: color.extend(1.0) });
    }
    Ok(rings)
}

fn haze() -> Patch {
    Patch::new("haze").after_if_present("dissolve").output(shader!(|color: Vec4, at: Surface| {
        let range = distance(at.position.to_vec3().xz, EYE);
        color.setRGB(mix(color.rgb, 0.8 * air(-at.view.to_vec3()), 1.0 - exp(-0.011 * range)))
    }))
}

/// Dark at the root, and so thin that the sun lights it from either side.
fn leaf() -> Patch {
    let color = shader!(
        |color: Vec4, at: Surface| color.setRGB(color.rgb * mix(0.1, 1.2, pow2(at.local.to_vec3().y)))
    );
    let sunny_side = shader!(|normal: Normal<World>, _: Surface| {
        let facing = dot(normal.to_vec3(), TO_SUN);
        (normal + Direction::<World>::new(TO_SUN * 1.7 * max(-facing, 0.0) + 0.3 * Vec3::Y)).normalize()
    });
    Patch::new("leaf").normal(sunny_side).color(color)
}

/// The ground, the sky and three standing stones.
fn landscape() -> Result<Vec<Object>> {
    let hills = Patch::new("hills").displace_world(shader!(|p: Position<World>, _: Vertex| {
        // Spreading the grid puts most of its vertices near the camera.
        let place = p.to_vec3().xz * (8.0 + 110.0 * pow2(length(p.to_vec3().xz)));
        Position::<World>::new(vec3(place.x, ground_height(place), place.y))
    }));
    let soil = Material::lambert().color(vec3(0.03, 0.06, 0.02)).patch(hills).patch(haze()).build()?;
    let mut ground = Object::new(&Mesh::plane(160)?, &soil).at(Mat4::from_rotation_x(-0.25 * TAU));

    let painted =
        Patch::new("sky").replace_color(shader!(|_: Vec4, at: Surface| vec4(sky(-at.view.to_vec3()), 1.0)));
    let dome = Material::basic().double_sided(true).patch(painted).build()?;
    let mut dome = Object::new(&Mesh::sphere(8)?, &dome).at(Mat4::from_scale(Vec3::splat(600.0)));
    (ground.casts_shadow, dome.casts_shadow) = (false, false);

    let weathered = Patch::new("weathered")
        .displace(shader!(|p: Position<Local>, _: Vertex| {
            let slab = p.to_vec3() / pow(dot(pow4(p.to_vec3()), Vec3::ONE), 0.22);
            Position::<Local>::new(slab * vec3(1.0 - 0.2 * slab.y, 1.0, 1.0))
        }))
        .displace_world(shader!(|p: Position<World>, _: Vertex| {
            p + Direction::<World>::new(mx_fractal_noise_vec3(1.7 * p.to_vec3(), 3, 2.6, 0.38, 0.11))
        }))
        .color(shader!(|color: Vec4, at: Surface| {
            let lichen =
                smoothstep(-0.1, 0.5, mx_fractal_noise_float(3.0 * at.position.to_vec3(), 4, 2.5, 0.6, 1.0));
            color.setRGB(mix(color.rgb, vec3(0.22, 0.22, 0.1), lichen))
        }));
    let rock = Material::standard()
        .color(vec3(0.33, 0.28, 0.23))
        .roughness(0.75)
        .patch(weathered)
        .patch(haze())
        .build()?;
    let stone = |(x, z, height, lean): (f32, f32, f32, f32)| {
        let size = vec3(0.38, height, 0.25);
        Mat4::from_scale_rotation_translation(size, Quat::from_rotation_z(lean), vec3(x, 0.45 * height, z))
            .into()
    };
    let stones = [(-0.75, -3.6, 1.45, 0.04), (2.6, -3.0, 1.05, -0.1), (-2.35, -2.2, 0.95, 0.09)].map(stone);
    Ok(vec![Object::new(&Mesh::sphere(56)?, &rock).instanced(&Instances::new(&stones)), ground, dome])
}

/// A soft ball of light.
fn wisp() -> Result<Object> {
    let halo = Patch::new("halo").replace_color(shader!(|_: Vec4, at: Surface| {
        let centre = saturate(at.normal.dot(at.view));
        vec4(vec3(3.0, 0.8, 0.12) + 8.0 * pow(centre, 120.0), 0.5 * pow(centre, 9.0) + pow(centre, 70.0))
    }));
    let mut wisp = Object::new(&Mesh::sphere(24)?, &Material::basic().blend(true).patch(halo).build()?);
    wisp.casts_shadow = false;
    Ok(wisp)
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let (wind, tint, dissolve) = (Wind::default(), Tint::default(), Dissolve::default());
    wind.strength.set(0.65);
    wind.gust_size.set(2.0);
    tint.color.set(vec3(1.3, 0.45, 0.5));
    dissolve.scale.set(8.0);
    dissolve.edge_width.set(0.07);
    dissolve.edge_color.set(vec3(4.0, 0.55, 0.03));
    let grass = Material::lambert()
        .double_sided(true)
        .patches([wind.patch(), leaf(), tint.patch(), dissolve.patch(), haze()])
        .build()?;

    let blade = blade()?;
    let lens = |aspect| Camera::perspective(0.72, aspect, 0.1, 1000.0);
    let mut scene = Scene::new(lens(1.0));
    scene.tone_mapping = ToneMapping::AcesFilmic;
    scene.objects =
        plant()?.iter().map(|ring| Object::new(&blade, &grass).instanced(&Instances::new(ring))).collect();
    scene.objects.push(wisp()?);
    scene.objects.extend(landscape()?);

    let mut renderer = Renderer::new(gpu).antialiased();
    Ok(move |frame: Frame| {
        let seconds = frame.seconds;
        wind.time.set(seconds);
        let reach = 0.72 + 0.2 * (0.6 * seconds).sin();
        for (index, ring) in scene.objects[..RINGS].iter_mut().enumerate() {
            let heat = (1.0 - index as f32 / (RINGS - 1) as f32 / reach).max(0.0);
            ring.set(&dissolve.amount, 0.95 * heat.sqrt());
            ring.set(&tint.amount, (3.0 * heat).clamp(0.1, 1.0));
        }
        let wisp = vec3(WISP.x, 0.72 + 0.05 * (1.3 * seconds).sin(), WISP.y);
        scene.objects[RINGS].transform = Mat4::from_translation(wisp) * Mat4::from_scale(Vec3::splat(0.3));

        // The light is a little higher than the sun that it stands for, to reach into the grass.
        let (middle, to_light) = (vec3(0.0, 0.0, -1.5), TO_SUN + 0.19 * Vec3::Y);
        let shadow = Shadow::default().size(2048).width(11.0).far(26.0).bias(-0.0006).normal_bias(0.004);
        scene.lights = vec![
            Light::directional(middle + 14.0 * to_light, middle, vec3(8.0, 4.9, 2.0)).shadow(shadow),
            Light::point(wisp, vec3(2.2, 0.85, 0.2)),
            Light::directional(vec3(-4.0, 2.5, 0.5), Vec3::ZERO, vec3(0.75, 0.5, 0.36)),
            Light::ambient(vec3(0.4, 0.52, 0.75)),
        ];
        let (eye, target) = (vec3(EYE.x + 0.1 * (0.2 * seconds).sin(), 1.5, EYE.y), vec3(0.0, 1.03, 0.0));
        scene.camera = frame.orbit(lens(frame.aspect()).looking(eye, target), target);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
