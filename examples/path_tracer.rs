//! A path tracer in everyday Rust: enums, traits, `Option`, iterators, and a bounding volume hierarchy that the
//! host builds by calling the shader's own `bounds()`.
//!
//! `cargo run --example path_tracer`, or `cargo run --example path_tracer -- OUT.png` to save a frame.

use std::f32::consts::TAU;

use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{self, Frame};

const BOUNCES: usize = 6;
/// Nearer hits are the surface that the ray has just left.
const NEAR: f32 = 1e-3;
const FAR: f32 = 1e3;
/// Enough for a balanced tree of 2^15 leaves.
const STACK: usize = 16;
const LEAF_SIZE: usize = 2;

shader! {
    pub struct Rng(u32);

    impl Rng {
        /// O'Neill's PCG, with 32 bits of state.
        fn next_u32(&mut self) -> u32 {
            self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let word = ((self.0 >> ((self.0 >> 28) + 4)) ^ self.0).wrapping_mul(277_803_737);
            (word >> 22) ^ word
        }

        fn next_f32(&mut self) -> f32 {
            (self.next_u32() >> 8) as f32 / 16_777_216.0
        }

        fn unit_vector(&mut self) -> Vec3 {
            let z = 2.0 * self.next_f32() - 1.0;
            let (sin, cos) = (TAU * self.next_f32()).sin_cos();
            (vec2(cos, sin) * (1.0 - z * z).sqrt()).extend(z)
        }
    }

    pub struct Ray { pub origin: Vec3, pub direction: Vec3 }

    impl Ray {
        fn at(&self, t: f32) -> Vec3 {
            self.origin + t * self.direction
        }
    }

    #[derive(Debug, PartialEq)]
    pub struct Aabb { pub min: Vec3, pub max: Vec3 }

    impl Aabb {
        pub fn union(self, other: Self) -> Self {
            Self { min: self.min.min(other.min), max: self.max.max(other.max) }
        }

        /// How far along `ray` it begins and ends, if the ray's line meets it.
        fn span(&self, ray: &Ray) -> Option<(f32, f32)> {
            let inverse = ray.direction.recip();
            let (a, b) = ((self.min - ray.origin) * inverse, (self.max - ray.origin) * inverse);
            let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
            (enter <= leave).then_some((enter, leave))
        }
    }

    pub trait Solid {
        fn bounds(&self) -> Aabb;
        /// Where the line of `ray` enters and leaves.
        fn crossings(&self, ray: &Ray) -> Option<(f32, f32)>;
        fn normal(&self, point: Vec3) -> Vec3;

        fn centre(&self) -> Vec3 {
            let Aabb { min, max } = self.bounds();
            0.5 * (min + max)
        }

        fn distance(&self, ray: &Ray, limit: f32) -> Option<f32> {
            let (enter, leave) = self.crossings(ray)?;
            let t = if enter > NEAR { enter } else { leave };
            (NEAR..limit).contains(&t).then_some(t)
        }
    }

    pub enum Shape {
        Ball { centre: Vec3, radius: f32 },
        Block { min: Vec3, max: Vec3 },
    }

    impl Solid for Shape {
        fn bounds(&self) -> Aabb {
            match *self {
                Self::Ball { centre, radius } => Aabb { min: centre - radius, max: centre + radius },
                Self::Block { min, max } => Aabb { min, max },
            }
        }

        fn crossings(&self, ray: &Ray) -> Option<(f32, f32)> {
            match self {
                Self::Ball { centre, radius } => {
                    let offset = *centre - ray.origin;
                    let middle = offset.dot(ray.direction);
                    let square = middle * middle - offset.length_squared() + radius * radius;
                    if square < 0.0 {
                        return None;
                    }
                    Some((middle - square.sqrt(), middle + square.sqrt()))
                }
                &Self::Block { min, max } => Aabb { min, max }.span(ray),
            }
        }

        fn normal(&self, point: Vec3) -> Vec3 {
            match self {
                Self::Ball { centre, radius } => (point - *centre) / *radius,
                Self::Block { min, max } => {
                    let offset = (point - self.centre()) / (max - min);
                    let is_face = offset.abs().cmpge(Vec3::splat(offset.abs().max_element()));
                    Vec3::select(is_face, offset, Vec3::ZERO).normalize()
                }
            }
        }
    }

    pub enum Surface {
        Matte(Vec3),
        Metal { tint: Vec3, roughness: f32 },
        Glass { index: f32 },
        Lamp(Vec3),
    }

    impl Surface {
        /// The way on from a surface with this outward normal, and how much light comes back along it.
        fn scatter(&self, incoming: Vec3, normal: Vec3, rng: &mut Rng) -> Option<(Vec3, Vec3)> {
            let is_outside = incoming.dot(normal) < 0.0;
            let normal = if is_outside { normal } else { -normal };
            match *self {
                Self::Matte(color) => Some(((normal + 0.999 * rng.unit_vector()).normalize(), color)),
                Self::Metal { tint, roughness } => {
                    let direction = incoming.reflect(normal) + roughness * rng.unit_vector();
                    (direction.dot(normal) > 0.0).then(|| (direction.normalize(), tint))
                }
                Self::Glass { index } => {
                    let bent = incoming.refract(normal, if is_outside { index.recip() } else { index });
                    // Schlick's approximation.
                    let head_on = ((1.0 - index) / (1.0 + index)).powi(2);
                    let mirrored = head_on + (1.0 - head_on) * (1.0 + incoming.dot(normal)).powi(5);
                    let reflects = bent.length_squared() == 0.0 || rng.next_f32() < mirrored;
                    Some((if reflects { incoming.reflect(normal) } else { bent }, Vec3::ONE))
                }
                Self::Lamp(_) => None,
            }
        }
    }

    pub struct Object { pub shape: Shape, pub surface: usize }

    /// A leaf has `count` objects from `first` on. With a count of zero, it forks into the two branches there.
    pub struct Branch { pub bounds: Aabb, pub first: usize, pub count: usize }

    #[derive(Debug, PartialEq)]
    pub struct Hit { pub t: f32, pub object: usize }

    /// The last branch is the root.
    pub struct Scene { pub tree: Buffer<Branch>, pub objects: Buffer<Object>, pub surfaces: Buffer<Surface> }

    struct Stack { items: [usize; STACK], len: usize }

    impl Stack {
        fn push(&mut self, item: usize) {
            self.items[self.len] = item;
            self.len += 1;
        }

        fn pop(&mut self) -> Option<usize> {
            self.len = self.len.checked_sub(1)?;
            Some(self.items[self.len])
        }
    }

    impl Scene {
        pub fn hit(&self, ray: &Ray) -> Option<Hit> {
            let mut nearest: Option<Hit> = None;
            let mut stack = Stack { items: [0; STACK], len: 0 };
            stack.push(self.tree.len() - 1);
            while let Some(index) = stack.pop() {
                let Branch { bounds, first, count } = self.tree[index];
                let mut limit = nearest.map_or(FAR, |hit| hit.t);
                if !bounds.span(ray).is_some_and(|(enter, leave)| enter < limit && leave > NEAR) {
                    continue;
                }
                if count == 0 {
                    stack.push(first);
                    stack.push(first + 1);
                }
                for object in first..first + count {
                    if let Some(t) = self.objects[object].shape.distance(ray, limit) {
                        (nearest, limit) = (Some(Hit { t, object }), t);
                    }
                }
            }
            nearest
        }

        pub fn radiance(&self, mut ray: Ray, rng: &mut Rng) -> Vec3 {
            let mut throughput = Vec3::ONE;
            for _ in 0..BOUNCES {
                let Some(Hit { t, object }) = self.hit(&ray) else {
                    return throughput * sky(ray.direction);
                };
                let Object { shape, surface } = self.objects[object];
                let (surface, origin) = (self.surfaces[surface], ray.at(t));
                if let Surface::Lamp(light) = surface {
                    return throughput * light;
                }
                let Some((direction, tint)) = surface.scatter(ray.direction, shape.normal(origin), rng) else {
                    break;
                };
                throughput *= tint;
                ray = Ray { origin, direction };
            }
            Vec3::ZERO
        }
    }

    pub fn sky(direction: Vec3) -> Vec3 {
        vec3(0.9, 0.75, 0.6).lerp(vec3(0.2, 0.35, 0.7), direction.y.clamp(0.0, 1.0).sqrt())
    }
}

