//! A vector with a coordinate space where a bare one is wanted, and the other way round.

use tsl_runtime::prelude::*;

fn main() {
    shader!(|p: Position<World>| -> Vec3 { p });
    shader!(|v: Vec3| -> Direction<World> { v });
    shader!(|p: Position<World>| length(p));
    shader!(|p: Position<World>| p.floor());
    shader!(|p: Position<World>| dot(p, p));
    shader!(|n: Normal<World>| max(Vec3::ZERO, n));
    shader!(|p: Position<World>| vec4(p, 1.0));
    shader!(|d: Direction<World>| d as Vec3);
    shader!(|d: Direction<World>| d > Vec3::ZERO);
}
