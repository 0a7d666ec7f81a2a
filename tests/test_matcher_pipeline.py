"""The three matchers as parts of a spaCy pipeline, and their patterns."""

import json
import pickle
import re
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import DocBin, Span

NAMES = ("platform_matcher", "media_type_matcher", "veracity_matcher")
RECORD_KEYS = ("origin", "rating", "explanation", "page_text", "urls")
POSTS = [
    ("A photo on Facebook and Line", {"rating": "Mostly true"}),
    ("", {}),
    ("\n\n", {"origin": "Yotube"}),
    ("A sketch seen on Chirper", {"rating": "Codswallop"}),
    ("Garlic cures it", {"origin": "Vidster"}),
]
EXPECTED = [
    [["facebook", "line"], ["image"], "partly_false"],
    [[], [], None],
    [["youtube"], ["video"], None],
    [["chirper"], ["image"], "false"],
    [[], ["video"], None],
]
IN_TWO_SPAWNED_PROCESSES = """
import json, multiprocessing, pickle, sys

multiprocessing.set_start_method("spawn")
nlp, docs = pickle.load(sys.stdin.buffer)
docs = nlp.pipe(docs, n_process=2, batch_size=1)
print(json.dumps([[doc._.platforms, doc._.media_types, doc._.veracity] for doc in docs]))
"""


def pipeline(names=NAMES, **config):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name, config=config)
    return nlp


def extended(names=NAMES):
    nlp = pipeline(names)
    platform, media_type, veracity = map(nlp.get_pipe, NAMES)
    platform.add_patterns([{"label": "chirper", "pattern": [{"LOWER": {"REGEX": "^chirp"}}]}])
    media_type.add_patterns([{"label": "image", "pattern": "sketch"}])
    media_type.add_platform_patterns([{"label": "tiktok", "pattern": "vidster"}])
    veracity.add_patterns([{"label": "false", "pattern": "codswallop"}])
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return extended()


def make_doc(nlp, text, record):
    doc = nlp.make_doc(text)
    doc._.record = record
    return doc


def labels_of(doc):
    return [list(doc._.platforms), list(doc._.media_types), doc._.veracity]


def values(nlp):
    return [labels_of(doc) for doc in nlp.pipe(make_doc(nlp, *post) for post in POSTS)]


@pytest.mark.parametrize("names", list(permutations(NAMES))[::2])
def test_any_order_beside_other_components(names):
    nlp = extended(names)
    nlp.add_pipe("sentencizer", first=True)
    nlp.add_pipe("span_ruler").add_patterns([{"label": "FOOD", "pattern": "Garlic"}])
    assert values(nlp) == EXPECTED


