import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { Chromium } from "../support/chromium.js";
import { writeExperiment } from "../support/experiment.js";
import { gate, scriptedProvider } from "../support/provider.js";

/** Forwards another port to the server, as `ssh -L` does. */
async function tunnel(t, url) {
  const [address, sockets] = [new URL(url), []];
  const target = address.port;
  const server = createServer((near) => {
    const far = connect(target, "127.0.0.1");
    sockets.push(near, far);
    for (const socket of [near, far]) socket.on("error", () => socket.destroy());
    near.pipe(far).pipe(near);
  });
  const open = (port = address.port) => once(server.listen(port, "127.0.0.1"), "listening");
  const cut = () => {
    server.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  await open(0);
  address.port = server.address().port;
  t.after(cut);
  return { url: address.href, open, cut };
}

test("one study in several tabs", async (t) => {
  const app = newApp(t, Chromium);
  await app.fathom("import", writeExperiment(join(app.folder, "doors")));
  const [{ id }] = await app.fathom("runs");
  await app.giveKeys({ 1: "hallucination", 2: "format-collapse" });
  await app.start();
  const { origin } = new URL(app.url);
  const other = await app.newTab(`${origin}/#/runs/${id}`);

  await t.test("the token leaves the address, and a second tab needs none", async () => {
    assert.doesNotMatch(await app.run(() => location.href), /token/);
    await other.see("[data-section='1']");
  });

  await t.test("two tabs see each other's labels", async () => {
    await app.go(`/runs/${id}`);
    await app.see("[data-section='1']");
    await app.press("1");
    await other.see(".labels li", "Hallucination");
    await other.press("2");
    await app.see(".labels li", "Format collapse");
    await app.press("z");
    await other.seeNo(".labels li", "Hallucination");
    assert.equal((await other.texts(".labels li")).length, 1);
  });

  await t.test("a new name reaches the other tab's top bar and title", async () => {
    await app.click(".study-name");
    await app.seeNo("[role=menuitem]", "New study");
    await app.click("[role=menuitem]", "Rename");
    await app.fill(".dialog [name=name]", `Doors <b>${Key.ENTER}`);
    await other.see(".study-name", "Doors <b>");
    await other.see("title", "Doors <b> – Fathom");
  });

  await t.test("the top bar fits half a screen", async () => {
    await other.driver.tab.setViewportSize({ width: 720, height: 800 });
    assert.equal(await other.runOn(".top-bar", "", (bar) => bar.scrollWidth), 720);
  });

  await t.test("work that a closed tab began can be stopped from another", async (t) => {
    const provider = await scriptedProvider(t, [["Let me see", gate()]]);
    await other.click(".tabs a", "Ask");
    await other.fill("[name=endpoint]", provider.url);
    await other.fill("[name=model]", "tiny");
    await other.fill("[name=question]", `Who keeps them?${Key.ENTER}`);
    await other.until("the call", () => provider.requests.length === 1);
    await other.driver.tab.close();
    await app.see(".tray", "A question is running");
    await app.click(".tray button", "Stop");
    await app.seeNo(".tray", "is running");
  });

  await t.test("a page says when its tunnel is cut, and catches up when it is back", async (t) => {
    const forwarded = await tunnel(t, app.url);
    const far = await app.newTab(`${forwarded.url}#/runs/${id}`);
    await far.see(".labels li", "Format collapse");
    forwarded.cut();
    await far.see("[role=alert]", "The connection to Fathom is lost");
    await app.fathom("label", "add", id, "stall");
    await forwarded.open();
    await far.see(".labels li", "Stall");
    await far.seeNo(".connection-lost");
  });

  await t.test("a restarted server asks for its new token, which brings every tab back", async () => {
    await app.endServer();
    await app.serve(new URL(origin).port);
    await app.see("h1", "This page needs its token");
    await app.seeNo(".labels");
    await app.newTab();
    await app.driver.tab.bringToFront();
    await app.see(".labels li", "Stall");
  });
});

test("files in a browser", async (t) => {
  const app = newApp(t, Chromium);
  const served = writeExperiment(join(app.folder, "served"));
  app.served = [served];
  await app.start();

  await t.test("the chooser lists the served folder, and works by keyboard", async () => {
    await app.see(".welcome");
    await app.chord(Key.CONTROL, "o");
    await app.see(".file-chooser [cmdk-item]", "results.jsonl");
    assert.deepEqual(await app.texts(".file-chooser [cmdk-item] .grow"), ["logs", "results.jsonl"]);
    await app.press(Key.BACK_SPACE, Key.ENTER);
    await app.see(".file-chooser [data-selected=true]", "north-1");
    assert.deepEqual(await app.texts(".file-trail button"), ["served", "logs"]);
    await app.press("west");
    await app.see("[cmdk-item][data-selected=true]", "west-1");
    await app.press(Key.ENTER, Key.ARROW_DOWN, Key.ENTER);
    await app.see(".dialog .primary", "Choose 2 files");
    await app.chord(Key.CONTROL, Key.ENTER);
    await app.see("h1", "Found 2 runs");
  });

  await t.test("a dropped folder is uploaded, without its hidden files", async () => {
    const folder = writeExperiment(join(app.folder, "on my laptop"), "gates");
    writeFileSync(join(folder, ".hidden.csv"), "id,prediction,gold,score\n1,a,a,1\n");
    const sent = [];
    app.driver.tab.on("request", (request) => request.url().includes("/upload/") && sent.push(request.url()));
    await app.drop(folder);
    await app.see("h1", "Found 6 runs: 3 samples under 2 conditions");
    assert.equal(sent.length, 7);
    assert.equal((await app.fathom("runs", "dataset:gates", "is:log", "score:1")).length, 5);
  });

  await t.test("a file is uploaded from the chooser", async () => {
    const file = join(app.folder, "mine #1.csv");
    writeFileSync(file, "id,prediction,gold,score\n1,a,a,1\n2,b,c,0\n3,d,d,1\n");
    await app.chord(Key.CONTROL, "o");
    const picker = app.driver.tab.waitForEvent("filechooser");
    await app.click(".dialog button", "Upload from this computer");
    await (await picker).setFiles(file);
    await app.see("h1", "Found 3 runs");
  });

  await t.test("a pack is a download that opens as the same study", async () => {
    const [pack, copy] = ["all.fathom", "copy"].map((name) => join(app.folder, name));
    await app.command("Pack the whole study");
    assert.match(await app.saveFile("Pack", pack), /\.fathom$/);
    await app.fathomOn(copy, "unpack", pack);
    assert.deepEqual(await app.fathomOn(copy, "runs"), await app.fathom("runs"));
  });
});
