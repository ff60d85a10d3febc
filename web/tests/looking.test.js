import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cellsOf, launch, life, view } from "./viewer.js";

const browser = await launch();
after(() => browser.close());

test("the canvas has the cells of `life run`, forward and back", async (t) => {
  const viewer = await view(t, browser, ["acorn"]);
  assert.deepEqual(await viewer.cells(), cellsOf(["acorn", "-g", "0"]));
  await viewer.goTo("500", "500");
  await viewer.press("n", "n", "b");
  await viewer.shows("generation", "501");
  assert.deepEqual(await viewer.cells(), cellsOf(["acorn", "-g", "501"]));

  await viewer.click("Play");
  await viewer.shows("generation", /^5[2-9]|^[6-9]/);
  await viewer.press("Space");
  await viewer.shows("play-text", "Play");
  const cells = await viewer.cells();
  const generation = await viewer.text("generation");
  assert.deepEqual(cells, cellsOf(["acorn", "-g", generation]));
  const points = await viewer.page.locator("#graph-line").getAttribute("points");
  assert.ok(points.split(" ").length > 20, points);
});

test("numbers are exact at any size, up to leaps of 2^1000", async (t) => {
  const viewer = await view(t, browser, ["gosper"]);
  await viewer.goTo("1e30");
  await viewer.shows("population", 166666666666666666666666666713n.toLocaleString("en"));
  const { right, width } = JSON.parse(life(["run", "gosper", "-g", "1e30", "--json"])).bounding_box;
  assert.ok((await viewer.text("box")).startsWith(BigInt(width).toLocaleString("en")));
  const [x] = await viewer.cellAt(440, 340);
  assert.ok(x > 10n ** 28n && x < BigInt(right));
  await viewer.press("r");
  await viewer.page.locator("#speed").press("End");
  await viewer.press("n");
  await viewer.shows("generation", (2n ** 1000n).toLocaleString("en"));
});

test("mouse, wheel and keys move the view about the pointer", async (t) => {
  const viewer = await view(t, browser, ["pulsar"]);
  const cell = await viewer.cellAt(400, 300);
  await viewer.drag([400, 300], [477, 335]);
  assert.deepEqual(await viewer.cellAt(477, 335), cell);
  for (const [scroll, scale] of [
    [-100, "32:1"],
    [100, "16:1"],
    [100, "8:1"],
  ]) {
    await viewer.page.mouse.wheel(0, scroll);
    await viewer.shows("scale", scale);
    assert.deepEqual(await viewer.cellAt(477, 335), cell);
  }
  await viewer.press("ArrowRight");
  assert.deepEqual(await viewer.cellAt(477, 335), [cell[0] + 8n, cell[1]]);
  await viewer.press("f");
  assert.deepEqual(await viewer.cellAt(400, 300), cell);
});

test("two fingers zoom, on a phone", async (t) => {
  const viewer = await view(t, browser, ["glider"], {
    viewport: { width: 390, height: 800 },
    hasTouch: true,
  });
  const input = await viewer.page.context().newCDPSession(viewer.page);
  const touch = (type, ...xs) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
    });
  await touch("touchStart", 160, 220);
  await touch("touchMove", 130, 250);
  await touch("touchEnd");
  await viewer.shows("scale", "32:1");
  assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("it follows a ship, or shows where that has gone", async (t) => {
  const viewer = await view(t, browser, ["glider"]);
  await viewer.press("t");
  await viewer.page.locator("[data-action=follow][aria-pressed=true]").waitFor();
  await viewer.goTo("4e20", /^400,/);
  assert.deepEqual(await viewer.cells(), cellsOf(["glider", "-g", "4e20"]));
  await viewer.press("t");
  await viewer.goTo("+4000");
  await viewer.shows("bearing-text", /^The pattern is (99\d|1,00\d) cells to the south-east$/);
  await viewer.page.locator("#bearing").click();
  assert.deepEqual(await viewer.cells(), cellsOf(["glider", "-g", "4e20+4000"]));
});

test("far out it shows density, and states have their rule's colours", async (t) => {
  const viewer = await view(t, browser, ["random:3000x3000:20:1"]);
  await viewer.cellAt(200, 200);
  const shades = await viewer.page.evaluate(() => {
    const { data } = document
      .getElementById("cells")
      .getContext("2d")
      .getImageData(400, 300, 60, 60);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  assert.ok(shades > 3, `${shades} shades`);

  await viewer.upload("wire.rle", "x = 3, y = 1, rule = WireWorld\nABC!");
  await viewer.shows("rule", "WireWorld");
  const shown = [...(await viewer.colours()).values()];
  const svg = life([
    "render",
    "x = 3, y = 1, rule = WireWorld\nABC!",
    "-o",
    "-",
    "--format",
    "svg",
  ]);
  const hex = (colour) => `#${Buffer.from(colour.split(",").map(Number)).toString("hex")}`;
  assert.equal(new Set(shown).size, 3);
  for (const colour of shown) assert.ok(svg.includes(hex(colour)), colour);
});

test("it pans and cancels while a step that never ends is under way", async (t) => {
  const viewer = await view(t, browser, ["rpentomino", "--rule", "B34/S234", "--memory", "1G"]);
  await viewer.goTo("1e9");
  await viewer.shows("activity-text", /^Going to/);
  const [x, y] = await viewer.cellAt(300, 300);
  await viewer.press("ArrowDown");
  assert.deepEqual(await viewer.cellAt(300, 300), [x, y + 4n]);
  await viewer.press("Escape", "n");
  await viewer.shows("generation", "1");
});
