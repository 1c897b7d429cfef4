//! GLSL would put the columns of a matrix of two rows 16 bytes apart.

use super::*;

shader! {
    #[derive(Clone, Copy)]
    struct Warp { before: f32, turn: Mat2, after: f32, shift: Mat3x2, last: Vec2 }

    fn step_on(turns: &mut u32) -> u32 {
        *turns += 1;
        *turns - 1
    }
}

fn counting(first: f32) -> Mat2 {
    Mat2::from_cols_array(&[0.0, 1.0, 2.0, 3.0].map(|x| first + x))
}

fn warp(first: f32) -> Warp {
    let shift = shader!(|x: f32| mat3x2(vec2(x, x + 1.0), vec2(x + 2.0, x + 3.0), vec2(x + 4.0, x + 5.0)));
    let (turn, shift) = (counting(first + 1.0), shift.eval(first + 6.0).unwrap());
    Warp { before: first, turn, after: first + 5.0, shift, last: vec2(12.0, 13.0) + first }
}

#[test]
fn a_matrix_of_two_rows_leaves_its_neighbours_alone() -> Result<()> {
    let (before, turn, after) = (Uniform::new(9.0_f32), Uniform::new(counting(1.0)), Uniform::new(7.0_f32));
    let shader = shader!(|i: u32| vec4(before, turn[i].y, (turn * Vec2::X).x, after));
    assert_eq!(each(2, &shader)?, [vec4(9.0, 2.0, 1.0, 7.0), vec4(9.0, 4.0, 1.0, 7.0)]);
    Ok(())
}

#[test]
fn such_matrices_are_read_from_structs_and_arrays() -> Result<()> {
    let (one, warps) = (Uniform::new(warp(0.0)), Uniform::new([warp(20.0), warp(40.0)]));
    let turns = Uniform::new([counting(60.0), counting(70.0)]);
    let parts = shader!(|i: u32| vec4(
        one.shift[2].y + one.last.x,
        warps[i].turn[1].x,
        warps[i].after,
        turns[i][i].y
    ));
    assert_eq!(each(2, &parts)?, [vec4(23.0, 23.0, 25.0, 61.0), vec4(23.0, 43.0, 45.0, 73.0)]);

    let wholes = shader!(|i: u32| {
        let (mut copies, mut more) = (warps, turns);
        copies[1 - i].before = 0.0;
        more[1 - i] = one.turn;
        vec4(copies[i].shift[1], copies[i].last.y, more[0][1].y)
    });
    assert_eq!(each(2, &wholes)?, [vec4(28.0, 29.0, 33.0, 63.0), vec4(48.0, 49.0, 53.0, 4.0)]);

    let once = shader!(|i: u32| {
        let mut turns = i;
        vec4(warps[step_on(&mut turns)].turn * Vec2::ONE, turns as f32, 0.0)
    });
    assert_eq!(each(2, &once)?, [vec4(44.0, 46.0, 1.0, 0.0), vec4(84.0, 86.0, 2.0, 0.0)]);
    Ok(())
}
