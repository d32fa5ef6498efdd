#!/usr/bin/env python3
"""Time everything, and print each goal beside the figure that this run gave.

Each part is a script of tools/ or a benchmark of benches/, and prints Markdown tables. They are kept in
the work folder, and the goals are read from them. All parts take about an hour on two cores, and 15 GB. The
status is 1 if a part failed; a missed goal is only shown.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import ROOT, build_bench, files_in, say
from speed_goals import GOALS, Goal, tables_in

Command = list[str | Path]

# These need data that is not in the repository, and are left out without it.
NEEDS = {"ingest": "clips", "exact": "signs"}


def script(name: str, *arguments: str | Path) -> Command:
    return [sys.executable, ROOT / "tools" / name, *arguments]


def command_of(part: str, arguments: argparse.Namespace) -> Command:
    match part:
        case "interfaces":
            return script("interface_speed.py", "--seed", str(arguments.seed))
        case "ingest":
            return script("ingest_speed.py", arguments.clips, "--codecs", "h264-crf23")
        case "rescan" | "crawl" | "measure" | "index" | "serve":
            return script(f"{part}_speed.py")
        case "exact":
            return [build_bench("nearest"), *(it for it in files_in(arguments.signs) if it.suffix == ".tsd")]
        case "sqlite":
            return [build_bench("sqlite")]
        case "videos":
            return [build_bench("scale"), "videos", "5000", "50000"]
        case _:
            return [build_bench("scale"), part]


def run(part: str, arguments: argparse.Namespace) -> bool:
    say(f"== {part}")
    command, report = command_of(part, arguments), arguments.work / f"{part}.md"
    report.unlink(missing_ok=True)
    start, environment = time.monotonic(), os.environ | {"SIMDB_SEED": str(arguments.seed)}
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment, check=False)
    say(f"{done.stdout}\n{part} took {time.monotonic() - start:.0f} s")
    if done.returncode == 0:
        report.write_text(done.stdout)
    return done.returncode == 0


def row(goal: Goal, report: Path) -> str:
    if not report.exists():
        return f"| {goal.name} | {goal.bound} | | not run |"
    figures = goal.figures(tables_in(report.read_text()))
    span = " to ".join(dict.fromkeys(f"{figure:.3g}" for figure in (min(figures), max(figures))))
    missed = sum(not goal.is_met(figure) for figure in figures)
    share = f" in {missed} of {len(figures)}" if len(figures) > 1 else ""
    return f"| {goal.name} | {goal.bound} | {span} | {f'**missed**{share}' if missed else 'met'} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(GOALS)}; default: all")
    parser.add_argument("--clips", type=Path, help="a folder of real videos, for `ingest`")
    parser.add_argument("--signs", type=Path, help="the Auslan signs as .tsd files, for `exact`")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="default: a new one")
    parser.add_argument("--work", type=Path, default=ROOT / "target/reports", help="default: target/reports")
    parser.add_argument("--again", action="store_true", help="run nothing, and read the last reports again")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(GOALS):
        parser.error(f"there is no part {min(unknown)}")
    arguments.work.mkdir(parents=True, exist_ok=True)

    parts, failed = arguments.parts or list(GOALS), []
    for part in [] if arguments.again else parts:
        if part in NEEDS and getattr(arguments, NEEDS[part]) is None:
            say(f"== {part} needs --{NEEDS[part]}")
            (arguments.work / f"{part}.md").unlink(missing_ok=True)
        elif not run(part, arguments):
            failed.append(part)
    print("| Figure | Goal | Measured | |\n| --- | --- | --- | --- |")
    for part in parts:
        for goal in GOALS[part]:
            print(row(goal, arguments.work / f"{part}.md"))
    if failed:
        sys.exit(f"error: these parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
