//! Turns a scene file into meshes, materials and lights.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::f32::consts::FRAC_PI_3;
use std::path::{Component, Path};

use tsl_runtime::glam::camera::rh::proj::directx;
use tsl_runtime::glam::camera::rh::view::look_at_mat4;
use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Instance, Instances, Light, Mesh, Object, Scene, Shadow};

use super::format::{self, LightKind, Model};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub struct Loaded {
    pub size: [u32; 2],
    /// Each with the name of its image.
    pub scenes: Vec<(String, Scene)>,
    /// Keys that might have been meant to change a picture, and did not.
    pub unknown_keys: BTreeSet<String>,
}

/// What scenes refer to by name.
struct Assets<'a> {
    file: &'a format::File,
    meshes: BTreeMap<&'a str, Mesh>,
    textures: BTreeMap<&'a str, Texture2d>,
}

/// Says which part of the file an error is about.
pub fn about<T>(part: String, result: Result<T, impl Into<Box<dyn Error>>>) -> Outcome<T> {
    result.map_err(|error| match error.into().downcast::<tsl_runtime::Error>() {
        // Its location is a line of this example, which is no help with the file.
        Ok(error) => format!("{part}: {}", error.message()).into(),
        Err(error) => format!("{part}: {error}").into(),
    })
}

pub fn load(text: &str) -> Outcome<Loaded> {
    let file: format::File = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let assets = Assets {
        file: &file,
        meshes: each_named("mesh", &file.meshes, mesh)?,
        textures: each_named("texture", &file.textures, texture)?,
    };
    let mut images = BTreeSet::new();
    let scenes = each("scene", &file.scenes, |scene| {
        let (image, mut parts) = (&scene.image, Path::new(&scene.image).components());
        if image.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(format!("the image {image:?} is not a path inside the output folder").into());
        } else if !images.insert(image.clone()) {
            return Err(format!("an earlier scene has the image {image:?} too").into());
        }
        Ok((image.clone(), about(format!("{image:?}"), assets.scene(scene))?))
    })?;

    let lights = file.scenes.iter().flat_map(|scene| &scene.lights).map(|light| &light.unknown);
    let objects = file.scenes.iter().flat_map(|scene| &scene.objects);
    let unknown = lights.chain(objects.flat_map(|object| [&object.unknown, &object.material.unknown]));
    let unknown_keys = unknown.flat_map(BTreeMap::keys).filter(|key| *key != "name").cloned().collect();
    Ok(Loaded { size: [file.width, file.height], scenes, unknown_keys })
}

fn each<A, B>(kind: &str, items: &[A], mut convert: impl FnMut(&A) -> Outcome<B>) -> Outcome<Vec<B>> {
    items.iter().enumerate().map(|(index, item)| about(format!("{kind} {index}"), convert(item))).collect()
}

fn each_named<'a, A, B>(
    kind: &str,
    items: &'a BTreeMap<String, A>,
    convert: fn(&A) -> Outcome<B>,
) -> Outcome<BTreeMap<&'a str, B>> {
    items
        .iter()
        .map(|(name, item)| Ok((&name[..], about(format!("{kind} {name:?}"), convert(item))?)))
        .collect()
}

fn find<'a, T>(kind: &str, items: &'a BTreeMap<&str, T>, name: &str) -> Outcome<&'a T> {
    items.get(name).ok_or_else(|| format!("there is no {kind} {name:?}, only {:?}", items.keys()).into())
}

fn vectors<const N: usize, V: From<[f32; N]>>(key: &str, numbers: &[f32]) -> Outcome<Vec<V>> {
    match numbers.as_chunks() {
        (whole, []) => Ok(whole.iter().copied().map(V::from).collect()),
        _ => Err(format!("`{key}` has {} numbers, which is not a multiple of {N}", numbers.len()).into()),
    }
}

