// What the store holds, in figures and plots.

import { address, clusterPage } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { heading } from "../parts/heading.js";
import { emptyStore } from "../parts/message.js";
import { barChart } from "../plots/bars.js";
import * as text from "../text.js";

/** Clusters up to this size get a column each, and larger ones share a column for each doubling. */
const SINGLE_SIZES = 8;

/** @param {import("../router.js").Context} context */
export async function statisticsView({ info, signal }) {
  const title = "Statistics";
  const top = heading(title, text.plain(info.store));
  if (info.items === 0) return { title, content: [top, emptyStore(info)] };
  /** @type {Statistics} */
  const statistics = await get("/api/statistics", {}, signal);
  const { clusters, sites, years, lengths, resolutions, codecs, file_sizes, point_counts } = statistics;
  const isVideo = info.kind !== "points";
  const nouns = isVideo ? "Videos" : "Sets";
  const figures = {
    [nouns]: text.whole(info.items),
    Footage: isVideo && text.duration(info.seconds),
    Files: isVideo && text.size(statistics.size_bytes),
    Points: !isVideo && text.whole(info.points),
    Dimensions: !isVideo && text.whole(info.space.dimension),
    Clusters: clusters && text.whole(clusters.count),
    "In a cluster": clusters && text.percent(clusters.items / info.items),
    "Size of the store": text.size(info.size_bytes),
  };
  const cards = Object.entries(figures).map(
    ([name, value]) =>
      value && html("div", { class: "card" }, html("dt", { class: "soft" }, name), html("dd", {}, value)),
  );
  const largest = (clusters?.largest ?? []).map(({ id, name, size }) => ({
    label: text.fileName(name),
    value: size,
    href: clusterPage(id),
  }));
  const charts = [
    barChart("Clusters by size", "columns", sizeBars(clusters?.sizes ?? [])),
    barChart(
      `${nouns} by year`,
      "columns",
      bars(years, (year) => /^\d+$/.test(year) && { since: year, until: year }),
    ),
    barChart("Largest clusters", "bars", largest),
    barChart(
      `${nouns} by site`,
      "bars",
      bars(sites, (site) => site !== "other" && { site }),
    ),
    barChart("Videos by length", "bars", bars(lengths)),
    barChart("Videos by resolution", "bars", bars(resolutions)),
    barChart("Videos by file size", "bars", bars(file_sizes)),
    !isVideo && barChart("Sets by number of points", "bars", bars(point_counts)),
    barChart("Videos by codec", "bars", bars(codecs)),
  ];
  return {
    title,
    content: [top, html("dl", { class: "figures" }, cards), html("div", { class: "charts" }, charts)],
  };
}

/**
 * @param {Tally[]} tallies
 * @param {(label: string) => import("../address.js").Parameters | false} [filterOf] The filter that lists a bar's items.
 */
function bars(tallies, filterOf) {
  if (!tallies.some(({ label, items }) => label !== null && items > 0)) return [];
  return tallies.map(({ label, items }) => {
    const filter = label !== null && filterOf?.(label);
    return {
      label: label ?? "unknown",
      value: items,
      isUnknown: label === null,
      href: filter ? address("/items", filter) : undefined,
    };
  });
}

/** @param {ClusterCounts["sizes"]} sizes */
function sizeBars(sizes) {
  const largest = Math.max(0, ...sizes.map(({ size }) => size));
  const columns = [];
  for (let least = 2; least <= largest; ) {
    const most = least <= SINGLE_SIZES ? least : 2 * (least - 1);
    const value = sizes.reduce(
      (sum, { size, count }) => sum + (least <= size && size <= most ? count : 0),
      0,
    );
    columns.push({ label: least === most ? String(most) : `${least}–${most}`, value });
    least = most + 1;
  }
  return columns;
}