/// The branch for `objects`, of which the first is number `first`. All that is below it goes into `tree`.
fn grow(tree: &mut Vec<Branch>, objects: &mut [Object], first: usize) -> Branch {
    let bounds = objects.iter().map(|object| object.shape.bounds()).reduce(Aabb::union).expect("an object");
    if objects.len() <= LEAF_SIZE {
        return Branch { bounds, first, count: objects.len() };
    }
    let axis = (bounds.max - bounds.min).max_position();
    objects.sort_by(|a, b| a.shape.centre()[axis].total_cmp(&b.shape.centre()[axis]));
    let (low, high) = objects.split_at_mut(objects.len() / 2);
    let fork = [grow(tree, low, first), grow(tree, high, first + low.len())];
    tree.extend(fork);
    Branch { bounds, first: tree.len() - 2, count: 0 }
}

impl Scene {
    pub fn new(mut objects: Vec<Object>, surfaces: &[Surface]) -> Self {
        let mut tree = Vec::new();
        let root = grow(&mut tree, &mut objects, 0);
        tree.push(root);
        Self { tree: Buffer::new(&tree), objects: Buffer::new(&objects), surfaces: Buffer::new(surfaces) }
    }

    /// Glass, gold and a block on a table, in a spiral of marbles.
    pub fn still_life() -> Self {
        let surfaces = [
            Surface::Matte(Vec3::splat(0.5)),
            Surface::Glass { index: 1.5 },
            Surface::Metal { tint: vec3(0.95, 0.7, 0.3), roughness: 0.05 },
            Surface::Matte(vec3(0.7, 0.12, 0.08)),
            Surface::Matte(vec3(0.08, 0.3, 0.55)),
            Surface::Metal { tint: Vec3::splat(0.85), roughness: 0.3 },
            Surface::Lamp(vec3(3.0, 2.2, 1.2)),
        ];
        let block = |min, max, surface| Object { shape: Shape::Block { min, max }, surface };
        let ball = |at: Vec2, radius, surface| Object {
            shape: Shape::Ball { centre: vec3(at.x, radius, at.y), radius },
            surface,
        };
        let mut objects = vec![
            block(vec3(-7.0, -0.5, -7.0), vec3(7.0, 0.0, 7.0), 0),
            block(vec3(-0.6, 0.0, -1.9), vec3(0.6, 2.2, -0.7), 3),
            ball(vec2(-1.2, 0.6), 1.0, 1),
            ball(vec2(1.2, 0.6), 1.0, 2),
        ];
        objects.extend((0..60).map(|n| {
            let place = Vec2::from_angle(2.4 * n as f32) * (7.5 + 0.5 * n as f32).sqrt();
            ball(place, 0.25, 1 + n % 6)
        }));
        Self::new(objects, &surfaces)
    }
}

