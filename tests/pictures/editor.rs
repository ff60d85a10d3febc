//! Editing in `life view`, driven through a real pseudo-terminal. What was made is saved, and the
//! file's cells are compared.

use std::collections::BTreeSet;

use life_explorer::Universe;
use tempfile::TempDir;

use crate::terminal::Terminal;
use crate::viewer::picture;

const ESC: &str = "\x1b";
const DELETE: &str = "\x1b[3~";

struct Editor {
    terminal: Terminal,
    folder: TempDir,
    saves: u32,
}

impl Editor {
    fn open(words: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = Terminal::run(words, folder.path());
        terminal.wait_for("q quit");
        Self { terminal, folder, saves: 0 }
    }

    fn press(&mut self, keys: &str) -> &mut Terminal {
        self.terminal.press(keys)
    }

    #[track_caller]
    fn saved_after(&mut self, keys: &str) -> Universe {
        self.saves += 1;
        let name = format!("{}.rle", self.saves);
        self.press(keys).press(&format!("s{name}\r")).wait_for(&format!(" as {name}"));
        Universe::load(self.folder.path().join(name)).unwrap()
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, cells: &[(i64, i64)]) {
        let near = |(x, y)| (i64::try_from(x).unwrap(), i64::try_from(y).unwrap());
        let made: BTreeSet<_> = self.saved_after(keys).cells().unwrap().map(near).collect();
        assert_eq!(made, cells.iter().copied().collect(), "after {keys:?}");
    }
}

/// Presses a button (0 is the left, 2 the right) on one cell and lets go on another, in an empty
/// plane as it opens: a cell is two columns wide.
fn drag(button: u8, from: (i32, i32), to: (i32, i32)) -> String {
    let [from, to] = [from, to].map(|(x, y)| format!("{};{}", 40 + 2 * x, 12 + y));
    format!("\x1b[<{button};{from}M\x1b[<{};{to}M\x1b[<{button};{to}m", button + 32)
}

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn keys_draw_and_erase_on_an_empty_plane_which_then_runs() {
    let mut editor = Editor::open("view");
    editor.press("").wait_for("Population 0 ").wait_for("Edit 0,0 ");
    editor.expect("\rl\rl\rj\r\r", &[(0, 0), (1, 0), (2, 0)]);
    editor.expect("n", &[(1, -1), (1, 0), (1, 1)]);
    editor.expect(&format!("h{DELETE}"), &[(1, -1), (1, 0)]);
    editor.expect("nr", &[(1, -1), (1, 0)]);
    editor.press("LLLL").wait_for("Edit 33,1 ").press("m1e30,0\r\r").wait_for("Population 3 ");
}

#[test]
fn the_mouse_draws_whole_strokes_erases_and_selects() {
    let mut editor = Editor::open("view");
    editor.expect(&drag(0, (-2, 1), (2, 1)), &[(-2, 1), (-1, 1), (0, 1), (1, 1), (2, 1)]);
    editor.expect(&drag(0, (2, 1), (1, 1)), &[(-2, 1), (-1, 1), (0, 1)]);
    editor.press(&drag(2, (-1, 0), (3, 2))).press("k").wait_for("5 x 3 selected");
    editor.expect(DELETE, &[(-2, 1)]);
    editor.expect("uuu", &[]);
}

#[test]
fn undo_and_redo_bring_back_the_cells_and_the_generation() {
    let mut editor = Editor::open("view 3o!");
    editor.press("n").wait_for("Generation 1 ").press("em5,5\r\r").wait_for("Population 4 ");
    editor
        .press("u")
        .wait_for("Generation 1   Population 3 ")
        .press("u")
        .wait_for("nothing to undo");
    editor.expect("r", &[(0, 0), (1, 0), (2, 0)]);
    editor.expect("U", &[(1, -1), (1, 0), (1, 1), (5, 5)]);
    editor.press("ul\rU").wait_for("nothing to redo");
}

#[test]
fn a_selection_is_turned_flipped_cut_and_pasted() {
    let mut editor = Editor::open("view 2o$o!");
    editor.press("em0,0\rvm2,2\rv").wait_for("3 x 3 selected");
    editor.expect("R", &[(1, 0), (2, 0), (2, 1)]);
    editor.expect("V", &[(1, 2), (2, 2), (2, 1)]);
    editor.expect("F", &[(1, 2), (0, 2), (0, 1)]);
    editor.expect("x", &[]);
    editor.expect(
        "Pm10,10\r\rPm20,10\rR\r",
        &[(10, 10), (10, 11), (11, 11), (20, 10), (21, 10), (20, 11)],
    );
    editor.expect("aRRRR", &[(10, 10), (10, 11), (11, 11), (20, 10), (21, 10), (20, 11)]);
}

