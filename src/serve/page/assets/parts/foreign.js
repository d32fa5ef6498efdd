// Text and addresses that come from outside.

import { html } from "../dom.js";
import { plain } from "../text.js";

/**
 * Text whose direction cannot affect what stands around it.
 * @param {string} text
 */
export function foreign(text) {
  return html("bdi", {}, plain(text));
}

/**
 * A link that tells its target nothing, if this is a web address, and otherwise text.
 * @param {string} url
 */
export function foreignLink(url) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return foreign(url);
  return html("a", { href: new URL(url).href, rel: "noreferrer noopener", target: "_blank" }, foreign(url));
}
