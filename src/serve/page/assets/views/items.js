// Everything in the store, by name.

import { chosen, itemPage } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { filterForm, filters } from "../parts/filters.js";
import { heading } from "../parts/heading.js";
import { emptyStore, failure, message } from "../parts/message.js";
import { pager } from "../parts/pager.js";
import { tile } from "../parts/tile.js";
import { storePlot } from "../plots/plane.js";
import { count, noun } from "../text.js";

const PAGE_ITEMS = 60;
/** More dots would hide each other. */
const MAX_DOTS = 2000;

/** @param {import("../router.js").Context} context */
export async function itemsView({ info, signal }) {
  const title = info.kind === "points" ? "Sets" : "Videos";
  const subtitle = `${count(info.items, noun(info))}, by name`;
  if (info.items === 0) return { title, content: [heading(title, subtitle), emptyStore(info)] };
  const { form, toggle } = filterForm(info);
  return {
    title,
    content: [heading(title, subtitle, toggle), form, await list(info, signal).catch(failure)],
  };
}

/**
 * @param {Info} info
 * @param {AbortSignal} signal
 */
async function list(info, signal) {
  const { after } = chosen("after");
  /** @type {Paged<"items", Item>} */
  const { items, next } = await get("/api/items", { ...filters(), after, limit: PAGE_ITEMS }, signal);
  if (items.length === 0 && next === null)
    return [message("filter", "Nothing is here", "Widen or clear any filters."), pager(next)];
  const tiles = html(
    "ul",
    { class: "card tiles" },
    items.map((item) => tile(item, { href: itemPage(item) })),
  );
  return [info.kind === "points" && !after && (await overview(signal)), tiles, pager(next)];
}

/** @param {AbortSignal} signal */
async function overview(signal) {
  /** @type {StorePlane} */
  const plane = await get("/api/plane", { ...filters(), limit: MAX_DOTS }, signal);
  const sets = `${plane.items.length === MAX_DOTS ? "the first " : ""}${count(plane.items.length, "set")}`;
  const advice = `A dot for the mean of each of ${sets}. Choose one to see its neighbours.`;
  const words = html("div", {}, html("h2", {}, "Principal components"), html("p", { class: "soft" }, advice));
  return html("section", { class: "card stack" }, words, storePlot(plane));
}
