//! What the keys and the mouse do to edit. Those that it leaves alone go on to the viewer.

use std::mem;

use anyhow::{Context, bail, ensure};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use life_explorer::picture::Part;
use life_explorer::viewer::{Task, Tool, Viewer};
use life_explorer::{Orientation, Source};

use super::explorer::Explorer;
use super::full_screen;
use super::prompt::Question;
use crate::output::file;
use crate::text::{abridged, byte_size};

pub const HELP: &[(&str, &str)] = &[
    ("Arrows, hjkl", "move the cursor, farther with Shift"),
    ("Enter", "draw or erase a cell; or click, or drag"),
    ("0-9  S", "choose the state to draw"),
    ("v  a", "select from here, or all; or drag with the right button"),
    ("x  y  P", "cut, copy, paste; or Ctrl-X, Ctrl-V"),
    ("Delete", "erase the selection"),
    ("R  F  V", "turn clockwise, flip left to right, flip upside down"),
    ("%", "fill the selection at random"),
    ("I", "insert a built-in or a file; or paste RLE into the terminal"),
    ("A", "analyse the selection"),
    ("/", "change the rule"),
    ("u  U", "undo, redo"),
    ("Space  n  r", "play, step, go back to the last edit"),
    ("+  -  s", "zoom, save; the viewer's other keys work too"),
    ("Esc  e", "drop the selection or the paste; stop editing"),
];
const FAR: i32 = 8;
/// Terminals drop or cut what is much longer.
const LONGEST_COPIED_TEXT: u64 = 1 << 20;

