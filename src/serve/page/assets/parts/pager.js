// Links to the pages before and after. The API pages forwards only, so the history keeps the way back.

import { chosen, varied } from "../address.js";
import { html } from "../dom.js";
import { navigate } from "../router.js";
import { icon } from "./icon.js";

/** @param {string | number | null} next */
export function pager(next) {
  const { after = "" } = chosen("after");
  if (!after && next === null) return null;
  /** @type {string[]} */
  const trail = history.state?.trail ?? [];
  return html(
    "nav",
    { class: "row pager", "aria-label": "Pages" },
    after &&
      link([icon("back"), trail.length ? "Previous page" : "First page"], trail.at(-1), trail.slice(0, -1)),
    next !== null && link(["Next page", icon("forth")], next, [...trail, after]),
  );
}

/**
 * @param {import("../dom.js").Child} content
 * @param {string | number | undefined} after
 * @param {string[]} trail The `after` of each page that led there.
 */
function link(content, after, trail) {
  const href = varied({ after });
  const element = html("a", { class: "button", href }, content);
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(href, { trail });
  });
  return element;
}
