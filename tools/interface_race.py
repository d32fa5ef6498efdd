"""The part of interface_speed.py that runs beside the Python package.

The interfaces take turns at a job, and the quickest run of each counts. The library and Python must give
results of the same size. They keep their store open, as the server does; the tool's time is that of a whole
process. Python's results are left as it returns them, and HTTP's are read but not parsed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import say
from interface_jobs import Job, Words, make_sets, make_videos, set_jobs, video_jobs
from server import Client, serving

# Rounds go on for this long, and are at least this many.
JOB_SECONDS = 1.5
MIN_ROUNDS = 3

# Below this, Python's fixed cost for a call is not held against it.
SHORTEST_JUDGED_S = 0.001

INTERFACES = ["Library", "Tool", "Python", "HTTP"]

# Seconds, and the size of the result if the interface tells it.
Run = tuple[float, int | None]


def timed(call: Callable[[], int | None]) -> Run:
    start = time.perf_counter()
    size = call()
    return time.perf_counter() - start, size


class Race:
    def __init__(self, tool: str, library: "subprocess.Popen[str]", scratch: Path, only: str) -> None:
        self.tool, self.library, self.scratch, self.only = tool, library, scratch, only

    def ask_library(self, words: Words) -> Run:
        assert self.library.stdin and self.library.stdout
        print(*words, sep="\t", file=self.library.stdin, flush=True)
        seconds, size = self.library.stdout.readline().split()
        return float(seconds), int(size)

    def ask_tool(self, words: Words) -> None:
        done = subprocess.run([self.tool, *words, "--json"], capture_output=True, check=False)
        if done.returncode != 0:
            sys.exit(f"error: simdb {words[0]} failed: {done.stderr.decode()}")

    def run(self, job: Job, port: int) -> dict[str, float]:
        client = Client(port)

        def ask_server() -> None:
            client.fetch(f"/api/{job.http}", job.body)

        calls: list[Callable[[], Run] | None] = [
            partial(self.ask_library, job.library) if job.library else None,
            partial(timed, partial(self.ask_tool, job.tool)) if job.tool else None,
            partial(timed, job.python) if job.python else None,
            partial(timed, ask_server) if job.http else None,
        ]
        runs: dict[str, list[Run]] = {}
        start, rounds = time.monotonic(), 0
        while rounds < MIN_ROUNDS or time.monotonic() - start < JOB_SECONDS:
            for interface, call in zip(INTERFACES, calls, strict=True):
                if call:
                    shutil.rmtree(self.scratch, ignore_errors=True)
                    self.scratch.mkdir()
                    if job.prepare:
                        job.prepare()
                        os.sync()
                    runs.setdefault(interface, []).append(call())
            rounds += 1
        client.connection.close()
        if len(sizes := {size for each in runs.values() for _, size in each if size is not None}) > 1:
            sys.exit(f"error: the interfaces disagree on {job.name}: {sizes}")
        return {interface: min(seconds for seconds, _ in each) for interface, each in runs.items()}

    def table(self, title: str, source: Path, jobs: Callable[[Path, Path, Path], list[Job]]) -> None:
        store = source.with_suffix(".simdb")
        self.ask_tool(["ingest", store, source])
        self.ask_library(["open", store])
        if source.is_file():
            self.ask_library(["read", source])
        print(f"\n| {title}, ms | {' | '.join(INTERFACES)} | Python ÷ library |\n| --- |{' ---: |' * 5}")
        with serving(Path(self.tool), store) as (port, _):
            for job in filter(lambda job: re.search(self.only, job.name), jobs(store, source, self.scratch)):
                seconds = self.run(job, port)
                cells = [milliseconds(seconds[it]) if it in seconds else "" for it in INTERFACES]
                is_judged = seconds.get("Library", 0) >= SHORTEST_JUDGED_S and "Python" in seconds
                ratio = f"{seconds['Python'] / seconds['Library']:.2f}" if is_judged else ""
                print(f"| {job.name} | {' | '.join(cells)} | {ratio} |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def main() -> None:
    tool, bench, parent, seed, only = sys.argv[1:]
    print(f"Seed {seed}")
    with (
        tempfile.TemporaryDirectory(dir=parent) as folder,
        subprocess.Popen([bench], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as library,
    ):
        work = Path(folder)
        race = Race(tool, library, work / "scratch", only)
        for count in (10, 100):
            say(f"making {count} videos")
            race.table(f"{count} videos", make_videos(work, count, int(seed)), video_jobs)
        for count in (1000, 20_000):
            race.table(f"{count:,} sets", make_sets(work, count, int(seed)), set_jobs)


if __name__ == "__main__":
    main()
