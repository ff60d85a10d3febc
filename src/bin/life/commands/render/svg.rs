//! SVG: a path for each ink, with a rectangle for each run of it in a row.

use std::io::{self, Write};

use crate::picture::bitmap::{Bitmap, DEAD, GRID_LINE, Ink, LIVE, OUTSIDE};
use crate::picture::image;
use crate::picture::shot::Shot;
use crate::picture::theme::Theme;

pub fn write(
    sink: &mut dyn Write,
    title: &str,
    shot: &Shot,
    squares: &Bitmap,
    grid_lines: bool,
    theme: Theme,
) -> io::Result<()> {
    let colour = |ink: Ink| {
        let [red, green, blue] = theme.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let title =
        image::caption(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let ([width, height], [left, top], side) = (shot.size, shot.overhang(), shot.zoom.pixels());
    let size = format!(r#"width="{width}" height="{height}""#);
    write!(sink, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#)?;
    writeln!(sink, r#"viewBox="{left} {top} {width} {height}" shape-rendering="crispEdges">"#)?;
    writeln!(sink, "<title>{title}</title>")?;
    writeln!(sink, r#"<rect x="{left}" y="{top}" {size} fill="{}"/>"#, colour(DEAD))?;
    for ink in (OUTSIDE..=LIVE).filter(|ink| squares.inks.contains(ink)) {
        write!(sink, r#"<path fill="{}" transform="scale({side})" d=""#, colour(ink))?;
        write_runs(sink, squares, ink)?;
        writeln!(sink, r#""/>"#)?;
    }
    if grid_lines {
        write!(sink, r#"<path stroke="{}" d=""#, colour(GRID_LINE))?;
        let [columns, rows] = squares.size;
        (1..=columns).try_for_each(|x| write!(sink, "M{}.5 0v{}", x * side - 1, rows * side))?;
        (1..=rows).try_for_each(|y| write!(sink, "M0 {}.5h{}", y * side - 1, columns * side))?;
        writeln!(sink, r#""/>"#)?;
    }
    writeln!(sink, "</svg>")
}

fn write_runs(sink: &mut dyn Write, squares: &Bitmap, ink: Ink) -> io::Result<()> {
    for (y, row) in squares.rows().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(Ink::eq) {
            let length = run.len();
            if run[0] == ink {
                write!(sink, "M{x} {y}h{length}v1h-{length}z")?;
            }
            x += length;
        }
    }
    Ok(())
}
