// The stores that the tests browse, made once from footage that ffmpeg makes up.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { SIMDB } from "./programs.js";

const FOLDER = realpathSync(mkdtempSync(join(tmpdir(), "simdb-browser-")));
process.on("exit", () => rmSync(FOLDER, { recursive: true, force: true }));

export const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script></bdi>"'&amp; {{7*7}}`;

export const path = (name) => resolve(FOLDER, name);
export const keyOf = (name) => `~${Buffer.from(path(name)).toString("base64url")}`;

const run = (program, ...words) =>
  execFileSync(program, words, { cwd: FOLDER, encoding: "utf8", stdio: "pipe" });
export const simdb = (...words) => run(SIMDB, ...words);

/** The file names in each cluster, in order. */
export function clustersOf(store) {
  const lines = simdb("clusters", store, "--json").split("\n").filter(Boolean).map(JSON.parse);
  return lines.map(({ items }) => items.map(({ name }) => name.split("/").pop()));
}

const PLAYABLE = run("ffmpeg", "-hide_banner", "-encoders").includes("libx264")
  ? ["-c:v", "libx264", "-preset", "ultrafast", "-crf", "20"]
  : ["-c:v", "libvpx-vp9", "-deadline", "realtime", "-crf", "20"];

/** Blotches that drift into new ones, unlike those of any other seed. */
function footage(seed, seconds) {
  const noise = `255*mod(abs(sin(X*12.9898+Y*78.233+N*37.719+${seed}*4.581))*43758.5453,1)`;
  const blotches = `color=size=16x12:rate=2:duration=${seconds + 1},format=yuv420p,geq=lum='${noise}':cb=${seed * 9 + 80}:cr=128`;
  return `${blotches},scale=192:144,framerate=12:scene=100,trim=duration=${seconds}`;
}

const cut = (graph, start, end) => `${graph},trim=${start}:${end},setpts=PTS-STARTPTS`;

function joined(...graphs) {
  const labels = graphs.map((_, n) => `[part${n}]`);
  return `${graphs.map((graph, n) => `${graph}${labels[n]};`).join("")}${labels.join("")}concat=${graphs.length}`;
}

function render(name, graph, origin) {
  const codec = { mp4: PLAYABLE, avi: ["-c:v", "mpeg4", "-q:v", "4"], png: ["-frames:v", "1"] }[
    name.split(".").pop()
  ];
  run("ffmpeg", "-nostdin", "-v", "error", "-filter_complex", graph, ...codec, name);
  if (!origin) return;
  const [title, webpage_url, upload_date] = origin;
  writeFileSync(
    path(name.replace(/\w+$/, "info.json")),
    JSON.stringify({ title, webpage_url, upload_date, uploader: title }),
  );
}

function once(make) {
  let made;
  return () => {
    made ??= make();
    return made;
  };
}

export const videos = once(() => {
  for (const folder of ["v", "packed"]) mkdirSync(path(folder));
  const [harbour, meadow, river, desert] = [footage(1, 12), footage(2, 6), footage(3, 6), footage(4, 16)];
  render("v/harbour.mp4", `${harbour},scale=320:240`, [
    "Harbour at dawn",
    "https://example.org/harbour",
    "20150301",
  ]);
  render("v/harbour-mirrored.mp4", `${harbour},hflip`, ["Boats", "https://example.net/boats", "20190704"]);
  render("v/harbour-faster.mp4", `${harbour},setpts=PTS/1.25,fps=12`);
  render("v/harbour-old.avi", harbour);
  render("v/harbour-gone.mp4", `${harbour},scale=160:120`);
  render("packed/harbour-packed.mp4", `${harbour},scale=176:132`);
  run("tar", "-czf", "v/bundle.tar.gz", "packed/harbour-packed.mp4");
  render("v/meadow.mp4", `${meadow},scale=320:240`, [MARKUP, "javascript:window.ran=1", "20200101"]);
  render(`v/<b>meadow&"\u202e.mp4`, meadow, ["Meadow\u202e again", 'https://example.com/"><i>', "20210101"]);
  render("v/river.mp4", river, ["Río Grande", "https://example.org/river", "20220202"]);
  cpSync(path("v/river.mp4"), path("v/river2.mp4"));
  render("v/desert.mp4", desert);
  render("v/medley.mp4", joined(cut(desert, 10, 15), footage(5, 5), cut(desert, 1, 6)));
  for (const show of [7, 8, 9]) render(`v/show-${show}.mp4`, joined(footage(6, 4), footage(show, 6)));
  render("clip.mp4", cut(desert, 6, 10));
  render("screenshot.png", cut(desert, 8, 9));
  render("stranger.mp4", footage(12, 4));
  writeFileSync(path("notes.txt"), "No video.\n");
  simdb("ingest", "videos.simdb", "v");
  renameSync(path("v/harbour-gone.mp4"), path("gone.mp4"));
  return "videos.simdb";
});

/** One video, a copy of it between black bars, and a larger one. */
export const framings = once(() => {
  mkdirSync(path("framings"));
  render("framings/plain.mp4", footage(1, 6));
  render("framings/barred.mp4", `${footage(1, 6)},pad=256:144:32:0`);
  render("framings/large.mp4", `${footage(1, 6)},scale=320:240`);
  simdb("ingest", "framings.simdb", "framings");
  return "framings.simdb";
});

/** Three far groups of rings. Those of a group differ in radius, so the nearest to each is known. */
export const pointSets = once(() => {
  mkdirSync(path("sets"));
  const ring = (centre, radius) =>
    Array.from({ length: 24 }, (_, n) => [
      centre + radius * Math.cos(n / 4),
      radius * Math.sin(n / 4),
      n / 24,
    ]).join("\n");
  for (const [group, name] of ["ash", "birch", "cedar"].entries()) {
    for (let n = 0; n < 5; n++) writeFileSync(path(`sets/${name}-${n}.csv`), ring(group * 50, 1 + n * 0.1));
  }
  writeFileSync(path("unknown.csv"), ring(50, 1.21));
  simdb("ingest", "sets.simdb", "sets");
  return "sets.simdb";
});

/** A store of its own, for a test that changes it. */
export function copyOf(store) {
  const copy = join(mkdtempSync(path("copy-")), store);
  simdb("backup", store, copy);
  return copy;
}
