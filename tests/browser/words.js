import assert from "node:assert/strict";
import { eventuallyTexts, pageTest, shown } from "./session.js";
import { videos } from "./stores.js";

async function search(page, words) {
  await page.keyboard.press("/");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  await shown(page);
}

pageTest("words find names, titles and URLs, grouped by cluster", videos, async (page) => {
  const groups = page.locator(".summary h2");
  await page.goto("/");
  await shown(page);
  await search(page, "boats");
  await eventuallyTexts(groups, ["Harbour at dawn"]);
  await eventuallyTexts(page.locator(".tile .label"), ["Boats", "Harbour at dawn"]);
  await search(page, "example.org");
  await eventuallyTexts(groups, ["Harbour at dawn", "Río Grande"]);
  await search(page, "medley");
  await eventuallyTexts(page.locator(".summary"), ["medley.mp4In no cluster"]);
  await search(page, "zebra");
  await page.getByText("Nothing found").waitFor();
  await page.goBack();
  await eventuallyTexts(groups, ["medley.mp4"]);
  assert.equal(await page.getByRole("searchbox").inputValue(), "medley");
});

pageTest(
  "filters narrow the clusters, and a wrong one can be corrected",
  videos,
  async (page, { allowFailedRequests }) => {
    const groups = page.locator(".summary h2");
    const set = async (label, value) => {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press("Enter");
      await shown(page);
    };
    await page.goto("/");
    await page.getByRole("button", { name: "Filters" }).click();
    await set("Site", "example.org");
    await eventuallyTexts(groups, ["Harbour at dawn", "Río Grande"]);
    allowFailedRequests();
    await set("Since", "soon");
    assert.match(await page.locator("main").getByRole("alert").innerText(), /since/i);
    await set("Since", "2021");
    await page.reload();
    await eventuallyTexts(groups, ["Río Grande"]);
    await set("Least length", "1:00");
    await page.getByText("No cluster passes these filters").waitFor();
  },
);
