// examples/particles.rs by hand. A particle is its position and its speed.

struct Uniforms { view: mat4x4f, pixel: vec2f, light: f32, step: f32 }
@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var<storage, read_write> particles: array<vec4f>;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        let position = particles[id.x].xyz;
        let velocity = sin(position.yzx) - 0.185 * position;
        particles[id.x] = vec4f(position + velocity * u.step, length(velocity));
    }
}

struct Varyings { @builtin(position) clip: vec4f, @location(0) light: vec3f }

@vertex
fn vs(@location(0) particle: vec4f, @builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2u(index & 1, index >> 1)) * 2.0 - 1.0;
    let clip = u.view * vec4f(particle.xyz, 1.0);
    let hue = mix(vec3f(0.05, 0.25, 1.0), vec3f(1.0, 0.3, 0.06), smoothstep(0.4, 1.3, particle.w));
    return Varyings(vec4f(clip.xy + corner * u.pixel * clip.w, clip.zw), hue * u.light);
}

@fragment
fn fs(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.light, 0.0);
}
