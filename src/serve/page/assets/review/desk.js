// Where verdicts are given. A key always marks the pair whose names are on the page when it is pressed:
// marking and moving on are one synchronous step, and the ledger sees to the server.

import { address, grouping, varied } from "../address.js";
import { fill, html } from "../dom.js";
import { onKeys } from "../keys.js";
import { button, hint } from "../parts/button.js";
import { filters } from "../parts/filters.js";
import { foreign } from "../parts/foreign.js";
import { showHelp } from "../parts/help.js";
import { icon } from "../parts/icon.js";
import { failure, message } from "../parts/message.js";
import { navigate, remember } from "../router.js";
import { label, whole } from "../text.js";
import { PairComparison } from "./comparison.js";
import { ledger } from "./ledger.js";

export class Desk {
  #summary = html("div", { class: "row findings" });
  #sheet = html("div", { class: "stack sheet" });
  #lastAction = html("span", { class: "clipped" });
  #place = html("strong");
  #saving = html("span", { class: "chip", hidden: true });
  #same = this.#verdictButton("same", "good", [icon("check"), "Same", hint("S")]);
  #different = this.#verdictButton("different", "bad", [icon("cross"), "Different", hint("D")]);
  #undo = button({}, [icon("undo"), html("span", {}, "Undo"), hint("U")], () => this.#takeBack());
  /** What is on the page, which is what a key marks. @type {{pair: Sides<Item>, comparison: PairComparison} | null} */
  #shown = null;
  #showing = new AbortController();
  /** Counts what makes an answer about the verdict stale. */
  #serial = 0;
  #queue;
  #info;
  #isReview;
  #signal;

