import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, eventuallyTexts, hold, pageTest, shown } from "./session.js";
import { path, videos } from "./stores.js";

/** Sends a file as the browser does for a drop or a paste. */
function hand(page, kind, name) {
  return page.evaluate(
    ([kind, name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(
        kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options),
      );
    },
    [kind, name, [...readFileSync(path(name))]],
  );
}

const times = (page) =>
  page.locator("video").evaluateAll((all) => all.map((it) => Math.round(it.currentTime)));

pageTest(
  "a clip dropped on any view is found, with progress, and plays beside its source",
  videos,
  async (page) => {
    const release = await hold(page, "/api/search?*");
    await page.goto("/statistics");
    await shown(page);
    await hand(page, "drop", "clip.mp4");
    await page.getByRole("progressbar").waitFor();
    release();
    await eventuallyTexts(page.locator(".pane h2"), ["desert.mp4", "clip.mp4"]);
    assert.match(await page.locator(".finding").innerText(), /An excerpt/);
    await eventually(() => times(page), [7, 1]);

    await page.reload();
    await eventuallyTexts(page.locator(".tile .label"), ["desert.mp4"]);
    await page.getByText("Drop the file again").waitFor();
  },
);

pageTest("a pasted screenshot is found at its moment", videos, async (page) => {
  await page.goto("/find");
  await shown(page);
  await hand(page, "paste", "screenshot.png");
  await eventuallyTexts(page.locator(".pane h2"), ["desert.mp4", "screenshot.png"]);
  await eventually(() => times(page), [8]);
  await eventually(() => page.locator(".pane.query img").evaluate((it) => it.naturalWidth), 192);
});

pageTest("of equal hits, one whose file is there plays", videos, async (page) => {
  await page.goto("/find");
  await shown(page);
  await hand(page, "drop", "gone.mp4");
  await eventuallyTexts(page.locator(".tile .label").first(), ["harbour-gone.mp4"]);
  await page.locator(".pane.item video").waitFor();
});

pageTest("a chosen file without a match is told from one that cannot be read", videos, async (page) => {
  const choose = async (name) => {
    const opened = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Choose a file" }).click();
    await (await opened).setFiles(path(name));
  };
  await page.goto("/find");
  await choose("stranger.mp4");
  await page.getByRole("heading", { name: "No match" }).waitFor();
  await choose("notes.txt");
  await page.locator("main").getByRole("alert").waitFor();
  assert.equal(await page.getByText("No match").count(), 0);
});
