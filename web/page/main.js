// The page of `life view --web`. It keeps nothing of the pattern: it sends commands, and shows frames.

import { listenToControls, updateControls } from "./controls.js";
import { byId, make, notify } from "./dom.js";
import { inflate } from "./dots.js";
import { updateFindings } from "./findings.js";
import { fillGallery } from "./gallery.js";
import { listenToKeys } from "./keys.js";
import { connect, send } from "./link.js";
import { updatePanel } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { surface, resize, update } from "./stage.js";
import { abandonCopy, download, finishCopy, listenToTransfers, server } from "./transfer.js";
/** @import { Frame, Header } from "./protocol.js" */

/** Frames are decoded side by side, and shown in order. */
let shown = Promise.resolve();

/** @param {Frame} frame @param {Uint8Array<ArrayBuffer>} packed */
function takeFrame(frame, packed) {
  const dots = frame.picture && inflate(packed);
  const showFrame = async () => {
    update(frame, await dots);
    updateControls(frame.status, frame.about);
    updatePanel(frame.status, frame.about);
    updateFindings(frame.status, frame.findings);
    server.isSaved = frame.status.isSaved;
  };
  // A page that nobody sees paints nothing, and so asks for no more.
  const askForNext = () => void requestAnimationFrame(() => send("drawn"));
  shown = shown.then(showFrame).catch(reportError).then(askForNext);
}

/** @param {Header} header @param {Uint8Array<ArrayBuffer>} bytes */
function receive(header, bytes) {
  switch (header.kind) {
    case "hello":
      server.largestUpload = header.largestUpload;
      fillGallery(header.gallery);
      byId("rule-names").replaceChildren(
        ...header.rules.map(([value, meaning]) => make("option", { value }, meaning ?? "")),
      );
      return resize();
    case "frame":
      return takeFrame(header, bytes);
    case "file":
      return download(header.name, bytes);
    case "clipboard":
      finishCopy(bytes);
      return notify(header.text);
    case "error":
      abandonCopy();
      return notify(header.text, true);
    case "notice":
      return notify(header.text);
  }
}

listenToControls();
listenToKeys();
listenToPointers();
listenToTransfers();
new ResizeObserver(resize).observe(surface);
connect(receive);
