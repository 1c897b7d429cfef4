#define TURN(a) mat2(cos(a + vec4(0, 11, 33, 0)))
#if defined(GL_ES) && 2 > 1
precision highp float;
#endif
struct Hit { vec3 at; bool kind; float weights[2]; };
const int N = 2;
const vec2 STEPS[] = vec2[](vec2(1, 0), vec2(0.5));
uniform float gain = 2.0;
Hit last;
void nudge(inout vec2 p, float by);
float f(float x) {
    vec3 p = vec3(TURN(x) * STEPS[1], mod(x, 2.0));
    for (int i = 0; i < N; i++) {
        switch (i) { case 0: nudge(p.yz, x); default: last.weights[i] += length(p.yz); }
        if (p.x > 1.0 && !last.kind) last = Hit(vec3(x > 0.0), true, float[2](x, 2));
    }
    do p *= 0.5; while (p.x > 1.0);
    return x < 0.5 ? last.weights[1] : mix(dot(p, last.at), 1.0, true);
}
void nudge(inout vec2 p, float by) { p.x += by * gain; }
