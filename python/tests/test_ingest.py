"""Files into a store."""

import shutil
import threading
import zipfile
from pathlib import Path

import pytest

import simdb


def test_a_second_ingest_reads_nothing_again(videos, footage):
    assert videos.ingest(footage, metadata={"source": "samples"}).counts() == {"unchanged": 4}
    item = videos.item(footage / "lava.mp4")
    assert (item.width, item.seconds, item.metadata) == (640, pytest.approx(12), {"source": "samples"})


def test_each_input_has_a_report_and_one_that_fails_stops_no_other(footage, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (tmp_path / "junk.mp4").write_text("no video")
    shutil.copy(footage / "lava.mp4", folder / "left-out.mp4")
    with zipfile.ZipFile(folder / "pack.zip", "w") as pack:
        pack.write(footage / "seahorses-excerpt.mp4", "clip.mp4")
    heard, threads = [], set()
    reports = simdb.ingest(
        tmp_path / "store",
        [folder, tmp_path / "junk.mp4"],
        exclude="left-*",
        on_report=heard.append,
        progress=lambda _: threads.add(threading.current_thread()),
    )
    assert {Path(it.name).name: it.status for it in reports} == {
        "junk.mp4": "failed",
        "pack.zip#clip.mp4": "added",
    }
    assert (reports, threads) == (heard, {threading.current_thread()})


def test_a_table_is_read_as_its_options_say(tmp_path):
    table = tmp_path / "pens.csv"
    table.write_text("pen;at;x;y;note\na;0;1,5;2;-\na;1;3;4;-\nb;0;5;6;-\n")
    options = {"id_column": "pen", "time_column": "at", "ignore_columns": "note", "decimal": "comma"}
    assert simdb.ingest(tmp_path / "store", table, delimiter=";", metric="l1", **options).counts() == {
        "added": 2
    }
    store = simdb.open(tmp_path / "store")
    stored = store.content(f"{table.resolve()}#a")
    assert (stored.points.tolist(), stored.times.tolist()) == ([[1.5, 2], [3, 4]], [0, 1])
    assert store.space.metric == "l1"


def test_a_dry_run_makes_no_store(footage, tmp_path):
    assert len(simdb.ingest(tmp_path / "store", footage, dry_run=True)) == 4
    assert not (tmp_path / "store").exists()


def test_an_exception_in_a_callback_ends_a_watch(videos, footage):
    def stop(_):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        videos.ingest(footage, watch=1, progress=stop)
    videos.write().rollback()


def test_a_missing_ffmpeg_is_not_blamed_on_the_videos(footage, tmp_path):
    with pytest.raises(simdb.FfmpegError):
        simdb.ingest(tmp_path / "store", footage, ffmpeg=tmp_path / "no-ffmpeg")


def test_an_upload_is_checked_and_stored_in_one_batch(footage, tmp_path):
    store = simdb.create(tmp_path / "store")
    for name in ["seahorses", "seahorses-excerpt"]:
        video = simdb.Video.from_bytes((footage / f"{name}.mp4").read_bytes())
        with store.write() as batch:
            if not batch.search(video):
                batch.insert(name, video)
    assert list(store) == ["seahorses"]
    with pytest.raises(simdb.DecodeError):
        simdb.Video.from_path(footage / "lava.mp4", max_seconds=2)
