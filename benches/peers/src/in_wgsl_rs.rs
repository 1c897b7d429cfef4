//! `pbr.wgsl`, line for line in wgsl-rs.

#[wgsl_rs::wgsl]
pub mod pbr {
    use wgsl_rs::std::*;

    pub const PI: f32 = 3.14159265;

    pub fn d_ggx(n_h: f32, roughness: f32) -> f32 {
        let a = roughness * roughness;
        let a2 = a * a;
        let d = n_h * n_h * (a2 - 1.0) + 1.0;
        a2 / (PI * d * d)
    }

    pub fn g_schlick(n_x: f32, roughness: f32) -> f32 {
        let r = roughness + 1.0;
        let k = r * r / 8.0;
        n_x / (n_x * (1.0 - k) + k)
    }

    pub fn fresnel(cos_t: f32, f0: Vec3f) -> Vec3f {
        let w = pow(saturate(1.0 - cos_t), 5.0);
        f0 + (vec3f(1.0, 1.0, 1.0) - f0) * w
    }

    pub fn attenuation(dist: f32, range: f32) -> f32 {
        let q = dist / range;
        let w = saturate(1.0 - q * q * q * q);
        w * w / max(dist * dist, 0.0001)
    }

    pub fn brdf(n: Vec3f, v: Vec3f, l: Vec3f, albedo: Vec3f, metallic: f32, roughness: f32) -> Vec3f {
        let h = normalize(v + l);
        let n_l = max(dot(n, l), 0.0);
        let n_v = max(dot(n, v), 0.0001);
        let n_h = max(dot(n, h), 0.0);
        let f0 = vec3f(0.04, 0.04, 0.04) * (1.0 - metallic) + albedo * metallic;
        let f = fresnel(max(dot(h, v), 0.0), f0);
        let g = g_schlick(n_v, roughness) * g_schlick(n_l, roughness);
        let spec = f * (d_ggx(n_h, roughness) * g / (4.0 * n_v * n_l + 0.0001));
        let kd = (vec3f(1.0, 1.0, 1.0) - f) * (1.0 - metallic);
        (kd * albedo / PI + spec) * n_l
    }

    pub fn env_brdf(f0: Vec3f, roughness: f32, n_v: f32) -> Vec3f {
        let c0 = vec4f(-1.0, -0.0275, -0.572, 0.022);
        let c1 = vec4f(1.0, 0.0425, 1.04, -0.04);
        let r = c0 * roughness + c1;
        let a = min(r.x * r.x, exp2(-9.28 * n_v)) * r.x + r.y;
        let ab = vec2f(-1.04, 1.04) * a + r.zw();
        f0 * ab.x + ab.y
    }

    pub fn hemisphere(dir: Vec3f, sky: Vec3f, ground: Vec3f) -> Vec3f {
        let t = dir.y * 0.5 + 0.5;
        ground * (1.0 - t) + sky * t
    }

    pub fn aces(c: Vec3f) -> Vec3f {
        let a = c * (c * 2.51 + 0.03);
        let b = c * (c * 2.43 + 0.59) + 0.14;
        saturate(a / b)
    }

    #[derive(Wgsl)]
    pub struct Scene {
        pub view_proj: Mat4f,
        pub model: Mat4f,
        pub camera: Vec4f,
        pub base_color: Vec4f,
        pub params: Vec4f,
        pub fog: Vec4f,
        pub sky: Vec4f,
        pub ground: Vec4f,
        pub light_pos: [Vec4f; 4],
        pub light_color: [Vec4f; 4],
    }

    uniform!(group(0), binding(0), SCENE: Scene);
    texture!(group(0), binding(1), ALBEDO_MAP: Texture2D<f32>);
    sampler!(group(0), binding(2), ALBEDO_SAMPLER: Sampler);

    pub struct VertexIn {
        #[location(0)]
        pub position: Vec3f,
        #[location(1)]
        pub normal: Vec3f,
        #[location(2)]
        pub uv: Vec2f,
    }

    pub struct Varyings {
        #[builtin(position)]
        pub clip: Vec4f,
        #[location(0)]
        pub world: Vec3f,
        #[location(1)]
        pub normal: Vec3f,
        #[location(2)]
        pub uv: Vec2f,
    }

    #[vertex]
    pub fn vs_main(v: VertexIn) -> Varyings {
        let world = get!(SCENE).model * vec4f(v.position.x, v.position.y, v.position.z, 1.0);
        let normal = get!(SCENE).model * vec4f(v.normal.x, v.normal.y, v.normal.z, 0.0);
        Varyings { clip: get!(SCENE).view_proj * world, world: world.xyz(), normal: normal.xyz(), uv: v.uv }
    }

    #[fragment]
    pub fn fs_main(f: Varyings) -> Vec4f {
        let texel = texture_sample(ALBEDO_MAP, ALBEDO_SAMPLER, f.uv) * get!(SCENE).base_color;
        let albedo = texel.xyz();
        let metallic = get!(SCENE).params.x;
        let roughness = clamp(get!(SCENE).params.y, 0.045, 1.0);
        let n = normalize(f.normal);
        let to_eye = get!(SCENE).camera.xyz() - f.world;
        let v = normalize(to_eye);

        let mut color = vec3f(0.0, 0.0, 0.0);
        for i in 0..4 {
            let light = get!(SCENE).light_pos[i as usize];
            let to_light = light.xyz() - f.world;
            let dist = length(to_light);
            if dist < light.w {
                let radiance = get!(SCENE).light_color[i as usize].xyz() * attenuation(dist, light.w);
                color += brdf(n, v, to_light / dist, albedo, metallic, roughness) * radiance;
            }
        }

        let f0 = vec3f(0.04, 0.04, 0.04) * (1.0 - metallic) + albedo * metallic;
        let n_v = max(dot(n, v), 0.0001);
        let diffuse =
            hemisphere(n, get!(SCENE).sky.xyz(), get!(SCENE).ground.xyz()) * albedo * (1.0 - metallic);
        let mirror = hemisphere(reflect(-v, n), get!(SCENE).sky.xyz(), get!(SCENE).ground.xyz());
        color += (diffuse + mirror * env_brdf(f0, roughness, n_v)) * get!(SCENE).params.z;

        let depth = length(to_eye) * get!(SCENE).fog.w;
        let fog = exp(-depth * depth);
        let fogged = get!(SCENE).fog.xyz() * (1.0 - fog) + color * fog;
        let mapped = aces(fogged * get!(SCENE).params.w);
        let encoded = pow(mapped, vec3f(0.4545, 0.4545, 0.4545));
        vec4f(encoded.x, encoded.y, encoded.z, texel.w)
    }
}
