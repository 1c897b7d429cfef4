#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/fluid.rs"]
mod example;

use super::*;

/// The most that flows out of any cell, and the fastest flow, after one step.
fn outflow_and_speed(sweeps: i32) -> Result<(f32, f32)> {
    let size = ivec2(30, 20);
    let fluid = example::Fluid::new(size);
    let mut encoder = gpu().device().create_command_encoder(&Default::default());
    fluid.stepper(gpu(), sweeps)?(&mut encoder, 0.0)?;
    gpu().queue().submit([encoder.finish()]);

    let cells = fluid.cells.read(gpu())?;
    let flow = |x, y| cells[(y % size.y * size.x + x % size.x) as usize].flow;
    let outflow = |x, y| (flow(x + 1, y).x - flow(x, y).x + flow(x, y + 1).y - flow(x, y).y).abs();
    let outflows = (0..size.y).flat_map(|y| (0..size.x).map(move |x| outflow(x, y)));
    Ok((outflows.fold(0.0, f32::max), cells.iter().map(|cell| cell.flow.length()).fold(0.0, f32::max)))
}

#[test]
fn pressure_keeps_the_water_from_being_compressed() -> Result<()> {
    let ((before, _), (after, speed)) = (outflow_and_speed(0)?, outflow_and_speed(100)?);
    assert!(before > 0.01 && after < before * 1e-4 && speed > 0.01, "{before} {after} {speed}");
    Ok(())
}
