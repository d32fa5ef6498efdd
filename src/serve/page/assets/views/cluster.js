// One cluster: its members and its spanning tree.

import { address, chosen, grouping } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { extent, memberTile } from "../parts/cluster.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { icon } from "../parts/icon.js";
import { pager } from "../parts/pager.js";
import { treePlot } from "../plots/tree.js";
import * as text from "../text.js";

/** The tree needs all members at once. More than this would be a blot. */
const MAX_MEMBERS = 10_000;
const PAGE_MEMBERS = 60;

/** @param {import("../router.js").Context} context */
export async function clusterView({ info, operand, signal }) {
  /** @type {Cluster} */
  const cluster = await get(`/api/clusters/${operand}`, { members: MAX_MEMBERS, ...grouping() }, signal);
  const { items, size, earliest_date } = cluster;
  const title = text.label(items[0]);
  const facts = [
    extent(cluster, info),
    info.kind !== "points" && `${text.size(cluster.gain_bytes)} to gain`,
    earliest_date && `first seen ${text.day(earliest_date)}`,
    `density ${cluster.density.toFixed(2)}`,
  ];
  const href = address("/redundant", { cluster: cluster.id, ...grouping() });
  const redundant =
    info.kind === "video" && html("a", { class: "button", href }, icon("download"), "Redundant files");

  const first = Math.max(0, Number(chosen("after").after) || 0);
  const end = first + PAGE_MEMBERS;
  const tiles = items.slice(first, end).map((member) => memberTile(cluster, member));
  const range = `${text.whole(first + 1)} to ${text.whole(first + tiles.length)} of ${text.whole(size)}`;
  const members = html(
    "section",
    { class: "card stack" },
    html("h2", {}, tiles.length < size ? `Members ${range}` : "Members"),
    html("ul", { class: "tiles" }, tiles),
    pager(end < items.length ? end : null),
  );
  const advice =
    "The best matches that join all members, from the copy to keep outwards. Choose a member to see its match.";
  const cut = items.length < size && ` It shows the first ${text.whole(items.length)} members.`;
  const tree = html(
    "section",
    { class: "card stack" },
    html("div", {}, html("h2", {}, "Spanning tree"), html("p", { class: "soft" }, advice, cut)),
    treePlot(cluster, info),
  );
  const top = heading(foreign(title), facts.filter(Boolean).join(" · "), redundant);
  return { title: text.plain(title), content: [top, members, tree] };
}
