#!/usr/bin/env python3
"""Repeat the video experiment of the paper on distribution-based similarity, on a folder of clips.

Twenty of the clips each get the paper's eight edits, and a coarser recording in place of the second
broadcast that the paper had. The other clips are the crowd. Each histogram size gets a store, and
`simdb eval` ranks it for each clip of the twenty groups. The edited videos are kept in the work folder.
"""

import argparse
import csv
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, build_simdb, files_in, say

GROUPS = 20

# The paper's PAL rate. Histograms are taken of 128 x 128 pixels, so larger frames would only cost time.
PREPARE = "fps=25,scale=192:144:flags=area,setsar=1"

EDITS = {
    "darker": "colorchannelmixer=rr=0.8:gg=0.8:bb=0.8",
    "brighter": "colorchannelmixer=rr=1.2:gg=1.2:bb=1.2",
    "paler": "hue=s=0.8",
    "richer": "hue=s=1.2",
    "cropped": "crop=172:128",
    "logo": "drawbox=4:4:28:16:orange:fill,drawbox=8:8:20:8:navy:fill",
    "dropped": "select='gte(random(0),0.1)',setpts=N/25/TB",
    # A tenth more frames, and as many turned into noise.
    "noisy": "fps=27.5,settb=1/25,setpts=N,geq=255*random(1):255*random(1):enable='lt(random(0),1/11)'",
    "recorded": "trim=start_frame=7,setpts=PTS-STARTPTS,scale=144:108,noise=alls=6:allf=t",
}

PAPER_BINS = 32
SIZES = [PAPER_BINS, 8, 16, 64]

# The paper's clips last a minute, so there every 25th frame makes 60 points.
SAMPLINGS = {
    "60, evenly": ["--sample", "60"],
    "60, at random": ["--sample-random", "60"],
    "every 25th": ["--every", "25"],
}

# The paper's MAP with 32 bins and systematic sampling.
PAPER = {"fr": 0.8431, "bcs": 0.7351, "mmd": 0.7246, "dtw": 0.7243, "ed": 0.6682}
PAPER_EPSILON = "0.3"
TESTS = ["fr", "mmd"]


def make_edits(clip: Path, work: Path) -> list[Path]:
    """The clip's edits. Those that an earlier run made are used again."""
    recipe = hashlib.sha256(repr((PREPARE, EDITS)).encode() + clip.read_bytes()).hexdigest()
    folder = work / f"edits-{recipe[:12]}"
    if not folder.exists():
        say(f"editing {clip.name}")
        unfinished = folder.with_suffix(".part")
        unfinished.mkdir(parents=True, exist_ok=True)
        graph = f"[0:V:0]{PREPARE},split={len(EDITS)}" + "".join(f"[to_{name}]" for name in EDITS)
        graph += "".join(f";[to_{name}]{edit},format=yuv420p[{name}]" for name, edit in EDITS.items())
        command: list[str | Path] = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", clip]
        command += ["-filter_complex_threads", "1", "-filter_complex", graph]
        for name in EDITS:
            command += ["-map", f"[{name}]", "-r", "25", "-threads", "1", "-c:v", "libx264"]
            command += ["-preset", "ultrafast", unfinished / f"{name}.mp4"]
        subprocess.run(command, check=True)
        unfinished.rename(folder)
    return files_in(folder)


def label_videos(clips: list[Path], work: Path) -> dict[Path, str]:
    """Every video with its label. A clip of the crowd has one to itself, so it is never a query."""
    labels = {clip: str(clip) for clip in clips}
    for group in range(GROUPS):
        clip = clips[(2 * group + 1) * len(clips) // (2 * GROUPS)]
        labels |= dict.fromkeys(make_edits(clip, work), labels[clip])
    return labels


def evaluate(simdb: Path, store: Path, labels: Path, bins: int, sampling: str) -> dict[str, float]:
    """MAP by measure. As in the paper, only the two tests get every size and sampling."""
    measures = list(PAPER) if bins == PAPER_BINS and "random" not in sampling else TESTS
    command: list[str | Path] = [simdb, "eval", store, "--labels", labels, "--json", *SAMPLINGS[sampling]]
    command += [f"--measure={name}" for name in measures]
    if "ed" in measures:
        command += ["--epsilon", PAPER_EPSILON]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return {result["measure"]: result["map"] for result in map(json.loads, lines)}


def print_row(bins: int, sampling: str, maps: dict[str, float]) -> None:
    cells = [f"{maps[name]:.3f}" if name in maps else "" for name in PAPER]
    print("|", " | ".join([str(bins), sampling, *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clips", type=Path, help=f"a folder of {GROUPS} or more unrelated videos")
    parser.add_argument("--work", type=Path, default=ROOT / "target/edits", help="default: target/edits")
    parser.add_argument("--simdb", type=Path, help="the program to run; default: a release build")
    arguments = parser.parse_args()
    clips = files_in(arguments.clips)
    if len(clips) < GROUPS:
        parser.error(f"{arguments.clips} has {len(clips)} files; give a folder of {GROUPS} or more clips")
    simdb = arguments.simdb or build_simdb()
    labels = label_videos(clips, arguments.work)

    print("| Bins | Points |", " | ".join(name.upper() for name in PAPER), "|")
    print("| --- " * (len(PAPER) + 2) + "|")
    print_row(PAPER_BINS, "the paper: every 25th", PAPER)
    with tempfile.TemporaryDirectory(dir=arguments.work) as scratch:
        table = Path(scratch, "labels.csv")
        with table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("name", "label"), *labels.items()])
        for bins in SIZES:
            store = Path(scratch, f"rgb{bins}")
            command: list[str | Path] = [
                simdb,
                "ingest",
                store,
                "--defer",
                f"--descriptor=rgb{bins}",
                *labels,
            ]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            for sampling in SAMPLINGS:
                print_row(bins, sampling, evaluate(simdb, store, table, bins, sampling))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error.cmd[0]} failed with status {error.returncode}")
