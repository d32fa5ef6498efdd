"""The inputs of interface_speed.py, and each feature as each interface asks for it."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode

import numpy as np
from footage import make_pairs

import simdb

Words = list[str | Path]

DIMENSION = 16
SETS_PER_GROUP = 5
MATRIX_SETS = 200
HTTP_PAGE_ITEMS = 1000


@dataclass
class Job:
    """An interface that lacks the feature has None. `prepare` fills the scratch folder, and is not timed."""

    name: str
    library: Words | None
    tool: Words | None
    python: Callable[[], int] | None
    http: str | None = None
    body: bytes | None = None
    prepare: Callable[[], object] | None = None


def make_videos(work: Path, count: int, seed: int) -> Path:
    folder = work / f"videos-{count}"
    make_pairs(folder, count // 2, seed)
    return folder


def make_sets(work: Path, count: int, seed: int) -> Path:
    """Random walks of 20 to 60 steps, each in a few noisy copies."""
    random, sets = np.random.default_rng(seed), []
    for _ in range(count // SETS_PER_GROUP):
        walk = random.standard_normal((random.integers(20, 61), DIMENSION)).cumsum(axis=0)
        sets += [walk + random.normal(0, 0.3, walk.shape) for _ in range(SETS_PER_GROUP)]
    path = work / f"sets-{count}.npz"
    ids = np.repeat(np.arange(len(sets)), [len(points) for points in sets])
    np.savez(path, features=np.concatenate(sets).astype(np.float32), id=ids)
    return path


def ingested(store: Path, source: Path) -> int:
    return len(simdb.ingest(store, source))


def video_jobs(store: Path, folder: Path, scratch: Path) -> list[Job]:
    db, new = simdb.open(store), scratch / "new.simdb"
    a, b = folder / "0-a.mp4", folder / "0-b.mp4"
    clip, shot = folder.with_suffix(".mp4"), folder.with_suffix(".png")
    cut: Words = ["ffmpeg", "-nostdin", "-v", "error", "-ss", "3", "-i", a]
    subprocess.run([*cut, "-t", "4", "-vf", "hflip", clip, "-frames:v", "1", shot], check=True)

    def mark() -> int:
        with db.write() as batch:
            batch.mark(a, b, "same")
        return 1

    def search(name: str, query: Path) -> Job:
        tool: Words = ["search", store, query]
        return Job(
            name, ["search", store, query], tool, lambda: len(db.search(query)), "search", query.read_bytes()
        )

    def relocate() -> int:
        with simdb.open(new) as copy:
            return len(copy.relocate(folder, moved).moved)

    moved, out = folder.with_suffix(".moved"), scratch / "out.mp4"
    shutil.copytree(folder, moved)
    verdict = json.dumps({"mark": "same", "items": [str(a), str(b)]}).encode()
    return [
        Job(
            "Ingest", ["ingest", new, folder, "video"], ["ingest", new, folder], lambda: ingested(new, folder)
        ),
        Job(
            "Ingest again",
            ["rescan", store, folder],
            ["ingest", store, folder],
            lambda: len(db.ingest(folder)),
        ),
        search("Search by a clip", clip),
        search("Search by a screenshot", shot),
        Job(
            "Search by words",
            ["words", store, "3-a"],
            ["list", store, "--words", "3-a"],
            lambda: len(db.items(words="3-a")),
            "words?q=3-a",
        ),
        Job(
            "Compare",
            ["compare videos", a, b],
            ["compare", a, b],
            lambda: len(simdb.compare(a, b).segments or []),
        ),
        Job(
            "Compare two stored videos",
            ["compare stored", store, a, b],
            None,
            lambda: len(simdb.compare(db.content(a), db.content(b)).segments or []),
            "pair?" + urlencode({"query": a, "item": b}),
        ),
        Job(
            "Extract",
            ["extract", store, a, out],
            ["extract", store, a, "-o", out],
            lambda: len(db.extract(a, out)),
            f"items/{quote(str(a), safe='')}/file",
        ),
        Job(
            "Relocate",
            ["relocate", new, folder, moved],
            ["relocate", new, folder, moved],
            relocate,
            prepare=partial(shutil.copytree, store, new),
        ),
        Job(
            "Common footage", ["common", store], ["common", store], lambda: len(db.common_footage()), "common"
        ),
        Job(
            "Redundant files",
            ["redundant", store],
            ["clusters", store, "--redundant"],
            lambda: len(db.redundant()),
            "redundant",
            b"",
        ),
        Job("A verdict", ["mark", store, a, b], ["mark", store, a, b, "--same"], mark, "marks", verdict),
        *store_jobs(db, None, scratch),
    ]


def set_jobs(store: Path, file: Path, scratch: Path) -> list[Job]:
    db, new = simdb.open(store), scratch / "new.simdb"
    arrays = np.load(file)
    sets = np.split(arrays["features"], np.flatnonzero(np.diff(arrays["id"])) + 1)
    a, b = (file.with_suffix(f".{number}.npy") for number in range(2))
    np.save(a, sets[0])
    np.save(b, sets[1])
    names = [str(number) for number in range(len(sets))]

    def insert() -> int:
        with simdb.create(new, DIMENSION) as fresh, fresh.write() as batch:
            for name, points in zip(names, sets, strict=True):
                batch.insert(name, points)
        return len(sets)

    def nearest(measure: str) -> Job:
        return Job(
            f"Top 10, `{measure}`",
            ["nearest", store, file, measure],
            ["search", store, a, "--top", "10", "--measure", measure],
            lambda: len(db.search(sets[0], measure=measure, top=10)),
            f"search?top=10&measure={measure}",
            a.read_bytes(),
        )

    out, label_file = scratch / "points.npz", file.with_suffix(".labels.csv")
    labels = {f"{file}#{number}": number // SETS_PER_GROUP for number in range(MATRIX_SETS)}
    label_file.write_text("name,label\n" + "".join(f"{name},{label}\n" for name, label in labels.items()))
    return [
        Job(
            "Ingest",
            ["ingest", new, file, str(DIMENSION)],
            ["ingest", new, file],
            lambda: ingested(new, file),
        ),
        Job("Insert, one call each", ["insert", new, file, str(DIMENSION)], None, insert),
        *map(nearest, ["sliced", "dtw", "mmd"]),
        Job(
            "Compare, `fr`",
            ["compare sets", file, "fr"],
            ["compare", a, b, "--measure", "fr"],
            lambda: int(np.isfinite(simdb.compare(sets[0], sets[1], "fr").distance)),
        ),
        Job(
            f"Matrix of {MATRIX_SETS}, `dtw`",
            ["matrix", file, str(MATRIX_SETS), "dtw"],
            None,
            lambda: simdb.distance_matrix(sets[:MATRIX_SETS], measure="dtw").size,
        ),
        Job(
            f"Evaluate {MATRIX_SETS}, `dtw`",
            ["evaluate", store, file, str(MATRIX_SETS), str(SETS_PER_GROUP)],
            ["eval", store, "--labels", label_file, "--measure", "dtw"],
            lambda: db.evaluate(labels, measure="dtw").queries,
        ),
        Job("Export", ["export", store, out], ["export", store, out], lambda: db.export(out)),
        *store_jobs(db, DIMENSION, scratch),
    ]


def store_jobs(db: simdb.Store, dimension: int | None, scratch: Path) -> list[Job]:
    """What both kinds of store can do. Compaction is last, as it replaces the files."""
    store, new, first = db.path, scratch / "new.simdb", next(iter(db))
    all_items = f"items?limit={HTTP_PAGE_ITEMS}" if len(db) <= HTTP_PAGE_ITEMS else None

    def merge() -> int:
        with simdb.create(new, dimension) as fresh:
            return fresh.merge(db).added

    def remove() -> int:
        with simdb.open(new) as copy, copy.write() as batch:
            batch.remove(first)
        return 1

    def lose_catalog() -> None:
        shutil.copytree(store, new, ignore=shutil.ignore_patterns("catalog.redb"))

    def compact() -> int:
        db.compact()
        return 1

    return [
        Job(
            "The first 24 clusters",
            ["clusters", store, "24"],
            ["clusters", store, "--top", "24"],
            lambda: len(db.clusters(top=24)),
            "clusters?limit=24",
        ),
        Job("List", ["list", store], ["list", store], lambda: len(db.items()), all_items),
        Job("Info", ["info", store], ["info", store], lambda: db.info().items, "info"),
        Job("Verify", ["verify", store], ["verify", store], lambda: int(simdb.verify(store).sound)),
        Job("Back up", ["backup", store, new], ["backup", store, new], lambda: int(db.backup(new).sound)),
        Job("Merge", ["merge", store, new], ["merge", new, store], merge),
        Job(
            "Remove one",
            ["remove", new, first],
            ["remove", new, first],
            remove,
            prepare=partial(shutil.copytree, store, new),
        ),
        Job(
            "Repair, the catalog lost",
            ["repair", new],
            ["repair", new],
            lambda: simdb.repair(new).items,
            prepare=lose_catalog,
        ),
        Job("Compact", ["compact", store], ["compact", store], compact),
    ]
