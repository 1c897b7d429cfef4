//! Reads the triangles and the core materials of a glTF file, without skins, morphs or animations.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::texture::{MagFilter, WrappingMode};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Mesh, Object};

type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Model {
    pub objects: Vec<Object>,
    /// The least and the greatest corner of a box around them.
    pub bounds: [Vec3; 2],
}

struct Importer<'a> {
    folder: Option<&'a Path>,
    buffers: Vec<gltf::buffer::Data>,
    /// By the image's index, and by whether it holds colours.
    textures: HashMap<(usize, bool), Texture2d>,
    /// By the index of the mesh and of the primitive in it.
    parts: HashMap<(usize, usize), Model>,
}

/// Takes the bytes of a `.gltf` or `.glb` file, and the folder of the files that it names.
pub fn import(bytes: &[u8], folder: Option<&Path>) -> Outcome<Model> {
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    document.extensions_used().for_each(|name| eprintln!("warning: the extension {name} is ignored"));
    let buffers = gltf::import_buffers(&document, folder, blob)
        .map_err(|error| format!("a buffer cannot be read: {error}"))?;
    let mut importer = Importer { folder, buffers, textures: HashMap::new(), parts: HashMap::new() };

    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut open: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut seen, mut objects, mut corners) = (vec![false; document.nodes().len()], Vec::new(), Vec::new());
    while let Some((node, parent)) = open.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()).into());
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        open.extend(node.children().map(|child| (child, transform)));
        let Some(mesh) = node.mesh() else { continue };
        for primitive in mesh.primitives() {
            let key = (mesh.index(), primitive.index());
            if !importer.parts.contains_key(&key) {
                let part =
                    importer.part(&primitive).map_err(|error| format!("mesh {}: {error}", mesh.index()))?;
                importer.parts.insert(key, part);
            }
            let Model { objects: part, bounds: [low, high] } = &importer.parts[&key];
            for object in part {
                objects.push(object.clone().at(transform));
                let corner =
                    |bits: u32| Vec3::select(bvec3(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), *high, *low);
                corners.extend((0..8).map(|bits| transform.transform_point3(corner(bits))));
            }
        }
    }
    if objects.is_empty() {
        return Err("its scene has no triangles".into());
    }
    Ok(Model { objects, bounds: bounds(&corners) })
}

fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    points
        .iter()
        .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], &point| [low.min(point), high.max(point)])
}