def test_saving_keeps_the_users_patterns(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert values(spacy.load(tmp_path)) == EXPECTED
    assert values(pipeline().from_bytes(nlp.to_bytes())) == EXPECTED


def test_spawned_processes(nlp):
    docs = [make_doc(nlp, *post) for post in POSTS]
    output = subprocess.check_output(
        [sys.executable, "-c", IN_TWO_SPAWNED_PROCESSES], input=pickle.dumps((nlp, docs))
    )
    assert json.loads(output) == EXPECTED


def test_docs_from_a_doc_bin_can_be_annotated_again(nlp):
    doc = nlp(make_doc(nlp, "A photo on Facebook", {"urls": ["https://t.me/a", "youtu.be/b"]}))
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert labels_of(restored) == labels_of(doc)
    assert labels_of(nlp(restored)) == labels_of(doc)
    assert [span.text for span in restored.spans["platforms"]] == ["Facebook"]


def test_memory_zones_leave_nothing_behind():
    nlp = extended()

    def annotate(number):
        text = f"A photo by @u{number} on Facebook #Tag{number} https://h{number}.org/{number}"
        with nlp.memory_zone():
            doc = nlp(make_doc(nlp, text, {"page_text": text, "rating": f"False {number}"}))
            assert labels_of(doc) == [["facebook"], ["image"], "false"]
            assert doc.spans["platforms"][0].label_ == "facebook"
        return sum(1 for _ in nlp.vocab), len(nlp.vocab.strings)

    assert len({annotate(number) for number in range(20)}) == 1
    with pytest.raises(TypeError, match="must be a dict"), nlp.memory_zone():
        nlp(make_doc(nlp, "A photo", "Facebook"))
    assert values(nlp) == EXPECTED


def test_initialize_keeps_patterns_and_adds_those_of_the_config(tmp_path):
    path = tmp_path / "patterns.jsonl"
    path.write_text('{"label": "blog", "pattern": "scribbler"}\n')
    nlp = extended()
    reader = {"@readers": "srsly.read_jsonl.v1", "path": str(path)}
    nlp.config["initialize"]["components"]["platform_matcher"] = {"patterns": reader}
    nlp.initialize()
    patterns = nlp.get_pipe("platform_matcher").patterns
    nlp.initialize()
    assert nlp.get_pipe("platform_matcher").patterns == patterns
    assert values(nlp) == EXPECTED
    assert nlp("On Scribbler")._.platforms == ["blog"]


def test_replaced_patterns_stay_replaced(tmp_path):
    cleared = pipeline(NAMES[:1])
    cleared.get_pipe("platform_matcher").clear()
    for nlp in (cleared, pipeline(NAMES[:1], builtin_patterns=False)):
        assert nlp("Facebook")._.platforms == []
        nlp.get_pipe("platform_matcher").add_patterns([{"label": "forum", "host": "example.*"}])
        nlp.to_disk(tmp_path)
        loaded = spacy.load(tmp_path)
        assert loaded("Facebook https://example.org/a")._.platforms == ["forum"]
        assert loaded.get_pipe("platform_matcher").labels == ("forum",)


def test_added_patterns_overrule_and_stay_in_their_pipeline():
    nlp = pipeline(NAMES[:1])
    nlp.get_pipe("platform_matcher").add_patterns(
        [
            {"label": "telegram", "pattern": "Telegram"},
            {"label": "ignore", "pattern": "Facebook shares"},
            {"label": "other_social", "pattern": "ВКонтакте"},
        ]
    )
    text = "Facebook shares fall, say Telegram and вконтакте"
    assert nlp(text)._.platforms == ["other_social", "telegram"]
    assert pipeline(NAMES[:1])(text)._.platforms == ["facebook", "other_messaging"]


def test_added_patterns_apply_to_what_was_seen_before():
    nlp = pipeline(NAMES[:1])
    docs = [make_doc(nlp, "", {"origin": "Chirper"}), nlp.make_doc("On Chirper")]
    assert [nlp(doc)._.platforms for doc in docs] == [[], []]
    nlp.get_pipe("platform_matcher").add_patterns([{"label": "blog", "pattern": "chirper"}])
    assert [nlp(doc)._.platforms for doc in docs] == [["blog"], ["blog"]]


@pytest.mark.parametrize(
    "pattern, message",
    [
        ("facebook", "list of dicts"),
        ({"pattern": "a"}, 'needs a "label"'),
        ({"label": "a"}, 'either a "pattern" or a "host"'),
        ({"label": "a", "patern": "a"}, "'patern' is not one of the keys"),
        ({"label": "a", "pattern": " "}, "empty"),
        ({"label": "a", "pattern": 5}, "must be a phrase"),
        ({"label": "a", "pattern": "example.org"}, "matched by its host"),
        ({"label": "a", "host": "https://example.org"}, "without scheme"),
        ({"label": "a", "pattern": "a", "only_in": "page"}, "only_in"),
        ({"label": "a", "pattern": "a", "context": [1, 0]}, "context"),
        ({"label": "a", "pattern": [{"LOWR": "a"}]}, "LOWR"),
        ({"label": "a", "pattern": [{"LEMMA": "a"}]}, "no LEMMA"),
        ({"label": "a", "pattern": [{"LOWER": "e-mail"}]}, "no word is ever 'e-mail'"),
        ({"label": "a", "pattern": [{"LOWER": {"REGEX": "("}}]}, "unterminated"),
    ],
)
def test_a_bad_pattern_is_explained_and_nothing_is_added(nlp, pattern, message):
    matcher = nlp.get_pipe("platform_matcher")
    with pytest.raises(ValueError, match=message):
        matcher.add_patterns([{"label": "new", "pattern": "new"}, pattern])
    assert "new" not in matcher.labels


@pytest.mark.parametrize("name", NAMES)
def test_builtin_patterns_are_valid_and_give_only_the_documented_labels(name):
    builtin = pipeline([name]).get_pipe(name)
    pipeline([name], builtin_patterns=False).get_pipe(name).add_patterns(builtin.patterns)
    assert builtin.labels == builtin.builtin_labels


def test_every_platform_phrase_and_host_is_found_in_a_text(nlp):
    for pattern in nlp.get_pipe("platform_matcher").patterns:
        name = pattern.get("host") or pattern["pattern"]
        if isinstance(name, str) and pattern["label"] != "ignore" and "only_in" not in pattern:
            written = f"https://{name}/a" if "host" in pattern else name.upper()
            assert nlp(f"Seen “{written}”")._.platforms == [pattern["label"]], name


def test_components_can_share_a_span_group_for_displacy():
    nlp = pipeline(NAMES[:2], spans_key="sc")
    doc = nlp.make_doc("Garlic photo on Facebook")
    doc.spans["sc"] = [Span(doc, 0, 1, "FOOD")]
    doc = nlp(nlp(doc))
    assert sorted(span.label_ for span in doc.spans["sc"]) == ["FOOD", "facebook", "image"]
    assert "facebook" in displacy.render(doc, style="span")


PIECES = [
    *"#@.,/-_;&\n İ😷\u0301\u200b",
    "&amp;",
    "https://",
    "www.",
    "t.me",
    "ＴＶ",
    "Line",
    "not",
]
PIECES += ["Facebook", "photo", "video", "the original", "and", "shared on", "true", "message"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
odd_values = st.recursive(
    texts | st.none() | st.booleans() | st.floats() | st.binary() | st.dates() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


@given(text=texts, record=st.dictionaries(st.sampled_from(RECORD_KEYS), odd_values))
def test_any_input_gives_known_labels_and_the_same_ones_twice(nlp, text, record):
    doc = nlp(make_doc(nlp, text, record))
    platforms, media_types, veracity = first = labels_of(doc)
    assert set(platforms) <= set(nlp.get_pipe("platform_matcher").labels)
    assert set(media_types) <= {"video", "image", "audio", "text"}
    assert veracity in (None, *nlp.get_pipe("veracity_matcher").labels)
    assert labels_of(nlp(doc)) == first
    assert doc.text == text


@given(before=texts, after=texts)
def test_a_name_is_found_and_located_whatever_surrounds_it(nlp, before, after):
    doc = nlp(f"{before} Instagram {after}")
    assert any(
        span.label_ == "instagram" and span.start_char == len(before) + 1
        for span in doc.spans["platforms"]
    )


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    manual = (Path(__file__).parent.parent / "docs" / "matchers.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
