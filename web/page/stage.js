// The two canvases: the cells as the server has drawn them, and the grid and outlines above them.

import { byId, setText, show } from "./dom.js";
import { unpack } from "./dots.js";
import { send } from "./link.js";
/** @import { Box, Frame, Picture, Place, Status } from "./protocol.js" */

/** From this many pixels to a cell, there is a grid. */
const GRID_FROM = 8;
const ZOOM_MS = 110;
const LABEL_HEIGHT = 15;
const LONGEST_LABEL = 22;
const MOST_AVOIDED = 300;

/** It lies over both canvases, and takes all input. */
export const surface = byId("surface");
/** It has a pixel for each dot, and is moved and enlarged by its style. @type {HTMLCanvasElement} */
const board = byId("cells");
/** @type {HTMLCanvasElement} */
const overlay = byId("marks");
const cells = /** @type {CanvasRenderingContext2D} */ (board.getContext("2d", { alpha: false }));
const marks = /** @type {CanvasRenderingContext2D} */ (overlay.getContext("2d"));
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Picture | undefined} */
let picture;
/** Those that are yet to be painted. @type {ArrayBuffer | null} */
let dots = null;
/** @type {Status | undefined} */
let status;
/** Pans that the picture does not reflect yet. It is moved by them meanwhile. @type {{number: number, by: Place}[]} */
let pending = [];
/** A zoom is eased in about this place. @type {{at: Place, doublings: number, began: number} | undefined} */
let zooming;
let isPaintDue = false;
let showsCursor = false;
let hasMarks = false;

/** Tells the server how large the stage is, and how dark. */
export function resize() {
  const size = [surface.clientWidth, surface.clientHeight];
  send("resize", { size, dark: document.documentElement.classList.contains("dark") });
  repaint();
}

/** @param {Place} by */
export function pan(by) {
  pending.push({ number: send("pan", { by }), by });
  repaint();
}

/** @param {number} doublings @param {Place} [at] */
export function zoom(doublings, at) {
  send("zoom", { at, doublings });
  zooming = {
    at: at ?? [surface.clientWidth / 2, surface.clientHeight / 2],
    doublings: 0,
    began: performance.now(),
  };
}

/** @param {boolean} isShown Whether the cell under the pointer is outlined. */
export function showCursor(isShown) {
  showsCursor = isShown;
  repaint();
}

/** @param {Frame} frame @param {ArrayBuffer | null} inflated */
export function update(frame, inflated) {
  if (frame.picture) {
    const doublings = frame.picture.level - (picture?.level ?? 0);
    if (zooming && Math.abs(doublings) === 1 && !isCalm.matches) {
      zooming = { ...zooming, doublings, began: performance.now() };
    }
    [picture, dots] = [frame.picture, inflated];
    const { bearing } = frame.picture;
    show("bearing", bearing && !frame.status.isPasting && !showsCursor);
    setText("bearing-text", `The pattern is ${bearing?.text}`);
    byId("bearing-arrow").style.rotate = `${bearing?.angle}deg`;
  }
  status = frame.status;
  pending = pending.filter(({ number }) => number > frame.heard);
  repaint();
}

function repaint() {
  if (!isPaintDue) requestAnimationFrame(paint);
  isPaintDue = true;
}

function paint() {
  isPaintDue = false;
  if (!picture || !status) return;
  const [width, height] = [surface.clientWidth, surface.clientHeight];
  if (dots) {
    setSize(board, ...picture.size);
    cells.putImageData(unpack(dots, picture), 0, 0);
    byId("stage").style.background = `rgb(${picture.colours[0]})`;
    dots = null;
  }
  const view = viewTransform();
  board.style.transform = `${view.translate(-picture.overhang[0], -picture.overhang[1]).scale(picture.dot)}`;

  const cursor = showsCursor && picture.dot > 2 ? status.cell?.box : null;
  const hadMarks = hasMarks;
  hasMarks = Boolean(
    picture.dot >= GRID_FROM || cursor || status.selection || status.outlines.length,
  );
  if (hasMarks !== hadMarks) overlay.hidden = !hasMarks;
  if (!hasMarks) return;
  setSize(overlay, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
  marks.reset();
  marks.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(view));
  paintMarks(picture, status, cursor);
}

