//! The layout: the picture, with a line of numbers and a line of state below it.

use life_explorer::viewer::{Bearing, Viewer};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Wrap};

use super::explorer::{Explorer, Overlay};
use super::prompt::Prompt;
use super::{edit_keys, edit_marks, keys, status};
use crate::text::{field, printable};

const HINT: &str = "  ? help  q quit";

pub fn draw(frame: &mut Frame, explorer: &mut Explorer) {
    let heights = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
    let [picture, numbers, state] = Layout::vertical(heights).areas(frame.area());
    draw_picture(frame, picture, explorer);
    let line = status::numbers(explorer, numbers.width.into());
    frame.render_widget(Paragraph::new(line).reversed(), numbers);
    draw_state(frame, state, explorer);
    match &explorer.overlay {
        Some(Overlay::Help) => {
            let help = if explorer.viewer.editor.is_active { edit_keys::HELP } else { keys::HELP };
            let lines = help.iter().map(|(keys, effect)| field(keys, effect));
            draw_overlay(frame, " Keys ", &lines.collect::<Vec<_>>());
        }
        Some(Overlay::Details) => {
            draw_overlay(frame, " Exact numbers ", &status::details(explorer))
        }
        Some(Overlay::Analysis(lines)) => draw_overlay(frame, " Analysis ", lines),
        None => {
            let names = explorer.prompt.iter().flat_map(Prompt::completions);
            draw_names(frame, picture, &names.collect::<Vec<_>>());
        }
    }
}

fn draw_picture(frame: &mut Frame, area: Rect, explorer: &mut Explorer) {
    explorer.viewer.camera.set_room([area.width, area.height]);
    let drawn = explorer.with_cells(|camera, cells| {
        camera.keep_up(cells)?;
        Ok((camera.screen().draw(cells)?, Bearing::out_of(&camera.window(), cells)?))
    });
    if let Some(drawn) = drawn {
        (explorer.picture, explorer.bearing) = drawn;
    }
    for (y, line) in (area.top()..area.bottom()).zip(&explorer.picture) {
        for (x, character) in (area.left()..area.right()).zip(line) {
            let cell = frame.buffer_mut()[(x, y)].set_char(character.glyph);
            if let Some([fore, back]) = character.colours.map(|it| it.map(Color::from)) {
                cell.set_fg(fore).set_bg(back);
            }
        }
    }
    if explorer.viewer.editor.is_active && !area.is_empty() {
        let Viewer { editor, camera, .. } = &mut explorer.viewer;
        editor.keep_in_view(camera);
        match edit_marks::draw(frame.buffer_mut(), editor, camera) {
            Ok(Some([x, y])) if explorer.overlay.is_none() => frame.set_cursor_position((x, y)),
            Ok(_) => {}
            Err(error) => explorer.report(&error.into()),
        }
    }
}

/// At the foot of the picture, just above the question that they answer.
fn draw_names(frame: &mut Frame, picture: Rect, names: &[&str]) {
    let text = names.join(" ");
    // Lines break between names, and so are not quite full.
    let lines = text.len().div_ceil(usize::from(picture.width).saturating_sub(8).max(1));
    let height = lines.min(picture.height.into()) as u16;
    let area = Rect { y: picture.bottom() - height, height, ..picture };
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
}

fn draw_state(frame: &mut Frame, area: Rect, explorer: &Explorer) {
    if let Some(prompt) = &explorer.prompt {
        let line = Line::from(printable(&prompt.line()).into_owned());
        // The end of a long answer stays in view.
        let width = u16::try_from(line.width()).unwrap_or(u16::MAX);
        let hidden = width.saturating_sub(area.width.saturating_sub(1));
        frame.render_widget(Paragraph::new(line).scroll((0, hidden)), area);
        frame.set_cursor_position((width - hidden, area.y));
        return;
    }
    let state = status::state(explorer);
    if explorer.notice.is_some() && state.len() + HINT.len() > area.width.into() {
        // A long notice grows upward rather than lose its end.
        let lines = folded(&state, area.width);
        let y = area.bottom().saturating_sub(lines.len() as u16);
        let area = Rect { y, height: area.bottom() - y, ..area };
        frame.render_widget(Clear, area);
        return frame.render_widget(Paragraph::new(lines), area);
    }
    let widths = [Constraint::Fill(1), Constraint::Length(HINT.len() as u16)];
    let [left, right] = Layout::horizontal(widths).areas(area);
    frame.render_widget(Line::from(printable(&state)), left);
    frame.render_widget(HINT.dim(), right);
}

fn draw_overlay(frame: &mut Frame, title: &str, text: &[String]) {
    let block = Block::bordered().title(title).padding(Padding::horizontal(1));
    let room = block.inner(frame.area());
    let lines: Vec<_> = text.iter().flat_map(|line| folded(line, room.width)).collect();
    let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4;
    let height = lines.len().min(room.height.into()) as u16 + 2;
    let area = frame.area().centered(Constraint::Length(width), Constraint::Length(height));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).block(block), area);
}

/// Printable lines of at most this many characters. They break at spaces, unless that would leave
/// half of a line empty, as before a long number.
fn folded(text: &str, columns: u16) -> Vec<Line<'static>> {
    let (characters, columns) =
        (Vec::from_iter(printable(text).chars()), usize::from(columns.max(1)));
    let (mut rest, mut lines) = (&characters[..], Vec::new());
    while !rest.is_empty() {
        let space = rest.get(..=columns).and_then(|line| line.iter().rposition(|&it| it == ' '));
        let space = space.filter(|&at| at > columns / 2);
        let end = space.unwrap_or(columns.min(rest.len()));
        lines.push(String::from_iter(&rest[..end]).into());
        rest = &rest[end + usize::from(space.is_some())..];
    }
    lines
}
