//! Pictures of rules with more than two states.

use assert_cmd::cargo::cargo_bin_cmd;
use life_explorer::RuleFinder;

use crate::images::{Image, Rgb};
use crate::program::life_with_input;

const WIRE: &str = "x = 6, y = 2, rule = WireWorld\nBA4C$A!";

fn output(words: &str, pattern: &str) -> Vec<u8> {
    let output = life_with_input(words, pattern);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn colours(rule: &str, states: &[u8]) -> Vec<Rgb> {
    let rule = RuleFinder::default().resolve(rule).unwrap();
    states.iter().map(|&state| rule.colour(state)).collect()
}

#[test]
fn images_have_the_colours_of_the_rule() {
    let render =
        |options| output(&format!("render - --crop 0,0,6,2 --cell-size 1 -o - {options}"), WIRE);
    let first = colours("WireWorld", &[2, 1, 3, 3, 3, 3, 1, 0, 0, 0, 0, 0]);
    assert_eq!(Image::png(render("--format png")).pixels, first);
    let frames = Image::gif(render("--format gif --frames 2"));
    assert_eq!(frames[0].pixels, first);
    assert_eq!(frames[1].pixels, colours("WireWorld", &[3, 2, 1, 3, 3, 3, 2, 0, 0, 0, 0, 0]));
    let svg = String::from_utf8(render("--format svg")).unwrap();
    assert!(
        first.iter().all(|[r, g, b]| svg.contains(&format!("#{r:02x}{g:02x}{b:02x}"))),
        "{svg}"
    );
}

#[test]
fn a_theme_gives_the_background_and_hides_no_state() {
    let pattern = "x = 3, y = 1, rule = LifeHistory\nAC!";
    let png = output(
        "render - --marks --crop 0,0,3,1 --cell-size 1 --theme light -o - --format png",
        pattern,
    );
    let [live, nearly_white, dead] = Image::png(png).pixels[..] else { panic!() };
    assert_eq!((live, dead), ([0, 255, 0], [255; 3]));
    assert!(nearly_white[0] < 190, "{nearly_white:?}");
}

#[test]
fn each_of_256_states_has_nearly_its_colour() {
    let letter = |state: u8| {
        let (page, place) = ((state - 1) / 24, (state - 1) % 24);
        let prefix = (page > 0).then(|| char::from(b'o' + page));
        String::from_iter(prefix.into_iter().chain([char::from(b'A' + place)]))
    };
    let pattern =
        format!("x = 255, y = 1, rule = /2/256\n{}!", String::from_iter((1..=255).map(letter)));
    let gif = output("render - --margin 0 --cell-size 1 --frames 1 -o - --format gif", &pattern);
    let (drawn, wanted) = (&Image::gif(gif)[0].pixels, colours("/2/256", &Vec::from_iter(1..=255)));
    assert_eq!(drawn.len(), 255);
    for (drawn, wanted) in drawn.iter().zip(wanted) {
        assert!((0..3).all(|at| drawn[at].abs_diff(wanted[at]) < 17), "{drawn:?} {wanted:?}");
    }
}

#[test]
fn zoomed_out_a_pixel_has_its_commonest_state() {
    for side in [4, 32, 1 << 20] {
        let pattern = format!("x = 9, y = 9, rule = WireWorld\n$A2C{}.2BC!", side - 3);
        let words = format!(
            "render - --crop 0,1,{},{side} --cell-size 1/{side} -o - --format png",
            2 * side
        );
        assert_eq!(Image::png(output(&words, &pattern)).pixels, colours("WireWorld", &[3, 2]));
    }
}

#[test]
fn text_has_letters_unless_it_can_have_colours() {
    let plain = String::from_utf8(output("show -", WIRE)).unwrap();
    assert!(plain.contains("\nBACCCC\nA.....\n"), "{plain}");
    let mut command = cargo_bin_cmd!("life");
    command.args(["show", "-"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    let coloured = String::from_utf8(command.write_stdin(WIRE).output().unwrap().stdout).unwrap();
    let codes: Vec<_> =
        colours("WireWorld", &[2, 1]).iter().map(|[r, g, b]| format!("{r};{g};{b}")).collect();
    assert!(
        coloured.contains(&format!("│\x1b[38;2;{};48;2;{}m▀", codes[0], codes[1])),
        "{coloured}"
    );
}

#[test]
fn a_plot_counts_every_state() {
    let plot = String::from_utf8(output("plot - --gens 3", WIRE)).unwrap();
    assert!(plot.contains("population ends at 7"), "{plot}");
}
