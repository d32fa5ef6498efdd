// The facts of one item, or of two side by side.

import { html } from "../dom.js";
import * as text from "../text.js";
import { foreign, foreignLink } from "./foreign.js";

/** @type {Record<NonNullable<Item["presence"]>, string>} */
const PRESENCE = {
  present: "On disk",
  changed: "Changed since it was stored",
  missing: "Gone",
  offline: "On a drive that is offline",
  unreadable: "Cannot be reached",
  untracked: "Not stored from a file",
};

/** The metadata that `origin` already tells. */
const ORIGIN_KEYS = ["title", "url", "site", "date", "uploaded", "uploader"];

/** Copies whose figures differ by less than this factor are equally good. */
const NOTABLE_RATIO = 1.05;

/** @typedef {[label: string, value: import("../dom.js").Leaf, merit?: number]} Fact More merit is better. */

/**
 * @param {Item[]} items
 * @param {string[]} headings A column's name for screen readers.
 * @param {Item} [sharpest] The one with the better resolution, which the size of a frame does not tell.
 */
export function factsTable(items, headings, sharpest) {
  const columns = items.map(
    (item) => new Map(factsOf(item, item === sharpest).map((fact) => [fact[0], fact])),
  );
  const labels = new Set(columns.flatMap((column) => [...column.keys()]));
  const rows = [...labels].map((label) => {
    const facts = columns.map((column) => column.get(label));
    const least = Math.min(...facts.map((fact) => fact?.[2] ?? 0));
    const cells = facts.map((fact) => {
      const isMore = (fact?.[2] ?? 0) > least * NOTABLE_RATIO;
      const remark = isMore && html("span", { class: "unseen" }, " (more)");
      return html("td", { class: isMore && "more" }, fact?.[1] || "–", remark);
    });
    return (
      facts.some((fact) => fact?.[1]) && html("tr", {}, html("th", { scope: "row" }, foreign(label)), cells)
    );
  });
  const names = ["Fact", ...headings].map((name) =>
    html("th", { scope: "col" }, html("span", { class: "unseen" }, name)),
  );
  const table = html(
    "table",
    { class: items.length > 1 ? "facts facing" : "facts" },
    html("thead", {}, html("tr", {}, names)),
    html("tbody", {}, rows),
  );
  return html("section", { class: "card", "aria-label": "Facts" }, table);
}

/**
 * @param {Item} item
 * @param {boolean} isSharpest
 * @returns {Fact[]}
 */
function factsOf(item, isSharpest) {
  const { title, url, site, date, uploader } = item.origin;
  const own = Object.entries(item.metadata).filter(([key]) => !ORIGIN_KEYS.includes(key));
  return [
    ...(item.seconds === undefined
      ? [/** @type {Fact} */ (["Points", text.whole(item.points)])]
      : videoFacts(/** @type {VideoFacts} */ (item), isSharpest)),
    ["Date", date && text.day(date)],
    ["Site", site && foreign(site)],
    ["Title", title && foreign(title)],
    ["Uploader", uploader && foreign(uploader)],
    ["URL", url && foreignLink(url)],
    ["Name", foreign(item.name)],
    ["File", item.presence && PRESENCE[item.presence], Number(item.presence === "present")],
    // The sign keeps a key apart from the labels above.
    ...own.map(([key, value]) => /** @type {Fact} */ ([`${key} =`, foreign(String(value))])),
  ];
}

/**
 * @param {VideoFacts} facts
 * @param {boolean} isSharpest
 * @returns {Fact[]}
 */
function videoFacts(
  { seconds, width, height, frame_rate, codec, has_sound, partial, size_bytes },
  isSharpest,
) {
  const kilobitsPerSecond = seconds > 0 ? (size_bytes * 8) / 1000 / seconds : 0;
  return [
    ["Resolution", `${width}×${height}`, Number(isSharpest)],
    ["Length", text.moment(seconds) + (partial ? ", damaged" : ""), seconds],
    ["Size", text.size(size_bytes)],
    ["Bit rate", `${text.whole(kilobitsPerSecond)} kbit/s`, kilobitsPerSecond],
    ["Format", foreign(`${codec}, ${text.figure(frame_rate)} frames/s`)],
    ["Sound", has_sound ? "Yes" : "No", Number(has_sound)],
  ];
}
