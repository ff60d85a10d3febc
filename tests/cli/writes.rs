//! Files are checked before the run, and replaced only when whole.

use crate::sandbox::{GLIDER, Outcome, Sandbox};

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_first_sample() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("folder.rle")).unwrap();
    for (option, words) in [
        ("-o missing/out.rle", "no folder missing"),
        ("-o folder.rle", "is a folder"),
        ("--checkpoint missing/state.mc", "no folder missing"),
    ] {
        sandbox.life(&format!("run glider --gens 4 --every 1 {option}")).refuses(1, words);
    }
    assert_eq!(sandbox.list("."), ["folder.rle"]);
}

#[test]
fn a_result_too_large_for_its_format_is_kept_as_macrocell() {
    let sandbox = Sandbox::new();
    sandbox.write("gun.rle", GLIDER);
    sandbox.write("gun.mc", GLIDER);
    sandbox.life("run gosper --gens 1e30 -o gun.rle").exits(1).says("macrocell").says("gun-2.mc");
    assert_eq!([sandbox.read("gun.rle"), sandbox.read("gun.mc")], [GLIDER; 2]);
    sandbox.assert_holds("gun-2.mc", "gosper --gens 1e30");

    sandbox.life("convert gun-2.mc -o board.json").refuses(1, "macrocell");
    sandbox.life("convert gosper -o small.rle --max-size 10").refuses(1, "--max-size");
    assert_eq!(sandbox.list("."), ["gun-2.mc", "gun.mc", "gun.rle"]);
}

#[test]
fn two_patterns_of_one_name_do_not_replace_each_other() {
    let sandbox = Sandbox::new();
    sandbox.write("block.txt", GLIDER);
    sandbox.life("convert block.txt block -o {name}.mc").exits(1).says("already taken");
    sandbox.life("diff block.txt block.mc").done();
}

#[test]
fn a_batch_that_would_replace_another_of_its_inputs_writes_nothing() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("d")).unwrap();
    sandbox.write("d/a.cells", "OOO");
    sandbox.write("d/p.cells", "OOO");
    sandbox.write("d/p.mc", GLIDER);
    for command in [
        "convert -o d/{name}.mc",
        "run -g 1 -o ./d/../d/{name}.mc",
        "run -g 1 --checkpoint d/{name}.mc",
    ] {
        for inputs in ["d/a.cells d/p.cells d/p.mc", "d/p.mc d/p.cells"] {
            sandbox
                .life(&format!("{command} {inputs}"))
                .refuses(1, "p.mc, which is another of the inputs");
        }
    }
    assert_eq!(sandbox.list("d"), ["a.cells", "p.cells", "p.mc"]);
    assert_eq!(sandbox.read("d/p.mc"), GLIDER);
}

#[test]
fn a_numbered_name_that_would_replace_an_input_is_refused_before_the_first_write() {
    let sandbox = Sandbox::new();
    sandbox.write("2.rle", GLIDER);
    sandbox.life("convert block blinker 2.rle -o {index}.rle").refuses(1, "another of the inputs");
    assert_eq!(sandbox.list("."), ["2.rle"]);
    assert_eq!(sandbox.read("2.rle"), GLIDER);
}

#[test]
fn a_name_that_is_known_only_later_spares_the_inputs_too() {
    let sandbox = Sandbox::new();
    sandbox.write("block-1.rle", GLIDER);
    sandbox
        .life("run block block-1.rle -g 2 --every 1 -o {name}-{gen}.rle")
        .exits(1)
        .says("inputs");
    let named = "#N block-1\n2o$2o!";
    sandbox.life_reading("convert - block-1.rle -o {name}.rle", named).exits(1).says("inputs");
    sandbox.life("diff block-1.rle glider").done();
}

