// Where a dropped clip, screenshot or table of points comes from.

import { address, chosen, clusterPage, itemPage } from "../address.js";
import { job } from "../api.js";
import { fill, html } from "../dom.js";
import { button } from "../parts/button.js";
import { method, methodChoices } from "../parts/filters.js";
import { findingChips } from "../parts/finding.js";
import { foreign } from "../parts/foreign.js";
import { heading } from "../parts/heading.js";
import { hitTable, hitTile } from "../parts/hits.js";
import { failure, message, progressCard } from "../parts/message.js";
import { pane } from "../parts/pane.js";
import { Lock } from "../players/lock.js";
import { Player } from "../players/player.js";
import { storedPlayer } from "../players/stored.js";
import { transport } from "../players/transport.js";
import { droppedWays } from "../players/ways.js";
import { navigate, render } from "../router.js";
import { count, label, size } from "../text.js";

/** @typedef {Hits & {name: string}} Answer */

const MAX_HITS = 30;
/** Scores this close are those of copies of one video. */
const EQUAL_SCORE = 0.02;

/** The files of this tab, by the `drop` in the address. Their answers are in its storage, and outlast a reload. */
const files = /** @type {Map<string, File>} */ (new Map());

/** Takes a file that is dropped or pasted anywhere, in any view. */
export function acceptFiles() {
  const hasFile = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files") ?? false;
  const highlight = (/** @type {boolean} */ isOver) => document.body.classList.toggle("dragging", isOver);
  const take = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
    highlight(false);
    if (!data?.files[0]) return;
    event.preventDefault();
    find(data.files[0]);
  };
  addEventListener("dragover", (event) => highlight(hasFile(event)) && event.preventDefault());
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}

/** The parameters that an answer depends on. */
function question() {
  return { ...method(), ...chosen("id") };
}

/**
 * The form that picks one set of a table that has many.
 * @param {string} drop
 */
function setChoice(drop) {
  const others = Object.entries({ drop, ...method() }).map(([name, value]) =>
    html("input", { type: "hidden", name, value }),
  );
  const field = html(
    "label",
    { class: "row" },
    "In a table of many sets, take the one with the id",
    html("input", { name: "id", required: true }),
  );
  return html(
    "form",
    { class: "card row pager" },
    others,
    field,
    html("button", { type: "submit" }, "Search"),
  );
}

/** @param {File} file */
function find(file) {
  const drop = Date.now().toString(36);
  files.set(drop, file);
  navigate(address("/find", { drop, ...method() }));
}

/** @param {import("../router.js").Context} context */
export async function findView({ info, signal }) {
  const { drop = "" } = chosen("drop");
  const file = files.get(drop);
  const storageKey = address(`answer ${info.store}`, { drop, ...question() });
  /** @type {Answer | null} */
  const answer = JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
  const picker = html("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => picker.files?.[0] && find(picker.files[0]));
  const choose = button({ class: !answer && !file && "primary" }, "Choose a file", () => picker.click());

  const name = answer?.name ?? file?.name;
  const title = "Find";
  if (name === undefined) {
    const what = { video: "a clip or a screenshot", colours: "a clip", points: "a table of points" }[
      info.kind
    ];
    const advice = `Or paste one, on any page. It is not added to the store, and can have up to ${size(info.max_upload_bytes)}.`;
    const zone = message("upload", `Drop ${what} here`, advice, choose, picker);
    zone.classList.add("dropzone");
    return { title, content: [heading(title, "See where something comes from", methodChoices(info)), zone] };
  }
  const body = html("div", { class: "stack" });
  if (answer) fill(body, results(answer, file, info, signal));
  else if (file) {
    const { element, onProgress } = progressCard(size(file.size), () => navigate("/find"));
    fill(body, element);
    search(file, info, { signal, onProgress }).then(
      (found) => {
        fill(body, results(found, file, info, signal));
        keepAnswer(storageKey, found);
      },
      (error) => fill(body, failure(error, render), info.kind === "points" && setChoice(drop)),
    );
  }
  return { title, content: [heading(title, foreign(name), methodChoices(info), choose, picker), body] };
}

/**
 * @param {File} file
 * @param {Info} info
 * @param {{signal: AbortSignal, onProgress: (progress: Progress) => void}} options
 * @returns {Promise<Answer>}
 */
async function search(file, info, options) {
  if (file.size > info.max_upload_bytes) {
    throw new Error(
      `This file has ${size(file.size)}, and the server takes up to ${size(info.max_upload_bytes)}. Use simdb search for it.`,
    );
  }
  /** @type {Hits} */
  const found = await job("/api/search", { top: MAX_HITS, ...question() }, { body: file, ...options });
  return { ...found, name: file.name };
}

/**
 * @param {string} storageKey
 * @param {Answer} answer
 */
function keepAnswer(storageKey, answer) {
  // Only the last one stays, to leave room for unsaved verdicts. The others' files can be sent again.
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith("answer ")) sessionStorage.removeItem(key);
  sessionStorage.setItem(storageKey, JSON.stringify(answer));
}

/**
 * @param {Answer} answer
 * @param {File | undefined} file
 * @param {Info} info
 * @param {AbortSignal} signal
 */
function results(answer, file, info, signal) {
  const { hits } = answer;
  const hit = hits.find(({ details }) => details.key === chosen("hit").hit) ?? firstToShow(hits);
  if (!hit) return message("search", "No match", "Nothing in this store matches this file.");
  if (info.kind === "points") {
    return html(
      "section",
      { class: "card" },
      hitTable(hits, ({ details }) => itemPage(details, method())),
    );
  }
  const tiles = hits.map((other) => {
    const tile = hitTile(other, address("/find", { ...chosen("drop"), ...method(), hit: other.details.key }));
    tile.ariaCurrent = String(other === hit);
    return tile;
  });
  const list = [
    html("h2", {}, `${count(hits.length, "video")}, best first`),
    html("ul", { class: "tiles" }, tiles),
  ];
  return [...comparison(hit, answer, file, signal), html("section", { class: "card stack" }, list)];
}

/**
 * The best hit, or an equal one whose file is there.
 * @param {Hit[]} hits
 */
function firstToShow(hits) {
  const least = (hits[0]?.score ?? Number.POSITIVE_INFINITY) - EQUAL_SCORE;
  return hits.find(({ score = 0, details }) => score >= least && details.presence === "present") ?? hits[0];
}

/**
 * @param {Hit} hit
 * @param {Answer} answer
 * @param {File | undefined} file
 * @param {AbortSignal} signal
 */
function comparison(hit, { name, seconds }, file, signal) {
  const { details, segments = [] } = hit;
  const isStill = !seconds || seconds < 1;
  const item = storedPlayer(details, signal);
  const query = new Player({ seconds: isStill ? 0 : seconds }, droppedWays(file, isStill, signal), signal);
  const cluster = hit.cluster && html("a", { href: clusterPage(hit.cluster) }, "Its cluster");
  const panes = [
    pane("item", { label: label(details), name: details.name, href: itemPage(details) }, null, item.element),
    pane("query", { label: name, name }, null, query.element),
  ];
  return [
    html("div", { class: "row findings" }, html("div", { class: "row finding" }, findingChips(hit)), cluster),
    html("div", { class: "panes" }, panes),
    transport(
      new Lock({ item, query }, segments, signal),
      { item: "the stored video", query: "your clip" },
      signal,
    ),
  ];
}
