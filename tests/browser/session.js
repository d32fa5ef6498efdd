// A server and a browser tab for each test. Any test fails on a console error, or a request to another origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, startServer } from "./programs.js";
import { keyOf, path } from "./stores.js";

/** Only a hang takes this long, even on a busy machine. */
const PATIENCE_MS = 60_000;

const browser = await launchChromium();
after(() => browser.close());

async function serve(store, context) {
  const { url, stop } = await startServer(path(store));
  context.after(stop);
  return url;
}

/**
 * `store` gives the store to serve, or is null for no server. The body gets the tab. It may call
 * `allowFailedRequests` if it provokes some, and `after` with what is to be ended.
 */
export function pageTest(name, store, body) {
  test(name, async (context) => {
    const served = store?.();
    const baseURL = served ? await serve(served, context) : "file:///";
    const profile = await browser.newContext({ baseURL, viewport: { width: 1280, height: 900 } });
    profile.setDefaultTimeout(PATIENCE_MS);
    const page = await profile.newPage();
    const faults = [];
    let mayFail = false;
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
      const isExpected = mayFail && message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isExpected)
        faults.push(`${message.text()} ${message.location().url}`);
    });
    profile.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(baseURL) && !url.startsWith("data:")) faults.push(`a request to ${url}`);
    });
    const allowFailedRequests = () => {
      mayFail = true;
    };
    try {
      await body(page, { store: served, allowFailedRequests, after: (end) => context.after(end) });
    } finally {
      await profile.close();
      assert.deepEqual(faults, []);
    }
  });
}

export const pairAddress = (item, query) => `/pair?item=${keyOf(item)}&query=${keyOf(query)}`;

/** Waits until the view of the address is on show. */
export const shown = (page) => page.locator("main[aria-busy=false]").waitFor();

/** Keeps requests from the server, until the function that it gives is called. */
export async function hold(page, route) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(route, (request) => released.then(() => request.continue()));
  return release;
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected) {
  for (
    const deadline = Date.now() + PATIENCE_MS;
    ;
    await new Promise((resolve) => setTimeout(resolve, 100))
  ) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const eventuallyTexts = (locator, expected) => eventually(() => locator.allTextContents(), expected);
