// A cluster's spanning tree, from the copy to keep outwards: thumbnails while they fit, and dots beyond that.

import { itemPage, pairPage } from "../address.js";
import { html, svg } from "../dom.js";
import { foreign } from "../parts/foreign.js";
import { frame } from "../parts/tile.js";
import { figure, label, percent, plain } from "../text.js";
import { layOut } from "./forest.js";

/** @typedef {import("./forest.js").TreeNode} TreeNode */
/** @typedef {ReturnType<typeof layOut>} Layout */

/** More thumbnails than this would need several screens. */
const MAX_PICTURED = 30;
/** In pixels, as in plots.css. */
const CELL = { width: 208, nodeWidth: 136 };
const PICTURE_ROW = { height: 112, nodeMiddle: 38 };
const NAME_ROW = { height: 42, nodeMiddle: 16 };
const RADIUS = 340;

/** @type {Record<Branch["kind"], string>} */
const KINDS = { match: "Match", identical: "Identical", verdict: "Your verdict", excerpt: "Excerpt" };

/**
 * @param {Cluster} cluster
 * @param {Info} info
 */
export function treePlot({ items, tree = [] }, info) {
  const layout = layOut(items.length, tree);
  const picture = items.length > MAX_PICTURED ? dotted(items, layout) : pictured(items, layout, info);
  const kinds = Object.entries(KINDS).filter(([kind]) => tree.some((branch) => branch.kind === kind));
  const legend = kinds.map(([kind, name]) => html("span", { class: kind }, name));
  return html("figure", { class: "stack" }, picture, html("figcaption", { class: "row legend" }, legend));
}

/**
 * A node leads to its comparison with the one that it hangs from.
 * @param {Member[]} items
 * @param {TreeNode} node
 */
function subject(items, { member, above }) {
  const item = /** @type {Member} */ (items[member]);
  const parent = above && items[above.parent.member];
  return { item, href: parent ? pairPage(parent, item) : itemPage(item) };
}

/**
 * @param {Member[]} items
 * @param {Layout} layout
 * @param {Info} info
 */
function pictured(items, { nodes, rows, depth }, info) {
  const hasPictures = info.kind !== "points";
  const { height, nodeMiddle } = hasPictures ? PICTURE_ROW : NAME_ROW;
  const corner = (/** @type {TreeNode} */ node) => ({
    x: node.depth * CELL.width + 4,
    y: (node.row - 0.5) * height + 4,
  });
  const lines = nodes.flatMap((node) => {
    if (!node.above) return [];
    const { parent, branch } = node.above;
    const [from, to] = [corner(parent), corner(node)];
    const [start, y1, y2] = [from.x + CELL.nodeWidth, from.y + nodeMiddle, to.y + nodeMiddle];
    const d = `M${start} ${y1}C${start + 28} ${y1} ${start + 4} ${y2} ${start + 34} ${y2}H${to.x}`;
    const { kind, distance } = branch;
    const isMeasured = distance !== null && kind !== "identical";
    const weight =
      isMeasured && (info.kind === "video" ? percent(1 - distance) : figure(Number(distance.toPrecision(2))));
    return [svg("path", { class: kind, d }), weight && svg("text", { x: to.x - 6, y: y2 - 6 }, weight)];
  });
  const links = nodes.map((node) => {
    const { item, href } = subject(items, node);
    const { x, y } = corner(node);
    const poster = hasPictures && html("span", { class: "poster" }, frame(item.key));
    const attributes = {
      class: node.member === 0 && "kept",
      href,
      title: plain(item.name),
      "--x": x,
      "--y": y,
    };
    return html("a", attributes, poster, html("span", { class: "clipped" }, foreign(label(item))));
  });
  const size = { width: depth * CELL.width + CELL.nodeWidth + 8, height: rows * height };
  const drawing = html(
    "div",
    {},
    svg("svg", { ...size, class: "branches", "aria-hidden": "true" }, lines),
    links,
  );
  return html("div", { class: "tree" }, drawing);
}

/**
 * @param {Member[]} items
 * @param {Layout} layout
 */
function dotted(items, { nodes, rows, depth }) {
  const isOneTree = nodes.filter((node) => !node.above).length === 1;
  const place = (/** @type {TreeNode} */ node) => {
    const ring = isOneTree ? node.depth / depth : (node.depth + 1) / (depth + 1);
    // The root spreads the dots evenly over the disc, whose outer rings have more room.
    const [radius, angle] = [Math.sqrt(ring) * RADIUS, (node.row / rows) * 2 * Math.PI];
    return { cx: (radius * Math.cos(angle)).toFixed(1), cy: (radius * Math.sin(angle)).toFixed(1) };
  };
  const lines = Object.keys(KINDS).map((kind) => {
    const strokes = nodes.map((node) => {
      if (node.above?.branch.kind !== kind) return "";
      const [from, to] = [place(node.above.parent), place(node)];
      return `M${from.cx} ${from.cy}L${to.cx} ${to.cy}`;
    });
    return svg("path", { class: kind, d: strokes.join("") });
  });
  const r = Math.max(1.5, Math.min(6, 60 / Math.sqrt(nodes.length)));
  const dots = nodes.toReversed().map((node) => {
    const { item, href } = subject(items, node);
    const dot = svg(
      "circle",
      node.member === 0 ? { ...place(node), r: 9, class: "kept" } : { ...place(node), r },
    );
    // The tiles have the same members, for the keyboard.
    return svg("a", { href, tabindex: -1 }, svg("title", {}, plain(label(item))), dot);
  });
  const side = 2 * RADIUS + 24;
  const attributes = {
    class: "disc",
    viewBox: `${-side / 2} ${-side / 2} ${side} ${side}`,
    role: "group",
    "aria-label": "The spanning tree",
  };
  return svg(
    "svg",
    attributes,
    svg("g", { class: "branches" }, lines),
    svg("g", { class: "dots item" }, dots),
  );
}
