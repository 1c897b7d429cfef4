// Each `case_` function is drawn by Mesa and by the importer. See scripts/glsl.
precision highp float;
uniform float gain;
uniform sampler2D map;
uniform highp sampler2DArray layers;

// Other numbers for each pixel, of both signs.
vec4 point() {
    vec2 p = gl_FragCoord.xy;
    return vec4(p.x - 1.8, p.y * 1.3 - 1.1, p.x * p.y * .37, 2.6 - p.x - p.y);
}

#define SQUARE(x) ((x) * (x))
#define APPLY(f, x) f(x)
#define JOIN(a, b) a##b
#define LEVEL 2
#define LONG(a, b) (a + \
    b)
#if LEVEL > 2 || defined NOTHING
it's not read: ¿
#elif (LEVEL << 1) == 4 && !defined(NOTHING)
#  define CHOSEN 7.
#else
#  error no
#endif
vec4 case_macros(vec4 v) {
    float self = v.y, xy = v.w;
#define self (self + 1.)
    return vec4(APPLY(SQUARE, SQUARE(v.x + 1.)), self * CHOSEN, JOIN(x, y), LONG(v.z, float(JOIN(1, 2))));
#undef self
}

vec4 case_screen(vec4 v) {
    return vec4(gl_FragCoord.xy, dFdy(v.y) + dFdx(v.x) * 10., fwidth(v.w));
}

vec4 case_rounding(vec4 v) {
    float whole, part = modf(v.x * 3., whole);
    return mod(v, .7) + mod(v, -vec4(1.1)) * 3. + fract(v) * 5. + vec4(part, whole, int(v.x), roundEven(gl_FragCoord.x)) * 7.;
}

vec4 case_ramps(vec4 v) {
    return vec4(smoothstep(1., -1., v.x), step(.1, v.y) + sign(v.w), clamp(v.z, .2, 1.), atan(v.y, v.x))
        + mix(v, v.wzyx, greaterThan(v, vec4(0))) + mix(v, vec4(2), .25) + max(v, 0.) + pow(abs(v), vec4(gain));
}

vec4 case_geometry(vec4 v) {
    vec3 n = normalize(v.xyz);
    return vec4(reflect(v.wzy, n) + refract(n, vec3(0, 1, 0), .7) + cross(n, v.yzw) + faceforward(n, v.zwx, n),
        dot(v.x, v.y) + normalize(v.w) + distance(v.x, v.z) + inversesqrt(v.z) + reflect(v.x, 1.));
}

vec4 case_constructors(vec4 v) {
    bvec3 signs = lessThan(v.xyz, vec3(0));
    return vec4(vec3(v.x > 0.), float(v)) + vec4(vec2(signs), vec2(v.wzy)) * 2. + vec4(ivec2(v), signs.x, 3u) * 4. + vec4(mat2(v)) * 8.
        + vec4(vec3(v.xy, v.zw), bool(v.x));
}

const mat2 SKEW = mat2(.8, .6, -.6, .8) * 2.;
const mat3 SQUARED = mat3(1, 2, 3, 4, 5, 6, 7, 8, 10) * mat3(2., 0., 1., 0., 1., 0., 0., 3., 1.);
vec4 case_matrices(vec4 v) {
    mat2 turn = mat2(cos(v.x + vec4(0, 11, 33, 0)));
    v.xy *= turn * SKEW;
    mat3 m = mat3(turn) + outerProduct(v.xyz, v.wzy) / 8. + 1.;
    m[1].z -= 3., m[2][0]++;
    return vec4(m * v.zwx + transpose(SQUARED)[1] + vec3(1, 2, 3) * SQUARED, determinant(matrixCompMult(turn, -SKEW)))
        + outerProduct(v, v.xy) * v.zw + vec4(mat2(m)[1], mat2(v.z)[1]);
}

vec4 case_inverses(vec4 v) {
    mat4 m = mat4(5.) + outerProduct(v, vec4(.1, .2, -.3, .4));
    m[3].x += 1., m[1].zx -= vec2(2, v.y);
    m[0].w = 1;
    return inverse(m) * v + vec4(inverse(mat3(m)) * v.zyx, 0) + vec4(inverse(mat2(m)) * v.wx, inverse(mat2(1, 2, 3, 5))[1]);
}

vec4 case_integers(vec4 v) {
    int i = int(v.z * 100.), j = int(v.x * 10.);
    uint h = uint(i) * 747796405u + 0x9E3779B9U;
    h = (h >> (h >> 28) + 4u ^ h) * (1103515245u * 12345u);
    ivec2 k = ivec2(i, 017) % 7 << 2 | 1;
    h = -h + -1u + uint(1 << 31 >> 30);
    return vec4(h & 1023u, j / 3 + (j >> 1) + ~j, k.x + k.y + findMSB(i) + bitCount(j), (floatBitsToInt(v.x) >> 23 & 255) + bitfieldExtract(i, 1, 3));
}

