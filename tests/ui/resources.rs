use tsl_runtime::prelude::*;

fn write(photo: &Texture2d, out: &StorageTexture, gain: &Uniform<f32>) {
    shader!(|x: f32| x * gain.get());
    shader!(|| out.store(global_invocation_id, Vec4::ONE));
    shader!(|uv: Vec2| out.sample(uv).rgb);
    shader!(|texel: UVec2| photo.store(texel, Vec4::ONE));
}

fn main() {}
