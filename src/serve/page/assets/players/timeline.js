// A bar for each video, to seek on, with a ribbon between them for each shared segment.

import { html, svg } from "../dom.js";
import { length, moment } from "../text.js";

/** @typedef {import("./lock.js").Lock} Lock */

/** The share of the bar that keeps a moment in an hour visible. */
const MIN_WIDTH = 0.004;

/**
 * @param {Lock} lock
 * @param {Sides<string>} names
 */
export function timeline(lock, names) {
  const hasTwo = Boolean(lock.players.query?.seconds);
  const parts = [
    bar(lock, "item", names.item),
    hasTwo && ribbons(lock),
    hasTwo && bar(lock, "query", names.query),
  ];
  return html("div", { class: "timeline" }, ...parts);
}

/**
 * Where a segment starts and ends in a video, from 0 to 1.
 * @param {Lock} lock
 * @param {Side} side
 * @param {Segment} segment
 * @returns {[number, number]}
 */
function extent(lock, side, segment) {
  const seconds = lock.players[side]?.seconds || 1;
  const start = Math.min(segment[`${side}_start`] / seconds, 1 - MIN_WIDTH);
  return [start, Math.min(Math.max(segment[`${side}_end`] / seconds, start + MIN_WIDTH), 1)];
}

/**
 * @param {Lock} lock
 * @param {Side} side
 * @param {string} name
 */
function bar(lock, side, name) {
  const seconds = lock.players[side]?.seconds ?? 0;
  const slider = html("input", {
    type: "range",
    max: seconds,
    step: "any",
    "aria-label": `Moment in ${name}`,
  });
  const clock = html("span", { class: "clock" });
  const shared = lock.segments.map((segment) => {
    const [start, end] = extent(lock, side, segment);
    return html("span", { class: "shared", "--start": start, "--end": end });
  });
  const update = () => {
    const time = lock.times[side];
    if (time !== null) slider.valueAsNumber = time;
    slider.classList.toggle("absent", time === null);
    slider.ariaValueText = time === null ? "not in this video" : moment(time);
    clock.textContent = `${time === null ? "–" : moment(time)} / ${length(seconds)}`;
  };
  slider.addEventListener("input", () => lock.seek(side, slider.valueAsNumber));
  lock.addEventListener("change", update);
  update();
  const letter = html(
    "span",
    { class: `letter ${side}`, "aria-hidden": "true" },
    side === "item" ? "1" : "2",
  );
  return [
    Boolean(lock.players.query) && letter,
    html("div", { class: `track ${side}` }, shared, slider),
    clock,
  ];
}

/** @param {Lock} lock */
function ribbons(lock) {
  const shapes = lock.segments.map((segment) => {
    const [[a, b], [c, d]] = [extent(lock, "item", segment), extent(lock, "query", segment)];
    const shape = svg("path", { d: `M${a} 0C${a} .5 ${c} .5 ${c} 1H${d}C${d} .5 ${b} .5 ${b} 0z` });
    shape.addEventListener("click", () => lock.enter(segment));
    const update = () => shape.classList.toggle("present", lock.segment === segment);
    lock.addEventListener("change", update);
    update();
    return shape;
  });
  return svg(
    "svg",
    { class: "ribbons", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
    shapes,
  );
}
