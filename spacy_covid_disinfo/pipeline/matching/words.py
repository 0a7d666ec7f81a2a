"""Splits a string into the words that patterns see.

A pipeline's tokenizer leaves `@YouTube`, `#FakeNews` and `WhatsApp+Facebook` whole, differs from
pipeline to pipeline, and never sees a record's fields. Patterns run on these words instead.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ...text.characters import fold_unicode, resolve_entities
from ...text.markup import split_hashtags

BREAK = "\n"
LINK = "<link>"

# Folding turns all punctuation into ASCII, so any other character is part of a word.
_LETTER = r"[^\x00-/:-@\[-`{-\x7f]"
_LINK_TAIL = r"""(?:\S*[^\s.,;:!?)\]"'*])?"""
_PIECE = re.compile(
    rf"""
      [ ]?(?P<word>{_LETTER}++(?![.:@_-]\S))                # most words, without further ado
    | (?P<link>
          (?i:https?://|www\.){_LINK_TAIL}
        | (?<![\w-])(?<![\w-]\.)(?:[A-Za-z0-9-]++\.)+
          (?: [a-z]{{2,12}}/{_LINK_TAIL}
            | (?:com|COM|org|net|info|news|press|club|xyz|site|online|[a-z]{{2}})(?![\w'-]) )
      )
    | (?P<address>(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++)
    | (?P<tag>\#(?:{_LETTER}|_)++)
    | @(?P<handle>[A-Za-z0-9_]++)
    | (?P<part>{_LETTER}++)[-_]?
    | (?P<line_end>\n\s*+)
    | (?P<mark>[!-^`{{-~])
    """,
    re.VERBOSE,
)
_HOST = re.compile(r"(?:[a-z]+://)?(?:[^/?#@]*+@)?([^/?#:,;\s]*)")
_HASHTAG = re.compile(rf"#(?:{_LETTER}|_)++")
_TO_FOLD = re.compile(r"[^\x00-%'-\x7f]|&(?:amp;)*+(?:#?\w{1,8};)?")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_MARKS = dict(zip("‘’“”«»–—…。।¿¡", '\'\'""""--...**', strict=True))
_ABBREVIATIONS = frozenset(
    {"Dr", "Mr", "Mrs", "Ms", "Prof", "St", "Gov", "Sen", "Rep", "Gen", "Jr", "Rs", "vs"}
)
_SPACING = re.compile(r"[\s_-]+")
_BLANK_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


@dataclass(slots=True)
class Word:
    text: str
    start_char: int
    end_char: int
    host: str = ""


def fold(text: str) -> str:
    """Resolve entities, and give letters their plain form without accents. Case stays."""
    if text.isascii() and "&" not in text:
        return text
    return _TO_FOLD.sub(lambda match: _fold_piece(match[0]), text)


@lru_cache(maxsize=4096)
def _fold_piece(piece: str) -> str:
    unaccented = _LATIN_ACCENT.sub(
        "", unicodedata.normalize("NFD", fold_unicode(resolve_entities(piece)))
    )
    return "".join(
        character
        if character.isascii() or unicodedata.category(character)[0] in "LMN"
        else _PLAIN_MARKS.get(character, "*")
        for character in unicodedata.normalize("NFC", unaccented)
    )


def _positions_before_folding(text: str) -> list[int]:
    """For each character of `fold(text)`, where it came from."""
    positions: list[int] = []
    done = 0
    for match in _TO_FOLD.finditer(text):
        positions += range(done, match.start())
        positions += [match.start()] * len(_fold_piece(match[0]))
        done = match.end()
    positions += range(done, len(text))
    return positions


def split_words(text: str) -> list[Word]:
    """The folded words of `text`, with a BREAK at both ends and between sentences."""
    folded = fold(text)
    words = [Word(BREAK, 0, 0), *_split_folded(folded)]
    if folded != text:
        position = _positions_before_folding(text)
        for word in words[1:]:
            word.start_char, word.end_char = (
                position[word.start_char],
                position[word.end_char - 1] + 1,
            )
    return [*words, Word(BREAK, len(text), len(text))]


def _split_folded(text: str) -> Iterator[Word]:
    previous = ""
    for match in _PIECE.finditer(text):
        kind = match.lastgroup or 0
        piece = match[kind]
        start, end = match.span(kind)
        if kind == "word":
            yield Word(piece, start, end)
        elif kind == "link":
            yield Word(LINK, start, end, host_of(piece))
        elif kind == "tag":
            yield from (Word(word, start, end) for word in _split_hashtag(piece).split())
        elif kind == "line_end":
            # A line that goes on in lower case was only wrapped.
            if not text[end : end + 1].islower():
                yield Word(BREAK, start, end)
        else:
            yield Word(piece, start, end)
            if piece == ";" or (piece in ".!?" and _ends_sentence(previous, text[end : end + 2])):
                yield Word(BREAK, start, end)
        previous = piece


def _ends_sentence(word_before: str, text_after: str) -> bool:
    is_abbreviation = word_before in _ABBREVIATIONS or (
        len(word_before) == 1 and word_before.isalpha() and not text_after[:1].isspace()
    )
    following = text_after.lstrip()[:1]
    return not (is_abbreviation or following.islower() or following.isdigit())


@lru_cache(maxsize=4096)
def _split_hashtag(tag: str) -> str:
    return f" {split_hashtags(tag)} "


def host_of(link: str) -> str:
    match = _HOST.match(link.lower())
    assert match, "every part of the expression is optional"
    return match[1].rstrip(".")


def skim(text: str) -> list[str]:
    """Every word that `split_words` could give, in lower case, in order, and far sooner."""
    return bare_text(text).split()


def bare_text(text: str) -> str:
    """`text` folded and in lower case, with split hashtags and spaces for punctuation."""
    text = fold(text)
    if "#" in text:
        text = _HASHTAG.sub(lambda match: _split_hashtag(match[0]), text)
    return text.lower().encode().translate(_BLANK_PUNCTUATION).decode()


def letters_of(text: str) -> str:
    """`text` without its case and spacing."""
    return _SPACING.sub("", fold(text).lower())
