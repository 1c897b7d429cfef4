//! PNG and JPEG files.
//!
//! The `image` crate would do this too, but its colour management is a tenth of what a debug build has to link.

use std::io::{self, Cursor};
use std::path::Path;

use png::{BitDepth, ColorType, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Pixels;
use super::orientation::Orientation;

pub(super) type FileResult<T> = Result<T, Box<dyn std::error::Error>>;

/// Of a file's decoded samples. A header can claim any size.
const MOST_BYTES: usize = 512 << 20;

/// The size and the pixels, once they are upright.
pub(super) fn decode(file: &[u8]) -> FileResult<([u32; 2], Pixels)> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => decode_png(file),
        [0xff, 0xd8, 0xff, ..] => decode_jpeg(file),
        _ => Err("it is not a PNG, JPEG or Radiance file".into()),
    }
}

fn decode_png(file: &[u8]) -> FileResult<([u32; 2], Pixels)> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), png::Limits { bytes: MOST_BYTES });
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let orientation = Orientation::from_exif(reader.info().exif_metadata.as_deref());
    let mut samples = vec![0; within_limit(reader.output_buffer_size())?];
    let frame = reader.next_frame(&mut samples)?;
    samples.truncate(frame.buffer_size());
    let (size, channels) = ([frame.width, frame.height], frame.color_type.samples());
    let pixels = if frame.bit_depth == BitDepth::Sixteen {
        let shorts = Vec::from_iter(samples.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
        Pixels::Shorts(orientation.apply(size, to_rgba(shorts, channels, u16::MAX)))
    } else {
        Pixels::Bytes(orientation.apply(size, to_rgba(samples, channels, u8::MAX)))
    };
    Ok((orientation.size(size), pixels))
}

fn decode_jpeg(file: &[u8]) -> FileResult<([u32; 2], Pixels)> {
    // The decoder paints what is missing grey, and reports nothing.
    if !has_jpeg_end(file) {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options.set_strict_mode(false));
    decoder.decode_headers()?;
    let (info, stored) = decoder.info().zip(decoder.input_colorspace()).ok_or("it has no header")?;
    let space = if stored == ColorSpace::Luma { stored } else { ColorSpace::RGB };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(space));
    within_limit(decoder.output_buffer_size())?;
    let orientation = Orientation::from_exif(decoder.exif().map(Vec::as_slice));
    let size = [info.width, info.height].map(u32::from);
    let rgba = to_rgba(decoder.decode()?, space.num_components(), u8::MAX);
    Ok((orientation.size(size), Pixels::Bytes(orientation.apply(size, rgba))))
}

fn within_limit(bytes: Option<usize>) -> FileResult<usize> {
    Ok(bytes.filter(|&bytes| bytes <= MOST_BYTES).ok_or("its pixels are over the limit of 512 MiB")?)
}

/// Whether the marker that ends a JPEG follows its headers, where a thumbnail has one of its own.
fn has_jpeg_end(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = file.get(2..).unwrap_or_default();
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}

fn to_rgba<T: Copy>(samples: Vec<T>, channels: usize, opaque: T) -> Vec<T> {
    if channels == 4 {
        return samples;
    }
    let (mut rgba, mut rest) = (Vec::with_capacity(samples.len() / channels * 4), &samples[..]);
    while let Some((pixel, after)) = rest.split_at_checked(channels) {
        rgba.extend_from_slice(&match *pixel {
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, opaque],
            _ => [pixel[0], pixel[0], pixel[0], opaque],
        });
        rest = after;
    }
    rgba
}

/// A file in the format that the extension of `path` names.
pub(super) fn encode(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> FileResult<Vec<u8>> {
    let mut file = Vec::new();
    match &path.extension().unwrap_or_default().to_string_lossy().to_lowercase()[..] {
        "png" | "apng" => {
            let mut encoder = png::Encoder::new(&mut file, width, height);
            encoder.set_color(ColorType::Rgba);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(rgba)?;
            writer.finish()?;
        }
        "jpg" | "jpeg" | "jfif" => {
            let (Ok(width), Ok(height)) = (width.try_into(), height.try_into()) else {
                return Err("a JPEG has at most 65,535 pixels on a side".into());
            };
            let mut encoder = jpeg_encoder::Encoder::new(&mut file, 75);
            encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::F_1_1);
            encoder.encode(rgba, width, height, jpeg_encoder::ColorType::Rgba)?;
        }
        other => return Err(format!("its extension is `{other}`, and not `png` or `jpg`").into()),
    }
    Ok(file)
}
