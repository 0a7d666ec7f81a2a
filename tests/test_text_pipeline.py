"""`tweet_normalizer` and `tweet_language` as parts of a spaCy pipeline."""

import json
import pickle
import subprocess
import sys

import pytest
import spacy

TEXTS = ["The masks DON'T work #FakeNews", "", "Las escuelas siguen cerradas por la pandemia"]
EXPECTED = [
    ["the masks do not work fake news", "en"],
    ["", "und"],
    ["las escuelas siguen cerradas por la pandemia", "es"],
]
CONFIGS = {"tweet_normalizer": {"skip": ["stop_words"]}, "tweet_language": {}}

IN_TWO_SPAWNED_PROCESSES = """
import json, multiprocessing, pickle, sys

multiprocessing.set_start_method("spawn")
nlp, texts = pickle.load(sys.stdin.buffer)
docs = nlp.pipe(texts, n_process=2, batch_size=1)
print(json.dumps([[doc._.normalized, doc._.detected_lang] for doc in docs]))
"""
WITHOUT_USING_US = """
import sys
import spacy

assert spacy.blank("en").has_factory("tweet_language")
assert not {"contractions", "fasttext", "langdetect", "nltk"} & set(sys.modules)
"""


def pipeline(names=tuple(CONFIGS)):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name, config=CONFIGS[name])
    return nlp


def values(nlp):
    return [[doc._.normalized, doc._.detected_lang] for doc in nlp.pipe(TEXTS)]


@pytest.mark.parametrize("names", [list(CONFIGS), list(reversed(CONFIGS))])
def test_any_order(names):
    nlp = pipeline(names)
    nlp.initialize()
    assert values(nlp) == EXPECTED


def test_saving_keeps_the_settings(tmp_path):
    pipeline().to_disk(tmp_path)
    assert values(spacy.load(tmp_path)) == EXPECTED


def test_memory_zones():
    nlp = pipeline()
    for _ in range(2):
        with nlp.memory_zone():
            assert values(nlp) == EXPECTED
    assert values(nlp) == EXPECTED


def test_a_used_pipeline_runs_in_spawned_processes():
    nlp = pipeline()
    values(nlp)
    result = subprocess.run(
        [sys.executable, "-c", IN_TWO_SPAWNED_PROCESSES],
        input=pickle.dumps((nlp, TEXTS)),
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(result.stdout) == EXPECTED


def test_libraries_are_imported_only_on_use():
    subprocess.run([sys.executable, "-c", WITHOUT_USING_US], check=True)
