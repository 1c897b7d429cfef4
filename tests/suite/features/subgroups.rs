//! Subgroups, against plain Rust on the invocations that each turns out to have.

use super::*;

const INVOCATIONS: usize = 128;

/// Checks `shader`'s result in each invocation against `expected` of its subgroup's inputs and its position there.
#[track_caller]
fn check<T: Value, O: Value + PartialEq + Debug>(
    input: impl Fn(usize) -> T,
    shader: Shader<fn(T) -> O>,
    expected: impl Fn(&[T], usize) -> O,
) {
    let items = Vec::from_iter((0..INVOCATIONS).map(input));
    let (inputs, outputs) = (Buffer::new(&items), Buffer::<(O, UVec3)>::zeroed(INVOCATIONS));
    let run = shader!(|| {
        let i = subgroup_id * subgroup_size + subgroup_invocation_id;
        outputs[i] = (shader(inputs[i]), uvec3(subgroup_size, num_subgroups, subgroup_invocation_id));
    });
    let program = ComputeProgram::new(&run, [INVOCATIONS as u32, 1, 1]);
    let compare = |found: Vec<(O, UVec3)>| {
        let size = found[0].1.x as usize;
        for (i, found) in found.into_iter().enumerate() {
            let place = uvec3(size as u32, (INVOCATIONS / size) as u32, (i % size) as u32);
            assert_eq!(found, (expected(&items[i - i % size..][..size], i % size), place), "invocation {i}");
        }
    };
    for size in [4, 32, 128] {
        Cpu::new().subgroup_size(size).dispatch(&program, [1, 1, 1]).unwrap();
        assert_eq!(outputs.get().unwrap()[0].1.x, size);
        compare(outputs.get().unwrap());
    }
    with(Feature::Subgroups, |gpu| {
        outputs.point_at(&Buffer::zeroed(INVOCATIONS));
        dispatch(gpu, &program)?;
        outputs.read(gpu).map(compare)
    });
}

fn scattered(i: usize) -> i32 {
    (i as i32 * 37 + 11) % 101 - 50
}

#[test]
fn reductions_and_scans() {
    let product = |all: &[i32]| all.iter().fold(1_i32, |product, &x| product.wrapping_mul(x | 1));
    check(
        scattered,
        shader!(|x: i32| (
            [subgroup_add(x), subgroup_inclusive_add(x), subgroup_exclusive_add(x)],
            [subgroup_mul(x | 1), subgroup_inclusive_mul(x | 1), subgroup_exclusive_mul(x | 1)],
            [subgroup_min(x), subgroup_max(x), subgroup_max(x as u32) as i32],
            [subgroup_and(x), subgroup_or(x & 0x55), subgroup_xor(x)],
        )),
        |all, own| {
            let (parts, each) = ([all, &all[..=own], &all[..own]], || all.iter().copied());
            (
                parts.map(|part| part.iter().sum()),
                parts.map(product),
                [each().min().unwrap(), each().max().unwrap(), each().max_by_key(|&x| x as u32).unwrap()],
                [
                    each().fold(!0, |a, b| a & b),
                    each().fold(0, |a, b| a | b & 0x55),
                    each().fold(0, |a, b| a ^ b),
                ],
            )
        },
    );
    check(
        |i| vec2(scattered(i) as f32, [2.0, -0.5][i % 2]),
        shader!(|v: Vec2| (subgroup_add(v), subgroup_min(v), subgroup_exclusive_mul(v.y), subgroup_max(v.x))),
        |all, own| {
            let [least, most] = [Vec2::min, Vec2::max].map(|pick| all.iter().copied().reduce(pick).unwrap());
            (all.iter().sum(), least, all[..own].iter().map(|v| v.y).product(), most.x)
        },
    );
}

#[test]
fn votes() {
    check(
        |i| scattered(i) > 30,
        shader!(|yes: bool| (subgroup_ballot(yes), subgroup_any(yes), subgroup_all(!yes), subgroup_elect())),
        |all, own| {
            let bits = (0..all.len()).filter(|&i| all[i]).fold(0_u128, |bits, i| bits | 1 << i);
            (UVec4::from([0, 32, 64, 96].map(|shift| (bits >> shift) as u32)), bits != 0, bits == 0, own == 0)
        },
    );
}

