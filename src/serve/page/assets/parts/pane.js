import { html } from "../dom.js";
import { plain } from "../text.js";
import { foreign } from "./foreign.js";

/**
 * One half of a comparison, under its number and name.
 * @param {Side} side
 * @param {{label: string, name: string, href?: string}} caption
 * @param {import("../dom.js").Child} actions
 * @param {import("../dom.js").Child} content
 */
export function pane(side, { label, name, href }, actions, content) {
  const title = html(href ? "a" : "span", { href, title: plain(name) }, foreign(label));
  const letter = html("span", { class: `letter ${side}` }, side === "item" ? "1" : "2");
  return html(
    "section",
    { class: `pane ${side}` },
    html("header", {}, letter, html("h2", { class: "clipped" }, title), actions),
    content,
  );
}
