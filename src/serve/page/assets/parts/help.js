// The list of keys.

import { html } from "../dom.js";

/** @type {[keys: string[], action: string][]} */
const KEYS = [
  [["S"], "The two are the same"],
  [["D"], "They are different"],
  [["1", "2"], "Keep the left or the right one"],
  [["U"], "Undo, as does Ctrl+Z"],
  [["N", "P"], "Next or previous pair"],
  [["Space"], "Play or pause both"],
  [["←", "→"], "A second back or on"],
  [[",", "."], "A frame back or on"],
  [["[", "]"], "Previous or next shared segment"],
  [["A"], "Line up the pictures"],
  [["M"], "Sound on or off"],
  [["/"], "Search by words"],
  [["?"], "This list"],
];

export function showHelp() {
  const rows = KEYS.flatMap(([keys, action]) => [
    html("dt", {}, ...keys.map((key) => [" ", html("kbd", {}, key)])),
    html("dd", {}, action),
  ]);
  const form = html(
    "form",
    { class: "stack", method: "dialog" },
    html("h2", {}, "Keys"),
    html("dl", {}, rows),
    html("button", { type: "submit" }, "Close"),
  );
  const dialog = html("dialog", { "aria-label": "Keys", closedby: "any" }, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
