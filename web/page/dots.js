// Unpacking the dots of a frame. Decoding an image format would take twice the time.

/** @import { Picture } from "./protocol.js" */

/** It is kept, since a new one for every frame costs as much as filling it. */
let image = new ImageData(1, 1);

/** @param {Uint8Array<ArrayBuffer>} packed */
export function inflate(packed) {
  return new Response(
    new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}

/**
 * @param {ArrayBuffer} bytes A bit for each dot, and then the colour of each whose bit is set.
 * @param {Picture} picture
 */
export function unpack(bytes, { size: [width, height], colours }) {
  if (image.width !== width || image.height !== height) image = new ImageData(width, height);
  const palette = new Uint32Array(Uint8Array.from(colours.flatMap((rgb) => [...rgb, 255])).buffer);
  const pixels = new Uint32Array(image.data.buffer).fill(palette[0]);
  const flags = new Int32Array(bytes, 0, 2 * Math.ceil((width * height) / 64));
  const inks = new Uint8Array(bytes, flags.byteLength);
  for (let word = 0, next = 0; word < flags.length; word++) {
    for (let bits = flags[word]; bits !== 0; bits &= bits - 1) {
      pixels[32 * word + 31 - Math.clz32(bits & -bits)] = palette[inks[next++]];
    }
  }
  return image;
}
