import assert from "node:assert/strict";
import { pageTest, shown } from "./session.js";
import { keyOf, MARKUP, videos } from "./stores.js";

/** The markup in titles, names and URLs must be on the page as text, and have made nothing. */
export async function assertInert(page) {
  await page.getByText(MARKUP).first().waitFor({ state: "attached" });
  assert.equal(
    await page.locator("main :is(script, b, i, [onerror], img[src=x], [href^=javascript])").count(),
    0,
  );
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert(!(await page.locator("main").textContent()).includes("\u202e"));
}

pageTest("a title full of markup stays text in every view", videos, async (page) => {
  const query = `/search?q=${encodeURIComponent(MARKUP)}`;
  for (const view of ["/", "/items", query, `/items/${keyOf("v/meadow.mp4")}`, "/search?q=meadow"]) {
    await page.goto(view);
    await shown(page);
    await assertInert(page);
  }
  await page.getByRole("link", { name: "Tree" }).click();
  await page.locator(".tree").waitFor();
  await assertInert(page);

  await page.locator(".tree a:not(.kept)").click();
  await page.getByRole("button", { name: "Play" }).waitFor();
  await assertInert(page);
  const facts = page.getByRole("region", { name: "Facts" });
  await facts.getByText(String.raw`<b>meadow&"\u{202e}.mp4`).waitFor();
  const links = await facts.getByRole("link").evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
  assert.deepEqual(links, [["https://example.com/%22%3E%3Ci%3E", "noreferrer noopener"]]);
});