/// Takes a place in the camera's space to the scene.
pub fn camera(seconds: f32) -> Mat4 {
    Mat4::from_rotation_y(0.2 * seconds)
        * Mat4::from_rotation_x(-0.3)
        * Mat4::from_translation(vec3(0.0, 0.5, 9.0))
}

pub fn path_tracer(scene: &Scene, camera: &Uniform<Mat4>, samples: u32) -> Shader<fn(Vec2) -> Vec4> {
    shader!(|_: Vec2| {
        let pixel = frag_coord.xy().floor();
        let mut rng = Rng(pixel.x as u32 + (pixel.y as u32) * 65_537);
        rng = Rng(rng.next_u32());
        let sample = |_| {
            let film = (pixel + vec2(rng.next_f32(), rng.next_f32()) - 0.5 * screen_size) / screen_size.y;
            let direction = camera.transform_vector3(vec3(film.x, -film.y, -1.5)).normalize();
            scene.radiance(Ray { origin: camera.w_axis.truncate(), direction }, &mut rng)
        };
        ((0..samples).map(sample).sum::<Vec3>() / samples as f32).extend(1.0)
    })
}

fn main() -> tsl_runtime::Result<()> {
    let view = Uniform::new(Mat4::IDENTITY);
    let picture = path_tracer(&Scene::still_life(), &view, 32);
    viewer::show(|frame: Frame| {
        view.set(camera(frame.seconds));
        frame.gpu.fill(frame.encoder, frame.target, &picture)
    })
}
