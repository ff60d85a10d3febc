// The built-in patterns, to open or to insert.

import { closeDialogs } from "./controls.js";
import { byId, field, make } from "./dom.js";
import { send } from "./link.js";
import { mayReplace } from "./transfer.js";
/** @import { Entry } from "./protocol.js" */

/** @param {Entry[]} entries */
export function fillGallery(entries) {
  const cards = entries.map((entry) => ({
    text: Object.values(entry).join(" ").toLowerCase(),
    card: cardOf(entry),
  }));
  byId("gallery-list").replaceChildren(...cards.map((it) => it.card));
  field("gallery-filter").oninput = () => {
    const wanted = field("gallery-filter").value.trim().toLowerCase();
    for (const { text, card } of cards) card.hidden = !text.includes(wanted);
  };
}

/** @param {Entry} entry */
function cardOf({ key, name, kind, behavior, description, author }) {
  /** @param {"open" | "paste"} purpose */
  const choose = (purpose) => () => {
    if (purpose === "open" && !mayReplace()) return;
    send("builtIn", { purpose, key });
    closeDialogs();
  };
  const buttons = [
    make("button", { onclick: choose("open"), title: `Open ${name} by itself` }, "Open"),
    make("button", { onclick: choose("paste"), title: `Add ${name} to the pattern` }, "Insert"),
  ];
  return make(
    "li",
    { title: `${description} ${author}` },
    make("img", { loading: "lazy", src: `thumbnails/${key}`, alt: "", onclick: choose("open") }),
    make("b", {}, name),
    make("span", { className: "quiet" }, `${kind}, ${behavior}`),
    make("div", { className: "row" }, ...buttons),
  );
}
