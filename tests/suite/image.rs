//! Opening, making and saving pictures.

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, GrayImage, ImageBuffer, ImageEncoder, ImageFormat, LumaA, Rgb, RgbaImage};
use tsl_runtime::glam::{Vec4, vec4};
use tsl_runtime::{ErrorKind, Image};

use crate::support::scratch;

#[test]
fn opens_grey_alpha_palette_and_deep_files() {
    let path = scratch("grey.png");
    GrayImage::from_raw(2, 1, vec![0, 51]).unwrap().save(&path).unwrap();
    assert_eq!(Image::open(&path).unwrap().pixel(1, 0), vec4(0.2, 0.2, 0.2, 1.0));

    let path = scratch("grey_alpha.png");
    ImageBuffer::from_pixel(1, 1, LumaA([255_u8, 51])).save(&path).unwrap();
    assert_eq!(Image::open(&path).unwrap().pixel(0, 0), vec4(1.0, 1.0, 1.0, 0.2));

    let path = scratch("deep.png");
    ImageBuffer::from_pixel(1, 1, Rgb([1_u16, 257, 65534])).save(&path).unwrap();
    assert_eq!(Image::open(&path).unwrap().pixel(0, 0), vec4(1.0, 257.0, 65534.0, 65535.0) / 65535.0);

    let palette = Image::decode(include_bytes!("../data/images/palette.png")).unwrap();
    assert_eq!(palette.pixels().collect::<Vec<_>>(), [vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.2, 1.0, 0.4)]);
}

#[test]
fn goes_by_content_not_by_extension() {
    let path = scratch("really_a_png.jpg");
    GrayImage::from_raw(1, 1, vec![51]).unwrap().save_with_format(&path, ImageFormat::Png).unwrap();
    assert_eq!(Image::open(&path).unwrap().pixel(0, 0).x, 0.2);
}

#[test]
fn turns_a_photo_upright() {
    // One EXIF tag: orientation 6, which puts the stored left edge at the top.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let stored = GrayImage::from_fn(32, 16, |x, _| [if x < 16 { 255 } else { 0 }].into());
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&stored, 32, 16, ExtendedColorType::L8).unwrap();

    let photo = Image::decode(&file).unwrap();
    assert_eq!((photo.width(), photo.height()), (16, 32));
    assert!(photo.pixel(8, 4).x > 0.98 && photo.pixel(8, 28).x < 0.02);
}

#[test]
fn all_orientations_in_both_byte_orders_are_as_the_image_crate_has_them() {
    let stored = ImageBuffer::from_fn(3, 2, |x, y| Rgb([x as u16 * 257, y as u16 * 257, 0]));
    for value in 0..10 {
        // Another tag comes first.
        let big = [
            b"MM\0*\0\0\0\x08\0\x02\x01\0\0\x03\0\0\0\x01\0\x07\0\0\x01\x12\0\x03\0\0\0\x01\0",
            &[value, 0, 0][..],
        ];
        let little = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[value, 0, 0, 0][..]];
        for exif in [big.concat(), little.concat()] {
            let (mut file, mut expected) = (Vec::new(), image::DynamicImage::from(stored.clone()));
            let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
            encoder.set_exif_metadata(exif).unwrap();
            encoder.write_image(expected.as_bytes(), 3, 2, ExtendedColorType::Rgb16).unwrap();
            image::metadata::Orientation::from_exif(value).inspect(|&turn| expected.apply_orientation(turn));

            let found = Image::decode(&file).unwrap();
            assert_eq!((found.width(), found.to_rgba8()), (expected.width(), expected.to_rgba8().into_raw()));
        }
    }
}

#[test]
fn a_colour_jpeg_is_as_the_image_crate_has_it() {
    let path = scratch("colours.jpg");
    let ramp = Image::from_rgba8(
        33,
        17,
        Vec::from_iter((0..33 * 17).flat_map(|n| [n % 33 * 7, n / 33 * 9, 90, 255].map(|c| c as u8))),
    )
    .unwrap();
    ramp.save(&path).unwrap();
    let theirs = image::open(&path).unwrap().into_rgba8().into_raw();
    assert_eq!(Image::open(&path).unwrap().to_rgba8(), theirs);
    assert!(theirs.iter().zip(ramp.to_rgba8()).all(|(read, written)| read.abs_diff(written) <= 8));
}

