use tsl_runtime::prelude::*;

#[derive(Clone, Copy)]
enum Outside { Off, On(f32) }

shader! {
    enum Mode { Off, On }
    enum Paint { Clear, Grey(f32), Lit { rgb: Vec3, gain: f32 } }
    enum Borrowed<'a> { Some(&'a f32) }
    enum Named { Text(char) }
}

fn main() {
    let buffer = Buffer::new(&[1.0_f32]);
    shader!(|paint: Paint| match paint { Paint::Grey(x, y) => x + y, _ => 0.0 });
    shader!(|paint: Paint| match paint { Paint::Gray(x) => x, _ => 0.0 });
    shader!(|paint: Paint| match paint { Paint::Lit { gian, .. } => gian, _ => 0.0 });
    shader!(|paint: Paint| match paint { Mode::On => 1.0, _ => 0.0 });
    shader!(|x: f32| if let Some(y) = x { y } else { x });
    shader!(|n: u32| Paint::Grey(n));
    shader!(|x: f32| Paint::Lit { gain: x });
    shader!(|paint: Paint| paint.gain);
    shader!(|paint: Paint| paint as u32);
    shader!(|mode: Mode| mode as f32);
    shader!(|x: f32| Outside::On(x));
    shader!(|| Outside::Off);
    shader!(|| { let _ = Some(buffer); });
    shader!(|x: Option<f32>| x.take());
    shader!(|x: Option<f32>| x + 1.0);
    shader!(|mut x: Option<f32>| x.as_mut().is_some());
    shader!(|x: Option<f32>| if let Some(y) = &mut x { *y = 1.0; });
    shader!(|x: Option<f32>| -> f32 { x? });
    shader!(|x: Result<f32, u32>| -> Result<f32, i32> { Ok(x?) });
}

fn incomplete() {
    shader!(|paint: Paint| match paint { Paint::Clear => 0.0, Paint::Grey(x) => x });
    shader!(|x: Option<f32>| { let Some(y) = x; y });
}

fn unknown() {
    shader!(|| { let _none = None; });
}

shader! {
    #[repr(u64)]
    enum Wide { Far = 1 << 40 }
}
