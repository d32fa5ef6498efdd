// Requests to the server.

import { address } from "./address.js";

const UNREACHABLE = "The server does not answer. Is simdb serve still running?";

/** A request that failed, with the server's words for why. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   */
  constructor(message, status) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Like `fetch`, but only success returns.
 * @param {string} url
 * @param {RequestInit} options
 */
export async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : new Failure(UNREACHABLE, 0);
  });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

/**
 * @template T
 * @param {string} route
 * @param {import("./address.js").Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function get(route, parameters, signal) {
  return (await request(address(route, parameters), { signal })).json();
}

/**
 * Posts a long job and follows its progress. `fetch` cannot tell how much of an upload has gone.
 * @template T
 * @param {string} route
 * @param {import("./address.js").Parameters} parameters
 * @param {{body?: Blob, signal: AbortSignal, onProgress: (progress: Progress) => void}} options
 * @returns {Promise<T>}
 */
export function job(route, parameters, { body, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const call = new XMLHttpRequest();
    const lastWholeLine = () => JSON.parse(call.responseText.split("\n").at(-2) ?? "{}");
    call.upload.onprogress = ({ loaded, total }) => onProgress({ stage: "uploading", done: loaded, total });
    call.onprogress = () => {
      const line = call.status === 200 && lastWholeLine();
      if (line.stage) onProgress(line);
    };
    call.onload = () => {
      if (call.status !== 200) return reject(refusal(call.status, call.responseText));
      const { result, error } = lastWholeLine();
      return result ? resolve(result) : reject(new Failure(error ?? UNREACHABLE, call.status));
    };
    call.onerror = () => reject(new Failure(UNREACHABLE, 0));
    call.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => call.abort());
    call.open("POST", address(route, { ...parameters, progress: true }));
    call.send(body);
  });
}

/**
 * @param {number} status
 * @param {string} body
 */
function refusal(status, body) {
  try {
    return new Failure(JSON.parse(body).error, status);
  } catch {
    // A proxy answers in its own format.
    return new Failure(`The server answered with status ${status}.`, status);
  }
}
