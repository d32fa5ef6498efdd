// What stands in for results: nothing found, a failure, or work in progress.

import { explain } from "../api.js";
import { fill, html } from "../dom.js";
import { count, noun, percent, plain } from "../text.js";
import { button } from "./button.js";
import { icon } from "./icon.js";

/** @type {Record<Progress["stage"], string>} */
const STAGES = {
  uploading: "Uploading",
  waiting: "Waiting for a free decoder",
  decoding: "Decoding",
  searching: "Searching",
  checking: "Comparing picture and sound",
};

/**
 * @param {import("./icon.js").IconName} picture
 * @param {string} title
 * @param {import("../dom.js").Child} advice
 * @param {import("../dom.js").Child[]} actions
 */
export function message(picture, title, advice, ...actions) {
  const parts = [icon(picture), html("h2", {}, title), html("p", {}, advice)];
  return html("section", { class: "card message" }, parts, ...actions);
}

/**
 * @param {unknown} error
 * @param {() => void} [retry]
 */
export function failure(error, retry) {
  const element = message(
    "alert",
    "That did not work",
    // The server puts names in backticks.
    plain(explain(error))
      .split(/`(.+?)`/)
      .map((part, place) => (place % 2 ? html("code", {}, part) : part)),
    retry && button({}, "Try again", retry),
  );
  element.setAttribute("role", "alert");
  return element;
}

/** @param {Info} info */
export function emptyStore(info) {
  const command = html("code", {}, `simdb ingest ${plain(info.store)} FOLDER`);
  return message("film", "This store is empty", [
    `Add ${noun(info)}s with `,
    command,
    ", and then reload this page.",
  ]);
}

/**
 * Warns that the clusters lack the newest items.
 * @param {Info} info
 */
export function pendingNotice(info) {
  const words = `Not matched yet, and so in no cluster: ${count(info.pending, noun(info))}. An ingest does that.`;
  return info.pending > 0 && html("p", { class: "notice" }, words);
}

/**
 * A bar for a long job, and the function that moves it.
 * @param {import("../dom.js").Child} subject
 * @param {() => void} cancel
 */
export function progressCard(subject, cancel) {
  const stage = html("span", { role: "status" }, "Starting");
  const share = html("span");
  const bar = html("progress", { "aria-label": "Progress" });
  const parts = [html("h2", {}, stage, share), html("p", {}, subject), bar, button({}, "Cancel", cancel)];
  const onProgress = (/** @type {Progress} */ progress) => {
    const known = progress.total > 0 && Math.min(progress.done / progress.total, 1);
    if (stage.textContent !== STAGES[progress.stage]) fill(stage, STAGES[progress.stage]);
    fill(share, known !== false && ` · ${percent(known)}`);
    if (known === false) bar.removeAttribute("value");
    else bar.value = known;
  };
  return { element: html("section", { class: "card message" }, parts), onProgress };
}
