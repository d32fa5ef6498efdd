import { html } from "../dom.js";

/**
 * @param {import("../dom.js").Attributes} attributes
 * @param {import("../dom.js").Child} content
 * @param {(event: MouseEvent) => void} action
 */
export function button(attributes, content, action) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", action);
  // A held Enter clicks again and again, and would judge pairs unseen.
  element.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  // If a click left the focus here or in a field, that would take the space bar and the other keys.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  return element;
}

/**
 * The key that does what a button does.
 * @param {string} key
 */
export function hint(key) {
  return html("kbd", { "aria-hidden": "true" }, key);
}