/// Three indices for each triangle. Points and lines have none.
fn triangles(mode: Mode, order: Vec<u32>) -> Vec<u32> {
    let thirds = 2..order.len();
    match mode {
        Mode::Triangles => order,
        Mode::TriangleStrip => {
            thirds.flat_map(|i| [order[i - 2], order[i - 1 + i % 2], order[i - i % 2]]).collect()
        }
        Mode::TriangleFan => thirds.flat_map(|i| [order[i - 1], order[i], order[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}

/// The values as they are, or one for each of the `corners`.
fn gather<T: Copy>(values: impl Iterator<Item = impl Into<T>>, corners: Option<&[u32]>) -> Outcome<Vec<T>> {
    let values: Vec<T> = values.map(Into::into).collect();
    let value = |&index: &u32| {
        values.get(index as usize).copied().ok_or_else(|| format!("it has no vertex {index}").into())
    };
    corners.map_or_else(|| Ok(values.clone()), |corners| corners.iter().map(value).collect())
}

impl Importer<'_> {
    fn part(&mut self, primitive: &gltf::Primitive) -> Outcome<Model> {
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|data| &data[..]));
        let positions =
            reader.read_positions().ok_or("its positions are missing, or lie outside their buffer")?;
        let order = match primitive.indices() {
            Some(_) => {
                reader.read_indices().ok_or("its indices lie outside their buffer")?.into_u32().collect()
            }
            None => (0..positions.len() as u32).collect(),
        };
        let indices = triangles(primitive.mode(), order);

        // Without normals glTF wants flat faces, and so vertices that no two triangles share.
        let corners = reader.read_normals().is_none().then_some(&indices[..]);
        let positions: Vec<Vec3> = gather(positions, corners)?;
        let normals = reader.read_normals().map(|normals| gather(normals, None)).transpose()?;
        let uvs = |set| reader.read_tex_coords(set).map(|uvs| gather(uvs.into_f32(), corners)).transpose();
        let (uvs, uvs1) = (uvs(0)?, uvs(1)?);
        let colors =
            reader.read_colors(0).map(|colors| gather(colors.into_rgba_f32(), corners)).transpose()?;

        let mut mesh = Mesh::builder(&positions);
        mesh = normals.iter().fold(mesh, |mesh, normals| mesh.normals(normals).indices(&indices));
        mesh = uvs.iter().fold(mesh, |mesh, uvs| mesh.uvs(uvs));
        mesh = uvs1.iter().fold(mesh, |mesh, uvs| mesh.uvs1(uvs));
        let mesh = colors.iter().try_fold(mesh.build()?, |mesh, colors| mesh.with_colors(colors))?;
        let material = self.material(&primitive.material(), colors.is_some())?;
        let objects = Vec::from_iter((!indices.is_empty()).then(|| Object::new(&mesh, &material)));
        Ok(Model { objects, bounds: bounds(&positions) })
    }

    fn material(&mut self, source: &gltf::Material, has_colors: bool) -> Outcome<Material> {
        let (pbr, normal) = (source.pbr_metallic_roughness(), source.normal_texture());
        let color = Vec4::from(pbr.base_color_factor());
        let mut material = Material::standard()
            .color(color.truncate())
            .opacity(color.w)
            .roughness(pbr.roughness_factor())
            .metalness(pbr.metallic_factor())
            .emissive(source.emissive_factor().into())
            .normal_scale(Vec2::splat(normal.as_ref().map_or(1.0, |normal| normal.scale())))
            .vertex_colors(has_colors)
            .double_sided(source.double_sided())
            .blend(source.alpha_mode() == AlphaMode::Blend);
        if source.alpha_mode() == AlphaMode::Mask {
            material = material.alpha_test(source.alpha_cutoff().unwrap_or(0.5));
        }

        let maps = [
            (Map::Color, pbr.base_color_texture()),
            (Map::Roughness, pbr.metallic_roughness_texture()),
            (Map::Metalness, pbr.metallic_roughness_texture()),
            (Map::Emissive, source.emissive_texture()),
        ];
        let maps = maps
            .into_iter()
            .filter_map(|(map, info)| info.map(|info| (map, info.texture(), info.tex_coord())));
        for (map, texture, set) in
            maps.chain(normal.map(|info| (Map::Normal, info.texture(), info.tex_coord())))
        {
            let texture = self.texture(&texture, matches!(map, Map::Color | Map::Emissive))?;
            material = match set {
                0 => material.map(map, &texture),
                1 => material.map_on_uv1(map, &texture),
                _ => return Err(format!("a texture uses uv set {set}, and only 0 and 1 are read").into()),
            };
        }
        Ok(material.build()?)
    }

    fn texture(&mut self, source: &gltf::Texture, is_color: bool) -> Outcome<Texture2d> {
        let key = (source.source().index(), is_color);
        if !self.textures.contains_key(&key) {
            let image =
                self.image(source.source().source()).map_err(|error| format!("image {}: {error}", key.0))?;
            let texture =
                if is_color { Texture2d::from_srgb(&image) } else { Texture2d::from_linear(&image) };
            self.textures.insert(key, texture.with_mipmaps()?);
        }
        let (theirs, mut sampler) = (source.sampler(), Sampler::LINEAR);
        if theirs.mag_filter() == Some(MagFilter::Nearest) {
            sampler.magnify = Sampler::NEAREST.magnify;
        }
        sampler.wrap = [theirs.wrap_s(), theirs.wrap_t(), theirs.wrap_t()].map(|mode| match mode {
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::Repeat => Wrap::Repeat,
        });
        Ok(self.textures[&key].with_sampler(sampler))
    }

    fn image(&self, source: gltf::image::Source) -> Outcome<Image> {
        Ok(match source {
            gltf::image::Source::View { view, .. } => {
                let bytes = self.buffers[view.buffer().index()]
                    .get(view.offset()..)
                    .and_then(|rest| rest.get(..view.length()));
                Image::decode(bytes.ok_or("it lies outside its buffer")?)?
            }
            gltf::image::Source::Uri { uri, .. } => {
                Image::decode(&gltf::buffer::Data::from_source(gltf::buffer::Source::Uri(uri), self.folder)?)?
            }
        })
    }
}
