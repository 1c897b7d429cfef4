// Three blobs that melt into each other. This runs on Shadertoy as it is.
#define STEPS 64
#define TURN(a) mat2(cos((a) + vec4(0, 11, 33, 0)))

const vec3 SUN = normalize(vec3(-.5, .8, .6));
float glow = 0.;

float melt(float a, float b) {
    float overlap = max(.6 - abs(a - b), 0.);
    return min(a, b) - overlap * overlap / 2.4;
}

float shape(vec3 p) {
    float d = 1e3;
    for (int i = 0; i < 3; i++) {
        p.xz *= TURN(2.1);
        d = melt(d, length(p - vec3(.6 + .25 * sin(iTime + float(i)), .4 * cos(iTime + 2. * float(i)), 0)) - .5);
    }
    return d;
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(1e-3, 0);
    return normalize(vec3(shape(p + e.xyy), shape(p + e.yxy), shape(p + e.yyx)) - shape(p));
}

bool march(vec3 eye, vec3 sight, out vec3 p) {
    p = eye;
    for (int i = 0; i < STEPS && length(p) < 5.; i++) {
        float d = shape(p);
        if (d < 1e-3) return true;
        glow += .004 / (d + .03);
        p += sight * d;
    }
    return false;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 sight = normalize(vec3(uv, -2)), p;
    vec3 color = mix(vec3(.02, .02, .05), vec3(.1, .2, .4), .5 + .5 * uv.y);
    if (march(vec3(0, 0, 3.2), sight, p)) {
        vec3 normal = normalAt(p);
        color = vec3(.9, .4, .2) * (.15 + max(dot(normal, SUN), 0.)) + pow(max(dot(reflect(sight, normal), SUN), 0.), 30.);
    } else {
        color += glow * vec3(.9, .5, .2);
    }
    fragColor = vec4(pow(color, vec3(1. / 2.2)), 1);
}
