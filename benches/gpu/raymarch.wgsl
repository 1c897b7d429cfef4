// examples/raymarch.rs by hand. Normals come from four samples on a tetrahedron, as is usual.

struct Uniforms { size: vec2f, seconds: f32 }
@group(0) @binding(0) var<uniform> u: Uniforms;

const FAR = 30.0;
const EYE = vec3f(0.0, 2.4, 5.0);
const SUN = normalize(vec3f(-0.6, 0.7, 0.4));
const PITCH = mat3x3f(1.0, 0.0, 0.0, 0.0, cos(0.31), -sin(0.31), 0.0, sin(0.31), cos(0.31));

fn shape(p: vec3f) -> f32 {
    var body = length(vec2f(length(p.xz) - 1.2, p.y - 0.4)) - 0.25;
    for (var i = 0; i < 3; i++) {
        let angle = 0.5 * u.seconds + 2.1 * f32(i);
        let ball = distance(p, vec3f(cos(angle), 1.05 + 0.45 * sin(2.0 * angle + u.seconds), sin(angle))) - 0.42;
        let overlap = max(0.5 - abs(body - ball), 0.0);
        body = min(body, ball) - 0.5 * overlap * overlap;
    }
    return min(body, p.y);
}

fn normal_at(p: vec3f) -> vec3f {
    const K = vec2f(1.0, -1.0);
    const H = 0.0005;
    return normalize(K.xyy * shape(p + K.xyy * H) + K.yyx * shape(p + K.yyx * H)
        + K.yxy * shape(p + K.yxy * H) + K.xxx * shape(p + K.xxx * H));
}

fn soft_shadow(p: vec3f) -> f32 {
    var light = 1.0;
    for (var t = 0.05; t < 4.0 && light > 0.0;) {
        let gap = shape(p + SUN * t);
        light = min(light, 8.0 * gap / t);
        t += clamp(gap, 0.02, 0.2);
    }
    return smoothstep(0.0, 1.0, light);
}

@vertex
fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fs(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let ray = PITCH * normalize(vec3f((pixel.xy - 0.5 * u.size) / vec2f(u.size.y, -u.size.y), -1.5));
    var t = 0.0;
    for (var i = 0; i < 160; i++) {
        let gap = shape(EYE + ray * t);
        if gap < 0.001 || t > FAR {
            break;
        }
        t += gap;
    }
    let p = EYE + ray * t;
    let normal = normal_at(p);
    let paint = mix(vec3f(0.5, 0.5, 0.48), vec3f(0.85, 0.16, 0.05), smoothstep(0.02, 0.06, p.y));
    let direct = vec3f(1.0, 0.9, 0.75) * (saturate(dot(normal, SUN)) * soft_shadow(p));
    let openness = smoothstep(-0.3, 0.3, shape(p + normal * 0.3));
    let ambient = vec3f(0.16, 0.22, 0.32) * ((0.65 + 0.35 * normal.y) * openness);
    let gloss = pow(saturate(dot(normal, normalize(SUN - ray))), 60.0);
    let color = paint * (direct + ambient) + 0.6 * gloss * direct;
    return vec4f(mix(color, vec3f(0.55, 0.68, 0.85), smoothstep(5.0, FAR, t)), 1.0);
}
