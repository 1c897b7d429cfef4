//! The tree of nodes, and what they carry.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gltf::json::accessor::Type;
use gltf::json::extensions::scene::khr_lights_punctual::{Light as Punctual, Type as LightType};
use gltf::json::{Index, Value, camera};

use super::primitives::MeshPart;
use super::reader::FileReader;
use super::{PlacedFault, fault, item, known};
use crate::Result;
use crate::render::{Instance, Instances};

/// About the size of an object, in numbers.
const OBJECT_COST: u64 = 64;

pub struct Hierarchy {
    pub nodes: Vec<TreeNode>,
    /// All nodes, each after its parent.
    pub order: Vec<usize>,
    /// For each scene, all its nodes.
    pub scenes: Vec<Vec<usize>>,
    /// For each skin, each joint's node and its inverse bind matrix.
    pub skins: Vec<Vec<(usize, Mat4)>>,
}

#[derive(Default)]
pub struct TreeNode {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub rest: NodeState,
    pub parts: Arc<[MeshPart]>,
    pub skin: Option<usize>,
    pub instances: Option<(Instances, Vec<Mat4>)>,
    pub light: Option<(LightType, Punctual)>,
    pub lens: Option<NodeLens>,
}

/// What an animation can change.
#[derive(Clone, Default)]
pub struct NodeState {
    /// It counts in place of the next three.
    pub matrix: Option<Mat4>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Vec<f32>,
}

#[derive(Clone, Copy)]
pub enum NodeLens {
    Perspective { fov_y: f32, near: f32, far: f32 },
    Orthographic { height: f32, near: f32, far: f32 },
}

type MeshCache = HashMap<usize, (Arc<[MeshPart]>, usize)>;

impl NodeState {
    fn new(source: &gltf::json::Node) -> Self {
        Self {
            matrix: source.matrix.as_ref().map(Mat4::from_cols_array),
            translation: source.translation.unwrap_or_default().into(),
            rotation: source.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            scale: source.scale.map_or(Vec3::ONE, Vec3::from),
            weights: Vec::new(),
        }
    }

    pub fn transform(&self) -> Mat4 {
        self.matrix.unwrap_or_else(|| composed(self.translation, self.rotation, self.scale))
    }
}

/// Files round their rotations, and a spline leaves the unit sphere.
fn composed(translation: Vec3, rotation: Quat, scale: Vec3) -> Mat4 {
    let unit = glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    Mat4::from_scale_rotation_translation(scale, unit, translation)
}

