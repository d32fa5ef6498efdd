// A cluster as a row of tiles.

import { clusterPage, itemPage, pairPage } from "../address.js";
import { html } from "../dom.js";
import * as text from "../text.js";
import { foreign } from "./foreign.js";
import { tile } from "./tile.js";

/** As many tiles as fill whole rows at most widths, without pushing the next cluster out of sight. */
export const ROW_MEMBERS = 12;

/**
 * A member's tile, which leads to its comparison with the copy to keep.
 * @param {Cluster} cluster
 * @param {Member} member
 */
export function memberTile(cluster, member) {
  const [kept] = cluster.items;
  const isKept = member.key === kept.key;
  return tile(member, {
    href: isKept ? itemPage(member) : pairPage(kept, member),
    role: isKept ? "keep" : member.role,
    reason: isKept ? cluster.reason : undefined,
    remarks: member.remarks,
    isDimmed: !member.selected,
  });
}

/**
 * `5 videos on 3 sites`.
 * @param {Cluster} cluster
 * @param {Info} info
 */
export function extent({ size, sites }, info) {
  return (
    text.count(size, text.noun(info)) + (sites.length > 1 ? ` on ${text.count(sites.length, "site")}` : "")
  );
}

/**
 * @param {Cluster} cluster
 * @param {Info} info
 * @param {HTMLElement[]} [tiles] By default those of its members.
 */
export function clusterRow(
  cluster,
  info,
  tiles = cluster.items.map((member) => memberTile(cluster, member)),
) {
  const [kept, other] = cluster.items;
  const href = clusterPage(kept.hash);
  const summary = [
    info.kind !== "points" &&
      html("p", { class: "gain" }, html("strong", {}, text.size(cluster.gain_bytes)), " to gain"),
    html("h2", {}, html("a", { href }, foreign(text.label(kept)))),
    html("p", { class: "soft" }, extent(cluster, info)),
    cluster.earliest_date && html("p", { class: "soft" }, `First seen ${text.day(cluster.earliest_date)}`),
    html(
      "div",
      { class: "row" },
      other && html("a", { class: "button", href: pairPage(kept, other) }, "Compare"),
      html(
        "a",
        { class: "button", href },
        cluster.size > tiles.length ? `All ${text.whole(cluster.size)}` : "Tree",
      ),
    ),
  ];
  return tileRow(summary, tiles);
}

/**
 * @param {import("../dom.js").Child} summary
 * @param {HTMLElement[]} tiles
 */
export function tileRow(summary, tiles) {
  const parts = [html("div", { class: "summary" }, summary), html("ul", { class: "tiles" }, tiles)];
  return html("article", { class: "card cluster" }, parts);
}
