//! Taking in what a page and the engine send, and answering with frames.

use axum::body::Bytes;
use life_explorer::picture::Theme;
use life_explorer::viewer::{Event, Tool, Viewer};
use life_explorer::{RuleFinder, catalog};
use serde::Deserialize;
use serde_json::{Value, json};

use super::command::Command;
use super::session::{Message, Outbox, Page, Session};
use super::status;
use super::upload::{Purpose, Upload};
use crate::commands::view::{files, words};

/// Frames that may be on their way at once. A slower page gets fewer, and never falls behind.
const MOST_IN_FLIGHT: u32 = 3;

#[derive(Deserialize)]
struct Numbered {
    number: u64,
    #[serde(flatten)]
    command: Command,
}

impl Session {
    pub fn take(&mut self, message: Message) {
        let outcome = match message {
            Message::News => Ok(()),
            Message::Connected(outbox) => {
                self.greet(outbox);
                Ok(())
            }
            Message::Sent(from, packet)
                if self.page.as_ref().is_some_and(|it| it.outbox.0.same_channel(&from.0)) =>
            {
                self.hear(&packet)
            }
            Message::Sent(..) => Ok(()),
            Message::Read(upload) => {
                (self.is_reading, self.has_changed) = (false, true);
                upload.and_then(|upload| self.take_upload(upload))
            }
        };
        outcome.unwrap_or_else(|error| self.report(&error));
        while let Some(event) = self.viewer.next_event() {
            self.has_changed = true;
            match event {
                Ok(event) => self.tell(event),
                Err(error) => self.report(&error.into()),
            }
        }
    }

    fn greet(&mut self, outbox: Outbox) {
        self.send(&json!({"kind": "replaced"}), &[]);
        self.page = Some(Page {
            outbox,
            theme: None,
            in_flight: 0,
            heard: 0,
            picture: None,
            described: None,
        });
        (self.findings.is_sent, self.pointer) = (false, None);
        // The last page may have gone with its button down.
        self.release().unwrap_or_else(|error| self.report(&error));
        let entry = |it: &catalog::Entry| json!({"key": it.key(), "name": it.name(), "kind": it.kind(), "behavior": it.behavior(), "description": it.description(), "author": it.author()});
        let rules =
            RuleFinder::default().known().into_iter().map(|it| json!([it.name, it.meaning]));
        let gallery = Vec::from_iter(catalog::all().iter().map(entry));
        self.send(&json!({"kind": "hello", "gallery": gallery, "rules": Vec::from_iter(rules), "largestUpload": self.largest_upload()}), &[]);
    }

    fn hear(&mut self, packet: &Bytes) -> anyhow::Result<()> {
        let end = memchr::memchr(b'\n', packet).unwrap_or(packet.len());
        let Numbered { number, command } = serde_json::from_slice(&packet[..end])?;
        self.page.iter_mut().for_each(|page| page.heard = number);
        self.has_changed |= !matches!(command, Command::Drawn);
        self.obey(command, packet.slice(packet.len().min(end + 1)..))
    }

    fn take_upload(
        &mut self,
        Upload { purpose, universe, stem, notes }: Upload,
    ) -> anyhow::Result<()> {
        match purpose {
            Purpose::Open => self.viewer.open(universe).map(|()| self.stem = stem)?,
            Purpose::Paste => {
                self.viewer.paste_pattern(universe).map(|()| self.carry_to_pointer())?
            }
        }
        notes.iter().for_each(|note| self.say(note));
        Ok(())
    }

    fn tell(&mut self, event: Event) {
        match event {
            Event::Analyzed { analysis, is_of_window } => {
                self.findings.take_verdict(words::analysis(&analysis, is_of_window))
            }
            Event::Counted(census) => self.findings.take_census(*census),
            Event::Sought(Some(bounds)) => self.look_at(&bounds),
            Event::Exported { generation, extension, bytes, notes } => {
                let name = files::name(&self.stem, &generation, extension);
                self.send(&json!({"kind": "file", "name": name.to_string_lossy()}), &bytes);
                notes.iter().for_each(|note| self.say(&note.to_string()));
            }
            event => words::notice(&event, &self.viewer).iter().for_each(|it| self.say(it)),
        }
    }

    /// Sends a frame if something has changed, and the page has room for one.
    pub fn update_page(&mut self) {
        self.findings.keep_up(&mut self.viewer);
        let is_due = self.has_changed || self.viewer.timeline.activity().is_some();
        let ready = self.page.as_ref().filter(|page| is_due && page.in_flight < MOST_IN_FLIGHT);
        if let Some(theme) = ready.and_then(|page| page.theme) {
            self.has_changed = false;
            self.send_frame(theme).unwrap_or_else(|error| self.report(&error));
        }
    }

    fn send_frame(&mut self, theme: Theme) -> anyhow::Result<()> {
        let subject = |it: &Viewer| {
            let is_plain = matches!(it.editor.tool, Tool::Pen | Tool::Select(_));
            is_plain.then(|| {
                (it.camera.screen(), it.revision(), it.timeline.shown().generation.clone(), theme)
            })
        };
        let Viewer { timeline, camera, .. } = &mut self.viewer;
        timeline.shown().try_read(|cells| camera.keep_up(cells)).transpose()?;
        let (mut picture, mut dots) = (Value::Null, Vec::new());
        if self
            .page
            .as_ref()
            .is_some_and(|page| page.picture.is_none() || page.picture != subject(&self.viewer))
        {
            let Some(frame) = self.viewer.frame(theme)? else {
                self.has_changed = true;
                return Ok(());
            };
            (picture, dots) = (status::picture(&frame, &self.viewer)?, frame.packed()?);
        }
        let (status, findings) = (status::status(self), self.findings.news());
        let Some(page) = &mut self.page else { return Ok(()) };
        let revision = Some(self.viewer.revision());
        let about = (std::mem::replace(&mut page.described, revision) != revision)
            .then(|| status::about(&self.viewer, &self.name));
        (page.picture, page.in_flight) = (subject(&self.viewer), page.in_flight + 1);
        let header = json!({"kind": "frame", "heard": page.heard, "status": status, "picture": picture, "about": about, "findings": findings});
        page.outbox.send(&header, &dots);
        Ok(())
    }
}
