"""Creating, opening, closing and looking after a store."""

import pickle
import shutil

import numpy as np
import pytest

import simdb


def test_a_store_outlasts_its_handle(sets, walks):
    sets.close()
    with simdb.open(sets.path) as store:
        assert list(store) == sorted(walks)
        assert (len(store), store.info().points) == (20, 600)
        assert "0-0" in store and "0-9" not in store
        assert store.item("3-1").metadata == {"label": 3}
        np.testing.assert_array_equal(store.content("3-1").points, walks["3-1"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"descriptor": "structure"}),
        ({"descriptor": "rgb8"}, {"descriptor": "rgb8"}),
        ({"dimension": 5}, {"dimension": 5, "metric": "l2", "element": "f32", "descriptor": None}),
        ({"dimension": 5, "metric": "cosine", "element": "f16", "tag": "net"},) * 2,
    ],
)
def test_a_space_makes_another_like_it(tmp_path, options, expected):
    space = simdb.create(tmp_path / "a", **options).space
    assert expected.items() <= space.to_dict().items()
    assert simdb.create(tmp_path / "b", **space.to_dict()).space == space


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "l1"},
        {"dimension": 3, "descriptor": "rgb8"},
        {"dimension": 0},
        {"dimension": 3, "metric": "l9"},
    ],
)
def test_a_space_that_cannot_be_creates_nothing(tmp_path, options):
    with pytest.raises(simdb.InputError):
        simdb.create(tmp_path / "store", **options)
    assert not (tmp_path / "store").exists()


def test_creating_never_replaces(sets):
    with pytest.raises(FileExistsError):
        simdb.create(sets.path, 3)
    with pytest.raises(simdb.SpaceError):
        simdb.create(sets.path, 4, exist_ok=True)
    assert len(simdb.create(sets.path, 3, exist_ok=True)) == 20


def test_a_snapshot_stays_as_it_was(sets):
    with sets.read() as snapshot:
        with sets.write() as batch:
            batch.remove("0-0")
        assert ("0-0" in snapshot, "0-0" in sets) == (True, False)
    with pytest.raises(simdb.StateError, match="closed"):
        len(snapshot)


def test_a_closed_store_refuses_calls_and_its_results_live_on(sets, walks):
    hits, snapshot = sets.search(walks["0-0"]), sets.read()
    sets.close()
    sets.close()
    for call in [
        sets.info,
        sets.write,
        sets.read,
        sets.clusters,
        sets.compact,
        lambda: sets.search_item("0-0"),
    ]:
        with pytest.raises(simdb.StateError, match="closed"):
            call()
    assert "closed" in repr(sets)
    assert (hits[0].item, len(snapshot)) == ("0-0", 20)


def test_a_store_is_pickled_as_its_path(sets, monkeypatch):
    monkeypatch.chdir(sets.path.parent)
    pickled = pickle.dumps(simdb.open(sets.path.name))
    monkeypatch.chdir("/")
    assert pickle.loads(pickled).items() == sets.items()


def test_merge_backup_and_compact_keep_the_items(sets, empty, tmp_path):
    assert (empty.merge(sets).added, empty.merge(sets.path).unchanged) == (20, 20)
    assert sets.backup(tmp_path / "copy").sound
    assert empty.items() == sets.items() == simdb.open(tmp_path / "copy").items()
    with sets.write() as batch:
        batch.remove("0-0")
    assert sets.compact().left_behind == []
    assert sets.items() == empty.items()[1:]


def test_damage_is_found_raised_and_repaired(sets, walks, tmp_path):
    sets.close()
    store = shutil.copytree(sets.path, tmp_path / "damaged")
    [column] = store.glob("points*")
    data = bytearray(column.read_bytes())
    data[data.index(walks["2-2"].tobytes()) + 5] ^= 1
    column.write_bytes(data)

    assert simdb.verify(sets.path).sound
    found = simdb.verify(store)
    assert (found.sound, [loss.name for loss in found.affected]) == (False, ["2-2"])
    with simdb.open(store) as damaged, pytest.raises(simdb.DamagedError):
        damaged.content("2-2")
    assert [loss.name for loss in simdb.repair(store).losses] == ["2-2"]
    assert simdb.verify(store).sound and len(simdb.open(store)) == 19


def test_export_writes_a_new_file(sets, tmp_path):
    assert sets.export(tmp_path / "points.npz") == 600
    with pytest.raises(FileExistsError):
        sets.export(tmp_path / "points.npz")
    simdb.ingest(tmp_path / "again", tmp_path / "points.npz")
    hashes = [sorted(item.hash for item in it.items()) for it in [sets, simdb.open(tmp_path / "again")]]
    assert hashes[0] == hashes[1]