fn mesh(source: &format::Mesh) -> Outcome<Mesh> {
    let positions = vectors("positions", &source.positions)?;
    let normals = source.normals.as_ref().map(|numbers| vectors("normals", numbers)).transpose()?;
    let uvs = source.uvs.as_ref().map(|numbers| vectors("uvs", numbers)).transpose()?;
    let mut mesh = Mesh::builder(&positions);
    mesh = normals.iter().fold(mesh, |mesh, normals| mesh.normals(normals));
    mesh = uvs.iter().fold(mesh, |mesh, uvs| mesh.uvs(uvs));
    mesh = source.indices.iter().fold(mesh, |mesh, indices| mesh.indices(indices));
    // three.js draws a mesh without colours as if they were white.
    let colors = match &source.colors {
        Some(numbers) => vectors("colors", numbers)?.into_iter().map(|rgb: Vec3| rgb.extend(1.0)).collect(),
        None => vec![Vec4::ONE; positions.len()],
    };
    Ok(mesh.build()?.with_colors(&colors)?)
}

fn texture(source: &format::Texture) -> Outcome<Texture2d> {
    let image = Image::from_rgba8(source.width, source.height, source.data.clone())?;
    let texture = match source.format {
        format::Format::Srgb => Texture2d::from_srgb(&image),
        format::Format::Linear => Texture2d::from_linear(&image),
    };
    let sampler = match source.filter {
        format::Filter::Linear => Sampler::LINEAR,
        format::Filter::Nearest => Sampler::NEAREST,
    };
    let wrap = match source.wrap {
        format::Wrap::Clamp => Wrap::Clamp,
        format::Wrap::Repeat => Wrap::Repeat,
        format::Wrap::Mirror => Wrap::Mirror,
    };
    Ok(if source.mipmaps { texture.with_mipmaps()? } else { texture }.with_sampler(sampler.wrap(wrap)))
}

fn matrix(given: Option<format::Matrix>, otherwise: impl FnOnce() -> Mat4) -> Mat4 {
    given.map_or_else(otherwise, |columns| Mat4::from_cols_array(&columns))
}

fn view(position: Vec3, target: Vec3, up: Option<format::Triple>) -> Mat4 {
    let up = up.map_or(Vec3::Y, Vec3::from);
    let is_along_up = (target - position).normalize().cross(up).length() < 1e-4;
    look_at_mat4(position, target, if is_along_up { Vec3::NEG_Z } else { up })
}

fn placement(source: &format::Placement) -> Mat4 {
    matrix(source.matrix, || {
        let rotation = source.quaternion.map_or(Quat::IDENTITY, Quat::from_array);
        Mat4::from_scale_rotation_translation(
            source.scale.map_or(Vec3::ONE, Vec3::from),
            rotation,
            source.position.into(),
        )
    })
}

fn light(source: &format::Light) -> Outcome<Light> {
    let color = source.color.map_or(Vec3::ONE, Vec3::from) * source.intensity.unwrap_or(1.0);
    let (position, target) =
        (source.position.map(Vec3::from).ok_or("it has no `position`"), source.target.into());
    let (decay, angle) = (source.decay.unwrap_or(2.0), source.angle.unwrap_or(FRAC_PI_3));
    let light = match source.kind {
        LightKind::Ambient => Light::ambient(color),
        LightKind::Directional => Light::directional(position?, target, color),
        LightKind::Point => Light::point(position?, color).falloff(source.distance, decay),
        LightKind::Spot => {
            Light::spot(position?, target, color).falloff(source.distance, decay).cone(angle, source.penumbra)
        }
    };
    let Some(shadow @ format::Shadow { filter: format::ShadowFilter::Pcf, .. }) = &source.shadow else {
        return Ok(light);
    };

    let (position, near, far) = (position?, shadow.near.unwrap_or(0.5), shadow.far.unwrap_or(500.0));
    let projection = matrix(shadow.projection_matrix, || match source.kind {
        LightKind::Spot => directx::perspective(
            2.0 * angle,
            1.0,
            near,
            if source.distance > 0.0 { source.distance } else { far },
        ),
        _ => {
            let ([left, bottom], [right, top]) = (
                [shadow.left, shadow.bottom].map(|edge| edge.unwrap_or(-5.0)),
                [shadow.right, shadow.top].map(|edge| edge.unwrap_or(5.0)),
            );
            directx::orthographic(left, right, bottom, top, near, far)
        }
    });
    let settings = Shadow::default()
        .camera(Camera::new(matrix(shadow.view_matrix, || view(position, target, shadow.up)), projection))
        .size(shadow.map_size.unwrap_or(512))
        .radius(shadow.radius.unwrap_or(1.0))
        .bias(shadow.bias)
        .normal_bias(shadow.normal_bias)
        .intensity(shadow.intensity.unwrap_or(1.0));
    Ok(light.shadow(settings))
}

