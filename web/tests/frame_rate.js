// `LIFE=../target/release/life npm run bench -- PATTERN...` plays each pattern on a stage of 1920 x 1080.
// It counts the different generations that the page shows, so a skipped frame would not count.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { launch, view } from "./viewer.js";

const SECONDS = 5;
const SOUP = "random:1900x1060:35:1";

/** Pans in every frame, and counts the new pictures that are painted. */
async function countPans(seconds) {
  const { pan } = await import(new URL("stage.js", location.href));
  const cells = document.getElementById("cells").getContext("2d");
  const [paint, end] = [cells.putImageData.bind(cells), performance.now() + 1000 * seconds];
  let count = 0;
  cells.putImageData = (...args) => {
    count++;
    paint(...args);
  };
  while ((await new Promise(requestAnimationFrame)) < end) pan([1, 0]);
  return count;
}

const browser = await launch();
for (const pattern of process.argv.length > 2 ? process.argv.slice(2) : [SOUP]) {
  const endings = [];
  const args = [existsSync(pattern) ? resolve(pattern) : pattern, "--fps", "60"];
  const viewer = await view({ after: (ending) => endings.unshift(ending) }, browser, args);
  const { width, height } = await viewer.page.locator("#surface").boundingBox();
  await viewer.page.setViewportSize({
    width: Math.round(1200 + 1920 - width),
    height: Math.round(800 + 1080 - height),
  });
  await viewer.cellAt(200, 200);
  // A pan ends the fitting, which would zoom out as ships leave.
  await viewer.press("ArrowLeft", "ArrowRight", "Space");
  await viewer.shows("generation", /\d\d/);
  const frames = await viewer.page.evaluate(async (seconds) => {
    const [seen, end] = [new Set(), performance.now() + 1000 * seconds];
    while ((await new Promise(requestAnimationFrame)) < end)
      seen.add(document.getElementById("generation").textContent);
    return seen.size;
  }, SECONDS);
  await viewer.press("Space");
  const pans = await viewer.page.evaluate(countPans, SECONDS);
  const [playing, panning] = [frames, pans].map((count) => Math.round(count / SECONDS));
  const scale = await viewer.text("scale");
  console.log(`${pattern} at ${scale}: ${playing} frames a second playing, ${panning} panning`);
  for (const ending of endings) await ending();
}
await browser.close();
