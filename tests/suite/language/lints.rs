//! The expansion is clean under the strictest lints that people turn on.
#![deny(clippy::pedantic, clippy::nursery, rust_2018_idioms, unused, missing_debug_implementations)]
#![forbid(unsafe_code)]

use tsl_runtime::prelude::*;

shader! {
    /// A doc comment.
    #[derive(Debug)]
    struct Walker { position: IVec2, steps: [u32; 2] }

    impl Walker {
        fn step(&mut self, by: impl Fn(IVec2) -> IVec2) {
            self.position.yx = by(self.position);
            self.steps[1] += 1;
        }
    }

    fn doubled<N: Numeric>(n: N, #[host] times: u32) -> N {
        let mut n = n;
        for _ in host!(0..times) { n *= 2; }
        n
    }
}

#[test]
fn a_tour_of_the_language_compiles_without_a_warning() {
    let limit = Uniform::new(3);
    let shader = shader!(|start: IVec2, flipped: f32| {
        let mut walker = Walker { position: start, steps: [0; 2] };
        'walk: for i in (0..limit).rev() {
            match i {
                0 => break 'walk,
                1 | 2 if flipped.flipX() > 0.0 && i < 9 => {
                    walker.step(|p: IVec2| doubled(p, 1).setX(p.x + i))
                }
                _ => {}
            }
        }
        let Walker { position, steps: [_, steps] } = walker;
        assert!(steps < 3, "{steps} steps");
        if steps == 0 { start } else { position.xy() }
    });
    // (1, 2) becomes (4, 3), and then (6, 5).
    assert_eq!(shader.eval((ivec2(1, 2), 0.0)).unwrap(), ivec2(6, 5));
}
