import assert from "node:assert/strict";
import { after, test } from "node:test";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cellsOf, launch, life, view } from "./viewer.js";

const browser = await launch();
after(() => browser.close());

test("drawing, by mouse and by keys alone, with undo and redo", async (t) => {
  const viewer = await view(t, browser, []);
  await viewer.press("d", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter");
  await viewer.shows("population", "3");
  const { pixel } = await viewer.map();
  await viewer.drag(pixel(0, 5), pixel(2, 5));
  await viewer.shows("population", "6");
  await viewer.press("Control+z");
  await viewer.shows("population", "3");
  await viewer.press("Control+y", "n");
  await viewer.shows("generation", "1");
  assert.deepEqual(await viewer.cells(), cellsOf(["3o5$3o!", "-g", "1"]));
});

test("a selection is moved, turned, cut and pasted through the system's clipboard", async (t) => {
  const viewer = await view(t, browser, ["glider"]);
  const { pixel } = await viewer.map();
  await viewer.press("s");
  await viewer.drag(pixel(0, 0), pixel(2, 2));
  await viewer.drag(pixel(1, 1), pixel(6, 3));
  await viewer.click("Turn");
  await viewer.press("Alt+ArrowDown");
  const expected = life(["compose", "glider rotate=90 at=5,3", "-o", "-"]);
  assert.deepEqual(await viewer.cells(), cellsOf(["-", "-g", "0"], expected));

  await viewer.press("Control+x");
  await viewer.shows("population", "0");
  const copied = await viewer.page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(cellsOf(["-", "-g", "0"], copied), cellsOf(["-", "-g", "0"], expected));

  await viewer.page.evaluate(() => navigator.clipboard.writeText("3o!"));
  await viewer.press("Control+v");
  await viewer.shows("edits-subject", /place it/);
  await viewer.page.mouse.click(...(await viewer.place(...pixel(-4, -4))));
  assert.deepEqual(await viewer.cells(), ["-3 -4", "-4 -4", "-5 -4"]);
});

test("the gallery, a random fill and another rule", async (t) => {
  const viewer = await view(t, browser, []);
  await viewer.click("Choose a pattern");
  await viewer.page.keyboard.type("pentadecathlon");
  const card = viewer.page.locator("#gallery-list li:visible").first();
  await card.locator("img").evaluate((image) => image.decode());
  await card.getByText("Insert").click();
  await viewer.shows("edits-subject", /place it/);
  await viewer.press("Enter");
  await viewer.shows("population", "12");

  await viewer.press("%", "Enter");
  await viewer.shows("population", /^\d{3}$/);
  await viewer.press("/");
  await viewer.page.keyboard.type("HighLife\n");
  await viewer.shows("rule", "B36/S23");
  const start = await viewer.download("RLE");
  await viewer.press("f");
  await viewer.goTo("60", "60");
  assert.deepEqual(await viewer.cells(), cellsOf([start.path, "-g", "60"]));
});

test("files are opened, dropped and downloaded", async (t) => {
  const viewer = await view(t, browser, []);
  await viewer.upload("seed.mc", life(["convert", "acorn", "-o", "-", "--format", "mc"]));
  await viewer.shows("name", "Acorn");
  await viewer.goTo("300", "300");
  for (const [kind, name] of [
    ["RLE", "seed-300.rle"],
    ["Macrocell", "seed-300.mc"],
  ]) {
    const file = await viewer.download(kind);
    assert.equal(file.name, name);
    assert.deepEqual(cellsOf([file.path, "-g", "0"]), cellsOf(["acorn", "-g", "300"]));
  }

  const dataTransfer = await viewer.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([".O.\n..O\nOOO\n"], "ship.cells"));
    return transfer;
  });
  await viewer.page.dispatchEvent("#surface", "drop", { dataTransfer });
  await viewer.shows("name", "ship.cells");
  for (const kind of ["png", "gif"]) {
    const rendered = join(viewer.folder, `expected.${kind}`);
    life(["render", "bo$2bo$3o!", "-o", rendered]);
    assert.deepEqual(
      readFileSync((await viewer.download(kind.toUpperCase())).path),
      readFileSync(rendered),
    );
  }
});

test("neither a reload, nor another window, nor stopping the program loses an edit", async (t) => {
  const viewer = await view(t, browser, ["block"]);
  const { pixel } = await viewer.map();
  await viewer.press("d");
  await viewer.drag(pixel(5, 0), pixel(7, 0));
  await viewer.shows("population", "7");
  await viewer.page.reload();
  await viewer.shows("population", "7");
  const other = await viewer.page.context().newPage();
  await other.goto(viewer.address);
  await viewer.shows("offline", /another window/);
  await viewer.page.bringToFront();
  await viewer.click("Connect");
  await viewer.page.locator("#offline").waitFor({ state: "hidden" });
  assert.deepEqual(await viewer.cells(), cellsOf(["2o3b3o$2o!", "-g", "0"]));

  assert.match(await viewer.stop(), /the edits are saved in block-edited.rle/);
  assert.deepEqual(
    cellsOf([join(viewer.folder, "block-edited.rle"), "-g", "0"]),
    cellsOf(["2o3b3o$2o!", "-g", "0"]),
  );
  await viewer.shows("offline", /no connection/);
});

test("without edits, nothing is left behind", async (t) => {
  const viewer = await view(t, browser, ["glider"]);
  await viewer.goTo("8", "8");
  await viewer.stop();
  assert.deepEqual(readdirSync(viewer.folder), []);
});
