//! `pbr.wgsl`, line for line in `shader!`.

use std::f32::consts::PI;

use tsl_runtime::prelude::*;

shader! {
    fn d_ggx(n_h: f32, roughness: f32) -> f32 {
        let a = roughness * roughness;
        let a2 = a * a;
        let d = n_h * n_h * (a2 - 1.0) + 1.0;
        a2 / (PI * d * d)
    }

    fn g_schlick(n_x: f32, roughness: f32) -> f32 {
        let r = roughness + 1.0;
        let k = r * r / 8.0;
        n_x / (n_x * (1.0 - k) + k)
    }

    fn fresnel(cos_t: f32, f0: Vec3) -> Vec3 {
        let w = pow(saturate(1.0 - cos_t), 5.0);
        f0 + (vec3(1.0, 1.0, 1.0) - f0) * w
    }

    fn attenuation(dist: f32, range: f32) -> f32 {
        let q = dist / range;
        let w = saturate(1.0 - q * q * q * q);
        w * w / max(dist * dist, 0.0001)
    }

    fn brdf(n: Vec3, v: Vec3, l: Vec3, albedo: Vec3, metallic: f32, roughness: f32) -> Vec3 {
        let h = normalize(v + l);
        let n_l = max(dot(n, l), 0.0);
        let n_v = max(dot(n, v), 0.0001);
        let n_h = max(dot(n, h), 0.0);
        let f0 = vec3(0.04, 0.04, 0.04) * (1.0 - metallic) + albedo * metallic;
        let f = fresnel(max(dot(h, v), 0.0), f0);
        let g = g_schlick(n_v, roughness) * g_schlick(n_l, roughness);
        let spec = f * (d_ggx(n_h, roughness) * g / (4.0 * n_v * n_l + 0.0001));
        let kd = (vec3(1.0, 1.0, 1.0) - f) * (1.0 - metallic);
        (kd * albedo / PI + spec) * n_l
    }

    fn env_brdf(f0: Vec3, roughness: f32, n_v: f32) -> Vec3 {
        let c0 = vec4(-1.0, -0.0275, -0.572, 0.022);
        let c1 = vec4(1.0, 0.0425, 1.04, -0.04);
        let r = c0 * roughness + c1;
        let a = min(r.x * r.x, exp2(-9.28 * n_v)) * r.x + r.y;
        let ab = vec2(-1.04, 1.04) * a + r.zw;
        f0 * ab.x + ab.y
    }

    fn hemisphere(dir: Vec3, sky: Vec3, ground: Vec3) -> Vec3 {
        let t = dir.y * 0.5 + 0.5;
        ground * (1.0 - t) + sky * t
    }

    fn aces(c: Vec3) -> Vec3 {
        let a = c * (c * 2.51 + 0.03);
        let b = c * (c * 2.43 + 0.59) + 0.14;
        saturate(a / b)
    }

    #[derive(Default)]
    pub struct Scene {
        pub view_proj: Mat4,
        pub model: Mat4,
        pub camera: Vec4,
        pub base_color: Vec4,
        pub params: Vec4,
        pub fog: Vec4,
        pub sky: Vec4,
        pub ground: Vec4,
        pub light_pos: [Vec4; 4],
        pub light_color: [Vec4; 4],
    }

    pub struct VertexIn {
        pub position: Vec3,
        pub normal: Vec3,
        pub uv: Vec2,
    }

    struct Varyings {
        world: Vec3,
        normal: Vec3,
        uv: Vec2,
    }
}

/// Records the whole program anew.
pub fn program(scene: &Uniform<Scene>, albedo_map: &Texture2d) -> RenderProgram {
    let vertex = shader!(|v: VertexIn| {
        let world = scene.model * vec4(v.position, 1.0);
        let normal = scene.model * vec4(v.normal, 0.0);
        (scene.view_proj * world, Varyings { world: world.xyz, normal: normal.xyz, uv: v.uv })
    });
    let fragment = shader!(|f: Varyings| {
        let texel = albedo_map.sample(f.uv) * scene.base_color;
        let albedo = texel.xyz;
        let metallic = scene.params.x;
        let roughness = clamp(scene.params.y, 0.045, 1.0);
        let n = normalize(f.normal);
        let to_eye = scene.camera.xyz - f.world;
        let v = normalize(to_eye);

        let mut color = vec3(0.0, 0.0, 0.0);
        for i in 0..4 {
            let light = scene.light_pos[i];
            let to_light = light.xyz - f.world;
            let dist = length(to_light);
            if dist < light.w {
                let radiance = scene.light_color[i].xyz * attenuation(dist, light.w);
                color += brdf(n, v, to_light / dist, albedo, metallic, roughness) * radiance;
            }
        }

        let f0 = vec3(0.04, 0.04, 0.04) * (1.0 - metallic) + albedo * metallic;
        let n_v = max(dot(n, v), 0.0001);
        let diffuse = hemisphere(n, scene.sky.xyz, scene.ground.xyz) * albedo * (1.0 - metallic);
        let mirror = hemisphere(reflect(-v, n), scene.sky.xyz, scene.ground.xyz);
        color += (diffuse + mirror * env_brdf(f0, roughness, n_v)) * scene.params.z;

        let depth = length(to_eye) * scene.fog.w;
        let fog = exp(-depth * depth);
        let fogged = scene.fog.xyz * (1.0 - fog) + color * fog;
        let mapped = aces(fogged * scene.params.w);
        vec4(pow(mapped, vec3(0.4545, 0.4545, 0.4545)), texel.w)
    });
    RenderProgram::new(&vertex, &fragment)
}
