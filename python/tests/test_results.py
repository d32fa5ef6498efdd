"""Results as sequences, tables and pickles, and exceptions."""

import json
import pickle

import pytest

import simdb

ASKS = {
    "items": lambda store: store.items(),
    "hits": lambda store: store.search_item(next(name for name in store if "lava" not in name)),
    "clusters": lambda store: store.clusters(threshold=0.5),
    "members": lambda store: store.clusters(threshold=0.5).members(),
    "edges": lambda store: store.edges(),
}


@pytest.mark.parametrize("store", ["sets", "videos"])
@pytest.mark.parametrize("ask", ASKS)
def test_results_become_a_frame_json_and_a_pickle(request, store, ask):
    rows = ASKS[ask](request.getfixturevalue(store))
    frame, first = rows.to_pandas(), rows[0].to_dict()
    assert frame.shape == (len(rows), len(first))
    assert frame.iloc[0].dropna().to_dict() == {key: it for key, it in first.items() if it is not None}
    assert json.loads(json.dumps(rows.to_dicts()))[0] == first
    copy = pickle.loads(pickle.dumps(rows))
    assert (type(copy), copy) == (type(rows), rows)


def test_no_results_still_have_their_columns(empty):
    frame = empty.search([[1, 2, 3]]).to_pandas()
    assert len(frame) == 0 and {"query", "item", "distance"} <= set(frame.columns)


def test_results_act_like_a_list(sets):
    rows = sets.items()
    listed = list(rows)
    assert (rows[-1], rows[2:9:3], rows.index(listed[4])) == (listed[-1], listed[2:9:3], 4)
    assert repr(rows).endswith("… and 10 more]")
    with pytest.raises(IndexError):
        rows[20]


def test_an_exception_is_also_the_built_in_one_and_can_be_pickled(sets, tmp_path):
    calls = {
        FileNotFoundError: lambda: simdb.open(tmp_path / "absent"),
        KeyError: lambda: sets.item("absent"),
        ValueError: lambda: sets.search([[1, 2, 3]], measure="absent"),
    }
    for built_in, call in calls.items():
        with pytest.raises(built_in, match="absent") as raised:
            call()
        copy = pickle.loads(pickle.dumps(raised.value))
        assert isinstance(copy, simdb.Error) and str(copy) == str(raised.value)
