#!/usr/bin/env python3
"""Compare the CPU time of `simdb ingest` with what Meta's vPDQ needs just to hash the same files.

Minute-long 720p and 1080p videos are cut together from your footage, once, and kept in the work
folder. vPDQ is installed there from PyPI, and runs on its defaults: one hash a second, one thread.
Times are user plus system, children included; the least of several runs is shown. Starting Python
is not counted against vPDQ, while all of simdb is counted, with a new store for each run.
"""

import argparse
import hashlib
import itertools
import math
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, build_simdb, files_in, python_with, say

VPDQ = "vpdq==0.2.5"
SECONDS = 60
SHOT_SECONDS = 4
FRAME_RATE = 30

# Width, height, and the kilobits a second at which video sites serve H.264 of that size.
SIZES = {"720p": (1280, 720, 2500), "1080p": (1920, 1080, 5000)}

# Encoder options, and the bit rate as a share of H.264's; with none the encoder picks its own.
# The slow encoders get fast presets.
CODECS: dict[str, tuple[str, float | None]] = {
    "h264": ("-c:v libx264", 1.0),
    "h264-crf23": ("-c:v libx264", None),
    "h264-no-b": ("-c:v libx264 -bf 0", 1.0),
    "hevc": ("-c:v libx265 -preset superfast -x265-params log-level=error", 0.6),
    "vp9": ("-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1", 0.6),
    "av1": ("-c:v libsvtav1 -preset 11", 0.5),
}

HASH_WITH_VPDQ = """
import sys, time, vpdq
start = time.process_time()
for path in sys.argv[1:]:
    vpdq.computeHash(path, seconds_per_hash=1, thread_count=1)
print(time.process_time() - start)
"""


def has_a_shot(path: Path) -> bool:
    """Whether the file is a video that lasts at least a second."""
    command: list[str | Path] = ["ffmpeg", "-nostdin", "-v", "quiet", "-ss", "1", "-i", path]
    command += ["-map", "0:V:0", "-frames:v", "1", "-s", "8x8", "-f", "rawvideo", "-"]
    return bool(subprocess.run(command, capture_output=True, check=False).stdout)


def pick_shots(footage: list[Path]) -> list[tuple[Path, int]]:
    """Files and start times for a minute of shots, spread over the footage."""
    count = SECONDS // SHOT_SECONDS
    spread = sorted(range(len(footage)), key=lambda n: n % max(1, len(footage) // count))
    videos = list(itertools.islice(filter(has_a_shot, (footage[n] for n in spread)), count))
    if not videos:
        sys.exit("error: the footage folder holds no video")
    return [(videos[n % len(videos)], n // len(videos) * SHOT_SECONDS) for n in range(count)]


def make_video(shots: list[tuple[Path, int]], size: str, codec: str, path: Path) -> None:
    width, height, kilobits = SIZES[size]
    options, share = CODECS[codec]
    command: list[str | Path] = ["nice", "ffmpeg", "-nostdin", "-v", "error", "-y"]
    graph = ""
    for n, (video, start) in enumerate(shots):
        command += ["-stream_loop", "-1", "-i", video]
        graph += f"[{n}:V:0]fps={FRAME_RATE},trim=start={start}:duration={SHOT_SECONDS},setpts=PTS-STARTPTS,"
        graph += f"scale={width}:{height},setsar=1,format=yuv420p[shot{n}];"
    graph += "".join(f"[shot{n}]" for n in range(len(shots))) + f"concat=n={len(shots)}[video];"
    graph += f"anoisesrc=duration={SECONDS}:color=pink:seed=1[sound]"
    command += ["-filter_complex", graph, "-map", "[video]", "-map", "[sound]", "-c:a", "aac"]
    command += [*options.split(), "-r", str(FRAME_RATE)]
    if share is not None:
        command += ["-b:v", f"{kilobits * share:.0f}k"]
    unfinished = path.with_suffix(".part")
    subprocess.run([*command, "-t", str(SECONDS), "-f", "mp4", unfinished], check=True)
    unfinished.rename(path)


def long_videos(footage: Path, codecs: list[str], work: Path) -> dict[str, Path]:
    """The minute-long videos by name. Those that an earlier run made are used again."""
    shots = pick_shots(files_in(footage))
    folder = work / f"videos-{hashlib.sha256(repr(shots).encode()).hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    videos = {}
    for codec, size in itertools.product(codecs, SIZES):
        path = folder / f"{codec}-{size}.mp4"
        try:
            if not path.exists():
                say(f"making {path}")
                make_video(shots, size, codec, path)
            videos[f"{codec} {size}"] = path
        except subprocess.CalledProcessError:
            say(f"skipped {codec} {size}: ffmpeg could not encode it")
    return videos


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_simdb(simdb: Path, paths: list[Path], work: Path) -> float:
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        start = children_cpu_seconds()
        command: list[str | Path] = [simdb, "ingest", Path(scratch, "store"), *paths]
        ingest = subprocess.run(command, capture_output=True, text=True, check=False)
        if ingest.returncode != 0:
            sys.exit(f"error: simdb ingest failed:\n{ingest.stderr}")
        return children_cpu_seconds() - start


def time_vpdq(python: Path, files: list[Path]) -> float:
    """Not a number if vPDQ cannot read the files."""
    hashing = subprocess.run([python, "-c", HASH_WITH_VPDQ, *files], capture_output=True, check=False)
    return float(hashing.stdout.split()[-1]) if hashing.returncode == 0 else math.nan


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("footage", type=Path, help="a folder of clips or videos to cut the long ones from")
    parser.add_argument("--short", type=Path, nargs="+", metavar="FOLDER", help="clips to time as they are")
    parser.add_argument("--codecs", nargs="*", choices=CODECS, default=list(CODECS), help="default: all")
    parser.add_argument("--runs", type=int, default=3, help="default: 3")
    parser.add_argument("--work", type=Path, default=ROOT / "target/speed", help="default: target/speed")
    parser.add_argument("--simdb", type=Path, help="the program to time; default: a release build")
    parser.add_argument("--prepare", action="store_true", help="only install vPDQ and make the videos")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for folder in [arguments.footage, *(arguments.short or [])]:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    if not shutil.which("ffmpeg"):
        subprocess.run([ROOT / "tools/setup"], check=True)
    python = python_with(arguments.work / "venv", [VPDQ], needs="vpdq")
    videos = long_videos(arguments.footage, arguments.codecs, arguments.work)
    if arguments.prepare:
        return
    simdb = arguments.simdb or build_simdb()

    cases = [(name, [path], [path]) for name, path in videos.items()]
    if arguments.short:
        clips = [clip for folder in arguments.short for clip in files_in(folder)]
        cases.append((f"{len(clips)} short clips", arguments.short, clips))
    print("| Input | simdb, CPU s | vPDQ, CPU s | Ratio |\n| --- | ---: | ---: | ---: |")
    for name, paths, files in cases:
        # Taking turns spreads any other load on the machine over both.
        runs = [
            (time_simdb(simdb, paths, arguments.work), time_vpdq(python, files))
            for _ in range(arguments.runs)
        ]
        ours, theirs = map(min, zip(*runs, strict=True))
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error}")
