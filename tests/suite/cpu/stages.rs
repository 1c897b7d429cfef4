//! Pixels and workgroups, and what the CPU refuses.

use tsl_runtime::prelude::*;
use tsl_runtime::{Error, ErrorKind};

use crate::support::{blamed_line, gpu};

/// Checks each pixel on the CPU and on the GPU, at a size that is no whole number of tiles or quads.
#[track_caller]
fn assert_pixels(shader: &Shader<fn(Vec2) -> Vec4>, expected: impl Fn(Vec2) -> Vec4) {
    for (device, image) in [("CPU", Cpu::new().render(shader, 19, 11)), ("GPU", gpu().render(shader, 19, 11))]
    {
        let image = image.unwrap();
        for (x, y) in (0..11).flat_map(|y| (0..19).map(move |x| (x, y))) {
            let (found, expected) = (image.pixel(x, y), expected(uvec2(x, y).as_vec2() + 0.5));
            assert!(found.abs_diff_eq(expected, 1e-4), "{device}, pixel {x}, {y}: {found}, not {expected}");
        }
    }
}

const SIZE: Vec2 = vec2(19.0, 11.0);

#[test]
fn uv_and_frag_coord_are_at_pixel_centres() {
    assert_pixels(&shader!(|uv: Vec2| vec4(uv, screen_size())), |at| {
        (at / SIZE).extend(SIZE.x).extend(SIZE.y)
    });
    assert_pixels(&shader!(|_uv: Vec2| frag_coord()), |at| at.extend(0.0).extend(1.0));
}

#[test]
fn screen_derivatives_compare_the_pixels_of_a_quad() {
    let linear = shader!(|_uv: Vec2| {
        let ramp = dot(frag_coord().xy, vec2(2.0, -3.0));
        vec4(
            dpdx(ramp),
            dpdy_coarse(ramp),
            fwidth(ramp),
            dpdx_coarse(ramp) + dpdy(ramp) + fwidth_coarse(ramp),
        )
    });
    assert_pixels(&linear, |_| vec4(2.0, -3.0, 5.0, 4.0));
    let curved = shader!(|_uv: Vec2| {
        let product = frag_coord().x * frag_coord().y;
        vec4(dpdx_fine(product), dpdy_fine(product), fwidth_fine(product), 1.0)
    });
    assert_pixels(&curved, |at| vec4(at.y, at.x, at.x + at.y, 1.0));
}

#[test]
fn a_discarded_pixel_stays_clear_and_still_helps_its_neighbours() {
    let shader = shader!(|_uv: Vec2| {
        let x = frag_coord().x;
        if x < 5.0 {
            discard();
        }
        assert!(x >= 5.0);
        vec4(dpdx_fine(x * 2.0))
    });
    assert_pixels(&shader, |at| Vec4::splat(if at.x < 5.0 { 0.0 } else { 2.0 }));
}

#[test]
fn only_real_pixels_write() {
    let count = Buffer::<Atomic<u32>>::zeroed(1);
    let shader = shader!(|uv: Vec2| {
        if frag_coord().y < 1.0 {
            discard();
        }
        count[0].fetch_add(1);
        vec4(dpdx(uv.x))
    });
    Cpu::new().render(&shader, 19, 11).unwrap();
    assert_eq!(count.get().unwrap(), [Atomic(19 * 10)]);
}

#[test]
fn a_workgroup_shares_memory_across_barriers() {
    let numbers: Vec<u32> = (0..96).map(|n| n * n % 17).collect();
    let sums = Buffer::new(&numbers);
    let shared = Workgroup::<[u32; 32]>::new();
    let scan = shader!(|| {
        let (i, global) = (local_invocation_index(), global_invocation_id().x);
        shared[i] += sums[global];
        for round in 0..5_u32 {
            workgroup_barrier();
            let left = if i >= 1 << round { shared[i - (1 << round)] } else { 0 };
            workgroup_barrier();
            shared[i] += left;
        }
        sums[global] = shared[i];
    });
    Cpu::new().checked().dispatch(&ComputeProgram::new(&scan, [32, 1, 1]), [3, 1, 1]).unwrap();
    let expected = numbers.chunks(32).flat_map(|group| (1..=32).map(|end| group[..end].iter().sum::<u32>()));
    assert_eq!(sums.get().unwrap(), expected.collect::<Vec<_>>());
}

