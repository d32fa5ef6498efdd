#!/usr/bin/env python3
"""Time the server's pages in a small and a large store, and then load it with clients during an ingest.

Prints Markdown tables, and exits with 1 if a request fails or a verdict is lost. The stores are generated
once, under $SIMDB_SCALE_DIR or target/scale. Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

from footage import BLOTCHES
from harness import build_bench, build_simdb, say
from server import Client, RefusedError, running, serving

ROUNDS = 60
CLIENTS = 32
MEMORY_PERIODS = 6
PERIOD_SAMPLES = 20
MARK_SHARE = 0.02
SEARCH_SHARE = 0.01

# Footage that never repeats, written as ten clips a second.
CRAWLER = BLOTCHES.format(seed=0) + ",framerate=12:scene=100,realtime=speed=30"


def generated(scale: str, items: int) -> Path:
    table = subprocess.check_output([scale, "generate", "crawl", str(items), "matched"], text=True)
    return Path(table.splitlines()[2].split("|")[1].strip())


def views(client: Client) -> dict[str, list[str]]:
    """The requests of each view."""
    page = client.json("/api/clusters")
    members = [item for cluster in page["clusters"] for item in cluster["items"]]
    posters = [f"/api/items/{item['key']}/poster" for item in members]
    return {
        "A page of clusters": ["/api/clusters"],
        "The next page": [f"/api/clusters?after={page['next']}"],
        "By size": ["/api/clusters?sort=size"],
        "From one site, since 2015": ["/api/clusters?site=a.example&since=2015"],
        "A word in every title": ["/api/words?q=video"],
        "A word in a quarter of them": ["/api/words?q=harbour"],
        "A word in one name": ["/api/words?q=0000123"],
        "The first view, with its pictures": ["/", "/api/info", "/api/clusters", *posters],
    }


def rows_of(client: Client, routes: list[str]) -> str:
    """How much the view lists, to show that the two stores are asked for like work."""
    page = client.json(next(route for route in routes if route.startswith(("/api/clusters", "/api/words"))))
    rows = page.get("clusters") or [group["cluster"] or group for group in page["groups"]]
    return f"{len(rows)}, {sum(len(row['items']) for row in rows)}"


def time_pages(simdb: Path, stores: dict[int, Path]) -> None:
    small, large = stores
    print(f"| View | Rows, items of {small:,} | of {large:,} | ms of {small:,} | of {large:,} | Ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    with serving(simdb, stores[small]) as first, serving(simdb, stores[large]) as second:
        clients = [Client(port) for port, _ in (first, second)]
        cold_ms = [client.time_ms(["/api/clusters"]) for client in clients]
        both = [(client, views(client)) for client in clients]
        for view in both[0][1]:
            rows = " | ".join(rows_of(client, routes[view]) for client, routes in both)
            # In turns, so that whatever else the machine does falls on both.
            rounds = [[client.time_ms(routes[view]) for client, routes in both] for _ in range(ROUNDS)]
            few_ms, many_ms = (statistics.median(times) for times in zip(*rounds, strict=True))
            print(f"| {view} | {rows} | {few_ms:.2f} | {many_ms:.2f} | {many_ms / few_ms:.2f} |")
        few_ms, many_ms = cold_ms
        print(f"| The first page, cold | | | {few_ms:.2f} | {many_ms:.2f} | {many_ms / few_ms:.2f} |")


@dataclass
class Tally:
    times_ms: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)


def browse(port: int, number: int, items: int, until: float, tally: Tally) -> None:
    """One client. Each has pairs of its own, so its last verdict on one is the one that must hold."""
    client, chance = Client(port), random.Random(number)
    pages = [routes[0] for routes in views(client).values()]
    while (start := time.monotonic()) < until:
        place, draw = chance.randrange(number, items - 1, CLIENTS), chance.random()
        name, other = f"{place:07}", f"{place + 1:07}"
        pair, item = f"/api/pair?query={name}&item={other}", f"/api/items/{name}"
        try:
            if draw < MARK_SHARE:
                verdict = chance.choice(["same", "different"])
                client.fetch("/api/marks", json.dumps({"mark": verdict, "items": [name, other]}))
                tally.verdicts[pair] = verdict
            elif draw < MARK_SHARE + SEARCH_SHARE:
                client.fetch(f"/api/search?item={name}")
            else:
                client.fetch(
                    chance.choice([*pages, "/api/info", "/api/review?limit=2", pair, item, f"{item}/poster"])
                )
        except (RefusedError, HTTPException, OSError) as error:
            tally.errors.append(repr(error))
            client = Client(port)
        tally.times_ms.append((time.monotonic() - start) * 1e3)


def own_memory_mb(pid: int) -> float:
    """Without the store's mapped files, which the system can take back."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) * 1024 / 1e6


