//! Decodes a PNG row by row, into whichever pixel format two images have in common.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::{Result, anyhow, bail, ensure};
use png::{BitDepth, ColorType, Transformations};

use crate::compare::Content;
use crate::support::clean::PNG_SIGNATURE;

const MAX_WIDTH: u32 = 1 << 16;
const MAX_PIXELS: u64 = 1 << 28;
/// An interlaced image has to be held whole.
const MAX_INTERLACED_PIXELS: u64 = 1 << 25;

/// Red, green, blue and alpha, at 16 bits.
pub type Pixel = [u16; 4];
/// The index of a pixel's alpha.
pub const ALPHA: usize = 3;
pub const OPAQUE: u16 = u16::MAX;

/// From narrow to wide: each holds all that the ones before it do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PixelFormat {
    Rgb8,
    Rgba8,
    Rgba16,
}

impl PixelFormat {
    pub fn bytes(self) -> usize {
        match self {
            Self::Rgb8 => 3,
            Self::Rgba8 => 4,
            Self::Rgba16 => 8,
        }
    }

    #[inline]
    pub fn pixel(self, bytes: &[u8]) -> Pixel {
        match self {
            Self::Rgb8 => [bytes[0], bytes[1], bytes[2], 255].map(widen),
            Self::Rgba8 => [bytes[0], bytes[1], bytes[2], bytes[3]].map(widen),
            Self::Rgba16 => {
                [0, 2, 4, 6].map(|index| u16::from_be_bytes([bytes[index], bytes[index + 1]]))
            }
        }
    }

    pub fn is_opaque(self, row: &[u8]) -> bool {
        match self {
            Self::Rgb8 => true,
            Self::Rgba8 => {
                // No early exit, so that it vectorises.
                let pixels = row.as_chunks::<4>().0.iter();
                let common_bits =
                    pixels.fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel));
                common_bits >> 24 == 255
            }
            Self::Rgba16 => row.chunks_exact(8).all(|pixel| pixel[6..] == [255, 255]),
        }
    }
}

fn widen(sample: u8) -> u16 {
    u16::from(sample) * 257
}

/// A PNG of which only the size has been read.
pub struct PngHeader<'a> {
    decoder: png::Decoder<ForwardReader<'a>>,
    pub size: (u32, u32),
    interlaced: bool,
}

pub struct Rows<'a> {
    reader: png::Reader<ForwardReader<'a>>,
    pub size: (u32, u32),
    /// The narrowest format that loses nothing of this image.
    pub format: PixelFormat,
    /// An interlaced image is decoded whole when its first row is asked for.
    interlaced: Option<WholeImage>,
    /// Holds a row in the file's own layout, until it is converted.
    row: Vec<u8>,
}

struct WholeImage {
    bytes: Vec<u8>,
    /// How many of the bytes have been handed out.
    taken: usize,
}

impl<'a> PngHeader<'a> {
    pub fn read(content: &'a Content) -> Result<Self> {
        check_signature(&content.start(PNG_SIGNATURE.len())?)?;
        let mut decoder = png::Decoder::new(ForwardReader(BufReader::with_capacity(
            32 << 10,
            content.open()?,
        )));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        decoder.set_limits(png::Limits { bytes: 8 << 20 });
        let info = decoder.read_header_info().map_err(in_words)?;
        Ok(Self {
            size: info.size(),
            interlaced: info.interlaced,
            decoder,
        })
    }

    pub fn rows(self) -> Result<Rows<'a>> {
        let (width, height) = self.size;
        let most = if self.interlaced {
            MAX_INTERLACED_PIXELS
        } else {
            MAX_PIXELS
        };
        ensure!(
            width <= MAX_WIDTH && u64::from(width) * u64::from(height) <= most,
            "{width}×{height} is over the limit of {MAX_WIDTH} pixels across and {most} in all"
        );
        let reader = self.decoder.read_info().map_err(in_words)?;
        let format = match reader.output_color_type() {
            (_, BitDepth::Sixteen) => PixelFormat::Rgba16,
            (ColorType::Rgba | ColorType::GrayscaleAlpha, _) => PixelFormat::Rgba8,
            _ => PixelFormat::Rgb8,
        };
        let row = vec![0; reader.output_line_size(width).unwrap_or_default()];
        Ok(Rows {
            reader,
            size: self.size,
            format,
            interlaced: None,
            row,
        })
    }
}

impl<'a> Rows<'a> {
    pub fn open(content: &'a Content) -> Result<Self> {
        PngHeader::read(content)?.rows()
    }

    /// Fills `target` with the next row in `format`, which is no narrower than the image's own.
    pub fn read(&mut self, format: PixelFormat, target: &mut [u8]) -> Result<()> {
        let layout = self.reader.output_color_type();
        let is_native = matches!(
            (layout, format),
            ((ColorType::Rgb, BitDepth::Eight), PixelFormat::Rgb8)
                | ((ColorType::Rgba, BitDepth::Eight), PixelFormat::Rgba8)
                | ((ColorType::Rgba, BitDepth::Sixteen), PixelFormat::Rgba16)
        );
        let row = if is_native {
            &mut *target
        } else {
            &mut self.row[..]
        };
        if self.reader.info().interlaced {
            let whole = match &mut self.interlaced {
                Some(whole) => whole,
                unread => {
                    let mut bytes = vec![0; row.len() * self.size.1 as usize];
                    self.reader.next_frame(&mut bytes).map_err(in_words)?;
                    unread.insert(WholeImage { bytes, taken: 0 })
                }
            };
            row.copy_from_slice(&whole.bytes[whole.taken..][..row.len()]);
            whole.taken += row.len();
        } else {
            self.reader
                .read_row(row)
                .map_err(in_words)?
                .ok_or_else(|| anyhow!("it has too few rows"))?;
        }
        if !is_native {
            convert(&self.row, layout, format, target);
        }
        Ok(())
    }

