//! Animated GIF, in which each frame holds only what differs from the one before.

use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::picture::bitmap::{Bitmap, Ink};
use crate::picture::palette::Palette;
use crate::picture::size::Size;

pub struct Writer<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    shown: Bitmap,
    /// The transparent ink, which no picture has.
    unchanged: Ink,
    /// In hundredths of a second.
    delay: u16,
}

impl<'a> Writer<'a> {
    /// Neither side of `size` is more than a `u16` holds.
    pub fn new(
        sink: &'a mut dyn Write,
        size: Size,
        palette: &Palette,
        fps: u16,
    ) -> io::Result<Self> {
        let unchanged = palette.colours.len() as Ink;
        let palette = [palette.colours.as_flattened(), &[0; 3]].concat();
        let mut encoder =
            Encoder::new(sink, size[0] as u16, size[1] as u16, &palette).map_err(as_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(as_io)?;
        // So that the first frame is written whole.
        let mut shown = Bitmap::blank(size);
        shown.inks.fill(unchanged);
        Ok(Self { encoder, shown, unchanged, delay: (100 + fps / 2) / fps })
    }

    pub fn add(&mut self, picture: Bitmap) -> io::Result<()> {
        let (columns, rows) = changed_part(&self.shown, &picture).unwrap_or((0..1, 0..1));
        let mut inks = Vec::with_capacity(columns.len() * rows.len());
        for (old, new) in self.shown.rows().zip(picture.rows()).take(rows.end).skip(rows.start) {
            inks.extend(
                columns.clone().map(|x| if old[x] == new[x] { self.unchanged } else { new[x] }),
            );
        }
        self.shown = picture;
        let frame = Frame {
            delay: self.delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(self.unchanged),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: inks.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(as_io)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(as_io)
    }
}

/// The columns and rows within which two pictures differ.
fn changed_part(old: &Bitmap, new: &Bitmap) -> Option<(Range<usize>, Range<usize>)> {
    let changes = old.rows().zip(new.rows()).enumerate().filter_map(|(y, (old, new))| {
        let mut columns = (0..old.len()).filter(|&x| old[x] != new[x]);
        let first = columns.next()?;
        Some((first..columns.next_back().unwrap_or(first) + 1, y..y + 1))
    });
    changes.reduce(|(all, rows), (columns, row)| {
        (all.start.min(columns.start)..all.end.max(columns.end), rows.start..row.end)
    })
}

/// Keeps a closed pipe recognisable.
fn as_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
