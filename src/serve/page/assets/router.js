// Keeps the address, the history and the view on show in step.

import { address } from "./address.js";
import { fill, landmark } from "./dom.js";

/** @typedef {{info: Info, operand: string, signal: AbortSignal}} Context `signal` ends with the view. */
/** @typedef {{title: string, content: import("./dom.js").Child[]}} View */

/** @type {(signal: AbortSignal) => Promise<View>} */
let build;
let showing = new AbortController();
let shownAddress = "";

/**
 * Shows the view of the address, now and whenever that changes.
 * @param {typeof build} buildView
 */
export function startRouter(buildView) {
  build = buildView;
  history.scrollRestoration = "manual";
  // Only a fragment has changed if the address is still the one on show.
  addEventListener("popstate", (event) => (event.state || here() !== shownAddress) && render());
  addEventListener("scrollend", () => landmark("view").ariaBusy !== "true" && remember({ scroll: scrollY }));
  addEventListener("click", followLink);
  addEventListener("submit", submitForm);
  render();
}

/**
 * @param {string} url
 * @param {object} [state] Kept with the entry of the history.
 */
export function navigate(url, state = {}) {
  remember({ scroll: scrollY });
  history.pushState(state, "", url);
  render();
}

/**
 * Adds to the present entry of the history, and shows nothing new.
 * @param {object} state
 * @param {string} [url]
 */
export function remember(state, url) {
  history.replaceState({ ...history.state, ...state }, "", url);
  if (url) shownAddress = here();
}

/** Builds the view of the address anew. The old one stays in sight meanwhile, but takes no input. */
export async function render() {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const main = landmark("view");
  const isFirst = !shownAddress;
  const focusedId = main.contains(document.activeElement) && document.activeElement?.id;
  shownAddress = here();
  main.ariaBusy = "true";
  for (const child of main.children) child.setAttribute("inert", "");

  const { title, content } = await build(signal);
  if (signal.aborted) return;
  document.title = `${title} · simdb`;
  fill(main, ...content);
  main.ariaBusy = "false";
  scrollTo(0, history.state?.scroll ?? 0);
  if (!isFirst) ((focusedId && document.getElementById(focusedId)) || main).focus({ preventScroll: true });
}

function here() {
  return location.pathname + location.search;
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href^='/']");
  const wantsOtherWindow = event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || wantsOtherWindow || event.defaultPrevented) return;
  event.preventDefault();
  navigate(link.getAttribute("href") ?? "/");
}

/** @param {SubmitEvent} event */
function submitForm(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method === "dialog") return;
  event.preventDefault();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  navigate(address(form.getAttribute("action") ?? location.pathname, Object.fromEntries(fields)));
}
