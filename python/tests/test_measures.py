"""Comparisons and distance matrices."""

import pytest
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import KNeighborsClassifier

import simdb

SET_MEASURES = [measure for measure in simdb.MEASURES if measure != "copy"]


def labels_of(walks):
    return [int(name[0]) for name in walks]


@pytest.mark.parametrize(("metric", "theirs"), [("l2", "euclidean"), ("l1", "cityblock")])
def test_chamfer_is_what_scipy_gives(random, metric, theirs):
    a, b = random.normal(size=(40, 5)), random.normal(size=(25, 5))
    pairs = cdist(a, b, theirs)
    expected = (pairs.min(axis=0).mean() + pairs.min(axis=1).mean()) / 2
    assert simdb.compare(a, b, "chamfer", metric=metric).distance == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("measure", SET_MEASURES)
def test_every_measure_compares_and_searches(sets, walks, measure):
    found = simdb.compare(walks["0-0"], walks["1-0"], measure)
    assert (found.measure, found.query_points) == (measure, 30)
    assert found.distance > simdb.compare(walks["0-0"], walks["0-0"], measure).distance
    hits = sets.search(walks["0-0"], measure=measure, top=4)
    assert sorted(hit.item for hit in hits) == ["0-0", "0-1", "0-2", "0-3"]


@pytest.mark.parametrize("measure", SET_MEASURES)
def test_scikit_learn_takes_every_matrix(walks, measure):
    matrix, labels = simdb.distance_matrix(walks.values(), measure=measure), labels_of(walks)
    # These refuse any asymmetry, a diagonal that is not 0, and a negative distance.
    squareform(matrix)
    assert silhouette_score(matrix, labels, metric="precomputed") > 0.3
    DBSCAN(metric="precomputed").fit(matrix)
    found = AgglomerativeClustering(5, metric="precomputed", linkage="average").fit_predict(matrix)
    assert adjusted_rand_score(labels, found) == 1


def test_a_classifier_takes_new_sets_against_its_training_sets(walks):
    sets, labels = list(walks.values()), labels_of(walks)
    train, test = sets[::2], sets[1::4]
    model = KNeighborsClassifier(1, metric="precomputed")
    model.fit(simdb.distance_matrix(train, measure="dtw"), labels[::2])
    matrix = simdb.distance_matrix(test, train, measure="dtw")
    assert list(model.predict(matrix)) == labels[1::4]
    assert matrix[3, 1] == simdb.compare(test[3], train[1], "dtw").distance


def test_a_signed_matrix_keeps_negative_values(walks):
    pair = [walks["0-0"], walks["0-1"]]
    assert simdb.distance_matrix(pair, measure="fr")[0, 1] == 0
    assert (
        simdb.distance_matrix(pair, measure="fr", signed=True)[0, 1]
        == simdb.compare(*pair, "fr").distance
        < 0
    )


def test_a_matrix_of_nothing_has_its_shape(walks):
    assert simdb.distance_matrix([]).shape == (0, 0)
    assert simdb.distance_matrix(walks.values(), []).shape == (20, 0)
    assert simdb.distance_matrix([], walks.values()).shape == (0, 20)


@pytest.mark.parametrize("measure", ["fr", "hp", "ww", "cross-match", "mmd"])
def test_a_test_has_a_p_value(random, measure):
    a, noise = random.normal(size=(2, 60, 2))
    assert simdb.compare(a, a + 3, measure).p_value < 0.001
    assert simdb.compare(a, a + noise / 100, measure).p_value > 0.5


@pytest.mark.parametrize(
    ("measure", "setting"),
    [
        ("chamfer", {"normalize": "center"}),
        ("chamfer", {"sample": 5}),
        ("chamfer", {"sample_random": 5}),
        ("chamfer", {"every": 5}),
        ("mmd", {"kernel": "laplace"}),
        ("mmd", {"width": 0.1}),
        ("mmd", {"unbiased": True}),
        ("edr", {"epsilon": 99}),
        ("dtw", {"band": 0}),
    ],
)
def test_each_setting_reaches_its_measure(random, measure, setting):
    a, b = random.normal(size=(2, 30, 2))
    assert simdb.compare(a, b, measure, **setting).distance != simdb.compare(a, b, measure).distance


def test_a_mistaken_setting_is_refused(walks):
    a = walks["0-0"]
    with pytest.raises(simdb.InputError, match="chamfer"):
        simdb.compare(a, a, "chamfre")
    with pytest.raises(simdb.MeasureError, match="band"):
        simdb.compare(a, a, "chamfer", band=3)
    with pytest.raises(TypeError, match="bnad"):
        simdb.compare(a, a, "dtw", bnad=3)
    with pytest.raises(simdb.SpaceError):
        simdb.compare(a, a[:, :2])


def test_evaluation_takes_a_key_or_a_dictionary(sets, walks):
    assert sets.evaluate(measure="dtw").map == 1
    assert sets.evaluate({name: name[-1] for name in walks}, measure="dtw").map < 0.5
    with pytest.raises(simdb.InputError, match="colour"):
        sets.evaluate("colour")


def test_videos_are_compared_by_their_footage(footage):
    whole, part, other = (footage / f"{name}.mp4" for name in ["seahorses", "seahorses-excerpt", "lava"])
    found = simdb.compare(part, whole)
    assert (found.measure, found.match, found.relation) == ("copy", True, "part-of")
    assert found.item_start == pytest.approx(5, abs=0.5)
    matrix = simdb.distance_matrix([whole, part, other])
    assert matrix[0, 1] < 0.5 < matrix[0, 2]
