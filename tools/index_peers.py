"""The peers' half of index_speed.py, which runs it in their own environment.

Each peer indexes the points that simdb lists, so a still shot is one point for it too. A query is some evenly
spaced points of a video, and their neighbours vote for items. Every setting is tried on the very queries that
are timed, and the quickest that reaches the recall counts. Only the one call that searches for all queries'
points is timed.
"""

import importlib
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import say
from numpy.typing import NDArray

# Only their own environment has these.
faiss, usearch = map(importlib.import_module, ["faiss", "usearch.index"])

DIMENSION = 64
RECALL = 0.99
KINDS = ["whole", "excerpt"]
THREADS = sorted({1, len(os.sched_getaffinity(0))})
PASSES = 10

PROBE_COUNTS = [1, 2, 3, 4, 6, 8, 12]
EFFORTS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256]
NEIGHBOURS = [1, 4]

Array = NDArray[Any]

# Takes points, neighbours, effort and threads. Gives their rows, and the seconds of the search alone.
Search = Callable[[Array, int, int, int], tuple[Array, float]]


@dataclass
class Points:
    codes: Array
    owners: Array
    groups: Array

    @staticmethod
    def read(stem: Path) -> "Points":
        owners = np.fromfile(stem.with_suffix(".owners"), np.uint32).reshape(-1, 2)
        codes = np.fromfile(stem.with_suffix(".points"), np.int8).reshape(-1, DIMENSION)
        return Points(codes, owners[:, 0], owners[:, 1])

    def spread(self, count: int) -> tuple[Array, Array]:
        """The rows of up to `count` points of each owner, and their owners."""
        _, starts, lengths = np.unique(self.owners, return_index=True, return_counts=True)
        rows = np.unique(starts[:, None] + (2 * np.arange(count) + 1) * lengths[:, None] // (2 * count))
        return rows, self.owners[rows]


@dataclass
class Peer:
    name: str
    build_s: float
    size_bytes: int
    search: Search


def faiss_peer(codes: Array, factory: str, refinement: int) -> Peer:
    points = codes.astype(np.float32)
    faiss.omp_set_num_threads(THREADS[-1])
    start = time.perf_counter()
    # Points have one length, so l2 ranks as the inner product does, and FAISS's residual codes need it.
    index = faiss.index_factory(DIMENSION, factory)
    lists = faiss.try_extract_index_ivf(index)
    sample_count = 40 * lists.nlist if lists else 50_000
    index.train(points[np.random.default_rng(1).permutation(len(points))[:sample_count]])
    index.add(points)
    build_s = time.perf_counter() - start
    settings = faiss.ParameterSpace()

    def search(probes: Array, neighbours: int, effort: int, threads: int) -> tuple[Array, float]:
        faiss.omp_set_num_threads(threads)
        settings.set_index_parameter(index, "nprobe" if lists else "efSearch", effort)
        if "_HNSW" in factory:
            settings.set_index_parameter(index, "quantizer_efSearch", max(16, 2 * effort))
        if refinement:
            index.k_factor = refinement
        floats = probes.astype(np.float32)
        start = time.perf_counter()
        _, rows = index.search(floats, neighbours)
        return rows, time.perf_counter() - start

    return Peer(f"FAISS {factory}", build_s, len(faiss.serialize_index(index)), search)


def usearch_peer(codes: Array) -> Peer:
    start = time.perf_counter()
    index = usearch.Index(ndim=DIMENSION, metric="cos", dtype="i8")
    index.add(np.arange(len(codes)), codes, threads=THREADS[-1])
    build_s = time.perf_counter() - start

    def search(probes: Array, neighbours: int, effort: int, threads: int) -> tuple[Array, float]:
        index.expansion_search = effort
        start = time.perf_counter()
        found = index.search(probes, neighbours, threads=threads)
        seconds = time.perf_counter() - start
        is_found = np.arange(neighbours) < found.counts[:, None]
        return np.where(is_found, found.keys.astype(np.int64), -1), seconds

    return Peer("USearch i8", build_s, index.serialized_length, search)


def peers(codes: Array, only: str) -> Iterator[Peer]:
    """FAISS advises from √n to 16√n lists. With many, an index of their centres chooses among them."""
    few = 1 << round(np.log2(np.sqrt(len(codes))))
    # Codes of residuals are closer, but need a table for each list that a point visits.
    scans = ["PQ32x4fsr,Refine(SQ8)", "PQ32x4fs,Refine(SQ8)"]
    choosers = [f"IVF{2 * few}", f"IVF{8 * few}_HNSW32", f"IVF{8 * few}(PQ32x4fs,RFlat)"]
    factories = [
        (f"IVF{2 * few},SQ8", 0),
        (f"IVF{8 * few}_HNSW32,SQ8", 0),
        *((f"{chooser},{scan}", 4) for chooser in choosers for scan in scans),
        ("HNSW16,SQ8", 0),
        ("HNSW32,Flat", 0),
    ]
    yield from (faiss_peer(codes, *it) for it in factories if re.search(only, f"FAISS {it[0]}"))
    if re.search(only, "USearch i8"):
        yield usearch_peer(codes)


def recall_of(stored: Points, queries: Points, asked: Array, found: Array) -> float:
    """An item's vote is each point's best hit in it. One strong hit outweighs several weak ones."""
    probes, rows = np.repeat(asked, found.shape[1])[found.ravel() >= 0], found[found >= 0]
    dots = np.einsum("ij,ij->i", queries.codes[probes], stored.codes[rows], dtype=np.int32)
    _, best = np.unique(probes.astype(np.int64) << 32 | stored.owners[rows], return_index=True)
    probes, rows, weights = probes[best], rows[best], (dots[best].clip(0) / 127**2) ** 8
    keys = queries.owners[probes].astype(np.int64) << 32 | stored.owners[rows]
    pairs, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    order = np.lexsort((-np.bincount(places, weights), pairs >> 32))
    winners = firsts[order[np.unique(pairs[order] >> 32, return_index=True)[1]]]
    right = stored.groups[rows[winners]] == queries.groups[probes[winners]]
    return float(right.sum() / (queries.owners[-1] + 1))


def tuned(peer: Peer, stored: Points, queries: Points) -> tuple[Array, int, int, str, float] | None:
    """The quickest setting that reaches the recall: probes, neighbours, effort, description and recall."""
    best, best_s = None, np.inf
    for count in reversed(PROBE_COUNTS):
        rows, _ = queries.spread(count)
        for neighbours in NEIGHBOURS:
            for effort in EFFORTS:
                found, seconds = peer.search(queries.codes[rows], neighbours, effort, THREADS[-1])
                recall = recall_of(stored, queries, rows, found)
                if recall >= RECALL and seconds < best_s:
                    setting = f"{count} points, k = {neighbours}, effort {effort}"
                    best, best_s = (queries.codes[rows], neighbours, effort, setting, recall), seconds
                if recall >= RECALL or seconds > 1.2 * best_s:
                    break
    return best


def main() -> None:
    folder, only = Path(sys.argv[1]), sys.argv[2]
    stored, own = Points.read(folder / "stored"), (folder / "simdb.md").read_text()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in own.splitlines()[2:]]
    # A tuned setting's row comes after the usual one's.
    reaching = [row for row in cells if row[0] == "simdb" and float(row[6]) >= RECALL]
    own_speeds = {(row[3], int(row[4])): float(row[7]) for row in reaching}
    say(f"{len(stored.codes)} points")
    print(own, end="", flush=True)
    best: dict[tuple[str, str, int], float] = {}
    for peer in peers(stored.codes, only):
        for kind in KINDS:
            queries = Points.read(folder / kind)
            label = f"| {peer.name} | {peer.build_s:.2f} | {peer.size_bytes / 1e6:.1f} | {kind}"
            if not (found := tuned(peer, stored, queries)):
                print(f"{label} | | never reaches the recall | | |", flush=True)
                continue
            probes, neighbours, effort, setting, recall = found
            for threads in THREADS:
                seconds = min(peer.search(probes, neighbours, effort, threads)[1] for _ in range(PASSES))
                speed, key = (queries.owners[-1] + 1) / seconds, (peer.name.split()[0], kind, threads)
                best[key] = max(best.get(key, 0), speed)
                print(f"{label} | {threads} | {setting} | {recall:.4f} | {speed:.0f} |", flush=True)
    print("\n| Best of | Queries | Threads | simdb's speed over it |\n| --- | --- | --- | --- |")
    for (library, kind, threads), speed in best.items():
        print(f"| {library} | {kind} | {threads} | {own_speeds.get((kind, threads), 0) / speed:.2f} |")


if __name__ == "__main__":
    main()
