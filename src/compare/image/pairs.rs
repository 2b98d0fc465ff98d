//! Walks two images of one size together, decoding them on two threads.

use std::sync::mpsc;

use super::rows::{ALPHA, Pixel, PixelFormat, Rows};

/// Rows cross between the threads in bands of about this size. Larger ones cost more in page faults
/// than they save.
const BAND_BYTES: usize = 48 << 10;
const BANDS_AHEAD: usize = 4;

/// Which of the two images could not be decoded, and why.
pub enum Unreadable {
    Expected(anyhow::Error),
    Actual(anyhow::Error),
}

pub struct RowPair<'a> {
    pub y: u32,
    pub format: PixelFormat,
    pub expected: &'a [u8],
    pub actual: &'a [u8],
}

impl RowPair<'_> {
    /// The column and both colours of each pixel that differs. All invisible pixels are equal.
    pub fn differences(&self) -> impl Iterator<Item = (u32, Pixel, Pixel)> {
        // Most rows are equal, and comparing them whole is far quicker.
        let length = if self.expected == self.actual {
            0
        } else {
            self.expected.len()
        };
        let expected = self.expected[..length].chunks_exact(self.format.bytes());
        let actual = self.actual.chunks_exact(self.format.bytes());
        (0..)
            .zip(expected.zip(actual))
            .map(|(x, (wanted, got))| (x, self.format.pixel(wanted), self.format.pixel(got)))
            .filter(|(_, wanted, got)| wanted != got && (wanted[ALPHA], got[ALPHA]) != (0, 0))
    }
}

pub fn for_each_row(
    mut expected: Rows<'_>,
    mut actual: Rows<'_>,
    mut visit: impl FnMut(RowPair<'_>),
) -> Result<(), Unreadable> {
    let format = expected.format.max(actual.format);
    let (width, height) = expected.size;
    let row_bytes = width as usize * format.bytes();
    let band_rows = (BAND_BYTES / row_bytes).max(1);
    std::thread::scope(|scope| {
        let (send_full, full) = mpsc::sync_channel::<Vec<u8>>(BANDS_AHEAD);
        // Spent bands go back to the decoder, which fills them again.
        let (send_spent, spent) = mpsc::channel::<Vec<u8>>();
        let decoder = scope.spawn(move || {
            for top in (0..height as usize).step_by(band_rows) {
                let mut band = spent.try_recv().unwrap_or_default();
                band.resize(band_rows.min(height as usize - top) * row_bytes, 0);
                for row in band.chunks_exact_mut(row_bytes) {
                    actual.read(format, row)?;
                }
                send_full.send(band)?;
            }
            actual.finish()
        });

        let mut expected_row = vec![0; row_bytes];
        let mut rows = 0..height;
        for band in full {
            for (actual_row, y) in band.chunks_exact(row_bytes).zip(&mut rows) {
                expected
                    .read(format, &mut expected_row)
                    .map_err(Unreadable::Expected)?;
                visit(RowPair {
                    y,
                    format,
                    expected: &expected_row,
                    actual: actual_row,
                });
            }
            let _ = send_spent.send(band);
        }
        decoder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(Unreadable::Actual)?;
        expected.finish().map_err(Unreadable::Expected)
    })
}
