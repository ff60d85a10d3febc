//! The files in `samples/`, against the table in `samples.tsv`.

use super::{cells, read, refusal, shape};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/formats/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn rows(class: &str) -> Vec<Vec<&'static str>> {
    let rows = include_str!("samples.tsv").lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[0] == class).collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
fn ordinary_files_give_their_rule_generation_and_cells() {
    let usual = cells(&read(sample("rle-plain.rle")).universe);
    for row in rows("ordinary") {
        let (name, universe) = (row[1], read(sample(row[1])).universe);
        assert_eq!(universe.rule().to_string(), row[2], "{name}");
        assert_eq!(universe.generation().to_string(), row[3], "{name}");
        assert_eq!(universe.population().to_string(), row[4], "{name}");
        if let Some(bounds) = universe.bounding_box().filter(|_| row[5] != "-") {
            let (left, top) = (bounds.left(), bounds.top());
            let found = format!("{left} {top} {} {}", bounds.width(), bounds.height());
            assert_eq!(found, row[5..9].join(" "), "{name}");
        }
        if row[4] == usual.len().to_string() {
            assert_eq!(shape(&cells(&universe)), usual, "{name}");
        }
    }
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    for row in rows("bad") {
        let (message, causes) = (refusal(sample(row[1])).to_lowercase(), row[9].to_lowercase());
        assert!(causes.split('|').any(|cause| message.contains(cause)), "{}: {message}", row[1]);
    }
}
