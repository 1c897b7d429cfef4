//! Ripples that start where you press, beside egui's own widgets.
//!
//! `cargo run --example ripples`

use eframe::egui;
use tsl_egui::ShaderView;
use tsl_runtime::prelude::*;

struct Ripples {
    view: ShaderView,
    time: Uniform<f32>,
    centre: Uniform<Vec2>,
    rings: Uniform<f32>,
}

impl Ripples {
    fn new(state: &eframe::egui_wgpu::RenderState) -> Self {
        let (time, centre, rings) =
            (Uniform::new(0.0_f32), Uniform::new(Vec2::splat(0.5)), Uniform::new(6.0_f32));
        let water = shader!(|uv: Vec2| {
            let reach = length((uv - centre) * screen_size / screen_size.y);
            let wave = 0.5 + 0.5 * sin(std::f32::consts::TAU * (reach * rings - 0.5 * time));
            let color = mix(vec3(0.0, 0.05, 0.3), vec3(0.3, 0.8, 1.0), wave * wave);
            vec4(color, 1.0 - smoothstep(0.2, 0.9, reach))
        });
        Self { view: ShaderView::new(state, &water), time, centre, rings }
    }
}

impl eframe::App for Ripples {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            let mut rings = self.rings.get();
            ui.add(egui::Slider::new(&mut rings, 1.0..=20.0).text("rings"));
            self.rings.set(rings);
            self.time.set(ui.input(|input| input.time as f32));

            let response = ui.add(&mut self.view);
            if let Some(pointer) = response.interact_pointer_pos() {
                let uv = (pointer - response.rect.min) / response.rect.size();
                self.centre.set(vec2(uv.x, uv.y));
            }
        });
        ui.ctx().request_repaint();
    }
}

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([640.0, 360.0]);
    eframe::run_native(
        "Ripples",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| {
            let state = creation.wgpu_render_state.as_ref().ok_or("eframe does not run on wgpu")?;
            Ok(Box::new(Ripples::new(state)))
        }),
    )
}
