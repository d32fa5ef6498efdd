#!/usr/bin/env python3
"""Compare a second `simdb ingest` of unchanged files with `find` taking the size and time of each.

The files are copies of a few tiny videos, a thousand to a folder, and are kept in the work folder.
Both programs run with a warm cache and take turns; the least of several runs is shown.
"""

import argparse
import resource
import shutil
import subprocess
import time
from pathlib import Path

from harness import ROOT, build_simdb, say

CLIPS = 20
FILES_PER_FOLDER = 1000


def make_files(folder: Path, count: int) -> None:
    clips = []
    for number in range(CLIPS):
        source = f"life=size=32x32:rate=3:seed={number}:ratio=0.5"
        make = f"ffmpeg -v error -f lavfi -i {source} -t 1 -q:v 31 -c:v mpeg4 -f matroska -"
        clips.append(subprocess.run(make.split(), check=True, stdout=subprocess.PIPE).stdout)
    for number in range(count):
        path = folder / f"site-{number // FILES_PER_FOLDER:03}" / f"a video of some kind [{number:07}].mkv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(clips[number * CLIPS // count])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str | Path]) -> tuple[float, float]:
    """Returns the seconds on the clock, and of CPU."""
    started, cpu = time.perf_counter(), cpu_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started, cpu_seconds() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--work", type=Path, default=ROOT / "target/rescan")
    parser.add_argument("--simdb", type=Path, help="a program to measure, in place of a new release build")
    arguments = parser.parse_args()
    simdb = arguments.simdb.resolve() if arguments.simdb else build_simdb()
    work = arguments.work / str(arguments.files)
    folder, store, made = work / "videos", work / "store", work / "made"
    if not made.exists():
        say(f"Making {arguments.files:,} files")
        make_files(folder, arguments.files)
        made.touch()

    say("Ingesting them")
    shutil.rmtree(store, ignore_errors=True)
    ingest: list[str | Path] = [simdb, "ingest", store, folder]
    timed(ingest)
    summary = subprocess.run(ingest, check=True, stdout=subprocess.PIPE, text=True).stdout
    if f": {arguments.files:,} unchanged." not in summary:
        raise SystemExit(f"The second run should have found every file unchanged: {summary}")

    find: list[str | Path] = ["find", folder, "-type", "f", "-printf", "%s %T@\n"]
    runs = [(timed(find), timed(ingest)) for _ in range(arguments.runs)]
    print(f"| {arguments.files:,} unchanged files | `find` | `simdb ingest` | Ratio |")
    print("| --- | --- | --- | --- |")
    for column, name in enumerate(["Elapsed", "CPU"]):
        theirs, ours = (min(run[program][column] for run in runs) for program in range(2))
        print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
