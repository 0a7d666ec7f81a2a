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
_JOINING_PUNCTUATION = re.compile(
    rf"""
      [{APOSTROPHES}][sS]\b(?<=\w..)             # a possessive
    | [{APOSTROPHES}](?<=[^\W\d_].)(?=[^\W\d_])  # O'Brien
    | [\-‐‑](?<=[A-Z].)(?=\d)                    # mRNA-1273, but not mid-2020
    """,
    re.VERBOSE,
)
_TERM_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d_])(\d++)[.,](?=\d)")  # COVID19.500 more
_DIGIT = re.compile(r"[\d²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅞]")
_NUMBER = re.compile(
    rf"""
    (?<!\w)(?<![^\W\d_][{_DASHES}])        # not the end of a term
    (?: \d++(?:[.,]\d++)++                 # 2.5 is a quantity even in 2.5m
      | {_DIGIT.pattern}++(?!\w) )
    """,
    re.VERBOSE,
)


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
    if text.isascii() and text.replace(" ", "").isalnum():
        return text
    text = _NAMED_TERM.sub(lambda term: re.sub(r"[\W_ー]", "", term[0]), text)
    text = _JOINING_PUNCTUATION.sub("", text)
    text = _TERM_BEFORE_NUMBER.sub(lambda term: f"{term[1]} ", text)
    if "." in text:
        text = _INITIALISM.sub(lambda letters: letters[0].replace(".", "") + " ", text)
    return blank_punctuation(text)


def join_covid_19(text: str) -> str:
    """`COVID 19` becomes `COVID19`, so that its number is not taken for a count."""
    return _SPACED_COVID_19.sub(r"\1\2", text) if " 19" in text else text


def zero_numbers(text: str) -> str:
    """Free-standing numbers become `0`; `5G`, `N95` and `COVID-19` stay."""
    return _NUMBER.sub("0", text) if _DIGIT.search(text) else text
