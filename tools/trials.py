#!/usr/bin/env python3
"""Try simdb on hours of footage, made by cutting a folder of different clips into tiles and pieces.

false-matches  Stores every piece and searches with every piece. A match between pieces of two
               different clips is false, so no two of the clips may share footage.
long-video     Joins the pieces into one video, and reports the memory and space that it takes and
               how many two-second excerpts are found in it. Linux only.
screenshots    Stores every clip, and searches with five kinds of screenshot of two in every three.
"""

import argparse
import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import ROOT, build_simdb, files_in, say
from screenshots import JPEG_QUANTISERS, KINDS

PIECE_SECONDS = 4
FRAME_RATE = 25
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
ENCODE = ["-an", "-c:v", "libx264", "-preset", "veryfast", "-threads", "1"]

EXCERPTS = 100
EXCERPT_SECONDS = 2
EXCERPT_EDITS = ["null", "hflip", "crop=iw*.8:ih*.8", "pad=iw*1.5:ih:iw*.25:0"]
LOCATED_SECONDS = 1.0


def seconds_of(video: Path) -> float:
    command = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", str(video)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def crops(across: int, down: int) -> list[str]:
    """The whole frame, and tiles that do not overlap."""
    places = [f"iw*{x}/{across}:ih*{y}/{down}" for y in range(down) for x in range(across)]
    return ["null", *(f"crop=iw/{across}:ih/{down}:{place}" for place in places)]