float whole(int n) { return n; }
float sometimes(float x) { if (x > 9.) return 0.; else if (x <= 9.) return 1; }
vec4 case_conversions(vec4 v) {
    float a = 1, b = 7 / 2, c = a / 2;
    return vec4(a + b + c, whole(3) / 2, v.x > 0 ? 1 : v.y, sometimes(v.x) + min(v.x, 1) + float(isinf(1. / 0.)) + float(isnan(v.y)));
}

float log_;
bool note(float digit) { log_ = log_ * 10. + digit; return digit > 2.; }
vec4 case_logic(vec4 v) {
    log_ = 0.;
    bool a = v.x > 0. && note(1.) || note(3.) && !note(2.), b = v.y > 0. || note(4.);
    v.w > 0. && note(5.);
    float c = v.x > 1. ? float(note(6.)) : v.y > 0. ? 2. : 3.;
    return vec4(log_, a ^^ b, c, v.xy == v.xy && v.zw != v.wz);
}

vec4 case_loops(vec4 v) {
    int n = 0, i = 0;
    do { if (++n < 3) continue; v.x += 1.; } while (n < 2 + int(v.z));
    if (v.y > 0.) do v.y *= 2.; while (v.y < 9.); else v.y = 0.;
    while (i++ < 5) { if (i == 2) continue; if (i > int(v.z) + 3) break; v.w += float(i); }
    for (int a = 0, b = 5; a < b; a++, b--) for (float k = 0.; k < 2.; k++) { float fresh = 1.; fresh += k; v.z += fresh; }
    return v + vec4(n, i, 0, 0);
}

const int FIRST = 1;
vec4 case_switches(vec4 v) {
    const int SECOND = FIRST + 1;
    for (int i = 0; i < 2; i++) {
        switch (int(gl_FragCoord.x) + i) {
            case 0: v.x += 1.;
            case FIRST: v.y += 2.; if (v.y > 2.) break;
            default: v.z += 4.;
            case SECOND: case 7: v.w += 8.; continue;
            case 3: { v *= 2.; break; }
        }
        v += .5;
    }
    return v;
}

void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
void split(const in highp vec2 p, out float sum, out vec2 rest) { sum = p.x + p.y; rest = p.yx; }
float changes(float x, float unused) { return x *= 2.; }
vec4 case_parameters(vec4 v) {
    float a[3] = float[](1., 2., 3.);
    swap(v.x, v.w), v.x += 1.;
    swap(a[int(v.z)], a[2]);
    split(v.xy, v.y, v.zx);
    return v + vec4(a[0], a[1], a[2], changes(v.x, 0.) + v.x);
}

vec4 case_assignments(vec4 v) {
    float a[4] = float[4](0., 0., 0., 0.), b = 2., c;
    int i = 0;
    a[i++] += 5.;
    a[++i] -= c = b *= v.x;
    v.zyx.xy = v.xw;
    v.wx += v.yz++;
    v[i]--;
    return v + vec4(a[0], a[1], a[2], i + c);
}

struct Ray { highp vec3 from, to; };
struct Scene { Ray rays[2]; float weights[2]; };
const Ray UP = Ray(vec3(0), vec3(0, 1, 0));
const vec2 TAPS[] = vec2[](vec2(1, 2), vec2(3, 4), vec2(-5, 6));
Ray flipped(Ray ray) { return Ray(ray.to, ray.from); }
vec4 case_structs(vec4 v) {
    const int N = 2;
    struct Pair { int a; float b; } pair = Pair(1, v.x);
    vec2 sums[N + 1];
    Scene scene = Scene(Ray[2](UP, Ray(v.xyz, v.wzy)), float[](2., 3.));
    scene.rays[0] = flipped(scene.rays[int(v.x > 0.)]);
    for (int i = 0; i < TAPS.length(); i++) sums[i] = TAPS[i] * pair.b;
    return vec4(scene.rays[0].from * scene.weights[1], sums[N].x + sums[pair.a].y);
}

const float TAU = 2. * acos(-1.), HALF = TAU > 6. ? TAU / 2. : 0.;
const vec3 SUN = normalize(vec3(1, 2, 3));
float boosted = gain * HALF, count = 5.;
vec2 both = vec2(boosted, SUN.y);
float later(float x);
float earlier(float x) { return later(x) + count++; }
float later(vec2 x) { return earlier(x.y); }
float later(float x) { return x * boosted; }
vec4 case_globals(vec4 v) {
    float first = earlier(v.x);
    float second = later(v.zw);
    float SUN = 2.;
    return vec4(first, second, both * SUN);
}

vec4 tap(sampler2D from, vec2 uv) { return texture2D(from, uv); }
vec4 case_textures(vec4 v) {
    return tap(map, v.xy) + textureLod(map, v.zw, 0.) * 2. + textureOffset(map, v.yx, ivec2(1, -1)) * 4.
        + textureProj(map, vec3(v.xy, 2.3)) * 8. + texture(layers, vec3(v.xy, v.z)) * 16.;
}

vec4 case_texels(vec4 v) {
    ivec2 at = ivec2(gl_FragCoord.xy) / 2;
    return texelFetch(map, at, 0) + texelFetchOffset(map, at, 0, ivec2(2, 1)) * 4. + vec4(textureSize(layers, 0), textureSize(map, 0).x);
}
