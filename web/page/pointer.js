// Mouse, pen and fingers on the stage.

import { state } from "./controls.js";
import { send } from "./link.js";
import { surface, pan, zoom } from "./stage.js";
/** @import { Place } from "./protocol.js" */

/** A press that moves by fewer pixels is a click. */
const CLICK_SLACK = 4;
/** The scrolling for one doubling, and the same for a pinch on a touchpad. */
const WHEEL = { plain: 100, pinch: 25 };
const PIXELS_PER_LINE = 34;

/** Where each pointer that is down was last. @type {Map<number, Place>} */
const down = new Map();
/** @type {"pan" | "edit" | "pinch" | undefined} */
let gesture;
let travelled = 0;
/** The distance between two fingers at the last doubling. */
let spread = 0;
let scrolled = 0;

/** @param {MouseEvent} event @returns {Place} */
function placeOf({ clientX, clientY }) {
  const { left, top } = surface.getBoundingClientRect();
  return [Math.floor(clientX - left), Math.floor(clientY - top)];
}

/** @param {Place} place */
function point([x, y]) {
  send("point", { at: [Math.max(0, x), Math.max(0, y)] });
}

/** @returns {{middle: Place, distance: number}} */
function fingers() {
  const [[ax, ay], [bx, by]] = down.values();
  return { middle: [(ax + bx) >> 1, (ay + by) >> 1], distance: Math.hypot(ax - bx, ay - by) };
}

/** @param {PointerEvent} event */
function press(event) {
  surface.setPointerCapture(event.pointerId);
  down.set(event.pointerId, placeOf(event));
  if (down.size > 1) {
    // The first finger was not meant to draw.
    if (gesture === "edit" && !state.status?.isPasting) send("cancel");
    [gesture, spread] = ["pinch", fingers().distance];
    return;
  }
  const isEditing = state.tool !== "move" || event.shiftKey || state.status?.isPasting;
  [gesture, travelled] = [event.button === 0 && isEditing ? "edit" : "pan", 0];
  point(placeOf(event));
  // A paste is put down on release, so that a finger can drag it into place.
  if (gesture === "edit" && !state.status?.isPasting) {
    send("press", { selects: state.tool === "select" || event.shiftKey });
  }
}

/** @param {PointerEvent} event */
function move(event) {
  const [now, before] = [placeOf(event), down.get(event.pointerId)];
  if (!before) return point(now);
  const earlier = down.size > 1 ? fingers() : undefined;
  down.set(event.pointerId, now);
  travelled += Math.abs(now[0] - before[0]) + Math.abs(now[1] - before[1]);
  if (earlier) {
    const { middle, distance } = fingers();
    pan([earlier.middle[0] - middle[0], earlier.middle[1] - middle[1]]);
    const doublings = Math.round(Math.log2((distance + 1) / (spread + 1)) * 0.9);
    if (doublings) zoom(doublings, middle);
    spread *= 2 ** doublings;
  } else if (gesture === "edit") {
    point(now);
  } else if (travelled >= CLICK_SLACK) {
    pan([before[0] - now[0], before[1] - now[1]]);
    point(now);
  }
}

/** @param {PointerEvent} event */
function release(event) {
  if (!down.delete(event.pointerId) || down.size > 0) return;
  if (gesture === "edit") {
    if (state.status?.isPasting) send("press", { selects: false });
    send("release");
  } else if (gesture === "pan" && travelled < CLICK_SLACK) {
    send("pick", { at: placeOf(event).map((it) => Math.max(0, it)) });
  }
  gesture = undefined;
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  const pixels =
    event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
  scrolled += pixels / (event.ctrlKey ? WHEEL.pinch : WHEEL.plain);
  if (Math.abs(scrolled) < 0.5) return;
  zoom(-Math.sign(scrolled), placeOf(event));
  scrolled = 0;
}

export function listenToPointers() {
  surface.addEventListener("pointerdown", press);
  surface.addEventListener("pointermove", move);
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse") send("point", { at: null });
  });
  surface.addEventListener("wheel", scroll, { passive: false });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
}
