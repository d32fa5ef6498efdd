#!/usr/bin/env python3
"""Score examples/embeddings.py on a suite that copybench's make.py built, as its run.py scores the default.

It needs what the example needs. Vectors are cached by the file's bytes, so a second run embeds nothing.
"""

import argparse
import hashlib
import importlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from harness import ROOT, files_in, say

import simdb

sys.path.append(str(ROOT / "examples"))
import embeddings


def cached(model: embeddings.Embedder, video: Path, cache: Path) -> simdb.PointSet:
    settings = f"{model.tag} {embeddings.FRAMES_PER_SECOND} {torch.is_autocast_enabled('cpu')}"
    path = cache / f"{hashlib.sha256(settings.encode() + video.read_bytes()).hexdigest()}.npz"
    if not path.exists():
        points, partial = model.embed(video), path.with_name(f"partial-{path.name}")
        np.savez(partial, points=points.points, times=np.asarray(points.times))
        partial.rename(path)
    with np.load(path) as arrays:
        return simdb.PointSet(arrays["points"], arrays["times"])


def embed_folder(model: embeddings.Embedder, folder: Path, cache: Path) -> dict[str, simdb.PointSet]:
    sets = {}
    for video in files_in(folder):
        try:
            sets[video.name] = cached(model, video, cache)
        except embeddings.UnusableError as error:
            say(f"skipped {video}: {error}")
    return sets


def measure(
    store: simdb.Store, refs: dict[str, simdb.PointSet], queries: dict[str, simdb.PointSet], bench: Path
) -> dict[str, Any]:
    scorer = importlib.import_module("score")
    with store.write() as batch:
        batch.insert_many(refs)
    hits = store.search_many(queries, measure="copy", near_misses=True, common=True)
    rows = [(it.query, it.item, it.score, int(it.match), it.query_start, it.item_start) for it in hits]
    results = store.path.with_name("results.tsv")
    results.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))

    with store.write() as batch:
        batch.insert_many(queries)
    clusters = [[member.name for member in cluster.items] for cluster in store.clusters()]
    return {"search": scorer.score(bench, results), "clusters": scorer.score_clusters(bench, clusters)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copybench", type=Path, help="the folder of score.py")
    parser.add_argument("bench", type=Path)
    parser.add_argument("--model", default=embeddings.DEFAULT_MODEL)
    parser.add_argument("--cache", type=Path, default=ROOT / "target/embeddings")
    parser.add_argument("--bfloat16", action="store_true", help="faster on CPUs that have it")
    arguments = parser.parse_args()
    sys.path.append(str(arguments.copybench))
    arguments.cache.mkdir(parents=True, exist_ok=True)

    model = embeddings.Embedder(arguments.model)
    with torch.autocast("cpu", torch.bfloat16, enabled=arguments.bfloat16):
        refs, queries = (
            embed_folder(model, arguments.bench / it, arguments.cache) for it in ("refs", "queries")
        )
    with (
        tempfile.TemporaryDirectory() as scratch,
        simdb.create(Path(scratch) / "bench.simdb", model.dimension, metric="cosine") as store,
    ):
        print(json.dumps(measure(store, refs, queries, arguments.bench), indent=1))


if __name__ == "__main__":
    main()