/** @param {HTMLCanvasElement} target @param {number} width @param {number} height */
function setSize(target, width, height) {
  if (target.width !== width || target.height !== height) Object.assign(target, { width, height });
}

/** How the picture has to be moved and scaled to be where the user has taken it. */
function viewTransform() {
  const view = new DOMMatrix();
  for (const { by } of pending) view.translateSelf(-by[0], -by[1]);
  const left = zooming ? 1 - (performance.now() - zooming.began) / ZOOM_MS : 0;
  if (zooming?.doublings && left > 0) {
    const scale = 2 ** (-zooming.doublings * left ** 2);
    view.scaleSelf(scale, scale, 1, ...zooming.at);
    repaint();
  } else if (left < -5) {
    zooming = undefined;
  }
  return view;
}

/** @param {Picture} picture @param {Status} status @param {Box | null | undefined} cursor */
function paintMarks(
  { dot, overhang, colours: [background] },
  { selection, outlines, picked },
  cursor,
) {
  const isDark = background[0] + background[1] + background[2] < 384;
  const [accent, warm] = isDark ? ["#58a6ff", "#ffa657"] : ["#0969da", "#b35300"];
  if (dot >= GRID_FROM) {
    const [width, height, thin] = [surface.clientWidth, surface.clientHeight, 1 / devicePixelRatio];
    marks.fillStyle = `rgb(${background.map((it) => it + (isDark ? 24 : -22))})`;
    for (let x = -overhang[0]; x < width; x += dot) marks.fillRect(x, 0, thin, height);
    for (let y = -overhang[1]; y < height; y += dot) marks.fillRect(0, y, width, thin);
  }
  marks.font = "600 11px system-ui, sans-serif";
  // A name keeps off other objects, unless they are so many that none would fit.
  const boxes = outlines.flatMap(({ box }) => (box ? [box] : []));
  const labels = boxes.length < MOST_AVOIDED ? boxes : [];
  for (const { box, name } of outlines) {
    if (!box) continue;
    marks.strokeStyle = name ? accent : warm;
    marks.setLineDash(name ? [] : [4, 3]);
    outline(box, 2.5);
    if (name) label(name, box, labels, [accent, `rgb(${background} / 0.8)`.replaceAll(",", " ")]);
  }
  marks.setLineDash([]);
  marks.strokeStyle = accent;
  marks.lineWidth = 2;
  if (selection?.box) {
    marks.fillStyle = `${accent}26`;
    marks.fillRect(...selection.box);
    outline(selection.box, 0);
  }
  marks.strokeStyle = warm;
  if (picked?.box) outline(picked.box, 3);
  if (cursor) outline(cursor, 0);
}

/** @param {Box} box @param {number} margin */
function outline([left, top, width, height], margin) {
  marks.strokeRect(left - margin, top - margin, width + 2 * margin, height + 2 * margin);
}

/**
 * Writes a name above a box or below it, unless something is in the way.
 * @param {string} name @param {Box} box @param {Box[]} taken @param {[string, string]} colours
 */
function label(name, [left, top, , height], taken, [ink, paper]) {
  const text = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
  const [x, width] = [left - 3, marks.measureText(text).width + 4];
  /** @param {number} y */
  const isFree = (y) =>
    !taken.some(
      (it) =>
        x < it[0] + it[2] && it[0] < x + width && y < it[1] + it[3] && it[1] < y + LABEL_HEIGHT,
    );
  const y = [top - 4 - LABEL_HEIGHT, top + height + 4].find(isFree);
  if (y === undefined) return;
  taken.push([x, y, width, LABEL_HEIGHT]);
  marks.fillStyle = paper;
  marks.fillRect(x, y, width, LABEL_HEIGHT);
  marks.fillStyle = ink;
  marks.fillText(text, x + 2, y + 11);
}
