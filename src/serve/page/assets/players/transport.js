// The controls of locked players: buttons, keys, the timeline and the list of segments.

import { fill, html } from "../dom.js";
import { onKeys } from "../keys.js";
import { button, hint } from "../parts/button.js";
import { icon } from "../parts/icon.js";
import { percent, span } from "../text.js";
import { timeline } from "./timeline.js";

/** @typedef {import("./lock.js").Lock} Lock */

/** Outlasts a pair, since whoever reviews many wants to see all of them alike. */
let isLinedUp = false;

/**
 * @param {Lock} lock
 * @param {Sides<string>} names
 * @param {AbortSignal} signal
 */
export function transport(lock, names, signal) {
  const { item, query } = lock.players;
  const canLineUp = Boolean(query) && lock.segments.length > 0;
  const togglePlay = () => (lock.isPlaying ? lock.pause() : lock.play());
  const toggleLineUp = () => {
    isLinedUp = !isLinedUp;
    update();
  };
  const play = button({ class: "primary" }, null, togglePlay);
  const sound = iconButton("sound", "Sound", () => lock.toggleSound());
  const lineUp = button(
    { title: "Undo the crop, mirror and turn" },
    [icon("align"), "Line up", hint("A")],
    toggleLineUp,
  );

  const update = () => {
    const action = lock.isPlaying ? "Pause" : "Play";
    if (play.ariaLabel !== action) fill(play, icon(lock.isPlaying ? "pause" : "play"));
    play.ariaLabel = action;
    sound.ariaPressed = String(lock.isAudible);
    lineUp.ariaPressed = String(isLinedUp);
    const transform = isLinedUp && canLineUp ? lock.segment?.transform : undefined;
    item.lineUp(transform ? { region: transform.item_region } : null);
    query?.lineUp(transform ? { ...transform, region: transform.query_region } : null);
  };
  lock.addEventListener("change", update);
  update();

  onKeys({ " ": togglePlay, a: toggleLineUp, m: () => lock.toggleSound() }, { signal });
  const moves = {
    arrowleft: () => lock.skip(-1),
    arrowright: () => lock.skip(1),
    ",": () => lock.step(-1),
    ".": () => lock.step(1),
    "[": () => lock.enterNeighbour(-1),
    "]": () => lock.enterNeighbour(1),
  };
  onKeys(moves, { signal, repeats: true });

  const buttons = [
    iconButton("stepBack", "A frame back", moves[","]),
    play,
    iconButton("stepForth", "A frame on", moves["."]),
  ];
  return html(
    "section",
    { class: "card transport", "aria-label": "Playback" },
    html("div", { class: "row" }, buttons),
    timeline(lock, names),
    html("div", { class: "row" }, sound, canLineUp && lineUp),
    lock.segments.length > 1 && segmentList(lock),
  );
}

/**
 * @param {import("../parts/icon.js").IconName} picture
 * @param {string} label
 * @param {() => void} action
 */
function iconButton(picture, label, action) {
  return button({ "aria-label": label, title: label }, icon(picture), action);
}

/** @param {Lock} lock */
function segmentList(lock) {
  const inOrder = lock.segments.toSorted((a, b) => a.query_start - b.query_start);
  const entries = inOrder.map((segment) => {
    const places = `${span(segment.item_start, segment.item_end)} ↔ ${span(segment.query_start, segment.query_end)}`;
    const entry = button({}, [places, percent(segment.score), ...segment.changes].join(" · "), () =>
      lock.enter(segment),
    );
    const update = () => entry.setAttribute("aria-pressed", String(lock.segment === segment));
    lock.addEventListener("change", update);
    update();
    return html("li", {}, entry);
  });
  return html("ol", { class: "row segments", "aria-label": "Shared segments" }, entries);
}
