//! The viewer in a browser.
//!
//! The `server` has a thread of its own. What a page sends meets the engine's news in one channel, here.
//! The `exchange` has the `session` obey each `command`, and sends back the window with its `status`.

mod command;
mod exchange;
mod findings;
mod guard;
mod server;
mod session;
mod status;
mod upload;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Receiver};

use anyhow::Context;
use life_explorer::viewer::Surface;

use super::{Args, files, next_messages};
use crate::output::stdout::Stdout;
use crate::process::exit::Exit;
use crate::process::{messages, stop};
use guard::Secrets;
use session::{Message, Session};

#[derive(clap::Args)]
#[group(id = "browser")]
#[command(next_help_heading = "Browser")]
pub struct Options {
    /// Show it in a browser, served to this machine alone
    #[arg(long)]
    pub web: bool,
    /// The port to listen on, for an SSH tunnel [default: any that is free]
    #[arg(long, value_name = "PORT", requires = "web")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long, requires = "web")]
    no_open: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let port = args.browser.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))?;
    let site = format!("http://{}", listener.local_addr()?);
    let (sender, messages) = mpsc::channel();
    let news = sender.clone();
    let mut session = Session::new(
        args.open(Surface::Pixels, move || _ = news.send(Message::News))?,
        sender.clone(),
    );

    let _hold = stop::hold();
    let secrets = Secrets::new()?;
    let (address, ticket) = (format!("{site}/{}/", secrets.token), secrets.ticket());
    server::start(listener, secrets, session.largest_upload(), sender)?;
    writeln!(Stdout, "{address}").and_then(|()| Stdout.flush())?;
    if !args.browser.no_open && !open_browser(&format!("{site}/{ticket}")) {
        messages::note("there is no browser to start here; open that address in one");
    }
    messages::note("Ctrl-C stops the viewer");

    let outcome = serve(&mut session, &messages);
    session.viewer.timeline.halt();
    files::keep_edits(&session.viewer, &session.stem);
    outcome
}

/// Without a display, the only browser would be one that takes over the terminal.
fn open_browser(address: &str) -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER"].iter().any(is_set);
    has_display && open::that_detached(address).is_ok()
}

fn serve(session: &mut Session, messages: &Receiver<Message>) -> anyhow::Result<Exit> {
    loop {
        stop::check()?;
        // The engine takes its next step while this one is drawn.
        let next_step = session.viewer.timeline.play();
        session.update_page();
        next_messages(messages, next_step).for_each(|message| session.take(message));
    }
}
