//! Assignments that FXC would refuse, or that naga's HLSL would lose, are written another way.

use super::*;

shader! {
    #[derive(Debug, PartialEq)]
    struct Rig { turn: Mat2, joints: [Vec3; 2] }

    fn set(v: &mut Vec3, i: u32, x: f32) { v[i] = x; }

    fn next(count: &mut u32) -> u32 { *count += 1; *count }
}

const RIG: Rig = Rig { turn: Mat2::IDENTITY, joints: [Vec3::ZERO; 2] };

/// Checks that no assignment picks a component or a column at run time, outside buffers.
#[track_caller]
fn picks_no_lane(wgsl: &str) {
    use naga::{AddressSpace, Expression, Statement, TypeInner, valid};
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info = valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    for (handle, function) in module.functions.iter() {
        let mut pending = Vec::from_iter(&function.body);
        while let Some(statement) = pending.pop() {
            let mut pointer = match statement {
                Statement::Store { pointer, .. } => *pointer,
                Statement::Block(body) | Statement::Loop { body, .. } => {
                    pending.extend(body);
                    continue;
                }
                Statement::Switch { cases, .. } => {
                    pending.extend(cases.iter().flat_map(|case| &case.body));
                    continue;
                }
                _ => continue,
            };
            while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
                function.expressions[pointer]
            {
                let ty = info[handle][base].ty.inner_with(&module.types);
                let whole = ty.pointer_base_type().unwrap();
                let is_lane = matches!(
                    whole.inner_with(&module.types),
                    TypeInner::Vector { .. } | TypeInner::Matrix { .. }
                );
                let is_picked = matches!(function.expressions[pointer], Expression::Access { .. });
                assert!(
                    !(is_lane && is_picked)
                        || matches!(ty.pointer_space(), Some(AddressSpace::Storage { .. })),
                    "{wgsl}"
                );
                pointer = base;
            }
        }
    }
}

#[test]
fn components_and_columns_are_set_at_run_time_positions() {
    let shader = shader!(|i: u32| {
        let (mut v, mut flags, mut m, mut rig) = (vec3(1.0, 2.0, 3.0), BVec3::FALSE, Mat3::IDENTITY, RIG);
        let mut count = 0;
        v[i as i32] += v.x * 10.0;
        set(&mut v, 2 - i, 7.0);
        v[next(&mut count)] *= 2.0;
        flags[i] = true;
        m[i] = v;
        m[2 - i][i] = 9.0;
        m[i].z -= 1.0;
        rig.joints[i % 2][i] = 4.0;
        rig.turn[i % 2] = v.xy;
        (v, flags, m, rig, count)
    });
    let expected = |i: usize| {
        let (mut v, mut flags, mut m, mut rig) = (vec3(1.0, 2.0, 3.0), BVec3::FALSE, Mat3::IDENTITY, RIG);
        v[i] += v.x * 10.0;
        v[2 - i] = 7.0;
        v[1] *= 2.0;
        flags.set(i, true);
        *m.col_mut(i) = v;
        m.col_mut(2 - i)[i] = 9.0;
        m.col_mut(i).z -= 1.0;
        rig.joints[i % 2][i] = 4.0;
        *rig.turn.col_mut(i % 2) = v.truncate();
        (v, flags, m, rig, 1)
    };
    gives(&shader, &[0, 1, 2].map(|i| (i as u32, expected(i))));
    picks_no_lane(&shader.wgsl().unwrap());
}

#[test]
fn a_position_out_of_range_sets_the_last() {
    let shader = shader!(|i: i32| {
        let (mut v, mut m) = (IVec3::ZERO, Mat2::ZERO);
        v[i] = 1;
        m[i][i] = 1.0;
        (v, m.y_axis.y)
    });
    assert_eq!(gpu().map(&shader, &[3, -1, i32::MIN]).unwrap(), [(IVec3::Z, 1.0); 3]);
}

/// Writing the whole vector back would undo what the neighbours have written.
#[test]
fn shared_memory_is_written_one_component_at_a_time() {
    let (shared, cells) = (Workgroup::<[UVec4; 2]>::new(), Buffer::new(&[UVec4::ZERO; 3]));
    let kernel = shader!(|| {
        let i = local_invocation_index;
        shared[i / 4][i % 4] = i + 1;
        cells[i / 4][i % 4] = 10 * i;
        workgroup_barrier();
        if i == 0 {
            cells[2] = shared[0] + shared[1];
        }
    });
    let program = ComputeProgram::new(&kernel, [8, 1, 1]);
    let wgsl = program.wgsl().unwrap();
    picks_no_lane(&wgsl);
    lacks(&wgsl, &["select"]);
    let pipeline = gpu().compute_pipeline(&program).unwrap();
    let mut encoder = gpu().device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    gpu().record_compute(&mut pass).pipeline(&pipeline).dispatch_workgroups(1, 1, 1).unwrap();
    drop(pass);
    gpu().queue().submit([encoder.finish()]);
    let expected = [uvec4(0, 10, 20, 30), uvec4(40, 50, 60, 70), uvec4(6, 8, 10, 12)];
    assert_eq!(cells.read(gpu()).unwrap(), expected);
}

#[test]
fn a_field_of_two_rows_is_set_by_columns() {
    let shader = shader!(|x: f32| {
        let (mut rig, mut other) = (RIG, RIG);
        rig.turn = mat2(x, 2.0, 3.0, 4.0);
        rig.turn *= rig.turn;
        other.turn = mat2(5.0, 6.0, 7.0, 8.0);
        (rig.turn, other.turn)
    });
    let turn = Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]);
    gives(&shader, &[(1.0, (turn * turn, Mat2::from_cols_array(&[5.0, 6.0, 7.0, 8.0])))]);
    let hlsl = shader.compile().unwrap().hlsl().unwrap();
    has(&hlsl, &["rig.turn_0 = ", "other.turn_1 = "]);
    lacks(&hlsl, &["OnRig(rig, ", "OnRig(other, "]);
}

#[test]
fn only_directx_copies_an_array_out_of_its_struct() {
    let shader = shader!(|i: u32| {
        let mut rigs = ([RIG; 2], 0);
        rigs.0[i].joints[i] = Vec3::ONE;
        rigs
    });
    let compiled = shader.compile().unwrap();
    lacks(compiled.wgsl(), &["copy"]);
    let hlsl = compiled.hlsl().unwrap();
    has(&hlsl, &["copy_2_[min(uint(i), 1u)] = ", "copy_1_[min(uint(i), 1u)].joints = "]);
}
