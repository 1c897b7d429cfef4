//! A second app, with the limits of WebGL2 and on OpenGL where there is one, which draws one frame while it updates the next.

use std::process::Command;
use std::sync::mpsc;

use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::settings::{Backends, WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use tsl_bevy::prelude::*;

use crate::stage::*;

#[test]
fn uniforms_keep_step_with_transforms_and_what_the_device_lacks_is_reported() -> Result {
    // Bevy asks once in a process whether its device has storage buffers, so this test runs itself in a new one.
    if std::env::var_os("TSL_BEVY_ALONE").is_none() {
        let alone = Command::new(std::env::current_exe()?)
            .args(["webgl2::", "--nocapture"])
            .env("TSL_BEVY_ALONE", "")
            .output()?;
        let said = [&alone.stdout[..], &alone.stderr].map(String::from_utf8_lossy).concat();
        assert!(alone.status.success() && said.contains("1 passed"), "{said}");
        return Ok(());
    }
    let (priority, limits) = (WgpuSettingsPriority::WebGL2, WgpuLimits::downlevel_webgl2_defaults());
    let backends = if cfg!(target_os = "linux") { Backends::GL } else { Backends::all() };
    let mut stage =
        Stage::new(WgpuSettings { priority, limits, backends: Some(backends), ..default() }, true, ());

    // The patch takes back what the transform does, so the picture stands still only if both are of one frame.
    let shift = Uniform::new(0.0_f32);
    let back =
        Patch::new("back").displace_world(shader!(|p: Position<World>, _: Vertex| p.setX(p.x - shift)));
    // WGSL says that this quotient is 7. Unguarded, OpenGL gives something else.
    let zero = Uniform::new(0_u32);
    let back = back.color(shader!(|color: Vec4, _: Surface| if 7 / zero == 7 { color } else { Vec4::ONE }));
    stage.front_camera();
    let material = StandardMaterial { unlit: true, ..orange() }.patch(back).build()?;
    let bar = stage.object(Rectangle::new(0.25, 2.0), material).id();
    let (sender, frames) = mpsc::channel();
    let keep = move |done: On<ReadbackComplete>| _ = sender.send(Picture(done.data.as_chunks().0.to_vec()));
    stage.spawn(Readback::texture(stage.target.clone())).observe(keep);

    let cells = Buffer::<f32>::zeroed(1);
    stage.spawn(ComputeJob::new(&ComputeProgram::new(&shader!(|| cells[0] = 1.0), [1; 3]), [1; 3])?);
    stage.wall(TslMaterial::unlit(&shader!(|_: Surface| vec4(cells[0])))?);
    // Too many beside those of `StandardMaterial`, and then too many only with those of the view as well.
    for count in [14, 9] {
        let many = Vec::from_iter((0..count).map(|_| stage.add(image([[255; 4]; 4])).to_tsl()));
        stage.wall(TslMaterial::unlit(&shader!(|at: Surface| {
            let mut product = Vec4::ONE;
            for texture in host!(&many) {
                product *= texture.sample(at.uv);
            }
            product
        }))?);
    }

    let mut seen = Vec::new();
    for frame in 0..1000 {
        let x = 0.4 * (frame % 3) as f32;
        shift.set(x);
        stage.app.world_mut().entity_mut(bar).insert(Transform::from_xyz(x, 0.0, 0.0));
        stage.app.update();
        seen.extend(frames.try_iter().filter(|picture| picture.0.iter().any(|pixel| pixel[0] > 0)));
        if seen.len() >= 12 {
            break;
        }
    }
    assert!(seen.len() >= 12);
    for picture in seen {
        picture.assert_at(0.5, 0.5, [0.8, 0.3, 0.1]);
        picture.assert_at(0.3, 0.5, [0.0; 3]);
    }

    let errors = stage.errors();
    let causes = [
        "has no compute shaders",
        "storage buffers",
        "textures in one stage: this needs 20,",
        "textures in one stage: this needs 19,",
    ];
    assert!(
        errors.len() == 4 && causes.iter().all(|cause| errors.iter().any(|error| error.contains(cause))),
        "{errors:?}"
    );
    Ok(())
}