/// Returns whether the key was the editor's.
pub fn press(explorer: &mut Explorer, key: KeyEvent) -> anyhow::Result<bool> {
    let Viewer { editor, camera, .. } = &mut explorer.viewer;
    match key.code {
        KeyCode::Char('e') if editor.is_active => editor.end(),
        KeyCode::Char('e') => editor.begin(camera),
        KeyCode::Char('u') => ensure!(explorer.viewer.undo(), "There is nothing to undo"),
        KeyCode::Char('U') => ensure!(explorer.viewer.redo(), "There is nothing to redo"),
        KeyCode::Char('y') => copy(explorer)?,
        KeyCode::Char('P') => paste(explorer)?,
        KeyCode::Char('I') => explorer.ask(Question::Insert),
        KeyCode::Char('/') => {
            explorer.ask(Question::Rule(explorer.viewer.timeline.shown().rule.to_string()))
        }
        KeyCode::Char('A') => {
            explorer.viewer.timeline.halt();
            explorer.viewer.timeline.ask(Task::Analyze(explorer.viewer.editor.selection.clone()));
        }
        _ if editor.is_active => return press_while_editing(explorer, key),
        KeyCode::Char('v' | 'a' | 'x' | 'R' | 'F' | 'V' | '%' | 'S') | KeyCode::Delete => {
            bail!("Press e to edit")
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn press_while_editing(explorer: &mut Explorer, key: KeyEvent) -> anyhow::Result<bool> {
    let Viewer { editor, camera, timeline, .. } = &mut explorer.viewer;
    let far = if key.modifiers.contains(KeyModifiers::SHIFT) { FAR } else { 1 };
    match (key.code, &editor.tool) {
        (KeyCode::Left | KeyCode::Char('h' | 'H'), _) => editor.step([-far, 0], camera),
        (KeyCode::Right | KeyCode::Char('l' | 'L'), _) => editor.step([far, 0], camera),
        (KeyCode::Up | KeyCode::Char('k' | 'K'), _) => editor.step([0, -far], camera),
        (KeyCode::Down | KeyCode::Char('j' | 'J'), _) => editor.step([0, far], camera),
        (KeyCode::Char('+' | '=' | '-' | '_'), _) => {
            // The viewer then zooms about the middle.
            camera.move_to(editor.cursor.clone());
            return Ok(false);
        }

        (KeyCode::Enter, Tool::Paste(_)) => explorer.viewer.put_down()?,
        (KeyCode::Enter | KeyCode::Char('v'), Tool::Select(_)) => editor.tool = Tool::Pen,
        (KeyCode::Enter, _) if !camera.parts_cells() => zoom_in_to_draw(explorer),
        (KeyCode::Enter, _) => explorer.viewer.draw(vec![explorer.viewer.editor.cursor.clone()])?,
        (KeyCode::Esc, _) if timeline.is_playing() || timeline.activity().is_some() => {
            return Ok(false);
        }
        (KeyCode::Esc, Tool::Pen) if editor.selection.is_none() => editor.end(),
        (KeyCode::Esc, _) => (editor.tool, editor.selection) = (Tool::Pen, None),

        (KeyCode::Char('v'), _) => editor.begin_selection(camera),
        (KeyCode::Char('a'), _) => {
            editor.selection = timeline.shown().read(|cells| Part::All.area(cells))?;
            editor.tool = Tool::Pen;
        }
        (KeyCode::Char('x'), _) => cut(explorer)?,
        (KeyCode::Delete | KeyCode::Backspace, _) => explorer.viewer.erase()?,
        (KeyCode::Char('R'), _) => explorer.viewer.turn(Orientation::Rotate90)?,
        (KeyCode::Char('F'), _) => explorer.viewer.turn(Orientation::FlipHorizontal)?,
        (KeyCode::Char('V'), _) => explorer.viewer.turn(Orientation::FlipVertical)?,
        (KeyCode::Char('%'), _) if editor.selection.is_none() => {
            bail!("Select what to fill first, with v")
        }
        (KeyCode::Char('%'), _) => explorer.ask(Question::Density),
        (KeyCode::Char('S'), _) => explorer.ask(Question::State),
        (KeyCode::Char(digit @ '0'..='9'), _) => {
            explorer.viewer.choose_state(digit as u32 - '0' as u32)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Returns whether the event was the editor's. The wheel and the middle button never are.
pub fn point(explorer: &mut Explorer, mouse: MouseEvent) -> anyhow::Result<bool> {
    use {MouseButton::*, MouseEventKind::*};
    let Viewer { editor, camera, .. } = &mut explorer.viewer;
    let is_ours =
        matches!(mouse.kind, Moved | Down(Left | Right) | Drag(Left | Right) | Up(Left | Right));
    if !editor.is_active || !is_ours {
        return Ok(false);
    }
    let is_carrying = matches!(editor.tool, Tool::Paste(_));
    let is_in_picture = mouse.row < camera.room()[1];
    if is_in_picture && (mouse.kind != Moved || is_carrying) {
        editor.move_to(camera.cell_under([mouse.column, mouse.row]), camera);
    }
    match (mouse.kind, &mut editor.tool) {
        (Down(_), _) if !is_in_picture => {}
        (Down(Left), Tool::Paste(_)) => explorer.viewer.put_down()?,
        (Down(Right), _) | (Down(Left), Tool::Select(_)) => editor.begin_selection(camera),
        (Down(Left), _) if !camera.parts_cells() => zoom_in_to_draw(explorer),
        (Down(Left), tool) => *tool = Tool::Stroke(vec![editor.cursor.clone()]),
        (Up(_), Tool::Select(_)) => editor.tool = Tool::Pen,
        (Up(_), Tool::Stroke(cells)) => {
            let cells = mem::take(cells);
            editor.tool = Tool::Pen;
            explorer.viewer.draw(cells)?;
        }
        _ => {}
    }
    Ok(true)
}

fn zoom_in_to_draw(explorer: &mut Explorer) {
    explorer.viewer.camera.close_in_on(explorer.viewer.editor.cursor.clone());
    explorer.say("Zoomed in to single cells, where you can draw");
}

fn copy(explorer: &mut Explorer) -> anyhow::Result<()> {
    let copied = explorer.viewer.copy(LONGEST_COPIED_TEXT)?;
    let done = format!("Copied {} cells for P", abridged(copied.population));
    if let Some(rle) = copied.rle {
        full_screen::copy(&rle)?;
        explorer.say(format!("{done}, and as RLE to the terminal's clipboard"));
    } else {
        let most = byte_size(LONGEST_COPIED_TEXT);
        explorer.say(format!("{done}, but not as RLE, which is over {most}"));
    }
    Ok(())
}

pub fn cut(explorer: &mut Explorer) -> anyhow::Result<()> {
    ensure!(explorer.viewer.editor.selection.is_some(), "Select what to cut first, with v or a");
    copy(explorer)?;
    Ok(explorer.viewer.erase()?)
}

pub fn paste(explorer: &mut Explorer) -> anyhow::Result<()> {
    ensure!(explorer.viewer.paste()?, "Nothing has been copied; y copies");
    Ok(())
}

pub fn paste_text(explorer: &mut Explorer, text: &str) -> anyhow::Result<()> {
    // Terminals end pasted lines as the Enter key would.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    explorer.viewer.paste_bytes(text.as_bytes()).context("Not pasted")
}

/// Takes a PATTERN, but none that would have to be waited for.
pub fn insert(explorer: &mut Explorer, pattern: &str) -> anyhow::Result<()> {
    match Source::resolve(pattern)? {
        Source::Stdin => bail!("Paste it into the terminal instead"),
        Source::File(path) if file::is_stream(&path) => bail!("{pattern} is not a file"),
        source => Ok(explorer.viewer.insert(&source)?),
    }
}