#[test]
fn an_input_that_is_replaced_by_less_than_it_held_is_kept() {
    let (two, life_105) = (GLIDER.repeat(2), "#Life 1.05\n#D A blinker\n#P 0 0\n***\n");
    for (name, content, command, kept) in [
        ("m.rle", &two[..], "run m.rle -g 4 -o m.rle", "m.previous.rle"),
        ("m.rle.gz", &two, "convert m.rle.gz -o ./m.rle.gz", "m.previous.rle.gz"),
        ("m.mc", &two, "run m.mc -g 9 --checkpoint m.mc -o m.rle", "m.previous.mc"),
        ("m.lif", life_105, "convert m.lif -o m.lif", "m.previous.lif"),
        ("m.rle", GLIDER, "convert m.rle --crop 0,0,2,3 -o m.rle", "m.previous.rle"),
        ("m.rle", GLIDER, "run m.rle -g 4 --crop 0,0,3,3 -o m.rle", "m.previous.rle"),
        ("m", GLIDER, "render m -o m --format svg", "m.previous"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, content);
        sandbox.life(command).done().says(kept);
        assert_eq!(sandbox.read(kept), content);
        assert_ne!(std::fs::read(sandbox.path(name)).unwrap(), content.as_bytes());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_read_as_standard_input_is_kept_too() {
    let sandbox = Sandbox::new();
    sandbox.write("m.rle", GLIDER.repeat(2));
    sandbox.shell("life convert - -o m.rle < m.rle").done();
    assert_eq!(sandbox.read("m.previous.rle"), GLIDER.repeat(2));
}

#[test]
fn an_input_that_loses_nothing_is_simply_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", GLIDER);
    sandbox.write("b.json", "[[0,0,0],[1,1,1],[0,0,0]]");
    for name in ["a.rle", "b.json"] {
        sandbox.life(&format!("run {name} --gens 1 --crop -9,-9,20,20 -o {name}")).done();
    }
    assert_eq!(sandbox.list("."), ["a.rle", "b.json"]);
}

#[test]
fn a_finished_run_leaves_its_checkpoint_at_the_end() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 500 --crop 0,0,5,5 --checkpoint state.mc.gz").done();
    sandbox.assert_holds("state.mc.gz", "acorn --gens 500");
    let from = |pattern| sandbox.life(&format!("run {pattern} --to 600 --checkpoint state.mc.gz"));
    assert_eq!(from("./state.mc.gz").done().stderr, "");
    from("acorn").done().says("state.mc.gz will be replaced");
}

#[test]
fn a_checkpoint_of_a_later_generation_is_never_lost() {
    for name in ["state.mc", "state.mc.gz"] {
        let sandbox = Sandbox::new();
        let run = |gens| sandbox.life(&format!("run acorn --gens {gens} --checkpoint {name}"));
        run(500).done();
        run(200).done().says("generation 500, which is kept in state.previous.mc");
        run(100).done().says("state.previous-2.mc");
        run(300).done();
        assert_eq!(sandbox.list("."), [name, "state.previous-2.mc", "state.previous.mc"]);
        sandbox.assert_holds("state.previous.mc", "acorn --gens 500");
        sandbox.assert_holds(name, "acorn --gens 300");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    for arguments in ["run blinker --gens 1e30 --every 1", "convert gosper -o -", "completions zsh"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_the_reports_but_not_a_file_that_is_owed() {
    let sandbox = Sandbox::new();
    let closed = || std::io::pipe().unwrap().1;
    for options in ["-o {name}.rle", "--checkpoint {name}.mc"] {
        let mut run = sandbox.command(&format!("run acorn glider --gens 1e6 --every 1 {options}"));
        Outcome::from(run.stdout(closed()).output().unwrap()).done();
    }
    for (file, pattern) in [("acorn.rle", "acorn"), ("glider.rle", "glider"), ("acorn.mc", "acorn")]
    {
        sandbox.assert_holds(file, &format!("{pattern} --gens 1e6"));
    }

    let mut run = sandbox.command("run blinker --gens 1e6 --every 1 -o -");
    let pattern = Outcome::from(run.stderr(closed()).output().unwrap()).done().stdout;
    assert!(pattern.contains("Gen=1000000"), "{pattern}");
}

#[cfg(unix)]
#[test]
fn a_write_past_the_file_size_limit_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("soup.rle", crate::running::soup(600));
    for name in ["out.rle", "out.rle.gz"] {
        sandbox.write(name, GLIDER);
        // Not less, since QEMU writes out /proc/self/maps as the program starts.
        let run = format!("ulimit -f 32; life run soup.rle --gens 1 -o {name}");
        sandbox.shell(&run).refuses(1, &format!("cannot write {name}"));
        assert_eq!(sandbox.read(name), GLIDER);
    }
    assert_eq!(sandbox.list("."), ["out.rle", "out.rle.gz", "soup.rle"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_one_error() {
    let sandbox = Sandbox::new();
    sandbox.life("convert glider -o /dev/full").refuses(1, "cannot write /dev/full");
    for line in ["run glider --gens 1", "info glider block", "run block -g 1e6 --every 1 -o b.rle"]
    {
        let outcome =
            sandbox.shell(&format!("life {line} > /dev/full")).exits(1).says("standard output");
        assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    }
    sandbox.assert_holds("b.rle", "block --gens 1e6");
}

#[cfg(unix)]
#[test]
fn links_permissions_and_named_pipes_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("real.rle", "old");
    sandbox.shell("chmod 640 real.rle && ln -s real.rle link.rle && mkfifo pipe").done();
    sandbox.life("convert glider -o link.rle").done();
    assert!(sandbox.path("link.rle").is_symlink());
    assert!(sandbox.shell("ls -l real.rle").stdout.starts_with("-rw-r-----"));
    sandbox.shell("life convert glider -o pipe & life diff real.rle pipe && test -p pipe").done();
}
