// The connection. The server has all that matters, so a new one goes on where the last ended.

import { setText, show } from "./dom.js";
/** @import { Header } from "./protocol.js" */

const RETRY_MS = 1000;
const NEWLINE = 10;

/** @type {WebSocket | undefined} */
let socket;
let sent = 0;
/** @type {(header: Header, bytes: Uint8Array<ArrayBuffer>) => void} */
let receive = () => {};

/**
 * Sends a command, and gives its number.
 * @param {string} command
 * @param {object} fields
 * @param {Uint8Array} bytes
 */
export function send(command, fields = {}, bytes = new Uint8Array()) {
  const line = new TextEncoder().encode(
    `${JSON.stringify({ do: command, number: ++sent, ...fields })}\n`,
  );
  const packet = new Uint8Array(line.length + bytes.length);
  packet.set(line);
  packet.set(bytes, line.length);
  if (socket?.readyState === WebSocket.OPEN) socket.send(packet);
  return sent;
}

/** @param {typeof receive} receiver */
export function connect(receiver = receive) {
  receive = receiver;
  const address = new URL("socket", location.href);
  address.protocol = "ws:";
  socket?.close();
  const own = (socket = new WebSocket(address));
  own.binaryType = "arraybuffer";
  own.onopen = () => show("offline", false);
  own.onmessage = ({ data }) => {
    const packet = new Uint8Array(/** @type {ArrayBuffer} */ (data));
    const end = packet.indexOf(NEWLINE);
    /** @type {Header} */
    const header = JSON.parse(new TextDecoder().decode(packet.subarray(0, end)));
    if (header.kind !== "replaced") return receive(header, packet.subarray(end + 1));
    socket = undefined;
    tellOffline("The viewer is now open in another window.");
  };
  own.onclose = () => {
    if (socket !== own) return;
    tellOffline("There is no connection to life. Trying again…");
    setTimeout(() => socket === own && connect(), RETRY_MS);
  };
}

/** @param {string} why */
function tellOffline(why) {
  setText("offline-text", why);
  show("offline", true);
}
