"""What can be given as points."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import simdb

POINTS = np.arange(24, dtype=np.float32).reshape(8, 3)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


LAYOUTS = {
    "plain": lambda it: it,
    "read-only": read_only,
    "fortran": np.asfortranarray,
    "strided rows": lambda it: np.repeat(it, 2, axis=0)[::2],
    "strided columns": lambda it: np.repeat(it, 2, axis=1)[:, ::2],
    "reversed": lambda it: it[::-1].copy()[::-1],
    "big-endian": lambda it: it.astype(">f4"),
    "unaligned": lambda it: np.frombuffer(b"\0" + it.tobytes(), np.float32, offset=1).reshape(it.shape),
    "float64": lambda it: it.astype(np.float64),
    "float16": lambda it: it.astype(np.float16),
    "int8": lambda it: it.astype(np.int8),
    "uint16": lambda it: it.astype(np.uint16),
    "lists": np.ndarray.tolist,
    "nothing masked": np.ma.masked_array,
    "DataFrame": pd.DataFrame,
    "nullable DataFrame": lambda it: pd.DataFrame(it).astype("Int64"),
    "PointSet": simdb.PointSet,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_points(empty, layout):
    given = LAYOUTS[layout](POINTS)
    with empty.write() as batch:
        batch.insert("a", given)
    np.testing.assert_array_equal(empty.content("a").points, POINTS)
    assert empty.search(given)[0].distance == 0
    assert simdb.compare(given, POINTS, "dtw").distance == 0


def with_cell(value):
    points = POINTS.astype(np.float64)
    points[5, 1] = value
    return points


@pytest.mark.parametrize(
    ("given", "exception", "cause"),
    [
        (with_cell(np.nan).astype(np.float32), simdb.InputError, "row 5, column 1 is NaN"),
        (with_cell(-np.inf), simdb.InputError, "row 5, column 1"),
        (with_cell(1e300), simdb.InputError, "row 5, column 1"),
        (POINTS[:, :2], simdb.SpaceError, "2"),
        (POINTS[:0], simdb.InputError, "no points"),
        (POINTS[None], simdb.InputError, r"\(1, 8, 3\)"),
        (7.0, simdb.InputError, "shape"),
        ([[1, 2, 3], [4]], simdb.InputError, "one length"),
        (np.ma.masked_equal(POINTS, 4), simdb.InputError, "masked"),
        (POINTS.astype(complex), TypeError, "real numbers"),
        ([["1", "2", "3"]], TypeError, "real numbers"),
        (None, TypeError, "real numbers"),
    ],
)
def test_what_is_no_set_is_refused_with_its_cause(sets, given, exception, cause):
    with pytest.raises(exception, match=cause):
        sets.search(given)
    with sets.write() as batch, pytest.raises(exception, match=cause):
        batch.insert("a", given)
    assert "a" not in sets


def allocated_bytes(call):
    """NumPy reports its buffers to tracemalloc."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", ["float32", "float16", "int8", "mapped"])
def test_rows_that_lie_end_to_end_are_not_copied(random, tmp_path, kind):
    points = random.integers(-99, 99, (20_000, 8)).astype("float32" if kind == "mapped" else kind)
    if kind == "mapped":
        np.save(tmp_path / "points.npy", points)
        points = np.load(tmp_path / "points.npy", mmap_mode="r")
    turned = np.asfortranarray(points)
    simdb.compare(turned, turned, "bcs")
    assert allocated_bytes(lambda: simdb.compare(points, points, "bcs")) < points.nbytes / 10
    assert allocated_bytes(lambda: simdb.compare(turned, turned, "bcs")) > points.nbytes


def test_the_extension_reads_the_callers_own_memory():
    """All sets are gathered before any is compared, so a change in between shows unless it was copied."""
    first = np.zeros((1, 1), np.float32)

    def sets():
        yield first
        first[0, 0] = 5
        yield [[1.0]]

    assert simdb.distance_matrix(sets(), measure="chamfer")[0, 1] == 4


def test_an_array_can_be_reused_once_it_is_inserted(empty):
    buffer = POINTS.copy()
    with empty.write() as batch:
        batch.insert("a", buffer)
        buffer += 100
        batch.insert("b", buffer)
        buffer[:] = 0
    np.testing.assert_array_equal(empty.content("a").points, POINTS)
    assert [(hit.item, hit.distance) for hit in empty.search(POINTS + 100, top=1)] == [("b", 0)]


def test_a_flat_array_is_one_point_or_a_series(empty):
    with empty.write() as batch:
        batch.insert("point", [1, 2, 3])
    assert empty.content("point").points.shape == (1, 3)
    assert simdb.compare([1, 2, 3], [1, 2]).query_points == 3


def test_named_columns_are_matched_by_name(empty):
    frame = pd.DataFrame(POINTS, columns=["x", "y", "z"])
    with empty.write() as batch:
        batch.insert("a", frame)
    assert empty.search(frame[["z", "x", "y"]])[0].distance == 0
    assert empty.search(frame[["z", "x", "y"]].to_numpy())[0].distance > 0


@pytest.mark.parametrize(
    "times",
    [
        np.arange(8) / 2,
        pd.to_timedelta(np.arange(8) * 500, unit="ms"),
        pd.date_range("2020-01-01", periods=8, freq="500ms", tz="Asia/Tokyo"),
    ],
)
def test_times_become_seconds(empty, times):
    with empty.write() as batch:
        batch.insert("a", POINTS, times=times)
        with pytest.raises(simdb.InputError, match="7 times for 8 points"):
            batch.insert("b", POINTS, times=times[1:])
    np.testing.assert_array_equal(empty.content("a").times, np.arange(8) / 2)


def test_a_store_of_halves_rounds(tmp_path):
    store = simdb.create(tmp_path / "store", 3, element="f16")
    with store.write() as batch:
        batch.insert("a", POINTS / 7)
    np.testing.assert_array_equal(store.content("a").points, (POINTS / 7).astype(np.float16), strict=True)
