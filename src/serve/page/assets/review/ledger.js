// The marks of this tab: those that the server has yet to store, in order, and those that can be undone.
// Both outlast a reload. A mark leaves the queue only when the server has it, or the user gives it up.

import { explain, Failure, request } from "../api.js";

/** @typedef {{id: number, token: string, words: string, body: Mark | null}} Job An undo lacks its `body` until the mark is answered. */
/** @typedef {{id: number, words: string, pair: Sides<Item>, undo: Mark | null}} Step */

const RETRY_MS = 3000;
/** Keeps the tab's storage far below its quota. */
const MAX_STEPS = 100;

/** Sends `change` whenever the queue or its trouble has changed. */
class Ledger extends EventTarget {
  /** Why the first job is stuck. @type {{words: string, mayPass: boolean} | null} */
  trouble = null;
  /** @type {{jobs: Job[], steps: Step[], serial: number}} */
  #state = { jobs: [], steps: [], serial: 0 };
  #storageKey = "";
  #isSending = false;
  #retryTimer = 0;

  /** @param {string} store Another store may be served at this address later, and must not get these marks. */
  open(store) {
    if (this.#storageKey === `marks ${store}`) return;
    this.#storageKey = `marks ${store}`;
    this.#state = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "null") ?? {
      jobs: [],
      steps: [],
      serial: 0,
    };
    this.trouble = null;
    this.send();
  }

  get unsaved() {
    return this.#state.jobs;
  }

  get canUndo() {
    return this.#state.steps.length > 0;
  }

  /**
   * @param {Mark} mark
   * @param {string} words
   * @param {Sides<Item>} pair What was on show.
   */
  add(mark, words, pair) {
    const id = ++this.#state.serial;
    this.#state.steps = [...this.#state.steps, { id, words, pair, undo: null }].slice(-MAX_STEPS);
    this.#enqueue({ id, words, body: mark });
  }

  /** Takes back the last mark, and returns it. */
  undo() {
    const step = this.#state.steps.pop();
    if (step) this.#enqueue({ id: step.id, words: `Undo of ${step.words}`, body: step.undo });
    return step;
  }

  /** Gives up the mark that is stuck. */
  discard() {
    if (this.#isSending) return;
    const id = this.#state.jobs[0]?.id;
    this.#state.jobs = this.#state.jobs.filter((job) => job.id !== id);
    this.#state.steps = this.#state.steps.filter((step) => step.id !== id);
    this.trouble = null;
    this.send();
  }

  /** Resolves when the server has every mark. */
  async settled() {
    while (this.unsaved.length > 0) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /** Posts the jobs one at a time, so that they take effect in the order of the keys. */
  async send() {
    if (this.#isSending) return;
    clearTimeout(this.#retryTimer);
    this.#isSending = true;
    try {
      for (let job = this.unsaved[0]; job; job = this.unsaved[0]) await this.#post(job);
    } catch (error) {
      const mayPass = !(error instanceof Failure) || error.status === 0 || error.status >= 500;
      this.trouble = { words: explain(error), mayPass };
      if (mayPass) this.#retryTimer = setTimeout(() => this.send(), RETRY_MS);
    }
    this.#isSending = false;
    this.#changed();
  }

  /** @param {Omit<Job, "token">} job */
  #enqueue(job) {
    this.#state.jobs.push({ ...job, token: crypto.getRandomValues(new Uint32Array(4)).join("-") });
    this.#changed();
    if (!this.trouble) this.send();
  }

  /** @param {Job} job */
  async #post(job) {
    const state = this.#state;
    // If only the answer was lost, the token keeps the server from applying the mark a second time.
    const headers = { "content-type": "application/json", "idempotency-key": job.token };
    const response = await request("/api/marks", { method: "POST", headers, body: JSON.stringify(job.body) });
    /** @type {{undo: Mark}} */
    const { undo } = await response.json();
    state.jobs.shift();
    for (const step of state.steps) if (step.id === job.id) step.undo = undo;
    for (const later of state.jobs) if (later.id === job.id) later.body = undo;
    this.trouble = null;
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    try {
      sessionStorage.setItem(this.#storageKey, JSON.stringify(this.#state));
    } catch {
      // The storage is full. An older state must not be sent again after a reload, of which the page warns.
      sessionStorage.removeItem(this.#storageKey);
    }
  }
}

export const ledger = new Ledger();
