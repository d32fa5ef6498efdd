// Controls whose values live in the address.

import { chosen, grouping, varied } from "../address.js";
import { html } from "../dom.js";
import { navigate } from "../router.js";
import { button } from "./button.js";
import { icon } from "./icon.js";

/** @type {Record<string, [label: string, example: string]>} */
const FIELDS = {
  site: ["Site", "example.org"],
  since: ["Since", "2019-05"],
  until: ["Until", "2024"],
  min_length: ["Least length", "1:30"],
  max_length: ["Greatest length", "1h"],
  under: ["In folder or archive", "/data/videos"],
  where: ["Metadata", "key=value"],
};

const NORMALIZATIONS = ["none", "scale", "center", "center-scale", "standardize", "unit-columns"];

/** The filters in force. */
export function filters() {
  return chosen(...Object.keys(FIELDS));
}

export function isFiltered() {
  return Object.keys(filters()).length > 0;
}

/**
 * The form of filters, which is open while any is in force, and the button that opens it.
 * @param {Info} info
 */
export function filterForm(info) {
  const values = filters();
  const fields = Object.entries(FIELDS)
    .filter(([name]) => info.kind !== "points" || !name.endsWith("_length"))
    .map(([name, [label, example]]) => {
      const input = html("input", { id: name, name, placeholder: `e.g. ${example}`, value: values[name] });
      return html("label", { class: "field" }, html("span", {}, label), input);
    });
  const others = Object.entries({ ...chosen("q", "sort"), ...grouping() });
  const cleared = varied(Object.fromEntries(["after", ...Object.keys(FIELDS)].map((name) => [name, null])));
  const form = html(
    "form",
    { class: "card filters", "aria-label": "Filters", hidden: !isFiltered() },
    others.map(([name, value]) => html("input", { type: "hidden", name, value })),
    fields,
    html(
      "div",
      { class: "row" },
      html("button", { class: "primary", type: "submit" }, "Apply"),
      isFiltered() && html("a", { href: cleared }, "Clear"),
    ),
  );
  const toggle = button({ "aria-expanded": String(isFiltered()) }, [icon("filter"), "Filters"], () => {
    form.hidden = !form.hidden;
    toggle.ariaExpanded = String(!form.hidden);
    fields[0]?.querySelector("input")?.focus();
  });
  return { form, toggle };
}

/**
 * A menu that sets a parameter of the address.
 * @param {string} name
 * @param {string} label
 * @param {[value: string, words: string][]} options The first is the default.
 */
export function choice(name, label, options) {
  const present = chosen(name)[name];
  const entries = options.map(([value, words]) =>
    html("option", { value, selected: value === present }, words),
  );
  const menu = html("select", { id: name, "aria-label": label }, entries);
  menu.addEventListener("change", () => navigate(varied({ [name]: menu.value, after: null })));
  return menu;
}

/** The measure and its preparation, as chosen. */
export function method() {
  return chosen("measure", "normalize");
}

/**
 * The menus for `method`. Video has one measure, and so none.
 * @param {Info} info
 */
export function methodChoices(info) {
  const menu = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string[]} */ values) =>
    choice(
      name,
      label,
      ["", ...values].map((value) => [value, `${label}: ${value || "default"}`]),
    );
  return (
    info.kind !== "video" && [
      menu("measure", "Measure", info.measures),
      menu("normalize", "Normalize", NORMALIZATIONS),
    ]
  );
}
