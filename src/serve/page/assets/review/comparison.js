// Two stored items side by side. Their names show at once, and the rest as it comes.

import { clusterPage, grouping, itemPage } from "../address.js";
import { Failure, get } from "../api.js";
import { fill, html } from "../dom.js";
import { button, hint } from "../parts/button.js";
import { factsTable } from "../parts/facts.js";
import { method } from "../parts/filters.js";
import { findingChips } from "../parts/finding.js";
import { failure } from "../parts/message.js";
import { pane } from "../parts/pane.js";
import { Lock, SIDES } from "../players/lock.js";
import { storedPlayer } from "../players/stored.js";
import { transport } from "../players/transport.js";
import { pairPlot } from "../plots/plane.js";
import { label } from "../text.js";

/** Where a picture lies in its frame is known only roughly. The choice of the copy to keep allows as much. */
const AREA_SLACK_SHARE = 0.15;

export class PairComparison {
  #finding = html("div", { class: "row finding" }, html("span", { class: "chip" }, "Comparing…"));
  #standing = html("span", { class: "row" });
  #actions = { item: html("span", { class: "row" }), query: html("span", { class: "row" }) };
  #middle = html("div", { class: "stack" });
  #facts = html("div");
  #standingSerial = 0;
  /** Ends the clock and its keys when the two are loaded again, after a failure. */
  #playing = new AbortController();
  #pair;
  #signal;
  #onKeep;

  /**
   * @param {Sides<Item>} pair
   * @param {(side: Side) => void} onKeep
   * @param {AbortSignal} signal
   */
  constructor(pair, onKeep, signal) {
    this.#pair = pair;
    this.#onKeep = onKeep;
    this.#signal = signal;
    this.players =
      pair.item.seconds === undefined
        ? null
        : { item: storedPlayer(pair.item, signal), query: storedPlayer(pair.query, signal) };
    const panes = SIDES.map((side) => {
      const item = pair[side];
      const caption = { label: label(item), name: item.name, href: itemPage(item, method()) };
      return pane(side, caption, this.#actions[side], this.players?.[side].element);
    });
    this.#showKept(null);
    this.#showFacts(pair);
    this.summary = [this.#finding, this.#standing];
    this.content = [html("div", { class: "panes" }, panes), this.#middle, this.#facts];
  }

  /**
   * Compares the two, and gives the verdict that the server has.
   * @returns {Promise<Verdict | null>}
   */
  async load() {
    try {
      const found = await this.#compare();
      const { players } = this;
      const names = { item: "the first video", query: "the second video" };
      this.#playing.abort();
      this.#playing = new AbortController();
      const signal = AbortSignal.any([this.#signal, this.#playing.signal]);
      fill(this.#finding, findingChips(found));
      fill(
        this.#middle,
        players && transport(new Lock(players, found.segments ?? [], signal), names, signal),
        found.plane && html("section", { class: "card" }, pairPlot(found.plane, found)),
      );
      await this.#loadStanding(found);
      return found.verdict;
    } catch (error) {
      return this.#failed(error);
    }
  }

  /** Asks again for what a mark changes, and leaves the players alone. */
  async refresh() {
    try {
      const found = await this.#compare();
      await this.#loadStanding(found);
      return found.verdict;
    } catch (error) {
      return this.#failed(error);
    }
  }

  /** @returns {Promise<Pair>} */
  #compare() {
    return get(
      "/api/pair",
      { item: this.#pair.item.key, query: this.#pair.query.key, ...method() },
      this.#signal,
    );
  }

  /** @param {unknown} error */
  #failed(error) {
    fill(this.#finding);
    if (!this.#signal.aborted)
      fill(
        this.#middle,
        failure(error, () => this.load()),
      );
    return null;
  }

  /** @param {Pair} pair With how each stands now. */
  async #loadStanding(pair) {
    const serial = ++this.#standingSerial;
    const cluster = await this.#sharedCluster(pair);
    if (serial !== this.#standingSerial) return;
    const link =
      cluster && html("a", { href: clusterPage(pair.item.hash) }, `In one cluster of ${cluster.size}`);
    fill(this.#standing, link ?? html("span", { class: "soft" }, "Not in one cluster"));
    this.#showKept(cluster);
    this.#showFacts(pair, sharper(pair, cluster?.items[0]));
  }

  /** @param {Sides<Item>} pair */
  async #sharedCluster({ item, query }) {
    // An item's own `cluster` is that without a threshold.
    if (!grouping().threshold)
      return item.cluster && item.cluster === query.cluster ? this.#clusterOf(item) : null;
    const [cluster, other] = await Promise.all([this.#clusterOf(item), this.#clusterOf(query)]);
    return cluster?.id === other?.id ? cluster : null;
  }

  /**
   * Null if it is in none, as when a verdict has parted it since the two were compared.
   * @param {Item} item
   * @returns {Promise<Cluster | null>}
   */
  async #clusterOf(item) {
    try {
      return await get(`/api/clusters/${item.hash}`, { members: 1, ...grouping() }, this.#signal);
    } catch (error) {
      if (error instanceof Failure && error.status === 404) return null;
      throw error;
    }
  }

  /** @param {Cluster | null} cluster */
  #showKept(cluster) {
    for (const [place, side] of SIDES.entries()) {
      const isKept = cluster?.items[0].key === this.#pair[side].key;
      const keep = () => button({}, ["Keep this one", hint(String(place + 1))], () => this.#onKeep(side));
      const actions = this.#actions[side];
      // The button is about to go, and the name beside it takes the focus.
      if (actions.matches(":focus-within")) actions.parentElement?.querySelector("a")?.focus();
      fill(actions, isKept ? html("span", { class: "chip good" }, `Keep: ${cluster.reason}`) : keep());
    }
  }

  /**
   * @param {Sides<Item>} pair
   * @param {Item} [sharpest]
   */
  #showFacts({ item, query }, sharpest) {
    fill(this.#facts, factsTable([item, query], ["First", "Second"], sharpest));
  }
}

/**
 * The one with the larger frame, if it also has more pixels on the picture that the two share.
 * @param {Pair} pair
 * @param {Item} [kept] Its rival is never the one, since the choice of it sees through an enlarged copy too.
 */
function sharper(pair, kept) {
  const transform = pair.match ? pair.segments?.[0]?.transform : undefined;
  const frame = (/** @type {Side} */ side) => (pair[side].width ?? 0) * (pair[side].height ?? 0);
  const picture = (/** @type {Side} */ side) => {
    const [, , width, height] = transform?.[`${side}_region`] ?? [0, 0, 1, 1];
    return frame(side) * width * height;
  };
  const side = frame("item") > frame("query") ? "item" : "query";
  const other = side === "item" ? "query" : "item";
  const hasMore = [frame, picture].every((pixels) => pixels(other) < pixels(side) * (1 - AREA_SLACK_SHARE));
  return hasMore && pair[other].key !== kept?.key ? pair[side] : undefined;
}
