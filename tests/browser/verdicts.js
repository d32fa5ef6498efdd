import assert from "node:assert/strict";
import { cpSync, mkdirSync } from "node:fs";
import { start } from "./programs.js";
import { eventually, eventuallyTexts, hold, pageTest, pairAddress } from "./session.js";
import { clustersOf, copyOf, framings, path, videos } from "./stores.js";

const ownStore = () => copyOf(videos());
const PAIR = pairAddress("v/harbour.mp4", "v/harbour-mirrored.mp4");

const saved = (page) => page.getByRole("status").getByText("Saved").waitFor();
const pressed = (page) => page.locator(".verdicts [aria-pressed=true]");

async function open(page, address) {
  await page.goto(address);
  await page.locator(".pane").first().waitFor();
}

/** The verdict that the server has on the pair at an address. */
async function verdictAt(page, address) {
  return (await (await page.request.get(`/api/pair${new URL(address, page.url()).search}`)).json()).verdict;
}

/** Presses keys with no pause at all, and gives the address that was on show at each. */
function burst(page, keys) {
  return page.evaluate(
    (keys) =>
      [...keys].map((key) => {
        const { href } = location;
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        return href;
      }),
    keys,
  );
}

pageTest(
  "a verdict regroups at once, outlasts a reload, and can be undone",
  ownStore,
  async (page, { store }) => {
    const before = clustersOf(store);
    await open(page, PAIR);
    await page.getByText("In one cluster of 6").waitFor();
    await page.keyboard.press("d");
    await page.getByText("Not in one cluster").waitFor();
    assert(
      !clustersOf(store).some(
        (names) => names.includes("harbour.mp4") && names.includes("harbour-mirrored.mp4"),
      ),
    );
    await page.reload();
    await eventuallyTexts(pressed(page), ["DifferentD"]);
    await page.keyboard.press("Control+z");
    await page.getByText("In one cluster of 6").waitFor();
    await eventuallyTexts(pressed(page), []);
    assert.deepEqual(clustersOf(store), before);
  },
);

pageTest(
  "a cluster that is parted while its pair loads is no failure",
  videos,
  async (page, { allowFailedRequests }) => {
    allowFailedRequests();
    await page.route("/api/clusters/*", (route) => route.fulfill({ status: 404, json: { error: "parted" } }));
    await open(page, PAIR);
    await page.getByText("Not in one cluster").waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
  },
);

pageTest("the copy to keep is chosen by a key, and the choice undone", ownStore, async (page, { store }) => {
  await open(page, PAIR);
  await page.keyboard.press("2");
  await page.locator(".pane.query").getByText("Keep: your choice").waitFor();
  assert(clustersOf(store).some(([kept]) => kept === "harbour-mirrored.mp4"));
  await page.keyboard.press("u");
  await page.locator(".pane.item").getByText("Keep: highest resolution").waitFor();
});

pageTest(
  "no resolution is marked for its bars, or against the copy to keep",
  () => copyOf(framings()),
  async (page) => {
    const marked = page.locator("tr", { hasText: "Resolution" }).locator(".more");
    await open(page, pairAddress("framings/plain.mp4", "framings/barred.mp4"));
    await page.getByText("In one cluster of 3").waitFor();
    assert.equal(await marked.count(), 0);
    await open(page, pairAddress("framings/plain.mp4", "framings/large.mp4"));
    await eventuallyTexts(marked, ["320×240 (more)"]);
    await page.keyboard.press("1");
    await page.getByText("Keep: your choice").waitFor();
    assert.equal(await marked.count(), 0);
  },
);

pageTest("a button that is pressed by keyboard passes the focus on", ownStore, async (page) => {
  await open(page, PAIR);
  await page.locator(".pane.item").getByText("Keep: highest resolution").waitFor();
  await page.getByRole("button", { name: "Keep this one" }).press("Enter");
  await page.locator(".pane.query").getByText("Keep: your choice").waitFor();
  await eventuallyTexts(page.locator(":focus"), ["Boats"]);
});

pageTest("fast keys mark the pairs that were on show, in order", ownStore, async (page) => {
  await open(page, "/review");
  const [first, second, , again, skipped, fourth] = await burst(page, "sdusnd");
  assert.equal(again, second);
  assert.equal(new Set([first, second, skipped, fourth]).size, 4);
  await saved(page);
  const verdicts = await Promise.all([first, second, skipped, fourth].map((it) => verdictAt(page, it)));
  assert.deepEqual(verdicts, ["same", "same", null, "different"]);
});

