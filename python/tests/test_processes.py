"""The GIL, Ctrl-C, and forks. Nothing here is timed: a call that is not stopped runs for minutes or more."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import simdb

PATIENCE_S = 120


@pytest.fixture
def no_preemption():
    """Another thread then runs only where this one gives up the GIL."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("call", ["compare", "distance_matrix", "search", "search_many", "clusters", "items"])
@pytest.mark.usefixtures("no_preemption")
def test_other_threads_run_during_a_call(sets, walks, call):
    a = walks["0-0"]
    ask = {
        "compare": lambda: simdb.compare(a, a),
        "distance_matrix": lambda: simdb.distance_matrix([a, a]),
        "search": lambda: sets.search(a),
        "search_many": lambda: sets.search_many([a, a]),
        "clusters": sets.clusters,
        "items": sets.items,
    }[call]
    # A first call may import, which gives up the GIL too.
    ask()
    may_run, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    other.start()
    may_run.set()
    has_run_meanwhile = any((ask(), has_run.is_set())[1] for _ in range(20_000))
    other.join()
    assert has_run_meanwhile


INTERRUPTED = """
import signal, sys, threading
import numpy as np
import simdb

signal.signal(signal.SIGINT, signal.default_int_handler)
store = simdb.open(sys.argv[1], timeout=float("inf"))
long = np.random.default_rng(0).normal(size=(2_000_000, 3)).astype(np.float32)
wide = np.tile(long.reshape(50_000, -1), 8)
many = [long[start : start + 20_000] for start in range(1000)]
threading.Timer(0.3, print, ["started"], {"flush": True}).start()
try:
    CALL
except KeyboardInterrupt:
    print(simdb.compare([0], [3], "chamfer").distance, len(store))
"""


@pytest.mark.parametrize(
    "call",
    [
        "simdb.compare(wide, wide[::-1], 'dtw')",
        "simdb.distance_matrix(many, measure='dtw')",
        "store.search_many([long[:20_000]] * 99, measure='fr')",
        "store.search_many(many * 999)",
        "store.ingest([], watch=3600)",
        "store.write()",
    ],
)
def test_ctrl_c_ends_a_call_and_the_program_goes_on(sets, call):
    command = [sys.executable, "-c", INTERRUPTED.replace("CALL", call), sets.path]
    with sets.write() as batch, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        if "write" not in call:
            batch.rollback()
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert (child.communicate(timeout=PATIENCE_S)[0], child.returncode) == ("3.0 20\n", 0)
        finally:
            child.kill()


def in_fork(job):
    child = multiprocessing.get_context("fork").Process(target=job)
    child.start()
    child.join(PATIENCE_S)
    child.kill()
    assert child.exitcode == 0


def test_a_forked_child_reads_and_writes(sets, walks, random):
    expected = sets.search(walks["0-0"]), sets.clusters(), simdb.distance_matrix(walks.values())

    def job():
        assert (sets.search(walks["0-0"]), sets.clusters()) == expected[:2]
        np.testing.assert_array_equal(simdb.distance_matrix(walks.values()), expected[2])
        with sets.write() as batch:
            batch.insert_many((str(name), random.normal(size=(9, 3))) for name in range(300))

    in_fork(job)
    assert (len(sets), sets.info().pending) == (320, 0)
    assert simdb.verify(sets.path).sound


def test_a_forked_child_handles_videos(videos, samples):
    expected = videos.search(samples / "lava-faster.mp4")

    def job():
        assert videos.search(samples / "lava-faster.mp4") == expected
        with videos.write() as batch:
            batch.insert("faster", samples / "lava-faster.mp4")

    in_fork(job)
    assert videos.cluster_of("faster").size == 2


def test_a_forked_child_leaves_its_parents_batch_alone(sets):
    with sets.write() as batch, sets.read() as snapshot:
        batch.remove("0-0")

        def job():
            for call in [batch.commit, snapshot.info]:
                with pytest.raises(simdb.StateError, match="forked"):
                    call()
            batch.rollback()
            with pytest.raises(simdb.BusyError):
                simdb.open(sets.path, timeout=0).write()

        in_fork(job)
    assert len(sets) == 19 and simdb.verify(sets.path).sound


def test_a_child_that_lives_on_does_not_keep_its_parents_turn(sets):
    context = multiprocessing.get_context("fork")
    may_end = context.Event()
    with sets.write():
        child = context.Process(target=may_end.wait)
        child.start()
    try:
        sets.close()
        with simdb.open(sets.path, timeout=5) as store:
            store.write().commit()
            assert store.compact().left_behind == []
    finally:
        may_end.set()
        child.join()


def test_the_count_of_threads_changes_no_answer(sets, walks):
    expected = sets.search_many(walks, measure="dtw")
    simdb.set_threads(1)
    try:
        assert sets.search_many(walks, measure="dtw") == expected
    finally:
        simdb.set_threads(None)
