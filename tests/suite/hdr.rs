//! Radiance files, as programs write them and as they break.

use tsl_runtime::glam::{Vec4, vec4};
use tsl_runtime::{ErrorKind, Image};

const HEADER: &str = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";

fn file(header: &str, data: &[u8]) -> Vec<u8> {
    [header.as_bytes(), data].concat()
}

fn reds(file: &[u8]) -> (u32, Vec<f32>) {
    let image = Image::decode(file).unwrap();
    (image.width(), image.pixels().map(|pixel| pixel.x).collect())
}

/// Whole pixels with these reds, and an exponent that leaves them as they are.
fn flat(reds: &[u8]) -> Vec<u8> {
    reds.iter().flat_map(|&red| [red, 0, 0, 136]).collect()
}

#[test]
fn a_real_file_has_the_numbers_that_the_image_crate_finds() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/lighting/sky.hdr");
    let (ours, theirs) = (Image::open(path).unwrap(), image::open(path).unwrap().into_rgba32f());
    assert!(ours.pixels().eq(theirs.pixels().map(|pixel| Vec4::from(pixel.0))));
    assert!(ours.pixels().any(|pixel| pixel.x > 20.0));
}

#[test]
fn every_exponent_is_light_and_is_saved_as_srgb() {
    let data = [128, 64, 0, 128, 9, 9, 9, 0, 255, 0, 1, 255];
    let image = Image::decode(&file(&format!("{HEADER}-Y 1 +X 3\n"), &data)).unwrap();
    let top = 2_f32.powi(119);
    assert_eq!(
        Vec::from_iter(image.pixels()),
        [vec4(0.5, 0.25, 0.0, 1.0), Vec4::W, vec4(255.0 * top, 0.0, top, 1.0)]
    );
    assert_eq!(image.to_rgba8()[..4], [188, 137, 0, 255]);
}

#[test]
fn headers_as_programs_write_them() {
    for header in [
        "#?RGBE\nGAMMA=1\nEXPOSURE=          1.0000000000000\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n",
        "#?RADIANCE\r\n# Made with a camera in Zürich\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 2\r\n",
        "\u{feff}#?RADIANCE\npfilt -x 2 -y 1\n\tPRIMARIES=0 0 0 0 0 0 0 0\n\n-Y   1 +X   2 \n",
        "#?RADIANCE\n\n# A comment\nFORMAT=32-bit_rle_rgbe\n-Y 1 +X 2\n",
    ] {
        // The first byte is a line feed's, and there are spare ones at the end.
        assert_eq!(reds(&file(header, &flat(&[10, 13, 0]))), (2, vec![10.0, 13.0]), "{header}");
    }
}

#[test]
fn all_eight_orders_come_out_upright() {
    for (size, order) in [
        ("-Y 2 +X 3", [1, 2, 3, 4, 5, 6]),
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
        ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
        ("+Y 2 -X 3", [6, 5, 4, 3, 2, 1]),
        ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6]),
        ("+X 3 +Y 2", [4, 1, 5, 2, 6, 3]),
        ("-X 3 -Y 2", [3, 6, 2, 5, 1, 4]),
        ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1]),
    ] {
        let upright = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        assert_eq!(reds(&file(&format!("{HEADER}{size}\n"), &flat(&order))), (3, upright), "{size}");
    }
}

/// Eight pixels, channel by channel.
const RUNS: [u8; 15] = [2, 2, 0, 8, 2, 5, 6, 134, 7, 136, 0, 136, 0, 136, 136];

#[test]
fn both_kinds_of_runs_and_whole_pixels_in_one_file() {
    let old = [flat(&[3]), vec![1, 1, 1, 6], flat(&[4])].concat();
    let data = [&RUNS[..], &old, &flat(&[9; 8])].concat();
    let rows = [[5, 6, 7, 7, 7, 7, 7, 7], [3, 3, 3, 3, 3, 3, 3, 4], [9_u8; 8]];
    assert_eq!(
        reds(&file(&format!("{HEADER}-Y 3 +X 8\n"), &data)).1,
        rows.map(|row| row.map(f32::from)).concat()
    );
    let long = [flat(&[3]), vec![1, 1, 1, 43, 1, 1, 1, 1]].concat();
    assert_eq!(reds(&file(&format!("{HEADER}-Y 1 +X 300\n"), &long)).1, [3.0; 300]);
}

#[test]
fn a_broken_file_names_its_fault() {
    let sized = |size: &str, data: &[u8]| file(&format!("{HEADER}{size}\n"), data);
    for (file, words) in [
        (b"#?RADIANCE\nFORMAT=32".to_vec(), "ends in its header"),
        (file("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n", &[0; 4]), "32-bit_rle_xyze"),
        (sized("-Y 1 +Y 1", &[0; 4]), "\"-Y 1 +Y 1\", not in a size"),
        (sized("-Y -1 +X 1", &[0; 4]), "not in a size"),
        (sized("-Y 0 +X 4", &[]), "4 x 0 pixels are none"),
        (sized("-Y 4000000000 +X 4000000000", &[]), "over the limit"),
        (sized("-Y 2 +X 8", &RUNS), "scanline 2 of 2 is broken: the file ends"),
        (sized("-Y 1 +X 9", &RUNS), "not the header's"),
        (sized("-Y 1 +X 8", &[2, 2, 0, 8, 137, 0]), "a run goes past"),
        (sized("-Y 1 +X 2", &[0, 0, 0, 0, 1, 1, 1, 2]), "a run goes past"),
    ] {
        let error = Image::decode(&file).unwrap_err();
        assert!(error.kind() == ErrorKind::Image && error.message().contains(words), "{error}");
    }

    let whole = sized("-Y 2 +X 8", &[RUNS, RUNS].concat());
    assert!((0..whole.len()).all(|length| Image::decode(&whole[..length]).is_err()));
    for (place, byte) in (0..whole.len()).flat_map(|place| [0, 1, 2, 128, 255].map(|byte| (place, byte))) {
        let mut changed = whole.clone();
        changed[place] = byte;
        assert!(Image::decode(&changed).ok().is_none_or(|image| image.pixels().all(Vec4::is_finite)));
    }
}
