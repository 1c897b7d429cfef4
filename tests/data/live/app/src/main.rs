//! Answers each line of its input with one line.

mod picture;
mod scene;

use tsl_runtime::prelude::*;

fn main() -> tsl_runtime::Result<()> {
    eprintln!("main has started");
    let early = shader!(|x: f32| x + 100.0);
    let live = std::env::args().all(|argument| argument != "--fixed").then(tsl_runtime::live::watch).transpose()?;
    let gain = Uniform::new(2.0_f32);
    let mut curves = scene::curves(&gain);
    curves.push(("early", early));
    let mut picture = None;
    scene::TIME.set(1000.0);

    for line in std::io::stdin().lines().map_while(Result::ok) {
        let _frame = live.as_ref().map(|live| live.hold());
        let values = match (line.split_once(' ').unwrap_or((&line, "")), &live) {
            (("status", _), Some(live)) => {
                println!("{} {:?}", live.edits(), live.status());
                continue;
            }
            (("gain", value), _) => {
                gain.set(value.parse().unwrap());
                Vec::new()
            }
            (("late", _), _) => vec![("late", scene::late(1.0).eval(3.0)?)],
            (("draw", _), _) => match &mut picture {
                Some(picture) => picture,
                none => none.insert(picture::Picture::new(&curves[15].1, &gain)?),
            }
            .values()?,
            _ => {
                let mut values = vec![("rust", scene::near(3.0)), ("host", scene::SHARED)];
                for (name, curve) in &curves {
                    values.push((name, curve.eval(3.0)?));
                }
                values
            }
        };
        println!("{}", String::from_iter(values.iter().map(|(name, value)| format!("{name}={value} "))));
    }
    Ok(())
}