pageTest(
  "verdicts between the commits of an ingest are all kept",
  ownStore,
  async (page, { store, after }) => {
    const arrivals = ["clip.mp4", "stranger.mp4", "packed/harbour-packed.mp4"];
    const stored = async () => (await (await page.request.get("/api/info")).json()).items;
    mkdirSync(path("incoming"));
    const ingest = start("ingest", store, path("incoming"), "--watch", "--interval", "0.1", "--json");
    after(ingest.stop);
    await open(page, "/review");
    const [before, pairs] = [await stored(), []];
    for (const [place, name] of arrivals.entries()) {
      cpSync(path(name), path(`incoming/${place}.mp4`));
      pairs.push(...(await burst(page, "s")));
      await eventually(stored, before + place + 1);
      pairs.push(...(await burst(page, "du")).slice(0, 1));
    }
    await saved(page);
    await ingest.stop();
    const verdicts = await Promise.all(pairs.map((it) => verdictAt(page, it)));
    assert.deepEqual(verdicts, ["same", "same", "same", "same", "same", null]);
  },
);

pageTest("while the store is busy, verdicts wait in order and the review goes on", ownStore, async (page) => {
  const release = await hold(page, "/api/marks");
  await open(page, "/review");
  const pairs = await burst(page, "dsud");
  await page.getByRole("status").getByText("Saving 4").waitFor();
  await page.getByRole("status").getByText("Pair 3").waitFor();
  release();
  await saved(page);
  const verdicts = await Promise.all(pairs.map((it) => verdictAt(page, it)));
  assert.deepEqual(verdicts, ["different", "different", null, "different"]);
});

pageTest("a review comes to its end, and then has nothing left", ownStore, async (page) => {
  await open(page, "/review");
  const end = page.getByText("No pairs are left to review");
  let verdicts = 0;
  for (; !(await end.isVisible()); verdicts++) {
    await page.keyboard.press("s");
    await end.or(page.locator(".pane").first()).waitFor();
  }
  assert.equal(verdicts, 6);
  await page.reload();
  await end.waitFor();
});

pageTest("a review hands its rule for the copy to keep on to the redundant files", videos, async (page) => {
  await page.goto("/review?keep=earliest&since=2030");
  const href = await page.getByRole("link", { name: "List redundant files" }).getAttribute("href");
  assert.equal(href, "/redundant?keep=earliest&since=2030");
});

pageTest("a held key, a double click, typing and the help give no stray verdict", ownStore, async (page) => {
  const marks = [];
  page.on(
    "request",
    (request) => request.url().endsWith("/api/marks") && marks.push(request.postDataJSON().mark),
  );
  await open(page, "/review");
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("s");
  await page.keyboard.up("s");
  await page.getByRole("button", { name: "Same" }).dblclick();
  await page.keyboard.press("Control+Shift+Z");
  await page.keyboard.press("Space");
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("They are different").waitFor();
  await page.keyboard.press("d");
  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").pressSequentially("dusk");
  await page.getByRole("button", { name: "Different" }).focus();
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await saved(page);
  assert.deepEqual(marks, ["same", "same", "different"]);
});

pageTest(
  "verdicts that fail are shown, and are stored later, even after a reload",
  ownStore,
  async (page, { allowFailedRequests }) => {
    allowFailedRequests();
    await page.route("/api/marks", (route) => route.abort());
    await open(page, "/review");
    const pairs = await burst(page, "sd");
    await page.getByRole("alert").getByText("2 verdicts not saved yet").waitFor();
    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await page.getByRole("alert").getByText("2 verdicts not saved yet").waitFor();
    await page.unroute("/api/marks");
    await eventually(() => Promise.all(pairs.map((it) => verdictAt(page, it))), ["same", "different"]);
    await eventuallyTexts(page.locator("#unsaved"), [""]);
  },
);

pageTest(
  "a verdict whose answer is lost counts once, so one undo takes it back",
  ownStore,
  async (page, { allowFailedRequests }) => {
    allowFailedRequests();
    await page.route("/api/marks", (route) => route.fetch().then(() => route.abort()));
    await open(page, PAIR);
    await page.keyboard.press("d");
    await page.getByRole("alert").getByText("1 verdict not saved yet").waitFor();
    await page.keyboard.press("u");
    await page.unrouteAll({ behavior: "wait" });
    await saved(page);
    assert.equal(await verdictAt(page, PAIR), null);
  },
);

pageTest(
  "a verdict that is refused holds back the later ones until it is given up",
  ownStore,
  async (page, { allowFailedRequests }) => {
    allowFailedRequests();
    await page.route(
      "/api/marks",
      (route) => route.fulfill({ status: 404, json: { error: "no such item" } }),
      { times: 1 },
    );
    await open(page, "/review");
    const pairs = await burst(page, "sd");
    await page.getByRole("alert").getByText("No such item").waitFor();
    await page.getByRole("button", { name: "Give this one up" }).click();
    await eventually(() => Promise.all(pairs.map((it) => verdictAt(page, it))), [null, "different"]);
  },
);
