// The hits of a search, best first.

import { html } from "../dom.js";
import * as text from "../text.js";
import { conclusion } from "./finding.js";
import { foreign } from "./foreign.js";
import { tile } from "./tile.js";

/**
 * A video's tile, at the moment that was found.
 * @param {Hit} hit
 * @param {string} href
 */
export function hitTile(hit, href) {
  const best = hit.segments?.[0];
  const role = best ? text.percent(hit.score ?? 0) : undefined;
  const place =
    best &&
    (best.item_end > best.item_start
      ? text.span(best.item_start, best.item_end)
      : text.moment(best.item_start));
  const words = best && hit.match ? `Found at ${place}` : conclusion(hit);
  const at = best && (best.item_start + best.item_end) / 2;
  return tile(hit.details, { href, role, at }, html("p", { class: hit.match ? "reason" : "soft" }, words));
}

/**
 * Point sets, which have no pictures.
 * @param {Hit[]} hits
 * @param {(hit: Hit) => string} hrefOf
 */
export function hitTable(hits, hrefOf) {
  const isTest = hits.some((hit) => hit.p_value != null);
  const cell = (/** @type {"td" | "th"} */ tag, /** @type {string} */ words) =>
    html(tag, { class: "number" }, words);
  const rows = hits.map((hit) => {
    const { details, segments: [best] = [] } = hit;
    const link = html(
      "a",
      { href: hrefOf(hit), title: text.plain(details.name) },
      foreign(text.label(details)),
    );
    const shared =
      best && html("span", { class: "soft" }, ` shares ${text.span(best.item_start, best.item_end)}`);
    return html(
      "tr",
      {},
      html("td", {}, link, shared),
      cell("td", text.whole(details.points)),
      cell("td", text.figure(hit.distance)),
      isTest && cell("td", hit.p_value == null ? "–" : text.figure(hit.p_value)),
    );
  });
  const names = [
    html("th", {}, "Set"),
    cell("th", "Points"),
    cell("th", "Distance"),
    isTest && cell("th", "P-value"),
  ];
  return html(
    "table",
    { "aria-label": "Nearest sets" },
    html("thead", {}, html("tr", {}, names)),
    html("tbody", {}, rows),
  );
}
