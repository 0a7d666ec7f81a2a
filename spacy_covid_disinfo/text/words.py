"""Steps that work on words: stretched letters, punctuation inside words, and numbers."""

import re

from .characters import blank_punctuation

APOSTROPHES = "'’‘ʼ´`′"
_DASHES = r"\-‐‑‒–—−ー"

_STRETCH = re.compile(r"([^\W\d_])\1\1+", re.IGNORECASE)
_TRIPLE_CHARACTER = re.compile(r"(.)\1\1")
_WORD = re.compile(r"[^\W\d_]{3,}")
_SPELLED_WITH_TRIPLE = re.compile(r"(.)\1\1|[xvl]+iii|xxx[ivx]+|ieee", re.IGNORECASE)
_STRETCHED_NO_OR_SO = re.compile(r"[ns]ooo+", re.IGNORECASE)
_RARELY_DOUBLED = frozenset("ahijkquvwxy")

_NAMED_TERM = re.compile(
    rf"covid[_{_DASHES}]++(?:20)?19|sars[{_DASHES}]cov[{_DASHES}]?2|2019[{_DASHES}]ncov"
    rf"|\brt[{_DASHES}]q?pcr",
    re.IGNORECASE,
)
_SPACED_COVID_19 = re.compile(rf"(covid)[\s{_DASHES}]*\s(19)\b(?![.,]\d)", re.IGNORECASE)
_INITIALISM = re.compile(r"(?<![\w.])(?:[A-Za-z]\.)++[A-Za-z]?(?![\w])")
_POSSESSIVE = re.compile(rf"(?<=\w)[{APOSTROPHES}][sS]\b")
_JOINING_PUNCTUATION = re.compile(
    rf"""
      (?<=[^\W\d_])[{APOSTROPHES}](?=[^\W\d_])  # O'Brien
    | (?<=\d)[.,](?=\d)                         # 1,200
    | (?<=[A-Z])[\-‐‑](?=\d)                    # mRNA-1273, but not mid-2020
    """,
    re.VERBOSE,
)
_FREE_NUMBER = re.compile(rf"(?<![\w])(?<!\w[.,])(?<![^\W\d_][{_DASHES}])\d++(?:[.,]\d++)*+(?!\w)")


def shorten_stretched(text: str) -> str:
    """`goooood` becomes `good` and `hoaxxxx` becomes `hoax`; `III` and `www` stay."""
    if not _TRIPLE_CHARACTER.search(text.lower()):
        return text
    return _WORD.sub(_shorten_word, text)


def _shorten_word(match: re.Match[str]) -> str:
    word = match[0]
    if _SPELLED_WITH_TRIPLE.fullmatch(word):
        return word
    if _STRETCHED_NO_OR_SO.fullmatch(word):
        return word[:2]
    return _STRETCH.sub(lambda run: run[0][: 1 if run[1].lower() in _RARELY_DOUBLED else 2], word)


def remove_punctuation(text: str) -> str:
    """Split at punctuation, except inside a term such as `COVID-19`, `U.S.` or `1,200`."""
    text = _NAMED_TERM.sub(lambda term: re.sub(r"[\W_ー]", "", term[0]), text)
    text = _POSSESSIVE.sub("", text)
    text = _INITIALISM.sub(lambda letters: letters[0].replace(".", "") + " ", text)
    text = _JOINING_PUNCTUATION.sub("", text)
    return blank_punctuation(text)


def join_covid_19(text: str) -> str:
    """`COVID 19` becomes `COVID19`, so that its number is not taken for a count."""
    return _SPACED_COVID_19.sub(r"\1\2", text) if " 19" in text else text


def zero_numbers(word: str) -> str:
    """Free-standing numbers become `0`; `5G`, `N95` and `COVID-19` stay."""
    return "0" if word.isnumeric() and not word.isalpha() else _FREE_NUMBER.sub("0", word)
