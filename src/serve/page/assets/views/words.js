// The items that have some words, grouped by cluster.

import { chosen, grouping, itemPage, pairPage } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { clusterRow, memberTile, ROW_MEMBERS, tileRow } from "../parts/cluster.js";
import { filterForm, filters, isFiltered } from "../parts/filters.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { failure, message } from "../parts/message.js";
import { pager } from "../parts/pager.js";
import { tile } from "../parts/tile.js";
import { label, plain } from "../text.js";

const PAGE_GROUPS = 20;

/** @param {import("../router.js").Context} context */
export async function wordsView({ info, signal }) {
  const { q } = chosen("q");
  if (!q)
    return {
      title: "Search",
      content: [message("search", "Search by words", "Type them into the field above.")],
    };
  const { form, toggle } = filterForm(info);
  const top = heading(
    ["Results for “", foreign(q), "”"],
    "In names, titles and URLs, grouped by cluster",
    toggle,
  );
  return { title: plain(q), content: [top, form, await list(info, signal).catch(failure)] };
}

/**
 * @param {Info} info
 * @param {AbortSignal} signal
 */
async function list(info, signal) {
  const parameters = {
    ...chosen("q", "after"),
    ...grouping(),
    ...filters(),
    limit: PAGE_GROUPS,
    members: ROW_MEMBERS,
  };
  /** @type {Paged<"groups", Group>} */
  const { groups, next } = await get("/api/words", parameters, signal);
  const advice = `No name, title or URL has all of these words${isFiltered() ? " within the filters" : ""}.`;
  const nothing = groups.length === 0 && next === null && message("search", "Nothing found", advice);
  return [...groups.map((group) => groupRow(group, info)), nothing, pager(next)];
}

/**
 * What was found, and after it the copy to keep if the words missed that.
 * @param {Group} group
 * @param {Info} info
 */
function groupRow({ items, cluster }, info) {
  if (!cluster) {
    const summary = [html("h2", {}, foreign(label(items[0]))), html("p", { class: "soft" }, "In no cluster")];
    return tileRow(
      summary,
      items.map((item) => tile(item, { href: itemPage(item) })),
    );
  }
  const [kept] = cluster.items;
  const tiles = items.map((item) => {
    const member = cluster.items.find(({ key }) => key === item.key);
    return member ? memberTile(cluster, member) : tile(item, { href: pairPage(kept, item) });
  });
  if (!items.some(({ key }) => key === kept.key)) tiles.push(memberTile(cluster, kept));
  return clusterRow(cluster, info, tiles);
}
