//! What the editor lays over the picture.

use std::array::from_fn;

use life_explorer::viewer::{Camera, Editor, Tool};
use life_explorer::{Error, Rect};
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

/// The colours of live cells and of the background, from the 256 that all terminals share.
const SELECTED: [u8; 2] = [159, 24];
const CARRIED: [u8; 2] = [120, 22];
const CURSOR: [u8; 2] = [220, 94];

/// Marks the picture, which begins at the buffer's top left. Returns where the cursor is.
pub fn draw(
    buffer: &mut Buffer,
    editor: &Editor,
    camera: &Camera,
) -> Result<Option<[u16; 2]>, Error> {
    let cursor = Rect::of_cell(&editor.cursor);
    if camera.parts_cells() {
        dot_dead_cells(buffer, camera);
    }
    if let Some(selection) = &editor.selection {
        tint(buffer, camera, selection, SELECTED);
    }
    match &editor.tool {
        Tool::Stroke(cells) => {
            cells.iter().for_each(|it| tint(buffer, camera, &Rect::of_cell(it), CURSOR))
        }
        Tool::Paste(clip) => {
            let shift = clip.shift_to(&editor.cursor);
            let seen_from = from_fn(|axis| &camera.centre()[axis] - &shift[axis]);
            let lines = camera.screen_around(&seen_from).draw(&clip.cells)?;
            let [columns, rows] =
                camera.screen().characters_over(&clip.bounds.translated(&shift[0], &shift[1]));
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let glyph = lines[usize::from(y)][usize::from(x)].glyph;
                let Some(cell) = buffer.cell_mut((x, y)) else { continue };
                cell.set_bg(Color::Indexed(CARRIED[1]));
                if !matches!(glyph, ' ' | '.') {
                    cell.set_char(glyph).set_fg(Color::Indexed(CARRIED[0])).modifier =
                        Modifier::empty();
                }
            }
            return Ok(camera.place_of(&cursor));
        }
        Tool::Pen | Tool::Select(_) => {}
    }
    tint(buffer, camera, &cursor, CURSOR);
    Ok(camera.place_of(&cursor))
}

/// A dot in the first character of each, so that cells can be counted.
fn dot_dead_cells(buffer: &mut Buffer, camera: &Camera) {
    let middle = camera.screen().characters_over(&Rect::of_cell(camera.centre()));
    let [columns, rows] = from_fn(|axis| {
        let stride = (middle[axis].end - middle[axis].start).max(1);
        (middle[axis].start % stride..camera.room()[axis]).step_by(stride.into())
    });
    for place in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        if let Some(cell) = buffer.cell_mut(place).filter(|cell| cell.symbol() == " ") {
            cell.set_char('·').modifier = Modifier::DIM;
        }
    }
}

/// Cells that have their state's colour keep it.
fn tint(buffer: &mut Buffer, camera: &Camera, area: &Rect, colours: [u8; 2]) {
    let [fore, back] = colours.map(Color::Indexed);
    let paint = |cell: &mut Cell| {
        cell.fg = if matches!(cell.fg, Color::Rgb(..)) { cell.fg } else { fore };
        cell.bg = back;
    };
    let [columns, rows] = camera.screen().characters_over(area);
    for place in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        buffer.cell_mut(place).into_iter().for_each(paint);
    }
}
