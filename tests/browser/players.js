import assert from "node:assert/strict";
import { eventually, eventuallyTexts, pageTest, pairAddress } from "./session.js";
import { videos } from "./stores.js";

/** The footage changes wholly in half a second, so only about the same moment correlates this well. */
const SAME_PICTURE = 0.85;

const slider = (page, which) => page.getByRole("slider", { name: `Moment in the ${which} video` });
const video = (page, side) => page.locator(`.pane.${side} video`);
const timeOf = (page, side) => video(page, side).evaluate((it) => it.currentTime);

async function open(page, item, query) {
  await page.goto(pairAddress(item, query));
  await page.getByRole("button", { name: "Play" }).waitFor();
}

/** Whether the pixels that the two players really show are of one moment. */
function showSamePicture(page, isMirrored = false) {
  return page.locator(".picture > *").evaluateAll(
    (surfaces, [isMirrored, least]) => {
      if (surfaces.some((it) => it.seeking || it.readyState < 2)) return false;
      const [a, b] = surfaces.map((surface, side) => {
        const canvas = new OffscreenCanvas(32, 24).getContext("2d");
        if (side === 1 && isMirrored) canvas.setTransform(-1, 0, 0, 1, 32, 0);
        canvas.drawImage(surface, 0, 0, 32, 24);
        const greens = [...canvas.getImageData(0, 0, 32, 24).data.filter((_, place) => place % 4 === 1)];
        const mean = greens.reduce((sum, it) => sum + it) / greens.length;
        return greens.map((it) => it - mean);
      });
      const dot = (x, y) => x.reduce((sum, it, place) => sum + it * y[place], 0);
      return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) > least;
    },
    [isMirrored, SAME_PICTURE],
  );
}

/** Seeks, and waits until both have followed. */
async function assertLockedAt(page, seconds, isMirrored) {
  await slider(page, "first").fill(String(seconds));
  await eventually(
    async () => [await timeOf(page, "item"), await showSamePicture(page, isMirrored)],
    [seconds, true],
  );
}

/** Plays until something holds, and pauses. A slow machine can miss that before the end, and then starts again. */
async function playUntil(page, holds) {
  await eventually(async () => {
    if (await page.getByRole("button", { name: "Play" }).isVisible()) await page.keyboard.press("Space");
    return holds();
  }, true);
  await page.evaluate(() => document.querySelector("[aria-label=Pause]")?.click());
}

const playPast = (page, side, seconds) => playUntil(page, async () => (await timeOf(page, side)) > seconds);

pageTest("two players seek, step and play together, and a mirror can be undone", videos, async (page) => {
  await open(page, "v/harbour.mp4", "v/harbour-mirrored.mp4");
  assert.match(await page.locator(".finding").innerText(), /Same footage.*Mirrored/s);
  assert.match(await video(page, "query").getAttribute("src"), /\/file$/);
  await assertLockedAt(page, 8, true);
  assert.equal(await showSamePicture(page, false), false);
  for (const key of [".", ".", ".", ","]) await page.keyboard.press(key);
  await eventually(async () => Math.floor((await timeOf(page, "item")) * 12), 8 * 12 + 2);

  await assertLockedAt(page, 1, true);
  await playPast(page, "query", 2);
  await eventually(
    () => page.locator("video").evaluateAll((all) => all.map((it) => it.paused)),
    [true, true],
  );
  await eventually(() => showSamePicture(page, true), true);

  const isFlipped = () =>
    page
      .locator(".pane.query .picture")
      .evaluate((it) => new DOMMatrix(it.style.transform.split(" translate")[0]).a < 0);
  assert.equal(await isFlipped(), false);
  await page.keyboard.press("a");
  assert.equal(await isFlipped(), true);
});

pageTest("a faster copy stays locked, also while playing", videos, async (page) => {
  await open(page, "v/harbour.mp4", "v/harbour-faster.mp4");
  assert.match(await page.locator(".finding").innerText(), /1\.2\d× speed/);
  await assertLockedAt(page, 10);
  await assertLockedAt(page, 2);
  const isSlowedAndLocked = async () =>
    (await video(page, "query").evaluate(
      (it) => !it.paused && it.currentTime > 2 && it.playbackRate < 0.9,
    )) && showSamePicture(page);
  await playUntil(page, isSlowedAndLocked);
});

pageTest("a codec that the browser lacks is transcoded, and seeks", videos, async (page) => {
  await open(page, "v/harbour.mp4", "v/harbour-old.avi");
  await eventuallyTexts(page.locator(".pane.query .role"), ["Transcoded"]);
  await assertLockedAt(page, 10.5);
  await assertLockedAt(page, 3);
  await playPast(page, "query", 4.5);
  await eventually(() => showSamePicture(page), true);
});

pageTest("a member of a compressed archive seeks", videos, async (page) => {
  await open(page, "v/harbour.mp4", "v/bundle.tar.gz#packed/harbour-packed.mp4");
  await assertLockedAt(page, 9);
  await assertLockedAt(page, 2);
  assert.equal(await video(page, "query").evaluate((it) => it.videoWidth), 176);
});

pageTest("stored thumbnails stand in for a file that is gone", videos, async (page) => {
  await open(page, "v/harbour.mp4", "v/harbour-gone.mp4");
  await page.locator(".pane.query").getByText("Stored thumbnails").waitFor();
  await assertLockedAt(page, 9);
  await assertLockedAt(page, 3);
});

pageTest(
  "when a file fails to play, the next way takes over at that moment",
  videos,
  async (page, { allowFailedRequests }) => {
    allowFailedRequests();
    await page.route("**/file", (route) => route.abort());
    await open(page, "v/harbour.mp4", "v/harbour-mirrored.mp4");
    await eventuallyTexts(page.locator(".pane .role"), ["Transcoded", "Transcoded"]);
    await eventually(() => showSamePicture(page, true), true);
  },
);

pageTest("each of several segments locks, and footage between them is marked", videos, async (page) => {
  await open(page, "v/desert.mp4", "v/medley.mp4");
  assert.equal(await page.locator(".ribbons path").count(), 2);
  const moments = async () => [
    Math.round(await timeOf(page, "item")),
    Math.round(await timeOf(page, "query")),
  ];
  await page.getByRole("list", { name: "Shared segments" }).getByRole("button").first().click();
  await eventually(moments, [11, 1]);
  await page.keyboard.press("]");
  await eventually(moments, [2, 11]);
  await eventually(() => showSamePicture(page), true);
  await slider(page, "second").fill("7.5");
  await page.locator(".pane.item").getByText("This moment is not in this video").waitFor();
  await assertLockedAt(page, 13);
});
