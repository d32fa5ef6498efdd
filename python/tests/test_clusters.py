"""Clusters, and a person's marks on them."""

from pathlib import Path

import pytest

import simdb


def groups(store, **options):
    return sorted(sorted(Path(it.name).stem for it in group.items) for group in store.clusters(**options))


def test_sets_that_lie_together_are_a_cluster(sets):
    assert groups(sets, threshold=0.5) == [[f"{walk}-{copy}" for copy in range(4)] for walk in range(5)]
    assert groups(sets, threshold=0) == []
    assert len(sets.clusters(threshold=0.5, top=2)) == 2
    assert sets.cluster_of("1-1", threshold=0.5) == sets.clusters(threshold=0.5, where={"label": 1})[0]


def test_copies_are_a_cluster_with_one_to_keep(videos, footage):
    [cluster] = videos.clusters()
    assert (cluster.keep, cluster.size) == (str(footage / "seahorses.mp4"), 3)
    assert cluster.gain_bytes == sum(path.stat().st_size for path in footage.glob("seahorses-*"))
    assert videos.cluster_of(footage / "lava.mp4") is None
    findings = {Path(finding.name).stem: finding for finding in videos.redundant()}
    assert findings.keys() == {"seahorses-excerpt", "seahorses-small"}
    assert (findings["seahorses-excerpt"].redundant, findings["seahorses-excerpt"].keep) == (
        True,
        cluster.keep,
    )
    with pytest.raises(FileNotFoundError):
        videos.clusters(protect=footage / "mistyped")


def test_a_verdict_holds_until_it_is_taken_back(videos, footage):
    pair, before = (footage / "seahorses.mp4", footage / "lava.mp4"), groups(videos)
    with videos.write() as batch:
        batch.mark(*pair, "same")
        with pytest.raises(simdb.InputError, match="different"):
            batch.mark(*pair, "alike")
    assert (videos.verdict(*pair), groups(videos)) == ("same", [["lava", *before[0]]])
    with videos.write() as batch:
        assert batch.undo_mark(*pair) is None
    assert (videos.verdict(*pair), groups(videos)) == (None, before)


def test_the_copy_to_keep_can_be_chosen(videos, footage):
    best, small = str(footage / "seahorses.mp4"), str(footage / "seahorses-small.mp4")
    for change, name, kept in [("keep", small, small), ("undo_keep", small, best), ("retire", best, small)]:
        with videos.write() as batch:
            getattr(batch, change)(name)
        assert videos.clusters()[0].keep == kept
