"""The part of measure_speed.py that runs among the peers' packages. Its argument is simdb's bench program.

Each peer is tried in several forms, and the fastest counts. It gets the points in its own type and
layout beforehand, and is compiled before it is timed. simdb's time includes preparing both sets.
MMD is Gaussian and biased, with one given width, and both sides work out the sets' own terms.
"""

import importlib
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import say
from numpy.typing import NDArray

# These come without types.
aeon, dtaidistance, csgraph, spatial, threadpoolctl = map(
    importlib.import_module,
    [
        "aeon.distances",
        "dtaidistance.dtw_ndim",
        "scipy.sparse.csgraph",
        "scipy.spatial.distance",
        "threadpoolctl",
    ],
)

SIZES = [60, 500, 2000]
DIMENSIONS = [3, 22, 64, 712]

# Each figure is the fastest of the runs that fit in this time, as in the bench program.
RUN_SECONDS = 0.2
MIN_RUNS = 3

# A run this long is steady enough to be the only one.
LONG_RUN_SECONDS = 1.0

# How much of a point stays in the next, as in a recording.
MEMORY = 0.9

# The rows of a kernel's table that stay in the cache.
BLOCK_ROWS = 128

# The peers' MMD is in float32 throughout, and loses digits.
TOLERANCE = 1e-3

Points = NDArray[Any]
Forms = list[Callable[[], float]]


def recording(random: np.random.Generator, size: int, dimension: int) -> Points:
    """Each number has a variance of 1."""
    points = random.standard_normal((size, dimension))
    for row in range(1, size):
        points[row] = MEMORY * points[row - 1] + math.sqrt(1 - MEMORY**2) * points[row]
    return points.astype(np.float32)


def width_for(dimension: int) -> float:
    """About the median distance."""
    return math.sqrt(2 * dimension)


def dtw_forms(x: Points, y: Points) -> Forms:
    x, y = x.astype(np.float64), y.astype(np.float64)
    return [
        lambda: dtaidistance.distance_fast(x, y, use_pruning=False) ** 2,
        lambda: dtaidistance.distance_fast(x, y, use_pruning=True) ** 2,
        partial(aeon.dtw_distance, x.T, y.T),
        partial(aeon.dtw_distance, x.T.copy(), y.T.copy()),
    ]


def whole_kernel_mean(a: Points, b: Points) -> float:
    """One matrix product, which BLAS halves if both sides are the same, and the rest in place."""
    table = a @ b.T
    table -= np.einsum("ij,ij->i", a, a)[:, None] / 2
    table -= np.einsum("ij,ij->i", b, b) / 2
    return float(np.exp(table, out=table).sum()) / table.size


def blocked_kernel_mean(a: Points, b: Points) -> float:
    """The squared lengths go into the product as two more columns, and the table never leaves the cache."""
    left = np.column_stack([a, np.einsum("ij,ij->i", a, a) / -2, np.ones(len(a), np.float32)])
    right = np.column_stack([b, np.ones(len(b), np.float32), np.einsum("ij,ij->i", b, b) / -2])
    total = 0.0
    for start in range(0, len(a), BLOCK_ROWS):
        table = left[start : start + BLOCK_ROWS] @ right.T
        total += float(np.exp(table, out=table).sum())
    return total / (len(a) * len(b))


def mmd_forms(x: Points, y: Points) -> Forms:
    def mmd(mean: Callable[[Points, Points], float]) -> float:
        scale = math.sqrt(2) / width_for(x.shape[1])
        a, b = x * scale, y * scale
        return math.sqrt(mean(a, a) + mean(b, b) - 2 * mean(a, b))

    return [partial(mmd, whole_kernel_mean), partial(mmd, blocked_kernel_mean)]


def fr_forms(x: Points, y: Points) -> Forms:
    """The distance is -W, with W as Friedman and Rafsky define it."""
    m, n, total = len(x), len(y), len(x) + len(y)
    pooled = np.vstack([x, y]).astype(np.float64)

    def distance() -> float:
        a, b = csgraph.minimum_spanning_tree(np.triu(spatial.cdist(pooled, pooled), 1)).nonzero()
        runs = np.count_nonzero((a < m) != (b < m)) + 1
        degrees = np.bincount(np.concatenate([a, b]))
        corners = (degrees * (degrees - 1) // 2).sum()
        shape = (corners - total + 2) / ((total - 2) * (total - 3)) * (total * (total - 1) - 4 * m * n + 2)
        variance = 2 * m * n / (total * (total - 1)) * ((2 * m * n - total) / total + shape)
        return float(2 * m * n / total + 1 - runs) / math.sqrt(variance)

    return [distance]


FORMS = {"dtw": dtw_forms, "mmd": mmd_forms, "fr": fr_forms}


def fastest(form: Callable[[], float]) -> tuple[float, float]:
    """The seconds, and the value."""
    runs: list[tuple[float, float]] = []
    spent = 0.0
    while spent < RUN_SECONDS or (len(runs) < MIN_RUNS and spent < LONG_RUN_SECONDS):
        start = time.perf_counter()
        value = form()
        runs.append((time.perf_counter() - start, value))
        spent += runs[-1][0]
    return min(runs)


def cell(bench: str, measure: str, x: Points, y: Points) -> str:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in "xy"]
        for file, points in zip(files, (x, y), strict=True):
            points.astype("<f4").tofile(file)
        command = [bench, measure, str(width_for(x.shape[1])), str(x.shape[1]), *map(str, files)]
        ours, value = map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split())
    # dtaidistance's pruning can abandon the best path, and then gives infinity for an answer.
    peers = [peer for peer in map(fastest, FORMS[measure](x, y)) if peer[1] != math.inf]
    for _, expected in peers:
        if not math.isclose(value, expected, rel_tol=TOLERANCE):
            sys.exit(f"{measure} of {x.shape}: simdb gives {value}, and a peer {expected}")
    theirs, _ = min(peers)
    return f"{ours * 1e3:.3g} / {theirs * 1e3:.4g} ms, **{theirs / ours:.1f}\N{MULTIPLICATION SIGN}**"


def main() -> None:
    random = np.random.default_rng(int(os.environ.get("SIMDB_SEED", "0")))
    for forms in FORMS.values():
        for form in forms(recording(random, 9, 3), recording(random, 9, 3)):
            form()
    say(f"BLAS kernels: {[pool.get('architecture') for pool in threadpoolctl.threadpool_info()]}")
    print("| Points | Dimensions | DTW: simdb / faster peer | MMD: simdb / NumPy | FR: simdb / SciPy |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for size, dimension in itertools.product(SIZES, DIMENSIONS):
        x, y = recording(random, size, dimension), recording(random, size, dimension)
        cells = " | ".join(cell(sys.argv[1], measure, x, y) for measure in FORMS)
        print(f"| {size:,} | {dimension} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
