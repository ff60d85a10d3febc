// What the buttons and keys do, and which of them are on.

import { button, byId, dialog, field, make, setText, show } from "./dom.js";
import { connect, send } from "./link.js";
import { surface, resize, showCursor, zoom } from "./stage.js";
import { copy, openText, paste } from "./transfer.js";
/** @import { About, Status } from "./protocol.js" */

/** @typedef {"move" | "draw" | "select"} Tool */

/** Each is the steps in a second, and the power of two that a step is. */
const SPEEDS = [
  ...[1, 2, 5, 10, 30].map((fps) => [fps, 0]),
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64, 100, 200, 500, 1000].map(
    (power) => [60, power],
  ),
];

/** @type {{tool: Tool, status?: Status, about?: About}} */
export const state = { tool: "move" };

export const actions = {
  play: () => send("play", { on: !state.status?.isPlaying }),
  step: () => send("step", { back: false }),
  back: () => send("step", { back: true }),
  restart: () => send("restart"),
  faster: () => setSpeed(field("speed").valueAsNumber + 1),
  slower: () => setSpeed(field("speed").valueAsNumber - 1),
  goTo: () => field("go-text").select(),
  cancel: () => send("cancel"),

  zoomIn: () => zoom(1),
  zoomOut: () => zoom(-1),
  fit: () => send("fit", { core: false }),
  core: () => send("fit", { core: true }),
  follow: () => send("follow"),
  goToCells: () => send("goToCells"),

  move: () => chooseTool("move"),
  draw: () => chooseTool("draw"),
  select: () => chooseTool("select"),
  selectAll: () => send("selectAll"),
  undo: () => send("undo"),
  redo: () => send("redo"),
  erase: () => send("erase"),
  copy: () => copy(false),
  cut: () => copy(true),
  paste,
  turn: () => send("turn", { way: "clockwise" }),
  flipHorizontal: () => send("turn", { way: "horizontal" }),
  flipVertical: () => send("turn", { way: "vertical" }),
  fill: () => dialog("fills").showModal(),
  rule() {
    field("rule-text").value = state.about?.rule ?? "";
    dialog("rules").showModal();
    field("rule-text").select();
  },

  analyze() {
    send("analyze");
    openPanel(true);
  },
  forget: () => send("forget"),
  gallery: () => dialog("gallery").showModal(),
  new() {
    closeDialogs();
    openText("new pattern", "x = 0, y = 0\n!");
    chooseTool("draw");
  },
  open: () => field("file").click(),
  downloads: () => dialog("downloads").showModal(),
  help: () => dialog("help").showModal(),
  close: closeDialogs,
  panel: () => openPanel(!byId("panel").classList.contains("open")),
  reconnect: () => connect(),
  theme() {
    localStorage.setItem(
      "theme",
      document.documentElement.classList.contains("dark") ? "light" : "dark",
    );
    applyTheme();
  },
};

export function closeDialogs() {
  for (const open of document.querySelectorAll("dialog")) open.close();
  surface.focus();
}

/** @param {boolean} isOpen On a narrow screen. */
function openPanel(isOpen) {
  byId("panel").classList.toggle("open", isOpen);
  button("panel").ariaExpanded = String(isOpen);
  if (isOpen) byId("findings").scrollIntoView({ block: "nearest" });
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  const chosen = localStorage.getItem("theme");
  document.documentElement.classList.toggle(
    "dark",
    chosen ? chosen === "dark" : prefersDark.matches,
  );
  resize();
}

/** @param {Tool} tool */
function chooseTool(tool) {
  state.tool = tool;
  sessionStorage.setItem("tool", tool);
  for (const each of ["move", "draw", "select"]) button(each).ariaPressed = String(each === tool);
  surface.classList.toggle("moves", tool === "move");
  showCursor(tool !== "move");
  if (state.status) updateControls(state.status, null);
}

/** @param {number} index */
function setSpeed(index) {
  const speed = SPEEDS[index];
  if (!speed) return;
  field("speed").valueAsNumber = index;
  send("speed", { fps: speed[0], exponent: speed[1] });
}

/** @param {Status} status @param {About | null} about */
export function updateControls(status, about) {
  const { fps, exponent, step, isPlaying, isPasting, selection } = status;
  const earlier = state.status;
  state.status = status;
  if (about) describe(about);
  if (isPlaying !== earlier?.isPlaying) {
    setText("play-text", isPlaying ? "Pause" : "Play");
    byId("play-icon").setAttribute("href", isPlaying ? "#i-pause" : "#i-play");
  }
  if (fps !== earlier?.fps || step !== earlier.step) {
    const size = exponent > 16 ? `2^${exponent}` : step;
    const text = exponent
      ? `${size} generations a frame`
      : `${fps} generation${fps === 1 ? "" : "s"} a second`;
    setText("speed-text", text);
    field("speed").ariaValueText = text;
    field("speed").valueAsNumber = SPEEDS.findLastIndex(
      (it) => it[1] <= exponent && (exponent || it[0] <= fps),
    );
  }
  button("back").disabled = button("restart").disabled = status.isAtFirst && !isPlaying;
  button("fit").ariaPressed = String(status.isFitted);
  button("follow").ariaPressed = String(status.isFollowing);

  show("edits", selection || isPasting);
  show("selection-edits", !isPasting);
  setText(
    "edits-subject",
    isPasting ? "Click or press Enter to place it" : (selection?.size ?? ""),
  );
  setText("analyze", selection ? "What is selected?" : "What is this?");
  const states = state.about?.states ?? [];
  show("pens", state.tool === "draw" && states.length > 1);
  field("pen").value = String(status.pen);
  byId("pen-colour").style.background = `rgb(${states[status.pen - 1]?.colour})`;
  show("empty", !status.box && state.tool === "move" && !isPasting);
  show("activity", status.activity);
  setText("activity-text", status.activity ?? "");
}

/** @param {About} about */
function describe(about) {
  state.about = about;
  document.title = `${about.name} · life`;
  setText("name", about.name);
  setText("rule", about.rule);
  const options = about.states.map(({ name }, at) =>
    make("option", { value: `${at + 1}` }, `state ${at + 1}${name ? `, ${name}` : ""}`),
  );
  byId("pen").replaceChildren(...options);
}

/** @param {string} form @param {() => unknown} submit */
function onSubmit(form, submit) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
    closeDialogs();
  });
}

export function listenToControls() {
  document.addEventListener("click", ({ target, detail }) => {
    const pressed = /** @type {HTMLElement} */ (target).closest("button");
    const { action, format } = pressed?.dataset ?? {};
    // After a click, Space should still play, and not press the button again.
    if ((action || format) && detail > 0) surface.focus();
    if (action) actions[/** @type {keyof typeof actions} */ (action)]();
    if (format) {
      send("download", { format });
      closeDialogs();
    }
  });
  onSubmit("go", () => send("goTo", { text: field("go-text").value }));
  onSubmit("rule-form", () => send("rule", { text: field("rule-text").value }));
  onSubmit("fill-form", () => send("fill", { percent: field("fill-percent").valueAsNumber }));
  field("speed").max = String(SPEEDS.length - 1);
  field("speed").addEventListener("input", () => setSpeed(field("speed").valueAsNumber));
  field("pen").addEventListener("change", () => send("pen", { state: Number(field("pen").value) }));
  prefersDark.addEventListener("change", applyTheme);
  applyTheme();
  chooseTool(/** @type {Tool | null} */ (sessionStorage.getItem("tool")) ?? "move");
}