impl FileReader<'_, '_> {
    pub fn hierarchy(&mut self) -> Result<Hierarchy> {
        let root = self.root;
        let node = |source: &gltf::json::Node| TreeNode {
            name: source.name.clone(),
            rest: NodeState::new(source),
            ..Default::default()
        };
        let mut nodes = Vec::from_iter(root.nodes.iter().map(node));
        for (parent, source) in root.nodes.iter().enumerate() {
            for &child in source.children.iter().flatten() {
                item(&root.nodes, child, "node").within(|| format!("node {parent}"))?;
                if nodes[child.value()].parent.replace(parent).is_some() {
                    return Err(fault(format!("node {child} has two parents, or is its own ancestor")));
                }
            }
        }
        let order =
            self.descendants((0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect())?;
        let mut is_reached = vec![false; nodes.len()];
        order.iter().for_each(|&index| is_reached[index] = true);
        if let Some(index) = is_reached.iter().position(|is_reached| !is_reached) {
            return Err(fault(format!("node {index} is its own ancestor, or descends from one that is")));
        }

        let scenes =
            (0..root.scenes.len()).map(|index| self.scene(index, &nodes).within(|| format!("scene {index}")));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        let skins = (0..root.skins.len()).map(|index| self.skin(index).within(|| format!("skin {index}")));
        let skins = skins.collect::<Result<Vec<_>>>()?;

        let (mut is_shown, mut meshes) = (vec![false; nodes.len()], MeshCache::new());
        scenes.iter().flatten().for_each(|&index| is_shown[index] = true);
        for (index, (node, source)) in nodes.iter_mut().zip(&root.nodes).enumerate() {
            let light = self.json["nodes"][index]["extensions"].get("KHR_lights_punctual");
            if is_shown[index] {
                self.load(node, index, &mut meshes).within(|| format!("node {index}"))?;
            } else if source.mesh.is_some() || source.camera.is_some() || light.is_some() {
                self.leave_out("a mesh, light or camera that is in no scene", format_args!("node {index}"));
            }
        }
        for index in (0..root.meshes.len()).filter(|index| !meshes.contains_key(index)) {
            self.leave_out("a mesh that no scene shows", format_args!("mesh {index}"));
        }
        Ok(Hierarchy { nodes, order, scenes, skins })
    }

    /// Depth first, as an editor lists them. It takes nodes without parents, which no cycle hangs from.
    fn descendants(&mut self, mut open: Vec<usize>) -> Result<Vec<usize>> {
        let mut order = Vec::new();
        open.reverse();
        while let Some(index) = open.pop() {
            self.spend(2)?;
            open.extend(self.root.nodes[index].children.iter().flatten().rev().map(Index::value));
            order.push(index);
        }
        Ok(order)
    }

    fn scene(&mut self, index: usize, nodes: &[TreeNode]) -> Result<Vec<usize>> {
        let (roots, mut seen) = (&self.root.scenes[index].nodes, std::collections::HashSet::new());
        for &root in roots {
            item(&self.root.nodes, root, "node")?;
            if nodes[root.value()].parent.is_some() || !seen.insert(root.value()) {
                return Err(fault(format!(
                    "it lists node {root} twice, or as a root although it has a parent"
                )));
            }
        }
        self.descendants(roots.iter().map(Index::value).collect())
    }

    fn skin(&mut self, index: usize) -> Result<Vec<(usize, Mat4)>> {
        let source = &self.root.skins[index];
        let inverses =
            source.inverse_bind_matrices.map(|index| self.floats(index, &[Type::Mat4])).transpose()?;
        let joint = |(nth, &node): (usize, &Index<_>)| {
            item(&self.root.nodes, node, "node")?;
            let Some((numbers, _)) = &inverses else { return Ok((node.value(), Mat4::IDENTITY)) };
            let columns = numbers.as_chunks().0.get(nth);
            let columns = columns.ok_or_else(|| fault(format!("joint {nth} has no inverse bind matrix")))?;
            Ok((node.value(), Mat4::from_cols_array(columns)))
        };
        source.joints.iter().enumerate().map(joint).collect()
    }

    fn load(&mut self, node: &mut TreeNode, index: usize, meshes: &mut MeshCache) -> Result<()> {
        let (root, json) = (self.root, self.json);
        let (source, place) = (&root.nodes[index], format!("node {index}"));
        if let Some(index) = source.camera {
            node.lens =
                Some(lens(item(&root.cameras, index, "camera")?).within(|| format!("camera {index}"))?);
        }
        if let Some(used) = source.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref()) {
            let lights = root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
            let light = item(lights.map_or(&[], |all| &all.lights), used.light, "light")?;
            node.light =
                Some((known(light.type_, "type").within(|| format!("light {}", used.light))?, light.clone()));
        }
        let Some(mesh) = source.mesh else { return Ok(()) };
        if let Entry::Vacant(vacant) = meshes.entry(mesh.value()) {
            let (parts, targets) = self.parts(mesh)?;
            vacant.insert((parts.into(), targets));
        }
        let targets;
        (node.parts, targets) = meshes[&mesh.value()].clone();
        let weights = source.weights.as_ref().or(root.meshes[mesh.value()].weights.as_ref());
        node.rest.weights = weights.cloned().unwrap_or_else(|| vec![0.0; targets]);
        if node.rest.weights.len() != targets {
            return Err(fault(format!(
                "it has {} weights for {targets} morph targets",
                node.rest.weights.len()
            )));
        }

        let mut joints = 0;
        if let Some(skin) = source.skin {
            (node.skin, joints) = (Some(skin.value()), item(&root.skins, skin, "skin")?.joints.len());
            if let Some(needed) =
                node.parts.iter().map(|part| part.bounds.joint_count()).find(|&needed| needed > joints)
            {
                return Err(fault(format!(
                    "its mesh uses joint {}, but skin {skin} has {joints}",
                    needed - 1
                )));
            } else if node.parts.iter().any(|part| !part.is_skinned) {
                self.leave_out("a skin on a primitive without joints", &place);
            }
        }
        if let Some(instancing) = json["nodes"][index]["extensions"].get("EXT_mesh_gpu_instancing") {
            node.instances =
                Some(self.instances(&instancing["attributes"], &place).within(|| "its instances")?);
        }
        // What it costs to pose.
        let copies = node.instances.as_ref().map_or(0, |(_, transforms)| transforms.len());
        let each = OBJECT_COST + (joints as u64 + 1) * (targets as u64 + 16) + copies as u64;
        self.spend(each.saturating_mul(node.parts.len().max(1) as u64))
    }

    fn instances(&mut self, attributes: &Value, place: &str) -> Result<(Instances, Vec<Mat4>)> {
        let (mut columns, mut count) = ([None, None, None], None);
        for (name, index) in attributes.as_object().into_iter().flatten() {
            let index = index.as_u64().and_then(|index| u32::try_from(index).ok());
            let index = Index::new(index.ok_or_else(|| fault(format!("{name} is not an index")))?);
            let Some(nth) = ["TRANSLATION", "ROTATION", "SCALE"].iter().position(|known| known == name)
            else {
                self.leave_out(format!("the instances' attribute {name}"), place);
                continue;
            };
            let (numbers, width) =
                self.floats(index, &[if nth == 1 { Type::Vec4 } else { Type::Vec3 }]).within(|| name)?;
            if *count.get_or_insert(numbers.len() / width) != numbers.len() / width {
                return Err(fault("their attributes have different counts"));
            }
            columns[nth] = Some(numbers);
        }
        let count = count.ok_or_else(|| fault("they have no TRANSLATION, ROTATION or SCALE"))?;
        self.spend(16 * count as u64)?;
        let [translations, rotations, scales] = &columns;
        let transforms = Vec::from_iter((0..count).map(|nth| {
            composed(
                translations.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_slice(&all[3 * nth..])),
                rotations.as_ref().map_or(Quat::IDENTITY, |all| Quat::from_slice(&all[4 * nth..])),
                scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_slice(&all[3 * nth..])),
            )
        }));
        if let Some(nth) = transforms.iter().position(|transform| !transform.is_finite()) {
            return Err(fault(format!("the transform of instance {nth} is not finite")));
        }
        Ok((Instances::new(&Vec::from_iter(transforms.iter().copied().map(Instance::from))), transforms))
    }
}

fn lens(source: &gltf::json::Camera) -> Result<NodeLens> {
    match (known(source.type_, "type")?, &source.perspective, &source.orthographic) {
        (camera::Type::Perspective, Some(lens), _) => Ok(NodeLens::Perspective {
            fov_y: lens.yfov,
            near: lens.znear,
            far: lens.zfar.unwrap_or(f32::INFINITY),
        }),
        (camera::Type::Orthographic, _, Some(lens)) => {
            Ok(NodeLens::Orthographic { height: 2.0 * lens.ymag, near: lens.znear, far: lens.zfar })
        }
        _ => Err(fault("it lacks the numbers for its `type`")),
    }
}
