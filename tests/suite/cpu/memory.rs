//! Atomics and storage textures.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use tsl_runtime::prelude::*;

use crate::support::gpu;

#[test]
fn atomics_do_what_those_of_std_do() {
    let cells = Buffer::new(&[(7_u32, Atomic(5_i32))]);
    let shader = shader!(|x: i32| {
        let added = [cells[0].1.fetch_add(x), cells[0].1.fetch_sub(3), cells[0].1.fetch_min(x)];
        let masked = [cells[0].1.fetch_or(x * 5), cells[0].1.fetch_and(!6), cells[0].1.fetch_xor(x * 3)];
        let swapped = [cells[0].1.fetch_max(x), cells[0].1.swap(x), cells[0].1.load()];
        let tried = [cells[0].1.compare_exchange_weak(4, 9), cells[0].1.compare_exchange_weak(9, 1)];
        cells[0].1.store(cells[0].1.load() * 2);
        (added, masked, swapped, tried)
    });
    let cell = AtomicI32::new(5);
    for x in [4, -9, i32::MAX / 5, 0] {
        let added = [cell.fetch_add(x, Relaxed), cell.fetch_sub(3, Relaxed), cell.fetch_min(x, Relaxed)];
        let masked =
            [cell.fetch_or(x * 5, Relaxed), cell.fetch_and(!6, Relaxed), cell.fetch_xor(x * 3, Relaxed)];
        let swapped = [cell.fetch_max(x, Relaxed), cell.swap(x, Relaxed), cell.load(Relaxed)];
        let tried = [(4, 9), (9, 1)].map(|(old, new)| cell.compare_exchange(old, new, Relaxed, Relaxed));
        cell.store(cell.load(Relaxed) * 2, Relaxed);
        let tried = tried.map(|result| (result.unwrap_or_else(|old| old), result.is_ok()));
        assert_eq!(shader.eval(x).unwrap(), (added, masked, swapped, tried));
        assert_eq!(cells.get().unwrap(), [(7, Atomic(cell.load(Relaxed)))]);
    }
}

#[test]
fn runs_on_many_threads_lose_no_update() {
    let counters = Buffer::<Atomic<u32>>::zeroed(2);
    let count = shader!(|n: u32| {
        counters[1].fetch_max(n << 24);
        counters[0].fetch_add(1)
    });
    let items: Vec<_> = (0..200).collect();
    let mut tickets = std::thread::scope(|scope| {
        let threads = [0; 4].map(|_| scope.spawn(|| Cpu::new().map(&count, &items).unwrap()));
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    tickets.sort_unstable();
    assert_eq!(tickets, (0..800).collect::<Vec<_>>());
    assert_eq!(counters.get().unwrap(), [Atomic(800), Atomic(199 << 24)]);
}

#[test]
fn a_storage_texture_rounds_to_its_format() {
    let texture = Texture2d::from_linear(&Image::from_rgba8(3, 2, vec![0; 24]).unwrap());
    let target = texture.storage().unwrap();
    let paint = shader!(|| {
        let at = global_invocation_id().xy;
        target.store(at, vec4(at as Vec2 * 0.301, -1.0, 2.0));
    });
    // One column and two rows of the invocations are outside it.
    Cpu::new().dispatch(&ComputeProgram::new(&paint, [4, 4, 1]), [1; 3]).unwrap();
    let read = shader!(|at: UVec2| round(texture.load(at) * 2550.0));
    let (texels, expected) =
        ([uvec2(0, 1), uvec2(2, 0)], [vec4(0.0, 770.0, 0.0, 2550.0), vec4(1540.0, 0.0, 0.0, 2550.0)]);
    assert_eq!(Cpu::new().map(&read, &texels).unwrap(), expected);
    assert_eq!(gpu().map(&read, &texels).unwrap(), expected);
}
