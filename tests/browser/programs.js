// Starts Chromium and simdb.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
export const SIMDB = resolve(process.env.SIMDB ?? join(TARGET, "debug/simdb"));

/** Left to itself, Chromium calls its maker's servers. */
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

export function launchChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath =
    process.env.CHROMIUM ?? names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  assert(executablePath, "there is no Chromium on the PATH; run `tools/setup browser`, or set CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Runs a command that goes on until Ctrl-C. `stop` sends that, and gives the exit status. */
export function start(...words) {
  const child = spawn(SIMDB, words, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const stop = async () => {
    child.kill("SIGINT");
    return (await ended)[0];
  };
  return { lines: createInterface(child.stdout), stop };
}

export async function startServer(store) {
  const { lines, stop } = start("serve", store, "--port", "0", "--json");
  for await (const line of lines) return { url: JSON.parse(line).url, stop };
  assert.fail("the server ended without listening");
}
