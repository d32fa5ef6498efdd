import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, eventuallyTexts, pageTest, pairAddress, shown } from "./session.js";
import { clustersOf, copyOf, keyOf, path, simdb, videos } from "./stores.js";

const link = (page, name) => page.getByRole("link", { name, exact: true });

pageTest("clusters are rows of pictures and facts, largest gain first", videos, async (page, { store }) => {
  await page.goto("/");
  await shown(page);
  const names = await page
    .locator(".cluster")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll(".label")].map(({ title }) => title.split("/").pop())),
    );
  assert.deepEqual(
    names,
    clustersOf(store).map((row) => row.map((name) => name.replace("\u202e", "\\u{202e}"))),
  );
  const first = page.locator(".cluster").first();
  assert.match(await first.locator(".summary").innerText(), /B to gain.*6 videos on 2 sites.*2015-03-01/s);
  assert.match(
    await first.locator(".kept").innerText(),
    /Keep.*0:12.*Harbour at dawn.*320×240 · [\d.]+ .B.*example\.org.*2015-03-01.*Highest resolution/s,
  );
  assert.match(await first.locator(".tile", { hasText: "harbour-gone" }).innerText(), /File is gone/);
  const loaded = () =>
    first.locator("img[src*=poster]").evaluateAll((all) => all.filter((it) => it.naturalWidth).length);
  await eventually(loaded, 6);
});

pageTest("each view has an address, and back, forward and reload keep to it", videos, async (page) => {
  const heading = page.getByRole("heading", { level: 1 });
  await page.goto("/");
  await link(page, "Tree").first().click();
  await eventuallyTexts(heading, ["Harbour at dawn"]);
  assert.equal(await page.locator(".tree a").count(), 6);
  assert.equal(await page.locator(".tree .branches path").count(), 5);
  await page.locator(".tiles").getByText("Boats").click();
  await eventuallyTexts(heading, ["Compare"]);
  assert(page.url().endsWith(pairAddress("v/harbour.mp4", "v/harbour-mirrored.mp4")));
  await page.reload();
  await eventuallyTexts(page.locator(".pane h2"), ["Harbour at dawn", "Boats"]);
  await page.goBack();
  await eventuallyTexts(heading, ["Harbour at dawn"]);
  await page.goBack();
  await eventuallyTexts(heading, ["Clusters"]);
  await page.goForward();
  await eventuallyTexts(heading, ["Harbour at dawn"]);
  assert.equal(await page.title(), "Harbour at dawn · simdb");
});

pageTest("pages follow each other, and lead back", videos, async (page) => {
  await page.route("/api/clusters?*", (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(/limit=\d+/, "limit=1"),
    }),
  );
  await page.goto("/");
  await shown(page);
  const titles = page.locator(".summary h2");
  const seen = [];
  for (;;) {
    seen.push(await titles.textContent());
    if ((await link(page, "Next page").count()) === 0) break;
    await link(page, "Next page").click();
    await shown(page);
  }
  assert.equal(new Set(seen).size, 3);
  await page.reload();
  await eventuallyTexts(titles, [seen[2]]);
  await link(page, "Previous page").click();
  await eventuallyTexts(titles, [seen[1]]);
});

pageTest("common footage leads to its moment, and statistics to their videos", videos, async (page) => {
  await page.goto("/common");
  await eventuallyTexts(page.locator(".cluster .label"), ["show-7.mp4", "show-8.mp4", "show-9.mp4"]);
  await link(page, "show-8.mp4").click();
  await page.locator(".stage video").waitFor();
  await link(page, "Statistics").click();
  await eventuallyTexts(page.locator(".figures dd").first(), ["15"]);
  assert.match(await page.locator(".bars li", { hasText: "example.org" }).innerText(), /example\.org\s+2/);
  await link(page, "2019").click();
  await eventuallyTexts(page.locator(".tile .label"), ["Boats"]);
});

pageTest(
  "the redundant list downloads as the command prints it",
  () => copyOf(videos()),
  async (page, { store }) => {
    await page.goto("/?site=example.org&since=2022");
    await link(page, "Clear").click();
    await shown(page);
    await page.locator(".cluster", { hasText: "Río" }).getByRole("link", { name: "Tree" }).click();
    await shown(page);
    await link(page, "Redundant files").click();
    await page.getByLabel("Format of the list").selectOption("null");
    await page.getByRole("button", { name: "Check the files" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      link(page, "Download the list").click(),
    ]);
    const list = readFileSync(await download.path(), "utf8");
    assert.equal(list, `${path("v/river2.mp4")}\0`);
    assert.equal(list, simdb("clusters", store, "--item", "v/river.mp4", "--redundant", "-0"));
  },
);

function emptied() {
  const store = copyOf(videos());
  simdb("remove", store, "-r", "v");
  return store;
}

pageTest("an empty store says what to do", emptied, async (page) => {
  for (const view of ["/", "/items", "/statistics"]) {
    await page.goto(view);
    await page.getByText(/Add videos with simdb ingest/).waitFor();
  }
  await page.goto("/review");
  await page.getByText("No pairs are left to review").waitFor();
});

pageTest("a failure is shown, and can be tried again", videos, async (page, { allowFailedRequests }) => {
  allowFailedRequests();
  const alert = page.locator("main").getByRole("alert");
  await page.goto(`/items/${keyOf("v/never.mp4")}`);
  assert.match(await alert.innerText(), /never\.mp4/);
  await page.route("/api/**", (route) => route.abort());
  await link(page, "Clusters").click();
  await alert.getByText("The server does not answer").waitFor();
  await page.unroute("/api/**");
  await page.getByRole("button", { name: "Try again" }).click();
  await page.locator(".cluster").first().waitFor();
});

pageTest(
  "on a phone no view is wider than the screen, and every control has a name",
  videos,
  async (page) => {
    await page.setViewportSize({ width: 390, height: 800 });
    const pair = pairAddress("v/desert.mp4", "v/medley.mp4");
    for (const view of [
      "/?until=2030",
      "/search?q=meadow",
      "/find",
      "/items",
      "/common",
      "/statistics",
      "/redundant",
      pair,
    ]) {
      await page.goto(view);
      await (view === pair ? page.locator(".segments").waitFor() : shown(page));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, view);
      const unnamed = /- (button|link|slider|textbox|searchbox|combobox|img)(?! ")/;
      assert.doesNotMatch(await page.locator("body").ariaSnapshot(), unnamed, view);
    }
  },
);
