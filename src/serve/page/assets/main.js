// Starts the page: which address shows which view, and what works in all of them.

import { chosen } from "./address.js";
import { get } from "./api.js";
import { fill, html, landmark } from "./dom.js";
import { onKeys } from "./keys.js";
import { heading } from "./parts/heading.js";
import { showHelp } from "./parts/help.js";
import { failure } from "./parts/message.js";
import { ledger } from "./review/ledger.js";
import { watchUnsaved } from "./review/unsaved.js";
import { render, startRouter } from "./router.js";
import { clusterView } from "./views/cluster.js";
import { clustersView } from "./views/clusters.js";
import { commonView } from "./views/common.js";
import { acceptFiles, findView } from "./views/find.js";
import { itemView } from "./views/item.js";
import { itemsView } from "./views/items.js";
import { pairView, reviewView } from "./views/pair.js";
import { redundantView } from "./views/redundant.js";
import { statisticsView } from "./views/statistics.js";
import { wordsView } from "./views/words.js";

/** A view waits this long for verdicts to be stored, so that it shows their effect. */
const SAVING_WAIT_MS = 2000;

/**
 * By path, in which `*` is the operand. mod.rs lists the same paths.
 * @type {Record<string, (context: import("./router.js").Context) => Promise<import("./router.js").View>>}
 */
const VIEWS = {
  "/": clustersView,
  "/clusters/*": clusterView,
  "/common": commonView,
  "/find": findView,
  "/items": itemsView,
  "/items/*": itemView,
  "/pair": pairView,
  "/redundant": redundantView,
  "/review": reviewView,
  "/search": wordsView,
  "/statistics": statisticsView,
};

/** @param {AbortSignal} signal */
async function buildView(signal) {
  const [, section, operand = ""] = location.pathname.split("/");
  const view = VIEWS[operand ? `/${section}/*` : `/${section}`];
  /** @type {HTMLInputElement} */ (landmark("words")).value = chosen("q").q ?? "";
  try {
    /** @type {Info} */
    const info = await get("/api/info", {}, signal);
    showSections(info);
    ledger.open(info.store);
    await Promise.race([ledger.settled(), new Promise((resolve) => setTimeout(resolve, SAVING_WAIT_MS))]);
    signal.throwIfAborted();
    if (!view) throw new Error("There is no such page. Check the address.");
    return await view({ info, operand, signal });
  } catch (error) {
    return { title: "Error", content: [heading("Error", null), failure(error, render)] };
  }
}

/** @param {Info} info */
function showSections({ kind }) {
  const sections = {
    "/": "Clusters",
    "/review": "Review",
    "/find": "Find",
    "/items": kind === "points" ? "Sets" : "Videos",
    "/common": kind === "video" && "Common",
    "/statistics": "Statistics",
  };
  const links = Object.entries(sections).map(
    ([href, name]) => name && html("a", { href, "aria-current": href === location.pathname && "page" }, name),
  );
  fill(landmark("sections"), links);
}

onKeys({ "?": showHelp, "/": () => landmark("words").focus() });
acceptFiles();
watchUnsaved();
startRouter(buildView);
