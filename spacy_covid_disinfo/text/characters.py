"""Steps that work on single characters: entities, styled letters, emoji and punctuation."""

import html
import re
import unicodedata
from functools import lru_cache
from html.entities import html5

# Scraped text is often escaped twice. The semicolon is required, or "R&not" would become "R¬";
# only "&amp" may go without, as it does at the end of a tweet that was cut off.
_ENTITY = re.compile(
    r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};|amp\b)"
)
_UNUSUAL_CHARACTER = re.compile(r"[^ -~\n]")
_STYLED_LETTER_NAME = re.compile(
    r"(?:NEGATIVE (?:CIRCLED|SQUARED) LATIN CAPITAL LETTER|LATIN LETTER (SMALL) CAPITAL) ([A-Z])"
)
# Control, format, surrogate and private-use characters, and frames such as keycaps.
_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Me"})
_INVISIBLE_OR_DECORATIVE = re.compile(
    "[\u0332\u0333\u0335-\u0338"  # underlining and striking through
    "\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0000-\U000e0fff"  # joiners and selectors
    "\ufffc\ufffd]"  # stand-ins for something lost
)
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")
# Unicode composition takes quadratic time in a pile of accents, and no language stacks this many.
_MAX_STACKED_MARKS = 8
_LONG_NON_WORD_RUN = re.compile(rf"[^\w\x00-\x7f]{{{_MAX_STACKED_MARKS + 1},}}")
_EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}"  # a flag
    "|[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
    "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"  # style, skin tone, region
)
# Everything but letters, digits and the separators within a number such as 1,200.50.
_PUNCTUATION = re.compile(r"[^\w\s](?!(?<=\d[.,])\d)|_")
_EMOJI_OR_PUNCTUATION = re.compile(f"(?P<emoji>{_EMOJI.pattern})|{_PUNCTUATION.pattern}")


def resolve_entities(text: str) -> str:
    """`&amp;` and `&amp;amp;` become `&`."""
    return _ENTITY.sub(_resolve_entity, text) if "&" in text else text


def _resolve_entity(match: re.Match[str]) -> str:
    name = match[1]
    if name.startswith("#"):
        return html.unescape(f"&{name}")
    return html5.get(name) or html5.get(name.lower(), f"&{name}")


def fold_unicode(text: str) -> str:
    """Give styled and full-width letters their plain form, and drop what cannot be seen."""
    if text.isascii() and text.isprintable():
        return text
    text = _UNUSUAL_CHARACTER.sub(lambda match: _fold_character(match[0]), text)
    return compose_accents(text)


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if character.isspace() or character in _BLANKS:
        return " "
    category = unicodedata.category(character)
    if category in _INVISIBLE_CATEGORIES or _INVISIBLE_OR_DECORATIVE.match(character):
        return ""
    if styled := _STYLED_LETTER_NAME.fullmatch(unicodedata.name(character, "")):
        return styled[2].lower() if styled[1] else styled[2]
    # NFKC on everything would glue "TM" to a brand, and turn "10²" into "102".
    style = unicodedata.decomposition(character).partition(" ")[0]
    is_styled = style in ("<wide>", "<narrow>", "<small>", "<circle>", "<font>", "<square>")
    is_letter = category[0] == "L" and character not in "ªº\u0e33\u0eb3"
    if (is_styled or is_letter) and character != "\N{INFORMATION SOURCE}":
        plain = unicodedata.normalize("NFKC", character)
        # A raised small capital has two styles to lose.
        return plain if plain == character else "".join(map(_fold_character, plain))
    return character


def compose_accents(text: str) -> str:
    """Write a letter and its accent as one character, so that equal words compare equal."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LONG_NON_WORD_RUN.sub(_limit_stacked_marks, text))


def _limit_stacked_marks(match: re.Match[str]) -> str:
    kept = []
    n_stacked = 0
    for character in match[0]:
        n_stacked = n_stacked + 1 if _is_mark(character) else 0
        if n_stacked <= _MAX_STACKED_MARKS:
            kept.append(character)
    return "".join(kept)


def lower_case(text: str) -> str:
    # str.lower turns the Turkish İ into an i and a loose dot.
    return text.replace("İ", "i").lower()


def remove_emoji(text: str) -> str:
    return text if text.isascii() else _EMOJI.sub(" ", text)


def blank_punctuation(text: str) -> str:
    """Put a space for each punctuation mark and symbol; an emoji becomes a word of its own."""
    if text.isascii():
        return _PUNCTUATION.sub(" ", text)
    blanked = _EMOJI_OR_PUNCTUATION.sub(_blank_unless_emoji_or_mark, text)
    return " ".join(map(_strip_loose_marks, blanked.split()))


def _blank_unless_emoji_or_mark(match: re.Match[str]) -> str:
    if match["emoji"]:
        return f" {match[0]} "
    # `\w` leaves out the vowel signs of Hindi, Thai and many other scripts.
    return match[0] if _is_mark(match[0]) else " "


def _strip_loose_marks(word: str) -> str:
    """Drop accents that have lost the character they sat on."""
    for start, character in enumerate(word):
        if not _is_mark(character):
            return word[start:]
    return ""


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"
