"""The shipped weights, through the public names."""

import re
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

import spacy_covid_disinfo

CLAIMS = {
    "PubAuth": "The government has ordered all schools and borders closed until the end of June.",
    "CommSpread": "Forty new coronavirus cases and six deaths were confirmed in the city today.",
    "MedAdv": "Drinking hot water every 15 minutes kills the coronavirus",
    "PromActs": "A famous footballer has donated a million euros to COVID-19 relief.",
    "Consp": "The pandemic was planned years ago and the virus is a man-made bioweapon.",
    "VirTrans": "Mosquito bites and banknotes can transmit the coronavirus from person to person.",
    "VirOrgn": "The coronavirus came from bats sold at a wildlife market.",
    "PubRec": "Video shows crowds panic buying and fighting over toilet paper in a supermarket.",
    "Vacc": "Scientists have developed a COVID-19 vaccine that will be ready next month.",
    "Other": "Can't wait for the match tonight, pizza is already ordered!",
}


def values(doc):
    return doc._.category, doc._.category_scores, doc._.topics, doc._.topic_words


@pytest.mark.parametrize(("category", "text"), CLAIMS.items())
def test_clear_claims(shipped, category, text):
    doc = shipped(text)
    assert doc._.category == category
    assert doc.cats == doc._.category_scores
    assert doc.cats.keys() == CLAIMS.keys()


def test_topics_of_a_doc(shipped):
    doc = shipped(CLAIMS["MedAdv"])
    assert {"water", "drinking"} <= set(doc._.topic_words[:5])
    assert "water" in doc._.topics[0]["words"]
    weights = [topic["weight"] for topic in doc._.topics]
    assert weights == sorted(weights, reverse=True)
    assert 0 < sum(weights) <= 1
    all_topics = shipped.get_pipe("cantm").get_topics(n_words=5)
    assert all(topic["words"] == all_topics[topic["id"]] for topic in doc._.topics)


def test_an_everyday_post_is_lent_no_words(shipped):
    doc = shipped("I love my dog")
    assert doc._.category == "Other"
    assert set(doc._.topic_words) <= {"love", "dog"}
    assert doc._.topics == []


def test_three_kinds_of_topic(shipped):
    cantm = shipped.get_pipe("cantm")
    by_class = cantm.get_topics("class")
    assert by_class.keys() == CLAIMS.keys()
    assert "vaccine" in by_class["Vacc"]
    assert "masks" in by_class["VirTrans"]
    m1, aware = cantm.get_topics("m1"), cantm.get_topics("classification_aware")
    assert len(m1) == len(aware) == 50
    assert m1 != aware
    words = {word for kind in (by_class, m1, aware) for topic in kind.values() for word in topic}
    assert not words & {"claim", "novel", "covid", "covid-19", "coronavirus", "amp"}
    with pytest.raises(ValueError, match="classification_aware"):
        cantm.get_topics("m3")


@settings(max_examples=40)
@given(st.text(max_size=120))
def test_any_text_gets_a_distribution_or_nothing(shipped, text):
    doc = shipped(text)
    assert doc.text == text
    if doc._.category is None:
        assert values(doc) == (None,) * 4
        assert doc.cats == {}
    else:
        assert sum(doc.cats.values()) == pytest.approx(1)
        assert doc._.category == max(doc.cats, key=doc.cats.get)


@pytest.mark.parametrize("text", ["", " ", "\n\n", "2020", "😷😷", "@user https://t.co/x1", "?!"])
def test_no_words_no_label(shipped, text):
    assert values(shipped(text)) == (None,) * 4


@settings(max_examples=10)
@given(st.lists(st.sampled_from([*CLAIMS.values(), "masks work", "", "\n\n", "long " * 400])))
def test_neighbours_in_a_batch_change_nothing(shipped, texts):
    assert list(map(values, shipped.pipe(texts))) == [values(shipped(text)) for text in texts]


def test_markup_changes_nothing(shipped):
    plain = shipped("Garlic & lemon cure the virus")
    marked = shipped("RT @someone: Garlic &amp; lemon cure the virus https://t.co/" + "x" * 2000)
    assert values(marked) == values(plain)


def test_a_long_run_of_letters(shipped):
    assert shipped("abcdefghij" * 60)._.category in CLAIMS


def test_the_whole_article_counts(shipped):
    opening = "We had a lovely walk by the river and then watched a film together. " * 40
    body = "Gargling warm salt water and eating raw garlic cures the coronavirus. " * 120
    assert shipped(opening)._.category == "Other"
    assert shipped(opening + body)._.category == "MedAdv"


def test_an_explanation_in_the_record_is_read(shipped):
    claim, explanation = "This really works.", "Gargling vinegar does not cure COVID-19."
    doc = shipped.make_doc(claim)
    doc._.record = {"explanation": explanation}
    assert values(shipped(doc)) == values(shipped(f"{claim} {explanation}"))
    doc._.record = {"explanation": float("nan")}
    assert values(shipped(doc)) == values(shipped(claim))


def test_other_components_keep_their_cats(shipped):
    doc = shipped.make_doc(CLAIMS["Vacc"])
    doc.cats = {"POSITIVE": 0.9}
    assert shipped(doc).cats["POSITIVE"] == 0.9


@pytest.mark.parametrize("english_only", [True, False])
def test_other_languages(english_only):
    nlp = spacy.blank("en")
    nlp.add_pipe("tweet_language")
    nlp.add_pipe("cantm", config={"english_only": english_only})
    doc = nlp("Beber agua caliente cada quince minutos elimina el virus de la garganta, dicen.")
    assert (doc._.category is None) == english_only
    assert nlp("masks work")._.category is not None


def test_load_gives_every_component(shipped):
    doc = spacy_covid_disinfo.load()("A video on Facebook says that garlic cures COVID-19.")
    assert (doc._.platforms, doc._.media_types, doc._.detected_lang) == (
        ["facebook"],
        ["video"],
        "en",
    )
    assert values(doc) == values(shipped(doc.text))


def test_a_doc_from_another_tokenizer(shipped):
    doc = Doc(shipped.vocab, words=["masks", "work"], spaces=[True, False])
    assert values(shipped(doc)) == values(shipped("masks work"))


def test_scorer(shipped):
    gold = {**CLAIMS, "Vacc": CLAIMS["MedAdv"]}
    examples = [
        Example.from_dict(shipped.make_doc(text), {"cats": {label: 1.0}})
        for label, text in gold.items()
    ]
    examples.append(Example.from_dict(shipped.make_doc("An unlabelled post about masks"), {}))
    scores = shipped.evaluate(examples)
    assert scores["cats_accuracy"] == pytest.approx(0.9)
    assert scores["cats_macro_f"] == pytest.approx((8 + 2 / 3) / 10)
    assert scores["cats_f_per_type"]["Vacc"]["f"] == 0
    assert scores["cats_confusion"]["Vacc"]["MedAdv"] == 1
    assert 1 < scores["perplexity"] < scores["perplexity_unigram"]
    assert -1 <= scores["topic_npmi"] <= 1


def test_the_manual_examples():
    manual = (Path(__file__).parents[1] / "docs/cantm.md").read_text("utf-8")
    source = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    assert source.count("assert") >= 5
    exec(source, {})
