// A video element that follows a clock.

import { html } from "../dom.js";

/** Drift below this is under a frame or two, and correcting it would only make the sound waver. */
const STEADY_S = 0.03;
/** Above this, catching up by speed would take longer than a seek. */
const ADRIFT_S = 0.5;
/** The share by which the speed changes to catch up. */
const MAX_NUDGE = 0.25;
/** Seeking to the very end would show no frame, and playing from there would start again. */
const END_MARGIN_S = 0.02;

/** @implements {Surface} */
export class VideoSurface {
  element = html("video", { playsinline: true, preload: "auto", disablepictureinpicture: true });
  /** @type {number | null} */
  #soughtTime = null;

  /**
   * @param {AbortSignal} signal
   * @param {{onReady: () => void, onFail: (reason: string) => void}} listeners
   */
  constructor(signal, { onReady, onFail }) {
    const video = this.element;
    const fail = () => onFail("This browser cannot play it.");
    video.muted = true;
    video.addEventListener("error", fail, { signal });
    // A browser that knows only the sound's codec reports no error, and no picture.
    video.addEventListener("loadedmetadata", () => (video.videoWidth ? onReady() : fail()), { signal });
    signal.addEventListener("abort", () => {
      // A browser has six connections to a host, and a forgotten video holds on to one.
      video.removeAttribute("src");
      video.load();
    });
  }

  get isBusy() {
    const { seeking, readyState, HAVE_FUTURE_DATA, duration, currentTime } = this.element;
    return seeking || (readyState < HAVE_FUTURE_DATA && !(duration - currentTime < ADRIFT_S));
  }

  /** @param {Cue} cue */
  follow({ time, rate, isAudible }) {
    const video = this.element;
    if (video.readyState === video.HAVE_NOTHING) return;
    const last = video.duration - END_MARGIN_S;
    const target = Math.max(0, Math.min(time, last));
    const drift = target - video.currentTime;
    video.muted = !isAudible;
    if (rate === 0 || target === last || video.ended || Math.abs(drift) > ADRIFT_S) {
      video.pause();
      if (target !== this.#soughtTime) video.currentTime = target;
      this.#soughtTime = target;
      return;
    }
    this.#soughtTime = null;
    const nudge =
      Math.abs(drift) < STEADY_S ? 0 : Math.sign(drift) * Math.min(Math.abs(drift) * 2, MAX_NUDGE);
    video.playbackRate = rate * (1 + Math.round(nudge * 20) / 20);
    // It is refused only if a pause comes first, or with an error that the listener above gets.
    if (video.paused) video.play().catch(() => {});
  }
}
