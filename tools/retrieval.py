#!/usr/bin/env python3
"""Measure how well, and how fast, each measure finds recordings of the same thing.

AUSLAN is the UCI data set "Australian Sign Language signs (High Quality)", as a folder or a tar file.
Each UEA data set is its *_TRAIN.ts and *_TEST.ts together. The tables are leave-one-out MAP, and the
time of an exact top 10 against an exhaustive one.
"""

import argparse
import json
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

from harness import build_simdb, say

TEN_SIGNS = {"Norway", "cold", "crazy", "eat", "forget", "happy", "innocent", "later", "lose", "spend"}

# Options, the paper's MAP on the ten signs, and whether all 95 signs are quick enough to try.
SETTINGS: list[tuple[str, float | None, bool]] = [
    ("", None, True),
    ("--measure covariance --normalize scale", None, True),
    ("--measure dtw --normalize center-scale", None, True),
    ("--measure fr", 0.4925, False),
    ("--measure mmd --kernel poly", 0.7682, True),
    ("--measure dtw --normalize unit-columns", 0.7307, True),
    ("--measure ed --normalize unit-columns", 0.6397, True),
    ("--measure bcs", 0.6942, True),
]
OTHER_MEASURES = "mmd,hp,ww,cross-match,edr,lcss,mean,chamfer,eros,ivs,vvs,signature,ranked-signature,medoid"
SEARCHES = ["--measure dtw", "--measure dtw --normalize unit-columns", "--measure mmd", ""]
QUERY_COUNT = 500


class Tool:
    def __init__(self, program: Path, work: Path) -> None:
        self.program, self.work = program, work

    def run(self, *arguments: str | Path) -> str:
        command = [self.program, *arguments, "--json"]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def ingest(self, name: str, files: list[Path]) -> Path:
        store = self.work / f"{name}.simdb"
        self.run("ingest", store, *files)
        return store

    def ingest_signs(self, name: str, files: list[Path]) -> list[str | Path]:
        """Returns the arguments that `eval` needs."""
        labels = self.work / f"{name}.csv"
        labels.write_text("name,label\n" + "".join(f'"{file}",{sign_of(file)}\n' for file in files))
        return [self.ingest(name, files), "--labels", labels]

    def maps(self, data: list[str | Path], options: str) -> dict[str, float]:
        lines = map(json.loads, self.run("eval", *data, *options.split()).splitlines())
        return {line["measure"]: line["map"] for line in lines}


def sign_of(file: Path) -> str:
    sign = file.stem.rpartition("-")[0]
    return "his_hers" if sign == "her" else sign


def unpack(source: Path, folder: Path) -> list[Path]:
    if source.is_dir():
        return sorted(source.resolve().rglob("*.tsd"))
    with tarfile.open(source) as archive:
        archive.extractall(folder, filter="data")
    return unpack(folder, folder)


def print_rankings(tool: Tool, signs: list[Path], uea: Path | None) -> None:
    ten = [file for file in signs if sign_of(file) in TEN_SIGNS]
    data = {"Ten signs": tool.ingest_signs("ten", ten), "95 signs": tool.ingest_signs("all", signs)}
    for train in sorted(uea.glob("*_TRAIN.ts")) if uea else []:
        name = train.name.removesuffix("_TRAIN.ts")
        data[name] = [tool.ingest(name, [train, train.with_name(f"{name}_TEST.ts")])]

    print(f"| Options | The paper, ten signs | {' | '.join(data)} |\n{'| --- ' * (len(data) + 2)}|")
    for options, paper, is_quick in SETTINGS:
        say(f"eval {options}")
        cells = [f"`{options}`" if options else "The default", f"{paper:.4f}" if paper else ""]
        for name, arguments in data.items():
            found = tool.maps(arguments, options) if is_quick or name != "95 signs" else {}
            cells.append("".join(f"{value:.4f}" for value in found.values()))
        print(f"| {' | '.join(cells)} |", flush=True)
    others = tool.maps(data["Ten signs"], f"--measure {OTHER_MEASURES}")
    print("\nOn the ten signs:", ", ".join(f"`{name}` {value:.2f}" for name, value in others.items()))


def print_searches(tool: Tool, signs: list[Path]) -> None:
    store = tool.ingest("all", signs)
    queries = tool.ingest("queries", signs[:: len(signs) // QUERY_COUNT][:QUERY_COUNT])
    print("\n| Options | Exact, ms a query | Exhaustive | Ratio |\n| --- | --- | --- | --- |")
    for options in SEARCHES:
        search: list[str | Path] = ["search", store, "--queries-from", queries, *options.split()]
        answers, seconds = [], []
        for mode in [], ["--exhaustive"]:
            started = time.perf_counter()
            answers.append(tool.run(*search, "--top", "10", "--threads", "1", *mode))
            seconds.append(time.perf_counter() - started)
        if answers[0] != answers[1]:
            raise SystemExit(f"the answers differ with {options}")
        exact, exhaustive = (1000 * spent / QUERY_COUNT for spent in seconds)
        name = f"`{options}`" if options else "The default"
        print(f"| {name} | {exact:.2f} | {exhaustive:.2f} | {exhaustive / exact:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("auslan", type=Path, metavar="AUSLAN")
    parser.add_argument("--uea", type=Path, metavar="FOLDER", help="a folder of UEA data sets")
    parser.add_argument("--only", choices=["rankings", "searches"], help="print just one table")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tool = Tool(build_simdb(), Path(folder).resolve())
        signs = unpack(arguments.auslan, tool.work / "signs")
        if arguments.only != "searches":
            print_rankings(tool, signs, arguments.uea)
        if arguments.only != "rankings":
            print_searches(tool, signs)


if __name__ == "__main__":
    main()
