//! The one viewer, and the one page that shows it. All that a page could lose is kept here.

use std::array::from_fn;
use std::ffi::OsString;
use std::sync::mpsc::Sender;

use axum::body::Bytes;
use life_explorer::picture::{Screen, Theme};
use life_explorer::viewer::Viewer;
use life_explorer::{BigUint, Point};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::findings::Findings;
use super::upload::Upload;
use crate::commands::view::{Opened, words};

const LARGEST_UPLOAD: usize = 1 << 30;

pub enum Message {
    /// The viewer may have an event.
    News,
    Connected(Outbox),
    Sent(Outbox, Bytes),
    Read(Box<anyhow::Result<Upload>>),
}

/// The way to a page. A packet, in either direction, is a line of JSON and then any bytes.
pub struct Outbox(pub UnboundedSender<Vec<u8>>);

impl Outbox {
    pub fn send(&self, header: &Value, bytes: &[u8]) {
        // A page that has gone gets it all again when it is back.
        let _ = self.0.send([header.to_string().as_bytes(), b"\n", bytes].concat());
    }
}

pub struct Page {
    pub outbox: Outbox,
    /// Known once it has told its size.
    pub theme: Option<Theme>,
    pub in_flight: u32,
    /// The number of its latest command.
    pub heard: u64,
    /// What its picture is of, unless that has a stroke or a paste in it.
    pub picture: Option<(Screen, u64, BigUint, Theme)>,
    /// The revision that it has the name, the rule and the comments of.
    pub described: Option<u64>,
}

pub struct Session {
    pub viewer: Viewer,
    pub name: String,
    pub stem: OsString,
    pub page: Option<Page>,
    pub findings: Findings,
    /// The pixel that is pointed at.
    pub pointer: Option<[u16; 2]>,
    /// The cell at which the selection was picked up.
    pub grip: Option<Point>,
    pub is_reading: bool,
    pub messages: Sender<Message>,
    pub has_changed: bool,
}

impl Session {
    pub fn new(Opened { viewer, name, stem }: Opened, messages: Sender<Message>) -> Self {
        let (page, pointer, grip, findings) = (None, None, None, Findings::default());
        Self {
            viewer,
            name,
            stem,
            page,
            findings,
            pointer,
            grip,
            is_reading: false,
            messages,
            has_changed: false,
        }
    }

    pub fn largest_upload(&self) -> usize {
        LARGEST_UPLOAD.min(self.viewer.reading().settings.memory / 4)
    }

    pub fn send(&self, header: &Value, bytes: &[u8]) {
        self.page.iter().for_each(|page| page.outbox.send(header, bytes));
    }

    pub fn say(&self, text: &str) {
        self.send(&json!({"kind": "notice", "text": text}), &[]);
    }

    pub fn report(&self, error: &anyhow::Error) {
        self.send(&json!({"kind": "error", "text": words::error(error)}), &[]);
    }

    /// How far the selection has been dragged, if it is held.
    pub fn way_carried(&self) -> Option<Point> {
        self.grip
            .as_ref()
            .map(|grip| from_fn(|axis| &self.viewer.editor.cursor[axis] - &grip[axis]))
    }
}
