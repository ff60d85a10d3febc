//! What the keys and the mouse do.

use anyhow::Context;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use life_explorer::picture::{Glyphs, Part};
use life_explorer::viewer::{Surface, Task, Viewer};
use life_explorer::{BigUint, Error};

use super::explorer::{Explorer, Grip, Overlay};
use super::prompt::{self, Prompt, Question};
use super::{edit_keys, full_screen};
use crate::args::number;
use crate::commands::view::words;
use crate::process::exit::Exit;

pub const HELP: &[(&str, &str)] = &[
    ("Space", "play or pause"),
    ("n  p", "next step, previous step"),
    (".  ,", "one generation on, one back"),
    ("]  [", "double or halve the step"),
    (">  <", "play faster or slower"),
    ("g", "go to a generation"),
    ("b  r", "back through earlier states, or to the start"),
    ("Esc", "cancel a long step"),
    ("Arrows, hjkl", "pan, farther with Shift; or drag with the mouse"),
    ("+  -", "zoom in or out; or turn the mouse wheel"),
    ("Enter", "centre on the nearest cell; or click near one"),
    ("m", "move to X,Y"),
    ("f  c", "fit all the cells, or the core where most are"),
    ("t", "follow the spaceship in the middle, or stop"),
    ("d", "draw in other characters"),
    ("i", "exact numbers"),
    ("e", "edit: draw, select, paste, change the rule"),
    ("s", "save a snapshot"),
    ("q", "quit"),
];

pub fn handle(explorer: &mut Explorer, event: Event) {
    let outcome = match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => press(explorer, key),
        Event::Mouse(mouse) => point(explorer, mouse),
        Event::Paste(text) => paste(explorer, &text),
        _ => Ok(()),
    };
    match outcome {
        Err(error) if matches!(error.downcast_ref(), Some(Error::OutOfMemory)) => {
            explorer.report(&error)
        }
        Err(error) => explorer.say(format!("{error:#}")),
        Ok(()) => {}
    }
}

fn press(explorer: &mut Explorer, key: KeyEvent) -> anyhow::Result<()> {
    explorer.notice = None;
    // AltGr, which types brackets on many keyboards, arrives as both Ctrl and Alt.
    if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) {
        match (key.code, &mut explorer.prompt) {
            (KeyCode::Char('c'), Some(Prompt { question: Question::Quit(_), .. })) => {
                explorer.leave(Exit::Interrupted);
            }
            (KeyCode::Char('c'), _) => explorer.quit(Exit::Interrupted),
            (KeyCode::Char('z'), _) => full_screen::suspend(),
            (KeyCode::Char('u'), Some(prompt)) => prompt.answer.clear(),
            (KeyCode::Char('h'), Some(prompt)) => drop(prompt.answer.pop()),
            (KeyCode::Char('x'), None) => edit_keys::cut(explorer)?,
            (KeyCode::Char('v'), None) => edit_keys::paste(explorer)?,
            _ => {}
        }
    } else if let Some(prompt) = explorer.prompt.take() {
        type_into(explorer, prompt, key.code)?;
    } else if explorer.overlay.take().is_none() && !edit_keys::press(explorer, key)? {
        command(explorer, key);
    }
    Ok(())
}

/// Text from the terminal is an answer if one is being typed, and else a pattern.
fn paste(explorer: &mut Explorer, text: &str) -> anyhow::Result<()> {
    (explorer.notice, explorer.overlay) = (None, None);
    match &mut explorer.prompt {
        Some(Prompt { question: Question::Insert, .. }) if text.trim().contains(['\r', '\n']) => {
            explorer.prompt = None;
            edit_keys::paste_text(explorer, text)?;
        }
        Some(prompt) => prompt.answer += text.trim(),
        None => edit_keys::paste_text(explorer, text)?,
    }
    Ok(())
}

fn command(explorer: &mut Explorer, key: KeyEvent) {
    let Viewer { timeline, camera, .. } = &mut explorer.viewer;
    let far = if key.modifiers.contains(KeyModifiers::SHIFT) { 4 } else { 1 };
    match key.code {
        KeyCode::Left | KeyCode::Char('h' | 'H') => camera.pan([-far, 0]),
        KeyCode::Right | KeyCode::Char('l' | 'L') => camera.pan([far, 0]),
        KeyCode::Up | KeyCode::Char('k' | 'K') => camera.pan([0, -far]),
        KeyCode::Down | KeyCode::Char('j' | 'J') => camera.pan([0, far]),
        KeyCode::Char('+' | '=') => camera.zoom_at(camera.middle(), 1),
        KeyCode::Char('-' | '_') => camera.zoom_at(camera.middle(), -1),
        KeyCode::Char('f') => camera.fit(Part::All),
        KeyCode::Char('c') => camera.fit(Part::Core),
        KeyCode::Char('d') => camera.set_surface(next_surface(camera.surface())),
        KeyCode::Char('t') if camera.stop_following() => {}
        KeyCode::Char('t') => timeline.ask(Task::Track(camera.window())),
        KeyCode::Enter => snap(explorer, None),

        KeyCode::Char(' ') if timeline.is_playing() => drop(timeline.halt()),
        KeyCode::Char(' ') => timeline.set_playing(true),
        KeyCode::Char(']') => timeline.double_step(),
        KeyCode::Char('[') => timeline.halve_step(),
        KeyCode::Char('>') => timeline.set_fps(timeline.fps() * 2),
        KeyCode::Char('<') => timeline.set_fps(timeline.fps().div_ceil(2)),
        KeyCode::Esc if timeline.halt() => explorer.say("Cancelled"),
        KeyCode::Char(letter @ ('n' | 'p' | '.' | ',' | 'b' | 'r')) => {
            if timeline.is_playing() {
                timeline.halt();
            }
            match letter {
                'n' => timeline.forward(&timeline.step.clone()),
                'p' => timeline.backward(&timeline.step.clone()),
                '.' => timeline.forward(&1u8.into()),
                ',' => timeline.backward(&1u8.into()),
                'b' => timeline.back(),
                _ => timeline.go_to(BigUint::ZERO),
            }
        }

        KeyCode::Char('g') => explorer.ask(Question::Generation),
        KeyCode::Char('s') => ask_for_file(explorer),
        KeyCode::Char('m') => explorer.prompt = Some(Prompt::new(Question::Place)),
        KeyCode::Char('?') | KeyCode::F(1) => explorer.overlay = Some(Overlay::Help),
        KeyCode::Char('i') => explorer.overlay = Some(Overlay::Details),
        KeyCode::Char('q') => explorer.quit(Exit::Done),
        _ => {}
    }
}

