//! `life show`: snapshots of its drawings.

use crate::program::{HOSTILE, assert_refused, life_with_input, text};

#[test]
fn a_glider_in_each_kind_of_character() {
    let drawing = |option| {
        let text = text(&format!("show glider{option}"));
        let rest = text.strip_prefix("Glider, generation 0, population 5\n").unwrap();
        rest.strip_suffix("3 x 3 from (0, 0), scale 1:1\n").unwrap().to_owned()
    };
    assert_eq!(drawing(""), "┌───┐\n│ ▀▄│\n│▀▀▀│\n└───┘\n");
    assert_eq!(drawing(" --braille"), "┌──┐\n│⠬⠆│\n└──┘\n");
    assert_eq!(drawing(" --ascii"), ".O.\n..O\nOOO\n");
}

#[test]
fn each_braille_dot_is_its_own_cell() {
    let expected = ["⠁⠈", "⠂⠐", "⠄⠠", "⡀⢀"];
    for (row, dots) in expected.iter().enumerate() {
        let drawing = text(&format!("show o2bo! --braille --crop 0,-{row},4,4"));
        assert!(drawing.contains(&format!("│{dots}│")), "{drawing}");
    }
}

#[test]
fn a_window_far_away_has_exact_coordinates() {
    assert_eq!(
        text("show bo$2bo$3o! --gens 4e30 --ascii --crop 1e30+1,1e30+1,4,2"),
        "bo$2bo$3o!, generation 4.000e30, population 5\n.O..\nOO..\n\
         4 x 2 from (1000000000000000000000000000001, 1000000000000000000000000000001), scale 1:1\n"
    );
}

#[test]
fn escaped_gliders_show_and_the_core_leaves_them_out() {
    let all = life_with_input("show rpentomino --gens 1e30 --ascii --size 20x12", "");
    assert_eq!(
        String::from_utf8(all.stdout).unwrap(),
        "\
R-pentomino, generation 1.000e30, population 116
O......O
........
........
...OO...
...OO...
........
........
.......O
6.338e29 x 6.338e29 from (-3.169e29, -3.169e29), scale 1:2^96
"
    );
    assert!(String::from_utf8(all.stderr).unwrap().contains("--fit core"));
    let core = text("show rpentomino --gens 1e30 --fit core --ascii --size 200x100");
    assert_eq!(core.matches('O').count(), 116 - 6 * 5);
}

#[test]
fn a_drawing_keeps_to_its_size() {
    for (columns, lines) in [(8, 8), (31, 9), (120, 50)] {
        let drawing = text(&format!("show acorn --gens 3000 --size {columns}x{lines}"));
        let mut bordered = drawing.lines().filter(|line| line.starts_with(['┌', '│', '└']));
        assert!(drawing.lines().count() <= lines, "{drawing}");
        assert!(bordered.all(|line| line.chars().count() <= columns), "{drawing}");
    }
    assert_refused("show glider --size 3x3", 2, "from 8 to");
}

#[test]
fn a_bounded_grid_is_shown_whole_with_its_edge() {
    let drawing = text("show 3o! --rule B3/S23:T5,3 --ascii");
    assert!(drawing.contains("\n.....\n.OOO.\n.....\n"), "{drawing}");
    let drawing = text("show 3o! --rule B3/S23:T5,3 --ascii --crop 0,0,4,3");
    assert!(drawing.contains("\nOO.#\n...#\n####\n"), "{drawing}");
}

#[test]
fn generations_stand_side_by_side_in_one_window_and_the_last_is_kept() {
    assert_eq!(
        text("show glider --gens 5 --every 2 --ascii --size 20x20"),
        "\
Glider, generations 0 to 5
gen 0  gen 2  gen 4
pop 5  pop 5  pop 5
.O..   ....   ....
..O.   ..O.   ..O.
OOO.   O.O.   ...O
....   .OO.   .OOO
....   ....   ....
gen 5
pop 5
....
....
.O.O
..OO
..O.
4 x 5 from (0, 0), scale 1:1
"
    );
    assert_refused("show glider --every 2", 2, "needs --gens");
    assert_refused("show glider --gens 1e30 --every 1", 2, "choose longer steps");
}

#[test]
fn nothing_is_drawn_of_nothing() {
    assert_eq!(text("show diehard --gens 130"), "Diehard, generation 130, population 0\n");
}

#[test]
fn a_name_cannot_command_the_terminal() {
    for command in ["show -", "plot - --gens 4"] {
        let text = String::from_utf8(life_with_input(command, HOSTILE).stdout).unwrap();
        assert!(text.contains(r"\u{1b}[2J") && !text.contains('\x1b'), "{text}");
    }
}
