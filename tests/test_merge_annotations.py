import json

import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_covid_disinfo.cli import app
from spacy_covid_disinfo.training.annotations import Annotation, agreement, merge_labels

TABLE = """id,annotator,label,confidence,text
majority,01,Vacc,7,A vaccine exists
majority,02,vacc,7,A vaccine exists
majority,03,Consp,9,A vaccine exists
tie,01,Vacc,7,Tests are rigged
tie,02,Consp,8,Tests are rigged
agreed,01,Prot,9,Crowds protest
agreed,02,PubRec,9,Crowds protest
agreed,03,Vacc,9,Crowds protest
doubt,01,Consp,6,Nobody knows
"""


@pytest.fixture
def merge(tmp_path):
    def run(*options, table=TABLE):
        (tmp_path / "in.csv").write_text(table)
        paths = [str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.jsonl")]
        result = CliRunner().invoke(
            app, ["merge-annotations", *paths, "--rename", "Prot=PubRec", *options]
        )
        if result.exit_code:
            return result.stderr
        rows = srsly.read_jsonl(tmp_path / "out.jsonl")
        return {row["id"]: row["category"] for row in rows}, json.loads(result.stdout)

    return run


def test_majority_then_confidence(merge):
    labels, report = merge()
    assert labels == {"majority": "Vacc", "tie": "Consp", "agreed": "PubRec", "doubt": "Consp"}
    # The 7 pairs hold Vacc 7 times, PubRec 4 times and Consp 3 times.
    chance = (7**2 + 4**2 + 3**2) / 14**2
    assert report["all"] == pytest.approx(
        {"n_texts": 4, "n_pairs": 7, "agreement": 2 / 7, "kappa": (2 / 7 - chance) / (1 - chance)}
    )


def test_the_weakest_annotator_is_dropped(merge):
    _, report = merge("--drop-weakest", "1")
    assert report["dropped_annotators"] == ["03"]
    assert report["kept"]["agreement"] == pytest.approx(2 / 3)
    assert report["annotator_quality"]["03"] == pytest.approx(2 / 7 - 2 / 3)


def test_thresholds(merge):
    labels, _ = merge("--confidence-above", "6", "--threshold", "02=8", "--drop", "03")
    assert labels == {"majority": "Vacc", "tie": "Vacc", "agreed": "PubRec"}


def test_a_missing_confidence_passes_no_threshold(merge):
    table = TABLE.replace(",6,", ",,")
    assert "doubt" in merge(table=table)[0]
    assert "doubt" not in merge("--confidence-above", "0", table=table)[0]


def test_clear_errors(merge):
    assert "'99'" in merge("--drop", "99")
    assert "NAME=VALUE" in merge("--threshold", "02")
    assert "line 2" in merge(table=TABLE.replace("Vacc,7", "Vacc,high"))
    assert "no confidence" in merge("--confidence-above", "6", table="id,annotator,label\n1,a,X")


annotations = st.builds(
    Annotation, *map(st.sampled_from, ("abc", "1234", "XYZ")), st.integers(0, 9), st.just("")
)


@given(st.lists(annotations, unique_by=lambda each: (each.id, each.annotator)), st.data())
def test_the_order_of_rows_changes_nothing(rows, data):
    shuffled = data.draw(st.permutations(rows))
    assert merge_labels(shuffled) == merge_labels(rows)
    assert agreement(shuffled) == pytest.approx(agreement(rows))
