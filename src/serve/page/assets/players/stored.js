import { Player } from "./player.js";
import { storedWays } from "./ways.js";

/**
 * The player of a stored video.
 * @param {Item} item
 * @param {AbortSignal} signal
 */
export function storedPlayer(item, signal) {
  return new Player({ ...item, seconds: item.seconds ?? 0 }, storedWays(item.key, signal), signal);
}
