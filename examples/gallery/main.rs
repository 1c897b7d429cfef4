//! Draws a labelled contact sheet of every function in the library.
//!
//! `cargo run --example gallery -- [OUT.png]`. With no argument it writes `gallery.png`.

pub mod props;
mod tiles;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tsl_runtime::Result;
use tsl_runtime::prelude::*;

use props::TILE;

const COLUMNS: u32 = 8;
const MARGIN: u32 = 14;
/// From one tile to the next, with room for a label.
const PITCH: UVec2 = uvec2(TILE.x + MARGIN, TILE.y + 34);
const PAPER: [u8; 4] = [18, 20, 26, 255];

/// The picture, and the top left corner of each function's tile in it.
pub fn contact_sheet(gpu: &Gpu) -> Result<(Image, Vec<(&'static str, UVec2)>)> {
    let sections = tiles::sections()?;
    let cells = sections.iter().map(|(_, tiles)| 1 + tiles.len() as u32).sum::<u32>();
    let size = uvec2(COLUMNS, cells.div_ceil(COLUMNS)) * PITCH + MARGIN;
    let mut sheet = Sheet { width: size.x, bytes: PAPER.repeat(size.element_product() as usize) };
    let mut corners = (0..cells).map(|cell| uvec2(cell % COLUMNS, cell / COLUMNS) * PITCH + MARGIN);
    let mut placed = Vec::new();
    for (title, tiles) in sections {
        if let Some(corner) = corners.next() {
            sheet.write(title, corner + uvec2(12, TILE.y / 2 - 12), RasterHeight::Size24, [255, 196, 92]);
        }
        for ((name, tile), corner) in tiles.into_iter().zip(&mut corners) {
            sheet.paste(&gpu.render(&antialiased(&tile), TILE.x, TILE.y)?, corner);
            sheet.write(name, corner + uvec2(0, TILE.y + 5), RasterHeight::Size16, [226, 230, 238]);
            placed.push((name, corner));
        }
    }
    Ok((Image::from_rgba8(size.x, size.y, sheet.bytes)?, placed))
}

/// The mean of four points in each pixel.
fn antialiased(tile: &tiles::Tile) -> Shader<fn(Vec2) -> Vec4> {
    shader!(|uv: Vec2| {
        let mut sum = Vec3::ZERO;
        for i in 0..4 {
            sum += saturate(tile(uv + (ivec2(i % 2, i / 2) as Vec2 - 0.5) * 0.5 / TILE as Vec2));
        }
        vec4(sum / 4.0, 1.0)
    })
}

/// Rows of sRGB pixels.
struct Sheet {
    width: u32,
    bytes: Vec<u8>,
}

impl Sheet {
    fn row_from(&mut self, at: UVec2) -> &mut [u8] {
        &mut self.bytes[4 * (at.y * self.width + at.x) as usize..]
    }

    fn paste(&mut self, picture: &Image, corner: UVec2) {
        for (y, row) in (0..).zip(picture.to_rgba8().chunks(4 * picture.width() as usize)) {
            self.row_from(corner + uvec2(0, y))[..row.len()].copy_from_slice(row);
        }
    }

    fn write(&mut self, text: &str, mut corner: UVec2, height: RasterHeight, ink: [u8; 3]) {
        for glyph in text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, height)) {
            for (y, coverages) in (0..).zip(glyph.rows()) {
                for (pixel, &coverage) in self.row_from(corner + uvec2(0, y)).chunks_mut(4).zip(coverages) {
                    for (channel, ink) in pixel.iter_mut().zip(ink) {
                        *channel += (u16::from(ink - *channel) * u16::from(coverage) / 255) as u8;
                    }
                }
            }
            corner.x += glyph.width() as u32;
        }
    }
}

fn main() -> Result<()> {
    let output = std::env::args_os().nth(1).unwrap_or("gallery.png".into());
    contact_sheet(&Gpu::headless()?)?.0.save(&output)?;
    println!("wrote {}", output.display());
    Ok(())
}
