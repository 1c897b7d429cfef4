//! Barriers are accepted exactly where Tint accepts them.

use super::*;

shader! {
    fn wait() { workgroup_barrier(); }

    fn wait_if(wanted: bool) { if wanted { storage_barrier(); } }

    fn lane() -> u32 { local_invocation_index() }

    fn copy(from: u32, to: &mut u32) { *to = from; }
}

fn compile(shader: &Shader<fn()>) -> Result<String, Error> {
    ComputeProgram::new(shader, [4, 1, 1]).wgsl()
}

#[test]
fn uniform_control_flow_is_accepted() {
    let (count, fixed, out) = (Uniform::new(2_u32), Buffer::new(&[1_u32]), Buffer::<u32>::zeroed(4));
    let flag = Workgroup::<UVec2>::new();
    let accepted = [
        shader!(|| if workgroup_id().x < num_workgroups().x && count > 1 {
            wait();
        }),
        shader!(|| for i in 0..out.len() + fixed[0] {
            out[i] = 1;
            wait();
        }),
        shader!(|| {
            if workgroup_uniform_load(flag.y) == 0 {
                return;
            }
            wait();
        }),
        shader!(|| {
            if lane() == 0 {
                out[0] = 1;
            }
            wait();
        }),
        shader!(|| {
            for i in 0..lane() {
                if i > 1 {
                    break;
                }
                out[i] = 1;
            }
            wait();
        }),
        shader!(|| {
            let mut n = lane();
            out[n] = 1;
            n = 3;
            wait_if(n > 2);
        }),
        shader!(|| {
            let mut n = lane();
            copy(workgroup_id().x, &mut n);
            wait_if(n > 2);
        }),
        shader!(|| {
            let mut stride = 2_u32;
            while stride > 0 {
                if lane() < stride {
                    out[lane()] += 1;
                }
                wait();
                stride /= 2;
            }
        }),
        shader!(|| {
            'all: for i in 0..4 {
                for j in 0..lane() {
                    if j > i {
                        break 'all;
                    }
                    out[j] = i;
                }
            }
            wait();
        }),
    ];
    for shader in accepted {
        has(&compile(&shader).unwrap(), &["Barrier();"]);
    }
}

#[test]
fn divergent_control_flow_is_refused() {
    let (out, flag, counter) =
        (Buffer::<u32>::zeroed(4), Workgroup::<u32>::new(), Workgroup::<Atomic<u32>>::new());
    let lane_index = "`local_invocation_index`";
    let cases = [
        (
            shader!(|| if local_invocation_id().x == 0 {
                wait();
            }),
            "`local_invocation_id`",
        ),
        (
            shader!(|| {
                if global_invocation_id().x >= 3 {
                    return;
                }
                wait();
            }),
            "`global_invocation_id`",
        ),
        (
            shader!(|| {
                out[1] = 0;
                if out[0] == 0 {
                    wait();
                }
            }),
            "the buffer `out`",
        ),
        (
            shader!(|| if flag == 0 {
                wait();
            }),
            "the workgroup memory `flag`",
        ),
        (
            shader!(|| if counter.fetch_add(1) == 0 {
                wait();
            }),
            "the workgroup memory `counter`",
        ),
        (
            shader!(|| for _ in 0..lane() {
                wait();
            }),
            lane_index,
        ),
        (
            shader!(|| for i in 0..4 {
                wait();
                if i == lane() {
                    break;
                }
            }),
            lane_index,
        ),
        (
            shader!(|| for i in 0..4 {
                if i == lane() {
                    continue;
                }
                wait();
            }),
            lane_index,
        ),
        (shader!(|| wait_if(lane() == 0)), lane_index),
        (
            shader!(|| {
                let mut n = 0_u32;
                if lane() == 0 {
                    n = 1;
                }
                wait_if(n == 1);
            }),
            lane_index,
        ),
        (
            shader!(|| {
                let mut n = 0_u32;
                for _ in 0..2 {
                    wait_if(n == 1);
                    copy(lane(), &mut n);
                }
            }),
            lane_index,
        ),
        (
            shader!(|| {
                let mut v = uvec2(0, lane());
                v.y = 0;
                wait_if(v.x == 0);
            }),
            lane_index,
        ),
        (
            shader!(|| match lane() {
                0 | 1 => wait(),
                _ => {}
            }),
            lane_index,
        ),
    ];
    for (shader, source) in cases {
        refused(compile(&shader), ErrorKind::Shader, &format!("depends on {source}"), "wait");
    }
    let loads = shader!(|| if lane() == 0 {
        out[0] = workgroup_uniform_load(flag);
    });
    refused(compile(&loads), ErrorKind::Shader, "reach `workgroup_uniform_load` together", "_load(flag)");
}

#[test]
fn the_error_names_the_barrier_and_the_branch() {
    let guard = line!() + 2;
    let guarded = shader!(|| {
        if lane() > 2 {
            return;
        }
        workgroup_barrier();
    });
    refused(
        compile(&guarded),
        ErrorKind::Shader,
        &format!("the branch at {}:{guard}:", file!()),
        "workgroup_barrier();",
    );
}
