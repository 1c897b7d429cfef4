//! An egui widget that paints a [`shader!`](tsl_runtime::shader), on eframe's own wgpu.
//!
//! ```no_run
//! use tsl_egui::ShaderView;
//! use tsl_runtime::prelude::*;
//!
//! # fn app(creation: &eframe::CreationContext<'_>, ui: &mut egui::Ui) {
//! // Once.
//! let blue = Uniform::new(0.5_f32);
//! let state = creation.wgpu_render_state.as_ref().expect("eframe runs on wgpu");
//! let mut view = ShaderView::new(state, &shader!(|uv: Vec2| vec4(uv, blue, 1.0)));
//!
//! // Each frame.
//! blue.set(0.25);
//! ui.add_sized([200.0, 100.0], &mut view);
//! # }
//! ```
//!
//! `painter.rs` and `objects.rs` know nothing of egui. They show what any engine must do to run a program from
//! the plain data of [`tsl_runtime::engine`].

#![warn(missing_docs)]

mod canvas;
mod objects;
mod painter;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use egui::cache::FramePublisher;
use egui::emath::GuiRounding;
use egui::{Color32, Id, Rect, Response, Sense, TextStyle, TextureId, Ui, ViewportId, Widget, pos2};
use egui_wgpu::RenderState;
use tsl_runtime::prelude::*;
use tsl_runtime::{Error, Result};

use canvas::Canvas;
use painter::{Inputs, Painter};

/// A shader, ready to be shown any number of times. Keep it in your app, since making one compiles.
///
/// The shader takes the uv in the widget, from (0, 0) at its top left, and gives linear light with straight
/// alpha. `screen_size` and `frag_coord` count the widget's own pixels. It runs again only when the widget's
/// size changes, or something that its uniforms, buffers or textures hold.
///
/// As a [`Widget`], it fills the space that is available.
pub struct ShaderView {
    state: RenderState,
    painter: Result<Painter>,
    /// Each place where it is shown.
    places: HashMap<(ViewportId, Id), Place>,
    error: Option<Error>,
}

struct Place {
    canvas: Arc<Canvas>,
    /// What the canvas was painted from.
    inputs: Option<Inputs>,
    last_pass: u64,
}

impl ShaderView {
    /// Compiles `shader` for eframe's device. If that fails, the widget shows the error.
    pub fn new(state: &RenderState, shader: &Shader<fn(Vec2) -> Vec4>) -> Self {
        // egui's textures hold sRGB numbers times alpha, whatever its target is.
        let for_egui = shader!(|uv: Vec2| {
            let color = saturate(shader(uv));
            vec4(srgb_transfer_oetf(color.rgb) * color.a, color.a)
        });
        let program = RenderProgram::fullscreen(&for_egui);
        let painter = Painter::new(&state.adapter, &state.device, &state.queue, &program, Canvas::FORMAT);
        let error = painter.as_ref().err().cloned();
        Self { state: state.clone(), painter, places: HashMap::new(), error }
    }

    /// Takes `size` points of `ui`, and paints there with what the shader's handles hold now. The response
    /// senses clicks and drags.
    pub fn show(&mut self, ui: &mut Ui, size: impl Into<egui::Vec2>) -> Response {
        let (rect, response) = ui.allocate_exact_size(size.into(), Sense::click_and_drag());
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        if !ui.is_rect_visible(rect) || !rect.is_positive() || !rect.is_finite() {
            return response;
        }
        self.error = self.paint(ui, response.id, rect).err();
        if let Some(error) = &self.error {
            let (painter, color) = (ui.painter_at(rect), ui.visuals().error_fg_color);
            let text =
                painter.layout(error.to_string(), TextStyle::Body.resolve(ui.style()), color, rect.width());
            painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
            painter.galley(rect.min, text, color);
        }
        response
    }

    /// What it shows in place of the picture, if that could not be painted.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    fn paint(&mut self, ui: &Ui, id: Id, rect: Rect) -> Result<()> {
        let painter = self.painter.as_mut().map_err(|error| error.clone())?;
        let (viewport, pass) = (ui.ctx().viewport_id(), ui.ctx().cumulative_pass_nr());
        let size = self.state.device.limits().max_texture_dimension_2d as f32 / rect.size().max_elem();
        // What is too large for a texture gets fewer pixels.
        let size = rect.size() * ui.pixels_per_point().min(size);
        let size = [size.x, size.y].map(|pixels| (pixels.round() as u32).max(1));

        self.places.retain(|&(shown_in, _), place| shown_in != viewport || place.last_pass + 1 >= pass);
        let mut place = match self.places.remove(&(viewport, id)).filter(|place| place.canvas.size == size) {
            Some(place) => Place { last_pass: pass, ..place },
            None => {
                Place { canvas: Arc::new(Canvas::new(&self.state, size)?), inputs: None, last_pass: pass }
            }
        };
        let inputs = painter.inputs(size)?;
        if place.inputs.as_ref() != Some(&inputs) {
            painter.paint(place.inputs.insert(inputs), &place.canvas.view)?;
        }

        let canvas = place.canvas.clone();
        self.places.insert((viewport, id), place);
        ui.painter().image(
            canvas.id,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        // egui draws later, and the app may drop this view before that.
        ui.memory_mut(|memory| {
            memory.caches.cache::<FramePublisher<TextureId, Arc<Canvas>>>().set(canvas.id, canvas)
        });
        Ok(())
    }
}

impl Widget for &mut ShaderView {
    fn ui(self, ui: &mut Ui) -> Response {
        self.show(ui, ui.available_size_before_wrap())
    }
}

impl fmt::Debug for ShaderView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShaderView").field("error", &self.error).finish_non_exhaustive()
    }
}
