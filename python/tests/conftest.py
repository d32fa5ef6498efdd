"""Inputs that several files of tests share."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import simdb

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def samples():
    """The folder that tools/samples makes. No test may change it."""
    folder = ROOT / "target/samples"
    if not folder.exists():
        subprocess.run([ROOT / "tools/samples", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def footage(samples, tmp_path_factory):
    """A video with a smaller copy and an excerpt, and one that is like no other."""
    folder = tmp_path_factory.mktemp("footage").resolve()
    for name in ["seahorses", "seahorses-small", "seahorses-excerpt", "lava"]:
        shutil.copy(samples / f"{name}.mp4", folder)
    return folder


@pytest.fixture(scope="session")
def ingested_footage(footage, tmp_path_factory):
    path = tmp_path_factory.mktemp("ingested") / "videos.simdb"
    simdb.ingest(path, footage, metadata={"source": "samples"})
    return path


@pytest.fixture
def videos(ingested_footage, tmp_path):
    """A store of `footage`, for this test alone."""
    with simdb.open(shutil.copytree(ingested_footage, tmp_path / "videos.simdb")) as store:
        yield store


@pytest.fixture
def random():
    return np.random.default_rng(9)


@pytest.fixture
def walks(random):
    """Four noisy copies of each of five random walks in three dimensions, named "WALK-COPY"."""
    paths = [random.normal(0, 9, 3) + random.normal(size=(30, 3)).cumsum(axis=0) for _ in range(5)]
    return {
        f"{walk}-{copy}": (path + random.normal(0, 0.05, path.shape)).astype(np.float32)
        for walk, path in enumerate(paths)
        for copy in range(4)
    }


@pytest.fixture
def empty(tmp_path):
    with simdb.create(tmp_path / "empty.simdb", 3) as store:
        yield store


@pytest.fixture
def sets(walks, tmp_path):
    """A store of `walks`, each with its walk's number as "label"."""
    with simdb.create(tmp_path / "sets.simdb", 3) as store:
        with store.write() as batch:
            batch.insert_many((name, points, {"label": int(name[0])}) for name, points in walks.items())
        yield store
