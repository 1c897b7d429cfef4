//! Reads Radiance's `.hdr` files (Ward, "Real Pixels", 1991).
//!
//! It takes what programs often write beside the standard: the signature `#?RGBE`, and carriage returns.

use glam::{Vec4, vec3};

/// Three mantissas and the exponent that they share.
pub(super) type Rgbe = [u8; 4];

/// 512 MiB of them, as for other files.
const MOST_PIXELS: u64 = 1 << 27;
const CUT_SHORT: &str = "the file ends there";

pub(super) fn is_one(file: &[u8]) -> bool {
    without_mark(file).starts_with(b"#?")
}

fn without_mark(file: &[u8]) -> &[u8] {
    file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file)
}

pub(super) fn light([r, g, b, exponent]: Rgbe) -> Vec4 {
    // Two steps, since the smallest powers are not normal numbers.
    let unit = f32::from_bits(u32::from(exponent.saturating_sub(1)) << 23);
    (vec3(r.into(), g.into(), b.into()) / 256.0 * unit).extend(1.0)
}

/// One of the two parts of a line such as `-Y 128 +X 256`.
#[derive(Clone, Copy)]
struct ScanAxis {
    is_vertical: bool,
    /// Whether it runs from the right, or from the bottom.
    is_backward: bool,
    length: u32,
}

/// The width, the height, and the pixels row by row from the top left.
pub(super) fn read(file: &[u8]) -> Result<(u32, u32, Vec<Rgbe>), String> {
    let mut rest = without_mark(file);
    let [outer, inner] = header(&mut rest)?;
    let [width, height] =
        if outer.is_vertical { [inner, outer] } else { [outer, inner] }.map(|axis| axis.length);
    match u64::from(width) * u64::from(height) {
        0 => return Err(format!("its {width} x {height} pixels are none")),
        1..=MOST_PIXELS => {}
        _ => return Err(format!("its {width} x {height} pixels are over the limit of {MOST_PIXELS}")),
    }

    // It grows as lines are read, whatever the header claims.
    let mut pixels = Vec::new();
    for line in 1..=outer.length {
        scanline(&mut rest, inner.length as usize, &mut pixels)
            .map_err(|cause| format!("scanline {line} of {} is broken: {cause}", outer.length))?;
    }
    if !outer.is_vertical || outer.is_backward || inner.is_backward {
        let along = |axis: ScanAxis, [x, y]: [u32; 2]| {
            let place = if axis.is_vertical { y } else { x };
            (if axis.is_backward { axis.length - 1 - place } else { place }) as usize
        };
        let places = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        pixels =
            places.map(|at| pixels[along(outer, at) * inner.length as usize + along(inner, at)]).collect();
    }
    Ok((width, height, pixels))
}

fn header(rest: &mut &[u8]) -> Result<[ScanAxis; 2], String> {
    let mut has_ended = false;
    loop {
        let end = rest.iter().position(|&byte| byte == b'\n');
        let (line, after) = rest.split_at(end.ok_or("the file ends in its header, before the size")? + 1);
        *rest = after;
        let line = String::from_utf8_lossy(line.trim_ascii());
        let shown = || line.chars().take(40).collect::<String>();
        if let Some(axes) = size(&line) {
            return Ok(axes);
        } else if line.is_empty() {
            has_ended = true;
        } else if let Some(format) = line.strip_prefix("FORMAT=") {
            if format.trim() != "32-bit_rle_rgbe" {
                return Err(format!("it has {:?}, and only 32-bit_rle_rgbe can be read", shown()));
            }
        } else if has_ended && !line.starts_with('#') && !line.contains('=') {
            return Err(format!("its header ends in {:?}, not in a size such as \"-Y 128 +X 256\"", shown()));
        }
    }
}

fn size(line: &str) -> Option<[ScanAxis; 2]> {
    let mut words = line.split_ascii_whitespace();
    let mut axis = || {
        let name = words.next().filter(|name| ["-Y", "+Y", "-X", "+X"].contains(name))?;
        let (is_vertical, is_backward) = (name.ends_with('Y'), matches!(name, "+Y" | "-X"));
        Some(ScanAxis { is_vertical, is_backward, length: words.next()?.parse().ok()? })
    };
    let axes = [axis()?, axis()?];
    (axes[0].is_vertical != axes[1].is_vertical && words.next().is_none()).then_some(axes)
}

/// Appends `length` pixels, in whichever of the three encodings they are.
fn scanline(rest: &mut &[u8], length: usize, pixels: &mut Vec<Rgbe>) -> Result<(), &'static str> {
    const TOO_LONG: &str = "a run goes past its end";

    let (start, end) = (pixels.len(), pixels.len() + length);
    let mut take = |count: usize| rest.split_off(..count).ok_or(CUT_SHORT);
    let mut next = take(4)?;
    if let [2, 2, high @ ..128, low] = *next
        && length < 1 << 15
        && (length >= 8 || usize::from(low) == length)
    {
        if usize::from(u16::from_be_bytes([high, low])) != length {
            return Err("its length is not the header's");
        }
        // Each channel in turn, as runs of one byte and stretches of different ones.
        pixels.resize(end, [0; 4]);
        for channel in 0..4 {
            let mut left = &mut pixels[start..];
            while !left.is_empty() {
                let code = usize::from(take(1)?[0]);
                let (count, bytes) = if code > 128 { (code - 128, take(1)?) } else { (code, take(code)?) };
                let filled = left.split_off_mut(..count).ok_or(TOO_LONG)?;
                filled.iter_mut().zip(bytes.iter().cycle()).for_each(|(pixel, &byte)| pixel[channel] = byte);
            }
        }
        return Ok(());
    }

    // Whole pixels. A red, green and blue of 1 repeats the last, and several of those are digits of one count.
    let mut digit = 1_usize;
    loop {
        match (next, pixels.last()) {
            (&[1, 1, 1, count], Some(&last)) => {
                let count = usize::from(count).saturating_mul(digit);
                if count > end - pixels.len() {
                    return Err(TOO_LONG);
                }
                pixels.resize(pixels.len() + count, last);
                digit = digit.saturating_mul(256);
            }
            _ => {
                pixels.extend(next.as_array());
                digit = 1;
            }
        }
        if pixels.len() == end {
            return Ok(());
        }
        next = take(4)?;
    }
}
