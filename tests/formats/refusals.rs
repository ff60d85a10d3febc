//! Bad files get their place and their cause.

use super::{gzip, refusal};

#[test]
fn faults_are_named_with_line_and_column() {
    let files = [
        ("x = 3, y = 3\nbo$2b?$3o!", "2:6 unexpected '?'"),
        ("> x = 3, y = 3\r\n> bo$\r\n> 2b?$3o!", "3:5 unexpected '?'"),
        ("x = 3, y = 3\nbo$0bo!", "2:5 a count of 0"),
        ("x = 3, y = 3\nbo$2\n\n", "2:5 the cells end in the count 2"),
        ("x = 3, y = 3\nbo$\n\nsee below\n2bo$3o!", "4:1 'see below' is in the middle"),
        ("x = 3, y = 9\nbo$2bo$3o", "2:10 the file is cut short"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "5:1 the file is cut short"),
        ("x = three, y = 3\no!", "1:5 x should be a number"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "1:12 Pos should be two numbers"),
        ("#CXRLE Gen=-4\nx = 1, y = 1\no!", "1:12 a generation cannot be negative"),
        ("[M2]\n*$\n4 1 0 0 2\n", "3:9 this is node 2"),
        ("[M2]\n*$\n5 0 1 0 0\n", "3:5 node 1 has level 3"),
        ("[M2]\n1 0 2 0 0\n", "2:5 a cell has state 2"),
        ("!\n.O.\n.?O\n", "3:2 unexpected '?'"),
        ("bob\nbbo\nooo\n", "1:1 unexpected 'b' in a picture"),
        ("#Life 1.06\n0 1\n2 x\n", "3:3 a coordinate should be a whole number"),
        ("#Life 1.05\n#P 0 0\n.*?\n", "3:3 unexpected '?'"),
        ("#MCell 4.20\n#GAME Margolus\n#L A", "2:7 rules of MCell's 'Margolus' family"),
        ("xs5_33", "1:1 the apgcode has 4 cells"),
        ("xq4_15y", "1:8 the apgcode is cut short"),
        ("[[0,1],[1]]", "1:10 row 2 of the board has a length of 1"),
        ("[[0,1],\n[1,2]]", "2:4 a board holds only 0 and 1, not '2'"),
        ("[[0,1],[1,0]", "1:13 the board is cut short"),
        ("0,1,0\n0,,1\n", "2:3 a board holds only 0 and 1, not an empty field"),
    ];
    for (file, wanted) in files {
        assert!(refusal(file).starts_with(wanted), "{file}: {}", refusal(file));
    }
}

#[test]
fn a_row_with_bad_values_is_never_skipped_as_text() {
    let rows = ["0,1,0", "0,0,1", "1,1,1"];
    for bad in ["#DIV/0!,1,0", "#N/A,#N/A,1", "NA,NA,1", "O,1,0"] {
        for at in 0..rows.len() {
            let mut rows = rows;
            rows[at] = bad;
            let message = refusal(rows.join("\n"));
            assert!(message.starts_with(&format!("{}:1 a board holds", at + 1)), "{message}");
        }
    }
}

#[test]
fn files_that_are_no_pattern_are_named() {
    let files: [(&[u8], _); _] = [
        (b" \n", "empty"),
        (b"#C only this\n", "no cells"),
        (b"#N Glider x = 3, y = 3 bo$2bo$3o!", "inside a comment"),
        (b"\x89PNG\r\n", "PNG"),
        (b"{\\rtf1 bo$2bo$3o!}", "RTF"),
        (b"@RULE WireWorld\n", "rule table"),
        (b"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "xs, xp or xq"),
    ];
    for (file, wanted) in files {
        assert!(refusal(file).contains(wanted), "{}", refusal(file));
    }
}

#[test]
fn damaged_gzip_is_refused_even_after_the_pattern() {
    let mut file = gzip(b"bo$2bo$3o!");
    assert!(refusal(&file[..file.len() - 1]).contains("cut short"));
    let checksum = file.len() - 8;
    file[checksum] ^= 1;
    assert!(refusal(file).contains("damaged"));
}

#[test]
fn control_characters_do_not_reach_a_message() {
    for file in ["x = 1, y = 1\n\x1b]0;o!", "x = 1, y = 1, rule = \x1b]0;\no!", "[M2]\n\x07\n"] {
        assert!(!refusal(file).contains(char::is_control), "{:?}", refusal(file));
    }
}
