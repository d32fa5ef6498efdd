// A comparison in words.

import { html } from "../dom.js";
import { figure, percent } from "../text.js";

/** What the query is to the item. */
const RELATIONS = {
  same: "Same footage",
  "part-of": "An excerpt",
  contains: "Has more footage",
  overlaps: "Some shared footage",
};

/** @param {Comparison} comparison */
export function conclusion({ identical, match, common, relation, segments, distance }) {
  if (identical) return "Identical";
  if (!segments) return `Distance ${figure(distance)}`;
  if (common) return "Only common footage";
  return match && relation ? RELATIONS[relation] : "No match";
}

/**
 * The conclusion, its score, and what was done to the item to give the query.
 * @param {Comparison} comparison
 */
export function findingChips(comparison) {
  const { match, segments, score, p_value } = comparison;
  const changes = new Set(match ? segments?.[0]?.changes : []);
  const chip = (/** @type {string} */ words, tone = "") => html("span", { class: `chip ${tone}` }, words);
  return [
    chip(conclusion(comparison), match ? "good" : segments && "warn"),
    segments && score !== undefined && chip(`Score ${percent(score)}`),
    p_value != null && chip(`P-value ${figure(p_value)}`),
    ...[...changes].map((change) => chip(change, "accent")),
  ];
}
