import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_covid_disinfo.text.cleaning import clean_text


@pytest.mark.parametrize(
    "text",
    [
        "It's NOT a hoax: 1,200 dead in São Paulo (so far) 😷!",
        "RT-PCR finds SARS-CoV-2; RT PCR too",
        "Write to desk@example.org and/or call 24/7",
        "Phase III, Louis XVIII, 5mg/kg, the U.S./China row",
        "Amazon.com sells 10² masks™ for R&D",
        "C# is a language",
        "",
    ],
)
def test_prose_stays_as_it_is(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("masks &amp; gloves &amp;amp; gel &gt; soap", "masks & gloves & gel > soap"),
        ("don&#39;t &#x1F637; R&not", "don't 😷 R&not"),
        ("RT @some_one: Stay home", "Stay home"),
        ("RT: Stay home", "Stay home"),
        ("So true RT @some_one: Stay home", "So true Stay home"),
        ("@a @b_2 ask @c@social.example or @d-e.bsky.social now", "ask or now"),
        ("See https://example.org/a?b=1&amp;c=2#Top now", "See now"),
        ("See www.example.org, bit.ly/2x or pic.twitter.com/Ab1", "See or"),
        ("See:https://t.co/Ab12。次へ", "See: 。次へ"),
        ("Cut off https://t.c…", "Cut off"),
        ("Cut off https…", "Cut off"),
        ("𝐁𝐢𝐠 𝓷𝓮𝔀𝓼 ＣＯＶＩＤ－１９ ⓕⓐⓚⓔ 🅻🅸🅴 ʜᴏᴀx", "Big news COVID-19 fake LIE hoax"),
        ("co\u200bvid va\u00adccine \ufeffl\u0336i\u0336e\u0336 \ud83d\x00", "covid vaccine lie"),
        ("Sa\u0303o", "São"),
        ("Nooooo goooood HOAXXXX 1000!!!", "No good HOAX 1000!!!"),
        (" one\n\ttwo\u00a0three\u2800four ", "one two three four"),
    ],
)
def test_markup_goes(text, expected):
    assert clean_text(text) == expected


@pytest.mark.parametrize(
    ("hashtag", "expected"),
    [
        ("#BillGates", "Bill Gates"),
        ("#stay_home", "stay home"),
        ("#CDCGuidelines", "CDC Guidelines"),
        ("#5G", "5G"),
        ("#Stop5GNow", "Stop 5G Now"),
        ("#COVID19", "COVID19"),
        ("#COVIDー19", "COVID19"),
        ("#covid_19india", "covid19 india"),
        ("#COVIDvaccine", "COVID vaccine"),
        ("#N95Masks", "N95 Masks"),
        ("#ID2020", "ID2020"),
        ("#H1N1", "H1N1"),
        ("#Election2020", "Election 2020"),
        ("#mRNAVaccine", "mRNA Vaccine"),
        ("#YouTube", "YouTube"),
        ("#PPEs", "PPEs"),
        ("#one#two", "one two"),
        ("(#FiqueEmCasa)", "(Fique Em Casa)"),
        ("＃ОставайсяДома", "Оставайся Дома"),
        ("#कोरोना", "कोरोना"),
    ],
)
def test_hashtags_give_their_words(hashtag, expected):
    assert clean_text(hashtag) == expected


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_one_encodable_line(text):
    cleaned = clean_text(text)
    cleaned.encode()
    assert cleaned == " ".join(cleaned.split())
