// Bar charts. They are lists with their figures in text, so they need no description.

import { html } from "../dom.js";
import { foreign } from "../parts/foreign.js";
import { whole } from "../text.js";

/** @typedef {{label: string, value: number, href?: string, isUnknown?: boolean}} Bar */

/**
 * @param {string} title
 * @param {"bars" | "columns"} layout Columns suit a scale, and bars suit names.
 * @param {Bar[]} bars
 */
export function barChart(title, layout, bars) {
  if (bars.length === 0) return null;
  const most = Math.max(1, ...bars.map((bar) => bar.value));
  const entries = bars.map(({ label, value, href, isUnknown }) =>
    html(
      "li",
      { class: isUnknown && "unknown", "--share": value / most },
      html(href ? "a" : "span", { class: "name", href }, foreign(label)),
      html("span", { class: "meter" }, html("span", { class: "value" }, whole(value))),
    ),
  );
  return html(
    "section",
    { class: "card stack" },
    html("h2", {}, title),
    html("ol", { class: layout }, entries),
  );
}
