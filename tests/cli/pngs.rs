//! Writes PNGs in every encoding, without the code that the judge reads them with.

use png::{BitDepth, ColorType};

pub type Pixel = [u16; 4];
pub const WHITE: Pixel = [0xffff; 4];
pub const BLACK: Pixel = [0, 0, 0, 0xffff];

#[derive(Debug, Clone)]
pub struct Image {
    pub width: usize,
    pub pixels: Vec<Pixel>,
}

#[derive(Debug, Clone, Copy)]
pub struct Encoding {
    pub color: ColorType,
    pub deep: bool,
    pub interlaced: bool,
    pub gamma: bool,
}

pub const RGB: Encoding = Encoding {
    color: ColorType::Rgb,
    deep: false,
    interlaced: false,
    gamma: false,
};
pub const RGBA: Encoding = Encoding {
    color: ColorType::Rgba,
    ..RGB
};
pub const DEEP: Encoding = Encoding { deep: true, ..RGBA };

/// First column, first row, column step and row step.
const ADAM7: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

impl Image {
    pub fn filled(width: usize, height: usize, pixel: Pixel) -> Self {
        Self {
            width,
            pixels: vec![pixel; width * height],
        }
    }

    pub fn with(mut self, x: usize, y: usize, pixel: Pixel) -> Self {
        self.pixels[y * self.width + x] = pixel;
        self
    }

    /// All those that lose nothing of this image.
    pub fn encodings(&self) -> Vec<Encoding> {
        let mut encodings = Vec::new();
        for color in self.color_types() {
            for bits in 0..8 {
                let encoding = Encoding {
                    color,
                    deep: bits & 1 != 0,
                    interlaced: bits & 2 != 0,
                    gamma: bits & 4 != 0,
                };
                let has_the_depth = if encoding.deep {
                    color != ColorType::Indexed
                } else {
                    self.fits_in_eight_bits()
                };
                if has_the_depth {
                    encodings.push(encoding);
                }
            }
        }
        encodings
    }

    fn color_types(&self) -> Vec<ColorType> {
        let is_opaque = self.pixels.iter().all(|&[.., alpha]| alpha == 0xffff);
        let is_grey = self
            .pixels
            .iter()
            .all(|[red, green, blue, _]| red == green && green == blue);
        let mut types = vec![ColorType::Rgba];
        if is_opaque {
            types.push(ColorType::Rgb);
        }
        if is_grey {
            types.push(ColorType::GrayscaleAlpha);
        }
        if is_grey && is_opaque {
            types.push(ColorType::Grayscale);
        }
        types.push(ColorType::Indexed);
        types
    }

    fn fits_in_eight_bits(&self) -> bool {
        self.pixels.iter().flatten().all(|sample| sample % 257 == 0)
    }

    pub fn png(&self, encoding: Encoding) -> Vec<u8> {
        let height = self.pixels.len() / self.width;
        let mut palette = Vec::new();
        let mut data = Vec::new();
        let passes = if encoding.interlaced {
            &ADAM7[..]
        } else {
            &[[0, 0, 1, 1]]
        };
        for &[left, top, across, down] in passes {
            if left >= self.width {
                continue;
            }
            for row in self.pixels.chunks(self.width).skip(top).step_by(down) {
                data.push(0);
                for pixel in row.iter().skip(left).step_by(across) {
                    encoding.write(pixel, &mut palette, &mut data);
                }
            }
        }
        let mut info = png::Info::with_size(self.width as u32, height as u32);
        info.color_type = encoding.color;
        info.interlaced = encoding.interlaced;
        info.bit_depth = if encoding.deep {
            BitDepth::Sixteen
        } else {
            BitDepth::Eight
        };
        if encoding.gamma {
            info.source_gamma = Some(png::ScaledFloat::new(0.7));
        }
        if encoding.color == ColorType::Indexed {
            info.palette = Some(
                palette
                    .iter()
                    .flat_map(|pixel: &Pixel| &pixel[..3])
                    .map(|&sample| sample as u8)
                    .collect(),
            );
            info.trns = Some(palette.iter().map(|pixel| pixel[3] as u8).collect());
        }
        assemble(info, &data)
    }
}

impl Encoding {
    fn write(self, pixel: &Pixel, palette: &mut Vec<Pixel>, data: &mut Vec<u8>) {
        let channels: &[usize] = match self.color {
            ColorType::Grayscale => &[0],
            ColorType::GrayscaleAlpha => &[0, 3],
            ColorType::Rgb => &[0, 1, 2],
            ColorType::Rgba => &[0, 1, 2, 3],
            ColorType::Indexed => {
                let index = palette
                    .iter()
                    .position(|known| known == pixel)
                    .unwrap_or(palette.len());
                if index == palette.len() {
                    palette.push(*pixel);
                }
                data.push(index.try_into().unwrap());
                return;
            }
        };
        let sample_bytes = if self.deep { 2 } else { 1 };
        for &channel in channels {
            data.extend(&pixel[channel].to_be_bytes()[..sample_bytes]);
        }
    }
}

fn assemble(info: png::Info<'_>, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info)
        .unwrap()
        .write_header()
        .unwrap();
    writer
        .write_chunk(png::chunk::IDAT, &fdeflate::compress_to_vec(data))
        .unwrap();
    drop(writer);
    file
}

/// A tiny file with any size in its header.
pub fn claiming(width: u32, height: u32) -> Vec<u8> {
    assemble(png::Info::with_size(width, height), &[0; 16])
}

/// Black, of any size, and quick to make.
pub fn large(width: u32, height: u32) -> Vec<u8> {
    let mut info = png::Info::with_size(width, height);
    info.color_type = ColorType::Rgb;
    assemble(info, &vec![0; (3 * width as usize + 1) * height as usize])
}
