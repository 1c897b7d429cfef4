//! Every type arrives whole through uniforms and buffers, whatever WGSL allows there.

use std::fmt::Debug;

use super::*;

shader! {
    #[derive(Debug, PartialEq)]
    struct Small { value: f32 }

    #[derive(Debug, PartialEq)]
    struct Packed { a: Vec3, b: f32, c: f32, d: Mat2, e: Mat3, f: f32 }

    #[derive(Debug, PartialEq)]
    struct Awkward { on: bool, small: Small, after: f32, weights: [f32; 3], mask: BVec3, smalls: [Small; 2], grid: [[Vec2; 2]; 2] }
}

fn awkward(seed: f32) -> Awkward {
    Awkward {
        on: seed > 0.0,
        small: Small { value: seed + 1.0 },
        after: seed + 2.0,
        weights: [3.0, 4.0, 5.0].map(|weight| seed + weight),
        mask: bvec3(true, false, seed > 0.0),
        smalls: [6.0, 7.0].map(|value| Small { value: seed + value }),
        grid: [[vec2(8.0, 9.0), vec2(10.0, 11.0)], [vec2(12.0, 13.0), vec2(14.0, seed)]],
    }
}

/// Passes `value` through a uniform between two others, and in and out of a buffer.
#[track_caller]
fn arrives<T: Value + Debug + PartialEq>(value: T) {
    let (before, uniform, after) = (Uniform::new(1.0_f32), Uniform::new(value), Uniform::new(2.0_f32));
    gives(&shader!(|passed: T| (before, uniform, after, passed)), &[(value, (1.0, value, 2.0, value))]);
}

#[test]
fn whole_values_arrive() {
    let numbers: [f32; 9] = std::array::from_fn(|position| position as f32);
    let (two, three) = (Mat2::from_cols_slice(&numbers), Mat3::from_cols_array(&numbers));
    arrives(Packed { a: Vec3::Y, b: 2.0, c: 3.0, d: two, e: three, f: 4.0 });
    arrives([awkward(100.0), awkward(-100.0)]);
    arrives(([two, -two], [Vec3::X, Vec3::Z], [true, false]));
    arrives([Mat3x2 { x_axis: vec2(1.0, 2.0), y_axis: vec2(3.0, 4.0), z_axis: vec2(5.0, 6.0) }; 2]);
}

#[test]
fn parts_are_read_in_place() {
    let all = Uniform::new([awkward(100.0), awkward(-100.0)]);
    let parts = shader!(|i: u32| (
        all[i].on,
        all[i].weights[i],
        all[i].mask.zx,
        all[i].smalls[i].value,
        all[i].grid[i][1].y
    ));
    gives(
        &parts,
        &[
            (0, (true, 103.0, bvec2(true, true), 106.0, 11.0)),
            (1, (false, -96.0, bvec2(false, true), -93.0, -100.0)),
        ],
    );
    lacks(&parts.wgsl().unwrap(), &["load_"]);
}

#[test]
fn bools_are_written_in_place() {
    let all = Buffer::new(&[awkward(1.0), awkward(2.0)]);
    let flip = shader!(|i: u32| {
        all[i].on ^= true;
        all[i].mask.y = true;
        all[i].mask.x &= false;
        all[i].after += 1.0;
        i
    });
    gpu().map(&flip, &[1]).unwrap();
    let flipped = Awkward { on: false, mask: bvec3(false, true, true), after: 5.0, ..awkward(2.0) };
    assert_eq!(all.read(gpu()).unwrap(), [awkward(1.0), flipped]);
}

#[test]
fn the_interface_gives_the_offsets_that_wgsl_has() {
    let (a, b, c) = (Uniform::new(Vec3::ZERO), Uniform::new(0.0_f32), Uniform::new(true));
    let (d, e, f) = (Uniform::new(Mat2::ZERO), Uniform::new(Small { value: 0.0 }), Uniform::new(0.0_f32));
    let compiled = shader!(|| (a, b, c, d, e, f)).compile().unwrap();
    let block = compiled.interface().uniforms.as_ref().unwrap();
    let offsets: Vec<_> = block.members.iter().map(|member| (member.name.as_str(), member.offset)).collect();
    assert_eq!(offsets, [("a", 0), ("b", 12), ("c", 16), ("d", 24), ("e", 48), ("f", 64)]);

    let module = naga::front::wgsl::parse_str(compiled.wgsl()).unwrap();
    let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Uniforms")).unwrap();
    let naga::TypeInner::Struct { members, .. } = &ty.inner else { panic!("{ty:?}") };
    assert!(members.iter().map(|member| member.offset).eq(offsets.iter().map(|&(_, offset)| offset)));
}
