//! Help, version, completions and manual pages.

use life_explorer::Kernel;

use crate::sandbox::Sandbox;

#[test]
fn the_version_names_the_kernel() {
    let (version, kernel) = (env!("CARGO_PKG_VERSION"), Kernel::available()[0].name());
    assert_eq!(
        Sandbox::new().life("--version").done().stdout,
        format!("life {version} ({kernel} kernel)\n")
    );
}

#[test]
fn help_opens_with_examples() {
    let help = Sandbox::new().life("run --help").done().stdout;
    assert_eq!(help.lines().nth(2), Some("Examples:"), "{help}");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().life(&format!("completions {shell}")).done().stdout;
        assert!(script.contains("checkpoint-every"), "{shell}");
    }
}

#[test]
fn each_command_has_a_manual_page() {
    let sandbox = Sandbox::new();
    sandbox.life("manpages man/man1").done();
    assert!(sandbox.read("man/man1/life.1").contains(r"life\-convert(1)"));
    assert!(sandbox.read("man/man1/life-diff.1").contains("found a difference"));
    let page = sandbox.read("man/man1/life-run.1");
    assert!(page.contains(".SH EXAMPLES") && page.contains(r"\-\-doubling"), "{page}");
}
