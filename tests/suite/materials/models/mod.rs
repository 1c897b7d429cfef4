//! glTF files. Each is written here, so that what it must show is known.

mod animation;
mod broken;
mod geometry;
mod looks;

use serde_json::{Value as Json, json};
use tsl_runtime::gltf::Gltf;

use super::*;

const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const F32: u32 = 5126;

#[derive(Clone)]
struct File {
    json: Json,
    buffer: Vec<u8>,
}

impl File {
    /// One node with an unlit square from -1 to 1, whose accessors are its positions, normals, uvs and indices.
    fn square() -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [
                    {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
                ]}],
                "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
            }),
            buffer: Vec::new(),
        };
        file.floats("VEC3", &[-1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0, -1.0, 0.0, 1.0, -1.0, 0.0]);
        file.floats("VEC3", [[0.0, 0.0, 1.0]; 4].as_flattened());
        file.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        file.accessor("SCALAR", U16, &[0_u16, 2, 1, 1, 2, 3]);
        file
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let list =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, ty: &str, component: u32, numbers: &[T]) -> usize {
        let width = match ty {
            "SCALAR" => 1,
            "MAT4" => 16,
            _ => ty[3..].parse().unwrap(),
        };
        let (view, count) = (self.view(bytemuck::cast_slice(numbers)), numbers.len() / width);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": ty, "componentType": component, "count": count}),
        )
    }

    fn floats(&mut self, ty: &str, numbers: &[f32]) -> usize {
        self.accessor(ty, F32, numbers)
    }

    /// With an embedded image that has no type.
    fn texture(&mut self, width: u32, texels: &[[u8; 4]]) -> usize {
        let image =
            ::image::RgbaImage::from_raw(width, texels.len() as u32 / width, texels.concat()).unwrap();
        let mut png = std::io::Cursor::new(Vec::new());
        image.write_to(&mut png, ::image::ImageFormat::Png).unwrap();
        let view = self.view(png.get_ref());
        let source = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": source}))
    }

    fn primitive(&mut self) -> &mut Json {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The same with another value at a JSON pointer, or without the value if that is null.
    fn with(&self, pointer: &str, value: Json) -> Self {
        let (mut file, (owner, key)) = (self.clone(), pointer.rsplit_once('/').unwrap());
        match (file.json.pointer_mut(owner).unwrap(), value) {
            (Json::Array(items), Json::Null) => _ = items.remove(key.parse().unwrap()),
            (Json::Array(items), value) => items[key.parse::<usize>().unwrap()] = value,
            (owner, Json::Null) => _ = owner.as_object_mut().unwrap().remove(key),
            (owner, value) => owner[key] = value,
        }
        file
    }

    fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.buffer.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"].concat();
        [&header[..], &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    #[track_caller]
    fn read(&self) -> Result<Gltf> {
        Gltf::decode(&self.glb())
    }

    #[track_caller]
    fn bounds(&self) -> [Vec3; 2] {
        self.read().unwrap().rest().unwrap().bounds.unwrap()
    }

    #[track_caller]
    fn picture(&self) -> Image {
        draw(&facing(self.read().unwrap().rest().unwrap().objects))
    }

    /// Checks that these are all that is left out.
    #[track_caller]
    fn leaves_out(&self, words: &[&str]) -> Gltf {
        let model = self.read().unwrap();
        let found = model.left_out();
        let is_found = |word: &&str| found.iter().any(|line| line.contains(word));
        assert!(found.len() == words.len() && words.iter().all(is_found), "{found:#?}");
        model
    }
}

fn white_pixels(image: &Image) -> usize {
    image.pixels().filter(|pixel| *pixel == Vec4::ONE).count()
}