    /// Checks the rest of the file, after its last row.
    pub fn finish(mut self) -> Result<()> {
        self.reader.finish().map_err(in_words)
    }

    /// Shows `visit` each row with its number.
    pub fn for_each(mut self, mut visit: impl FnMut(u32, PixelFormat, &[u8])) -> Result<()> {
        let mut row = vec![0; self.size.0 as usize * self.format.bytes()];
        for y in 0..self.size.1 {
            self.read(self.format, &mut row)?;
            visit(y, self.format, &row);
        }
        self.finish()
    }
}

fn check_signature(start: &[u8]) -> Result<()> {
    if start == PNG_SIGNATURE {
        return Ok(());
    }
    if start.is_empty() {
        bail!("it is empty");
    }
    if start.starts_with(&PNG_SIGNATURE[..4]) {
        bail!("its signature is damaged, as when a tool converts line ends");
    }
    match image::guess_format(start) {
        Ok(format) => bail!("it is {}, not a PNG", format!("{format:?}").to_uppercase()),
        Err(_) => bail!("it is not a PNG"),
    }
}

/// Writes a row that has this colour type and depth into `target`, in `format`.
fn convert(
    row: &[u8],
    (color, depth): (ColorType, BitDepth),
    format: PixelFormat,
    target: &mut [u8],
) {
    // The commonest conversion has a quick loop of its own.
    if (color, depth, format) == (ColorType::Rgb, BitDepth::Eight, PixelFormat::Rgba8) {
        for (&[red, green, blue], target) in row.as_chunks().0.iter().zip(target.as_chunks_mut().0)
        {
            *target = [red, green, blue, 255];
        }
        return;
    }
    let sample_bytes = if depth == BitDepth::Sixteen { 2 } else { 1 };
    let sources = row.chunks_exact(color.samples() * sample_bytes);
    for (source, target) in sources.zip(target.chunks_exact_mut(format.bytes())) {
        let pixel = as_rgba16(source, color, sample_bytes);
        if format == PixelFormat::Rgba16 {
            target.copy_from_slice(pixel.as_flattened());
        } else {
            for (target, [high, _]) in target.iter_mut().zip(pixel) {
                *target = high;
            }
        }
    }
}

/// One pixel's red, green, blue and alpha, each with its high byte first.
#[inline]
fn as_rgba16(source: &[u8], color: ColorType, sample_bytes: usize) -> [[u8; 2]; 4] {
    // An 8-bit sample is both bytes of its 16-bit value.
    let sample = |index: usize| {
        let high = source[index * sample_bytes];
        let low = source[(index + 1) * sample_bytes - 1];
        [high, low]
    };
    match color {
        ColorType::Grayscale => [sample(0), sample(0), sample(0), [255; 2]],
        ColorType::GrayscaleAlpha => [sample(0), sample(0), sample(0), sample(1)],
        ColorType::Rgba => [sample(0), sample(1), sample(2), sample(3)],
        ColorType::Rgb | ColorType::Indexed => [sample(0), sample(1), sample(2), [255; 2]],
    }
}

fn in_words(error: png::DecodingError) -> anyhow::Error {
    match error {
        png::DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            anyhow!("it is truncated")
        }
        other => anyhow!("it is damaged: {other}"),
    }
}

/// The decoder asks for `Seek` but reads straight through.
struct ForwardReader<'a>(BufReader<Box<dyn Read + Send + 'a>>);

impl Read for ForwardReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl BufRead for ForwardReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.0.consume(count);
    }
}

impl Seek for ForwardReader<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_widened_to_the_common_format() {
        use BitDepth::{Eight, Sixteen};
        use ColorType::{Grayscale, GrayscaleAlpha, Rgb};
        use PixelFormat::{Rgb8, Rgba8, Rgba16};

        for (row, layout, format, wanted) in [
            (vec![7], (Grayscale, Eight), Rgb8, vec![7, 7, 7]),
            (vec![7, 9], (GrayscaleAlpha, Eight), Rgba8, vec![7, 7, 7, 9]),
            (vec![1, 2, 3], (Rgb, Eight), Rgba8, vec![1, 2, 3, 255]),
            (
                vec![1, 2, 3],
                (Rgb, Eight),
                Rgba16,
                vec![1, 1, 2, 2, 3, 3, 255, 255],
            ),
            (
                vec![1, 2],
                (Grayscale, Sixteen),
                Rgba16,
                vec![1, 2, 1, 2, 1, 2, 255, 255],
            ),
        ] {
            let mut target = vec![0; format.bytes()];
            convert(&row, layout, format, &mut target);
            assert_eq!(target, wanted);
        }
    }
}