impl Assets<'_> {
    fn scene(&self, source: &format::Scene) -> Outcome<Scene> {
        let mut scene = Scene::new(self.camera(&source.camera)?);
        scene.background = Vec3::from(self.file.background).extend(1.0);
        scene.lights = each("light", &source.lights, light)?;
        scene.objects = each("object", &source.objects, |object| self.object(object))?;
        Ok(scene)
    }

    fn camera(&self, source: &format::Camera) -> Outcome<Camera> {
        let view = match (source.view_matrix, source.position) {
            (None, None) => return Err("the camera has neither a `viewMatrix` nor a `position`".into()),
            (given, position) => {
                matrix(given, || view(position.unwrap_or_default().into(), source.target.into(), source.up))
            }
        };
        let projection = matrix(source.projection_matrix, || {
            let aspect = source.aspect.unwrap_or(self.file.width as f32 / self.file.height as f32);
            let fov_y = source.fov_y_degrees.unwrap_or(50.0).to_radians();
            directx::perspective(fov_y, aspect, source.near.unwrap_or(0.1), source.far.unwrap_or(2000.0))
        });
        Ok(Camera::new(view, projection))
    }

    fn object(&self, source: &format::Object) -> Outcome<Object> {
        let instance = |source: &format::Instance| Instance {
            transform: placement(&source.placement),
            color: source.color.map_or(Vec3::ONE, Vec3::from).extend(1.0),
        };
        let mesh = find("mesh", &self.meshes, &source.mesh)?;
        let mut object =
            Object::new(mesh, &self.material(&source.material)?).at(placement(&source.placement));
        object.instances =
            source.instances.as_ref().map(|all| Instances::new(&Vec::from_iter(all.iter().map(instance))));
        (object.casts_shadow, object.receives_shadow) = (source.cast_shadow, source.receive_shadow);
        Ok(object)
    }

    fn material(&self, source: &format::Material) -> Outcome<Material> {
        /// three.js's default of 0x111111, made linear.
        const PHONG_SPECULAR: f32 = 0.005605;

        let mut material = match source.model {
            Model::Basic => Material::basic(),
            Model::Lambert => Material::lambert(),
            Model::Phong => Material::phong().specular(Vec3::splat(PHONG_SPECULAR)),
            Model::Standard => Material::standard(),
            Model::Physical => Material::physical(),
        };
        if let Some(name) = &source.map {
            material = material.map(Map::Color, find("texture", &self.textures, name)?);
        }
        let colors: [(_, f32, fn(_, _) -> _); 5] = [
            (source.color, 1.0, MaterialBuilder::color),
            (source.emissive, source.emissive_intensity.unwrap_or(1.0), MaterialBuilder::emissive),
            (source.specular, 1.0, MaterialBuilder::specular),
            (source.specular_color, 1.0, MaterialBuilder::specular_color),
            (source.sheen_color, source.sheen.unwrap_or(0.0), MaterialBuilder::sheen),
        ];
        for (color, factor, set) in colors {
            material =
                color.into_iter().fold(material, |material, color| set(material, Vec3::from(color) * factor));
        }
        let numbers: [(_, fn(_, _) -> _); 8] = [
            (source.shininess, MaterialBuilder::shininess),
            (source.roughness, MaterialBuilder::roughness),
            (source.metalness, MaterialBuilder::metalness),
            (source.ior, MaterialBuilder::ior),
            (source.specular_intensity, MaterialBuilder::specular_intensity),
            (source.clearcoat, MaterialBuilder::clearcoat),
            (source.clearcoat_roughness, MaterialBuilder::clearcoat_roughness),
            (source.sheen_roughness, MaterialBuilder::sheen_roughness),
        ];
        for (number, set) in numbers {
            material = number.into_iter().fold(material, set);
        }
        Ok(material.vertex_colors(source.vertex_colors).build()?)
    }
}
