// The footage that recurs in most videos.

import { chosen, itemPage } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { ROW_MEMBERS, tileRow } from "../parts/cluster.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { message, pendingNotice } from "../parts/message.js";
import { pager } from "../parts/pager.js";
import { frame } from "../parts/tile.js";
import * as text from "../text.js";

const PAGE_PIECES = 20;

/** @param {import("../router.js").Context} context */
export async function commonView({ info, signal }) {
  /** @type {Paged<"footage", Footage>} */
  const { footage, next } = await get(
    "/api/common",
    { ...chosen("after"), limit: PAGE_PIECES, members: ROW_MEMBERS },
    signal,
  );
  const title = "Common footage";
  const top = heading(
    title,
    "Intros, adverts and stock shots that recur in otherwise different videos, the most frequent first",
  );
  const none =
    footage.length === 0 &&
    message("film", "No common footage", "No stretch is shared by three or more different videos.");
  return { title, content: [top, pendingNotice(info), none, footage.map(footageRow), pager(next)] };
}

/** @param {Footage} footage */
function footageRow({ seconds, videos, places, items }) {
  const tiles = items.map((place) => {
    const href = itemPage(place, { at: place.start });
    return html(
      "li",
      { class: "tile" },
      html("div", { class: "poster" }, frame(place.key, (place.start + place.end) / 2)),
      html(
        "a",
        { class: "label clipped", href, title: text.plain(place.name) },
        foreign(text.fileName(place.name)),
      ),
      html("p", { class: "soft" }, text.span(place.start, place.end)),
    );
  });
  const summary = [
    html("p", { class: "gain" }, html("strong", {}, text.whole(videos)), " videos"),
    html("h2", {}, `${text.duration(seconds)} of footage`),
    places > items.length &&
      html("p", { class: "soft" }, `The first ${items.length} of ${text.count(places, "place")}`),
  ];
  return tileRow(summary, tiles);
}