#[test]
fn invocations_know_where_they_are() {
    let seen = Buffer::<(UVec3, UVec3, u32)>::zeroed(4 * 9 * 4);
    let record = shader!(|| {
        let id = global_invocation_id();
        let groups = workgroup_id() + num_workgroups() * 10;
        seen[(id.z * 9 + id.y) * 4 + id.x] =
            (local_invocation_id(), groups, local_invocation_index() + seen.len());
    });
    let (size, groups) = (uvec3(2, 3, 4), uvec3(2, 3, 1));
    Cpu::new().dispatch(&ComputeProgram::new(&record, size.into()), groups.into()).unwrap();
    let expected = (0..144).map(|n| {
        let id = uvec3(n % 4, n / 4 % 9, n / 36);
        (id % size, id / size + groups * 10, (id % size).dot(uvec3(1, 2, 6)) + 144)
    });
    assert_eq!(seen.get().unwrap(), expected.collect::<Vec<_>>());
}

#[test]
fn past_the_end_of_a_buffer_reads_give_zero_and_writes_are_dropped() {
    let numbers = Buffer::new(&[1_u32, 2]);
    let shader = shader!(|i: u32| {
        numbers[i] = 9;
        numbers[i]
    });
    assert_eq!(Cpu::new().map(&shader, &[0, 2, u32::MAX]).unwrap(), [9, 0, 0]);
    assert_eq!(numbers.get().unwrap(), [9, 2]);
}

#[test]
fn attributes_and_varyings_can_be_given() {
    let (height, sway) = (Attribute::<f32>::per_instance(), Varying::<Vec2>::new());
    let shader = shader!(|x: f32| sway * height + x);
    let cpu = Cpu::new().attribute(&height, 2.0);
    assert_refused(cpu.eval(&shader, 1.0), "the varying `sway` has no value", "sway * height");
    assert_eq!(cpu.varying(&sway, vec2(3.0, 4.0)).eval(&shader, 1.0).unwrap(), vec2(7.0, 9.0));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, message: &str, code: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Eval);
    assert!(error.message().contains(message) && blamed_line(&error).contains(code), "{error}");
}

#[test]
fn what_the_cpu_cannot_do_is_refused_by_name() {
    assert_refused(shader!(|x: f32| dpdx(x)).eval(1.0), "`dpdx` needs the pixels", "dpdx(x)");
    assert_refused(shader!(|| frag_coord()).eval(()), "`frag_coord` needs the pixels", "frag_coord()");
    assert_refused(shader!(|| vertex_index()).eval(()), "`vertex_index` needs a vertex", "vertex_index()");
    assert_refused(
        shader!(|| workgroup_id()).eval(()),
        "`workgroup_id` needs the workgroups",
        "workgroup_id()",
    );
    assert_refused(shader!(|| discard()).eval(()), "`discard` was reached", "discard()");

    let early = shader!(|| {
        if local_invocation_index() == 3 {
            return;
        }
        workgroup_barrier();
    });
    let result = Cpu::new().dispatch(&ComputeProgram::new(&early, [8, 1, 1]), [1, 1, 1]);
    assert_refused(result, "one invocation did not (invocation 3, 0, 0)", "workgroup_barrier()");
}

#[test]
fn what_a_gpu_wrote_is_refused_and_what_the_cpu_wrote_reaches_the_gpu() {
    let numbers = Buffer::new(&[1_u32]);
    let read = shader!(|i: u32| numbers[i]);
    let increment = ComputeProgram::new(&shader!(|| numbers[0] += 1), [1, 1, 1]);
    assert_eq!(gpu().map(&read, &[0]).unwrap(), [1]);
    Cpu::new().dispatch(&increment, [2, 1, 1]).unwrap();
    assert_eq!(gpu().map(&read, &[0]).unwrap(), [3]);
    gpu()
        .map(
            &shader!(|i: u32| {
                numbers[i] = 7;
                i
            }),
            &[0],
        )
        .unwrap();
    assert_refused(read.eval(0), "the buffer `numbers` are on a GPU alone", "numbers[i]");
}
