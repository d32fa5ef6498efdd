// The ways to show a stored video or a dropped file, best first.

import { itemRoute } from "../address.js";
import { explain, get } from "../api.js";
import { html } from "../dom.js";
import { feed } from "./stream.js";
import { ThumbnailSurface } from "./thumbnails.js";
import { VideoSurface } from "./video.js";

/**
 * @param {string} key
 * @param {AbortSignal} signal
 * @returns {Promise<Ways>}
 */
export async function storedWays(key, signal) {
  /** @type {Media} */
  const { original, streams, thumbnails, seconds, reason } = await get(itemRoute(key, "media"), {}, signal);
  /** @type {Way[]} */
  const ways = [];
  if (original && html("video").canPlayType(original)) {
    ways.push({ open: (ending, listeners) => fileSurface(itemRoute(key, "file"), ending, listeners) });
  }
  const stream = streams.find(({ type }) => globalThis.MediaSource?.isTypeSupported(type));
  if (stream) {
    ways.push({
      note: "Transcoded",
      open(ending, listeners) {
        const surface = new VideoSurface(ending, listeners);
        feed(surface.element, { ...stream, key, seconds }, ending).catch((error) =>
          listeners.onFail(explain(error)),
        );
        return surface;
      },
    });
  }
  if (thumbnails) ways.push({ note: "Stored thumbnails", open: () => new ThumbnailSurface(key, thumbnails) });
  return { ways, reason };
}

/**
 * @param {File | undefined} file A reload forgets it.
 * @param {boolean} isStill
 * @param {AbortSignal} signal
 * @returns {Promise<Ways>}
 */
export async function droppedWays(file, isStill, signal) {
  if (!file) return { ways: [], reason: "Drop the file again to see it here." };
  const url = URL.createObjectURL(file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  /** @type {Way["open"]} */
  const still = (_, { onReady, onFail }) => {
    const element = html("img", { src: url, alt: "" });
    element.addEventListener("load", onReady);
    element.addEventListener("error", () => onFail("This browser cannot show it."));
    return { element, isBusy: false, follow() {} };
  };
  const isPicture = isStill || file.type.startsWith("image/");
  return {
    ways: [{ open: isPicture ? still : (ending, listeners) => fileSurface(url, ending, listeners) }],
    reason: null,
  };
}

/**
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {Listeners} listeners
 */
function fileSurface(url, signal, listeners) {
  const surface = new VideoSurface(signal, listeners);
  surface.element.src = url;
  return surface;
}
