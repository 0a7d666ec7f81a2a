import numpy
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

RATINGS = {
    "false": "False | Fake news | Incorrect | Pants on Fire! | Four Pinocchios | Altered photo"
    " | Not true | Not at all accurate | This isn’t true | Untrue | No, false | Likely false"
    " | False. There is no evidence | Falso | Bulo | No es cierto | Errado | Não é verdade"
    " | Confirmed fake | Faux | Infox | Ce n'est pas vrai"
    " | Not even half true | None of this is true | Refuted | Nada cierto | Não procede"
    " | Rien de vrai",
    "partly_false": "Partly false | Mostly false | Mostly true | Half true | Half-truth | Mixture"
    " | Partially correct | Not entirely true | Not quite right | True, but | True and false"
    " | Two Pinocchios | Verdad a medias | Verdadero, pero… | Parcialmente falso | Impreciso"
    " | Verdadeiro, mas | Plutôt vrai | Vrai en partie | Pas tout à fait vrai"
    " | Mostly not true | No es totalmente cierto | Não é bem verdade | Pas complètement vrai",
    "misleading": "Misleading | Missing context | False context | Miscaptioned | Exaggerated"
    " | True but misleading | Misleading/False | Engañoso | Enganoso | Fora de contexto"
    " | Distorcido | Trompeur | Exagéré | Not false but misleading | Contexto falso"
    " | Faux contexte",
    "no_evidence": "No evidence | Unproven | Unverified | Not verified | Not yet confirmed"
    " | Unsupported | Sin evidencia | No hay pruebas | Sem provas | Insustentável | Sans preuve"
    " | Non vérifié | Has not been confirmed | Can't be verified"
    " | No credible evidence | Yet to be confirmed | Sin confirmar | Não existem provas"
    " | Non confirmée",
    "true": "True | Correct | Accurate | This claim is true. | 100% true | Correct attribution"
    " | Verdadero | Es cierto | Verified | Verdadeiro | Vrai | C'est vrai"
    " | Factually correct | Verídico",
    "other": "Explanatory | Satire | Not rated | Not false | True? | Possibly true"
    " | Too good to be true | Trueish | 🤷 | Maybe false | Could be fake | True or false?",
}
CASES = [(rating, label) for label, ratings in RATINGS.items() for rating in ratings.split(" | ")]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("veracity_matcher")
    return nlp


def veracity(nlp, rating):
    doc = nlp.make_doc("True story")
    doc._.record = {"rating": rating}
    return nlp(doc)._.veracity


@pytest.mark.parametrize("rating, expected", CASES)
def test_ratings_in_any_case(nlp, rating, expected):
    for written in (rating, rating.upper(), f" {rating.lower()}\u00a0\n"):
        assert veracity(nlp, written) == expected


@pytest.mark.parametrize("space", ["", "  ", "-", "_", "\n", "\u00a0", " - "])
@pytest.mark.parametrize(
    "rating, expected",
    [
        ("Mostly True", "partly_false"),
        ("NOT TRUE", "false"),
        ("pants on fire", "false"),
        ("No Evidence", "no_evidence"),
        ("F a l s e", "false"),
        ("mis leading", "misleading"),
    ],
)
def test_any_spacing(nlp, rating, expected, space):
    assert veracity(nlp, rating.replace(" ", space)) == expected


@pytest.mark.parametrize("label", RATINGS)
def test_a_folded_rating_stays_as_it_is(nlp, label):
    assert veracity(nlp, label) == label


@pytest.mark.parametrize("rating", [None, "", " \n", float("nan"), [], {}])
def test_no_rating(nlp, rating):
    assert veracity(nlp, rating) is None


def test_the_text_is_no_rating(nlp):
    assert nlp("FALSE: garlic cures it")._.veracity is None


def test_ratings_that_a_spreadsheet_made_booleans(nlp):
    ratings = [False, True, numpy.False_]
    assert [veracity(nlp, rating) for rating in ratings] == ["false", "true", "false"]


@given(
    reservation=st.sampled_from(["not", "mostly", "half", "never", "pas", "não", "qwerty"]),
    verdict=st.sampled_from(["true", "correct", "vrai", "verdadeiro"]),
    extras=st.lists(st.sampled_from(["this", "is", "true", "totally", ".", ",", "\n"]), max_size=4),
    data=st.data(),
)
def test_a_rating_with_any_reservation_is_never_true(nlp, reservation, verdict, extras, data):
    words = data.draw(st.permutations([reservation, verdict, *extras]))
    assert veracity(nlp, " ".join(words)) != "true"
