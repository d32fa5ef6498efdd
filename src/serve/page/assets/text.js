// Names and numbers as people read them, in the notation of the command line.

/** What could break a line, or reorder the characters of a name so that it reads as another. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/**
 * Text from outside, with what is unprintable escaped.
 * @param {string} text
 */
export function plain(text) {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/**
 * The last part of a path or of an archive member's name.
 * @param {string} name
 */
export function fileName(name) {
  return name.split("/").findLast(Boolean) ?? name;
}

/**
 * The folder that a name is in, with its slash, which tells apart copies of one name.
 * @param {string} name
 */
export function folderName(name) {
  const folder = name.split("/").at(-2);
  return folder ? `${folder}/` : "";
}

/**
 * What an item is called where there is little room.
 * @param {Item} item
 */
export function label(item) {
  return item.origin.title || fileName(item.name);
}

/** @param {number} number */
export function whole(number) {
  return Math.round(number).toLocaleString("en");
}

/**
 * `1 video`, `2,048 videos`.
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * What the items of a store are.
 * @param {Info} info
 */
export function noun(info) {
  return info.kind === "points" ? "set" : "video";
}

/**
 * `512 B`, `3.4 MB`, `120 GB`.
 * @param {number} bytes
 */
export function size(bytes) {
  let [value, unit] = [bytes, "B"];
  for (const larger of ["kB", "MB", "GB", "TB", "PB"]) {
    if (value >= 999.5) [value, unit] = [value / 1000, larger];
  }
  return `${value.toFixed(unit !== "B" && value < 99.95 ? 1 : 0)} ${unit}`;
}

/**
 * A length as a player shows it: `0:07`, `1:02:03`.
 * @param {number} seconds
 */
export function length(seconds) {
  const total = Math.round(seconds);
  const sixtieths = (/** @type {number} */ number) => String(Math.floor(number) % 60).padStart(2, "0");
  const front =
    total < 3600 ? Math.floor(total / 60) : `${Math.floor(total / 3600)}:${sixtieths(total / 60)}`;
  return `${front}:${sixtieths(total)}`;
}

/**
 * A moment, to a tenth of a second: `1:23.4`.
 * @param {number} seconds
 */
export function moment(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${length(Math.floor(tenths / 10))}.${tenths % 10}`;
}

/**
 * @param {number} start
 * @param {number} end
 */
export function span(start, end) {
  return `${moment(start)}–${moment(end)}`;
}

/**
 * A total: `42 s`, `7 min`, `1,800 h`.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds < 120) return `${whole(seconds)} s`;
  return seconds < 2 * 3600 ? `${whole(seconds / 60)} min` : `${whole(seconds / 3600)} h`;
}

/** @param {string} date */
export function day(date) {
  return date.slice(0, "YYYY-MM-DD".length);
}

/**
 * A distance or a p-value, to four digits.
 * @param {number} number
 */
export function figure(number) {
  return String(Number(number.toPrecision(4)));
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}
