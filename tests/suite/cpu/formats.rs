//! Where a texture's format clamps or rounds, the CPU does as the Vulkan specification says.

use tsl_runtime::prelude::*;
use tsl_runtime::texture::Compare;

use crate::support::gpu;

#[test]
fn the_reference_for_a_16_bit_depth_is_clamped() {
    let cases = [
        (1.0, 1.2, Compare::LessEqual, 1.0),
        (1.0, 1.2, Compare::Greater, 0.0),
        (0.0, -0.2, Compare::Less, 0.0),
    ];
    for (depth, reference, compare, expected) in cases {
        let map = DepthTexture::from_texels([1, 1], &[depth]).unwrap();
        let map = map.with_sampler(Sampler::LINEAR.compare(compare));
        let picture = shader!(|uv: Vec2| {
            let gathered = map.gather_compare(uv, reference);
            vec4(map.sample_compare(uv, reference), map.sample_compare_level(uv, reference), gathered.xy)
        });
        for image in [Cpu::new().render(&picture, 1, 1), gpu().render(&picture, 1, 1)] {
            assert_eq!(image.unwrap().pixel(0, 0), Vec4::splat(expected), "{reference} {compare:?} {depth}");
        }
    }
}
