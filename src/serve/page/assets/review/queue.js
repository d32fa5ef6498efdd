// The pairs to review. Those ahead are fetched early, so that a key moves on at once.

import { get } from "../api.js";
import { ledger } from "./ledger.js";

/** More pairs than anyone judges while the next page is on its way. */
const PAIRS_AHEAD = 10;

export class Queue {
  /** Past the last pair while the next is not known, and at the end. */
  place = 0;
  /** @type {Sides<Item>[]} */
  #pairs = [];
  /** @type {Set<string>} */
  #met = new Set();
  /** @type {string | number | null} */
  #after = null;
  /** Whether the server's list may have pairs that this pass through it has missed. */
  #needsAnotherPass = false;
  #hasEnded = false;
  /** @type {Promise<void> | null} */
  #fetching = null;
  #parameters;
  #signal;

  /**
   * @param {import("../address.js").Parameters | null} parameters Of /api/review; null for only the pairs that are added.
   * @param {AbortSignal} signal
   */
  constructor(parameters, signal) {
    this.#parameters = parameters;
    this.#signal = signal;
  }

  get present() {
    return this.#pairs[this.place];
  }

  /** @param {1 | -1} direction */
  move(direction) {
    this.place = Math.max(0, Math.min(this.place + direction, this.#pairs.length));
  }

  /** @param {Sides<Item>} pair */
  visit(pair) {
    const known = this.#pairs.findIndex((other) => identity(other) === identity(pair));
    if (known >= 0) this.place = known;
    else this.#pairs.splice(this.place, 0, pair);
    this.#met.add(identity(pair));
  }

  /** Notes that the clusters have changed, which can move pairs to pages that were already fetched. */
  regrouped() {
    this.#needsAnotherPass = true;
  }

  /** Resolves once there is a present pair, or none is left. */
  async ready() {
    while (this.#parameters && !this.present) {
      if (this.#hasEnded && !this.#needsAnotherPass) return;
      if (this.#hasEnded) {
        await ledger.settled();
        this.#hasEnded = this.#needsAnotherPass = false;
      }
      await this.#fetch();
    }
  }

  fetchAhead() {
    // If this fails, `ready` asks again and reports it.
    if (this.#parameters && !this.#hasEnded && this.#pairs.length - this.place < PAIRS_AHEAD)
      this.#fetch().catch(() => {});
  }

  #fetch() {
    this.#fetching ??= this.#fetchPage().finally(() => {
      this.#fetching = null;
    });
    return this.#fetching;
  }

  async #fetchPage() {
    /** @type {Paged<"pairs", Sides<Item>>} */
    const { pairs, next } = await get(
      "/api/review",
      { ...this.#parameters, after: this.#after },
      this.#signal,
    );
    for (const { item, query } of pairs) {
      const id = identity({ item, query });
      if (!this.#met.has(id)) this.#pairs.push({ item, query });
      this.#met.add(id);
    }
    this.#after = next;
    this.#hasEnded = next === null;
  }
}

/**
 * A verdict is about content, whichever of the two comes first.
 * @param {Sides<Item>} pair
 */
function identity({ item, query }) {
  return [item.hash, query.hash].sort().join();
}
