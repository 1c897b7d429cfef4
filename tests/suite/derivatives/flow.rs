//! Derivatives through the language: branches, loops, calls and compound values.

use tsl_runtime::prelude::*;

use crate::support::gpu;

#[track_caller]
pub fn check(shader: &Shader<fn(Vec3) -> Vec3>) {
    check_with(shader, Some(gpu()));
}

/// Compares the Jacobian, on the CPU and on `gpu`, with central differences at seeded points.
#[track_caller]
fn check_with(shader: &Shader<fn(Vec3) -> Vec3>, gpu: Option<&Gpu>) {
    const STEP: f32 = 1.0 / 512.0;
    let mut random = fastrand::Rng::with_seed(5);
    let points: Vec<_> =
        (0..100).map(|_| vec3(random.f32(), random.f32(), random.f32()) * 4.0 - 2.0).collect();
    let values =
        |shift: Vec3| Cpu::new().map(shader, &points.iter().map(|&p| p + shift).collect::<Vec<_>>()).unwrap();
    let jacobian = shader.jacobian();
    let on_cpu = Cpu::new().checked().map(&jacobian, &points).unwrap();
    let on_gpu = gpu.map(|gpu| gpu.map(&jacobian, &points).unwrap());
    let mut compared = 0;
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        let [back, here, ahead] = [-STEP, 0.0, STEP].map(|step| values(direction * step));
        for (n, point) in points.iter().enumerate() {
            let (left, right) = ((here[n] - back[n]) / STEP, (ahead[n] - here[n]) / STEP);
            let (expected, scale) = ((left + right) / 2.0, left.length().max(1.0));
            // Otherwise a kink or a jump lies between the samples.
            if left.distance(right) < 0.02 * scale {
                for found in on_gpu.iter().chain([&on_cpu]).map(|all| all[n].col(axis)) {
                    assert!(
                        found.distance(expected) < 0.012 * scale,
                        "at {point}, axis {axis}: {found}, not {expected}"
                    );
                }
                compared += 1;
            }
        }
    }
    assert!(compared > 150, "only {compared} of 300 slopes were smooth");
    assert!(on_cpu.iter().any(|&jacobian| jacobian != Mat3::ZERO));
}

#[test]
fn swizzles_flips_and_assignments() {
    check(&shader!(|p: Vec3| {
        let mut q = p.zxy.flipXZ() * p.setYX(p.zz * p.xy);
        q.zx *= sin(p.xy);
        q.y = 2.0;
        q + vec4(p.yy, 1.0, q.x).wxz
    }));
}

#[test]
fn branches_and_early_returns() {
    check(&shader!(|p: Vec3| {
        if p.x > 1.0 {
            return vec3(3.0);
        }
        let scale = if p.y > 0.0 && p.z * p.z < 1.0 { p.y * p.x } else { 0.5 };
        match floor(p.z) as i32 {
            0 => p * scale,
            -1 | 1 => cos(p) + scale,
            _ => vec3(1.0),
        }
    }));
}

#[test]
fn loops_in_which_a_variable_becomes_active_late() {
    check(&shader!(|p: Vec3| {
        let mut first = vec3(1.0);
        let mut second = vec3(0.5);
        let mut third = vec3(0.25);
        'turns: for i in 0..6 {
            third += second * 0.5;
            if i == 2 {
                continue;
            }
            second = sin(first);
            first = first * 0.5 + p.yzx * 0.3;
            while first.x > 1.0 {
                first.x -= 0.7;
                if first.y < -0.5 {
                    break 'turns;
                }
            }
        }
        third
    }));
}

shader! {
    struct Body { position: Vec3, steps: u32, mass: f32, trail: [Vec2; 3] }

    impl Body {
        fn advance(&mut self, force: Vec3) {
            self.position += force / self.mass;
            self.trail[self.steps % 3] = self.position.xz * force.y;
            self.steps += 1;
        }
    }

    fn scaled(v: Vec3, by: f32) -> (Vec3, bool) {
        (v * by, by > 0.0)
    }

    fn accumulate(sum: &mut f32, x: f32) -> f32 {
        *sum += x * x;
        x
    }
}

#[test]
fn structs_arrays_and_methods() {
    check(&shader!(|p: Vec3| {
        let mut body = Body { position: vec3(0.1), steps: 0, mass: 3.0 + p.x, trail: [p.yz; 3] };
        body.advance(p);
        body.advance(vec3(1.0, 2.0, 3.0));
        let table = [p.x * p.y, 1.0, p.z];
        body.position + vec3(body.trail[0] + body.trail[2], table[abs(p.y) as u32] * p[body.steps])
    }));
}

#[test]
fn one_callee_with_different_active_arguments() {
    check(&shader!(|p: Vec3| {
        let mut unrelated = 1.0;
        let mut sum = 0.0;
        let mut parts = p;
        accumulate(&mut unrelated, 2.0);
        accumulate(&mut sum, p.x);
        accumulate(&mut sum, 3.0);
        accumulate(&mut parts.y, p.z);
        scaled(p, 2.0).0 + scaled(vec3(1.0, 2.0, 3.0), p.y).0 + scaled(vec3(unrelated), 2.0).0 * sum + parts
    }));
}

#[test]
fn matrices() {
    check(&shader!(|p: Vec3| {
        let mut m = mat3(p, p.zxy * p, vec3(1.0, 2.0, 3.0));
        m[2].y = p.x;
        m[(p.z > 0.0) as u32] *= 0.5;
        transpose(m) * p + m[1] * determinant(m) * 0.1
    }));
}

#[test]
fn a_varying_that_is_read_back() {
    let sway = Varying::<Vec3>::new();
    let displace = shader!(|p: Vec3| {
        sway += p.zxy * p;
        p + sway
    });
    let expected = mat3(vec3(4.0, 2.0, 0.0), vec3(0.0, 2.0, 3.0), vec3(1.0, 0.0, 3.0));
    assert_eq!(displace.jacobian().eval(vec3(1.0, 2.0, 3.0)).unwrap(), expected);
}

/// Differences are exact where the texels are a linear function of their position, on the CPU:
/// a GPU weighs texels in 256ths.
#[test]
fn samples_of_volumes_layers_and_cubes() {
    let ramp =
        |n: u32| vec4((n % 32) as f32 + 2.0 * (n / 32 % 32) as f32, (n / 1024) as f32, 1.0, 1.0) / 32.0;
    let texels: Vec<_> = (0..32 * 32 * 32).map(ramp).collect();
    let volume = Texture3d::from_texels([32; 3], &texels).unwrap();
    let layers = Texture2dArray::from_texels([32; 3], &texels).unwrap();
    let cube = TextureCube::from_texels([32; 2], &texels[..6 * 1024]).unwrap();
    let shader = shader!(|p: Vec3| {
        let inside = 0.5 + 0.3 * sin(p);
        let on_faces =
            cube.sample_level(vec3(p.xy, 4.0 + 0.3 * p.z), 0.0).x + layers.sample_level(inside.yz, 3, 0.0).x;
        vec3(volume.sample_level(inside, 0.0).xy, on_faces)
    });
    check_with(&shader, None);
}
