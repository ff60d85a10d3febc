//! The page's files, and the socket that carries all else.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::{io, thread};

use axum::extract::Path;
use axum::extract::ws::{Message as Packet, WebSocket, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use life_explorer::picture::{ImageFormat, ImageOptions};
use life_explorer::{Universe, catalog};
use tokio::sync::mpsc::unbounded_channel;

use super::guard::{self, Secrets};
use super::session::{Message, Outbox};

macro_rules! page_files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = page_files! {
    "index.html" "style.css" "icon.svg" "main.js" "link.js" "dom.js" "dots.js" "stage.js" "pointer.js" "keys.js"
    "controls.js" "panel.js" "findings.js" "gallery.js" "transfer.js"
};
const THUMBNAIL: [u32; 2] = [168, 112];
/// For the header of an upload.
const SLACK: usize = 64 << 10;

/// Serves on a thread of its own, for as long as the program runs.
pub fn start(
    listener: TcpListener,
    secrets: Secrets,
    largest_upload: usize,
    messages: Sender<Message>,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(1)
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let connect = async move |upgrade: WebSocketUpgrade| {
        let largest = largest_upload + SLACK;
        upgrade
            .max_message_size(largest)
            .max_frame_size(largest)
            .on_upgrade(|socket| relay(socket, messages))
    };
    let routes = Router::new()
        .route("/{token}/", get(async || file("index.html")))
        .route("/{token}/socket", get(connect))
        .route("/{token}/thumbnails/{key}", get(thumbnail))
        .route("/{token}/{name}", get(async |Path((_, name)): Path<(String, String)>| file(&name)))
        .layer(middleware::from_fn_with_state(Arc::new(secrets), guard::admit));
    // A small frame must not wait for the next.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    thread::Builder::new()
        .spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()))
        .map(drop)
}

fn file(name: &str) -> Response {
    let Some((_, content)) = FILES.iter().find(|file| file.0 == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    ([(header::CONTENT_TYPE, kind)], *content).into_response()
}

async fn thumbnail(Path((_, key)): Path<(String, String)>) -> Response {
    let draw = move || {
        let mut options = ImageOptions::default();
        options.size = Some(THUMBNAIL);
        catalog::find(&key)?.rle().parse::<Universe>().ok()?.render(ImageFormat::Png, &options).ok()
    };
    match tokio::task::spawn_blocking(draw).await {
        Ok(Some(png)) => ([(header::CONTENT_TYPE, "image/png")], png).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Ends when the page does, or when the session lets go of it.
async fn relay(mut socket: WebSocket, messages: Sender<Message>) {
    let (sender, mut outgoing) = unbounded_channel();
    let page = sender.downgrade();
    let _ = messages.send(Message::Connected(Outbox(sender)));
    loop {
        tokio::select! {
            packet = outgoing.recv() => {
                let Some(bytes) = packet else { return };
                if socket.send(Packet::Binary(bytes.into())).await.is_err() {
                    return;
                }
            }
            packet = socket.recv() => match (packet, page.upgrade()) {
                (Some(Ok(Packet::Binary(bytes))), Some(page)) => drop(messages.send(Message::Sent(Outbox(page), bytes))),
                (Some(Ok(_)), _) => {}
                _ => return,
            },
        }
    }
}
