// One video's place on the page. When a way of showing it fails, the next takes over at the same moment.

import { explain } from "../api.js";
import { fill, html } from "../dom.js";
import { plain } from "../text.js";

/** Width over height of the stage, as in players.css. */
const STAGE_SHAPE = 16 / 9;

export class Player {
  #picture = html("div", { class: "picture" });
  #note = html("p", { class: "role", hidden: true });
  #cover = html("p", { class: "cover", hidden: true });
  element = html("div", { class: "stage" }, this.#picture, this.#note, this.#cover);
  /** @type {Surface | null} */
  #surface = null;
  /** @type {Cue} */
  #cue = { time: 0, rate: 0, isAudible: false };
  #isOpening = true;
  #shape = STAGE_SHAPE;

  /**
   * @param {{seconds: number, frame_rate?: number, width?: number, height?: number}} facts
   * @param {Promise<Ways>} ways
   * @param {AbortSignal} signal
   */
  constructor({ seconds, frame_rate, width, height }, ways, signal) {
    this.seconds = seconds;
    this.frameRate = frame_rate || 25;
    this.#reshape(width, height);
    ways.then(
      (found) => this.#open(found, signal),
      (error) => this.#open({ ways: [], reason: explain(error) }, signal),
    );
  }

  get isBusy() {
    return this.#isOpening || Boolean(this.#surface?.isBusy);
  }

  /** @param {Cue | null} cue Null while the other video shows footage that this one lacks. */
  follow(cue) {
    this.#cue = cue ?? { ...this.#cue, rate: 0 };
    this.#surface?.follow(this.#cue);
    if (!this.#surface) return;
    this.#cover.hidden = cue !== null;
    if (!cue) this.#cover.textContent = "This moment is not in this video";
  }

  /**
   * Makes a region of the frame fill the stage, with a mirror and a turn undone.
   * @param {{region: Region, mirrored?: boolean, degrees?: number} | null} view
   */
  lineUp(view) {
    const { region: [left, top, width, height] = [0, 0, 1, 1], mirrored = false, degrees = 0 } = view ?? {};
    // Sizes are in heights of the stage.
    const frameHeight = Math.min(1, STAGE_SHAPE / this.#shape);
    const sides = [width * frameHeight * this.#shape, height * frameHeight];
    const [across = 1, down = 1] = Math.round(degrees / 90) % 2 ? sides.reverse() : sides;
    const zoom = Math.min(STAGE_SHAPE / across, 1 / down);
    const centring = `translate(${(0.5 - left - width / 2) * 100}%, ${(0.5 - top - height / 2) * 100}%)`;
    this.#picture.style.transform = `scale(${mirrored ? -zoom : zoom}, ${zoom}) rotate(${-degrees}deg) ${centring}`;
    this.#picture.style.clipPath = `xywh(${[left, top, width, height].map((share) => `${share * 100}%`).join(" ")})`;
  }

  /**
   * @param {Ways} ways
   * @param {AbortSignal} signal
   */
  #open({ ways: [way, ...others], reason }, signal) {
    if (signal.aborted) return;
    const attempt = new AbortController();
    const ending = AbortSignal.any([signal, attempt.signal]);
    this.#isOpening = false;
    this.#surface = null;
    this.#note.hidden = !way?.note;
    this.#cover.hidden = Boolean(way);
    if (!way) {
      fill(this.#picture);
      fill(this.#cover, plain(reason ?? "This browser cannot play it."));
      return;
    }
    this.#note.title = plain([way.note, others.length === 0 && reason].filter(Boolean).join(": "));
    fill(this.#note, this.#note.title);
    const surface = way.open(ending, {
      onReady: () => {
        const { element } = surface;
        if (element instanceof HTMLVideoElement) this.#reshape(element.videoWidth, element.videoHeight);
        if (element instanceof HTMLImageElement) this.#reshape(element.naturalWidth, element.naturalHeight);
        surface.follow(this.#cue);
      },
      onFail: (cause) => {
        if (ending.aborted) return;
        attempt.abort();
        this.#open({ ways: others, reason: cause }, signal);
      },
    });
    this.#surface = surface;
    fill(this.#picture, surface.element);
    surface.follow(this.#cue);
  }

  /**
   * @param {number} [width]
   * @param {number} [height]
   */
  #reshape(width, height) {
    if (width && height) this.#shape = width / height;
    this.#picture.style.setProperty("--shape", String(this.#shape));
  }
}
