//! `life view`, driven through a real pseudo-terminal.

use std::process::Command;

use life_explorer::Universe;

use crate::built_in;
use crate::program::{HOSTILE, assert_refused};
use crate::terminal::Terminal;

const ESC: &str = "\x1b";
/// Chaos that grows for ever, so that no engine finishes a long step of it.
const ENDLESS: &str = "rpentomino --rule B34/S234 --memory 256M --threads 1";

fn view(options: &str) -> Terminal {
    let mut terminal = Terminal::run(&format!("view {options}"), &std::env::temp_dir());
    terminal.wait_for("q quit");
    terminal
}

/// The screen above the two lines at the bottom.
pub fn picture(screen: &str) -> String {
    let lines: Vec<_> = screen.lines().map(str::trim_end).collect();
    lines[..lines.len() - 2].join("\n")
}

#[test]
fn without_a_terminal_it_points_to_show() {
    assert_refused("view glider", 1, "life show");
}

#[test]
fn it_draws_the_cells_and_their_status() {
    let mut terminal = view("glider --ascii");
    terminal.wait_for("Generation 0   Population 5   Box 3 x 3   Scale 1:1   Step 1");
    let screen = terminal.text();
    let middle: Vec<_> = screen.lines().skip(9).take(3).map(|line| &line[38..41]).collect();
    assert_eq!((middle, picture(&screen).matches('O').count()), (vec![".O.", "..O", "OOO"], 5));
    terminal.press("?").wait_for("go to a generation");
    terminal.press("x").wait_until("no help", |screen| !screen.contains("go to a generation"));
    assert_eq!(terminal.press("q").finish(), 0);
}

#[test]
fn it_steps_jumps_and_goes_back() {
    let mut terminal = view("rpentomino");
    terminal.press("nnn").wait_for("Generation 3   Population 9 ");
    terminal.press("]]][n").wait_for("Generation 7 ").wait_for("Step 4");
    terminal.press("g1e30\r").wait_for("Gen 1e30  Pop 116 ");
    terminal.press(".").wait_for("Gen 1e30+1 ").press(",").wait_for("Gen 1e30 ");
    terminal.press("b").wait_for("Generation 7 ");
    terminal.press("b").wait_for("Generation 3 ");
    terminal.press("g1,103\r").wait_for("Generation 1,103   Population 116 ");
    terminal.press("g-282\r").wait_for("Generation 821   Population 319 ");
    terminal.press("gsoon\r").wait_for("soon: write a whole number");
    terminal.press("r").wait_for("Generation 0   Population 5 ");
}

#[test]
fn it_plays_and_pauses() {
    let mut terminal = view("diehard --fps 1000");
    terminal.press(" ").wait_for("Population 0   Box none").wait_for("Playing");
    terminal.press(" ").wait_for("Paused");
}

#[test]
fn keys_and_mouse_pan_and_zoom() {
    let mut terminal = view("block --ascii");
    terminal.wait_for("At 0,0, fit");
    terminal.press("l\x1b[B").wait_for("At 10,3 ");
    terminal.press("\x1b[<0;30;10M\x1b[<32;35;12M\x1b[<0;35;12m").wait_for("At 5,1 ");
    terminal.press("--").wait_for("Scale 1:4 ");
    terminal.press("\x1b[<64;41;12M").wait_for("Scale 1:2 ");
    terminal.press("m-1e9,77\r").wait_for("At -1000000000,77 ");
    terminal.press("f").wait_for("At 0,0, fit").wait_for("Scale 1:1 ");
}

#[test]
fn zooming_in_from_afar_arrives_at_the_cells() {
    let mut terminal = view("glider --gens 4e30 --ascii");
    terminal.wait_for("Generation 4e30 ");
    terminal.press(&"-".repeat(100)).wait_for("1:2^100").press("h").press("l");
    terminal.press(&"+".repeat(100)).wait_until("the glider", |screen| {
        screen.contains("Scale 1:1 ") && picture(screen).matches('O').count() == 5
    });
}