#[test]
fn built_ins_and_pasted_text_are_shown_before_they_are_placed() {
    let mut editor = Editor::open("view --ascii");
    editor.press("Ipentad").wait_for("pentadecathlon").press("\t\r").wait_for("Enter places");
    editor.press("").wait_until("its cells", |screen| picture(screen).contains('O'));
    editor.press(ESC).wait_for("Enter draws").wait_for("Population 0 ");
    editor.press("Iblokc\r").wait_for("did you mean block");
    editor.press(&pasted("x = 1, y = 1\r2o$?!")).wait_for("Not pasted");
    let highlife =
        editor.saved_after(&(pasted("#N A\rx = 3, y = 1, rule = B36/S23\r3o!\r") + "\r"));
    assert_eq!(highlife.rule().to_string(), "B36/S23");
    editor.press("m5,5\rIblock\r\r").wait_for("the rule stays B36/S23");
    editor.expect("", &[(-1, 0), (0, 0), (1, 0), (5, 5), (6, 5), (5, 6), (6, 6)]);
}

#[test]
fn a_copy_goes_to_the_terminal_as_rle() {
    let mut editor = Editor::open("view 2o$2o!");
    let written = String::from_utf8_lossy(&editor.press("y").wait_for("Copied 4 cells").written);
    let encoded = written.split_once("\x1b]52;c;").unwrap().1.split(['\x1b', '=']).next().unwrap();
    let digits: Vec<_> = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let sextet = |digit| format!("{:06b}", digits.iter().position(|&it| it == digit).unwrap());
    let bits: Vec<u8> = encoded.chars().flat_map(|digit| sextet(digit).into_bytes()).collect();
    let byte = |bits: &[u8]| char::from(bits.iter().fold(0, |byte, bit| byte << 1 | bit & 1));
    let rle: String = bits.chunks_exact(8).map(byte).collect();
    assert!(rle.ends_with("x = 2, y = 2, rule = B3/S23\n2o$2o!\n"), "{rle}");
}

#[test]
fn a_fill_keeps_to_the_selection_and_the_density() {
    let mut editor = Editor::open("view");
    editor.press("%").wait_for("Select what to fill");
    editor.expect("vljv%100\r", &[(0, 0), (1, 0), (0, 1), (1, 1)]);
    let soup = editor.saved_after("m0,0\rvm99,99\rv%30\r");
    assert!((2500..3500).contains(&u32::try_from(soup.population()).unwrap()));
    editor.press("vm1e9,1e9\rv%\r").wait_for("At most");
}

#[test]
fn the_rule_and_the_state_can_be_chosen() {
    let mut editor = Editor::open("view");
    editor.press("2").wait_for("are 0 to 1").press("/B9\r").wait_for("B9");
    editor.press("/WireWorld\r3").wait_for("state 3");
    let wire = editor.saved_after("\rl\rlS1\r\rn");
    assert_eq!([0, 1, 2].map(|x| wire.cell(x, 0).unwrap()), [3, 1, 2]);
    editor.press("/Life\r").wait_for("no state");
}

#[test]
fn nothing_is_put_outside_a_bounded_grid() {
    let mut editor = Editor::open("view --rule B3/S23:T6,6");
    editor.press("m3,0\r\r").wait_for("outside the grid");
    editor.press("Iblock\r\r").wait_for("does not fit");
    editor.expect("hh\r", &[(1, 0), (2, 0), (1, 1), (2, 1)]);
}

#[test]
fn the_selection_is_analysed_alone() {
    let mut editor = Editor::open("view 2o9bo$2o10bo$10b3o!");
    editor.press("em9,0\rvm13,3\rA").wait_for("The selection is a spaceship with period 4");
}

#[test]
fn quitting_asks_only_while_edits_are_unsaved() {
    let mut editor = Editor::open("view");
    editor.press("\rq").wait_for("lose the edits?").press("n").wait_for("Enter draws");
    assert_eq!(editor.press("uq").finish(), 0);

    let mut editor = Editor::open("view");
    assert_eq!(editor.press("\rqs\rq").finish(), 0);
    assert_eq!(
        Universe::load(editor.folder.path().join("pattern-0.rle")).unwrap().population(),
        1u8.into()
    );

    assert_eq!(
        Editor::open("view").press("\rq").wait_for("lose the edits?").press("y").finish(),
        0
    );
    assert_eq!(
        Editor::open("view").press("\r\x03").wait_for("lose the edits?").press("\x03").finish(),
        130
    );
}

#[test]
fn it_edits_at_any_size_of_the_terminal() {
    let mut editor = Editor::open("view");
    editor.press("\r").wait_for("Population 1 ").resize(2, 2).press("l\rvjj-Iglider\r?x+I");
    editor.terminal.resize(1, 3).press("\r").resize(80, 24).wait_for("Enter places");
}
