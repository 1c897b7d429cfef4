fn halve(x: f32) -> f32 {
    return x * 0.5;
}
