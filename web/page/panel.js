// The numbers, the graph and the pattern's own words.

import { byId, setParagraphs, setText, show } from "./dom.js";
/** @import { About, Status } from "./protocol.js" */

/** A longer number is set in small type. */
const LONGEST_LARGE = 19;

/** @type {About["states"]} */
let states = [];

/** @param {Status} status @param {About | null} about */
export function updatePanel(status, about) {
  if (about) {
    const lines = about.author ? [about.author, ...about.comments] : about.comments;
    show("about", lines.length);
    setParagraphs("comments", lines);
    show("intro", about.rule === "B3/S23");
    states = about.states;
  }
  for (const id of /** @type {const} */ (["generation", "population"])) {
    setText(id, status[id]);
    byId(id).classList.toggle("long", status[id].length > LONGEST_LARGE);
  }
  setText("box", status.box ?? "none");
  setText("scale", status.scale);
  const { cell } = status;
  setText("cell", cell ? `(${cell.x}, ${cell.y}) ${nameOf(cell.state)}` : "point at one");
  drawGraph(status);
}

/** @param {number | null} state */
function nameOf(state) {
  if (state === null) return "";
  if (state === 0) return "dead";
  return states.length === 1 ? "alive" : (states[state - 1]?.name ?? `state ${state}`);
}

/** @param {Status} status */
function drawGraph({ graph, first, last, isAtFirst }) {
  const line = graph.points.map((share, at) => (at % 2 ? 1000 - share : share)).join(" ");
  if (byId("graph-line").getAttribute("points") !== line) {
    byId("graph-line").setAttribute("points", line);
    byId("graph-area").setAttribute("points", isAtFirst ? "" : `0 1000 ${line} 1000 1000`);
  }
  setText(
    "graph-span",
    isAtFirst ? "The graph of live cells grows as it plays" : `generations ${first} to ${last}`,
  );
  setText("graph-most", isAtFirst ? "" : `0 to ${graph.most} cells`);
}
