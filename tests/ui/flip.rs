use tsl_runtime::prelude::*;

fn main() {
    shader!(|uv: Vec2| uv.flipZ());
    shader!(|uv: Vec2| uv.flipXX());
    shader!(|uv: Vec2| uv.flipXR());
    shader!(|uv: Vec2| uv.flip_k());
    shader!(|uv: Vec2| uv.flipxy());
    shader!(|uv: Vec2| uv.flip());
    shader!(|texel: IVec2| texel.flipX());
}