def cut_pieces(clip: Path, tiles: list[str], folder: Path) -> None:
    """Writes TILE-PIECE.mp4 into `folder`, unless an earlier run did."""
    if folder.exists():
        return
    unfinished = folder.parent.parent / f"unfinished-{folder.name}"
    unfinished.mkdir(parents=True, exist_ok=True)
    command = [*FFMPEG, "-threads", "1", "-i", str(clip)]
    for piece in range(int(seconds_of(clip) // PIECE_SECONDS)):
        for tile, crop in enumerate(tiles):
            cut = f"fps={FRAME_RATE},trim=start={piece * PIECE_SECONDS}:duration={PIECE_SECONDS}"
            picture = f"setpts=PTS-STARTPTS,{crop},scale=256:144,setsar=1,format=yuv420p"
            command += ["-vf", f"{cut},{picture}", *ENCODE, str(unfinished / f"{tile}-{piece:05}.mp4")]
    if "-vf" in command:
        subprocess.run(command, check=True)
    folder.parent.mkdir(exist_ok=True)
    unfinished.rename(folder)


def lines_of(simdb: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    """Blank pieces cannot be searched for, which is status 3."""
    done = subprocess.run([simdb, *arguments, "--json"], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def false_matches(simdb: Path, pieces: Path, store: Path, exhaustive: bool) -> None:
    lines_of(simdb, "ingest", store, pieces)
    lines = lines_of(simdb, "search", store, "--queries-from", store, *["--exhaustive"] * exhaustive)
    blank = {line["query"] for line in lines if "error" in line}
    per_clip = Counter(path.parent for path in files_in(pieces) if str(path) not in blank)
    unrelated = math.comb(per_clip.total(), 2) - sum(math.comb(count, 2) for count in per_clip.values())
    # Common footage is shared too, so between different clips it is just as false.
    hits = [line for line in lines if line.get("match") or line.get("common")]
    pairs = {(min(hit["query"], hit["item"]), max(hit["query"], hit["item"])): hit for hit in hits}
    false = {(a, b): hit for (a, b), hit in pairs.items() if Path(a).parent != Path(b).parent}
    for (a, b), hit in sorted(false.items()):
        print(f"{hit['score']:.2f}  {os.path.relpath(a, pieces)}  {os.path.relpath(b, pieces)}")
    print(f"{per_clip.total()} pieces of {len(per_clip)} clips; {len(blank)} blank ones are left out")
    rate = len(false) / unrelated * 1e6
    print(f"{len(false)} false matches in {unrelated} unrelated pairs: {rate:.2f} a million")


def run_measured(simdb: Path, *arguments: str | Path) -> str:
    """The time and peak memory of a command. The kernel's own account would count ffmpeg in."""
    started, peak_kb = time.monotonic(), 0
    with subprocess.Popen([simdb, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak_kb = max([peak_kb, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
            time.sleep(0.005)
    if child.returncode != 0:
        raise SystemExit(f"simdb {arguments[0]} exited with {child.returncode}")
    return f"{time.monotonic() - started:.1f} s, {peak_kb * 1024 / 1e6:.0f} MB of memory"


def join(pieces: list[Path], video: Path) -> Path:
    listing = video.with_suffix(".txt")
    in_order = sorted(pieces, key=lambda path: (path.name.split("-")[0], path))
    listing.write_text("".join("file '{}'\n".format(str(path).replace("'", r"'\''")) for path in in_order))
    subprocess.run([*FFMPEG, "-f", "concat", "-safe", "0", "-i", listing, "-c", "copy", video], check=True)
    return video


def long_video(simdb: Path, pieces: Path, store: Path) -> None:
    video, copy = join(files_in(pieces), store.with_name("long.mp4")), store.with_name("long-copy.mp4")
    seconds = seconds_of(video)
    print(f"ingest of {seconds / 3600:.2f} hours: {run_measured(simdb, 'ingest', store, video)}")
    megabytes = sum(path.stat().st_size for path in files_in(store)) / 1e6
    print(f"store: {megabytes / (seconds / 3600):.1f} MB an hour")

    rng = random.Random(1)
    starts = {
        store.with_name(f"excerpt-{n}.mp4"): rng.uniform(0, seconds - EXCERPT_SECONDS)
        for n in range(EXCERPTS)
    }
    for n, (excerpt, start) in enumerate(starts.items()):
        cut = ["-ss", f"{start:.2f}", "-t", str(EXCERPT_SECONDS), "-i", str(video)]
        edit = f"{EXCERPT_EDITS[n % len(EXCERPT_EDITS)]},scale=256:-2"
        subprocess.run([*FFMPEG, *cut, "-vf", edit, *ENCODE, str(excerpt)], check=True)
    started = time.monotonic()
    lines = lines_of(simdb, "search", store, *starts)
    hits = [line for line in lines if line.get("match")]
    offsets = [hit["item_start"] - hit["query_start"] - starts[Path(hit["query"])] for hit in hits]
    located = sum(abs(offset) <= LOCATED_SECONDS for offset in offsets)
    blank = sum("error" in line for line in lines)
    taken = time.monotonic() - started
    print(f"{EXCERPTS} excerpts in {taken:.1f} s: {blank} blank, {len(hits)} found, {located} located")

    subprocess.run([*FFMPEG, "-i", str(video), "-vf", "hflip", "-preset", "ultrafast", str(copy)], check=True)
    print(f"ingest of a mirrored copy: {run_measured(simdb, 'ingest', store, copy)}")
    for hit in lines_of(simdb, "search", store, "--item", copy):
        print(f"{hit['relation']}: {hit['query_coverage']:.3f} covered in {len(hit['segments'])} segments")

    clips = sorted(pieces.iterdir())
    halves = [[piece for clip in clips[n::2] for piece in files_in(clip)] for n in range(2)]
    videos = [join(half, store.with_name(f"half-{n}.mp4")) for n, half in enumerate(halves)]
    [found] = lines_of(simdb, "compare", *videos)
    print(f"two long videos of different clips: score {found['score']:.2f}, match {found['match']}")


def take_screenshots(clip: Path, folder: Path) -> float:
    """Writes each kind for one random moment, unless an earlier run did, and gives that moment."""
    rng = random.Random(clip.name)
    at = rng.uniform(0.05, 0.9) * seconds_of(clip)
    command = [*FFMPEG, "-threads", "1", "-ss", f"{at:.3f}", "-i", str(clip)]
    for kind, filters in KINDS.items():
        shot = folder / kind / f"{clip.name}.jpg"
        shot.parent.mkdir(parents=True, exist_ok=True)
        command += ["-vf", filters(rng), "-frames:v", "1", "-pix_fmt", "yuvj420p"]
        command += ["-threads", "1", "-q:v", str(rng.randint(*JPEG_QUANTISERS)), str(shot)]
    if not shot.exists():
        subprocess.run(command, check=True)
    return at


def screenshots(simdb: Path, clips: list[Path], is_tuning: bool, work: Path) -> None:
    asked = [clip for number, clip in enumerate(clips) if (number % 3 == 0) == is_tuning]
    folder, store = work / "screenshots", work / "screenshots.simdb"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        moments = dict(zip(asked, pool.map(lambda clip: take_screenshots(clip, folder), asked), strict=True))
    lines_of(simdb, "ingest", store, *clips)
    print(f"| Screenshots, {len(asked)} each | First hit | A match | Within 1 s | False matches |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for kind in KINDS:
        sources = {folder / kind / f"{clip.name}.jpg": clip for clip in asked}
        hits = [hit for hit in lines_of(simdb, "search", store, "--all", *sources) if "item" in hit]
        firsts = {hit["query"]: hit for hit in reversed(hits)}.values()
        right = [hit for hit in firsts if sources[Path(hit["query"])] == Path(hit["item"])]
        matches = [hit for hit in right if hit["match"]]
        located = sum(
            abs(hit["item_start"] - moments[Path(hit["item"])]) <= LOCATED_SECONDS for hit in matches
        )
        false = sum(hit["match"] and sources[Path(hit["query"])] != Path(hit["item"]) for hit in hits)
        print(f"| {kind} | {len(right)} | {len(matches)} | {located} | {false} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=["false-matches", "long-video", "screenshots"])
    parser.add_argument(
        "clips", type=Path, help="a folder of short videos; half an hour of them gives three hours"
    )
    parser.add_argument(
        "--work", type=Path, default=ROOT / "target/trials", help="keeps the pieces between runs"
    )
    parser.add_argument("--simdb", type=Path, help="the program to try; by default it is built")
    parser.add_argument("--exhaustive", action="store_true", help="compare every pair, without the index")
    parser.add_argument("--tiles", type=int, nargs=2, default=[3, 2], metavar=("ACROSS", "DOWN"))
    parser.add_argument("--tuning", action="store_true", help="take screenshots of the other third")
    args = parser.parse_args()

    simdb = args.simdb or build_simdb()
    if args.trial == "screenshots":
        screenshots(simdb, files_in(args.clips.resolve()), args.tuning, args.work.resolve())
        return
    pieces, tiles = args.work.resolve() / "pieces-{}x{}".format(*args.tiles), crops(*args.tiles)
    say("cutting pieces")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda clip: cut_pieces(clip, tiles, pieces / clip.name), files_in(args.clips)))
    with tempfile.TemporaryDirectory(dir=pieces.parent) as scratch:
        store = Path(scratch) / "trial.simdb"
        if args.trial == "false-matches":
            false_matches(simdb, pieces, store, args.exhaustive)
        else:
            long_video(simdb, pieces, store)


if __name__ == "__main__":
    main()
