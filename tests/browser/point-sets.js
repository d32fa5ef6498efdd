import assert from "node:assert/strict";
import { eventually, eventuallyTexts, pageTest } from "./session.js";
import { keyOf, path, pointSets, simdb } from "./stores.js";

const neighbours = (page) => page.getByRole("table", { name: "Nearest sets" }).getByRole("link");

pageTest("sets are listed by cluster, and plotted on their principal axes", pointSets, async (page) => {
  await page.goto("/");
  await eventually(() => page.locator(".cluster").count(), 3);
  await page.getByRole("link", { name: "Sets" }).click();
  await eventually(() => page.locator(".plane circle").count(), 15);
  await page.locator(".plane a", { hasText: "cedar-4" }).click();
  await eventuallyTexts(page.getByRole("heading", { level: 1 }), ["cedar-4.csv"]);
});

pageTest(
  "neighbours follow the chosen measure, and a pair shows its links",
  pointSets,
  async (page, { store }) => {
    await page.goto(`/items/${keyOf("sets/ash-0.csv")}`);
    await page.getByText("Nearest by sliced").waitFor();
    await page.getByLabel("Measure").selectOption("dtw");
    await page.getByText("Nearest by dtw").waitFor();
    const lines = simdb(
      "search",
      store,
      "--item",
      "sets/ash-0.csv",
      "--measure",
      "dtw",
      "--top",
      "24",
      "--json",
    );
    const expected = lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).item.split("/").pop());
    await eventuallyTexts(neighbours(page), expected);

    await neighbours(page).first().click();
    await eventuallyTexts(page.locator(".pane h2"), ["ash-0.csv", "ash-1.csv"]);
    await page.getByText("24 links by dtw").waitFor();
    await eventually(() => page.locator(".plane circle").count(), 48);
    assert.match(await page.locator(".finding").innerText(), /Distance [\d.]+/);
  },
);

pageTest("a table of points finds its nearest set", pointSets, async (page) => {
  await page.goto("/find");
  await page.locator("input[type=file]").setInputFiles(path("unknown.csv"));
  await eventuallyTexts(neighbours(page).first(), ["birch-2.csv"]);
});

pageTest("a threshold holds from the clusters to a pair", pointSets, async (page) => {
  await page.goto("/?threshold=1000");
  await eventually(() => page.locator(".cluster").count(), 1);
  await page.locator(".tile").getByRole("link", { name: "birch-2.csv" }).click();
  await page.getByText("In one cluster of 15").waitFor();
});
