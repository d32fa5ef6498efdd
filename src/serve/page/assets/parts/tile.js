// An item as a picture with a few facts under it.

import { address, itemRoute } from "../address.js";
import { html } from "../dom.js";
import * as text from "../text.js";
import { foreign } from "./foreign.js";
import { icon } from "./icon.js";

/**
 * A frame of a video. Its stored thumbnail needs no decoder, and shows until the colour picture has come.
 * @param {string} key
 * @param {number} [at] The moment; by default an early one.
 */
export function frame(key, at) {
  const [rough, fine] = ["thumbnail", "poster"].map((part) => {
    const image = html("img", { alt: "", loading: "lazy", src: address(itemRoute(key, part), { at }) });
    image.addEventListener("error", () => image.remove());
    return image;
  });
  fine?.addEventListener("load", () => rough?.remove());
  return [icon("film"), rough, fine];
}

/**
 * @param {Item} item
 * @param {{href: string, role?: string, reason?: string, remarks?: string[], at?: number, isDimmed?: boolean}} options
 *   Only the copy to keep has a `reason`.
 * @param {import("../dom.js").Child[]} more
 */
export function tile(item, { href, role, reason, remarks = [], at, isDimmed }, ...more) {
  const { seconds, origin } = item;
  const isVideo = seconds !== undefined;
  const facts = isVideo
    ? `${item.width}×${item.height} · ${text.size(item.size_bytes ?? 0)}`
    : text.count(item.points, "point");
  return html(
    "li",
    { class: `tile${reason ? " kept" : ""}${isDimmed ? " unselected" : ""}` },
    html(
      "div",
      { class: isVideo ? "poster" : "poster plain" },
      isVideo && frame(item.key, at),
      role && html("span", { class: "role" }, role),
      isVideo && html("span", { class: "length" }, text.length(seconds)),
    ),
    html("a", { class: "label clipped", href, title: text.plain(item.name) }, foreign(text.label(item))),
    html("p", { class: "soft" }, facts),
    html(
      "p",
      { class: "origin" },
      html("span", { class: "clipped" }, foreign(origin.site ?? text.folderName(item.name))),
      origin.date && html("span", {}, text.day(origin.date)),
    ),
    reason && html("p", { class: "reason" }, reason),
    remarks.length > 0 && html("p", { class: "remark" }, remarks.join(", ")),
    ...more,
  );
}