#[test]
fn broadcasts_shuffles_and_quads() {
    let moved = shader!(|x: i32| {
        let (own, last) = (subgroup_invocation_id, subgroup_size - 1);
        let (up, down) = (subgroup_shuffle_up(x, 1), subgroup_shuffle_down(x, 2));
        (
            [subgroup_broadcast(x, 3), subgroup_broadcast_first(x), subgroup_shuffle(x, last - own)],
            [subgroup_shuffle_xor(x, last), select(x, up, own >= 1), select(x, down, own + 2 <= last)],
            [quad_broadcast(x, 2), quad_swap_x(x), quad_swap_y(x), quad_swap_diagonal(x)],
        )
    });
    check(scattered, moved, |all, own| {
        let last = all.len() - 1;
        (
            [3, 0, last - own].map(|i| all[i]),
            [own ^ last, own.saturating_sub(1), if own + 2 <= last { own + 2 } else { own }].map(|i| all[i]),
            [own / 4 * 4 + 2, own ^ 1, own ^ 2, own ^ 3].map(|i| all[i]),
        )
    });
}

#[test]
fn a_whole_subgroup_may_branch_and_loop() {
    let steps = shader!(|x: i32| {
        let (mut left, mut turns) = (x, 0);
        while subgroup_any(left > 0) {
            left -= 10;
            turns += 1;
        }
        if subgroup_id == 0 { turns + subgroup_add(1000) } else { turns }
    });
    // Only the first subgroup starts with `scattered(0)`.
    check(scattered, steps, |all, _| {
        let turns = (all.iter().max().unwrap().max(&0) + 9) / 10;
        if all[0] == scattered(0) { turns + 1000 * all.len() as i32 } else { turns }
    });
}

#[test]
fn derivatives_cross_invocations() {
    // Each invocation has `start + t`, at a `t` of zero. Some subgroups have one factor of zero, and some more.
    let start = |i: usize| [1.0, 2.0, 0.5, -1.0, 0.0, 1.0, -1.0][if i > 60 { i % 4 } else { i % 7 }];
    let slopes = shader!(|a: f32| {
        let own = subgroup_invocation_id as f32;
        let sums = jacobian(
            |t: f32| vec3(subgroup_add((a + t) * own), subgroup_exclusive_add(t), quad_swap_x(t * own)),
            0.0,
        );
        (
            sums,
            gradient(|t: f32| subgroup_inclusive_mul(a + t), 0.0),
            gradient(|t: f32| subgroup_max(a + t * 3.0), 0.0),
        )
    });
    check(start, slopes, |all, own| {
        let without = |k: usize| (0..=own).filter(|&i| i != k).map(|i| all[i]).product::<f32>();
        let sums = vec3((0..all.len()).sum::<usize>() as f32, own as f32, (own ^ 1) as f32);
        (sums, (0..=own).map(without).sum(), 3.0)
    });
}

#[test]
fn pixels_swap_within_their_quad() -> Result<()> {
    let swapped = shader!(|_uv: Vec2| vec4(quad_swap_x(frag_coord.x), quad_swap_y(frag_coord.y), 0.0, 1.0));
    let check = |image: Image| {
        for (x, y) in [(0, 0), (1, 0), (2, 3), (3, 2)] {
            assert_eq!(image.pixel(x, y), vec4((x ^ 1) as f32 + 0.5, (y ^ 1) as f32 + 0.5, 0.0, 1.0));
        }
    };
    check(Cpu::new().render(&swapped, 4, 4)?);
    with(Feature::Subgroups, |gpu| gpu.render(&swapped, 4, 4).map(check));
    Ok(())
}

