//! SVG: a path for each ink, with a rectangle for each run of it in a row.

use std::io::{self, Write};

use super::layout::Layout;
use crate::geometry::Orientation;
use crate::picture::bitmap::{Bitmap, DEAD, GRID_LINE, Ink, LIVE, turned_size};
use crate::picture::palette::Palette;
use crate::universe::Universe;

pub fn write(
    sink: &mut dyn Write,
    universe: &Universe,
    layout: &Layout,
    dots: &Bitmap,
    palette: &Palette,
) -> io::Result<()> {
    let colour = |ink: Ink| {
        let [red, green, blue] = palette.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let ([width, height], [left, top]) = (layout.size, layout.shot.overhang());
    let size = format!(r#"width="{width}" height="{height}""#);
    write!(sink, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#)?;
    writeln!(sink, r#"viewBox="{left} {top} {width} {height}" shape-rendering="crispEdges">"#)?;
    writeln!(sink, "<title>{}</title>", escaped(&layout.title))?;
    writeln!(sink, r#"<rect x="{left}" y="{top}" {size} fill="{}"/>"#, colour(DEAD))?;

    let placement = placement(layout);
    placement
        .iter()
        .try_for_each(|matrix| writeln!(sink, r#"<g transform="matrix({matrix})">"#))?;
    let (side, mut is_used) = (layout.shot.zoom.dot(), [false; 256]);
    dots.inks.iter().for_each(|&ink| is_used[usize::from(ink)] = true);
    for ink in (DEAD + 1..=Ink::MAX).filter(|&ink| is_used[usize::from(ink)]) {
        write!(sink, r#"<path fill="{}" transform="scale({side})" d=""#, colour(ink))?;
        write_runs(sink, dots, ink)?;
        writeln!(sink, r#""/>"#)?;
    }
    if layout.grid_lines {
        write!(sink, r#"<path stroke="{}" d=""#, colour(GRID_LINE))?;
        let [columns, rows] = dots.size;
        (1..=columns).try_for_each(|x| write!(sink, "M{}.5 0v{}", x * side - 1, rows * side))?;
        (1..=rows).try_for_each(|y| write!(sink, "M0 {}.5h{}", y * side - 1, columns * side))?;
        writeln!(sink, r#""/>"#)?;
    }
    placement.iter().try_for_each(|_| writeln!(sink, "</g>"))?;

    if let Some(caption) = &layout.caption {
        // The last row of cells may reach into the foot, which therefore covers it.
        let y = top + height - caption.height();
        writeln!(sink, r#"<rect x="{left}" y="{y}" {size} fill="{}"/>"#, colour(DEAD))?;
        let text = caption.text(universe, universe.generation());
        let ([x, y], type_size) = caption.place(&text, layout.size);
        // Smaller than in a PNG, since the reader's font may be wider.
        let (x, y, em) = (x + left as f32, y + top as f32, 0.8 * type_size);
        write!(sink, r#"<text x="{x:.1}" y="{y}" font-family="sans-serif" font-size="{em:.1}" "#)?;
        writeln!(sink, r#"fill="{}">{}</text>"#, colour(LIVE), escaped(&text))?;
    }
    writeln!(sink, "</svg>")
}

/// The matrix that turns the cells and puts them midway between the sides, if they need one.
fn placement(layout: &Layout) -> Option<String> {
    let Layout { shot, orientation, .. } = layout;
    let [width, height] = turned_size(shot.size, *orientation).map(i64::from);
    let ([left, top], turn) = (shot.overhang().map(i64::from), orientation.reflections());
    let indent = (i64::from(layout.size[0]) - width) / 2;
    let [(a, b), (c, d), (x, y)] = [(1, 0), (0, 1), (left, top)].map(|it| orientation.apply(it));
    let e = left - x + i64::from(turn.negate_x) * width + indent;
    let f = top - y + i64::from(turn.negate_y) * height;
    (*orientation != Orientation::Identity || indent > 0)
        .then(|| format!("{a} {b} {c} {d} {e} {f}"))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn write_runs(sink: &mut dyn Write, dots: &Bitmap, ink: Ink) -> io::Result<()> {
    for (y, row) in dots.rows().enumerate() {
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
