"""Ingest and search on a local Ray cluster, against a single run."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import simdb

ORIGINALS = 12
EDITS = ["null", "hflip", "scale=96:72", "crop=iw*.9:ih*.9", "eq=brightness=.1"]

# Notes who decodes. While `lives` has a folder left, a worker at its fatal call takes one and is killed.
FFMPEG = """#!/bin/sh
case " $* " in *" -i "*)
    echo $PPID >>"{folder}/decoders"
    if [ $PPID -ne {caller} ] && [ "$(grep -cx $PPID "{folder}/decoders")" -ge {fatal_call} ]; then
        for life in "{folder}"/lives/*; do
            rmdir "$life" 2>/dev/null && kill -KILL $PPID && exit 1
        done
    fi
esac
exec ffmpeg "$@"
"""

# Notes itself, and decodes nothing for as long as its worker lives.
STUCK_FFMPEG = """#!/bin/sh
case " $* " in *" -i "*)
    echo $$ >>"{folder}/decoders"
    while kill -0 $PPID; do sleep 0.1; done
    exit 1
esac
exec ffmpeg "$@"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers, which speak to nothing but loopback."""
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the clouds' metadata addresses where it runs, even with its statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Read at import, on any system. Ray would otherwise find its own address by way of a public one.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_worker_register_timeout_seconds", "300")
        assert "ray" not in sys.modules
        import ray

        from simdb import ray as on_ray

        with pytest.raises(simdb.StateError, match=r"ray\.init"):
            on_ray.search("none.simdb", [])
        small = {"num_cpus": 2, "object_store_memory": 100 << 20}
        ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1", **small)
        yield on_ray
        ray.shutdown()


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder for each edit, so that the copies of one video fall into different shares."""
    folder = tmp_path_factory.mktemp("inputs").resolve()
    for seed in range(ORIGINALS):
        source = f"life=size=16x12:rate=3:seed={seed}:ratio=0.4:mold=9,scale=128:96:flags=bicubic,fps=12"
        command = ["ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-t", "4", "-i", source]
        for number, edit in enumerate(EDITS):
            (folder / str(number)).mkdir(exist_ok=True)
            command += ["-vf", edit, "-c:v", "mpeg4", "-q:v", "4", folder / f"{number}/{seed}.mp4"]
        subprocess.run(command, check=True)
    shutil.copy(folder / "0/0.mp4", folder / "4/twin.mp4")
    (folder / "2/broken.mp4").write_bytes(b"no video")
    return folder


@pytest.fixture(scope="module")
def single(inputs, tmp_path_factory):
    path = tmp_path_factory.mktemp("single") / "single.simdb"
    reports = simdb.ingest(path, inputs, metadata={"run": 1})
    with simdb.open(path) as store:
        yield store, reports


@pytest.fixture
def cancelled(cluster, monkeypatch):
    tasks, cancel = [], cluster.ray.cancel
    monkeypatch.setattr(cluster.ray, "cancel", lambda task: (tasks.append(task), cancel(task)))
    return tasks


def watched_ffmpeg(folder, lives=0, fatal_call=2):
    for life in range(lives):
        (folder / f"lives/{life}").mkdir(parents=True)
    script = folder / "ffmpeg"
    script.write_text(FFMPEG.format(folder=folder, caller=os.getpid(), fatal_call=fatal_call))
    script.chmod(0o755)
    return script


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def pairs(store):
    names = (sorted(member.name for member in cluster.items) for cluster in store.clusters())
    return {pair for cluster in names for pair in itertools.combinations(cluster, 2)}


def assert_equal_stores(path, expected):
    with simdb.open(path) as store:
        assert store.items() == expected.items()
        ours, theirs = pairs(store), pairs(expected)
    assert len(theirs) >= 100
    assert len(ours & theirs) >= 0.999 * len(ours | theirs)
    assert simdb.verify(path).sound


@pytest.mark.parametrize("kills", [0, 1])
def test_workers_make_a_single_runs_store(cluster, inputs, single, tmp_path, kills):
    path, scratch, stages = tmp_path / "many.simdb", tmp_path / "scratch", []
    options = {"metadata": {"run": 1}, "ffmpeg": watched_ffmpeg(tmp_path, kills), "progress": stages.append}
    reports = cluster.ingest(path, iter([inputs]), scratch=scratch, shares=6, **options)

    assert_equal_stores(path, single[0])
    assert Counter(reports) == Counter(single[1])
    assert str(os.getpid()) not in (tmp_path / "decoders").read_text().split()
    assert not [*tmp_path.glob("lives/*"), *scratch.iterdir()]
    assert simdb.Progress("shares", 0, 6) in stages


def test_a_share_that_keeps_killing_its_workers_fails_and_is_read_next_time(
    cluster, inputs, single, tmp_path
):
    path, options = tmp_path / "many.simdb", {"scratch": tmp_path / "scratch", "metadata": {"run": 1}}
    ffmpeg = watched_ffmpeg(tmp_path, lives=2, fatal_call=1)
    reports = cluster.ingest(path, inputs, shares=1, retries=1, ffmpeg=ffmpeg, **options)
    assert reports.counts() == {"failed": len(single[1])}
    assert "its worker failed (WorkerCrashedError)" in reports[0].reason

    cluster.ingest(path, inputs, **options)
    assert_equal_stores(path, single[0])


def test_an_interrupted_ingest_is_taken_up(cluster, inputs, single, tmp_path, cancelled):
    def interrupt(progress):
        if progress.done == 2:
            raise KeyboardInterrupt(progress.total - progress.done)

    path, options = tmp_path / "many.simdb", {"scratch": tmp_path / "scratch", "metadata": {"run": 1}}
    with pytest.raises(KeyboardInterrupt) as raised:
        cluster.ingest(path, inputs, progress=interrupt, **options)
    (shares_left,) = raised.value.args
    assert len(cancelled) <= shares_left
    assert cluster.ingest(path, inputs, **options).counts()["unchanged"] >= 10
    assert_equal_stores(path, single[0])


def test_an_interrupted_ingest_leaves_no_task_running(cluster, inputs, tmp_path):
    decoders, ffmpeg = tmp_path / "decoders", tmp_path / "ffmpeg"
    ffmpeg.write_text(STUCK_FFMPEG.format(folder=tmp_path))
    ffmpeg.chmod(0o755)

    def interrupt(progress):
        if progress.stage == "shares":
            wait_until(lambda: decoders.exists() and decoders.read_text())
            raise KeyboardInterrupt

    options = {"scratch": tmp_path, "ffmpeg": ffmpeg, "timeout": 600, "progress": interrupt}
    with pytest.raises(KeyboardInterrupt):
        cluster.ingest(tmp_path / "many.simdb", inputs, **options)
    wait_until(lambda: not any(Path("/proc", pid).exists() for pid in decoders.read_text().split()))


def test_a_search_of_several_stores_is_that_of_one(cluster, inputs, single, tmp_path, monkeypatch, cancelled):
    stores = [tmp_path / "first.simdb", tmp_path / "second.simdb"]
    simdb.ingest(stores[0], [inputs / "0", inputs / "1"])
    simdb.ingest(stores[1], [inputs / "2", inputs / "3", inputs / "4"])
    monkeypatch.chdir(inputs)
    queries = [*(f"3/{seed}.mp4" for seed in range(ORIGINALS)), "2/broken.mp4"]
    hits = cluster.search(stores, queries)
    with pytest.warns(UserWarning, match="unreadable"):
        expected = single[0].search_many(queries)

    assert [(it.query, it.item, it.score) for it in hits] == [
        (it.query, it.item, it.score) for it in expected
    ]
    assert {hit.store for hit in hits} == {str(store.resolve()) for store in stores}
    assert (hits.queries, list(hits.failed)) == (queries, ["2/broken.mp4"])
    with pytest.raises(simdb.MissingError):
        cluster.search([stores[0], tmp_path / "none.simdb"], queries)
    assert not cancelled
    assert not cluster.search(stores, [])


@pytest.mark.parametrize("options", [{"watch": 1}, {"cpus": 0}, {"shares": 0}])
def test_options_that_cannot_work_are_refused(cluster, inputs, tmp_path, options):
    with pytest.raises(simdb.InputError, match=next(iter(options))):
        cluster.ingest(tmp_path / "many.simdb", inputs, scratch=tmp_path, **options)
