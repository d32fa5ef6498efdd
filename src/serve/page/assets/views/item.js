// One item, and the stored ones that are most like it.

import { chosen, clusterPage, itemRoute, pairPage } from "../address.js";
import { get } from "../api.js";
import { fill, html } from "../dom.js";
import { factsTable } from "../parts/facts.js";
import { method, methodChoices } from "../parts/filters.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { hitTable, hitTile } from "../parts/hits.js";
import { failure, message } from "../parts/message.js";
import { Lock } from "../players/lock.js";
import { storedPlayer } from "../players/stored.js";
import { transport } from "../players/transport.js";
import { pairPlot } from "../plots/plane.js";
import { label, plain } from "../text.js";

const MAX_NEIGHBOURS = 24;

/** @param {import("../router.js").Context} context */
export async function itemView({ info, operand, signal }) {
  /** @type {Item} */
  const item = await get(itemRoute(decodeURIComponent(operand)), {}, signal);
  const cluster = item.cluster && html("a", { class: "button", href: clusterPage(item.hash) }, "Its cluster");
  const top = heading(foreign(label(item)), foreign(item.name), methodChoices(info), cluster);
  const facts = factsTable([item], ["Value"]);
  // A search can take seconds, and the rest need not wait for it.
  const alike = html("div", { class: "stack" }, html("p", { class: "card placeholder" }, "Searching…"));
  neighbours(item, info, signal)
    .catch(failure)
    .then((found) => fill(alike, found));
  const content =
    info.kind === "points"
      ? [alike, facts]
      : [html("div", { class: "halves" }, playback(item, signal), facts), alike];
  return { title: plain(label(item)), content: [top, content] };
}

/**
 * @param {Item} item
 * @param {AbortSignal} signal
 */
function playback(item, signal) {
  const player = storedPlayer(item, signal);
  const lock = new Lock({ item: player }, [], signal);
  lock.seek("item", Number(chosen("at").at) || 0);
  return html(
    "div",
    { class: "stack" },
    player.element,
    transport(lock, { item: "the video", query: "" }, signal),
  );
}

/**
 * @param {Item} item
 * @param {Info} info
 * @param {AbortSignal} signal
 */
async function neighbours(item, info, signal) {
  /** @type {Hits} */
  const found = await get("/api/search", { item: item.key, top: MAX_NEIGHBOURS, ...method() }, signal);
  const hits = found.hits.filter((hit) => hit.details.key !== item.key);
  const [nearest] = hits;
  if (!nearest) return message("search", "Nothing like it", "No other item in this store matches this one.");
  const hrefOf = (/** @type {Hit} */ hit) => pairPage(item, hit.details);
  const card = (/** @type {string} */ title, /** @type {Node} */ body) =>
    html("section", { class: "card stack" }, html("h2", {}, title), body);
  if (info.kind !== "points") {
    const tiles = html(
      "ul",
      { class: "tiles" },
      hits.map((hit) => hitTile(hit, hrefOf(hit))),
    );
    return card(info.kind === "video" ? "Videos that share footage with it" : "Nearest videos", tiles);
  }
  /** @type {Pair} */
  const pair = await get("/api/pair", { item: item.key, query: nearest.details.key, ...method() }, signal);
  const plot = pair.plane && card("With the nearest, on their principal axes", pairPlot(pair.plane, pair));
  return html("div", { class: "halves" }, card(`Nearest by ${pair.measure}`, hitTable(hits, hrefOf)), plot);
}
