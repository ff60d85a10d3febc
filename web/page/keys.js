// The keyboard. Each key stands for one of the controls' actions.

import { actions, state } from "./controls.js";
import { send } from "./link.js";
import { surface, pan } from "./stage.js";
/** @import { Place } from "./protocol.js" */

/** @typedef {Record<string, keyof typeof actions | undefined>} Bindings */

// prettier-ignore
/** @type {Bindings} */
const PLAIN = {
  " ": "play", n: "step", b: "back", "]": "faster", "[": "slower", g: "goTo", r: "restart",
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", f: "fit", c: "core", t: "follow",
  m: "move", d: "draw", s: "select", q: "turn", h: "flipHorizontal", v: "flipVertical",
  delete: "erase", backspace: "erase", "%": "fill", escape: "cancel",
  a: "analyze", p: "gallery", o: "open", "/": "rule", "?": "help",
};
/** Pasting has an event of its own. @type {Bindings} */
const WITH_CONTROL = {
  a: "selectAll",
  c: "copy",
  x: "cut",
  z: "undo",
  y: "redo",
  o: "open",
  s: "downloads",
};
/** @type {Record<string, Place | undefined>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const PAN_PIXELS = 64;

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function meaningOf(event) {
  const key = event.key.toLowerCase();
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("dialog")) return;
  if (target.matches("input:not([type=range]), select"))
    return key === "escape" ? () => surface.focus() : undefined;
  if (target.matches("button") && [" ", "enter"].includes(key)) return;
  // AltGr, which some keyboards need for brackets, counts as Ctrl and Alt.
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const isCopyOfText = key === "c" && !getSelection()?.isCollapsed;
    const action = key === "z" && event.shiftKey ? "redo" : WITH_CONTROL[key];
    return action && !isCopyOfText ? actions[action] : undefined;
  }
  const arrow = ARROWS[key];
  if (arrow) return target.matches("input") ? undefined : () => walk(arrow, event);
  if (key === "enter" && (state.tool === "draw" || state.status?.isPasting)) {
    return () => [send("press", { selects: false }), send("release")];
  }
  const action = PLAIN[key];
  return action && actions[action];
}

/** @param {Place} by @param {KeyboardEvent} event */
function walk(by, { shiftKey, altKey }) {
  if (altKey && state.status?.selection) {
    send("shove", { by });
  } else if (shiftKey || state.tool !== "move" || state.status?.isPasting) {
    send("walk", { by, selects: shiftKey });
  } else {
    pan([by[0] * PAN_PIXELS, by[1] * PAN_PIXELS]);
  }
}

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    const meaning = meaningOf(event);
    if (!meaning) return;
    event.preventDefault();
    meaning();
  });
}
