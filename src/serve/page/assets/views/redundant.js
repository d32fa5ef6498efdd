// The files that the kept copies make needless, to download as a list.

import { chosen, grouping, itemPage } from "../address.js";
import { job } from "../api.js";
import { fill, html } from "../dom.js";
import { button } from "../parts/button.js";
import { filters, isFiltered } from "../parts/filters.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { icon } from "../parts/icon.js";
import { failure, message, pendingNotice, progressCard } from "../parts/message.js";
import { ledger } from "../review/ledger.js";
import { render } from "../router.js";
import { count, size, whole } from "../text.js";

/** The download has all of them. */
const SHOWN_FILES = 500;

const FORMATS = {
  text: { words: "A path a line", file: "redundant.txt" },
  null: { words: "Paths for xargs -0", file: "redundant.nul" },
  csv: { words: "CSV, with the kept copies", file: "redundant.csv" },
};

/** @param {import("../router.js").Context} context */
export async function redundantView({ info, signal }) {
  const selection = { ...chosen("cluster"), ...grouping(), ...filters() };
  const body = html("div", { class: "stack" });
  const options = Object.entries(FORMATS).map(([value, { words }]) => html("option", { value }, words));
  const menu = html("select", { "aria-label": "Format of the list" }, options);

  const check = async () => {
    const format = /** @type {keyof typeof FORMATS} */ (menu.value);
    const { element, onProgress } = progressCard(
      "What has been checked is remembered, also if you cancel.",
      render,
    );
    fill(body, element);
    try {
      // The list must not name a file that an unsaved verdict would spare.
      await ledger.settled();
      fill(
        body,
        outcome(
          await job("/api/redundant", { ...selection, format }, { signal, onProgress }),
          format,
          signal,
        ),
      );
    } catch (error) {
      fill(body, failure(error, check));
    }
  };
  const advice =
    "Each copy is decoded and compared with the kept one again, in picture, sound and subtitles. " +
    "It is listed only if it has nothing that the kept one lacks. The first time, this can take long.";
  const start = html(
    "div",
    { class: "row pager" },
    menu,
    button({ class: "primary" }, "Check the files", check),
  );
  fill(body, message("download", "Which files can go?", advice, start));
  const scope = chosen("cluster").cluster ? "In one cluster. " : isFiltered() ? "Within the filters. " : "";
  const title = "Redundant files";
  return {
    title,
    content: [
      heading(title, `${scope}simdb only lists them, and never deletes a file.`),
      pendingNotice(info),
      body,
    ],
  };
}

/**
 * @param {Redundant} found
 * @param {keyof typeof FORMATS} format
 * @param {AbortSignal} signal
 */
function outcome({ files, size_bytes, withheld, export: list }, format, signal) {
  const href = URL.createObjectURL(new Blob([list], { type: "application/octet-stream" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  const download = html(
    "a",
    { class: "button primary", href, download: FORMATS[format].file },
    icon("download"),
    "Download the list",
  );
  const listed = table(
    `${count(files.length, "redundant file")}, ${size(size_bytes)} in all`,
    download,
    ["File", "Kept copy", "Size"],
    files.map((file) => [
      foreign(file.name),
      foreign(file.keep),
      html("span", { class: "number" }, size(file.size_bytes)),
    ]),
  );
  const spared = table(
    `${count(withheld.length, "file")} withheld`,
    null,
    ["File", "Why it is not listed"],
    withheld.map((file) => [html("a", { href: itemPage(file) }, foreign(file.name)), foreign(file.reason)]),
  );
  return [
    listed ?? message("check", "No file is redundant", "None can go without losing something."),
    spared,
  ];
}

/**
 * @param {string} title
 * @param {import("../dom.js").Child} action
 * @param {string[]} columns
 * @param {Node[][]} rows
 */
function table(title, action, columns, rows) {
  if (rows.length === 0) return null;
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      columns.map((column) => html("th", {}, column)),
    ),
  );
  const shown = rows.slice(0, SHOWN_FILES).map((cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, cell)),
    ),
  );
  return html(
    "section",
    { class: "card stack" },
    html("div", { class: "row findings" }, html("h2", {}, title), action),
    html("table", {}, head, html("tbody", {}, shown)),
    rows.length > shown.length &&
      html("p", { class: "soft" }, `And ${whole(rows.length - shown.length)} more.`),
  );
}