  /**
   * @param {import("./queue.js").Queue} queue
   * @param {{title: string, controls: import("../dom.js").Child, isReview: boolean}} kind In a review, a verdict
   *   moves on to the next pair.
   * @param {import("../router.js").Context} context
   */
  constructor(queue, { title, controls, isReview }, { info, signal }) {
    this.#queue = queue;
    this.#isReview = isReview;
    this.#info = info;
    this.#signal = signal;
    const next = () => (isReview ? this.#move(1) : navigate(address("/review", grouping())));
    const takeBack = () => this.#takeBack();
    const shortcuts = {
      s: () => this.#judge("same"),
      d: () => this.#judge("different"),
      1: () => this.#keep("item"),
      2: () => this.#keep("query"),
      u: takeBack,
      "ctrl+z": takeBack,
      n: next,
      p: () => isReview && this.#move(-1),
    };
    onKeys(shortcuts, { signal });
    ledger.addEventListener("change", () => this.#showLedger(), { signal });
    const bar = html(
      "div",
      { class: "verdicts", role: "group", "aria-label": "Verdict" },
      html("p", { class: "last", role: "status" }, this.#place, this.#saving, this.#lastAction),
      html("div", { class: "row" }, this.#same, this.#different),
      html(
        "div",
        { class: "row" },
        this.#undo,
        button({}, [html("span", {}, "Next"), icon("forth"), hint("N")], next),
        button({ class: "keys" }, ["Keys", hint("?")], showHelp),
      ),
    );
    const top = html("header", { class: "row desk" }, html("h1", {}, title), this.#summary, controls);
    this.content = [top, this.#sheet, bar];
    this.#showLedger();
    this.#show();
  }

  /**
   * @param {Verdict} verdict
   * @param {string} tone
   * @param {import("../dom.js").Child} content
   */
  #verdictButton(verdict, tone, content) {
    // The second half of a double click would judge the next pair unseen.
    return button({ class: tone }, content, (event) => event.detail < 2 && this.#judge(verdict));
  }

  /** @param {Verdict} verdict */
  #judge(verdict) {
    if (!this.#shown || this.#same.disabled) return;
    const { item, query } = this.#shown.pair;
    const words = `${verdict === "same" ? "Same" : "Different"}: ${label(query)} and ${label(item)}`;
    this.#mark(verdict, [item, query], words, { item, query });
    if (this.#isReview) return this.#move(1);
    this.#showVerdict(verdict);
    this.#refresh();
  }

  /** @param {Side} side */
  #keep(side) {
    if (!this.#shown) return;
    const { pair } = this.#shown;
    this.#mark("keep", [pair[side]], `Keep: ${label(pair[side])}`, pair);
    this.#refresh();
  }

  /**
   * @param {Mark["mark"]} mark
   * @param {Item[]} items Their hashes keep the mark from whatever an ingest stores under their names meanwhile.
   * @param {string} words
   * @param {Sides<Item>} pair
   */
  #mark(mark, items, words, pair) {
    const body = { mark, items: items.map(({ key }) => key), hashes: items.map(({ hash }) => hash) };
    ledger.add(body, words, pair);
    this.#queue.regrouped();
    fill(this.#lastAction, foreign(words));
  }

  #takeBack() {
    const step = ledger.undo();
    if (!step) return;
    const { pair, words } = step;
    fill(this.#lastAction, "Undone. ", foreign(words));
    this.#queue.visit(pair);
    this.#queue.regrouped();
    if (this.#queue.present === this.#shown?.pair) this.#refresh();
    else this.#show();
  }

  /** @param {1 | -1} direction */
  #move(direction) {
    this.#queue.move(direction);
    this.#show();
  }

  /** @returns {Promise<void>} */
  async #show() {
    this.#showing.abort();
    this.#showing = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#showing.signal]);
    const pair = this.#queue.present;
    const serial = ++this.#serial;
    this.#shown = pair
      ? { pair, comparison: new PairComparison(pair, (side) => this.#keep(side), signal) }
      : null;
    this.#showVerdict(null);
    fill(this.#summary, this.#shown?.comparison.summary);
    fill(this.#place, this.#isReview && pair && `Pair ${whole(this.#queue.place + 1)}`);
    remember({}, varied({ item: pair?.item.key, query: pair?.query.key }));
    if (!this.#shown) return this.#awaitPair(signal);

    fill(this.#sheet, this.#shown.comparison.content);
    this.#queue.fetchAhead();
    const keys = [pair?.item.key, pair?.query.key];
    const isAffected = ledger.unsaved.some(
      ({ body }) => !body || body.items.every((key) => keys.includes(key)),
    );
    const verdict = await this.#shown.comparison.load();
    if (serial !== this.#serial || signal.aborted) return;
    if (isAffected) this.#refresh();
    else this.#showVerdict(verdict);
  }

  /** @param {AbortSignal} signal */
  async #awaitPair(signal) {
    fill(this.#sheet, html("p", { class: "card placeholder" }, "Looking for more pairs…"));
    try {
      await this.#queue.ready();
    } catch (error) {
      if (!signal.aborted)
        fill(
          this.#sheet,
          failure(error, () => this.#show()),
        );
      return;
    }
    if (signal.aborted) return;
    if (this.#queue.present) return this.#show();
    const href = address("/redundant", { ...grouping(), ...filters() });
    const onward =
      this.#info.kind === "video" && html("a", { class: "button primary", href }, "List redundant files");
    const advice = "Pairs that you skipped come again the next time that you review.";
    fill(this.#sheet, message("check", "No pairs are left to review", advice, onward));
  }

  /** Shows the effect of the marks so far, once they are stored. */
  async #refresh() {
    const serial = ++this.#serial;
    await ledger.settled();
    if (serial !== this.#serial || !this.#shown) return;
    const verdict = await this.#shown.comparison.refresh();
    if (serial === this.#serial) this.#showVerdict(verdict);
  }

  /** @param {Verdict | null} verdict */
  #showVerdict(verdict) {
    this.#same.ariaPressed = String(verdict === "same");
    this.#different.ariaPressed = String(verdict === "different");
    // Identical files are one content, about which there is nothing to say.
    const pair = this.#shown?.pair;
    this.#same.disabled = this.#different.disabled = !pair || pair.item.hash === pair.query.hash;
  }

  #showLedger() {
    const { length } = ledger.unsaved;
    this.#undo.disabled = !ledger.canUndo;
    this.#saving.hidden = length === 0 && !this.#lastAction.hasChildNodes();
    this.#saving.className = `chip ${length ? "warn" : "good"}`;
    fill(this.#saving, length ? `Saving ${length}` : "Saved");
  }
}
