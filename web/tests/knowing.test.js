import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, view } from "./viewer.js";

const browser = await launch();
after(() => browser.close());

const ASH = "2o10b3o$2o9$bo$2bo$3o!";

test("an analysis names and outlines the objects", async (t) => {
  const viewer = await view(t, browser, [ASH]);
  await viewer.click("What is this?");
  await viewer.shows("verdict", /^The pattern settles at generation 0/);
  const lines = await viewer.page.locator("#census button").allTextContents();
  assert.deepEqual(lines, [
    "1blinkerperiod-2 oscillator",
    "1blockstill life",
    "1gliderc/4 diagonal spaceship",
  ]);

  const { pixel } = await viewer.map();
  const hasOutline = await viewer.page.evaluate(
    ([x, y]) => {
      const { data } = document
        .getElementById("marks")
        .getContext("2d")
        .getImageData(x - 24, y, 24, 1);
      return data.some((red, at) => at % 4 === 0 && data[at + 2] - red > 150);
    },
    pixel(0, 0),
  );
  assert.ok(hasOutline);
  await viewer.page.mouse.click(...(await viewer.place(...pixel(13, 0))));
  await viewer.shows("picked-name", "blinker");

  await viewer.goTo("4000", "4,000");
  await viewer.shows("census-title", "Objects at generation 4,000");
  await viewer.page.locator("#census button", { hasText: "glider" }).click();
  await viewer.shows("picked-lines", /at \(1000, 1010\).*heading SE/);
  assert.deepEqual(await viewer.cells(), [
    "1000 1012",
    "1001 1010",
    "1001 1012",
    "1002 1011",
    "1002 1012",
  ]);
});

test("a selection is analysed by itself", async (t) => {
  const viewer = await view(t, browser, [ASH]);
  const { pixel } = await viewer.map();
  await viewer.click("Select");
  await viewer.drag(pixel(10, -2), pixel(16, 2));
  await viewer.click("What is selected?");
  await viewer.shows("verdict", /^The selection is an oscillator with period 2: blinker/);
});

test("a line of the census leads to one of a vast number", async (t) => {
  const viewer = await view(t, browser, ["gosper", "--gens", "3e30"]);
  await viewer.shows("generation", /^3,000,/);
  await viewer.press("a");
  await viewer.page.locator("#census button", { hasText: "glider" }).click();
  await viewer.shows("scale", /^\d+:1$/);
  const [x] = await viewer.cellAt(440, 340);
  assert.ok(x > 0n && x < 100n);
});

test("marks are drawn, but neither counted nor analysed", async (t) => {
  const viewer = await view(t, browser, ["x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!"]);
  await viewer.goTo("20", "20");
  assert.ok((await viewer.cells()).length > 20);
  assert.equal(await viewer.text("population"), "5");
  await viewer.press("a");
  await viewer.shows("verdict", /^The pattern is a spaceship.*glider/);
});
