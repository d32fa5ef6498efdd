// Feeds a video element with the server's transcoded pieces, so that it seeks like any other.

import { address, itemRoute } from "../address.js";
import { request } from "../api.js";

/** Short enough that a seek shows a picture soon, and long enough to outweigh starting ffmpeg. */
const PIECE_S = 4;
/** The piece on show, and those that are fetched ahead of it. */
const PIECES_AT_HAND = 3;

/**
 * Runs until the signal ends it, and rejects if a piece cannot be had.
 * @param {HTMLVideoElement} video
 * @param {{key: string, format: string, type: string, seconds: number}} stream
 * @param {AbortSignal} signal
 */
export async function feed(video, { key, format, type, seconds }, signal) {
  const source = new MediaSource();
  const url = URL.createObjectURL(source);
  video.src = url;
  await next(source, ["sourceopen"], signal);
  URL.revokeObjectURL(url);
  source.duration = seconds;
  const buffer = source.addSourceBuffer(type);
  const lastPiece = Math.max(0, Math.ceil(seconds / PIECE_S) - 1);
  const pieceNow = () => Math.min(Math.floor(video.currentTime / PIECE_S), lastPiece);
  // A piece may have no frame where it is looked for, and must not be asked for again and again.
  const fetchedSinceSeek = new Set();
  video.addEventListener("seeking", () => fetchedSinceSeek.clear(), { signal });

  while (!signal.aborted) {
    const atHand = Array.from({ length: PIECES_AT_HAND }, (_, ahead) => pieceNow() + ahead);
    const piece = atHand.find(
      (it) => it <= lastPiece && !fetchedSinceSeek.has(it) && !holds(buffer, it, seconds),
    );
    if (piece === undefined) {
      if (atHand.includes(lastPiece) && source.readyState === "open") source.endOfStream();
      await next(video, ["seeking", "timeupdate"], signal);
      continue;
    }
    const start = piece * PIECE_S;
    const superseded = new AbortController();
    const giveUpIfLeft = () =>
      (piece < pieceNow() || piece >= pieceNow() + PIECES_AT_HAND) && superseded.abort();
    video.addEventListener("seeking", giveUpIfLeft, { signal: superseded.signal });
    try {
      const route = address(itemRoute(key, "stream"), { format, start, seconds: PIECE_S });
      const response = await request(route, { signal: AbortSignal.any([signal, superseded.signal]) });
      const bytes = await response.arrayBuffer();
      // A piece's sound starts a little early, and would click where it overlaps the last one's.
      buffer.appendWindowStart = start;
      buffer.appendBuffer(bytes);
      await next(buffer, ["updateend"], signal);
      fetchedSinceSeek.add(piece);
    } catch (error) {
      if (!superseded.signal.aborted) throw error;
    } finally {
      superseded.abort();
    }
  }
}

/**
 * @param {SourceBuffer} buffer
 * @param {number} piece
 * @param {number} seconds The length of the video.
 */
function holds({ buffered }, piece, seconds) {
  const middle = (piece * PIECE_S + Math.min((piece + 1) * PIECE_S, seconds)) / 2;
  const ranges = Array.from({ length: buffered.length }, (_, range) => range);
  return ranges.some((range) => buffered.start(range) <= middle && middle <= buffered.end(range));
}

/**
 * Waits for any one of some events.
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {AbortSignal} signal
 */
function next(target, types, signal) {
  const waiting = new AbortController();
  const options = { signal: waiting.signal };
  return new Promise((resolve, reject) => {
    for (const type of types) target.addEventListener(type, resolve, options);
    signal.addEventListener("abort", () => reject(signal.reason), options);
  }).finally(() => waiting.abort());
}
