import assert from "node:assert/strict";
import { after, test } from "node:test";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, writeFileSync, mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { LIFE, launch, serve, view } from "./viewer.js";

const browser = await launch();
after(() => browser.close());

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

/** The status of the answer. */
function ask(address, headers = {}) {
  return new Promise((resolve, reject) => {
    const answer = (response, socket) => {
      (socket ?? response).destroy();
      resolve(response.statusCode);
    };
    request(address, { headers })
      .on("response", answer)
      .on("upgrade", answer)
      .on("error", reject)
      .end();
  });
}

test("nothing is served without the token, to another origin or under another name", async (t) => {
  const { address } = await serve(t, ["--no-open"]);
  const { origin, hostname } = new URL(address);
  assert.equal(hostname, "127.0.0.1");
  for (const [path, headers, status] of [
    ["", {}, 200],
    ["main.js", {}, 200],
    ["thumbnails/glider", {}, 200],
    ["socket", UPGRADE, 101],
  ]) {
    assert.equal(await ask(address + path, { ...headers, origin }), status);
    assert.equal(
      await ask(address + path, { ...headers, host: "localhost:9", origin: "http://localhost:9" }),
      status,
    );
    assert.equal(await ask(`${origin}/${path}`, headers), 403);
    assert.equal(await ask(`${origin}/${"0".repeat(32)}/${path}`, headers), 403);
    for (const foreign of [
      { origin: "http://example.invalid" },
      { origin: "null" },
      { origin: "http://127.0.0.1:9" },
      { host: "example.invalid" },
    ]) {
      assert.equal(await ask(address + path, { ...headers, ...foreign }), 403);
    }
  }
});

test("a browser is started with a ticket that works once, and none is no fault", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "life-opener-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [opener, opened] = [join(folder, "xdg-open"), join(folder, "opened")];
  writeFileSync(
    opener,
    `#!/bin/sh\nprintf %s "$1" > ${opened}.new && /bin/mv ${opened}.new ${opened}\n`,
  );
  chmodSync(opener, 0o755);
  const { address } = await serve(t, [], { env: { PATH: folder, DISPLAY: ":0" } });
  for (let tries = 0; tries < 200 && !existsSync(opened); tries++) await setTimeout(50);
  const ticket = readFileSync(opened, "utf8");
  assert.ok(!ticket.includes(new URL(address).pathname.slice(1, -1)));
  assert.equal((await fetch(ticket)).url, address);
  assert.equal(await ask(ticket), 403);

  const alone = await serve(t, [], { env: { PATH: folder } });
  assert.equal(await ask(alone.address), 200);
  assert.match(await alone.stop(), /no browser/);
});

test("a port in use is a clear error", async (t) => {
  const { port } = new URL((await serve(t, ["--no-open"])).address);
  const second = spawnSync(LIFE, ["view", "--web", "--no-open", "--port", port], {
    encoding: "utf8",
  });
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`cannot listen on port ${port}: .*in use`));
});

test("text from a pattern stays text", async (t) => {
  const viewer = await view(t, browser, ["glider"]);
  const markup = "<img src=x><b>bold</b>";
  await viewer.upload("a.rle", `#N ${markup}\n#C ${markup}\nx = 3, y = 1\n3o!`);
  await viewer.shows("name", markup);
  await viewer.shows("comments", markup);
  await viewer.upload(`${markup}.rle`, "x = 3, y = 1\n3o<b>!");
  await viewer.shows("notice", /<img src=x><b>bold<.b>.rle: line 2/);
  assert.equal(await viewer.page.locator("#name *, #comments img, #notice *").count(), 0);
});

test("a bad upload leaves the pattern, and the page cannot name a file", async (t) => {
  const viewer = await view(t, browser, ["glider", "--memory", "64M"]);
  writeFileSync(join(viewer.folder, "own.life"), "#P\n***\n");
  writeFileSync(
    join(viewer.folder, "own.rule"),
    readFileSync(new URL("../../src/rule/file/WireWorld.rule", import.meta.url)),
  );
  for (const [content, complaint] of [
    ["#I own.life 0 0\n", /cannot be included/],
    ["x = 1, y = 1, rule = own.rule\no!", /^Error: .*own.rule/],
    ["x = 1, y = 1\no!".padEnd(9 << 20), /is over 8 MiB/],
    ["not a pattern", /no pattern found/],
  ]) {
    await viewer.upload("bad.rle", content);
    await viewer.shows("notice", complaint);
  }
  await viewer.press("/");
  await viewer.page.keyboard.type("own.rule\n");
  await viewer.shows("notice", /by its name/);
  assert.deepEqual(
    [await viewer.text("name"), await viewer.text("population"), await viewer.text("rule")],
    ["Glider", "5", "B3/S23"],
  );
});
