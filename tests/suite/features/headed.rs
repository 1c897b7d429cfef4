//! Buffers with a header, which need no feature.

use super::*;

shader! {
    #[derive(Debug, PartialEq)]
    struct Queue { count: Atomic<u32>, offset: Vec3, is_open: bool }

    fn last(list: Buffer<Vec2>) -> Vec2 {
        list[list.len() - 1]
    }
}

#[test]
fn a_shader_reads_and_writes_both_parts() -> Result<()> {
    let header = Queue { count: Atomic(1), offset: vec3(1.0, 2.0, 3.0), is_open: true };
    let start = [Vec2::ZERO, Vec2::ZERO, vec2(10.0, 20.0)];
    let queue = HeadedBuffer::new(header, &start);
    let push = shader!(|| {
        if queue.header.is_open {
            let slot = queue.header.count.fetch_add(1);
            queue.tail[slot] = queue.header.offset.yz + last(queue.tail);
            queue.tail[0].y = queue.tail.len() as f32;
            queue.header.is_open = false;
        }
    });
    let program = ComputeProgram::new(&push, [1, 1, 1]);
    let tail = vec![vec2(0.0, 3.0), vec2(12.0, 23.0), start[2]];
    let expected = (Queue { count: Atomic(2), is_open: false, ..header }, tail);
    Cpu::new().checked().dispatch(&program, [1, 1, 1])?;
    assert_eq!(queue.get()?, expected);

    queue.set(header, &start);
    dispatch(gpu(), &program)?;
    assert_eq!(queue.read(gpu())?, expected);
    refusal(queue.get(), "on a GPU alone");
    let compiled = program.compile()?;
    let binding = &compiled.interface().bindings[0];
    assert_eq!((binding.header_size, binding.least_size), (32, 48));
    Ok(())
}

#[test]
fn the_bytes_are_wgsls() -> Result<()> {
    let bytes = HeadedBuffer::new(7_u32, &[uvec3(1, 2, 3), uvec3(4, 5, 6)]).bytes()?;
    assert_eq!(bytes, bytemuck::cast_slice::<u32, u8>(&[7, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0]));
    assert_eq!(
        HeadedBuffer::new(uvec3(1, 2, 3), &[4_u32]).bytes()?,
        bytemuck::cast_slice::<u32, u8>(&[1, 2, 3, 4])
    );
    Ok(())
}

#[test]
fn a_tail_may_be_short_or_empty() -> Result<()> {
    let buffer = HeadedBuffer::<Vec4, u32>::new(Vec4::W, &[]);
    assert_eq!(gpu().map(&shader!(|| buffer.header.w), &[()])?, [1.0]);
    assert_eq!(buffer.read(gpu())?, (Vec4::W, vec![]));
    let length = shader!(|| buffer.tail.len() as u32);
    assert_eq!(length.eval(())?, 0);
    refusal(gpu().map(&length, &[()]), "pads its 0 elements to 4");
    buffer.set(Vec4::W, &[1; 5]);
    assert_eq!(gpu().map(&length, &[()])?, [5]);
    refusal(Cpu::new().checked().eval(&shader!(|| buffer.tail[5]), ()), "whose length is 5");
    Ok(())
}

#[test]
fn headers_of_different_types_do_not_share_a_pipeline() -> Result<()> {
    fn first<H: Value>(header: H) -> Result<Vec<u32>> {
        let buffer = HeadedBuffer::new(header, &[5_u32; 4]);
        gpu().map(&shader!(|| buffer.tail[0]), &[()])
    }
    assert_eq!((first([1_u32; 3])?, first(2_u32)?), (vec![5], vec![5]));
    Ok(())
}

#[test]
fn the_header_can_be_lent_and_the_tail_walked() -> Result<()> {
    shader! {
        fn grow(range: &mut Vec2, x: f32) {
            *range = vec2(range.x.min(x), range.y.max(x));
        }
    }
    let samples = HeadedBuffer::new(Vec2::ZERO, &[3.0_f32, -2.0, 1.0]);
    let measure = shader!(|| {
        for x in samples.tail.iter() {
            grow(&mut samples.header, *x);
        }
        samples.header
    });
    assert_eq!(measure.eval(())?, vec2(-2.0, 3.0));
    samples.set(Vec2::ZERO, &[5.0, -1.0]);
    assert_eq!(gpu().map(&measure, &[()])?, [vec2(-1.0, 5.0)]);
    Ok(())
}