fn next_surface(surface: Surface) -> Surface {
    Surface::Characters(match surface {
        Surface::Characters(None) => Some(Glyphs::Blocks),
        Surface::Characters(Some(Glyphs::Blocks)) => Some(Glyphs::Ascii),
        Surface::Characters(Some(Glyphs::Ascii)) => Some(Glyphs::Braille),
        _ => None,
    })
}

fn ask_for_file(explorer: &mut Explorer) {
    explorer.stand_still();
    explorer.ask(Question::File(explorer.usual_file()));
}

fn type_into(explorer: &mut Explorer, mut prompt: Prompt, key: KeyCode) -> anyhow::Result<()> {
    match (&prompt.question, key) {
        (Question::Replace(path), KeyCode::Char('y' | 'Y')) => explorer.save(path.clone()),
        (Question::Replace(_), _) => explorer.say("Not saved"),
        (Question::Quit(exit), KeyCode::Char('y' | 'Y')) => explorer.leave(*exit),
        (Question::Quit(_), KeyCode::Char('s' | 'S')) => ask_for_file(explorer),
        (Question::Quit(_), _) | (_, KeyCode::Esc) => {}
        (_, KeyCode::Enter) => obey(explorer, prompt.question, prompt.answer.trim())?,
        _ => {
            prompt.type_key(key);
            explorer.prompt = Some(prompt);
        }
    }
    Ok(())
}

fn obey(explorer: &mut Explorer, question: Question, answer: &str) -> anyhow::Result<()> {
    match question {
        Question::File(usual) => match prompt::file(answer, usual)? {
            path if path.is_file() => explorer.prompt = Some(Prompt::new(Question::Replace(path))),
            path => explorer.save(path),
        },
        Question::Density if answer.is_empty() => explorer.viewer.fill(prompt::USUAL_DENSITY)?,
        _ if answer.is_empty() => {}
        Question::Generation => {
            explorer.viewer.timeline.go_to(words::generation(answer, &explorer.viewer.timeline)?)
        }
        Question::Place => {
            let Viewer { camera, editor, .. } = &mut explorer.viewer;
            camera.move_to(number::offset(answer).context(answer.to_owned())?.into());
            editor.move_to(camera.centre().clone(), camera);
        }
        Question::Insert => edit_keys::insert(explorer, answer)?,
        Question::Rule(_) => {
            explorer.viewer.change_rule(answer)?;
            explorer.say(format!("The rule is {}", explorer.viewer.timeline.shown().rule));
        }
        Question::State => explorer
            .viewer
            .choose_state(number::within(0..=255)(answer).context(answer.to_owned())?)?,
        Question::Density => {
            let percent = number::within(0..=100)(answer.trim_end_matches('%'));
            explorer.viewer.fill(percent.context(answer.to_owned())?)?;
        }
        Question::Replace(_) | Question::Quit(_) => {}
    }
    Ok(())
}

fn point(explorer: &mut Explorer, mouse: MouseEvent) -> anyhow::Result<()> {
    if explorer.viewer.editor.is_active && matches!(mouse.kind, MouseEventKind::Down(_)) {
        explorer.notice = None;
        // As a key would, a click only closes what covers the cells.
        if explorer.overlay.take().is_some() || explorer.prompt.is_some() {
            return Ok(());
        }
    }
    if edit_keys::point(explorer, mouse)? {
        return Ok(());
    }
    let character = [mouse.column, mouse.row].map(i32::from);
    let (camera, grip) = (&mut explorer.viewer.camera, &mut explorer.grip);
    match (mouse.kind, &*grip) {
        (MouseEventKind::ScrollUp, _) => camera.zoom_at(character, 1),
        (MouseEventKind::ScrollDown, _) => camera.zoom_at(character, -1),
        (MouseEventKind::Down(MouseButton::Left | MouseButton::Middle), _) => {
            let is_in_picture = mouse.row < camera.room()[1];
            *grip = is_in_picture.then_some(Grip { character, has_moved: false });
        }
        (MouseEventKind::Drag(_), Some(held)) => {
            camera.shift(camera.distance(character, held.character));
            *grip = Some(Grip { character, has_moved: true });
        }
        (MouseEventKind::Up(_), Some(Grip { has_moved: false, .. })) => {
            snap(explorer, Some(character));
        }
        _ => {}
    }
    Ok(())
}

/// Centres on the cell nearest to a character, or to the middle.
fn snap(explorer: &mut Explorer, character: Option<[i32; 2]>) {
    let character = character.unwrap_or(explorer.viewer.camera.middle());
    if explorer.with_cells(|camera, cells| camera.snap_to(character, cells)) == Some(false) {
        explorer.say("No cell is in view; f finds them");
    }
}
