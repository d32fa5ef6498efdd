"""Changes, which become durable together or not at all."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import simdb

POINT = [[1.0, 2.0, 3.0]]


def test_a_batch_sees_itself_and_others_see_it_at_the_end(empty):
    with empty.write() as batch:
        batch.insert("a", POINT)
        assert [hit.item for hit in batch.search(POINT)] == ["a"]
        assert len(empty) == 0
    assert list(empty) == ["a"]
    with pytest.raises(simdb.StateError, match="committed"):
        batch.insert("b", POINT)


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_rolls_back(sets, exception):
    before = sets.items()
    with pytest.raises(exception), sets.write() as batch:
        batch.insert("new", POINT)
        batch.remove("0-0")
        raise exception
    assert sets.items() == before
    sets.write().rollback()


def test_a_batch_can_end_early_or_be_forgotten(empty):
    with empty.write() as batch:
        batch.insert("rolled back", POINT)
        batch.rollback()
    empty.write().insert("forgotten", POINT)
    with empty.write() as batch:
        batch.insert("committed", POINT)
        batch.commit()
    assert list(empty) == ["committed"]


def test_a_batch_goes_on_after_a_refusal(sets):
    with sets.write() as batch:
        with pytest.raises(simdb.NameTakenError, match="0-0"):
            batch.insert("0-0", POINT)
        with pytest.raises(KeyError, match="absent"):
            batch.remove("absent")
        batch.replace("0-0", POINT)
        batch.set_metadata("0-1", {"seen": True})
    assert (sets.item("0-0").points, sets.item("0-0").metadata) == (1, {})
    assert (sets.item("0-1").points, sets.item("0-1").metadata) == (30, {"seen": True})


def test_metadata_keeps_its_types(empty):
    given = {"b": np.bool_(True), "i": np.int64(-(2**63)), "f": np.float32(2), "s": "7", "one": 1}
    with empty.write() as batch:
        batch.insert("a", POINT, metadata=given)
        with pytest.raises(TypeError, match="tags"):
            batch.insert("b", POINT, metadata={"tags": ["x"]})
        with pytest.raises(simdb.InputError, match="64 bits"):
            batch.insert("b", POINT, metadata={"id": 2**64})
    stored = empty.item("a").metadata
    assert stored == given
    assert [type(stored[key]) for key in given] == [bool, int, float, str, int]


def test_a_name_need_not_be_utf8(empty):
    name = os.fsdecode(b"caf\xe9")
    with empty.write() as batch:
        batch.insert(b"caf\xe9", POINT)
    assert list(empty) == [name] == list(empty.items().to_pandas()["name"])
    assert empty.item(name).name == name


def test_deferred_items_are_found_at_once_and_clustered_later(empty, sets, walks):
    with empty.write(defer=True) as batch:
        assert batch.insert_many(walks) == 20
    assert (empty.info().pending, empty.search(walks["1-1"])[0].item) == (20, "1-1")
    empty.maintain()
    assert (empty.info().pending, empty.edges()) == (0, sets.edges())


def test_a_thread_does_not_wait_for_itself(empty):
    with empty.write():
        for call in [empty.write, empty.compact, simdb.open(empty.path).write]:
            with pytest.raises(simdb.StateError, match="open batch"):
                call()


def test_a_writer_gives_up_at_its_timeout(empty):
    with empty.write(), ThreadPoolExecutor() as pool, pytest.raises(simdb.BusyError):
        pool.submit(simdb.open(empty.path, timeout=0.05).write).result()


def test_threads_take_turns(empty):
    def add(_):
        with empty.write() as batch:
            batch.insert(str(len(batch)), POINT)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(12)))
    assert sorted(map(int, empty)) == list(range(12))
