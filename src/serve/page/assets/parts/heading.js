import { html } from "../dom.js";

/**
 * The top of a view.
 * @param {import("../dom.js").Child} title
 * @param {import("../dom.js").Child} subtitle
 * @param {import("../dom.js").Child[]} actions
 */
export function heading(title, subtitle, ...actions) {
  const words = html("div", {}, html("h1", {}, title), html("p", {}, subtitle));
  return html("header", { class: "heading" }, words, html("div", { class: "row" }, ...actions));
}
