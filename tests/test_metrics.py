import math

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax, softmax
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from spacy_covid_disinfo.models.calibration import calibrated, calibration_error, fit_temperature
from spacy_covid_disinfo.training.metrics import category_metrics, npmi


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_category_metrics_match_scikit_learn(pairs):
    gold, predicted = numpy.array(pairs).T
    results = category_metrics(gold, numpy.eye(4)[predicted], "abcd")
    assert results["cats_accuracy"] == pytest.approx(accuracy_score(gold, predicted))
    assert results["cats_macro_f"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    per_label = [scores["f"] for scores in results["cats_f_per_type"].values()]
    assert per_label == pytest.approx(f1_score(gold, predicted, average=None))
    matrix = [list(row.values()) for row in results["cats_confusion"].values()]
    assert matrix == confusion_matrix(gold, predicted, labels=range(4)).tolist()


def test_no_answer_counts_as_wrong():
    results = category_metrics(numpy.array([0, 0]), numpy.array([[1.0, 0], [0, 0]]), "ab")
    assert results["cats_accuracy"] == 0.5
    assert results["cats_f_per_type"]["a"] == pytest.approx({"p": 1, "r": 0.5, "f": 2 / 3})


@pytest.mark.parametrize(
    ("topic", "expected"),
    [([0, 1], 1), ([0, 2], -1), ([0, 3], 0), ([0, 4], math.log(4 / 3) / math.log(2))],
)
def test_npmi(topic, expected):
    counts = numpy.array([[1, 2, 0, 1, 1], [3, 1, 0, 0, 1], [0, 0, 1, 1, 1], [0, 0, 1, 0, 0]])
    assert npmi(numpy.array([topic]), counts) == pytest.approx(expected)


def test_temperature_undoes_overconfidence():
    random = numpy.random.default_rng(0)
    logits = random.normal(size=(4000, 3)) * 2
    gold = numpy.array([random.choice(3, p=row) for row in softmax(logits, axis=1)])
    assert fit_temperature(log_softmax(logits * 3, axis=1), gold) == pytest.approx(3, rel=0.1)


def test_a_few_right_answers_do_not_make_it_certain():
    log_scores = numpy.log([[0.9, 0.1]] * 9)
    temperature = fit_temperature(log_scores, numpy.zeros(9, dtype=int))
    assert calibrated(log_scores, temperature)[0, 0] == pytest.approx(0.95, abs=0.01)


def test_calibration_error():
    confidence, is_right = numpy.array([0.95, 0.95, 0.55, 0.55]), numpy.array([1, 0, 1, 1])
    assert calibration_error(confidence, is_right) == pytest.approx(0.45)
