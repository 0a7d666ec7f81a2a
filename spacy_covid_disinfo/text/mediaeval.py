"""The steps of team OTS-UEC at MediaEval 2021, where they differ from the default ones."""

import re

_NOT_ALPHANUMERIC = re.compile(r"[^A-Za-z0-9\s]+")
_COVID_19_OR_DIGITS = re.compile(r"((?i:covid19))(?![0-9])|[0-9]+")


def keep_alphanumerics(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text)


def zero_digits(text: str) -> str:
    """Every run of digits becomes `0`, except in `covid19`."""
    return _COVID_19_OR_DIGITS.sub(lambda match: match[1] or "0", text)


def load_nltk_stop_words() -> frozenset[str]:
    try:
        import nltk.data
    except ImportError as error:
        raise ImportError(
            "The mediaeval preset takes its stop words from NLTK, which is not installed. "
            "Run: pip install nltk && python -m nltk.downloader stopwords"
        ) from error
    try:
        word_list = nltk.data.find("corpora/stopwords/english")
    except LookupError:
        raise LookupError(
            "The mediaeval preset needs NLTK's stop words, which are not installed. "
            "Run: python -m nltk.downloader stopwords"
        ) from None
    with word_list.open(encoding="utf-8") as file:
        return frozenset(file.read().split())
