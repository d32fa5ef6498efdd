// Points on their first two principal axes.

import { itemPage } from "../address.js";
import { html, svg } from "../dom.js";
import { foreign } from "../parts/foreign.js";
import { count, figure, fileName, label, percent, plain } from "../text.js";

/** @typedef {[number, number]} Point */

const MARGIN = { left: 62, right: 12, top: 10, bottom: 44 };
/** Keeps the outermost dots off the axes. */
const ROOM = 1.1;
/** Above this many points, smaller dots keep them apart. */
const CROWD = 400;

/**
 * Two sets, with the points that the measure joins.
 * @param {Plane} plane
 * @param {Sides<Item> & {measure: string}} pair
 */
export function pairPlot({ item, query, links, shares }, pair) {
  const points = [...query, ...item];
  const plot = axes(points, shares, "The points of both sets", (place) => {
    const ends = (/** @type {Point} */ link) => link.map((end) => place(points[end] ?? [0, 0]).join(" "));
    const dots = (/** @type {Side} */ side, /** @type {Point[]} */ set) =>
      svg(
        "g",
        { class: `dots ${side}` },
        set.map((point) => dot(place(point), points.length)),
      );
    const lines = svg("path", {
      class: "links",
      d: links.map((link) => `M${ends(link).join("L")}`).join(""),
    });
    return [lines, dots("item", item), dots("query", query)];
  });
  const legend = html(
    "figcaption",
    { class: "row legend" },
    html("span", { class: "item wrapped" }, foreign(label(pair.item))),
    html("span", { class: "query wrapped" }, foreign(label(pair.query))),
    links.length > 0 && html("span", { class: "match" }, `${count(links.length, "link")} by ${pair.measure}`),
  );
  return html("figure", { class: "stack" }, plot, legend);
}

/**
 * A dot for each set of the store, which leads to its neighbours.
 * @param {StorePlane} plane
 */
export function storePlot({ items, shares }) {
  return axes(
    items.map(({ x, y }) => [x, y]),
    shares,
    "The mean of each set",
    (place) => {
      const links = items.map((item) => {
        const title = svg("title", {}, plain(fileName(item.name)));
        // The list of sets has the same links, for the keyboard.
        return svg(
          "a",
          { href: itemPage(item), tabindex: -1 },
          title,
          dot(place([item.x, item.y]), items.length),
        );
      });
      return [svg("g", { class: "dots item" }, links)];
    },
  );
}

/**
 * @param {Point} place
 * @param {number} dots How many the plot has.
 */
function dot([cx, cy], dots) {
  return svg("circle", { cx, cy, r: dots > CROWD ? 2.5 : 4 });
}

/**
 * Both axes have one scale, so that near points look near. It is drawn anew at each width, so text keeps its size.
 * @param {Point[]} points
 * @param {[number, number]} shares
 * @param {string} subject
 * @param {(place: (point: Point) => Point) => SVGElement[]} draw
 */
function axes(points, shares, subject, draw) {
  const [xs, ys] = [range(points.map(([x]) => x)), range(points.map(([, y]) => y))];
  const plot = svg("svg", {
    class: "plane",
    role: "group",
    "aria-label": `${subject}, on the first two principal axes`,
  });
  const redraw = () => {
    const { clientWidth, clientHeight } = plot;
    const [width, height] = [
      clientWidth - MARGIN.left - MARGIN.right,
      clientHeight - MARGIN.top - MARGIN.bottom,
    ];
    if (width <= 0) return;
    const unit = Math.max(xs.size / width, ys.size / height) * ROOM || 1;
    const [middleX, middleY, bottom] = [
      MARGIN.left + width / 2,
      MARGIN.top + height / 2,
      MARGIN.top + height,
    ];
    /** @type {(point: Point) => Point} */
    const place = ([x, y]) => [middleX + (x - xs.middle) / unit, middleY - (y - ys.middle) / unit];
    const step = tickStep(unit);
    const across = ticks(xs.middle, width * unit, step).flatMap((value) => {
      const [x] = place([value, 0]);
      return [
        svg("path", { class: "grid", d: `M${x} ${MARGIN.top}v${height}` }),
        svg("text", { x, y: bottom + 16 }, figure(value)),
      ];
    });
    const down = ticks(ys.middle, height * unit, step).flatMap((value) => {
      const [, y] = place([0, value]);
      const text = svg("text", { class: "end", x: MARGIN.left - 6, y: y + 4 }, figure(value));
      return [svg("path", { class: "grid", d: `M${MARGIN.left} ${y}h${width}` }), text];
    });
    const names = [
      svg("text", { x: middleX, y: bottom + 38 }, `First axis, ${percent(shares[0])} of the variance`),
      svg(
        "text",
        { transform: `translate(11 ${middleY}) rotate(-90)` },
        `Second axis, ${percent(shares[1])}`,
      ),
    ];
    plot.replaceChildren(...across, ...down, ...names, ...draw(place));
  };
  new ResizeObserver(redraw).observe(plot);
  return plot;
}

/** @param {number[]} numbers */
function range(numbers) {
  const [least, most] = numbers.length ? [Math.min(...numbers), Math.max(...numbers)] : [0, 0];
  return { middle: (least + most) / 2, size: most - least };
}

/**
 * 1, 2 or 5 times a power of ten, with room for a label between two ticks.
 * @param {number} unit What one pixel stands for.
 */
function tickStep(unit) {
  const least = unit * 60;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * @param {number} middle
 * @param {number} size
 * @param {number} step
 */
function ticks(middle, size, step) {
  const [first, last] = [Math.ceil((middle - size / 2) / step), Math.floor((middle + size / 2) / step)];
  return Array.from({ length: last - first + 1 }, (_, place) => (first + place) * step);
}