#[test]
fn saves_computed_pixels_as_srgb_or_raw() {
    let pixels = vec![vec4(0.5, 0.002, 0.214, 0.5), vec4(-1.0, 7.0, f32::NAN, 1.0)];
    let image = Image::from_pixels(2, 1, pixels).unwrap();
    let (encoded, raw) = (scratch("encoded.png"), scratch("raw.png"));
    image.save(&encoded).unwrap();
    image.save_raw(&raw).unwrap();
    assert_eq!(image::open(encoded).unwrap().as_bytes(), [188, 7, 127, 128, 0, 255, 0, 255]);
    assert_eq!(image::open(raw).unwrap().as_bytes(), [128, 1, 55, 128, 0, 255, 0, 255]);
}

#[test]
fn saves_an_opened_file_unchanged() {
    let (original, copy) = (scratch("original.png"), scratch("copy.png"));
    let bytes = RgbaImage::from_fn(16, 16, |x, y| [x as u8 * 16 + y as u8; 4].into());
    bytes.save(&original).unwrap();
    Image::open(&original).unwrap().save(&copy).unwrap();
    assert_eq!(image::open(copy).unwrap().into_rgba8(), bytes);
}

#[test]
fn saves_jpeg_without_alpha() {
    let path = scratch("grey.jpeg");
    Image::from_fn(8, 8, |_, _| Vec4::splat(0.5)).unwrap().save(&path).unwrap();
    assert!(Image::open(&path).unwrap().pixel(4, 4).abs_diff_eq(vec4(0.737, 0.737, 0.737, 1.0), 0.01));
}

#[test]
fn names_the_file_and_the_cause() {
    let (missing, line) = (Image::open("no/such/photo.png").unwrap_err(), line!());
    assert_eq!(missing.kind(), ErrorKind::Image);
    assert!(missing.message().contains("no/such/photo.png"), "{missing}");
    assert_eq!(missing.location().map(|at| (at.file(), at.line())), Some((file!(), line)));

    let whole = include_bytes!("../data/images/palette.png");
    for length in 0..whole.len() - 20 {
        assert_eq!(Image::decode(&whole[..length]).unwrap_err().kind(), ErrorKind::Image);
    }
    let huge = Image::decode(include_bytes!("../data/images/huge_header.png")).unwrap_err();
    assert!(huge.message().contains("limit"), "{huge}");
}

#[test]
fn refuses_a_jpeg_that_is_cut_short() {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    // A thumbnail in the EXIF data ends with the same marker as the file.
    encoder.set_exif_metadata(b"MM\0*\xff\xd9".to_vec()).unwrap();
    encoder.encode_image(&GrayImage::from_fn(64, 64, |x, y| [(x * y) as u8].into())).unwrap();
    for length in [3, 30, file.len() / 2, file.len() - 10] {
        let error = Image::decode(&file[..length]).unwrap_err();
        assert!(error.message().contains("unexpected end of file"), "{error}");
    }
    file.extend(b"a phone's video");
    assert_eq!(Image::decode(&file).unwrap().width(), 64);
}

#[test]
fn a_refused_save_leaves_the_old_file() {
    let path = scratch("precious.jpg");
    std::fs::write(&path, "precious").unwrap();
    let too_wide_for_jpeg = Image::from_rgba8(70_000, 1, vec![0; 280_000]).unwrap();
    assert_eq!(too_wide_for_jpeg.save(&path).unwrap_err().kind(), ErrorKind::Image);
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    assert!(too_wide_for_jpeg.save(scratch("picture.xyz")).unwrap_err().message().contains("xyz"));
}

#[test]
fn refuses_sizes_that_cannot_be() {
    assert_eq!(Image::from_fn(0, 4, |_, _| Vec4::ZERO).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(Image::from_fn(u32::MAX, u32::MAX, |_, _| Vec4::ZERO).unwrap_err().kind(), ErrorKind::Limit);
    let short = Image::from_pixels(2, 2, vec![Vec4::ZERO; 3]).unwrap_err();
    assert_eq!(short.message(), "an image of 2 x 2 takes 4 pixels, not 3");
}
