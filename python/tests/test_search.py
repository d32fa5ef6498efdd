"""Searches, of one store and of several."""

import pickle
import subprocess

import numpy as np
import pytest

import simdb


def names(hits):
    return [hit.item for hit in hits]


def test_hits_are_in_the_order_of_the_matrix(sets, walks, random):
    query = random.normal(size=(20, 3))
    [distances] = simdb.distance_matrix([query], walks.values(), measure="chamfer")
    hits = sets.search(query, measure="chamfer", top=7)
    assert names(hits) == [list(walks)[place] for place in np.argsort(distances)[:7]]
    assert [hit.distance for hit in hits] == pytest.approx(np.sort(distances)[:7])
    near = sets.search(query, measure="chamfer", within=(hits[2].distance + hits[3].distance) / 2)
    assert names(near) == names(hits[:3])


def test_a_filter_applies_before_the_top(sets, walks):
    assert [hit.metadata for hit in sets.search(walks["0-0"], where={"label": 4}, top=2)] == [
        {"label": 4}
    ] * 2
    assert [item.name for item in sets.items(where={"label": 1})] == ["1-0", "1-1", "1-2", "1-3"]


def test_an_item_is_not_its_own_hit(sets):
    assert sorted(names(sets.search_item("2-0", top=3))) == ["2-1", "2-2", "2-3"]
    with pytest.raises(simdb.UnknownNameError):
        sets.search_item("absent")


def test_many_queries_go_by_their_keys(sets, walks):
    itself = [(name, name) for name in walks]
    assert [(hit.query, hit.item) for hit in sets.search_many(walks, top=1)] == itself
    assert [(hit.query, hit.item) for hit in sets.search_many(sets.read(), top=1)] == itself
    found = sets.search_many([walks["3-0"], walks["3-0"] + 999], within=0).by_query()
    assert {query: names(hits) for query, hits in found.items()} == {0: ["3-0"], 1: []}


def test_several_stores_answer_as_one(sets, walks, tmp_path):
    parts = [simdb.create(tmp_path / str(part), 3) for part in range(3)]
    for start, part in enumerate(parts):
        with part.write() as batch:
            batch.insert_many(list(walks.items())[start::3])
    hits = parts[0].search(walks["1-0"], also=[parts[1], parts[2].path], top=9)
    assert names(hits) == names(sets.search(walks["1-0"], top=9))
    assert all(hit.item in simdb.open(hit.store) for hit in hits)
    with pytest.raises(simdb.SpaceError):
        sets.search(walks["1-0"], also=simdb.create(tmp_path / "wider", 4))


def test_a_search_explains_itself(sets, walks):
    assert sets.search(walks["0-0"]).stages == []
    stages = sets.search(walks["0-0"], measure="dtw", exhaustive=True, explain=True).stages
    assert len(walks) in [stage.examined for stage in stages]


@pytest.mark.parametrize(
    "option", [{"top": 0}, {"top": -1}, {"recall": 2}, {"within": np.nan}, {"since": "x"}]
)
def test_a_bad_option_is_named(sets, walks, option):
    with pytest.raises(simdb.InputError, match=next(iter(option))):
        sets.search(walks["0-0"], **option)


def test_a_video_is_a_path_its_bytes_or_decoded(videos, samples, footage):
    path = samples / "lava-turned.mov"
    video = pickle.loads(pickle.dumps(simdb.Video.from_path(path)))
    assert (video.width, video.height, video.size_bytes) == (270, 480, path.stat().st_size)
    found = [videos.search(query) for query in [path, path.read_bytes(), video]]
    assert [names(hits) for hits in found] == [[str(footage / "lava.mp4")]] * 3
    assert [hits[0].query for hits in found] == [str(path), None, None]
    assert found[0][0].transform.degrees % 180 == 90
    assert videos.search(samples / "spirals.mp4") == []


def test_a_screenshot_finds_its_moment(videos, footage, tmp_path):
    source, shot = footage / "seahorses.mp4", tmp_path / "shot.png"
    on_a_page = ["-frames:v", "1", "-vf", "pad=900:700:60:120:white"]
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "10", "-i", source, *on_a_page, shot], check=True)
    starts = {hit.item: hit.item_start for hit in videos.search(shot.read_bytes())}
    assert starts[str(source)] == pytest.approx(10, abs=0.5)


def test_a_query_that_says_nothing_is_not_passed_off_as_unmatched(videos, footage, tmp_path):
    black, junk, good = tmp_path / "black.mp4", tmp_path / "junk.mp4", footage / "lava.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=black:64x64:d=2", black], check=True)
    junk.write_text("no video")
    failures = {
        black: simdb.BlankQueryError,
        junk: simdb.DecodeError,
        tmp_path / "no.mp4": simdb.MissingError,
    }
    for path, exception in failures.items():
        with pytest.raises(exception):
            videos.search(path)
    with pytest.warns(UserWarning, match="3 of 4"):
        hits = videos.search_many([*failures, good])
    assert [type(hits.failed[str(path)]) for path in failures] == list(failures.values())
    assert list(hits.by_query()) == names(hits) == [str(good)]
