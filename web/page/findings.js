// What the analysis says, the census, and the object that is picked.

import { byId, make, setParagraphs, setText, show } from "./dom.js";
import { send } from "./link.js";
/** @import { Census, CensusLine, Findings, Status } from "./protocol.js" */

const LONGEST_CODE = 24;

/** @param {Status} status @param {Findings | null} findings */
export function updateFindings({ picked }, findings) {
  const isNewPick = picked && byId("picked-lines").textContent !== picked.lines.join("");
  show("picked", picked);
  if (picked) {
    setText("picked-name", picked.name ?? "An object without a name");
    setText("picked-code", picked.apgcode);
    show("picked-follow", picked.moves);
  }
  if (isNewPick) {
    setParagraphs("picked-lines", picked.lines);
    byId("picked").scrollIntoView({ block: "nearest" });
  }
  if (!findings) return;
  const { verdict, census } = findings;
  const isNewVerdict = verdict.length > 0 && !byId("verdict").textContent;
  setParagraphs("verdict", verdict);
  show("forget", census || verdict.length);
  show("census-title", census);
  setText("census-title", `Objects at generation ${census?.generation}`);
  byId("census").replaceChildren(...(census?.lines ?? []).map(lineOf));
  setText("census-note", census ? noteOn(census) : "");
  if (isNewVerdict) byId("findings").scrollIntoView({ block: "nearest" });
}

/** @param {CensusLine} line */
function lineOf({ apgcode, name, count, kind }) {
  const code = apgcode.length > LONGEST_CODE ? `${apgcode.slice(0, LONGEST_CODE)}…` : apgcode;
  const parts = [
    make("b", {}, count),
    make("span", {}, name ?? code),
    make("span", { className: "quiet" }, kind),
  ];
  return make(
    "li",
    {},
    make(
      "button",
      { title: "Go to the next one", onclick: () => send("visit", { apgcode }) },
      ...parts,
    ),
  );
}

/** @param {Census} census */
function noteOn({ unlisted, active, isOutlined }) {
  const notes = [
    unlisted > 0 && `There are ${unlisted} more kinds.`,
    active !== "0" && `${active} ${active === "1" ? "part is" : "parts are"} still changing.`,
    !isOutlined && "There are too many to outline; select a part, and ask again.",
  ];
  return notes.filter(Boolean).join(" ");
}