#[test]
fn a_subgroup_must_stay_together() {
    let out = Buffer::<u32>::zeroed(64);
    let refused = |shader: Shader<fn()>, words: &str| {
        let program = ComputeProgram::new(&shader, [64, 1, 1]);
        refusal(Cpu::new().dispatch(&program, [1, 1, 1]), words);
        refusal(program.wgsl(), words)
    };
    let guarded = shader!(|| {
        if local_invocation_index < 10 {
            out[0] = subgroup_add(1_u32);
        }
    });
    let error = refused(guarded, "of a subgroup must reach `subgroup_add` together");
    assert!(error.message().contains("`local_invocation_index`") && blamed_line(&error).contains("out[0] ="));
    let scanned = shader!(|| if subgroup_inclusive_add(1) > 2 {
        out[0] = subgroup_add(1_u32)
    });
    refused(scanned, "depends on the result of `subgroup_inclusive_add`");
    refused(
        shader!(|| out[0] = subgroup_shuffle_up(1_u32, subgroup_invocation_id)),
        "the same second argument",
    );

    let by_pixel = shader!(|uv: Vec2| if uv.x > 0.5 { quad_swap_x(uv.xyxy) } else { vec4(0.0) });
    refusal(RenderProgram::fullscreen(&by_pixel).wgsl(), "depends on `uv`");
    // What a subgroup agrees on may still differ across a workgroup.
    let barrier = shader!(|| if subgroup_any(subgroup_id == 0) {
        workgroup_barrier()
    });
    refusal(ComputeProgram::new(&barrier, [64, 1, 1]).wgsl(), "of a workgroup must reach");
}

#[test]
fn what_subgroups_cannot_do_is_an_error() -> Result<()> {
    refusal(
        RenderProgram::depth_only(&shader!(|| vec4(subgroup_add(1.0)))).wgsl(),
        "only in a fragment or compute",
    );
    let out = Buffer::<u32>::zeroed(1);
    refusal(
        ComputeProgram::new(&shader!(|| out[0] = subgroup_id), [8, 8, 1]).wgsl(),
        "workgroups of one row",
    );
    refusal(shader!(|x: f32| quad_broadcast(x, 4)).wgsl(), "must be below 4");
    refusal(shader!(|x: u64| subgroup_add(x)).wgsl(), "no 64-bit integers");
    refusal(Cpu::new().map(&shader!(|x: f32| subgroup_add(x)), &[1.0]), "needs the subgroups");
    assert_eq!(shader!(|x: f16| subgroup_add(x)).eval(f16::PI)?, f16::PI);
    assert!(shader!(|x: f32| subgroup_shuffle(x, 500)).wgsl()?.contains("runtime_u32(500u)"));
    let error = Cpu::new().subgroup_size(0).eval(&shader!(|| subgroup_size + 0), ()).unwrap_err();
    assert!(error.message().contains("power of two"), "{error}");
    Ok(())
}

#[test]
fn a_workgroup_adds_up_in_two_rounds() -> Result<()> {
    let (sums, total) = (Workgroup::<[u32; 32]>::new(), Buffer::<u32>::zeroed(1));
    let add_up = shader!(|| {
        let (mut sum, mut left) = (subgroup_add(local_invocation_index), num_subgroups);
        while left > 1 {
            sums[subgroup_id] = sum;
            workgroup_barrier();
            let own = subgroup_id * subgroup_size + subgroup_invocation_id;
            sum = subgroup_add(if own < left { sums[own] } else { 0 });
            workgroup_barrier();
            left = left.div_ceil(subgroup_size);
        }
        if subgroup_id == 0 && subgroup_elect() {
            total[0] = sum;
        }
    });
    let program = ComputeProgram::new(&add_up, [128, 1, 1]);
    Cpu::new().subgroup_size(4).dispatch(&program, [1, 1, 1])?;
    assert_eq!(total.get()?, [127 * 64]);
    with(Feature::Subgroups, |gpu| {
        total.set(&[0]);
        dispatch(gpu, &program)?;
        total.read(gpu).map(|found| assert_eq!(found, [127 * 64]))
    });
    Ok(())
}

#[test]
fn a_discarded_pixel_stays_for_its_quad() -> Result<()> {
    let halved = shader!(|_uv: Vec2| {
        if frag_coord.x < 1.0 {
            discard();
        }
        vec4(quad_swap_x(frag_coord.x), 0.0, 0.0, 1.0)
    });
    let check =
        |image: Image| assert_eq!([0, 1].map(|x| image.pixel(x, 0)), [Vec4::ZERO, vec4(0.5, 0.0, 0.0, 1.0)]);
    check(Cpu::new().render(&halved, 2, 2)?);
    with(Feature::Subgroups, |gpu| gpu.render(&halved, 2, 2).map(check));
    Ok(())
}
