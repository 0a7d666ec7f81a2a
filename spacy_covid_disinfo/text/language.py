"""Deciding on a post's language.

A wrong "not English" costs a post its labels, while `und` costs nothing. So English is taken at
the back end's word, and any other language has to pass several checks.
"""

import re

from .characters import lower_case
from .cleaning import clean_text
from .language_backends import load_backend

UNDETERMINED = "und"

_MIN_WORDS = 3
# In UTF-8, because a Chinese character of three bytes says about as much as three Latin letters.
_MIN_LETTER_BYTES = 12
_MAX_ENGLISH_PROBABILITY = 0.05
# A text with this share of English markers among its words is never given another language.
_ENGLISH_SHARE = 0.1

_WORD = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")
# Frequent in English, and not frequent in other languages: hence no "a", "in", "is" or "was".
_ENGLISH_MARKERS = """
    the and that this these those with without from about into because than then there here
    you your she his they them their our it its who what which when where why how
    are were been being have does did would should could can not just now people
    get got like love know think says said new more very all out
"""
_ENGLISH_MARKER_SET = frozenset(_ENGLISH_MARKERS.split())


def detect_language(text: str, backend: str = "fasttext") -> str:
    """The ISO 639-1 code of a post's language, or `und` if it is too short or unclear."""
    guess, sure_probability = load_backend(backend)
    if _is_plainly_english(text):
        return "en"
    # The models learnt from running text, and take English in capitals for something else.
    text = lower_case(clean_text(text))
    words = _WORD.findall(text)
    if _is_too_short(words):
        return UNDETERMINED
    probabilities = guess(text)
    language = max(probabilities, key=probabilities.__getitem__, default=UNDETERMINED)
    if language == "en":
        return language
    if len(language) != 2:
        return UNDETERMINED
    # In another script, a doubt between Russian and Bulgarian is no reason to think of English.
    is_sure = (
        (probabilities[language] >= sure_probability or _share_beyond_latin(words) > 0.5)
        and probabilities.get("en", 0.0) < _MAX_ENGLISH_PROBABILITY
        and _share_of_english_markers(words) < _ENGLISH_SHARE
    )
    return language if is_sure else UNDETERMINED


def _is_plainly_english(text: str) -> bool:
    """A quick test that spares the model about half of all English tweets."""
    words = text.lower().split()
    n_markers = len(_ENGLISH_MARKER_SET.intersection(words))
    return (
        len(words) > _MIN_WORDS
        and n_markers >= max(2, len(words) * _ENGLISH_SHARE)
        # A paragraph of Chinese is one word here, so count characters as well.
        and len(text.encode("ascii", "ignore")) > 0.8 * len(text)
    )


def _is_too_short(words: list[str]) -> bool:
    if len("".join(words).encode()) < _MIN_LETTER_BYTES:
        return True
    # Some scripts put no spaces between words.
    return len(words) < _MIN_WORDS and _share_beyond_latin(words) == 0


def _share_beyond_latin(words: list[str]) -> float:
    letters = "".join(words)
    return len(_BEYOND_LATIN.findall(letters)) / len(letters)


def _share_of_english_markers(words: list[str]) -> float:
    return sum(word in _ENGLISH_MARKER_SET for word in words) / len(words)
