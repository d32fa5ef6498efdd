"""The files that a store's videos came from."""

import shutil
import zipfile

import pytest

import simdb


def test_relocate_follows_a_move(footage, tmp_path):
    old, new = tmp_path.resolve() / "old", tmp_path.resolve() / "new"
    old.mkdir()
    for name in ["lava.mp4", "seahorses-excerpt.mp4"]:
        shutil.copy(footage / name, old)
    with simdb.create(tmp_path / "store") as store:
        store.ingest(old)
        before = list(store)
        old.rename(new)
        (new / "seahorses-excerpt.mp4").unlink()
        with pytest.raises(simdb.FileError, match="1 of the 2"):
            store.relocate(old, new)
        planned = store.relocate(old, new, partial=True, dry_run=True)
        assert (planned.moved, list(planned.left)) == ({before[0]: str(new / "lava.mp4")}, before[1:])
        assert list(store) == before
        assert store.relocate(old, new, partial=True) == planned
        assert list(store) == [str(new / "lava.mp4"), before[1]]


def test_extract_writes_a_member_of_an_archive_to_a_new_file(footage, tmp_path):
    original, out = footage / "seahorses-excerpt.mp4", tmp_path / "out.mp4"
    with zipfile.ZipFile(tmp_path / "pack.zip", "w", zipfile.ZIP_DEFLATED) as pack:
        pack.write(original, "clip.mp4")
    with simdb.create(tmp_path / "store") as store:
        [report] = store.ingest(tmp_path / "pack.zip")
        assert store.extract(report.name, out) == [out]
        with pytest.raises(FileExistsError):
            store.extract(report.name, out)
        assert out.read_bytes() == original.read_bytes()
        (tmp_path / "pack.zip").unlink()
        with pytest.raises(simdb.MissingError):
            store.extract(report.name, tmp_path / "again.mp4")


def test_a_point_set_has_no_file_to_extract(sets, tmp_path):
    with pytest.raises(simdb.InputError):
        sets.extract("0-0", tmp_path / "out")
    assert not (tmp_path / "out").exists()
