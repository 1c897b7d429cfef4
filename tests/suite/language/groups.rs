//! Structs that group resources.

use tsl_runtime::Atomic;

use super::*;

shader! {
    #[derive(Clone)]
    struct Scene { heights: Buffer<f32>, order: Buffer<u32>, gain: Uniform<Vec2>, unused: Uniform<f32>, skipped: usize }

    struct Job { scene: Scene, results: Buffer<f32>, count: Buffer<Atomic<u32>> }

    impl Scene {
        fn height(&self, i: usize) -> f32 { self.heights[self.order[i] as usize] * self.gain.y }
        fn total(&self) -> f32 { (self.skipped..self.order.len()).map(|i| self.height(i)).sum() }
    }

    impl Job {
        fn run(&self, i: usize) {
            self.results[i] += self.scene.height(i);
            self.count[0].fetch_add(1);
        }

        fn halve(&self) { self.results.iter_mut().for_each(|x| *x *= 0.5); }
    }

    fn peak(xs: &[f32]) -> f32 { xs.iter().fold(0.0, |a, &b| a.max(b)) }
    fn both(scene: &Scene) -> f32 { scene.total() + peak(&scene.heights) }
}

fn scene(heights: [f32; 3], skipped: usize) -> Scene {
    let (gain, unused) = (Uniform::new(vec2(0.0, 2.0)), Uniform::new(0.0));
    Scene { heights: Buffer::new(&heights), order: Buffer::new(&[2, 0, 1]), gain, unused, skipped }
}

#[test]
fn a_group_is_captured_and_passed() {
    let (near, far) = (scene([1.0, 2.0, 4.0], 0), scene([10.0, 20.0, 40.0], 1));
    let sums = shader!(|i: u32| (both(&near), both(&far), near.height(i), far.heights[i] + far.gain.y));
    gives(&sums, &[(0, (18.0, 100.0, 8.0, 12.0)), (1, (18.0, 100.0, 2.0, 22.0))]);
    assert!(!sums.wgsl().unwrap().contains("unused"));
    near.gain.set(Vec2::ONE);
    gives(&sums, &[(0, (11.0, 100.0, 4.0, 12.0))]);
    assert_eq!((both(&near), far.height(2)), (11.0, 40.0));
}

#[test]
fn its_buffers_can_be_changed() {
    let job =
        Job { scene: scene([1.0, 2.0, 4.0], 0), results: Buffer::new(&[1.0; 3]), count: Buffer::zeroed(1) };
    let all = shader!(|| {
        (0..3).for_each(|i| job.run(i));
        job.halve();
        job.results[0] += 1.0;
        job.count[0].load()
    });
    assert_eq!(
        (gpu().map(&all, &[()]).unwrap(), job.results.read(gpu()).unwrap()),
        (vec![3], vec![5.5, 1.5, 2.5])
    );
}
