#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/prefix_sum.rs"]
mod example;

use super::*;

#[test]
fn equals_the_running_total_at_every_depth_of_blocks() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(3);
    for length in [1, 255, 256, 257, 256 * 256, 256 * 256 + 1, 70_001] {
        let numbers: Vec<u32> = (0..length).map(|_| random.u32(..)).collect();
        let totals = numbers.iter().scan(0_u32, |total, number| {
            *total = total.wrapping_add(*number);
            Some(*total)
        });
        assert!(example::prefix_sum(gpu(), &numbers)?.into_iter().eq(totals), "with {length} numbers");
    }
    Ok(())
}
