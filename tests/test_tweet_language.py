import socket
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_covid_disinfo.text.language import detect_language
from spacy_covid_disinfo.text.language_backends import load_backend

SPANISH = "El gobierno anunció hoy que las escuelas seguirán cerradas hasta septiembre"


@pytest.fixture(scope="module", params=["fasttext", "langdetect"])
def language_of(request):
    if request.param == "langdetect":
        pytest.importorskip("langdetect")
    nlp = spacy.blank("en")
    nlp.add_pipe("tweet_language", config={"backend": request.param})
    return lambda text: nlp(text)._.detected_lang


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("THE VIRUS IS A HOAX", "en"),
        ("𝐓𝐡𝐞 𝐯𝐢𝐫𝐮𝐬 𝐢𝐬 𝐚 𝐡𝐨𝐚𝐱", "en"),
        ("RT @el_pais: the schools\nare closed https://t.co/Ab12", "en"),
        ("#StayAtHome #WashYourHands", "en"),
        (SPANISH, "es"),
        (SPANISH.upper(), "es"),
        ("Beber água quente não cura o coronavírus, dizem os médicos", "pt"),
        ("Die Schulen bleiben wegen der Pandemie bis Ostern geschlossen", "de"),
        ("Правительство продлило карантин ещё на две недели", "ru"),
        ("गर्म पानी पीने से कोरोना वायरस नहीं मरता है", "hi"),
        ("أعلنت الحكومة إغلاق المدارس حتى نهاية الشهر", "ar"),
        ("マスクをしてください", "ja"),
    ],
)
def test_languages(language_of, text, expected):
    assert language_of(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Les masques sont obligatoires dans les transports dès lundi", "fr"),
        ("专家说喝热水不能杀死这种新型冠状病毒", "zh"),
    ],
)
def test_languages_that_only_the_default_back_end_gets(text, expected):
    assert detect_language(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n\n",
        "2020",
        "1,200 / 3.5% !!!",
        "https://example.org/una-noticia-muy-larga-sobre-el-virus",
        "@maria_del_carmen @jose_luis @la_vanguardia",
        "😷😷😷😷😷😷",
        "ok lol no",
        "Cristiano Ronaldo",
        "ab" * 300,
    ],
)
def test_too_little_to_tell(language_of, text):
    assert language_of(text) == "und"


@pytest.mark.parametrize(
    "text",
    [
        "Jair Bolsonaro and the São Paulo governador",
        "they sang Bella Ciao della Resistenza",
        "no masks no vaccine",
        "5G causes coronavirus",
    ],
)
def test_english_with_foreign_names_is_never_another_language(language_of, text):
    assert language_of(text) in ("en", "und")


def test_a_few_english_words_do_not_make_chinese_english():
    assert (
        detect_language("专家说喝热水不能杀死这种病毒，请大家不要相信 from the new report") != "en"
    )


def test_an_unclear_tweet_gets_the_same_language_each_time(language_of):
    assert len({language_of("corona virus no existe ok") for _ in range(100)}) == 1


def test_a_long_text_is_not_judged_by_its_start(language_of):
    assert language_of(f"{SPANISH}. " * 2 + "The schools will stay closed. " * 100) == "en"


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_a_two_letter_code_or_und(text):
    language = detect_language(text)
    assert language == "und" or (len(language) == 2 and language.islower())


def test_the_default_model_loads_without_the_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("used the network"))
    load_backend.cache_clear()
    assert detect_language(SPANISH) == "es"


def test_an_unknown_back_end_names_the_choices():
    with pytest.raises(ValueError, match="'cld3'.*fasttext, langdetect"):
        spacy.blank("en").add_pipe("tweet_language", config={"backend": "cld3"})


def test_a_missing_back_end_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "langdetect", None)
    load_backend.cache_clear()
    with pytest.raises(ImportError, match="pip install langdetect"):
        spacy.blank("en").add_pipe("tweet_language", config={"backend": "langdetect"})
