// Starts `life view --web` in an empty folder, and uses its page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const LIFE = resolve(
  process.env.LIFE ?? join(import.meta.dirname, "../../target/debug/life"),
);

export const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

/** The output of another command of the program. */
export const life = (args, input) =>
  execFileSync(LIFE, args, { input, encoding: "utf8", stdio: "pipe" });

/** The live cells that `life run` gives, as sorted "x y". */
export function cellsOf(args, input) {
  const lines = life(["run", ...args, "-o", "-", "--format", "lif"], input).split("\n");
  return lines.filter((line) => /^-?\d/.test(line)).sort();
}

export async function serve(test, args, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "life-web-"));
  const program = spawn(LIFE, ["view", "--web", ...args], { cwd: folder, ...options });
  const ended = once(program, "close");
  let errors = "";
  program.stderr.on("data", (text) => (errors += text));
  const stop = async () => {
    program.kill("SIGTERM");
    await ended;
    return errors;
  };
  test.after(() => stop().then(() => rmSync(folder, { recursive: true })));
  const [address] = await Promise.race([
    once(createInterface(program.stdout), "line"),
    ended.then(() => assert.fail(errors)),
  ]);
  return { address, folder, stop };
}

export async function view(test, browser, args, options = {}) {
  const server = await serve(test, ["--no-open", ...args]);
  const context = await browser.newContext({
    viewport: { width: 1200, height: 800 },
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(20_000);
  page.on("filechooser", () => {});
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => /^(blob:)?http:..127.0.0.1:/.test(request.url()) || faults.push(request.url()),
  );
  test.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(server.address);
  const viewer = Object.assign(new Viewer(page), server);
  await viewer.shows("generation", /\d/);
  return viewer;
}

class Viewer {
  constructor(page) {
    this.page = page;
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  /** Waits until an element has exactly this text, or text that matches. */
  async shows(id, wanted) {
    const matches = ([id, wanted]) => {
      const { textContent, hidden } = document.getElementById(id);
      return (
        !hidden && (wanted instanceof RegExp ? wanted.test(textContent) : textContent === wanted)
      );
    };
    await this.page.waitForFunction(matches, [id, wanted]).catch(async () => {
      assert.fail(
        `#${id} has "${await this.text(id)}", and not "${wanted}"; notice: ${await this.text("notice")}`,
      );
    });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async goTo(text, shown) {
    await this.press("g");
    await this.page.keyboard.type(text);
    await this.press("Enter");
    if (shown) await this.shows("generation", shown);
  }

  /** The place in the window of a pixel of the canvas. */
  async place(x, y) {
    const box = await this.page.locator("#surface").boundingBox();
    return [Math.ceil(box.x) + x, Math.ceil(box.y) + y];
  }

  /** The cell that the panel names when the mouse is at a pixel. All earlier input has then been answered. */
  async cellAt(x, y) {
    await this.page.mouse.move(...(await this.place(x, y)));
    for (const [place, wanted] of [
      [[1, 1], /^[^(]/],
      [await this.place(x, y), /^\(/],
    ]) {
      await this.page.mouse.move(...place);
      await this.shows("cell", wanted);
    }
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    return (await this.text("cell")).match(/-?\d+/g).slice(0, 2).map(BigInt);
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.place(...from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.place(...to)), { steps: 4 });
    await this.page.mouse.up();
  }

  /** Gives the pixel of any cell. A cell has to be a pixel or more. */
  async map() {
    const [x, y] = await this.cellAt(200, 200);
    const dot = parseInt(await this.text("scale"));
    return {
      x,
      y,
      dot,
      pixel: (cx, cy) => [200 + Number(BigInt(cx) - x) * dot, 200 + Number(BigInt(cy) - y) * dot],
    };
  }

  /** The colour of each cell on the canvas that is not that of the background, by its "x y". */
  async colours() {
    const [x, y] = await this.cellAt(200, 200);
    const found = await this.page.evaluate(
      ([left, top]) => {
        const canvas = document.getElementById("cells");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const box = canvas.getBoundingClientRect();
        const dot = Math.round(box.width / canvas.width);
        const [column, row] = [left - box.left, top - box.top].map((pixels) =>
          Math.floor(pixels / dot),
        );
        const [colours, found] = [new Uint32Array(data.buffer), []];
        colours.forEach((colour, at) => {
          const place = [(at % canvas.width) - column, Math.floor(at / canvas.width) - row];
          if (colour !== colours[0])
            found.push([...place, data.subarray(4 * at, 4 * at + 3).join()]);
        });
        return found;
      },
      await this.place(200, 200),
    );
    return new Map(
      found.map(([dx, dy, colour]) => [`${x + BigInt(dx)} ${y + BigInt(dy)}`, colour]),
    );
  }

  async cells() {
    return [...(await this.colours()).keys()].sort();
  }

  async download(name) {
    await this.click("Download");
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
    const file = await started;
    return { name: file.suggestedFilename(), path: await file.path() };
  }

  async upload(name, content) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("o");
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }
}
