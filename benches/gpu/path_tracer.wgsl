// examples/path_tracer.rs by hand. Kinds are numbers, the data is packed, and a miss is a negative distance.

struct Uniforms { camera: mat4x4f, size: vec2f }
// A leaf has `count` objects from `first` on. With a count of zero, two branches are there.
struct Branch { low: vec3f, first: u32, high: vec3f, count: u32 }
// A ball has its centre in `a` and its radius in `b.x`. A block has its corners.
struct Object { a: vec3f, is_block: u32, b: vec3f, surface: u32 }
struct Surface { color: vec3f, kind: u32, amount: f32 }
struct Hit { t: f32, object: u32 }

@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var<storage> tree: array<Branch>;
@group(0) @binding(2) var<storage> objects: array<Object>;
@group(0) @binding(3) var<storage> surfaces: array<Surface>;

const SAMPLES = 2u;
const NEAR = 1e-3;
const FAR = 1e3;
const MATTE = 0u;
const METAL = 1u;
const LAMP = 3u;

var<private> state: u32;

fn next_u32() -> u32 {
    state = state * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn next_f32() -> f32 {
    return f32(next_u32() >> 8u) / 16777216.0;
}

fn unit_vector() -> vec3f {
    let z = 2.0 * next_f32() - 1.0;
    let angle = 6.2831855 * next_f32();
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(1.0 - z * z), z);
}

// Where a line enters and leaves a box. It misses if it leaves first.
fn span(low: vec3f, high: vec3f, origin: vec3f, direction: vec3f) -> vec2f {
    let inverse = 1.0 / direction;
    let a = (low - origin) * inverse;
    let b = (high - origin) * inverse;
    let enter = min(a, b);
    let leave = max(a, b);
    return vec2f(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

fn distance_to(object: Object, origin: vec3f, direction: vec3f) -> f32 {
    var ends: vec2f;
    if object.is_block != 0u {
        ends = span(object.a, object.b, origin, direction);
        if ends.x > ends.y { return -1.0; }
    } else {
        let offset = object.a - origin;
        let middle = dot(offset, direction);
        let square = middle * middle - dot(offset, offset) + object.b.x * object.b.x;
        if square < 0.0 { return -1.0; }
        ends = vec2f(middle - sqrt(square), middle + sqrt(square));
    }
    return select(ends.y, ends.x, ends.x > NEAR);
}

fn normal_at(object: Object, point: vec3f) -> vec3f {
    if object.is_block == 0u { return (point - object.a) / object.b.x; }
    let offset = (point - 0.5 * (object.a + object.b)) / (object.b - object.a);
    let size = abs(offset);
    return normalize(select(vec3f(0.0), offset, size >= vec3f(max(max(size.x, size.y), size.z))));
}

fn nearest_hit(origin: vec3f, direction: vec3f) -> Hit {
    var hit = Hit(FAR, 0u);
    var stack: array<u32, 16>;
    stack[0] = arrayLength(&tree) - 1u;
    var top = 1u;
    while top > 0u {
        top--;
        let branch = tree[stack[top]];
        let ends = span(branch.low, branch.high, origin, direction);
        if ends.x > ends.y || ends.x >= hit.t || ends.y <= NEAR { continue; }
        if branch.count == 0u {
            stack[top] = branch.first;
            stack[top + 1u] = branch.first + 1u;
            top += 2u;
        } else {
            for (var i = branch.first; i < branch.first + branch.count; i++) {
                let t = distance_to(objects[i], origin, direction);
                if t >= NEAR && t < hit.t { hit = Hit(t, i); }
            }
        }
    }
    return hit;
}

fn radiance(eye: vec3f, sight: vec3f) -> vec3f {
    var origin = eye;
    var direction = sight;
    var throughput = vec3f(1.0);
    for (var bounce = 0; bounce < 6; bounce++) {
        let hit = nearest_hit(origin, direction);
        if hit.t == FAR {
            return throughput * mix(vec3f(0.9, 0.75, 0.6), vec3f(0.2, 0.35, 0.7), sqrt(saturate(direction.y)));
        }
        let object = objects[hit.object];
        let surface = surfaces[object.surface];
        if surface.kind == LAMP { return throughput * surface.color; }
        origin += hit.t * direction;
        let outward = normal_at(object, origin);
        let is_outside = dot(direction, outward) < 0.0;
        let normal = select(-outward, outward, is_outside);
        if surface.kind == MATTE {
            direction = normalize(normal + 0.999 * unit_vector());
        } else if surface.kind == METAL {
            let blurred = reflect(direction, normal) + surface.amount * unit_vector();
            if dot(blurred, normal) <= 0.0 { break; }
            direction = normalize(blurred);
        } else {
            let bent = refract(direction, normal, select(surface.amount, 1.0 / surface.amount, is_outside));
            let r = (1.0 - surface.amount) / (1.0 + surface.amount);
            let x = 1.0 + dot(direction, normal);
            let mirrored = r * r + (1.0 - r * r) * x * x * x * x * x;
            if dot(bent, bent) == 0.0 || next_f32() < mirrored {
                direction = reflect(direction, normal);
            } else {
                direction = bent;
            }
        }
        throughput *= surface.color;
    }
    return vec3f(0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = floor(position.xy);
    state = u32(pixel.x) + u32(pixel.y) * 65537u;
    state = next_u32();
    var sum = vec3f(0.0);
    for (var i = 0u; i < SAMPLES; i++) {
        let film = (pixel + vec2f(next_f32(), next_f32()) - 0.5 * u.size) / u.size.y;
        sum += radiance(u.camera[3].xyz, normalize((u.camera * vec4f(film.x, -film.y, -1.5, 0.0)).xyz));
    }
    return vec4f(sum / f32(SAMPLES), 1.0);
}
