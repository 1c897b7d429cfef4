fn ring(p: vec2f, radius: f32) -> f32 {
    let inside = radius * radius - dot(p, p);
    return sqrt(inside);
}
