//! A slider, a colour picker or a checkbox for each uniform.

use std::ops::RangeInclusive;

use egui::{DragValue, RichText, Sense, Ui, vec2};

use super::theme;
use crate::shader::inspect::NumberKind;
use crate::viewer::controls::{Adjustments, Control, ControlBoard, Dial, Driver};

const LABEL_WIDTH: f32 = 104.0;
const NUMBER_WIDTH: f32 = 50.0;

pub(super) fn show(ui: &mut Ui, ControlBoard { controls, adjustments, .. }: &mut ControlBoard) {
    let shown = Vec::from_iter(
        controls.iter().filter(|control| matches!(control.driver, Driver::User | Driver::Program)),
    );
    let groups = Vec::from_iter(shown.chunk_by(|a, b| a.group == b.group));
    let materials = groups.iter().filter(|controls| controls[0].group.number > 0).count();
    for controls in groups {
        let mut rows = |ui: &mut Ui| {
            for controls in controls.chunk_by(|a, b| a.patch == b.patch) {
                if !controls[0].patch.is_empty() {
                    ui.add_space(4.0);
                    theme::heading(ui, &controls[0].patch);
                }
                controls.iter().for_each(|control| rows(ui, control, adjustments));
            }
        };
        let group = &controls[0].group;
        if group.number == 0 || materials == 1 {
            theme::heading(ui, if group.number == 0 { "Uniforms" } else { &group.title });
            rows(ui);
            ui.add_space(10.0);
        } else {
            let title = theme::title(&format!("{}  {}", group.number, group.title));
            egui::CollapsingHeader::new(title).show_unindented(ui, rows);
        }
    }
}

fn rows(ui: &mut Ui, control: &Control, adjustments: &mut Adjustments) {
    for dial in &control.dials {
        let mut value = control.knob.get(&dial.leaf);
        let row = |ui: &mut Ui| {
            let is_reset = label(ui, control, dial);
            if control.driver == Driver::Program {
                ui.disable();
            }
            if is_reset {
                value.clone_from(&dial.initial);
            }
            widgets(ui, dial, control, &mut value) || is_reset
        };
        if ui.push_id((control.knob.address(), &dial.label), |ui| ui.horizontal(row).inner).inner {
            control.adjust(dial, &value, adjustments);
        }
    }
}

/// Whether it was double-clicked.
fn label(ui: &mut Ui, control: &Control, dial: &Dial) -> bool {
    let is_programs = control.driver == Driver::Program;
    let text =
        RichText::new(&dial.label).monospace().color(if is_programs { theme::FAINT } else { theme::TEXT });
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let response = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 20.0), layout, |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK))
    });
    let hint = if is_programs { "The program sets it" } else { "Double-click to reset" };
    response.inner.on_hover_text(format!("{}\n{hint}", dial.label)).double_clicked()
}

/// Whether they changed `value`.
fn widgets(ui: &mut Ui, dial: &Dial, control: &Control, value: &mut [f64]) -> bool {
    let (kind, mut is_changed) = (dial.leaf.kind(), false);
    let range = range(dial, control.group.number > 0 && control.patch.is_empty());
    ui.spacing_mut().item_spacing.x = 4.0;
    if kind == NumberKind::Bool {
        for number in value {
            let mut is_on = *number != 0.0;
            is_changed |= ui.checkbox(&mut is_on, "").changed();
            *number = is_on.into();
        }
        return is_changed;
    }
    if let [number] = value {
        let slider = egui::Slider::new(number, range.clone());
        let slider = if kind == NumberKind::Float { slider } else { slider.integer() };
        is_changed |= theme::slider(ui, ui.available_width() - NUMBER_WIDTH - 4.0, slider).changed();
    } else if kind == NumberKind::Float && value.len() > 2 && dial.initial.iter().all(|&part| part >= 0.0) {
        is_changed |= color_picker(ui, value);
    }
    let width = (ui.available_width() + 4.0) / value.len() as f32 - 4.0;
    ui.spacing_mut().button_padding.x = 1.0;
    let decimals = if value.len() == 1 { 3 } else { 2 };
    for number in value {
        let drag = DragValue::new(number)
            .speed((range.end() - range.start()) / 200.0)
            .clamp_existing_to_range(false);
        let drag = match kind {
            NumberKind::Float => drag.custom_formatter(move |number, _| short(number, decimals)),
            NumberKind::Unsigned => drag.range(0.0..=f64::MAX).fixed_decimals(0),
            NumberKind::Signed | NumberKind::Bool => drag.fixed_decimals(0),
        };
        is_changed |= ui.add_sized([width, 20.0], drag).changed();
    }
    is_changed
}

/// It picks the hue of a colour that is brighter than 1, and keeps that brightness.
fn color_picker(ui: &mut Ui, value: &mut [f64]) -> bool {
    let scale = value[..3].iter().copied().fold(1.0, f64::max);
    let mut color = [0, 1, 2].map(|channel| (value[channel] / scale).max(0.0) as f32);
    let is_changed = egui::color_picker::color_edit_button_rgb(ui, &mut color).changed();
    if is_changed {
        value[..3].copy_from_slice(&color.map(|channel| f64::from(channel) * scale));
    }
    is_changed
}

/// A round range that holds the first value with room to spare. A number can be typed or dragged beyond it.
fn range(dial: &Dial, is_materials: bool) -> RangeInclusive<f64> {
    let size =
        dial.initial.iter().map(|number| number.abs()).filter(|size| size.is_finite()).fold(0.0, f64::max);
    let least = if dial.leaf.kind() == NumberKind::Float { 2.0 * size } else { (2.0 * size).max(10.0) };
    let end = match size {
        _ if least == 0.0 || (0.1..2.0).contains(&least) => 1.0,
        // A material's 1 is its most.
        1.0 if is_materials => 1.0,
        _ => {
            let decade = 10_f64.powf(least.log10().floor());
            [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0) * decade
        }
    };
    if dial.initial.iter().any(|&number| number < 0.0) { -end..=end } else { 0.0..=end }
}

/// With about as many digits at any size.
fn short(number: f64, decimals: usize) -> String {
    match number.abs() {
        size if size == 0.0 || (0.99 * 0.1_f64.powi(decimals as i32)..1e5).contains(&size) => {
            format!("{number:.*}", decimals.saturating_sub(size.log10().max(0.0) as usize))
        }
        _ => format!("{number:.0e}"),
    }
}