#[test]
fn a_click_on_a_distant_dot_centres_on_its_cells() {
    let mut terminal = view("rpentomino --gens 1e30 --ascii");
    terminal.wait_for("Pop 116 ").press("\x1b[<0;80;22M\x1b[<0;80;22m");
    terminal.press(&"+".repeat(95)).wait_until("a glider", |screen| {
        screen.contains("Scale 1:1 ") && picture(screen).matches('O').count() >= 5
    });
    terminal.wait_for("At 2.499e29,2.499e29");
    terminal.press("i").wait_for("Generation    1,000,000,000,000,000,000,000,000,000,000");
}

#[test]
fn it_follows_the_one_spaceship_in_view() {
    // A glider, and a block far to its left.
    let mut terminal = view("2o499bo$2o500bo$500b3o! --ascii");
    terminal.press("m501,1\r+++").wait_for("Scale 1:1 ");
    terminal.press("m501,1\rt").wait_for("following");
    let before = picture(&terminal.text());
    assert_eq!(before.matches('O').count(), 5);
    terminal.press("g4e9\r").wait_for("At 1000000501,1000000001, following");
    assert_eq!(picture(&terminal.text()), before);
}

#[test]
fn keys_answer_during_a_long_step_which_can_be_cancelled() {
    let mut terminal = view(ENDLESS);
    terminal.press("g1e9\r").wait_for("Going to 1,000,000,000");
    terminal.press("-").wait_until("a zoom in mid-step", |screen| {
        screen.contains("Scale 2:1") && screen.contains("Esc cancels")
    });
    terminal.press(ESC).wait_for("Cancelled");
    terminal.press("n").wait_for("Generation 1 ");
}

#[test]
fn running_out_of_memory_loses_nothing() {
    let mut terminal = view("rpentomino --rule B34/S234 --memory 1M");
    terminal.press("g1e9\r").wait_for("Out of memory");
    terminal.press("n").wait_for("Generation 1 ");
}

#[test]
fn it_saves_a_snapshot_and_asks_before_replacing_one() {
    let folder = tempfile::tempdir().unwrap();
    let saved = || Universe::load(folder.path().join("acorn-100.rle")).unwrap();
    let mut terminal = Terminal::run("view acorn --gens 100", folder.path());
    terminal.wait_for("Generation 100 ").press("s\r").wait_for("Saved generation 100");
    assert!(saved().same_cells(&built_in("acorn", 100u8)).unwrap());
    terminal.press("n").wait_for("Generation 101 ");
    terminal.press("sacorn-100.rle\r").wait_for("Replace").press("n").wait_for("Not saved");
    assert_eq!(*saved().generation(), 100u8.into());
    terminal.press("snowhere/a.rle\r").wait_for("there is no folder");
    assert_eq!(terminal.press("sacorn-100.rle\ryq").finish(), 0);
    assert_eq!(*saved().generation(), 101u8.into());
}

#[test]
fn it_survives_any_size() {
    let mut terminal = view("gosper");
    terminal.resize(2, 2).press("?x+-g\r").resize(20, 3).wait_for("Gen 0").press("f");
    terminal.resize(40, 12).wait_for("Gen 0  Pop 36  Box 36x9  Scale 2:1");
    terminal.resize(120, 40).wait_for("Scale 4:1");
    assert_eq!(terminal.press("q").finish(), 0);
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_sigterm_in_mid_step() {
    let busy = || {
        let mut terminal = view(&format!("{ENDLESS} --gens 1e9"));
        terminal.wait_for("Esc cancels");
        terminal
    };
    assert_eq!(busy().press("\x03").finish(), 130);
    let mut terminal = busy();
    let kill = format!("kill -TERM {}", terminal.process_id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(terminal.finish(), 143);
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.rle"), HOSTILE).unwrap();
    let mut terminal = Terminal::run("view a.rle", folder.path());
    terminal
        .wait_for("q quit")
        .resize(120, 24)
        .wait_for(r"</script>\u{1b}[2J")
        .wait_for("Population 5");
}
