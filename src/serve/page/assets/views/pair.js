// Two items side by side: a chosen pair, or one after another of those without a verdict.

import { chosen, grouping, itemRoute, varied } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { filters, isFiltered, methodChoices } from "../parts/filters.js";
import { message } from "../parts/message.js";
import { Desk } from "../review/desk.js";
import { Queue } from "../review/queue.js";
import { percent } from "../text.js";

const MAX_SCORES = ["", "0.9", "0.75"];

/** @param {import("../router.js").Context} context */
export async function pairView(context) {
  const queue = new Queue(null, context.signal);
  const pair = await addressedPair(context.signal);
  const title = "Compare";
  if (!pair)
    return { title, content: [message("search", "No pair is chosen", "Choose a member of a cluster.")] };
  queue.visit(pair);
  const controls = methodChoices(context.info);
  return { title, content: new Desk(queue, { title, controls, isReview: false }, context).content };
}

/** @param {import("../router.js").Context} context */
export async function reviewView(context) {
  const { info, signal } = context;
  const queue = new Queue({ ...chosen("sort", "max_score"), ...grouping(), ...filters() }, signal);
  const pair = await addressedPair(signal);
  if (pair) queue.visit(pair);
  await queue.ready();
  const title = "Review";
  const controls = [
    isFiltered() && html("span", { class: "chip accent" }, "Filtered"),
    info.kind === "video" && scopes(),
  ];
  return { title, content: new Desk(queue, { title, controls, isReview: true }, context).content };
}

/** Links, since a menu would keep the focus and take the keys of the verdicts. */
function scopes() {
  const { max_score: present = "" } = chosen("max_score");
  const links = MAX_SCORES.map((max_score) => {
    const href = varied({ max_score, item: null, query: null });
    const words = max_score ? `Score ≤ ${percent(Number(max_score))}` : "All pairs";
    return html("a", { href, "aria-current": max_score === present && "true" }, words);
  });
  return html("nav", { class: "tabs", "aria-label": "Which pairs" }, links);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Sides<Item> | null>}
 */
async function addressedPair(signal) {
  const keys = chosen("item", "query");
  if (!keys.item || !keys.query) return null;
  /** @type {[Item, Item]} */
  const [item, query] = await Promise.all([
    get(itemRoute(keys.item), {}, signal),
    get(itemRoute(keys.query), {}, signal),
  ]);
  return { item, query };
}
