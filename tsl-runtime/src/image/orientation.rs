//! Turns a photo upright, as its EXIF data says.

/// The value of TIFF's tag: from 1, which is upright, to 8.
#[derive(Clone, Copy)]
pub(super) struct Orientation(u32);

impl Orientation {
    /// Upright, unless `exif` plainly says otherwise.
    pub fn from_exif(exif: Option<&[u8]>) -> Self {
        const TAG: u32 = 0x112;
        let find = |tiff: &[u8]| {
            let number = |at: usize, length: usize| {
                let (bytes, append) =
                    (tiff.get(at..)?.get(..length)?, |all, &byte| all << 8 | u32::from(byte));
                Some(if tiff.starts_with(b"MM") {
                    bytes.iter().fold(0, append)
                } else {
                    bytes.iter().rfold(0, append)
                })
            };
            let directory = number(4, 4)? as usize;
            let mut entries = (0..number(directory, 2)? as usize).map(|entry| directory + 2 + 12 * entry);
            number(entries.find(|&entry| number(entry, 2) == Some(TAG))? + 8, 2)
        };
        Self(exif.and_then(find).filter(|value| (1..=8).contains(value)).unwrap_or(1))
    }

    /// That of the upright picture.
    pub fn size(self, [width, height]: [u32; 2]) -> [u32; 2] {
        if self.0 > 4 { [height, width] } else { [width, height] }
    }

    /// Takes four numbers for each pixel.
    pub fn apply<T: Copy>(self, stored: [u32; 2], rgba: Vec<T>) -> Vec<T> {
        if self.0 == 1 {
            return rgba;
        }
        let ([width, height], mut upright) = (self.size(stored), Vec::with_capacity(rgba.len()));
        for y in 0..height {
            for x in 0..width {
                let (column, row) = if self.0 > 4 { (y, x) } else { (x, y) };
                let column = if matches!(self.0, 2 | 3 | 7 | 8) { stored[0] - 1 - column } else { column };
                let row = if matches!(self.0, 3 | 4 | 6 | 7) { stored[1] - 1 - row } else { row };
                upright.extend_from_slice(
                    &rgba[4 * (row as usize * stored[0] as usize + column as usize)..][..4],
                );
            }
        }
        upright
    }
}
