// Patterns on their way in and out: files, and the system's clipboard.

import { byId, field, make, notify } from "./dom.js";
import { send } from "./link.js";

/** What the server has last said. */
export const server = { largestUpload: 0, isSaved: true };

/** Ends the wait of the clipboard for the RLE. @type {{resolve: (rle: Blob) => void, reject: () => void} | undefined} */
let copying;

export function mayReplace() {
  return (
    server.isSaved || confirm("Replace the pattern that you have edited? Undo brings it back.")
  );
}

/** @param {"open" | "paste"} purpose @param {string} name @param {Blob} content */
async function upload(purpose, name, content) {
  if (content.size > server.largestUpload) {
    const most = `${Math.floor(server.largestUpload / 2 ** 20)} MiB`;
    return notify(
      `${name} is over ${most}: open it from the command line, or allow more with --memory`,
      true,
    );
  }
  if (purpose === "open" && !mayReplace()) return;
  try {
    send("upload", { purpose, name }, new Uint8Array(await content.arrayBuffer()));
  } catch {
    notify(`${name} cannot be read`, true);
  }
}

/** @param {string} name @param {string} text */
export function openText(name, text) {
  upload("open", name, new Blob([text]));
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A browser allows the write only now, and waits for its content. @param {boolean} cuts */
export function copy(cuts) {
  abandonCopy();
  let isAbandoned = false;
  const rle = new Promise((resolve, reject) => {
    copying = { resolve, reject: () => reject((isAbandoned = true)) };
  });
  rle.catch(() => {});
  navigator.clipboard.write([new ClipboardItem({ "text/plain": rle })]).then(
    () => cuts && send("erase"),
    () =>
      isAbandoned ||
      notify("The browser does not allow copying; download the pattern instead", true),
  );
  send("copy", { cuts });
}

/** @param {Uint8Array<ArrayBuffer>} rle */
export function finishCopy(rle) {
  copying?.resolve(new Blob([rle], { type: "text/plain" }));
  copying = undefined;
}

export function abandonCopy() {
  copying?.reject();
  copying = undefined;
}

export function paste() {
  navigator.clipboard.readText().then(
    (text) => upload("paste", "the clipboard", new Blob([text])),
    () => notify("The browser does not allow that; press Ctrl+V instead", true),
  );
}

export function listenToTransfers() {
  field("file").addEventListener("change", () => {
    for (const file of field("file").files ?? []) upload("open", file.name, file);
    field("file").value = "";
  });
  document.addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement || !event.clipboardData) return;
    const { files } = event.clipboardData;
    upload("paste", "the clipboard", files[0] ?? new Blob([event.clipboardData.getData("text")]));
  });
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      byId("stage").classList.toggle("receiving", kind === "dragover");
      if (kind !== "drop" || !event.dataTransfer) return;
      const [file, text] = [event.dataTransfer.files[0], event.dataTransfer.getData("text")];
      if (file || text) upload("open", file?.name ?? "dropped text", file ?? new Blob([text]));
    });
  }
}
