// Line drawings on a grid of 24 by 24.

import { svg } from "../dom.js";

const PATHS = {
  alert: "M12 3 2 20h20zM12 10v4M12 17v.1",
  align: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  back: "m14 6-6 6 6 6",
  check: "m4 12.5 5 5L20 6.5",
  cross: "m6 6 12 12M18 6 6 18",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  film: "M3 5h18v14H3zM10 9.5v5l4.5-2.5z",
  filter: "M4 6h16M7 12h10M10 18h4",
  forth: "m10 6 6 6-6 6",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15L19 12z",
  points: "M5 17h.1M8 10h.1M11 15h.1M13 6h.1M16 12h.1M20 7h.1M18 18h.1",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0m-1.8 4.7L20 20",
  sound: "M3 9.5v5h4l5 4.5V5L7 9.5zM16 9a4 4 0 0 1 0 6M19 6a8.5 8.5 0 0 1 0 12",
  stepBack: "M6 6v12M18 6l-8 6 8 6z",
  stepForth: "M18 6v12M6 6l8 6-8 6z",
  undo: "M8 4 4 8l4 4M4 8h10a6 6 0 0 1 0 12H9",
  upload: "M12 16V5m-5 5 5-5 5 5M5 20h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
