import sys
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_covid_disinfo.text.normalizing import Normalizer, normalize

PIECES = [
    *"aAdontisIRT019 .,-_'’#@&;/:\nİßé😷❤\ufe0f\u200d\u0301ーʼ𝐀²कि",
    *["don't", "cannot", "WHO's", "RT ", "covid", " 19", "amp;", "&#", "http://", "www.", "ooo"],
]
posts = st.one_of(
    st.text(st.characters(exclude_categories=())),
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
)


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("tweet_normalizer", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def nltk_data(tmp_path, monkeypatch):
    nltk = pytest.importorskip("nltk")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return tmp_path


@pytest.fixture
def nltk_stop_words(nltk_data):
    folder = nltk_data / "corpora" / "stopwords"
    folder.mkdir(parents=True)
    (folder / "english").write_text("a\ndo\nis\nit\nnot\nthe\nwho\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it is not a hoax", "not hoax"),
        ("it is a hoax", "hoax"),
        ("no cure, never tested, nor safe without it", "no cure never tested nor safe without"),
        ("It isn't, it can't, it cannot, it wont", "not not not not"),
        ("WHO warns US", "who warns us"),
        ("İzmir closed", "izmir closed"),
        ("İYİ İŞ don't STRAẞE", "iyi iş not straße"),
        ("5G COVID-19 covid19 N95 ID2020 1,200 dead", "5g covid19 covid19 n95 id2020 0 dead"),
        ("Covid 19, COVID–19, covid_19, #COVIDー19", "covid19 covid19 covid19 covid19"),
        ("SARS-CoV-2 2019-nCoV mRNA-1273 H1N1", "sarscov2 2019ncov mrna1273 h1n1"),
        ("RT-PCR works", "rtpcr works"),
        ("3.5% $20 14-day mid-2020 ２０ ४२ ½ 2.5m", "0 0 0 day mid 0 0 0 0 0m"),
        ("covid 19,000 cases of COVID19.500 more", "covid 0 cases covid19 0 more"),
        ("masks &amp; gloves", "masks gloves"),
        ("masks &amp;amp; gloves &AMP; gel amp soap &amp", "masks gloves gel soap"),
        ("&lt;b&gt;won&#39;t&nbsp;work&quot;", "b not work"),
        ("via @YouTube #FakeNews #5G #BillGates", "fake news 5g bill gates"),
        ("RT @some_one: Lockdown ends https://t.co/Ab12", "lockdown ends"),
        ("São Paulo 😷", "são paulo"),
        ("stay safe ❤️", "stay safe"),
        ("stay👩🏽‍⚕️safe🇧🇷ℹ️ #️⃣ now", "stay safe now"),
        ("ＦＡＫＥ 𝗻𝗲𝘄𝘀", "fake news"),
        ("कोरोना वायरस।", "कोरोना वायरस"),
        ("ไวรัสโคโรนา Вирус! 新型コロナ、ウイルス", "ไวรัสโคโรนา вирус 新型コロナ ウイルス"),
        ("فَيْرُوس، 코로나", "فَيْرُوس 코로나"),
        ("Noooo it's a hoaxxxx", "no hoax"),
        ("masks/gloves...soap—water", "masks gloves soap water"),
        ("", ""),
        ("\n\n", ""),
        ("https://example.org/" + "x1" * 1000, ""),
        ("ab" * 300, "ab" * 300),
    ],
)
def test_default_steps(nlp, text, expected):
    doc = nlp(text)
    assert doc._.normalized == normalize(text) == expected
    assert doc.text == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vaccines cause autism", "vaccines cause autism"),
        ("vaccinated people shed", "vaccinated people shed"),
        ("U.S. cases", "us cases"),
        ("WHO's advice", "who advice"),
        ("WHO’S ADVICE", "who advice"),
        ("they were ill", "they were ill"),
        ("well hell shell id wed its lets", "well hell shell id wed its lets"),
        ("Jan. 6, vitamin R, 300 BC, an RN", "jan 0 vitamin r 0 bc an rn"),
        ("the 'cause of death' of O'Brien's aunt", "the cause of death of obrien aunt"),
        ("don't don’t DON’T don´t dont", "do not do not do not do not do not"),
        ("who's sure they'll say it's gonna end", "who is sure they will say it is going to end"),
        ("Fauci'll say 'shouldn't've'", "fauci will say should not have"),
    ],
)
def test_only_contractions_are_expanded(text, expected):
    assert Normalizer(skip=["stop_words"])(text) == expected


