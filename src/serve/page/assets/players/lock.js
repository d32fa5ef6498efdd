// One clock for two players. It runs in the time of the one that leads, and the shared segments give the other's.

/** @typedef {import("./player.js").Player} Player */

/** @type {Side[]} */
export const SIDES = ["item", "query"];

/** A segment's ends are known to about one sample, so the other video is not called absent that near them. */
const SLACK_S = 0.35;
/** The first moments of a match are often a fade from black. */
const LEAD_IN_S = 1;
/** Browsers refuse speeds outside these. */
const [MIN_RATE, MAX_RATE] = [0.1, 10];

/** Sends `change` whenever the time or the state has changed. */
export class Lock extends EventTarget {
  isPlaying = false;
  isAudible = false;
  /** The segment that the moment lies in. @type {Segment | undefined} */
  segment;
  /** Null for a video that lacks the moment. @type {Sides<number | null>} */
  times = { item: 0, query: 0 };
  /** @type {Side} */
  #lead;
  #time = 0;
  #frameRequest = 0;

  /**
   * @param {{item: Player, query?: Player}} players
   * @param {Segment[]} segments Best first. With none, both run from their starts.
   * @param {AbortSignal} signal
   */
  constructor(players, segments, signal) {
    super();
    this.players = players;
    this.segments = segments;
    const { item, query } = players;
    // Playing the shorter shows the least footage that the other lacks. A screenshot has no length, and cannot lead.
    this.#lead = query?.seconds && query.seconds < item.seconds ? "query" : "item";
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#frameRequest));
    // A hidden tab gets no frames, so nothing would keep the two together.
    document.addEventListener("visibilitychange", () => document.hidden && this.pause(), { signal });
    if (segments[0]) this.enter(segments[0]);
    else this.#cue(0);
  }

  get #leader() {
    return this.players[this.#lead] ?? this.players.item;
  }

  /**
   * @param {Side} side The video that leads from now on.
   * @param {number} time
   */
  seek(side, time) {
    this.#lead = side;
    this.#time = Math.max(0, Math.min(time, this.#leader.seconds));
    this.#cue(0);
  }

  /** @param {number} seconds */
  skip(seconds) {
    this.seek(this.#lead, this.#time + seconds);
  }

  /** @param {number} frames */
  step(frames) {
    this.pause();
    const { frameRate } = this.#leader;
    // The middle of a frame cannot be rounded into its neighbour.
    this.seek(this.#lead, (Math.floor(this.#time * frameRate) + frames + 0.5) / frameRate);
  }

  /** @param {Segment} segment */
  enter(segment) {
    const [start, end] = [segment[`${this.#lead}_start`], segment[`${this.#lead}_end`]];
    this.segment = segment;
    this.seek(this.#lead, start + Math.min(LEAD_IN_S, (end - start) / 2));
  }

  /** @param {1 | -1} direction */
  enterNeighbour(direction) {
    const ahead = (/** @type {Segment} */ segment) =>
      (segment[`${this.#lead}_start`] - this.#time) * direction;
    const others = this.segments.filter((segment) => segment !== this.segment && ahead(segment) > 0);
    const nearest = others.sort((a, b) => ahead(a) - ahead(b))[0] ?? this.segment;
    if (nearest) this.enter(nearest);
  }

  toggleSound() {
    this.isAudible = !this.isAudible;
    if (!this.isPlaying) this.#cue(0);
  }

  play() {
    if (this.#time >= this.#leader.seconds) this.#time = 0;
    this.isPlaying = true;
    let lastMs = performance.now();
    const tick = () => {
      const nowMs = performance.now();
      const isWaiting = SIDES.some((side) => this.times[side] !== null && this.players[side]?.isBusy);
      if (!isWaiting) this.#time = Math.min(this.#time + (nowMs - lastMs) / 1000, this.#leader.seconds);
      lastMs = nowMs;
      if (this.#time >= this.#leader.seconds) return this.pause();
      this.#frameRequest = requestAnimationFrame(tick);
      this.#cue(isWaiting ? 0 : 1);
    };
    tick();
  }

  pause() {
    cancelAnimationFrame(this.#frameRequest);
    this.isPlaying = false;
    this.#cue(0);
  }

  /** @param {0 | 1} rate */
  #cue(rate) {
    const [lead, time] = [this.#lead, this.#time];
    const other = lead === "item" ? "query" : "item";
    const within = (/** @type {number} */ slack) => (/** @type {Segment | undefined} */ segment) =>
      segment && segment[`${lead}_start`] - slack <= time && time <= segment[`${lead}_end`] + slack;
    // Footage that repeats has several segments for one moment, and the present one stays.
    const candidates = [this.segment, ...this.segments];
    this.segment = candidates.find(within(0)) ?? candidates.find(within(SLACK_S));
    const match = this.segment
      ? across(this.segment, lead, other, time)
      : this.segments.length
        ? null
        : { time, pace: 1 };

    this.times[lead] = time;
    this.times[other] = match && Math.max(0, Math.min(match.time, this.players[other]?.seconds ?? 0));
    this.#leader.follow({ time, rate, isAudible: this.isAudible });
    this.players[other]?.follow(match && { time: match.time, rate: rate * match.pace, isAudible: false });
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * The moment of the other video, and how fast that passes.
 * @param {Segment} segment
 * @param {Side} from
 * @param {Side} to
 * @param {number} time
 */
function across(segment, from, to, time) {
  const [fromLength, toLength] = [from, to].map((side) => segment[`${side}_end`] - segment[`${side}_start`]);
  const pace = fromLength && toLength ? Math.max(MIN_RATE, Math.min(toLength / fromLength, MAX_RATE)) : 1;
  return { time: segment[`${to}_start`] + (time - segment[`${from}_start`]) * pace, pace };
}
