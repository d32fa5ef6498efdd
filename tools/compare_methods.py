#!/usr/bin/env python3
"""Repeat the comparisons of Cheung's talk on video signatures, on a folder of clips.

Prints Markdown tables and draws docs/plots/methods-*.svg. Twenty of the clips get the nine edits of
video_experiment.py, and those are kept in the work folder. With --fit, it compares the benchmarks'
generated archives with the clips instead, and draws docs/plots/fit-*.svg.
"""

import argparse
import csv
import os
import subprocess
import sys
from pathlib import Path

from harness import ROOT, files_in
from video_experiment import GROUPS, label_videos

# The edits of copybench that are like the generator's, by its names for their strengths.
STRENGTHS = {
    "mild": ["darker", "brighter", "paler", "richer", "logo", "caption", "thumbnail", "gif"],
    "hard": ["border-crop", "corner-crop", "mirror", "quarter-turn", "faster"],
}


def copybench_lines(suite: Path, clips: list[Path]) -> list[str]:
    """For the suite's queries that are copies of these clips."""
    by_name = {clip.name: clip for clip in clips}
    with (suite / "truth.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["ref"] in by_name]
    return [
        f"{suite.resolve() / 'queries' / row['query']}\t{by_name[row['ref']]}\t{strength}"
        for strength, edits in STRENGTHS.items()
        for row in rows
        if row["edit"] in edits
    ]


def write_list(clips: list[Path], suite: Path | None, work: Path) -> Path:
    """In the form that benches/scale/clips.rs reads."""
    labels = label_videos(clips, work).items()
    lines = [label if str(path) == label else f"{path}\t{label}\tmild" for path, label in labels]
    listing = work / "clips.tsv"
    listing.write_text("\n".join(lines + (copybench_lines(suite, clips) if suite else [])), encoding="utf-8")
    return listing.resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clips", type=Path, help=f"a folder of {GROUPS} or more unrelated videos")
    parser.add_argument(
        "--copybench", type=Path, metavar="SUITE", help="also use this suite's copies of them"
    )
    parser.add_argument(
        "--fit", type=Path, nargs="*", metavar="TS", help="with any UEA files, for short sets"
    )
    parser.add_argument("--work", type=Path, default=ROOT / "target/edits", help="default: target/edits")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/plots", help="default: docs/plots")
    arguments = parser.parse_args()
    clips = files_in(arguments.clips)
    if len(clips) < GROUPS:
        parser.error(f"{arguments.clips} has {len(clips)} files; give a folder of {GROUPS} or more clips")
    subprocess.run([ROOT / "tools/setup"], check=True)

    name = "methods" if arguments.fit is None else "fit"
    inputs = [write_list(clips, arguments.copybench, arguments.work), *map(Path.resolve, arguments.fit or [])]
    folder = Path(os.environ.get("SIMDB_SCALE_DIR", ROOT / "target/scale")).resolve()
    bench = f"cargo bench --locked --no-default-features --features internals,ffmpeg --bench scale -- {name}"
    environment = os.environ | {"SIMDB_SCALE_DIR": str(folder)}
    subprocess.run([*bench.split(), *inputs], cwd=ROOT, env=environment, check=True)
    tables = sorted(folder.glob(f"plots/{name}-*.tsv"))
    subprocess.run([sys.executable, ROOT / "tools/plots.py", "--out", arguments.out, *tables], check=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error.cmd[0]} failed with status {error.returncode}")
