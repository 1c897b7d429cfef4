struct Hit { at: vec3f, kind: u32, weights: array<f32, 2> }
const TURN = mat2x2f(0, 1, -1, 0);
override gain = 2.0;
var<private> last: Hit;
fn nudge(p: ptr<function, vec3f>, by: f32) { (*p).x += by * gain; }
fn f(x: f32) -> f32 {
    var p = vec3(TURN * vec2(x, 1), modf(x).fract);
    for (var i = 0; i < 2; i++) {
        switch i { case 0: { nudge(&p, x); continue; } default: { last.weights[i] = length(p.yz); } }
        if p.x > 1 && last.kind == 0u { last = Hit(p, bitcast<u32>(x) >> 3, array(x, 2)); }
    }
    return select(last.weights[1], dot(p, last.at), x < 0.5);
}
