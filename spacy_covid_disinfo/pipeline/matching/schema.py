"""The pattern format, and the checks that explain a pattern which could never match."""

import re
from collections.abc import Iterator
from typing import Any

from spacy.matcher import Matcher
from spacy.schemas import validate_token_pattern
from spacy.vocab import Vocab

from .words import BREAK, LINK, skim, split_words

Pattern = dict[str, Any]
TokenPattern = list[dict[str, Any]]

_WORD_ATTRIBUTES = ("LOWER", "ORTH", "TEXT")
_KEYS = ("label", "pattern", "host", "only_in", "ambiguous", "context")
_FROM_A_MODEL = ("POS", "TAG", "MORPH", "LEMMA", "DEP", "ENT_", "SENT_", "IS_SENT_", "SPACY", "_")


def check_pattern(pattern: Any) -> None:
    for problem in _problems(pattern):
        raise ValueError(f"Invalid pattern {pattern!r}: {problem}.")


def _problems(pattern: Any) -> Iterator[str]:
    if not isinstance(pattern, dict):
        yield 'pass a list of dicts such as {"label": "facebook", "pattern": "the zuck site"}'
        return
    if unknown := [key for key in pattern if key not in _KEYS]:
        yield f"{unknown[0]!r} is not one of the keys {', '.join(_KEYS)}"
    if not (isinstance(pattern.get("label"), str) and pattern["label"]):
        yield 'it needs a "label" that is a string'
    if ("pattern" in pattern) == ("host" in pattern):
        yield 'it needs either a "pattern" or a "host"'
    if pattern.get("only_in", "origin") != "origin":
        yield '"only_in" must be "origin", or left out'
    if "context" in pattern and not _is_context(pattern):
        yield '"context" counts a token pattern\'s words [before, after] the match, as in [1, 0]'
    if "host" in pattern:
        host = pattern["host"]
        if not (isinstance(host, str) and skim(host)) or set(host) & set("/: "):
            yield '"host" must be a name such as "youtu.be", without scheme or path'
    elif isinstance(pattern["pattern"], str):
        if any(word.host for word in split_words(pattern["pattern"])):
            yield 'a link is matched by its host, as in {"label": "youtube", "host": "youtu.be"}'
        if all(word.text == BREAK for word in split_words(pattern["pattern"])):
            yield "the phrase is empty"
    elif isinstance(pattern["pattern"], list):
        yield from validate_token_pattern(pattern["pattern"])
        for token in pattern["pattern"]:
            yield from _token_problems(token)
        try:
            Matcher(Vocab(), validate=False).add("trial", [pattern["pattern"]])
        except (re.error, ValueError) as error:
            yield str(error)
    else:
        yield '"pattern" must be a phrase, or a list of token dicts as for spaCy\'s Matcher'


def _is_context(pattern: Pattern) -> bool:
    context = pattern["context"]
    return (
        isinstance(pattern.get("pattern"), list)
        and isinstance(context, list | tuple)
        and len(context) == 2
        and all(isinstance(n_words, int) and n_words >= 0 for n_words in context)
    )


def _token_problems(token: dict[str, Any]) -> Iterator[str]:
    for attribute in token:
        if attribute.upper().startswith(_FROM_A_MODEL):
            yield f"patterns run on bare words, which have no {attribute}; use LOWER, ORTH or REGEX"
    for literal in literals_of(token):
        words = [word.text for word in split_words(literal)[1:-1] if word.text != BREAK]
        if literal not in (BREAK, LINK) and words != [literal]:
            yield f"no word is ever {literal!r}, which is read as {words}; use those, or a phrase"


def literals_of(token: dict[str, Any]) -> list[str]:
    """The words of which `token` must be one; empty if it does not list them."""
    for attribute, value in token.items():
        if attribute.upper() in _WORD_ATTRIBUTES:
            return [value] if isinstance(value, str) else list(value.get("IN", ()))
    return []
