import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { assertInert } from "./markup.js";
import { eventually, pageTest } from "./session.js";
import { path, simdb, videos } from "./stores.js";

pageTest("the report stands alone, with its pictures and no script", null, async (page) => {
  simdb("clusters", videos(), "--html", "report.html");
  const requests = [];
  page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  const { href } = pathToFileURL(path("report.html"));
  await page.goto(href);
  assert.deepEqual(requests, [href]);
  assert.equal(await page.locator("script").count(), 0);
  assert.equal(await page.locator(".cluster").count(), 3);
  assert.match(
    await page.locator(".kept").first().innerText(),
    /Harbour at dawn.*320×240.*example\.org.*Highest resolution/s,
  );
  assert.equal(
    await page
      .locator(".cluster")
      .first()
      .evaluate((it) => getComputedStyle(it).display),
    "grid",
  );
  await eventually(
    () => page.locator("img").evaluateAll((all) => all.filter((it) => it.naturalWidth).length),
    10,
  );
  await assertInert(page);
});