def watch_memory(pid: int, seconds: float) -> list[float]:
    samples = []
    for _ in range(PERIOD_SAMPLES):
        time.sleep(seconds / PERIOD_SAMPLES)
        samples.append(own_memory_mb(pid))
    return samples


def load(simdb: Path, source: Path, items: int, seconds: float, work: Path) -> bool:
    store, clips, tally = work / "store", work / "clips", Tally()
    shutil.copytree(source, store)
    clips.mkdir()
    crawler = f"ffmpeg -v error -filter_complex {CRAWLER} -c:v mpeg4 -g 12 -f segment -segment_time 3"
    with (
        serving(simdb, store) as (port, pid),
        running([*crawler.split(), "-reset_timestamps", "1", clips / "%05d.mkv"]),
        running(
            [simdb, "ingest", store, clips, "--watch", "--interval", "0.5", "--json"], subprocess.DEVNULL
        ) as ingest,
        ThreadPoolExecutor(CLIENTS) as threads,
    ):
        until = time.monotonic() + seconds
        clients = [threads.submit(browse, port, number, items, until, tally) for number in range(CLIENTS)]
        memory_mb = [watch_memory(pid, seconds / MEMORY_PERIODS) for _ in range(MEMORY_PERIODS)]
        for client in clients:
            client.result()
        added = Client(port).json("/api/info")["items"] - items
    with serving(simdb, store) as (port, _):
        checker = Client(port)
        lost = sum(checker.json(pair)["verdict"] != verdict for pair, verdict in tally.verdicts.items())
    is_sound = (
        subprocess.run([simdb, "verify", store], stdout=subprocess.DEVNULL, check=False).returncode == 0
    )
    percentiles = statistics.quantiles(tally.times_ms, n=100)
    print(f"\n| {CLIENTS} clients for {seconds:.0f} s, on {items:,} videos | Figure |\n| --- | --- |")
    print(f"| Videos ingested meanwhile | {added:,} |")
    print(f"| Requests; errors | {len(tally.times_ms):,}; {len(tally.errors)} |")
    print(f"| Median; 99th percentile | {percentiles[49]:.0f} ms; {percentiles[98]:.0f} ms |")
    print(f"| Pairs judged; verdicts missing after a restart | {len(tally.verdicts):,}; {lost} |")
    medians = [statistics.median(period) for period in memory_mb]
    listed = ", ".join(f"{mb:.0f}" for mb in medians)
    print(
        f"| The server's own memory, the median of each {seconds / MEMORY_PERIODS:.0f} s, in MB | {listed} |"
    )
    print(f"| Its peak, in MB | {max(map(max, memory_mb)):.0f} |")
    print(f"| Its growth from the middle to the end | {medians[-1] / medians[MEMORY_PERIODS // 2 - 1]:.2f} |")
    for error in tally.errors[:10]:
        say(error)
    return is_sound and added > 0 and ingest.returncode == 0 and not tally.errors and not lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simdb", type=Path, help="a built tool; by default it is built")
    parser.add_argument("--scale", help="a built benches/scale; by default it is built")
    parser.add_argument("--small", type=int, default=500, help="the videos in the small store")
    parser.add_argument("--large", type=int, default=50_000, help="the videos in the large store")
    parser.add_argument("--loaded", type=int, default=5000, help="the videos in the store under load")
    parser.add_argument("--seconds", type=float, default=60, help="the length of the load; 0 for none")
    arguments = parser.parse_args()
    if arguments.small >= arguments.large:
        parser.error("--small must be less than --large")
    simdb, scale = arguments.simdb or build_simdb(), arguments.scale or build_bench("scale")
    time_pages(simdb, {items: generated(scale, items) for items in (arguments.small, arguments.large)})
    if arguments.seconds > 0:
        source = generated(scale, arguments.loaded)
        with tempfile.TemporaryDirectory(dir=source.parent) as work:
            sys.exit(0 if load(simdb, source, arguments.loaded, arguments.seconds, Path(work)) else 1)


if __name__ == "__main__":
    main()
