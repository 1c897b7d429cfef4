//! Running totals of a million numbers, with workgroup memory and barriers.
//!
//! `cargo run --example prefix_sum`

use tsl_runtime::prelude::*;
use tsl_runtime::{ComputeRecorder, Result};

const BLOCK: u32 = 256;

struct PrefixSum {
    numbers: Buffer<u32>,
    block_totals: Buffer<u32>,
    sum_blocks: ComputePipeline,
    add_earlier_blocks: ComputePipeline,
}

impl PrefixSum {
    fn new(gpu: &Gpu) -> Result<Self> {
        let (numbers, block_totals) = (Buffer::<u32>::zeroed(0), Buffer::<u32>::zeroed(0));
        let sums = Workgroup::<[u32; BLOCK as usize]>::new();

        // Hillis and Steele's scan: each round doubles how many numbers a lane has summed.
        let sum_blocks = shader!(|| {
            let (index, lane) = (global_invocation_id.x, local_invocation_index);
            // Lanes past the end cannot return, because every lane must reach every barrier.
            let mut sum = if index < numbers.len() { numbers[index] } else { 0 };
            let mut reach = 1;
            while reach < BLOCK {
                sums[lane] = sum;
                workgroup_barrier();
                if lane >= reach {
                    sum += sums[lane - reach];
                }
                workgroup_barrier();
                reach *= 2;
            }
            if index < numbers.len() {
                numbers[index] = sum;
            }
            if lane == BLOCK - 1 {
                block_totals[workgroup_id.x] = sum;
            }
        });
        let add_earlier_blocks = shader!(|| {
            let index = global_invocation_id.x;
            if workgroup_id.x > 0 && index < numbers.len() {
                numbers[index] += block_totals[workgroup_id.x - 1];
            }
        });

        let pipeline = |shader| gpu.compute_pipeline(&ComputeProgram::new(shader, [BLOCK, 1, 1]));
        let (sum_blocks, add_earlier_blocks) = (pipeline(&sum_blocks)?, pipeline(&add_earlier_blocks)?);
        Ok(Self { numbers, block_totals, sum_blocks, add_earlier_blocks })
    }

    /// Sums each block, then the blocks' totals in the same way, and adds those back.
    fn record(&self, pass: &mut ComputeRecorder, numbers: &Buffer<u32>) -> Result<()> {
        let totals = Buffer::zeroed(numbers.len().div_ceil(BLOCK as usize));
        let dispatch = |pass: &mut ComputeRecorder, pipeline| {
            pass.pipeline(pipeline)
                .with(&self.numbers, numbers)
                .with(&self.block_totals, &totals)
                .dispatch_workgroups(totals.len() as u32, 1, 1)
        };
        dispatch(pass, &self.sum_blocks)?;
        if totals.len() > 1 {
            self.record(pass, &totals)?;
            dispatch(pass, &self.add_earlier_blocks)?;
        }
        Ok(())
    }
}

/// Each number plus all those before it.
pub fn prefix_sum(gpu: &Gpu, numbers: &[u32]) -> Result<Vec<u32>> {
    let buffer = Buffer::new(numbers);
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    PrefixSum::new(gpu)?.record(&mut gpu.record_compute(&mut pass), &buffer)?;
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    buffer.read(gpu)
}

fn main() -> Result<()> {
    let numbers: Vec<u32> = (0..1_000_000).map(|_| fastrand::u32(..100)).collect();
    let sums = prefix_sum(&Gpu::headless()?, &numbers)?;
    println!("numbers: {:?} ..", &numbers[..8]);
    println!("sums:    {:?} .. {}", &sums[..8], sums[sums.len() - 1]);

    let mut total = 0;
    for (number, sum) in numbers.iter().zip(&sums) {
        total += number;
        assert_eq!(*sum, total);
    }
    println!("all {} equal the CPU's", sums.len());
    Ok(())
}
