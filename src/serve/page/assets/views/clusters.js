// The clusters, largest gain first.

import { address, chosen, grouping } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { clusterRow, ROW_MEMBERS } from "../parts/cluster.js";
import { choice, filterForm, filters, isFiltered } from "../parts/filters.js";
import { heading } from "../parts/heading.js";
import { icon } from "../parts/icon.js";
import { emptyStore, failure, message, pendingNotice } from "../parts/message.js";
import { pager } from "../parts/pager.js";
import { count, fileName, noun, plain } from "../text.js";

const PAGE_CLUSTERS = 20;

/** @param {import("../router.js").Context} context */
export async function clustersView({ info, signal }) {
  const title = "Clusters";
  const selection = { ...chosen("sort"), ...grouping(), ...filters() };
  const stored = `${count(info.items, noun(info))} in ${plain(fileName(info.store))}`;
  const subtitle = info.clusters ? `${count(info.clusters.count, "cluster")} among ${stored}` : stored;
  if (info.items === 0) return { title, content: [heading(title, subtitle), emptyStore(info)] };

  const { form, toggle } = filterForm(info);
  const hasFiles = info.kind !== "points";
  const actions = [
    hasFiles &&
      choice("sort", "Order", [
        ["", "Most to gain"],
        ["size", "Most copies"],
      ]),
    hasFiles &&
      choice("keep", "The copy to keep", [
        ["", "Keep the best"],
        ["earliest", "Keep the earliest"],
      ]),
    toggle,
    info.kind === "video" &&
      html(
        "a",
        { class: "button", href: address("/redundant", { ...selection, sort: null }) },
        icon("download"),
        "Redundant files",
      ),
    html("a", { class: "button primary", href: address("/review", selection) }, "Review"),
  ];
  // A mistyped filter is to be corrected in its form, so that stays.
  const rows = await list(selection, info, signal).catch((error) =>
    isFiltered() ? failure(error) : Promise.reject(error),
  );
  return { title, content: [heading(title, subtitle, actions), form, pendingNotice(info), rows] };
}

/**
 * @param {import("../address.js").Parameters} selection
 * @param {Info} info
 * @param {AbortSignal} signal
 */
async function list(selection, info, signal) {
  const parameters = { ...selection, ...chosen("after"), limit: PAGE_CLUSTERS, members: ROW_MEMBERS };
  /** @type {Paged<"clusters", Cluster>} */
  const { clusters, next } = await get("/api/clusters", parameters, signal);
  if (clusters.length > 0 || next !== null)
    return [...clusters.map((cluster) => clusterRow(cluster, info)), pager(next)];
  if (chosen("after").after)
    return [message("check", "No more clusters", "The list ends before this page."), pager(next)];
  if (isFiltered()) return message("filter", "No cluster passes these filters", "Widen or clear them.");
  const browse = html("a", { class: "button", href: "/items" }, `Browse the ${noun(info)}s`);
  return info.kind === "points"
    ? message("points", "No groups stand apart", "Each set still has its nearest neighbours.", browse)
    : message("check", "No copies", "No video in this store is a copy of another.", browse);
}
