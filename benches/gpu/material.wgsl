// The standard material under an environment and any number of lights, as one would write it for that alone.

const PI = 3.14159265;

struct Scene {
    view_projection: mat4x4f,
    view: mat4x4f,
    model: mat4x4f,
    environment_turn: mat4x4f,
    eye: vec3f,
    exposure: f32,
    color: vec3f,
    roughness: f32,
    emissive: vec3f,
    metalness: f32,
    ambient: vec3f,
    environment_gain: f32,
    // Where the directional, point and spot lights end.
    ends: vec4u,
}

struct Light {
    color: vec3f,
    range: f32,
    position: vec3f,
    decay: f32,
    axis: vec3f,
    cone: vec2f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<uniform> lights: array<Light, 128>;
@group(0) @binding(2) var table: texture_2d<f32>;
@group(0) @binding(3) var environment: texture_cube<f32>;
@group(0) @binding(4) var linear: sampler;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

fn upper(m: mat4x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

@vertex
fn vertex(@location(0) position: vec4f, @location(1) normal: vec4f) -> Point {
    let world = scene.model * vec4f(position.xyz, 1.0);
    return Point(scene.view_projection * world, world.xyz, normalize(upper(scene.model) * normal.xyz));
}

struct Surface {
    normal: vec3f,
    view: vec3f,
    n_v: f32,
    alpha2: f32,
    diffuse: vec3f,
    f0: vec3f,
    compensation: vec3f,
}

fn direct(s: Surface, to_light: vec3f) -> vec3f {
    let half = normalize(to_light + s.view);
    let n_l = saturate(dot(s.normal, to_light));
    let n_h = saturate(dot(s.normal, half));
    let v_h = saturate(dot(s.view, half));
    let grazing = exp2((-5.55473 * v_h - 6.98316) * v_h);
    let d = n_h * n_h * (s.alpha2 - 1.0) + 1.0;
    let masking = n_l * sqrt(mix(s.n_v * s.n_v, 1.0, s.alpha2)) + s.n_v * sqrt(mix(n_l * n_l, 1.0, s.alpha2));
    let lobe = s.alpha2 * (0.5 / PI) / (d * d * max(masking, 1e-6));
    return n_l * (mix(s.f0, vec3f(1.0), grazing) * lobe * s.compensation + s.diffuse * (0.96 - 0.96 * grazing));
}

fn falloff(distance: f32, range: f32, decay: f32) -> f32 {
    let plain = 1.0 / max(pow(distance, decay), 0.01);
    if range > 0.0 {
        let x = min(distance / range, 1.0);
        let window = 1.0 - x * x * x * x;
        return plain * window * window;
    }
    return plain;
}

fn albedo(f0: vec3f, dfg: vec2f) -> vec3f {
    return (f0 * dfg.x + dfg.y) / (1.0 - (f0 + (1.0 - f0) / 21.0) * (1.0 - dfg.x - dfg.y));
}

fn around(direction: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(environment, linear, upper(scene.environment_turn) * direction, level).rgb;
}

fn level_of(alpha: f32) -> f32 {
    let width = 81.0 * alpha;
    return select(width * width, 1.0 + 0.63092975 * log2(width), width > 1.0);
}

fn sum_of(v: vec3f) -> f32 {
    return v.x + v.y + v.z;
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let view = normalize(scene.eye - point.position);
    let n_v = saturate(dot(normal, view));
    let seen = upper(scene.view) * normal;
    let turn = max(abs(dpdx(seen)), abs(dpdy(seen)));
    let roughness = min(max(scene.roughness, 0.045) + max(max(turn.x, turn.y), turn.z), 1.0);
    let alpha = roughness * roughness;
    let dfg = textureSampleLevel(table, linear, vec2f(roughness, n_v), 0.0).xy;
    let f0 = mix(vec3f(0.04), scene.color, scene.metalness);
    let diffuse = scene.color * (1.0 - scene.metalness);
    let s = Surface(normal, view, n_v, alpha * alpha, diffuse / PI, f0, 1.0 + f0 * (1.0 / (dfg.x + dfg.y) - 1.0));

    var sum = scene.emissive;
    for (var i = 0u; i < scene.ends.x; i++) {
        sum += lights[i].color * direct(s, lights[i].axis);
    }
    for (var i = scene.ends.x; i < scene.ends.y; i++) {
        let offset = lights[i].position - point.position;
        let distance = length(offset);
        sum += lights[i].color * falloff(distance, lights[i].range, lights[i].decay) * direct(s, offset / distance);
    }
    for (var i = scene.ends.y; i < scene.ends.z; i++) {
        let light = lights[i];
        let offset = light.position - point.position;
        let distance = length(offset);
        let to_light = offset / distance;
        let cone = smoothstep(light.cone.x, light.cone.y, dot(to_light, light.axis));
        sum += light.color * (falloff(distance, light.range, light.decay) * cone) * direct(s, to_light);
    }

    let mirrored = reflect(-view, normal);
    let peak = mix(mirrored, normal, 0.2 * alpha * (1.0 + alpha));
    let narrowing = 0.55 + 0.45 * n_v;
    let core = level_of(alpha * narrowing * narrowing);
    var glossy = around(peak, core);
    let across = dpdx(mirrored);
    let down = dpdy(mirrored);
    let pixel = level_of(0.5 * sqrt(max(dot(across, across), dot(down, down))));
    if pixel > core {
        let spread = around(peak, pixel);
        let contrast = sum_of(abs(spread - glossy)) / max(sum_of(spread + glossy), 1e-20);
        let share = min(1.5 * contrast, 1.0);
        glossy = mix(glossy, spread, share * share);
    }
    let matte = around(normal, 5.0);
    glossy = mix(glossy, matte, alpha * mix(0.4, 1.0, alpha));
    let dielectric = albedo(vec3f(0.04), dfg);
    let ambient = scene.ambient / PI;
    sum += diffuse * (1.0 - dielectric) * (matte * scene.environment_gain + ambient);
    sum += mix(dielectric, albedo(scene.color, dfg), scene.metalness) * (glossy * scene.environment_gain + ambient);
    return vec4f(min(sum * scene.exposure, vec3f(65504.0)), 1.0);
}