@pytest.mark.parametrize(
    ("step", "text", "with_step", "without_step"),
    [
        ("entities", "cats &gt; dogs", "cats dogs", "cats gt dogs"),
        ("unicode", "ｈｏａｘ", "hoax", "ｈｏａｘ"),
        ("links", "see https://t.co/Ab12", "see", "see https://t.co/Ab12"),
        ("retweet_marks", "RT @nurse: masks", "masks", "rt masks"),
        ("handles", "ask @Nurse", "ask", "ask nurse"),
        ("hashtags", "#BillGates", "bill gates", "billgates"),
        ("emoji", "ill😷👍🏽🇧🇷", "ill", "ill 😷 👍🏽 🇧🇷"),
        ("stretched", "goooood", "good", "goooood"),
        ("contractions", "won't", "not", "wont"),
        ("punctuation", "COVID-19, again!", "covid19", "covid-19, again!"),
        ("lowercase", "The WHO DON'T", "who not", "WHO NOT"),
        ("numbers", "1,200 dead, 3.5%", "0 dead 0", "1,200 dead 3.5"),
        ("stop_words", "it is over", "", "it is over"),
    ],
)
def test_each_step_can_be_skipped(step, text, with_step, without_step):
    assert normalize(text) == with_step
    assert pipeline(skip=[step])(text)._.normalized == without_step


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"preset": "paper"}, "'paper'.*default, mediaeval"),
        ({"skip": ["urls"]}, "'urls'.*links"),
        ({"preset": "mediaeval", "skip": ["emoji"]}, "'emoji'.*mediaeval"),
    ],
)
def test_wrong_settings_name_the_choices(config, message):
    with pytest.raises(ValueError, match=message):
        pipeline(**config)


def test_one_step_name_is_not_read_as_a_list_of_letters():
    with pytest.raises(TypeError, match=r"\['links'\]"):
        Normalizer(skip="links")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It isn't a hoax, DON’T say it!", "hoax say"),
        ("COVID-19 and 5G: 1,200 dead 😷", "covid19 and 0g 0 dead"),
        ("WHO can't", "cannot"),
        ("RT @Nurse #BillGates &amp; https://t.co/Ab", "rt nurse billgates amp httpstcoab"),
        ("vaccines cause autism in São Paulo", "vaccines cause autism in so paulo"),
    ],
)
def test_mediaeval_takes_the_five_steps_and_no_other(nltk_stop_words, text, expected):
    assert pipeline(preset="mediaeval")(text)._.normalized == expected


def test_mediaeval_without_the_stop_list_gives_the_command(nltk_data):
    with pytest.raises(LookupError, match=r"python -m nltk\.downloader stopwords"):
        pipeline(preset="mediaeval")


def test_mediaeval_without_nltk_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk.data", None)
    with pytest.raises(ImportError, match="pip install nltk"):
        pipeline(preset="mediaeval")


def test_results_outlast_many_distinct_words():
    words = " ".join(f"w{number:x}z" for number in range(0, 600_000, 11))
    normalizer = Normalizer(skip=["stretched"])
    assert normalizer(f"Don't {words} don't") == f"not {words} not"


@pytest.mark.parametrize(
    "normalizer",
    [
        normalize,
        Normalizer(skip=["stop_words", "numbers"]),
        Normalizer("mediaeval", ["stop_words"]),
    ],
    ids=["default", "fewer steps", "mediaeval"],
)
@settings(max_examples=300)
@given(text=posts)
def test_normalising_twice_changes_nothing(normalizer, text):
    once = normalizer(text)
    assert normalizer(once) == once


@settings(max_examples=300)
@given(posts)
def test_any_text_gives_visible_words(text):
    normalized = normalize(text)
    for word in normalized.split(" ") if normalized else []:
        assert word[0].isalnum()
        assert all(unicodedata.category(character)[0] in "LNM" for character in word)
