//! A chart in characters.

use super::axis::Ruler;
use super::chart::{Chart, Curve, Panel};
use crate::base::Error;
use crate::picture::bitmap::{Bitmap, LIVE};
use crate::picture::size::{self, Size};
use crate::picture::text::Glyphs;

const LEAST_COLUMNS: u32 = 30;
const LEAST_PANEL_LINES: u32 = 4;
const USUAL_PANEL_LINES: u32 = 20;
/// The title, the axis of generations, its labels and its title.
const OTHER_LINES: u32 = 4;

/// The characters of the axes.
struct Strokes {
    upright: char,
    upright_tick: char,
    corner: char,
    level: char,
    level_tick: char,
}

const LINES: Strokes =
    Strokes { upright: '│', upright_tick: '┤', corner: '└', level: '─', level_tick: '┬' };
const ASCII: Strokes =
    Strokes { upright: '|', upright_tick: '+', corner: '+', level: '-', level_tick: '+' };

pub fn size(given: Option<Size>, with_box: bool) -> Result<Size, Error> {
    let size = given.unwrap_or_else(|| size_within([80, 23], with_box));
    size::at_least(size, size_within([0, 0], with_box), "plot")
}

/// The size that suits this much room, which it exceeds only if it must.
pub fn size_within([columns, lines]: Size, with_box: bool) -> Size {
    let lines_for = |panel_lines| OTHER_LINES + panel_lines * (1 + u32::from(with_box));
    let lines = lines.clamp(lines_for(LEAST_PANEL_LINES), lines_for(USUAL_PANEL_LINES));
    [columns.max(LEAST_COLUMNS), lines]
}

pub fn draw(chart: &Chart, [columns, lines]: Size, glyphs: Glyphs) -> Vec<String> {
    let strokes = if glyphs == Glyphs::Ascii { ASCII } else { LINES };
    let caveat = chart.caveat(columns);
    let rows = (lines - OTHER_LINES - u32::from(caveat.is_some())) / chart.panels.len() as u32 - 1;
    let ruler = |panel: &Panel| panel.axis.ruler(rows as usize / 2);
    let rulers: Vec<_> = chart.panels.iter().map(ruler).collect();
    let labels = rulers.iter().flat_map(|ruler| &ruler.ticks);
    let indent = labels.map(|(_, label)| label.len()).max().unwrap_or(0);
    let width = columns.saturating_sub(indent as u32 + 2).max(2);
    let [across, down] = glyphs.dots([1, 1]);

    let mut text = vec![chart.title.clone()];
    text.extend(caveat);
    for (panel, ruler) in chart.panels.iter().zip(&rulers) {
        let legends: Vec<_> = panel.curves.iter().map(Curve::legend).collect();
        text.push(match &panel.curves[..] {
            [only] => format!("{} ends at {}", ruler.title, only.last_value),
            _ => format!("{}: {}", ruler.title, legends.join(", ")),
        });
        let bitmap = trace(panel, glyphs.dots([width, rows]));
        for (row, line) in (0..).zip(glyphs.characters(&bitmap, None)) {
            let is_here = |place: f64| pixel(1.0 - place, rows * down) / down == row;
            let (label, edge) = match ruler.ticks.iter().find(|(place, _)| is_here(*place)) {
                Some((_, label)) => (label.as_str(), strokes.upright_tick),
                None => ("", strokes.upright),
            };
            let line = String::from_iter(line.iter().map(|character| character.glyph));
            let line = line.replace('.', " ").replace('O', "*");
            text.push(format!("{label:>indent$} {edge}{line}"));
        }
    }
    let ruler = chart.generations.ruler(width as usize / 11);
    let column_of = |place| (pixel(place, width * across) / across) as usize;
    text.extend(foot(&ruler, indent + 2, width as usize, &strokes, column_of));
    text
}

/// The axis of generations, which is `width` long and begins at the column `left`.
fn foot(
    ruler: &Ruler,
    left: usize,
    width: usize,
    strokes: &Strokes,
    column_of: impl Fn(f64) -> usize,
) -> [String; 3] {
    let (mut axis, mut labels) = (vec![strokes.level; width], String::new());
    for (place, label) in &ruler.ticks {
        let column = column_of(*place);
        let centred = (left + column).saturating_sub(label.len() / 2);
        let start = centred.min((left + width).saturating_sub(label.len()));
        if labels.is_empty() || start > labels.len() {
            axis[column] = strokes.level_tick;
            labels = format!("{labels:start$}{label}");
        }
    }
    let axis = format!("{:>left$}{}", strokes.corner, String::from_iter(axis));
    [axis, labels, format!("{:left$}{:^width$}", "", ruler.title)]
}

fn pixel(place: f64, pixels: u32) -> u32 {
    (place * f64::from(pixels - 1)).round() as u32
}

fn trace(panel: &Panel, size: Size) -> Bitmap {
    let mut bitmap = Bitmap::blank(size);
    for stroke in panel.curves.iter().flat_map(|curve| &curve.strokes) {
        for (from, to) in stroke.iter().zip(stroke.iter().skip(1).chain(stroke.last())) {
            let (dx, dy) = (to.0 - from.0, to.1 - from.1);
            let steps = pixel(dx.abs(), size[0]).max(pixel(dy.abs(), size[1])) + 1;
            for share in (0..=steps).map(|step| f64::from(step) / f64::from(steps)) {
                let (x, y) = (from.0 + dx * share, from.1 + dy * share);
                bitmap.set(pixel(x, size[0]), pixel(1.0 - y, size[1]), LIVE);
            }
        }
    }
    bitmap
}
